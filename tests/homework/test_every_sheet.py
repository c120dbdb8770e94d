"""What must hold on every sheet. A sheet is found by its file in chapters/solutions/."""

import re
import runpy
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

import nbformat
import numpy as np
import pytest
from sheets import (
    HIDDEN_TESTS,
    MARKER,
    NEEDS_NBGRADER,
    SOLUTION,
    blank_copy,
    holds,
    label,
    questions,
)

from pattern_lib.homework import tutor
from pattern_lib.homework.cases import drawn, inputs_of
from pattern_lib.homework.exercises import Exercise, State, ValuesExercise
from pattern_lib.homework.functions import FunctionExercise
from pattern_lib.homework.register import exercises_on
from pattern_lib.homework.trials import run

HERE = Path(__file__).parent
CHAPTERS = HERE.parents[1] / "chapters"
FILES = {int(path.name[:2]): path.name for path in sorted(CHAPTERS.glob("solutions/*.ipynb"))}
EXERCISES = [exercise for sheet in FILES for exercise in exercises_on(sheet).values()]

each_sheet = pytest.mark.parametrize("sheet", FILES, ids=lambda sheet: f"sheet_{sheet:02}")


def each(*kinds):
    chosen = [exercise for exercise in EXERCISES if isinstance(exercise, kinds)]
    names = [f"sheet_{sheet_of(exercise):02}-{exercise.name}" for exercise in chosen]
    return pytest.mark.parametrize("exercise", chosen, ids=names)


def sheet_of(exercise):
    return int(exercise.name.partition(".")[0])


def read(folder, sheet):
    return nbformat.read(CHAPTERS / folder / FILES[sheet], as_version=4)


@cache
def further_answers(sheet):
    return runpy.run_path(HERE / "answers" / f"sheet_{sheet:02}.py")


def judge(exercise, function, explain=True):
    return exercise.judge({exercise.reference.__name__: function}, explain)


def run_hidden_tests(exercise, variables):
    exec(f"mark({exercise.name!r})", {"mark": tutor.mark} | variables)


@cache
def solved(sheet):
    """The variables of a solved sheet. nbval runs the other cells."""
    variables = {}
    for cell in read("solutions", sheet).cells:
        if cell.id == "given-1" or (cell.cell_type == "code" and holds(cell, SOLUTION)):
            exec(cell.source, variables)
    return variables


@each_sheet
def test_the_sheet_and_its_module_agree_on_exercises_and_points(sheet):
    found = questions(read("solutions", sheet))
    stated = [(question.name, question.points, question.test is None) for question in found]
    assert stated == [(e.name, e.points, type(e) is Exercise) for e in exercises_on(sheet).values()]
    for question in found:
        assert re.search(r"points? · (easy|medium|hard) · sections? \d", question.cells[0].source)
        graded = [cell.metadata.nbgrader for cell in question.cells if cell.metadata.nbgrader.grade]
        assert [metadata.points for metadata in graded] == [question.points]
        assert "**Solution" in "".join(cell.source for cell in question.cells)


@pytest.mark.skipif(not find_spec("nbgrader"), reason=NEEDS_NBGRADER)
@each_sheet
def test_the_saved_sheets_are_not_stale(sheet):
    def content(notebook):
        return [(cell.id, cell.source, cell.metadata) for cell in notebook.cells]

    solutions = read("solutions", sheet)
    label(solutions)
    assert content(solutions) == content(read("solutions", sheet))
    assert content(blank_copy(solutions)) == content(read("exercises", sheet))


@each_sheet
def test_the_blank_sheet_gives_nothing_away(sheet):
    blank = read("exercises", sheet)
    text = nbformat.writes(blank)
    assert not MARKER.search(text) and "**Solution" not in text and "mark(" not in text
    sources = {cell.id: cell.source for cell in blank.cells}
    for cell in read("solutions", sheet).cells:
        if holds(cell, SOLUTION) or holds(cell, HIDDEN_TESTS):
            secret = cell.source.partition("BEGIN")[2].partition("END ")[0].splitlines()[1:-1]
            assert not set(secret) & set(filter(None, sources[cell.id].splitlines()))


@each_sheet
def test_the_blank_sheet_says_not_attempted_and_ends_with_the_score(sheet):
    """nbval holds these saved outputs to be what the cells give."""
    cells = read("exercises", sheet).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.output_type == "error"]
    said = [output.get("data", {}).get("text/plain") for output in outputs]
    for name, exercise in exercises_on(sheet).items():
        assert type(exercise) is Exercise or f"○ Exercise {name}: not attempted yet." in said
    assert f"`{FILES[sheet]}`" in cells[-2].source and "hand in" in cells[-2].source
    assert cells[-1].source.endswith(f"score_table({sheet})")
    assert said[-1].count("blank in the saved notebook") == 1
    assert said[-1].startswith(f"Sheet {sheet}: 0 of")


@each_sheet
def test_the_solutions_pass_even_when_checked_last(sheet):
    """So no answer's name is used again further down."""
    states = {exercise.judge(solved(sheet)).state for exercise in exercises_on(sheet).values()}
    assert states - {State.BY_HAND} == {State.RIGHT}


@each(Exercise)
def test_there_are_hints(exercise):
    assert exercise.hints


@each(ValuesExercise)
def test_each_wrong_value_gets_its_own_diagnosis_and_loses_its_share(exercise):
    right = {name: value.right for name, value in exercise.values().items()}
    assert exercise.judge(right).state is State.RIGHT
    assert any(value.mistakes for value in exercise.values().values())
    for name, value in exercise.values().items():
        for diagnosis, wrong in value.mistakes.items():
            verdict = exercise.judge(right | {name: wrong})
            assert f"  Likely cause: {diagnosis}" in verdict.lines
            assert verdict.share == (len(right) - 1) / len(right)
            with pytest.raises(AssertionError, match=State.WRONG):
                run_hidden_tests(exercise, {name: wrong})


@each(FunctionExercise)
def test_each_wrong_function_gets_its_own_diagnosis(exercise):
    assert exercise.mistakes
    for diagnosis in exercise.mistakes:
        assert f"Likely cause: {diagnosis}" in judge(exercise, exercise.making(diagnosis)).lines


@each(FunctionExercise)
def test_an_answer_written_differently_is_right_on_any_draw(exercise):
    different = further_answers(sheet_of(exercise))["DIFFERENT"][exercise.name]
    run_hidden_tests(exercise, {exercise.reference.__name__: different})
    for case in drawn(exercise.draw, "another seed", 20):
        expected = exercise.reference(*inputs_of(case))
        assert exercise.alike.same(run(different, case).value, expected, case, exercise.tolerance)


@each(FunctionExercise)
def test_borrowing_the_library_function_does_not_pass(exercise):
    borrowed = further_answers(sheet_of(exercise))["BORROWED"].get(exercise.name)
    for _ in range(2 if borrowed else 0):  # compiled code takes another path the second time
        assert "did the work" in "".join(judge(exercise, borrowed).lines)
    reference = exercise.reference
    for route in (
        reference,
        partial(reference),
        exercise.making(),
        lambda *inputs: reference(*inputs),
    ):
        assert "own answer did the work" in "".join(judge(exercise, route).lines)


@each(FunctionExercise)
def test_learning_the_visible_cases_by_heart_gets_no_points(exercise):
    def key(inputs):
        return repr([np.asarray(x).tolist() for x in inputs])

    known = {key(case): expected for case, expected in exercise.cases}
    variables = {exercise.reference.__name__: lambda *inputs: known[key(inputs)]}
    assert exercise.judge(variables).state is State.RIGHT
    with pytest.raises(AssertionError, match="KeyError"):
        run_hidden_tests(exercise, variables)
