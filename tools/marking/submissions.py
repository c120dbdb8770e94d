"""Reads a student's notebook, and works out what to run however its cells have been moved about."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import nbformat
from sheets import Question, SheetError, blank_copy, label, questions

LARGEST_FILE = 100 * 2**20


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
    """A solved sheet, and the cells that were handed out for it."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.stem
        try:
            solutions = nbformat.read(path, as_version=4)
            label(solutions)
            self.handed_out = {cell.id: cell for cell in blank_copy(solutions).cells}
        except ValueError as error:
            raise SheetError(f"{path}: {error}") from error
        self.questions = questions(solutions)
        self.question_of = {cell.id: q for q in self.questions for cell in q.cells}

    def with_roles(self, cells: Sequence[Cell]) -> list[Cell]:
        """Some editors drop metadata. A cell that is as it was handed out is known by its text."""
        roles = {cell.source: role for role, cell in self.handed_out.items()}
        copies = Counter(cell.source for cell in self.handed_out.values())
        return [
            cell._replace(role=roles[cell.source])
            if cell.role not in self.handed_out and copies[cell.source] == 1
            else cell
            for cell in cells
        ]

    def likeness(self, cells: Sequence[Cell]) -> int:
        """How many of this sheet's questions and tests are among the cells."""
        roles = {cell.role for cell in self.with_roles(cells)} & self.handed_out.keys()
        return sum(role.startswith(("question-", "test-")) for role in roles)

    def untouched(self, cell: Cell) -> bool:
        return cell.role in self.handed_out and cell.source == self.handed_out[cell.role].source


@dataclass
class Submission:
    sheet: Sheet
    cells: list[Cell]

    @classmethod
    def read(cls, path: Path, sheets: Sequence[Sheet]) -> "Submission":
        """The sheet is known by its cells, so the file may have any name."""
        cells = _read_cells(path)
        sheet = max(sheets, key=lambda sheet: (sheet.likeness(cells), sheet.name == path.stem))
        if not sheet.likeness(cells):
            raise UnmarkableError("the notebook is not one of the sheets")
        return cls(sheet, sheet.with_roles(cells))

    def placed(self) -> Iterator[tuple[Question | None, Cell]]:
        """Each cell with its question. An added cell belongs with the one above it."""
        question = None
        for cell in self.cells:
            question = self.sheet.question_of.get(cell.role, question)
            yield question, cell

    def work_on(self, question: Question) -> list[str]:
        """All that the student wrote under a question."""
        cells = [cell for q, cell in self.placed() if q is question and cell.source]
        own = [cell for cell in cells if not self.sheet.untouched(cell)]
        return [cell.source for cell in own if not cell.role.startswith(("test-", "explanation-"))]

    def left_blank(self, question: Question) -> bool:
        present = any(cell.role == question.answer.id for cell in self.cells)
        return present and not self.work_on(question)

    def reworded(self) -> list[str]:
        """The questions that do not read as in the solutions, as on another variant of a sheet."""
        asked = (cell for cell in self.cells if cell.role.startswith("question-"))
        changed = {cell.role for cell in asked if not self.sheet.untouched(cell)}
        return [q.name for q in self.sheet.questions if q.cells[0].id in changed]

    def steps(self) -> list[Step]:
        """The student's code in their order, with the real tests in place of theirs.

        A question is tested wherever new work on it ends: at its check, at a copy of its answer
        cell, or at the next question. So a deleted check or a duplicated answer costs nothing.
        """
        given = {
            role: Step("given", "", cell.source)
            for role, cell in self.sheet.handed_out.items()
            if role.startswith("given-") and cell.cell_type == "code"
        }
        present = {cell.role for cell in self.cells}
        steps = [step for role, step in given.items() if role not in present]
        untested: Question | None = None
        for question, cell in self.placed():
            if untested and (question is not untested or cell.role.startswith(("answer", "test"))):
                steps += _test_of(untested)
                if question and question is not untested and cell.role.startswith("test"):
                    steps += _test_of(question)  # answered in a copy of another exercise's cell
                untested = None
            if cell.role in given:
                steps.append(given[cell.role])
            if source := self._own_code(cell, question):
                steps.append(Step("own", question.name if question else "", source))
                untested = question
        tested = {step.question for step in steps if step.kind == "test"}
        for question in self.sheet.questions:
            if question is untested or question.name not in tested:
                steps += _test_of(question)
        return steps

    def _own_code(self, cell: Cell, question: Question | None) -> str:
        if self.sheet.untouched(cell):  # even a blank answer, lest a copy undo the real one
            return ""
        if question and cell.role == question.answer.id:  # even if it was turned into Markdown
            return cell.source if question.answer.cell_type == "code" else ""
        return cell.source if cell.is_code else ""


def _test_of(question: Question) -> list[Step]:
    return [Step("test", question.name, question.test.source)] if question.test else []


def visible(folder: Path, pattern: str) -> list[Path]:
    """Without Jupyter's checkpoints, what macOS adds to an archive, and other hidden files."""
    found = (path.relative_to(folder) for path in sorted(folder.glob(pattern)))
    hidden = ".", "__MACOSX"
    return [folder / p for p in found if not any(part.startswith(hidden) for part in p.parts)]


def is_notebook(path: Path) -> bool:
    """Browsers and mail programs may add a suffix, as in sheet.ipynb.txt."""
    name = path.name.lower().removesuffix(".txt").removesuffix(".json")
    return name.endswith(".ipynb") and not path.is_dir()


def _read_cells(path: Path) -> list[Cell]:
    """Plain JSON, because nbformat objects to much that does no harm, such as repeated ids."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise UnmarkableError(f"the file is larger than {LARGEST_FILE // 2**20} MiB")
        return [
            Cell(
                str(cell["metadata"].get("nbgrader", {}).get("grade_id", cell.get("id"))),
                cell["cell_type"] == "code",
                "".join(cell["source"]).strip(),
            )
            for cell in json.loads(path.read_bytes())["cells"]
        ]
    except OSError as error:
        raise UnmarkableError(f"the file cannot be read ({error.strerror})") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UnmarkableError("the file is damaged, or is not a notebook") from error
