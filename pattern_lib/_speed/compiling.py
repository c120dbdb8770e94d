"""How numba compiles the training code, and keeps it from one session to the next.

There is no fastmath, so every processor rounds alike. Compiled code makes no arrays, which lets
numba drop its reference counting; that would cost more than a small training step.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "_nrt": False,
}
_COMPILABLE: set[Callable[..., Any]] = set()


def compilable(function: Function) -> Function:
    """Leave a function as plain Python, and compile it into any compiled function that calls it."""
    register_jitable(**_OPTIONS)(function)
    _COMPILABLE.add(function)
    return function


def is_compilable(function: Callable[..., Any]) -> bool:
    return function in _COMPILABLE


def compiled(function: Function) -> Function:
    """Compile a function at its first call, and keep the machine code on disk."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # Neither the package nor the home folder can be written to.
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


@cache
def source_digest() -> str:
    """Changes when the source of compiled code does; numba itself watches only one file."""
    sources = sorted(Path(__file__).parents[1].glob("*.py")) + sorted(
        Path(__file__).parent.glob("*.py")
    )
    return sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
