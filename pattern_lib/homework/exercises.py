"""The kinds of exercise, and how each judges a student's answer."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from .comparing import EQUAL, Alike, shown, wrong_form
from .trials import Case, Trial, error_text, inputs_of, own_line, run

Function = Callable[..., Any]
ROUNDING = 1e-9


class State(StrEnum):
    RIGHT = "correct"
    WRONG = "not right yet"
    BLANK = "not attempted yet"
    BY_HAND = "marked by your instructor"


@dataclass(frozen=True)
class Verdict:
    state: State
    lines: Sequence[str] = ()


@dataclass(frozen=True)
class Exercise:
    """An exercise that the instructor marks. The kinds below it mark themselves."""

    name: str
    points: float
    hints: Sequence[str]

    def judge(self, answers: Mapping[str, Any]) -> Verdict:
        """Judge the answer among a notebook's variables."""
        return Verdict(State.BY_HAND)


@dataclass(frozen=True)
class Value:
    """A value to write down. `mistakes` maps each diagnosis to the wrong value that earns it."""

    right: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    tolerance: float = ROUNDING
    alike: Alike = EQUAL

    def matches(self, answer: Any, target: Any) -> bool:
        return self.alike.same(answer, target, (), self.tolerance + ROUNDING)

    def diagnose(self, answer: Any) -> str:
        known = (text for text, wrong in self.mistakes.items() if self.matches(answer, wrong))
        return next(known, "") or wrong_form(answer, self.right)


@dataclass(frozen=True)
class ValuesExercise(Exercise):
    """Values found by hand or with an explorer. To show the right one would end the exercise."""

    values: Mapping[str, Value]

    def judge(self, answers: Mapping[str, Any]) -> Verdict:
        if all(answers.get(name, ...) is ... for name in self.values):
            return _blank(list(self.values), answers)
        lines, state = [], State.RIGHT
        for name, value in self.values.items():
            answer = answers.get(name, ...)
            if answer is ...:
                lines.append(f"○ {name} has no value yet.")
                state = State.WRONG
            elif value.matches(answer, value.right):
                lines.append(f"✓ {name}")
            else:
                lines += [f"✗ {name} = {shown(answer)}", *_likely(value.diagnose(answer), "  ")]
                state = State.WRONG
        return Verdict(state, lines if state is State.WRONG else ())


@dataclass(frozen=True)
class FunctionExercise(Exercise):
    """A function to write, which must agree with the reference on every case."""

    reference: Function
    cases: Sequence[Case]
    mistakes: Mapping[str, Function]
    forbidden: Sequence[str] = ()
    tolerance: float = ROUNDING
    alike: Alike = EQUAL

    def judge(self, answers: Mapping[str, Any]) -> Verdict:
        name = self.reference.__name__
        if name not in answers:
            return _blank([name], answers)
        function = answers[name]
        if not callable(function):
            return Verdict(State.WRONG, [f"{name} should be a function, not {shown(function)}."])
        trials = [run(function, case) for case in self.cases]
        if all(trial.blank for trial in trials):
            return _blank([name], answers)

        for case, trial in zip(self.cases, trials, strict=True):
            expected = self.reference(*inputs_of(case))
            if trial.error or not self._same(trial.value, expected, case):
                diagnosis = self._diagnose(trials)
                if not (diagnosis or trial.error):
                    diagnosis = wrong_form(trial.value, expected)
                report = self._report(function, case, expected, trial)
                return Verdict(State.WRONG, [*report, *_likely(diagnosis)])

        called = {f"{call}." for trial in trials for call in trial.called}
        for borrowed in self.forbidden:
            if any(call.startswith(f"{borrowed}.") for call in called):
                blame = f"The values are right, but {borrowed.partition('.')[2]} did the work."
                return Verdict(State.WRONG, [blame, "Write it yourself, from the formula."])
        return Verdict(State.RIGHT)

    def _same(self, actual: Any, expected: Any, case: Case) -> bool:
        return self.alike.same(actual, expected, inputs_of(case), self.tolerance)

    def _report(self, function: Function, case: Case, expected: Any, trial: Trial) -> list[str]:
        inputs = zip(inspect.signature(self.reference).parameters, case, strict=False)
        rows = [("for", ", ".join(f"{name} = {shown(x)}" for name, x in inputs))]
        rows += [("expected", ", or ".join(filter(None, [shown(expected), self.alike.others])))]
        if trial.error:
            rows += [("but got", error_text(trial.error)), ("at", own_line(trial.error, function))]
        else:
            rows += [("but got", shown(trial.value))]
        return [f"{label:9}{text}" for label, text in rows]

    def _diagnose(self, trials: Sequence[Trial]) -> str:
        """A mistake is named only if it explains what happened on every case."""
        for diagnosis, mistake in self.mistakes.items():
            pairs = zip(self.cases, trials, strict=True)
            if all(self._agree(trial, run(mistake, case), case) for case, trial in pairs):
                return diagnosis
        values = {shown(trial.value) for trial in trials}
        if len(values) == 1 and values != {"None"}:
            return "Your function gives the same answer whatever its input."
        return ""

    def _agree(self, one: Trial, other: Trial, case: Case) -> bool:
        if one.overflowed and other.overflowed:
            return True
        if one.error or other.error:
            return type(one.error) is type(other.error)
        return self._same(one.value, other.value, case)


def _blank(names: Sequence[str], answers: Mapping[str, Any]) -> Verdict:
    if any(name in answers for name in names):
        return Verdict(State.BLANK)
    return Verdict(State.BLANK, [f"Run the cell that defines {', '.join(names)} first."])


def _likely(diagnosis: str, indent: str = "") -> list[str]:
    return [f"{indent}Likely cause: {diagnosis}"] if diagnosis else []
