"""Open a text file or a workbook as a sheet: its header, and the cells below it."""

import io
import re
import warnings
import zipfile
from contextlib import suppress
from itertools import chain, islice
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd
from python_calamine import CalamineError

from .cells import Cells, Refusal, are_empty, matches, shown_mark, tidy
from .layout import count, find_top, names_in, split

MAX_BYTES, MAX_CELLS, HEADER_ROWS = 256 * 2**20, 50_000_000, 100
_TOO_LONG = "more cells than the header; mend it, or put quotation marks round a cell's text"
Key = str | int | None  # a name, or a position as in Python

_CSV: dict[str, Any] = {"na_values": [""], "keep_default_na": False, "skip_blank_lines": False}
# Before version 3.1, pandas drops a number's digits after the 17th, even if all 17 are zeros.
if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
    _CSV["float_precision"] = "round_trip"


class Sheet(NamedTuple):
    header: list[str]
    columns: list[Cells]  # Each of numbers, or of cells that are still to be understood.
    top: int  # How many of the file's rows lie above those of `columns`.
    decimal: str | None = None  # The mark that was given.
    usual: str = ""  # The mark with which a text file's numbers were read.
    sheets: tuple[str, ...] = ()  # All those of its workbook, with its own first.


def open_sheet(
    data: bytes, label: Key, header: bool, sheet: Key, decimal: str | None, encoding: str
) -> Sheet:
    """The table in a file. Its first bytes tell what kind of file it is."""
    try:
        _check_size(len(data), 0)
        if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            return _read_workbook(data, label, header, sheet)._replace(decimal=decimal)
        if re.search(rb"[\1-\10]", data[:4096]) and data[0] < 0xFE:  # UTF-16 begins with FE or FF
            raise Refusal("this is neither text nor a workbook. Unpack it, or save it as CSV")
        if re.match(rb"(?i)\W*<(!doctype|\?xml|html|head|meta|style|table)", data[:100]):
            raise Refusal("this is HTML or XML. Open it in a spreadsheet, and save it as XLSX")
        return _read_text(data, label, header, decimal, encoding)
    except UnicodeError:
        cause = f"this is not {encoding} text. Save it as 'CSV UTF-8', or say what it is"
        raise Refusal(cause, encoding="utf-16" if b"\0" in data[:100] else "cp1252") from None
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Refusal(f"this is no workbook, or it is damaged or locked ({error})") from None


def _read_text(data: bytes, label: Key, header: bool, decimal: str | None, encoding: str) -> Sheet:
    stream: IO[str] = io.TextIOWrapper(io.BytesIO(data), encoding)
    options: dict[str, Any] = _CSV | {"skipinitialspace": True}
    if re.search(rb"(?im)^@attribute\s", data[:100_000]):  # ARFF
        preamble, *rest = re.split(r"(?im)^ *@data.*\n", stream.read(), maxsplit=1)
        declared = re.findall(r"""(?im)^\s*@attribute\s+('.*?'|".*?"|[^\s{]+)""", preamble)
        names, top = [tidy(name.strip("'\"")) for name in declared], preamble.count("\n") + 1
        stream = io.StringIO(text := re.sub(r"(?m)^ *%.*", "", "".join(rest)))
        if text.lstrip().startswith("{"):
            raise Refusal("this is sparse ARFF. Have its program save it as CSV")
        options |= {"quotechar": "'" if "'" in text else '"', "escapechar": "\\", "comment": "%"}
        mark, head = "," if "," in text else " ", [names]
    else:
        mark, rows, lines_before = split(list(islice(stream, HEADER_ROWS + 1)))
        top = find_top(rows, label, header) + header
        names, head = names_in(rows, top, header), [row for row in rows[top:] if any(row)]
        longer = {row[0] for row in head if len(row) == len(names) + 1 and row[-1]}
        names = [""] * (len(longer) == len(head) > 1) + names  # R does not name its row names.
        stream.seek(0)
        list(islice(stream, lines_before[top]))
    width = max(map(len, [names, *head]))
    _check_size(0, (data.count(b"\n") or data.count(b"\r")) * width)
    usual = decimal or shown_mark(chain(*head[:10])) or {",": ".", ";": ","}.get(mark, "")
    labels = matches(names, label) if isinstance(label, str) else [(label or 0) % len(names)]
    options |= {"sep": mark.strip(" ") or r"\s+", "dtype": dict.fromkeys(labels, object)}
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            # With no usual mark, fractions stay text. One column is spare, for pandas cuts a long
            # row short, unnoticed, if it begins a block of rows.
            body = pd.read_csv(stream, names=range(width + 1), decimal=usual or "\1", **options)
    except pd.errors.ParserError as error:
        # pandas counts from under the header: its lines from 1, its rows from 0.
        if not (place := re.search(r"(line|row) (\d+)", str(error))):
            raise
        cause = "an unclosed quotation mark" if place[1] == "row" else _TOO_LONG
        raise Refusal(f"row {top + int(place[2]) + (place[1] == 'row')} has {cause}") from None
    columns = [np.asarray(column) for _, column in body.items()]
    if (spilt := np.any([~are_empty(column) for column in columns[len(names) :]], 0)).any():
        raise Refusal(f"row {top + spilt.argmax() + 1} has {_TOO_LONG}")
    if mark == " " and (short := body[0].notna() & body[len(names) - 1].isna()).any():
        raise Refusal(f"row {top + short.argmax() + 1} lacks cells. Write ? for each, or delete it")
    return Sheet(names, columns[: len(names)], top, decimal, usual)


def _read_workbook(data: bytes, label: Key, header: bool, sheet: Key) -> Sheet:
    """The table on the given sheet, or on the only one that holds such a table."""
    if data.startswith(b"PK"):
        _check_unpacked_size(zipfile.ZipFile(io.BytesIO(data)))
    with pd.ExcelFile(io.BytesIO(data), engine="calamine") as book:
        names = [str(name) for name in book.sheet_names]
        at = matches(names, sheet) if isinstance(sheet, str) else [sheet]
        if not (chosen := [name for i, name in enumerate(names) if sheet is None or i in at]):
            raise Refusal(f"there is no sheet {sheet!r}; the sheets are {names}")
        frames = pd.read_excel(book, chosen, header=None, dtype=object, na_filter=False)
    heads = {n: [[*map(tidy, r)] for r in f.values[: HEADER_ROWS + 1]] for n, f in frames.items()}
    counts, ranked = {}, sorted(chosen, key=lambda name: -count([*chain(*heads[name])])[1])
    for name in ranked:
        with suppress(Refusal):
            counts[name] = count([*chain(*heads[name][find_top(heads[name], label, header) + 1 :])])
    # A sheet that describes the columns names the label too, but has few numbers below it.
    name, *others = [s for s, (w, n) in counts.items() if n >= (w or 1)] or counts or ranked[:1]
    if others:
        raise Refusal(f"the sheets {[name, *others]} each hold a table", sheet=name)
    top = find_top(heads[name], label, header) + header
    columns, sheets = list(frames[name].values[top:].T), tuple(sorted(names, key=name.__ne__))
    return Sheet(names_in(heads[name], top, header), columns, top, sheets=sheets)


def _check_unpacked_size(archive: zipfile.ZipFile) -> None:
    """A small workbook can be a huge table: one stray value, far out, fills all the space to it."""
    _check_size(sum(part.file_size for part in archive.infolist()), 0)
    for xml in (archive.read(part) for part in archive.namelist() if "worksheets/" in part):
        for letters, row in dict(re.findall(rb'<c r="([A-Z]{2,})(\d+)"[^>/]*><[vfi]', xml)).items():
            _check_size(0, int(row) * sum((c - 64) * 26**i for i, c in enumerate(letters[::-1])))


def _check_size(n_bytes: int, n_cells: int) -> None:
    if n_bytes > MAX_BYTES:
        raise Refusal(f"the file holds more than the limit of {MAX_BYTES // 2**20} MiB")
    if n_cells > MAX_CELLS:
        raise Refusal(f"the table spans {n_cells:,} cells; the limit is {MAX_CELLS:,}")
