"""Tables that a lecturer opens and saves in a spreadsheet program, and names for files."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

# Excel takes a file for UTF-8 only if it starts with the byte-order mark.
ENCODING = "utf-8-sig"
FORMULA = "=", "+", "-", "@"


class InputError(ValueError):
    """Something that the lecturer gave cannot be used. The message says what to do."""


@dataclass
class Table:
    columns: list[str]
    rows: list[dict[str, str]]
    delimiter: str = ","


def read_csv(path: Path, needed: Sequence[str]) -> Table:
    """Headings are read in small letters. A spreadsheet may part cells by commas, ; or tabs."""
    try:
        text = path.read_text(ENCODING)
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text: save it as CSV UTF-8") from error
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    try:
        header, *lines = [*csv.reader(io.StringIO(text), delimiter=delimiter)] or [[]]
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}") from error
    columns = [name.strip().lower() for name in header]
    if missing := [name for name in needed if name not in columns]:
        raise InputError(f"{path} needs a column `{missing[0]}`, and has only {columns}")
    rows = []
    for number, line in enumerate(lines, start=2):
        if "".join(line[len(columns) :]).strip():
            raise InputError(f"row {number} of {path} has more cells than the heading")
        if "".join(line).strip():
            cells = (_unquoted(cell.strip()) for cell in [*line, *[""] * len(columns)])
            rows.append(dict(zip(columns, cells, strict=False)))
    return Table(columns, rows, delimiter)


def csv_text(
    columns: Sequence[str], rows: Iterable[Mapping[str, str]], delimiter: str = ","
) -> str:
    """The rows, without a heading. A cell that a spreadsheet would run stays text."""
    text = io.StringIO()
    lines = ([_quoted(row.get(column, "")) for column in columns] for row in rows)
    csv.writer(text, delimiter=delimiter).writerows(lines)
    return text.getvalue()


def csv_bytes(columns: Sequence[str], rows: Iterable[Mapping[str, str]]) -> bytes:
    heading = dict(zip(columns, columns, strict=True))
    return csv_text(columns, [heading, *rows]).encode(ENCODING, errors="replace")


def _quoted(cell: str) -> str:
    is_number = re.fullmatch(r"-[\d.]+", cell)
    return f"'{cell}" if cell.lstrip().startswith(FORMULA) and not is_number else cell


def _unquoted(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA) else cell


def file_name(name: str) -> str:
    """A student's name as one that every system allows for a file."""
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]|^\.|\.$', "_", name[:80].strip()) or "_"
