"""What a sheet calls: check, hint and score_table for the student, and mark for the instructor."""

import html
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from IPython.display import display

from .exercises import Exercise, FunctionExercise, State
from .register import exercises_beside, exercises_on
from .trials import Case

# Only the bar is coloured. The text takes the theme's colour, so it suits light and dark alike.
GREEN, ORANGE, GREY = "#009e73", "#d55e00", "#888888"
SIGNS = {State.RIGHT: ("✓", GREEN), State.WRONG: ("✗", ORANGE)}

_states: dict[str, State] = {}
_hints_given: Counter[str] = Counter()


def check(name: str) -> None:
    """Say whether the notebook's answer to an exercise is right and, if not, what went wrong."""
    if exercise := _find(name):
        verdict = exercise.judge(sys._getframe(1).f_globals)
        _states[exercise.name] = verdict.state
        sign, colour = SIGNS.get(verdict.state, ("○", GREY))
        lines = list(verdict.lines)
        if verdict.state is State.WRONG and exercise.hints:
            lines.append(f'For a hint, run hint("{name}") in a new cell.')
        _say(f"{sign} Exercise {name}: {verdict.state}.", lines, colour)


def hint(name: str) -> None:
    """Show one more of an exercise's hints each time, below those already given."""
    if exercise := _find(name):
        _hints_given[exercise.name] += 1
        given = exercise.hints[: _hints_given[exercise.name]]
        lines = [f"{number}. {text}" for number, text in enumerate(given, start=1)]
        more = len(given) < len(exercise.hints)
        lines.append("Run this cell again for another." if more else "There are no more hints.")
        _say(f"Hints for exercise {name}", lines)


def score_table(sheet: int | str) -> None:
    """Show the points of each exercise on a sheet, as of its latest check."""
    lines, earned, possible = [], 0.0, 0.0
    for name, exercise in exercises_on(sheet).items():
        if type(exercise) is Exercise:
            lines.append(f"{name:6}  ? / {exercise.points:<3g} {State.BY_HAND}")
            continue
        points = exercise.points if _states.get(name) is State.RIGHT else 0
        earned, possible = earned + points, possible + exercise.points
        state = _states.get(name, "not checked yet")
        lines.append(f"{name:6}{points:3g} / {exercise.points:<3g} {state}")
    title = f"Sheet {sheet}: {earned:g} of the {possible:g} points that can be checked here."
    _say(title, lines, GREEN if earned == possible > 0 else GREY)


def mark(name: str, *hidden_cases: Case) -> None:
    """A hidden test: raise an error unless the answer is right, on these further cases too."""
    exercise = exercises_beside(name)[name]
    if hidden_cases:
        if not isinstance(exercise, FunctionExercise):
            raise TypeError(f"exercise {name} asks for no function, so it takes no cases")
        exercise = replace(exercise, cases=[*exercise.cases, *hidden_cases])
    verdict = exercise.judge(sys._getframe(1).f_globals)
    if verdict.state is not State.RIGHT:
        raise AssertionError("\n".join([f"Exercise {name}: {verdict.state}.", *verdict.lines]))


def _find(name: object) -> Exercise | None:
    exercise = exercises_beside(str(name)).get(str(name))
    if exercise is None:
        _say(f"There is no exercise {name}.", ['Give its number in quotes, as in "1.2".'], ORANGE)
    return exercise


def _say(title: str, lines: Sequence[str], colour: str = GREY) -> None:
    body = "".join(f"\n{line}" for line in lines)
    box = f"border-left: 4px solid {colour}; padding: 4px 10px"
    text = "white-space: pre-wrap; word-break: normal; margin: 0"
    page = f"<b>{html.escape(title)}</b>{html.escape(body)}"
    page = f'<div style="{box}"><pre style="{text}">{page}</pre></div>'
    display({"text/plain": title + body, "text/html": page}, raw=True)
