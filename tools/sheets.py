"""The format of a homework sheet: which cell is what, and the students' copy without answers.

An author writes headings and nbgrader's BEGIN and END lines. The rest is worked out from those.
"""

import ast
import copy
import re
import textwrap
from dataclasses import dataclass, field
from functools import partial

from nbformat import NotebookNode, from_dict

HEADING = re.compile(r"#+ Exercise (\w+\.\w+)")
POINTS = re.compile(r"^\*(\d+(?:\.\d+)?) points?\b", re.MULTILINE)
SOLUTION, HIDDEN_TESTS, EXPLANATION = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
MARKER = re.compile(f"(BEGIN|END) ({SOLUTION}|{HIDDEN_TESTS}|{EXPLANATION})")
WRITE_HERE = "*Double-click this cell, and write your answer in place of this line.*"


class SheetError(ValueError):
    """A sheet is not in the form that docs/teaching.md describes."""


@dataclass
class Question:
    """An exercise's cells: from its heading up to the next."""

    name: str
    points: float
    cells: list[NotebookNode] = field(default_factory=list)

    @property
    def answer(self) -> NotebookNode:
        return next(cell for cell in self.cells if holds(cell, SOLUTION))

    @property
    def test(self) -> NotebookNode | None:
        """The cell that gives the points, or None if the instructor does."""
        return next((cell for cell in self.cells if holds(cell, HIDDEN_TESTS)), None)


def holds(cell: NotebookNode, region: str) -> bool:
    return f"BEGIN {region}" in cell.source


def questions(solutions: NotebookNode) -> list[Question]:
    found: list[Question] = []
    for cell in solutions.cells:
        if cell.cell_type == "markdown" and (heading := HEADING.match(cell.source)):
            if not (points := POINTS.search(cell.source)):
                raise SheetError(f"exercise {heading[1]} needs a line such as *2 points, easy*")
            if any(question.name == heading[1] for question in found):
                raise SheetError(f"there are two exercises {heading[1]}")
            found.append(Question(heading[1], float(points[1])))
        if found:
            found[-1].cells.append(cell)
        elif holds(cell, SOLUTION) or holds(cell, HIDDEN_TESTS):
            raise SheetError("an answer or test comes before any heading '## Exercise 1.1'")
    for question in found:
        answers = sum(holds(cell, SOLUTION) for cell in question.cells)
        tests = sum(holds(cell, HIDDEN_TESTS) for cell in question.cells)
        if answers != 1 or tests > 1 or question.answer is question.test:
            raise SheetError(
                f"exercise {question.name} needs one cell with BEGIN {SOLUTION}, "
                f"and at most one other with BEGIN {HIDDEN_TESTS}"
            )
    return found


def label(solutions: NotebookNode) -> None:
    """Give each cell its nbgrader metadata, with the points that the exercise's text states."""
    for number, cell in enumerate(solutions.cells):
        _label(cell, f"given-{number}")
        if holds(cell, EXPLANATION):
            if cell.cell_type != "markdown":
                raise SheetError(f"BEGIN {EXPLANATION} belongs in a Markdown cell")
            _label(cell, f"explanation-{number}", task=True, points=0)
    for question in questions(solutions):
        name, points = question.name.replace(".", "-"), question.points
        _label(question.cells[0], f"question-{name}")
        if question.test is None:
            _label(question.answer, f"answer-{name}", solution=True, grade=True, points=points)
        else:
            _label(question.answer, f"answer-{name}", solution=True)
            _label(question.test, f"test-{name}", grade=True, points=points)


def _label(cell: NotebookNode, name: str, **role: float) -> None:
    plain = {"grade": False, "solution": False, "task": False, "locked": "solution" not in role}
    cell.id = name
    cell.metadata.nbgrader = from_dict({"schema_version": 3, "grade_id": name} | plain | role)


def blank_copy(solutions: NotebookNode) -> NotebookNode:
    """The students' copy of a labelled sheet: no answers, explanations, hidden tests or outputs."""
    sheet = copy.deepcopy(solutions)
    for question in questions(sheet):
        answer, test = question.answer, question.test
        answer.source = _region(SOLUTION).sub(partial(_stub, question), answer.source)
        answer.pop("attachments", None)
        answer.metadata.deletable = False
        if test is not None:
            visible = _region(HIDDEN_TESTS).sub("", test.source).strip()
            test.source = visible or "# Your answer is tested when the sheet is marked."
            test.metadata.update(deletable=False, editable=False)
    for cell in sheet.cells:
        cell.source = _region(EXPLANATION).sub("", cell.source).strip()
        if stray := MARKER.search(cell.source):
            raise SheetError(f"{stray[0]} has no partner in the cell {cell.id}")
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    sheet.cells = [cell for cell in sheet.cells if cell.source]
    return sheet


def _region(name: str) -> re.Pattern[str]:
    return re.compile(rf"^( *).*BEGIN {name}.*\n((?:.*\n)*?).*END {name}.*$", re.MULTILINE)


def _stub(question: Question, region: re.Match[str]) -> str:
    """What stands in for a solution. It runs without an error, and `check` knows it for a blank."""
    indent, solution = region.groups()
    if question.answer.cell_type == "markdown":
        return WRITE_HERE
    if indent:
        return textwrap.indent("# Your code here\nreturn ...", indent)
    names = [node for node in ast.walk(ast.parse(solution)) if isinstance(node, ast.Name)]
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    asked = dict.fromkeys(re.findall(r"`(\w+)`", question.cells[0].source))
    return "\n".join(f"{name} = ..." for name in asked if name in assigned) or "# Your code here"
