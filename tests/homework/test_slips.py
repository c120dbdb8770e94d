"""A ✓ can be believed, and a cause that is named is the true one."""

import re
from itertools import combinations

import numpy as np
import pytest
from homework.mutants import EXERCISES, own_variables, slips_of, typed

from pattern_lib.homework import trials
from pattern_lib.homework.cases import drawn, inputs_of
from pattern_lib.homework.exercises import State
from pattern_lib.homework.register import exercises_beside
from pattern_lib.homework.slips import Source

each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(trials, "PATIENCE", 0.2)


def cause(exercise, function):
    verdict = exercise.judge({exercise.reference.__name__: function})
    assert verdict.state is State.WRONG
    return "".join(line for line in verdict.lines if line.startswith("Likely cause"))


def cause_of_edits(name, *edits):
    exercise = exercises_beside(name)[name]
    text = Source(exercise.reference).text
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return cause(exercise, typed(text, own_variables(exercise))[exercise.reference.__name__])


def passes(exercise, function):
    return exercise.judge({exercise.reference.__name__: function}, False).state is State.RIGHT


@each_exercise
def test_a_slip_that_passes_the_check_changes_nothing(exercise):
    further = [(x, exercise.reference(*inputs_of(x))) for x in drawn(exercise.draw, "more", 100)]
    slips = list(slips_of(exercise))
    passing = [(text, function) for _, text, function in slips if passes(exercise, function)]
    assert len(passing) <= len(slips) / 3
    for text, function in passing:
        for case, expected in further:
            value = trials.run(function, case).value
            assert exercise.alike.same(value, expected, case, exercise.tolerance), text


def test_most_slips_have_their_cause_named_and_every_wrong_axis():
    """A sample of the slips. `python tests/benchmarks marking` counts them all."""
    slips = [(exercise, *slip) for exercise in EXERCISES for slip in slips_of(exercise)]
    chosen = [slip for i, slip in enumerate(slips) if slip[1] == "axis" or i % 16 == 0]
    causes = [(kind, cause(e, f)) for e, kind, _, f in chosen if not passes(e, f)]
    assert all("axis" in said for kind, said in causes if kind == "axis")
    others = [said for kind, said in causes if kind != "axis"]
    named = [said for said in others if said and not re.search("should be|whatever its", said)]
    assert len(named) > len(others) / 2 > 15


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("6.3", "np.sum((X[t] - m) ** 2, axis=1)", "(m - X[t]).sum(axis=1) ** 2", "square the sum"),
        ("6.3", "(X[t] - m) ** 2", "np.abs(m - X[t])", "city-block"),
        ("8.3", "** 2, axis=1)", ", axis=1) ** 2", "square the sum"),
        ("8.5", "np.sum((omega @ u) ** 2)", "(omega @ u).sum() ** 2", "the brackets in line 5"),
        ("4.4", ".mean(axis=0)", ".max(axis=0)", "the choice of function in line 2"),
        ("4.4", "X[y == k].mean(axis=0)", "np.median(X[y == k], axis=0)", "function in line 2"),
        ("6.2", "norm(x - a)", "np.sqrt((x - a).sum() ** 2)", "the brackets in line 2"),
        ("6.2", "(1 - w) / (1 + w)", "1 - w", "limit of the ratio"),
        ("7.2", ", axis=1", "", "an axis in line 2"),
        ("7.2", "np.sum((x - own) ** 2, axis=1)", "((x - own) ** 2).sum(0)", "an axis in line 2"),
    ],
)
def test_a_students_slip_is_placed(name, old, new, expected):
    assert expected in cause_of_edits(name, (old, new))


def test_two_slips_are_both_placed():
    said = cause_of_edits("8.3", ("axis=1", "axis=0"), ("1 - loss", "1 + loss"))
    assert "an axis in line 4" in said and "a sign in line 8" in said


def test_two_known_mistakes_are_both_named():
    said = cause_of_edits("6.3", (" * (T - t) / T", ""), ("labels[winner]", "winner"))
    assert "does not fall" in said and "winner's index" in said


def test_a_function_that_is_no_slip_away_gets_no_cause():
    assert cause_of_edits("7.2", ("np.sum(weights / D[: len(weights)])", "np.tan(D[0])")) == ""


def test_a_function_that_writes_a_file_is_not_run_with_changes(tmp_path):
    write = f"open({str(tmp_path / 'log')!r}, 'a').write('+'); D = "
    cause_of_edits("7.2", ("D = ", write), ("** 2", "** 3"))
    assert len((tmp_path / "log").read_text()) < 10


@each_exercise
def test_no_diagnosis_quotes_the_answer_or_could_be_taken_for_another(exercise):
    body = Source(exercise.reference).text.replace(" ", "")
    for diagnosis in exercise.mistakes:
        formula = diagnosis.replace("−", "-").replace(" ", "")
        assert not any(
            formula[i : i + 9] in body for i in range(len(formula) - 8) if "(" in formula[i : i + 9]
        )
    for one, other in combinations(map(exercise.making, exercise.mistakes), 2):
        outputs = ((trials.run(one, x), trials.run(other, x)) for x, _ in exercise.cases)
        assert any(repr(a) != repr(b) for a, b in outputs)


def test_a_failure_is_shown_on_the_simplest_input_that_fails():
    exercise = exercises_beside("4.2")["4.2"]

    def wrong_in_three_features(X, M, p):
        return exercise.making()(X, M, p) + (X.shape[1] >= 3)

    verdict = exercise.judge({"minkowski": wrong_in_three_features}, explain=False)
    sizes = [np.size(X) + np.size(M) for (X, M, _), _ in exercise.cases if X.shape[1] >= 3]
    assert len(re.findall(r"[\d.]+", verdict.lines[0].partition("p =")[0])) == min(sizes)
