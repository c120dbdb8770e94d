"""The lecturer's own marks and comments. Their file is only ever added to, so none is lost."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from spreadsheets import InputError, Table, csv_bytes, csv_text, read_csv

from .scores import Mark, Result
from .submissions import Sheet

COLUMNS = ["student", "sheet", "exercise", "out_of", "points", "comment", "answer", "answer_id"]
PREFIX = "exercise_"  # or a spreadsheet would take 1.7 for a number or a date
LONGEST_ANSWER = 5000
Row = dict[str, str]


class HandMarks:
    def __init__(self, path: Path, sheets: Sequence[Sheet]) -> None:
        """Raises InputError for a mark that cannot be meant."""
        needed = ["student", "sheet", "exercise", "points", "comment"]
        self.path = path
        self.table = read_csv(path, needed) if path.exists() else Table(COLUMNS, [])
        most = {(s.name, q.name): q.points for s in sheets for q in s.questions}
        for row in self.table.rows:
            row["exercise"] = row["exercise"].removeprefix(PREFIX)
            if row["points"] and any(sheet.name == row["sheet"] for sheet in sheets):
                where = f"in {path}, {row['student']} has “{row['points']}” for “{row['exercise']}”"
                if (limit := most.get((row["sheet"], row["exercise"]))) is None:
                    raise InputError(f"{where}, which is no exercise of {row['sheet']}")
                if not 0 <= _number(row["points"]) <= limit:
                    raise InputError(f"{where}: give a number from 0 to {limit:g}")

    def apply(self, results: Sequence[Result]) -> list[str]:
        """Enter the marks in the results, and add a row for each answer that waits.

        Returns the students whose marks for these sheets found no work to go with.
        """
        files = Counter((result.student, result.sheet) for result in results)
        rows: dict[tuple[str, str], list[Row]] = {}
        for row in self.table.rows:
            rows.setdefault(_key(row["student"], row["sheet"]), []).append(row)
        new = []
        for result in results:
            own = rows.get(_key(result.student, result.sheet), [])
            result.by_hand = "\n\n".join(row["comment"] for row in own if not row["exercise"])
            for mark in result.marks:
                about = [row for row in own if row["exercise"] == mark.question.name]
                only_file = files[result.student, result.sheet] == 1
                if not _enter(mark, about, only_file, result.notes):
                    new.append(_row(result, mark))
        self._append(new)
        marked = {_key(*pair) for pair in files}
        unused = (
            own
            for key, own in rows.items()
            if key not in marked and key[1] in {s for _, s in files}
        )
        return sorted({row["student"] for own in unused for row in own if _is_filled(row)})

    def _append(self, rows: Sequence[Row]) -> None:
        if rows and not self.path.exists():
            self.path.write_bytes(csv_bytes(COLUMNS, rows))
        elif rows:
            ending = "" if self.path.read_bytes().endswith(b"\n") else "\r\n"
            text = ending + csv_text(self.table.columns, rows, self.table.delimiter)
            with self.path.open("ab") as file:
                file.write(text.encode(errors="replace"))


def _enter(mark: Mark, rows: Sequence[Row], only_file: bool, notes: list[str]) -> bool:
    """Returns False if the answer needs a new row. The last row that is filled in counts."""
    waits = mark.points is None
    current = [row for row in rows if row.get("answer_id", "") in ("", _identity(mark))]
    filled = [*filter(_is_filled, current)]
    if only_file and not filled and (filled := [*filter(_is_filled, rows)]):
        notes.append(f"exercise {mark.question.name} has changed since you marked it")
    for row in filled:
        mark.by_hand = row["comment"] or mark.by_hand
        if row["points"]:
            mark.points = _number(row["points"])
            mark.comment = f"{mark.comment}\nYour instructor set the points." * bool(
                mark.question.test
            )
    return bool(current) or not waits


def _row(result: Result, mark: Mark) -> Row:
    return {
        "student": result.student,
        "sheet": result.sheet,
        "exercise": PREFIX + mark.question.name,
        "out_of": f"{mark.question.points:g}",
        "answer": _answer(mark)[:LONGEST_ANSWER],
        "answer_id": _identity(mark),
    }


def _answer(mark: Mark) -> str:
    return "\n\n".join(cell.source for cell in mark.work)


def _identity(mark: Mark) -> str:
    return "id" + hashlib.sha256(_answer(mark).encode(errors="replace")).hexdigest()[:8]


def _key(student: str, sheet: str) -> tuple[str, str]:
    """A spreadsheet drops the zeros before a student's number."""
    return student.lstrip("0") if student.isdigit() else student, sheet


def _is_filled(row: Row) -> bool:
    return bool(row["points"] or row["comment"])


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return float("nan")
