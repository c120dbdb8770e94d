"""Turns a run into points, and into comments that say nothing of the hidden tests."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import determine_grade
from sheets import Question

from .running import run
from .submissions import Sheet, Submission, UnmarkableError

VISIBLE_CHECK = re.compile(r"[✓✗○] Exercise ")
OUT_OF_TIME = "It ran out of time."
BLANK = "Not attempted."


@dataclass
class Mark:
    question: Question
    points: float | None  # None if it could not be marked, or is to be marked by hand
    comment: str
    work: Sequence[str]


@dataclass
class Result:
    """One row of the table of grades."""

    student: str
    file: str = ""
    sheet: str = ""
    marks: list[Mark] = field(default_factory=list)
    trouble: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def score(self) -> float | None:
        return None if self.trouble else sum(mark.points or 0 for mark in self.marks)

    @property
    def max_score(self) -> float | None:
        return sum(mark.question.points for mark in self.marks) if self.marks else None

    @property
    def by_hand(self) -> list[Question]:
        return [m.question for m in self.marks if m.question.test is None and m.points is None]

    @property
    def status(self) -> str:
        return "; ".join([f"not marked: {self.trouble}" if self.trouble else "marked", *self.notes])


def mark_file(student: Path, path: Path, sheets: Sequence[Sheet], timeout: int) -> Result:
    """Never raises, so one file cannot stop the batch."""
    result = Result(student.name, path.relative_to(student).as_posix(), path.stem)
    try:
        submission = Submission.read(path, sheets)
        sheet, steps = submission.sheet, submission.steps()
        result.sheet = sheet.name
        cells, trouble = run(steps, [path.parent, sheet.path.parent], timeout)
        for question in sheet.questions:
            own = [i for i, step in enumerate(steps) if step.question == question.name]
            ran = [cells[i] for i in own if i < len(cells)]
            result.marks.append(_mark(submission, question, ran, finished=len(ran) == len(own)))
        if any(mark.points is None and mark.question.test for mark in result.marks):
            result.trouble = trouble
        late = [mark.question.name for mark in result.marks if mark.comment == OUT_OF_TIME]
        result.notes += [f"exercise {name} ran out of time" for name in late]
        result.notes += _missing_modules(cells)
        if reworded := ", ".join(submission.reworded()):
            result.notes.append(f"the question is not as in the solutions: {reworded}")
    except UnmarkableError as error:
        result.trouble = str(error)
    except Exception as error:
        result.trouble = f"marking failed with {type(error).__name__}: {error}"
    return result


def _missing_modules(cells: Sequence[NotebookNode]) -> list[str]:
    """The student may have had a package that this machine lacks."""
    outputs = (out for cell in cells if cell.metadata.kind == "own" for out in cell.outputs)
    return sorted({out.evalue for out in outputs if out.get("ename") == "ModuleNotFoundError"})


def _mark(
    submission: Submission, question: Question, ran: Sequence[NotebookNode], finished: bool
) -> Mark:
    work = submission.work_on(question)
    if question.test is None:
        if submission.left_blank(question):
            return Mark(question, 0, BLANK, work)
        return Mark(question, None, "Your instructor will mark this.", work)

    tests = [cell for cell in ran if cell.metadata.kind == "test"]
    for cell in tests:
        cell.metadata.nbgrader = question.test.metadata.nbgrader
    points = max((determine_grade(cell)[0] for cell in tests), default=0)
    if points == question.points:
        return Mark(question, points, "Correct.", work)
    if not finished:
        return Mark(question, None, "This could not be marked.", work)
    comment = BLANK if submission.left_blank(question) else _comment(ran, tests[-1])
    return Mark(question, points, comment, work)


def _comment(ran: Sequence[NotebookNode], test: NotebookNode) -> str:
    """A test's own error could quote a hidden case, so only the visible check is passed on."""
    errors = [(cell, out) for cell in ran for out in cell.outputs if out.output_type == "error"]
    if any(error.ename == "CellTimeoutError" for _, error in errors):
        return OUT_OF_TIME
    lines = [
        f"Your cell stopped with {error.ename}: {error.evalue}"
        for cell, error in errors
        if cell.metadata.kind == "own"
    ]
    said = (output.get("data", {}).get("text/plain", "") for output in test.outputs)
    check = next(filter(VISIBLE_CHECK.match, said), "Your answer fails the tests.")
    if check.startswith("✓"):
        check = "Your answer passes the check on the sheet, but fails on further inputs."
    return "\n".join([*lines, check])
