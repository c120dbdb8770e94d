"""Sets exercises, and finds them by name: "1.2" is on sheet 1, in sheets.sheet_01."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec

from .comparing import EQUAL, Alike
from .exercises import ROUNDING, Exercise, Function, FunctionExercise, Value, ValuesExercise
from .trials import Case

_sheets: dict[str, dict[str, Exercise]] = {}


def ask_values(name: str, /, *, points: float, hints: Sequence[str], **values: Value) -> None:
    """Set an exercise whose answers are variables, named by the further keywords."""
    _add(ValuesExercise(name, points, hints, values))


def ask_function(
    name: str,
    *,
    points: float,
    cases: Sequence[Case],
    mistakes: Mapping[str, Function],
    hints: Sequence[str],
    forbidden: Sequence[str] = (),
    tolerance: float = ROUNDING,
    alike: Alike = EQUAL,
) -> Callable[[Function], Function]:
    """Set the exercise of writing the decorated function, which is the reference.

    `cases` holds tuples of arguments, the simplest first. `mistakes` maps each diagnosis to a
    function that makes that mistake. `forbidden` names what the student may not call, by package
    and name alone: "numpy.cov", "scipy.cdist", or a whole class, "pattern_lib.Hyperplane".
    """

    def add(reference: Function) -> Function:
        rules = cases, mistakes, forbidden, tolerance, alike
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
