"""Runs a function on one case, and notes what it returned, raised, printed and changed."""

import dis
import io
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from time import perf_counter
from types import FrameType
from typing import Any

import numpy as np

from .cases import Case, inputs_of
from .comparing import LONGEST_TEXT

Function = Callable[..., Any]
MOST_PRINTED = 6  # lines
PATIENCE = 5.0  # seconds for one case
LONGEST_LINE = 0.05  # the most that one line is charged, so that a slow import is forgiven
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])  # `while True: pass` starts no new line


class EndlessLoop(BaseException):
    """Not an Exception, so that the student's own `except Exception` lets it through."""


@dataclass
class Trial:
    value: Any = None
    error: BaseException | None = None
    printed: str = ""
    changed: tuple[int, ...] = ()  # the places of the arguments that it wrote over

    @property
    def unfinished(self) -> bool:
        return self.value is ... or isinstance(self.error, NotImplementedError)

    @property
    def overflowed(self) -> bool:
        """Where Python's arithmetic raises an error, NumPy's gives inf or NaN."""
        if isinstance(self.value, float | np.ndarray) and np.asarray(self.value).dtype == float:
            return not np.isfinite(self.value).all()
        return isinstance(self.error, ArithmeticError)


def run(function: Function, case: Case, patience: float | None = None) -> Trial:
    patience = patience or PATIENCE
    trial, inputs, printed = Trial(), inputs_of(case), io.StringIO()
    spent, last = 0.0, perf_counter()

    def time_line(frame: FrameType, event: str, _: object) -> Any:
        nonlocal spent, last
        if event == "call":
            frame.f_trace_opcodes = JUMP_TO_ITSELF in frame.f_code.co_code
            return None if _in_a_library(frame) else time_line
        now = perf_counter()
        spent, last = spent + min(now - last, LONGEST_LINE), now
        if spent > patience:
            raise EndlessLoop(f"stopped after {patience:g} seconds")
        return time_line

    tracer = sys.gettrace()
    with (
        warnings.catch_warnings(action="ignore"),
        redirect_stdout(printed),
        redirect_stderr(printed),
    ):
        sys.settrace(time_line)
        try:
            trial.value = function(*inputs)
        except (Exception, SystemExit, EndlessLoop) as error:
            trial.error = error
        finally:
            sys.settrace(tracer)
    trial.printed = "\n".join(printed.getvalue()[:LONGEST_TEXT].splitlines()[:MOST_PRINTED])
    arrays = ((i, x) for i, x in enumerate(inputs) if isinstance(x, np.ndarray))
    trial.changed = tuple(i for i, x in arrays if x.tobytes() != np.asarray(case[i]).tobytes())
    return trial


def _in_a_library(frame: FrameType) -> bool:
    package, file = (str(frame.f_globals.get(key)) for key in ("__name__", "__file__"))
    if package.startswith(("pattern_lib", "namedtuple_")):
        return True
    return package.partition(".")[0] in sys.stdlib_module_names or "-packages" in file


def own_line(error: BaseException, function: Function) -> str:
    """The last line of the student's own that ran before the error, however deep that arose."""
    own = getattr(function, "__globals__", None)
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals is own:
            text = linecache.getline(frame.f_code.co_filename, number or 0).strip()
            return f"line {number}, in {frame.f_code.co_name}: {text}"
    return "the call itself: keep the parameters that the exercise gives"


def error_text(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:LONGEST_TEXT]
