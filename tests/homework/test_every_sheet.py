"""What must hold on every sheet. A sheet is found by its file in chapters/solutions/."""

import re
import runpy
from functools import cache
from pathlib import Path

import nbformat
import pytest
from sheets import HIDDEN_TESTS, MARKER, SOLUTION, blank_copy, holds, label, questions

from pattern_lib.homework.exercises import Exercise, FunctionExercise, State, ValuesExercise
from pattern_lib.homework.register import exercises_on
from pattern_lib.homework.trials import inputs_of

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


def judge(exercise, function):
    return exercise.judge({exercise.reference.__name__: function})


def run_test_cell(exercise, variables):
    """Run an exercise's hidden tests, as marking does."""
    found = questions(read("solutions", sheet_of(exercise)))
    [question] = [question for question in found if question.name == exercise.name]
    exec(question.test.source, solved(sheet_of(exercise)) | variables)


@cache
def solved(sheet):
    """The variables of a solved sheet. nbval runs the cells that only display something."""
    variables = {}
    for cell in read("solutions", sheet).cells:
        if cell.cell_type == "code" and not cell.source.startswith("explore("):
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
    assert cells[-1].source == f"score_table({sheet})"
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
def test_each_wrong_value_gets_its_own_diagnosis_and_no_points(exercise):
    right = {name: value.right for name, value in exercise.values.items()}
    assert exercise.judge(right).state is State.RIGHT
    assert any(value.mistakes for value in exercise.values.values())
    for name, value in exercise.values.items():
        for diagnosis, wrong in value.mistakes.items():
            assert f"  Likely cause: {diagnosis}" in exercise.judge(right | {name: wrong}).lines
            with pytest.raises(AssertionError, match=State.WRONG):
                run_test_cell(exercise, {name: wrong})


@each(FunctionExercise)
def test_each_wrong_function_gets_its_own_diagnosis(exercise):
    assert exercise.mistakes
    for diagnosis, mistake in exercise.mistakes.items():
        assert f"Likely cause: {diagnosis}" in judge(exercise, mistake).lines


@each(FunctionExercise)
def test_no_constant_passes(exercise):
    for case in exercise.cases:
        constant = exercise.reference(*inputs_of(case))
        assert judge(exercise, lambda *_, constant=constant: constant).state is State.WRONG


@each(FunctionExercise)
def test_an_answer_written_differently_gets_the_points(exercise):
    different = further_answers(sheet_of(exercise))["DIFFERENT"][exercise.name]
    run_test_cell(exercise, {exercise.reference.__name__: different})


@each(FunctionExercise)
def test_borrowing_the_library_function_does_not_pass(exercise):
    borrowed = further_answers(sheet_of(exercise))["BORROWED"].get(exercise.name)
    assert bool(borrowed) == bool(exercise.forbidden)
    for _ in range(2 if borrowed else 0):  # compiled code takes another path the second time
        assert "did the work" in "".join(judge(exercise, borrowed).lines)


@each(FunctionExercise)
def test_learning_the_visible_cases_by_heart_gets_no_points(exercise):
    known = {repr(inputs_of(c)): exercise.reference(*inputs_of(c)) for c in exercise.cases}
    variables = {exercise.reference.__name__: lambda *inputs: known[repr(inputs)]}
    assert exercise.judge(variables).state is State.RIGHT
    with pytest.raises(AssertionError, match="KeyError"):
        run_test_cell(exercise, variables)
