"""Runs a function on one case, and notes what it returned, raised and called."""

import copy
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np

from .comparing import LONGEST_TEXT

Case = tuple[Any, ...]


@dataclass
class Trial:
    value: Any = None
    error: BaseException | None = None
    called: set[str] = field(default_factory=set)  # as in "numpy.cov"

    @property
    def blank(self) -> bool:
        return self.value is ... or isinstance(self.error, NotImplementedError)

    @property
    def overflowed(self) -> bool:
        """Where Python's arithmetic raises an error, NumPy's gives inf or NaN."""
        if isinstance(self.value, float | np.ndarray) and np.asarray(self.value).dtype == float:
            return not np.isfinite(self.value).all()
        return isinstance(self.error, ArithmeticError)


def inputs_of(case: Case) -> Case:
    """Fresh copies, so that no function can change a case. Lists become arrays."""
    return tuple(np.array(x) if isinstance(x, list) else copy.deepcopy(x) for x in case)


def run(function: Callable[..., Any], case: Case) -> Trial:
    trial, inputs = Trial(), inputs_of(case)

    def note_call(frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            package = frame.f_globals.get("__name__", "").partition(".")[0]
            trial.called.add(f"{package}.{frame.f_code.co_qualname}")

    profiler = sys.getprofile()
    with warnings.catch_warnings(action="ignore"):
        sys.setprofile(note_call)
        try:
            trial.value = function(*inputs)
        except (Exception, SystemExit) as error:
            trial.error = error
        finally:
            sys.setprofile(profiler)
    return trial


def own_line(error: BaseException, function: Callable[..., Any]) -> str:
    """The last line of the student's own that ran before the error, however deep that arose."""
    own = getattr(function, "__globals__", None)
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals is own:
            text = linecache.getline(frame.f_code.co_filename, number).strip()
            return f"line {number}, in {frame.f_code.co_name}: {text}"
    return "the call itself: keep the parameters that the exercise gives"


def error_text(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:LONGEST_TEXT]
