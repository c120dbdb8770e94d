"""What a sheet calls: check, hint and score_table for the student, and mark for the instructor."""

import html
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from IPython.display import display

from .cases import Case, drawn
from .exercises import Exercise, State, Variables, Verdict
from .functions import FunctionExercise
from .progress import is_written, recall, remember
from .register import exercises_beside, exercises_on

HIDDEN_DRAWS = 20
# Only the bar is coloured. The text takes the theme's colour, so it suits light and dark alike.
GREEN, ORANGE, GREY = "#009e73", "#d55e00", "#888888"
SIGNS = {State.RIGHT: ("✓", GREEN), State.WRONG: ("✗", ORANGE)}
WRITTEN = {
    True: f"written, and {State.BY_HAND}",
    False: "blank in the saved notebook: write your answer, and save",
    None: State.BY_HAND,
}

_hints_given: Counter[str] = Counter()


class NotRightError(AssertionError):
    def __init__(self, name: str, verdict: Verdict) -> None:
        super().__init__("\n".join([f"Exercise {name}: {verdict.state}.", *verdict.lines]))
        self.share = verdict.share


def check(name: str) -> None:
    """Say whether the notebook's answer to an exercise is right and, if not, what went wrong."""
    if exercise := _find(name):
        remember(exercise.name, Verdict(State.WRONG))  # in case the student has to interrupt
        verdict = exercise.judge(sys._getframe(1).f_globals)
        remember(exercise.name, verdict)
        sign, colour = SIGNS.get(verdict.state, ("○", GREY))
        lines = list(verdict.lines)
        if verdict.state is State.WRONG and exercise.hints:
            lines.append(f'For a hint, run hint("{name}") in a new cell.')
        state = (
            WRITTEN[is_written(exercise.name)] if verdict.state is State.BY_HAND else verdict.state
        )
        _say(f"{sign} Exercise {name}: {state}.", lines, colour)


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
    """Show the points of each exercise on a sheet."""
    answers = sys._getframe(1).f_globals
    lines, earned, possible = [], 0.0, 0.0
    for name, exercise in exercises_on(sheet).items():
        if type(exercise) is Exercise:
            lines.append(f"{name:5}   ? / {exercise.points:<3g} {WRITTEN[is_written(name)]}")
            continue
        share, state = _standing(exercise, answers)
        points = round(share * exercise.points, 2)
        earned, possible = earned + points, possible + exercise.points
        lines.append(f"{name:5}{points:4g} / {exercise.points:<3g} {state}")
    title = f"Sheet {sheet}: {earned:g} of the {possible:g} points that can be checked here."
    _say(title, lines, GREEN if earned == possible > 0 else GREY)


def _standing(exercise: Exercise, answers: Variables) -> tuple[float, str]:
    """An answer is judged as it is now. One that a restart has wiped keeps its last verdict."""
    last = recall(exercise.name)
    if all(name in answers for name in exercise.names(answers)) or not last:
        now = exercise.judge(answers, explain=False)
        lost = last and now.share < last.share
        return now.share, now.state + ": it has changed since its check" * bool(lost)
    return last.share, last.state + ", when last checked" * (last.state is not State.BLANK)


def mark(name: str, *hidden_cases: Case, partly: bool = False) -> float | None:
    """A hidden test: raise an error unless the answer is right, on further cases too.

    With `partly`, return the points instead, which is how nbgrader takes partial credit.
    """
    exercise = exercises_beside(name)[name]
    if isinstance(exercise, FunctionExercise):
        further = drawn(exercise.draw, f"hidden {name}", HIDDEN_DRAWS) if exercise.draw else []
        exercise = replace(exercise, examples=[*exercise.examples, *hidden_cases, *further])
    elif hidden_cases:
        raise TypeError(f"exercise {name} asks for no function, so it takes no cases")
    verdict = exercise.judge(sys._getframe(1).f_globals, explain=False)
    if partly:
        return round(verdict.share * exercise.points, 2)
    if verdict.state is not State.RIGHT:
        raise NotRightError(name, verdict)
    return None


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
