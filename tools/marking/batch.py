"""Marks a whole class, several notebooks at a time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from companions import needed_by
from personal.assignment import PERSONAL_CELL, Assignment, addressee
from tqdm import tqdm

from .collecting import HandIn, is_notebook
from .confinement import Confinement
from .copies import note_copies
from .running import Session
from .scores import Result, score
from .submissions import Cell, Sheet, Submission, UnmarkableError, read_cells, sheets_in

NO_SHEET = "the notebook is not one of the sheets"


@dataclass
class Marker:
    sheets: Sequence[Sheet]
    assignment: Assignment | None
    confinement: Confinement
    seconds: int

    def mark_class(self, hand_ins: Sequence[HandIn], jobs: int) -> list[Result]:
        """A result for each sheet in each notebook, and for each student who has none."""
        # Threads are enough, as each notebook runs in a process of its own.
        pool = ThreadPoolExecutor(jobs)
        try:
            marked = tqdm(
                pool.map(self._mark_student, hand_ins), "Marking", len(hand_ins), unit="student"
            )
            results = [result for own in marked for result in own]
            used = [s for s in self.sheets if any(r.marks and r.sheet == s.name for r in results)]
            faults = dict(zip((s.name for s in used), pool.map(self._fault, used), strict=True))
        finally:
            pool.shutdown(cancel_futures=True)
        note_copies(results)
        for result in results:
            if result.marks and faults[result.sheet]:
                result.marks, result.trouble = [], faults[result.sheet]
        if self.assignment:
            absent = self.assignment.numbers.keys() - {result.student for result in results}
            sheet = self.sheets[0].name
            results += [Result(name, "", sheet, trouble="nothing was handed in") for name in absent]
        return sorted(results, key=lambda result: (result.student, result.sheet, result.file))

    def _mark_student(self, hand_in: HandIn) -> list[Result]:
        results = [r for name in hand_in.notebooks for r in self._mark_file(hand_in, name)]
        if any(result.marks for result in results):  # the rest is scratch work, or the book
            results = [result for result in results if result.trouble != NO_SHEET]
        if not results:
            others = ", ".join(map(str, list(hand_in.files)[:10]))
            trouble = "no notebook was handed in" + f", only {others}" * bool(others)
            results = [Result(hand_in.student, trouble=trouble)]
        files = Counter(result.sheet for result in results if result.marks)
        for result in results:
            result.notes += hand_in.notes
            if result.marks and files[result.sheet] > 1:
                result.notes.append(f"one of {files[result.sheet]} files for this sheet")
        return results

    def _mark_file(self, hand_in: HandIn, name: PurePosixPath) -> list[Result]:
        """Never raises, so one file cannot stop the batch."""
        path, results = hand_in.files[name], []
        beside = {
            other.relative_to(name.parent): file
            for other, file in hand_in.files.items()
            if other.is_relative_to(name.parent) and not is_notebook(file)
        }
        result = Result(hand_in.student, str(name), name.stem, path)
        try:
            cells = read_cells(path)
            if not (sheets := sheets_in(cells, self.sheets, name.stem)):
                raise UnmarkableError(NO_SHEET)
            for sheet in sheets:
                result = Result(hand_in.student, str(name), sheet.name, path)
                if self.assignment:
                    sheet = self._personal(self.assignment, sheet, hand_in, cells, result)
                self._run(Submission(sheet, cells), beside, result)
                results.append(result)
            return results
        except UnmarkableError as error:
            result.trouble = str(error)
        except Exception as error:
            result.trouble = f"marking failed with {type(error).__name__}: {error}"
        return [*results, result]

    def _personal(
        self,
        assignment: Assignment,
        sheet: Sheet,
        hand_in: HandIn,
        cells: list[Cell],
        result: Result,
    ) -> Sheet:
        """What the notebook says of its owner goes into a note, and no further."""
        text = "\n".join(cell.source for cell in cells if not cell.is_code)
        owners = [student for student in assignment.numbers if addressee(student) in text]
        if others := [student for student in owners if student != hand_in.student]:
            result.notes.append(f"this is the sheet that was set for {others[0]}")
        elif not owners:
            result.notes.append("this is not a personal sheet")
        if hand_in.trouble:
            raise UnmarkableError(hand_in.trouble)
        blank = assignment.personalised(sheet.blank, hand_in.student)
        return sheet.personal(blank, assignment.numbers[hand_in.student])

    def _run(
        self, submission: Submission, files: Mapping[PurePosixPath, Path], result: Result
    ) -> None:
        if not submission.sheet.numbers and any(
            c.source.startswith(PERSONAL_CELL) for c in submission.cells
        ):
            raise UnmarkableError("it is a personal sheet, and needs --assignment")
        with Session(submission.sheet, files, self.confinement, self.seconds) as session:
            score(submission, session, result)

    def _fault(self, sheet: Sheet) -> str:
        """If the solutions themselves lose points, the fault is not the students'."""
        folder, model = sheet.path.parent, Result("")
        needed = needed_by(sheet.solutions.cells, folder)
        files = {PurePosixPath(path.relative_to(folder).as_posix()): path for path in needed}
        try:
            self._run(Submission(sheet, read_cells(sheet.path)), files, model)
            lost = [m for m in model.marks if m.question.test and m.points != m.question.points]
            cause = ", ".join(mark.question.name for mark in lost)
        except UnmarkableError as error:
            cause = str(error)
        cause = cause and "; ".join([cause, *model.notes])
        return cause and f"the solutions fail their own tests on this machine ({cause})"
