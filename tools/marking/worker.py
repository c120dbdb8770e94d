"""The process in which one submission runs. Its steps and replies are lines of JSON."""

import _thread
import base64
import importlib
import json
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from pattern_lib import homework
from pattern_lib.homework import register, tutor
from pattern_lib.homework.calls import ForbiddenCallError
from pattern_lib.homework.exercises import PERSONAL
from pattern_lib.homework.functions import SHEETS

from . import guard

LONGEST_TEXT = 3000
INSTALLERS = "pip", "conda", "mamba", "micromamba", "uv"
Message = dict[str, Any]


def nothing(*_: object, **__: object) -> None:
    return None


def mark(name: str, *cases: Any, partly: bool = False) -> None:
    """Here part of the points is read from the error, so the value of a cell never counts."""
    variables = sys._getframe(1).f_globals
    eval("mark(name, *cases)", variables, {"mark": tutor.mark, "name": name, "cases": cases})


class Worker:
    def __init__(self, numbers: Message) -> None:
        self.numbers, self.skipped = numbers, list[str]()
        self.shell: Any
        self.shell = InteractiveShell.instance(
            config=Config({"HistoryManager": {"enabled": False}})
        )
        self.shell.showtraceback = self.shell.showsyntaxerror = self.shell.enable_gui = nothing
        # The rest of a cell that starts with an install is often sound, so it is left to run.
        self.shell.system = self.shell.getoutput = lambda command, **_: self.skipped.append("!")
        for name in INSTALLERS:
            self.shell.register_magic_function(self._skipping(f"%{name}"), "line", name)
        self.shell.user_ns.update(exit=sys.exit, quit=sys.exit)
        vars(homework).update(check=nothing, hint=nothing, score_table=nothing, mark=nothing)

    def _skipping(self, magic: str) -> Callable[[str], None]:
        return lambda line: self.skipped.append(magic)

    def run(self, step: Message) -> Message:
        self.skipped.clear()
        entered: set[CodeType] = set()
        watching = self._testing(step) if step["kind"] == "test" else _noting_answers(entered)
        displays = capture_output(stdout=False, stderr=False)
        with _interrupted_after(step["seconds"]) as late, watching, displays as shown:
            result = self.shell.run_cell(step["source"], silent=True)
        error = result.error_before_exec or result.error_in_exec
        said = (output.data.get("text/plain", "") for output in shown.outputs)
        verdict = next((text for text in said if text[1:].startswith(" Exercise ")), "")
        return {
            "error": "OutOfTime"
            if late.is_set() and error
            else type(error).__name__
            if error
            else "",
            "message": str(error or "")[:LONGEST_TEXT],
            "share": getattr(error, "share", 0) if error else 1,
            "said": (str(error) if isinstance(error, ForbiddenCallError) else verdict)[
                :LONGEST_TEXT
            ],
            "skipped": sorted(set(self.skipped)),
            "borrowed": _exercises_of(entered),
        }

    @contextmanager
    def _testing(self, step: Message) -> Iterator[None]:
        """The real checks and the lecturer's numbers and files, for as long as a test runs."""
        real = {"check": tutor.check if step["explain"] else nothing, "mark": mark}
        files = {Path(name): base64.b64decode(content) for name, content in step["files"].items()}
        modules = dict.fromkeys(path.parts[0].removesuffix(".py") for path in files)
        with (
            _replaced(vars(homework), real),
            _replaced(self.shell.user_ns, real | {PERSONAL: self.numbers}),
            _replaced(sys.modules, modules),
            _placed(files),
        ):
            yield


@contextmanager
def _replaced(names: dict[str, Any], new: dict[str, Any]) -> Iterator[None]:
    """A name that is to be None is taken out."""
    old = {name: names.pop(name) for name in new if name in names}
    names.update({name: value for name, value in new.items() if value is not None})
    yield
    for name in new:
        names.pop(name, None)
    names.update(old)


@contextmanager
def _placed(files: dict[Path, bytes]) -> Iterator[None]:
    old = {path: path.read_bytes() for path in files if path.is_file()}
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    importlib.invalidate_caches()
    yield
    for path in files:
        path.unlink(missing_ok=True)
    for path, content in old.items():
        path.write_bytes(content)


@contextmanager
def _noting_answers(entered: set[CodeType]) -> Iterator[None]:
    def note(frame: Any, *_: object) -> None:
        if frame.f_code.co_filename.startswith(SHEETS):
            entered.add(frame.f_code)

    sys.settrace(note)
    yield
    sys.settrace(None)


def _exercises_of(entered: set[CodeType]) -> list[str]:
    """The exercises whose own answer, in the package, has been called."""
    exercises = [e for sheet in register._sheets.values() for e in sheet.values()]
    answers = {e.name: getattr(e, "solve", getattr(e, "reference", None)) for e in exercises}
    return [name for name, f in answers.items() if getattr(f, "__code__", None) in entered]


@contextmanager
def _interrupted_after(seconds: float) -> Iterator[threading.Event]:
    def interrupt() -> None:
        late.set()
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:  # a true signal, which also ends a sleep
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    late, timer = threading.Event(), threading.Timer(seconds, interrupt)
    timer.start()
    yield late
    timer.cancel()


def main() -> None:
    steps, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1, 2:
        os.dup2(nowhere, stream)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    setup = json.loads(steps.readline())
    worker = Worker(setup["numbers"])
    # As in Jupyter, the notebook's folder comes after Python's own modules and before the rest.
    sys.path[:] = [
        folder for folder in sys.path if folder not in os.environ["PYTHONPATH"].split(os.pathsep)
    ]
    sys.path.insert(
        next(i for i, p in enumerate([*sys.path, "-packages"]) if "-packages" in p), str(Path.cwd())
    )
    guard.install(setup["scratch"], setup["readable"], setup["private"])
    for line in steps:
        print(json.dumps(worker.run(json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    main()
