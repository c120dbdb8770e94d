"""Writes the table of grades and the pages, and keeps any earlier ones that they would replace."""

import filecmp
import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from spreadsheets import csv_bytes, file_name

from .pages import is_page, page
from .scores import Result

COLUMNS = ["student", "sheet", "score", "max_score", "status", "to_mark_by_hand", "file"]


def require_writable(files: Sequence[Path], feedback: Path) -> None:
    """Raises now the OSError that would otherwise come after all the marking."""
    for folder in {feedback, feedback.resolve().parent, *(file.parent for file in files)}:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    for file in files:
        existed = file.exists()
        file.open("ab").close()
        if not existed:
            file.unlink()


def write_reports(results: Sequence[Result], table: Path, feedback: Path) -> list[str]:
    """Returns what became of an earlier table and earlier pages."""
    feedback, moved = feedback.resolve(), []
    old_table, old_pages = next(
        places
        for n in count(1)
        for places in [(table.with_stem(f"{table.stem}.old{n}"), Path(f"{feedback}.old{n}"))]
        if not any(place.exists() for place in places)
    )
    content = _table(results)
    if table.is_file() and table.read_bytes() != content:
        moved.append(f"The earlier {table} is now {table.rename(old_table)}.")
    table.write_bytes(content)

    with TemporaryDirectory() as drafts:
        names = _write_pages(results, Path(drafts))
        earlier = [p for p in feedback.glob("*.html") if p.name in names or is_page(p)]
        same = filecmp.cmpfiles(drafts, feedback, [path.name for path in earlier], shallow=False)[0]
        if len(same) < len(earlier):
            old_pages.mkdir()
            for path in earlier:
                shutil.move(path, old_pages)
            moved.append(f"The earlier pages are now in {old_pages.name}.")
        for name in names:
            shutil.copyfile(Path(drafts, name), feedback / name)
    return moved


def _write_pages(results: Sequence[Result], folder: Path) -> set[str]:
    """Two files for one sheet never share a page, in case they are two people's."""
    pages: dict[str, list[Result]] = {}
    names = set()
    for result in results:
        for n in count(1):
            stem = file_name(result.student) + f" ({n})" * (n > 1)
            there = pages.setdefault(stem.casefold(), [])
            if all(r.student == result.student and r.sheet != result.sheet for r in there):
                there.append(result)
                names.add(f"{stem}.html")
                break
    for name in names:
        text = page(pages[name.removesuffix(".html").casefold()])
        (folder / name).write_text(text, encoding="utf-8", errors="replace")
    return names


def _table(results: Sequence[Result]) -> bytes:
    rows = [_row(result) for result in results]
    questions = sorted({column for row in rows for column in row} - set(COLUMNS), key=_in_order)
    return csv_bytes(COLUMNS + questions, rows)


def _row(result: Result) -> dict[str, str]:
    by_hand = "; ".join(f"{q.name} ({q.points:g} points)" for q in result.waiting)
    scores = _number(result.score), _number(result.max_score)
    cells = [result.student, result.sheet, *scores, result.status, by_hand, result.file]
    row = dict(zip(COLUMNS, cells, strict=True))
    return row | {f"exercise_{m.question.name}": _number(m.points) for m in result.marks}


def _in_order(column: str) -> list[str]:
    return [part.zfill(9) for part in column.removeprefix("exercise_").split(".")]


def _number(points: float | None) -> str:
    return "" if points is None else f"{points:g}"
