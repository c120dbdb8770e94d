"""What a student sees. Each test runs cells as a notebook would."""

import linecache
import math
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from pattern_lib import homework
from pattern_lib.homework import ANY_MULTIPLE, EITHER_SIGN, POSITIVE_MULTIPLE, register, tutor
from pattern_lib.homework.comparing import EQUAL


@pytest.fixture
def run(monkeypatch):
    """Runs a cell, and returns the last thing that it displayed."""
    shown, variables = [], {"np": np, "math": math, **vars(homework), "__name__": "__main__"}
    monkeypatch.setattr(tutor, "display", lambda data, raw: shown.append(data))
    monkeypatch.setattr(tutor, "_states", {})
    monkeypatch.setattr(tutor, "_hints_given", Counter())
    monkeypatch.setitem(register._sheets, "1", dict(register.exercises_on(1)))
    monkeypatch.setitem(register._sheets, "A", {})

    def run(cell, kind="text/plain"):
        monkeypatch.setitem(linecache.cache, "cell", (0, None, cell.splitlines(True), "cell"))
        exec(compile(cell, "cell", "exec"), variables)
        return shown[-1][kind] if shown else None

    return run


def classify(*body):
    return "\n    ".join(["def classify(X, w, w0):", *body]) + "\ncheck('1.2')"


RIGHT = classify("return np.where(X @ w + w0 >= 0, 0, 1)")


def test_a_wrong_function_is_shown_its_input_both_values_and_the_cause(run):
    assert run(classify("return np.where(X @ w + w0 > 0, 0, 1)")).splitlines() == [
        "✗ Exercise 1.2: not right yet.",
        "for      X = [[1, 1], [0, 1], [2, 5]], w = [1, 1], w0 = -2",
        "expected [0, 1, 0]",
        "but got  [1, 1, 0]",
        "Likely cause: > in place of ≥: a sample with d(x) = 0 belongs to ω₁.",
        'For a hint, run hint("1.2") in a new cell.',
    ]


def test_an_error_inside_numpy_is_reported_at_the_students_line(run):
    said = run(classify("d = X @ w + w0", "return np.linalg.inv(d)"))
    assert "but got  LinAlgError" in said
    assert "at       line 3, in classify: return np.linalg.inv(d)" in said


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("check('1.2')", "Run the cell that defines classify first"),
        ("classify = 3\ncheck('1.2')", "should be a function"),
        ("classify = lambda X: 0\ncheck('1.2')", "keep the parameters"),
        (classify("raise NotImplementedError"), "not attempted yet"),
        (classify("raise SystemExit(1)"), "SystemExit"),
        (classify("return classify(X, w, w0)"), "RecursionError"),
        (classify("X @ w"), "without `return`"),
        (classify("return [1, 0]"), "same answer whatever its input"),
        (classify("return (X @ w + w0 < 0)[:, None]"), "shape (2,), but yours is of shape (2, 1)"),
        (classify("return [[1], [len(X), 2]]"), "but got  [[1], [2, 2]]"),
        (classify("return iter(X)"), "but got  <iterator>"),
        (classify("return np.log(X @ w * 0 - 1)"), "but got  [nan, nan]"),
        ("d_of_z = '-65 or so'\ncheck('1.1')", "should not be text"),
        ("d_of_z = -65\ncheck('1.1')", "✓ d_of_z\n○ normal has no value yet."),
        ("swapped = 3\ncheck('1.4')", "yours is a single value"),
        ("check('1.7')", "marked by your instructor"),
        ("check('1.99')", "There is no exercise 1.99"),
        ("hint('../x')", "There is no exercise"),
    ],
)
def test_whatever_the_answer_check_explains_and_does_not_raise(run, cell, expected):
    assert expected in run(cell)


def test_a_function_cannot_change_the_cases(run):
    assert "X = [[0, 0], [3, 3]]" in run(classify("X[:] = 7", "return X"))
    assert run(RIGHT) == "✓ Exercise 1.2: correct."


def test_a_wrong_value_is_not_told_the_right_one(run):
    said = run("d_of_z = -91\ncheck('1.1')")
    assert "left out the bias" in said and "65" not in said


def test_a_students_text_stays_text_and_short(run):
    page = run("d_of_z = '<img src=x>' * 10**5\ncheck('1.1')", "text/html")
    assert "<img" not in page and "&lt;img" in page and len(page) < 2000


def test_hints_come_one_at_a_time(run):
    first, second, third = (run("hint('1.2')") for _ in range(3))
    assert "X @ w" in first and "np.where" not in first and "again" in first
    assert "np.where" in second and "no more" in second and third == second


def test_the_score_follows_the_latest_check(run):
    run(RIGHT)
    lines = run("score_table(1)").splitlines()
    assert lines[0].startswith("Sheet 1: 2 of the 16 points")
    assert lines[1:3] == ["1.1     0 / 2   not checked yet", "1.2     2 / 2   correct"]
    run(classify("return 0"))
    assert run("score_table(1)").startswith("Sheet 1: 0 of")


def test_an_instructors_variant_replaces_the_books_exercise(run):
    run("ask_values('1.1', points=5, hints=[], area=Value(12))")
    assert run("area = 12\ncheck('1.1')\nscore_table(1)").startswith("Sheet 1: 5 of the 19")


def test_overflow_is_one_mistake_in_numpy_and_in_plain_python(run):
    @homework.ask_function(
        "A.1",
        points=1,
        cases=[(1.0,), (2.0,), (1000.0,)],
        mistakes={"Overflow.": lambda x: np.log(1 + np.exp(x))},
        hints=[],
    )
    def softplus(x):
        return np.logaddexp(0, x)

    for module in ["np", "math"]:
        cell = f"softplus = lambda x: {module}.log(1 + {module}.exp(x))\ncheck('A.1')"
        assert "Likely cause: Overflow." in run(cell)


@pytest.mark.parametrize(
    ("alike", "expected", "accepted", "refused"),
    [
        (EQUAL, 2.0, [2, np.array([2.0]), 2 + 0j], [2.001, [2, 2], np.nan, None]),
        (EQUAL, "Iris", [" iris"], ["Irish", 0]),
        (EQUAL, {1, 2}, [[2, 1], np.array([1, 2])], [[1], 1]),
        (EQUAL, (np.array([1, 2]), 3), [[(1, 2), 3.0]], [([1, 2],), ([1, 2], 4)]),
        (POSITIVE_MULTIPLE, [3, 4], [(0.6, 0.8)], [[-3, -4], [0, 0], [4, 3]]),
        (ANY_MULTIPLE, [1, -1], [[-5, 5]], [[1, 1], [0, 0]]),
        (EITHER_SIGN, [[1, 2], [3, 4]], [[[1, -2], [3, -4]]], [[[1, 2], [-3, -4]]]),
    ],
)
def test_which_answers_count_as_the_same(alike, expected, accepted, refused):
    assert all(alike.same(answer, expected, (), 1e-9) for answer in accepted)
    assert not any(alike.same(answer, expected, (), 1e-9) for answer in refused)


def test_no_sheet_loads_a_slow_library():
    script = (
        "import sys\n"
        "from pattern_lib.homework.register import exercises_on\n"
        "assert [name for sheet in range(100) for name in exercises_on(sheet)]\n"
        "print(*{'matplotlib', 'nbgrader', 'numba', 'pandas', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
