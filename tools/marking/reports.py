"""Writes the table of grades, and a page of feedback for each student."""

import csv
import io
from collections.abc import Sequence
from html import escape
from itertools import count
from pathlib import Path

from .scores import Result

COLUMNS = ["student", "sheet", "score", "max_score", "status", "to_mark_by_hand", "file"]
STYLE = (
    ":root { color-scheme: light dark } "
    "body { font-family: sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em } "
    "pre { white-space: pre-wrap; overflow-wrap: anywhere } "
    ".work { background: #8882; padding: 0.7em }"
)


def write_grades(results: Sequence[Result], path: Path) -> Path | None:
    """An earlier table may hold marks entered by hand. It is kept, under the name returned."""
    rows = [_row(result) for result in results]
    questions = sorted({column for row in rows for column in row} - set(COLUMNS), key=_in_order)
    text = io.StringIO()
    table = csv.DictWriter(text, COLUMNS + questions)
    table.writeheader()
    table.writerows(rows)
    # Excel takes a file for UTF-8 only if it starts with the byte-order mark.
    content = text.getvalue().encode("utf-8-sig", errors="replace")
    kept = None
    if path.is_file() and path.read_bytes() != content:
        names = (path.with_stem(f"{path.stem}.old{number}") for number in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
    path.write_bytes(content)
    return kept


def _row(result: Result) -> dict[str, str]:
    by_hand = "; ".join(f"{q.name} ({q.points:g} points)" for q in result.by_hand)
    scores = _number(result.score), _number(result.max_score)
    cells = [result.student, result.sheet, *scores, result.status, by_hand, result.file]
    row = {column: _as_text(cell) for column, cell in zip(COLUMNS, cells, strict=True)}
    return row | {f"exercise_{m.question.name}": _number(m.points) for m in result.marks}


def _in_order(column: str) -> list[str]:
    return [part.zfill(9) for part in column.removeprefix("exercise_").split(".")]


def _number(points: float | None) -> str:
    return "" if points is None else f"{points:g}"


def _as_text(cell: str) -> str:
    """A spreadsheet would run these as formulas."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def write_feedback(results: Sequence[Result], folder: Path) -> None:
    for student in {result.student for result in results} - {""}:
        title = escape(f"Feedback for {student}")
        parts = [
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>',
            f"<style>{STYLE}</style><h1>{title}</h1>",
            *(_section(result) for result in results if result.student == student),
        ]
        page = folder / f"{student}.html"
        page.write_text("\n".join(parts), encoding="utf-8", errors="replace")


def _section(result: Result) -> str:
    summary = f"Status: {result.status}."
    if result.score is not None:
        summary = f"{result.score:g} of {result.max_score:g} points. {summary}"
    if waiting := sum(question.points for question in result.by_hand):
        summary += f" Your instructor has {waiting:g} points still to mark."
    parts = [f"<h2>{escape(result.file)}</h2><p>{escape(summary)}</p>"]
    for mark in result.marks:
        points = f"{_number(mark.points) or '?'} / {mark.question.points:g}"
        parts.append(f"<h3>Exercise {mark.question.name}: {points}</h3>")
        parts += [f'<pre class="work">{escape(source)}</pre>' for source in mark.work]
        parts.append(f"<pre>{escape(mark.comment)}</pre>")
    return "\n".join(parts)
