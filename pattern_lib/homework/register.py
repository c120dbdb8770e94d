"""Sets exercises, and finds them by name: "1.2" is on sheet 1, in sheets.sheet_01."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec

from .cases import Case, Draw
from .comparing import EQUAL, Alike
from .exercises import ROUNDING, Exercise, Value, ValuesExercise, Variables
from .functions import FunctionExercise, Mistake
from .trials import Function

_sheets: dict[str, dict[str, Exercise]] = {}


def ask_values(name: str, /, *, points: float, hints: Sequence[str], **values: Value) -> None:
    """Set an exercise whose answers are variables, named by the further keywords."""
    _add(ValuesExercise(name, points, hints, lambda: values, {}))


def ask_about(
    name: str, *, points: float, numbers: Variables, hints: Sequence[str]
) -> Callable[[Function], Function]:
    """Set an exercise whose values the decorated function works out from the question's numbers."""

    def add(solve: Function) -> Function:
        _add(ValuesExercise(name, points, hints, solve, numbers))
        return solve

    return add


def ask_function(
    name: str,
    *,
    points: float,
    cases: Sequence[Case] = (),
    draw: Draw | None = None,
    mistakes: Mapping[str, Mistake],
    hints: Sequence[str],
    forbidden: Sequence[str] = (),
    allowed: Sequence[str] = (),
    tolerance: float = ROUNDING,
    alike: Alike = EQUAL,
) -> Callable[[Function], Function]:
    """Set the exercise of writing the decorated function, which is the reference.

    `cases` holds tuples of arguments, and `draw(dice)` makes one more each time it is called.
    `mistakes` maps each diagnosis to a function that makes that mistake, or to a pair: some text
    of the reference, and what the mistake puts in its place. `forbidden` names what the student
    may not call, such as "numpy.cov", "pattern_lib.Hyperplane" or all of "scipy", and `allowed`
    the exceptions.
    """
    if not (cases or draw):
        raise ValueError(f"exercise {name} needs `cases` or `draw`")

    def add(reference: Function) -> Function:
        rules = cases, draw, mistakes, forbidden, allowed, tolerance, alike
        _add(FunctionExercise(name, points, hints, reference, *rules))
        return reference

    return add


def ask_in_writing(name: str, *, points: float, hints: Sequence[str]) -> None:
    """Set an exercise that the instructor marks, such as a derivation."""
    _add(Exercise(name, points, hints))


def exercises_on(sheet: int | str) -> dict[str, Exercise]:
    """A sheet's exercises by name, in the order in which they were set."""
    module = f"{__package__}.sheets.sheet_{sheet:0>2}"
    if str(sheet).isdecimal() and find_spec(module):
        import_module(module)
    return _sheets.setdefault(str(sheet), {})


def exercises_beside(name: str) -> dict[str, Exercise]:
    return exercises_on(name.partition(".")[0])


def _add(exercise: Exercise) -> None:
    # The book's sheet is loaded first, so an instructor's variant replaces the book's exercise.
    exercises_beside(exercise.name)[exercise.name] = exercise
