"""When two answers are the same, and how an answer is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._engine.checks import FloatArray

LONGEST_TEXT = 600


@dataclass(frozen=True)
class Alike:
    """Which answers count as one: those for which key(answer, *inputs) is the same.

    `others` describes them to the student, after "expected [1, 2], or".
    """

    key: Callable[..., Any]
    others: str = ""

    def same(self, actual: Any, expected: Any, inputs: tuple[Any, ...], tolerance: float) -> bool:
        with np.errstate(all="ignore"):
            try:
                actual = _as_vector(actual, expected)
                return _close(self.key(actual, *inputs), self.key(expected, *inputs), tolerance)
            except Exception:  # an answer can be anything, and one that won't compare is wrong
                return False


def _as_vector(actual: Any, expected: Any) -> Any:
    """The book writes a vector as a column, so a column will do for one."""
    is_vector = isinstance(expected, np.ndarray) and expected.ndim == 1
    return np.ravel(actual) if is_vector and np.shape(actual) == (len(expected), 1) else actual


def _close(actual: Any, expected: Any, tolerance: float) -> bool:
    if expected is None or actual is None:
        return actual is expected
    if isinstance(expected, str):
        return bool(actual.strip().casefold() == expected.casefold())
    if isinstance(expected, set):
        return set(actual) == expected
    if isinstance(expected, list | tuple):
        return all(_close(a, e, tolerance) for a, e in zip(actual, expected, strict=True))
    a, e = np.asarray(_as_vector(actual, expected), complex), np.asarray(expected, complex)
    fits = a.shape == e.shape or a.size == e.size == 1
    return fits and np.allclose(a, e, rtol=1e-6, atol=tolerance, equal_nan=True)


def _unit(v: Any) -> FloatArray:
    return np.asarray(v / np.linalg.norm(v, axis=0))


def _unsigned(v: Any) -> FloatArray:
    """vv′, which is the same for v and −v. A matrix is taken column by column."""
    return np.asarray(np.einsum("i...,j...->ij...", v, v))


EQUAL = Alike(lambda answer, *_: answer)
POSITIVE_MULTIPLE = Alike(lambda v, *_: _unit(v), "any positive multiple")
EITHER_SIGN = Alike(lambda v, *_: _unsigned(v), "the opposite sign")
ANY_MULTIPLE = Alike(lambda v, *_: _unsigned(_unit(v)), "any multiple but 0")


def wrong_form(actual: Any, expected: Any) -> str:
    """What is amiss with an answer's type or shape, if anything."""
    if expected is None:
        return ""
    if actual is None:
        return "Did you mean None? A function gives it when it ends without `return`."
    if isinstance(actual, str) != isinstance(expected, str):
        return f"The answer should {'' if isinstance(expected, str) else 'not '}be text in quotes."
    try:
        has, needs = np.shape(_as_vector(actual, expected)), np.shape(expected)
    except ValueError:  # parts of different sizes
        return ""
    if has == needs or isinstance(expected, set):
        return ""
    return f"The answer should be {_shape(needs)}, but yours is {_shape(has)}."


def _shape(shape: tuple[int, ...]) -> str:
    return f"of shape {shape}" if shape else "a single value"


def shown(value: Any) -> str:
    """A value on one line, without its last bits or its address, and cut short if it is long."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | set):
        items = sorted(value, key=str) if isinstance(value, set) else value
        brackets = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
        text = brackets[0] + ", ".join(map(shown, items[:LONGEST_TEXT])) + brackets[1]
    elif isinstance(value, float | complex):
        text = f"{value:z.7g}"
    elif isinstance(value, int | str | None):
        text = repr(value)
    else:
        text = "..." if value is ... else f"<{type(value).__name__}>"
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + " …"
