"""Find the table in a text file or a workbook: its header, and the cells below it."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from python_calamine import CalamineError

MAX_BYTES = 256 * 2**20
MAX_CELLS = 50_000_000
HEADER_ROWS = 100

# Before version 3.1, pandas drops a number's digits after the 17th, even if all 17 are zeros.
_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_ALL_DIGITS: dict[str, Any] = {"float_precision": "round_trip"} if _OLD_PANDAS else {}

Rows = Sequence[Sequence[Any]]


@dataclass
class Sheet:
    header: list[str]
    columns: list[NDArray[Any]]  # Each of numbers, or of cells that are still to be understood.
    rows: NDArray[np.intp]  # Numbered as a spreadsheet shows them.
    decimal: str | None = None  # The mark with which a text file's numbers were read.


def read_text(data: bytes, label: str, decimal: str | None, encoding: str) -> Sheet:
    """The table in delimited text. The delimiter is the one that gives the best header."""
    stream = io.TextIOWrapper(io.BytesIO(data), encoding)

    def first_rows(delimiter: str, n: int) -> list[list[str]]:
        stream.seek(0)
        return list(islice(csv.reader(stream, delimiter=delimiter, skipinitialspace=True), n))

    start = "".join(islice(stream, HEADER_ROWS))
    heads = {mark: first_rows(mark, HEADER_ROWS + 1) for mark in "\t;|," if mark in start}
    found = {mark: i for mark in heads if (i := _find_header(heads[mark], label)) is not None}
    if not found:
        raise _no_header(heads.values(), label)
    # A title may name the label too, and has its own punctuation; the header comes after it.
    delimiter = max(found, key=lambda mark: (found[mark], _count(heads[mark][found[mark]])))
    head, top = heads[delimiter], found[delimiter]
    header, width = _header(head, top, label), max(map(len, head[top:]))
    if len(data) * width > MAX_CELLS:
        _check_cells((data.count(b"\n") or data.count(b"\r")) * width)
    decimal = decimal or ("," if delimiter == ";" else ".")
    first_rows(delimiter, top + 1)
    body = _read_body(stream, top, width, matches(header, label), delimiter, decimal)
    columns = [np.asarray(column) for _, column in body.items()]
    rows = np.arange(len(body)) + top + 2
    for column in columns[len(header) :]:
        if (spilt := ~are_empty(column)).any():
            raise ValueError(f"row {rows[spilt][0]} has more cells than the header")
    return Sheet(header, columns[: len(header)], rows, decimal)


def read_workbook(data: bytes, label: str, sheet: str | int | None) -> Sheet:
    """The table on the given sheet, or on the only one that has numbers under such a header."""
    try:
        _check_unpacked_size(data)
        with pd.ExcelFile(io.BytesIO(data), engine="calamine") as book:
            cells = {
                name: pd.read_excel(book, name, header=None, dtype=object, na_filter=False).values
                for name in _choose_sheets([str(name) for name in book.sheet_names], sheet)
            }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"this is no workbook that can be opened ({error})") from None
    heads = {name: table[: HEADER_ROWS + 1].tolist() for name, table in cells.items()}
    found = {name: i for name in heads if (i := _find_header(heads[name], label)) is not None}
    if not found:
        raise _no_header(heads.values(), label)
    # A sheet that describes the columns names the label too, but has few numbers below it.
    names = [name for name, top in found.items() if _holds_data(heads[name][top + 1 : top + 11])]
    name, *others = names or found
    if others:
        raise ValueError(f"the sheets {[name, *others]} all name {label!r}; choose one with sheet=")
    top = found[name]
    columns = list(cells[name][top + 1 :].T)
    return Sheet(
        _header(heads[name], top, label), columns, np.arange(top + 1, len(cells[name])) + 1
    )


def _read_body(
    stream: IO[str], top: int, width: int, labels: list[int], delimiter: str, decimal: str
) -> pd.DataFrame:
    """All that follows the header in row `top`, with the label columns as text."""
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            body: pd.DataFrame = pd.read_csv(
                stream,
                sep=delimiter,
                decimal=decimal,
                # One spare: pandas cuts a long row short, unnoticed, if it begins a block of rows.
                names=range(width + 1),
                dtype=dict.fromkeys(labels, object),
                na_values=[""],
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                **_ALL_DIGITS,
            )
    except pd.errors.ParserError as error:
        # pandas counts from under the header: its lines from 1, its rows from 0.
        if not (place := re.search(r"(line|row) (\d+)", str(error))):
            raise
        row = top + 1 + int(place[2]) + (place[1] == "row")
        cause = "an unclosed quotation mark" if place[1] == "row" else "more cells than the header"
        raise ValueError(f"row {row} has {cause}") from None
    return body


def tidy(cell: object) -> str:
    """A cell as text, with single spaces and one spelling of each accent."""
    text = unicodedata.normalize("NFC", str(cell))
    return " ".join(text.replace("\ufeff", "").replace("\0", "").split())


def matches(names: Sequence[str], wanted: str) -> list[int]:
    """Where the name stands: as it is spelt, or else but for case, spaces and underscores."""
    exact, loose = tidy(wanted), _loose(wanted)
    return [i for i, name in enumerate(names) if name == exact] or [
        i for i, name in enumerate(names) if _loose(name) == loose
    ]


def are_empty(cells: NDArray[Any]) -> NDArray[np.bool_]:
    if cells.dtype != object:
        return np.asarray(np.isnan(cells))
    blank = [isinstance(cell, str) and not tidy(cell) for cell in cells]
    return np.asarray(pd.isna(cells) | np.array(blank, dtype=bool))


def _loose(cell: object) -> str:
    return tidy(cell).casefold().replace(" ", "").replace("_", "")


def _find_header(rows: Rows, label: str) -> int | None:
    """Of the rows that name the label and something else, the first with the most names."""
    wanted = _loose(label)
    candidates = [
        i
        for i, row in enumerate(rows[:HEADER_ROWS])
        if wanted in _loose("".join(map(str, row)))
        and wanted in map(_loose, row)
        and sum(_count(row)) > 1
    ]
    return max(candidates, key=lambda i: _count(rows[i]), default=None)


def _header(rows: Rows, top: int, label: str) -> list[str]:
    """The names in the header, unless taking that row for one would lose a row of data."""
    header = [tidy(cell) for cell in rows[top]]
    words, numbers = _count(header)
    column = matches(header, label)[0]
    if numbers >= words and any(rows[top][column] in row for row in rows[top + 1 :]):
        raise ValueError(f"{label!r} is a class in row {top + 1}; add a row that names the columns")
    for i, row in enumerate(rows[:top]):
        if sum(_count(row)) >= max(words + numbers, 3) and _holds_data([row]):
            raise ValueError(f"row {i + 1} holds data, but is above the header in row {top + 1}")
    return header


def _count(row: Sequence[Any]) -> tuple[int, int]:
    """How many cells hold words, and how many look like numbers."""
    filled = [text for cell in row if (text := str(cell).strip())]
    numbers = sum(bool(re.fullmatch(r"[-+]?[.,]?\d[\d.,eE+-]*", text)) for text in filled)
    return len(filled) - numbers, numbers


def _holds_data(rows: Rows) -> bool:
    words, numbers = _count([cell for row in rows for cell in row])
    return numbers >= max(words, 1)


def _no_header(heads: Iterable[Rows], label: str) -> ValueError:
    likeliest = max((row for rows in heads for row in rows), key=_count, default=[])
    names = [tidy(cell) for cell in likeliest[:50] if tidy(cell)]
    if len(names) < 2:
        return ValueError("there is no table: no columns split by commas, semicolons or tabs")
    return ValueError(
        f"none of the first {HEADER_ROWS} rows names a column {label!r}; "
        f"the columns seem to be {names}"
    )


def _choose_sheets(names: list[str], sheet: str | int | None) -> list[str]:
    if sheet is None:
        return names
    chosen = matches(names, sheet) if isinstance(sheet, str) else [sheet]
    if not chosen or chosen[0] not in range(len(names)):
        raise ValueError(f"there is no sheet {sheet!r}; the sheets are {names}")
    return [names[i] for i in chosen]


def _check_unpacked_size(data: bytes) -> None:
    """A small workbook can be a huge table: one stray cell, far out, fills all the space to it."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if "worksheets/" in part.filename]
        check_bytes(sum(part.file_size for part in archive.infolist()))
        for part in parts:
            with archive.open(part) as xml:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', xml.read(4096))
            if corner:
                width = sum((letter - 64) * 26**i for i, letter in enumerate(corner[1][::-1]))
                _check_cells(width * int(corner[2]))


def check_bytes(n_bytes: int) -> None:
    if n_bytes > MAX_BYTES:
        raise ValueError(f"the file holds more than the limit of {MAX_BYTES // 2**20} MiB")


def _check_cells(n_cells: int) -> None:
    if n_cells > MAX_CELLS:
        raise ValueError(f"the table spans {n_cells:,} cells; the limit is {MAX_CELLS:,}")
