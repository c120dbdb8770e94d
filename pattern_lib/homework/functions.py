"""The kind of exercise that asks for a function."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from time import perf_counter
from typing import Any

from .calls import Call, first_forbidden, noting_calls
from .cases import Case, Draw, drawn, inputs_of
from .comparing import Alike, shown, wrong_form
from .exercises import Exercise, State, Variables, Verdict, likely
from .slips import Source, find_slip
from .trials import EndlessLoop, Function, Trial, error_text, own_line, run

# A function that makes the mistake, or the text of the reference to replace, and its replacement.
Mistake = Function | tuple[str, str]
VISIBLE_DRAWS = 60
SHEETS = str(Path(__file__).with_name("sheets"))
# A function that draws, or touches files, is not run again with changes.
SIDE_EFFECTS = "matplotlib", "IPython", "ipykernel", "io", "_io", "os", "posix", "nt", "pathlib"


@dataclass(frozen=True)
class FunctionExercise(Exercise):
    """A function to write, which must agree with the reference on every case."""

    reference: Function
    examples: Sequence[Case]
    draw: Draw | None
    mistakes: Mapping[str, Mistake]
    forbidden: Sequence[str]
    allowed: Sequence[str]
    tolerance: float
    alike: Alike

    @cached_property
    def cases(self) -> list[tuple[Case, Any]]:
        """Each input with its right answer, the simplest first."""
        cases = list(self.examples)
        if self.draw:
            cases += drawn(self.draw, self.name, VISIBLE_DRAWS)
            cases.sort(key=lambda case: len(shown(case)))
        return [(case, self.reference(*inputs_of(case))) for case in cases]

    def names(self, answers: Variables) -> list[str]:
        return [self.reference.__name__]

    def judge(self, answers: Variables, explain: bool = True) -> Verdict:
        [name] = self.names(answers)
        if name not in answers:
            return self.blank(answers)
        function = answers[name]
        if not callable(function):
            return Verdict(State.WRONG, [f"{name} should be a function, not {shown(function)}."])
        calls: dict[Call, None] = {}
        changed: set[int] = set()

        def watched(*inputs: Any) -> Any:
            with noting_calls(self.allowed) as made:
                try:
                    return function(*inputs)
                finally:
                    calls.update(made.copy())

        for case, expected in self.cases:
            trial = run(watched, case)
            changed.update(trial.changed)
            if trial.unfinished:
                return _unfinished(function)
            if not self._is(trial, expected, case):
                harmless = not first_forbidden(calls, SIDE_EFFECTS)
                cause = self._diagnose(function, case, expected, trial, harmless) if explain else ""
                report = self._report(function, case, expected, trial)
                return Verdict(State.WRONG, [*report, *likely(cause)])
        if borrowed := self._borrowed(calls):
            blame = f"The values are right, but {borrowed} did the work."
            return Verdict(State.WRONG, [blame, "Write it yourself, from the formula."])
        spoilt = " and ".join(self._parameters[i] for i in sorted(changed))
        warning = f"But it writes over its caller's {spoilt}. Work on a copy, made with .copy()."
        return Verdict(State.RIGHT, [warning] if changed else [], share=1)

    def making(self, *diagnoses: str) -> Function:
        """A function that makes these mistakes. Only changes of text can be made together."""
        text = None
        for mistake in (self.mistakes[diagnosis] for diagnosis in diagnoses):
            if callable(mistake):
                return mistake
            head, _, body = (text or self._source.text).partition(":\n")
            text = f"{head}:\n{body.replace(*mistake)}"
        return self._source.compiled(text or self._source.text)

    @cached_property
    def _source(self) -> Source:
        return Source(self.reference)

    @property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(self.reference).parameters)

    def _is(self, trial: Trial, expected: Any, case: Case) -> bool:
        same = self.alike.same
        return not trial.error and same(trial.value, expected, inputs_of(case), self.tolerance)

    def _borrowed(self, calls: Mapping[Call, None]) -> str:
        code = getattr(self.reference, "__code__", None)
        own = code and (code.co_filename, code.co_qualname)
        in_a_sheet = (c.file.startswith(SHEETS) or c.is_to(f"{__package__}.sheets") for c in calls)
        if any(in_a_sheet) or any((call.file, call.name) == own for call in calls):
            return "the checker's own answer"
        return first_forbidden(calls, self.forbidden)

    def _report(self, function: Function, case: Case, expected: Any, trial: Trial) -> list[str]:
        inputs = zip(self._parameters, case, strict=False)
        rows = [("for", ", ".join(f"{name} = {shown(x)}" for name, x in inputs))]
        rows += [("expected", ", or ".join(filter(None, [shown(expected), self.alike.others])))]
        if trial.error:
            rows += [("but got", error_text(trial.error)), ("at", own_line(trial.error, function))]
        else:
            rows += [("but got", shown(trial.value))]
        rows += [("printed", trial.printed.replace("\n", "\n" + " " * 9))] if trial.printed else []
        return [f"{label:9}{text}" for label, text in rows]

    def _diagnose(
        self, function: Function, failed: Case, expected: Any, trial: Trial, harmless: bool
    ) -> str:
        """A cause is named only if it explains what happens on every case."""
        if isinstance(trial.error, EndlessLoop):
            return "A loop never ends, or takes far too long."
        trials, slowest = [], 0.0
        for case, _ in self.cases if harmless else []:
            start = perf_counter()
            trials.append((case, run(function, case)))
            slowest = max(slowest, perf_counter() - start)
            if isinstance(trials[-1][1].error, EndlessLoop):
                return ""
        if trials and all(other.value is None and not other.error for _, other in trials):
            return "Your function returns nothing. It needs `return`: to print is not enough."

        def explains(diagnoses: Sequence[str]) -> bool:
            mistake = self.making(*diagnoses)
            pairs = [(failed, trial), *trials]
            return all(self._agree(own, run(mistake, case), case) for case, own in pairs)

        def is_right(changed: Function) -> bool:
            patience, cases = 0.05 + 5 * slowest, [(failed, expected), *self.cases]
            return all(self._is(run(changed, case, patience), x, case) for case, x in cases)

        def causes() -> Iterator[str]:
            constant = len({shown(other.error or other.value) for _, other in trials}) == 1
            known = (diagnosis for diagnosis in self.mistakes if explains([diagnosis]))
            if not constant:  # many mistakes end in one constant, so there the code comes first
                yield from known
            yield find_slip(function, is_right)
            yield from known
            edits = [text for text, mistake in self.mistakes.items() if not callable(mistake)]
            if not constant:
                yield from (f"{a} Also: {b}" for a, b in combinations(edits, 2) if explains([a, b]))
            elif not trial.error:
                yield "Your function gives the same answer whatever its input."

        form = "" if trial.error else wrong_form(trial.value, expected)
        return next(filter(None, causes()), form) if harmless else form

    def _agree(self, one: Trial, other: Trial, case: Case) -> bool:
        if one.overflowed and other.overflowed:
            return True
        if one.error or other.error:
            return repr(one.error) == repr(other.error)
        return self._is(one, other.value, case)


def _unfinished(function: Function) -> Verdict:
    code = getattr(function, "__code__", None)
    if code and {*code.co_names} <= {"NotImplementedError"} and code.co_nlocals == code.co_argcount:
        return Verdict(State.BLANK)
    advice = "Put your result after `return`, in place of `...`: to print it is not enough."
    return Verdict(
        State.WRONG, ["Your function still reaches the blank sheet's last line.", advice]
    )
