"""Makes Python itself refuse what a submission has no need of, on any platform.

It sees what goes through Python. Code in C can pass it by, which is what bubblewrap is for.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

MEMORY_BYTES, FILE_BYTES = 4 * 2**30, 2**28
PROCESSES = (
    *("subprocess.", "os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn", "os.kill"),
    *("os.startfile", "pty.", "_winapi.CreateProcess", "_winapi.OpenProcess", "webbrowser."),
)
NETWORK = (
    *("socket.bind", "socket.connect", "socket.send", "socket.getaddrinfo", "socket.getnameinfo"),
    *("socket.gethostby", "socket.sethostname", "syslog."),
)
SETTINGS = "winreg.Create", "winreg.Delete", "winreg.Set", "resource.setrlimit", "resource.prlimit"
LOOK = {"os.listdir", "os.scandir"}
# Each changes the paths that are among its first so many arguments.
CHANGE = {
    **dict.fromkeys(["os.remove", "os.rmdir", "os.mkdir", "os.chmod", "os.chown", "os.utime"], 1),
    **dict.fromkeys(["os.truncate", "os.chflags", "os.setxattr", "os.removexattr"], 1),
    **dict.fromkeys(["shutil.rmtree", "sqlite3.connect", "_winapi.CreateFile"], 1),
    **dict.fromkeys(["os.rename", "os.link", "os.symlink", "_winapi.CreateJunction"], 2),
}
IN_C = {"system", "popen", "fork", "execv", "execve", "execvp", "posix_spawn", "kill", "connect"}


class Refused(PermissionError):
    """Libraries that only probe, as for the number of cores, expect an OSError and carry on."""


def refuse(what: str) -> NoReturn:
    raise Refused(f"marking does not allow {what}")


def install(scratch: str, readable: Sequence[str], private: Sequence[str]) -> None:
    """From here on the process may write only in `scratch`. There is no undoing it."""
    own, libraries, secrets = (
        [Path(os.path.realpath(folder)) for folder in folders]
        for folders in ([scratch, os.devnull], readable, private)
    )

    def require(path: Any, changing: bool) -> None:
        if isinstance(path, int):  # a file that is open already
            return
        real = Path(os.path.realpath(os.fsdecode(path or ".")))
        if any(map(real.is_relative_to, own)):
            return
        if (
            changing
            or not any(map(real.is_relative_to, libraries))
            or any(map(real.is_relative_to, secrets))
        ):
            refuse(f"files outside the notebook's folder, such as {real.name}")

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            writing = args[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC)
            # An open folder would serve as dir_fd, for paths that cannot be checked.
            require(args[0], bool(writing) or os.path.isdir(args[0]))  # noqa: PTH112
        elif event in LOOK:
            require(args[0], changing=False)
        elif event in CHANGE:
            for path in args[: CHANGE[event]]:
                require(path, changing=True)
        elif event.startswith(PROCESSES) or (event == "ctypes.dlsym" and args[1] in IN_C):
            refuse("other processes")
        elif event.startswith(NETWORK):
            refuse("the network")
        elif event.startswith(SETTINGS):
            refuse("changes to the system")

    if sys.platform != "win32":
        import _posixsubprocess
        import resource

        # multiprocessing starts its workers by this, which raises no event.
        _posixsubprocess.fork_exec = lambda *_: refuse("other processes")
        for limit, most in (
            (resource.RLIMIT_DATA, MEMORY_BYTES),
            (resource.RLIMIT_FSIZE, FILE_BYTES),
        ):
            with suppress(ValueError, OSError):  # the limit is lower already
                resource.setrlimit(limit, (most, most))
    sys.addaudithook(audit)
