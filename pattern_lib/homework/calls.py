"""Notes what a student's code calls, under whatever name it was imported."""

import sys
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType, FunctionType
from typing import Any, NamedTuple

IMPORTING = "importlib._find_and_load", "pattern_lib.__getattr__"


class Call(NamedTuple):
    module: str
    name: str
    file: str = ""

    def is_to(self, target: str) -> bool:
        """A target is a package or module, or a package with one of its functions or classes."""
        package, *path = target.split(".")
        if f"{self.module}.".startswith(f"{target}."):
            return True
        return self.module.split(".")[0] == package and bool({*path[-1:]} & {*self.name.split(".")})


class ForbiddenCallError(AssertionError):
    """Its message gives nothing away, so marking passes it on to the student."""


@contextmanager
def noting_calls(allowed: Collection[str] = ()) -> Iterator[dict[Call, None]]:
    """The calls made in the block, in order, but for the allowed and whatever they call in turn."""
    calls: dict[Call, None] = {}
    passed_over, within = (*allowed, *IMPORTING), None

    def note(frame: FrameType, event: str, builtin: Any) -> None:
        nonlocal within
        module = str(frame.f_globals.get("__name__"))
        if within:
            within = None if frame is within and event == "return" else within
        elif event == "c_call" and module == "__main__":
            calls[Call(str(builtin.__module__), builtin.__name__)] = None
        elif event == "call" and module != __name__:
            call = _call_in(frame, module)
            if call not in calls and any(map(call.is_to, passed_over)):
                within = frame
            else:
                calls[call] = None

    before = sys.getprofile(), threading.getprofile()
    threading.setprofile(note)
    sys.setprofile(note)
    try:
        yield calls
    finally:
        sys.setprofile(before[0])
        threading.setprofile(before[1])


def _call_in(frame: FrameType, module: str) -> Call:
    """A library's decorator goes by the name of the function that it wraps."""
    code = frame.f_code
    for name in code.co_freevars if module != "__main__" else ():
        held = frame.f_locals.get(name)
        if isinstance(held, FunctionType) and str(held.__module__).startswith(module.split(".")[0]):
            return Call(held.__module__, held.__qualname__, code.co_filename)
    return Call(module, code.co_qualname, code.co_filename)


def first_forbidden(calls: Iterable[Call], forbidden: Collection[str]) -> str:
    """The name, without its package, of the first call that is forbidden."""
    return next((call.name.split(".")[0] for call in calls if any(map(call.is_to, forbidden))), "")


@contextmanager
def forbid(*targets: str, allowed: Collection[str] = ()) -> Iterator[None]:
    """In a hidden test, fail if the block calls a target: `with forbid("numpy.cov", "scipy"):`."""
    with noting_calls(allowed) as calls:
        yield
    if name := first_forbidden(calls, targets):
        raise ForbiddenCallError(f"Your answer calls {name}, which this exercise does not allow.")
