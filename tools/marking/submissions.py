"""Reads a student's notebook, and works out what to run however its cells have been moved about."""

import ast
import copy
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import nbformat
from companions import needed_by
from nbformat import NotebookNode
from personal.variants import Numbers
from sheets import Question, SheetError, blank_copy, label, names_assigned, parsed, questions

LARGEST_FILE = 100 * 2**20
EXERCISE_ROLE = re.compile(r"(question|answer|test)-\w+-\w+")
BOOK_IMPORT = re.compile(
    r"^from pattern_lib\.(?:figures\.\w+|widgets|comparison) import ([\w, ]+)$", re.M
)
ONLY_SHOW = {"check", "hint", "score_table", "explore"}


class UnmarkableError(Exception):
    """Work cannot be marked. The message becomes its status."""


class Cell(NamedTuple):
    """What matters of a student's cell. `role` is its nbgrader id, or else its own."""

    role: str
    is_code: bool
    source: str


class Step(NamedTuple):
    """Code to run: the sheet's own ("given"), the student's ("own"), or a "test"."""

    kind: str
    question: str
    source: str


class Sheet:
    """A solved sheet, and the cells and files that were handed out for it."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.stem
        try:
            self.solutions = nbformat.read(path, as_version=4)
            label(self.solutions)
            self.blank = blank_copy(self.solutions)
        except ValueError as error:
            raise SheetError(f"{path}: {error}") from error
        self.numbers: dict[str, Numbers] = {}
        self.handed_out = {cell.id: cell for cell in self.blank.cells}
        self.questions = questions(self.solutions)
        self.question_of = {
            cell.id: q
            for q in self.questions
            for cell in q.cells
            if not cell.id.startswith("given")
        }
        self.given_files = needed_by(self.blank.cells, path.parent)
        self.test_files = needed_by([q.test for q in self.questions if q.test], path.parent)

    def personal(self, blank: NotebookNode, numbers: dict[str, Numbers]) -> Self:
        sheet = copy.copy(self)
        sheet.handed_out, sheet.numbers = {cell.id: cell for cell in blank.cells}, numbers
        return sheet

    def with_roles(self, cells: Sequence[Cell]) -> list[Cell]:
        """Some editors drop metadata. A cell that is as it was handed out is known by its text."""
        roles = {cell.source: role for role, cell in self.handed_out.items()}
        copies = Counter(cell.source for cell in self.handed_out.values())
        return [
            cell._replace(role=roles[cell.source])
            if not EXERCISE_ROLE.fullmatch(cell.role) and copies[cell.source] == 1
            else cell
            for cell in cells
        ]

    def found_in(self, cells: Sequence[Cell]) -> set[str]:
        """Which of this sheet's questions and tests are among the cells."""
        roles = {cell.role for cell in self.with_roles(cells)} & self.handed_out.keys()
        return {role for role in roles if role.startswith(("question-", "test-"))}

    def untouched(self, cell: Cell) -> bool:
        return cell.role in self.handed_out and cell.source == self.handed_out[cell.role].source


def sheets_in(cells: Sequence[Cell], sheets: Sequence[Sheet], name: str) -> list[Sheet]:
    """A sheet is known by its cells, so the file may have any name, and hold more than one."""

    def likeness(sheet: Sheet) -> tuple[int, int, bool]:
        return len(sheet.found_in(cells)), sum(map(sheet.untouched, cells)), sheet.name == name

    found, explained = list[Sheet](), set[str]()
    for sheet in sorted(sheets, key=likeness, reverse=True):
        roles = sheet.found_in(cells)
        asked = any(role.startswith("question-") for role in roles)
        if roles and not roles & explained and (asked or not found):
            found.append(sheet)
            explained |= roles
    return found


@dataclass
class Submission:
    sheet: Sheet
    cells: list[Cell]

    @cached_property
    def placed(self) -> list[tuple[Question | None, Cell]]:
        """Each cell with its question. An added cell belongs with the one above it."""
        placed, question, foreign = [], None, False
        for cell in self.sheet.with_roles(self.cells):
            if cell.role in self.sheet.question_of:
                question, foreign = self.sheet.question_of[cell.role], False
            elif cell.role.startswith("question-"):
                question, foreign = None, True
            if not foreign or cell.role.startswith("given-"):  # another sheet's answers stay out
                placed.append((question, cell))
        return placed

    @cached_property
    def work(self) -> dict[str, list[Cell]]:
        """All that the student wrote, by question. Code outside any is under ""."""
        work: dict[str, list[Cell]] = {}
        closed = False
        for question, cell in self.placed:
            if cell.role in self.sheet.question_of:
                closed = False
            elif question is self.sheet.questions[-1] and cell.role.startswith("given-"):
                closed = closed or not cell.is_code  # by the heading that follows the exercises
            if self._is_own(cell) and (cell.is_code or question):
                name = question.name if question and not (closed and cell.is_code) else ""
                work.setdefault(name, []).append(cell)
        return work

    def left_blank(self, question: Question) -> bool:
        """If the answer's cell is gone, the answer may be anywhere."""
        present = any(cell.role == question.answer.id for _, cell in self.placed)
        return present and question.name not in self.work

    def reworded(self) -> list[str]:
        """The questions that do not read as they were handed out."""
        asked = (cell for _, cell in self.placed if cell.role.startswith("question-"))
        changed = {cell.role for cell in asked if not self.sheet.untouched(cell)}
        return [q.name for q in self.sheet.questions if q.cells[0].id in changed]

    def steps(self) -> list[Step]:
        """The student's code in their order, with the real tests in place of theirs.

        A question is tested where its check stands, or after a later copy of its answer's cell.
        Without a check, it is tested after the last cell that belongs to it. An answer that is
        still blank is not run, lest a stray copy of it undo the real one.
        """
        given = {
            role: Step("given", "", cell.source)
            for role, cell in self.sheet.handed_out.items()
            if role.startswith("given-") and cell.cell_type == "code"
        }
        present = {cell.role for _, cell in self.placed if self.sheet.untouched(cell)}
        steps = [step for role, step in given.items() if role not in present]
        tested_at = {self._tested_at(q): q for q in self.sheet.questions if q.test}
        for place, (question, cell) in enumerate(self.placed):
            if cell.role in given and self.sheet.untouched(cell):
                steps.append(given[cell.role])
            elif self._is_code(cell, question) and not self.sheet.untouched(cell):
                steps.append(Step("own", question.name if question else "", cell.source))
            if place in tested_at:
                steps += test_of(tested_at.pop(place))
        tested = {step.question for step in steps if step.kind == "test"}
        steps += [step for q in self.sheet.questions if q.name not in tested for step in test_of(q)]
        return _without_explorers(steps)

    def _tested_at(self, question: Question) -> int:
        own = [(i, cell) for i, (q, cell) in enumerate(self.placed) if q is question]
        if any(cell.role.startswith("test-") for _, cell in own):
            own = [(i, cell) for i, cell in own if cell.role.startswith(("test-", "answer-"))]
        return own[-1][0] if own else -1

    def _is_own(self, cell: Cell) -> bool:
        """Whether it is work to be read, and not a piece of the sheet or a call for a hint."""
        if (
            not cell.source
            or self.sheet.untouched(cell)
            or (cell.is_code and _only_shows(cell.source))
        ):
            return False
        if cell.role.startswith("question-") and cell.role in self.sheet.question_of:
            return cell.source.startswith(self.sheet.handed_out[cell.role].source)  # and adds to it
        return not cell.role.startswith(("given-", "explanation-", "test-"))

    def _is_code(self, cell: Cell, question: Question | None) -> bool:
        if question and cell.role == question.answer.id:  # even if it was turned into Markdown
            return bool(question.answer.cell_type == "code")
        return cell.is_code


def test_of(question: Question) -> list[Step]:
    return [Step("test", question.name, question.test.source)] if question.test else []


def _only_shows(source: str) -> bool:
    def shows(statement: ast.stmt) -> bool:
        match statement:
            case ast.Expr(ast.Call(ast.Name(name))):
                return name in ONLY_SHOW
        return False

    statements = parsed(source).body
    return bool(statements) and all(map(shows, statements))


def _without_explorers(steps: list[Step]) -> list[Step]:
    """Nobody sees an explorer here, so it is not run, nor is what only serves it."""
    shown = [step for step in steps if step.kind != "test" and _only_shows(step.source)]
    kept = [step for step in steps if step not in shown]

    def words(steps: list[Step]) -> set[str]:
        return {word for step in steps for word in re.findall(r"\w+", step.source)}

    def only_feeds(step: Step) -> bool:
        if not all(isinstance(line, ast.Assign) for line in parsed(step.source).body):
            return False
        names, others = names_assigned(step.source), [s for s in kept if s is not step]
        return bool(names & words(shown)) and not names & words(others)

    kept = [step for step in kept if not (step.kind == "given" and only_feeds(step))]
    used = words([step._replace(source=BOOK_IMPORT.sub("", step.source)) for step in kept])

    def if_used(line: re.Match[str]) -> str:
        return line[0] if used & set(re.findall(r"\w+", line[1])) else ""

    return [
        s if s.kind == "test" else s._replace(source=BOOK_IMPORT.sub(if_used, s.source))
        for s in kept
    ]


def read_json(path: Path) -> Any:
    """Plain JSON, because nbformat objects to much that does no harm, such as repeated ids."""
    if path.stat().st_size > LARGEST_FILE:
        raise UnmarkableError(f"the file is larger than {LARGEST_FILE // 2**20} MiB")
    return json.loads(path.read_bytes())


def read_cells(path: Path) -> list[Cell]:
    try:
        return [
            Cell(
                str(cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", cell.get("id"))),
                cell["cell_type"] == "code",
                "".join(cell["source"]).strip(),
            )
            for cell in read_json(path)["cells"]
        ]
    except OSError as error:
        raise UnmarkableError(f"the file cannot be read ({error.strerror})") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UnmarkableError("the file is damaged, or is not a notebook") from error
