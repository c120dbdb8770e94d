"""Read the reader's own data from a CSV, TSV or Excel file (notebook 09, docs/tables.md)."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np
import pandas as pd

from .cells import to_labels, to_numbers
from .sheets import MAX_BYTES, Sheet, are_empty, check_bytes, matches, read_text, read_workbook

Source = str | PathLike[str] | bytes | bytearray | memoryview | IO[bytes]


def read_table(
    source: Source,
    label: str,
    *,
    features: Sequence[str] | None = None,
    sheet: str | int | None = None,
    name: str | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str = "utf-8-sig",
) -> "tuple[pd.DataFrame, pd.Series[Any]]":
    """The features X, as floats, and the classes y of a table with one row for each sample.

    source     a path; or an upload's bytes or binary file object, with its file `name`
    label      the name of the column of classes
    features   the names of the feature columns, if not all the others
    sheet      a workbook's sheet, by name or counting from 0, if several hold such a table
    decimal    the decimal mark, if the numbers leave it open
    encoding   the encoding of a text file

    A cell that is empty, ambiguous or no number raises a ValueError that names its row and column.
    """
    if not isinstance(label, str) or not label.strip():
        raise ValueError(f"label must be the name of the column of classes, not {label!r}")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}")
    data, name = _contents(source, name)
    try:
        check_bytes(len(data))
        if name.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods")):
            table = read_workbook(data, label, sheet)
        elif sheet is None:
            table = read_text(data, label, decimal, encoding)
        else:
            raise ValueError("a text file has no sheets; leave out sheet=")
        table = _without_empty_rows(table)
        label_columns = _label_columns(table, label)
        columns = _feature_columns(table, features, label_columns)
        X = to_numbers(table, list(columns.values()), decimal)
        y = to_labels(table, label_columns[0])
    except UnicodeError:
        raise ValueError(
            f"{name}: this is not {encoding} text. Save it as 'CSV UTF-8', or give its encoding: "
            "encoding='cp1252' for Excel's Western CSV, encoding='utf-16' for its 'Unicode Text'"
        ) from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{name}: {error}") from None
    return pd.DataFrame(X, columns=list(columns), copy=False), y


def _contents(source: Source, name: str | None) -> tuple[bytes, str]:
    """The file's bytes, up to one past the limit, and its name."""
    if isinstance(source, str | PathLike):
        with Path(source).expanduser().open("rb") as file:
            return _contents(file, name)
    name = name or getattr(source, "name", None)
    if not isinstance(name, str):
        raise ValueError(
            "give the file's name too, as in name='mine.csv': its ending tells its kind"
        )
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source[: MAX_BYTES + 1]), Path(name).name
    if source.seekable():
        source.seek(0)  # A cell that is run again meets the upload where it left it.
    if not isinstance(data := source.read(MAX_BYTES + 1), bytes):
        raise TypeError("open the file in binary mode, 'rb'")
    return data, Path(name).name


def _without_empty_rows(table: Sheet) -> Sheet:
    empty = np.arange(len(table.rows))
    for column in sorted(table.columns, key=lambda column: column.dtype == object):
        empty = empty[are_empty(column[empty])]
    if len(empty) == len(table.rows):
        raise ValueError("there are no rows under the header")
    if len(empty) == 0:
        return table
    columns = [np.delete(column, empty) for column in table.columns]
    return replace(table, columns=columns, rows=np.delete(table.rows, empty))


def _label_columns(table: Sheet, label: str) -> list[int]:
    """The column of classes, and any copies of it."""
    first, *copies = matches(table.header, label)
    for j in copies:
        if (differ := table.columns[j] != table.columns[first]).any():
            raise ValueError(
                f"columns {first + 1} and {j + 1} are both called {label!r}, "
                f"but differ in row {table.rows[differ][0]}; rename one"
            )
    return [first, *copies]


def _feature_columns(
    table: Sheet, features: Sequence[str] | None, label_columns: list[int]
) -> dict[str, int]:
    """Each feature's name and column. A repeated name gains the number of its column."""
    count = Counter(table.header)
    available = {
        name if name and count[name] == 1 else f"{name} (column {j + 1})".strip(): j
        for j, name in enumerate(table.header)
        if j not in label_columns and (name or not are_empty(table.columns[j]).all())
    }
    names = list(available)
    if features is None:
        # Most often this is a row number that a program wrote, and no feature.
        if unnamed := [j + 1 for j in available.values() if not table.header[j]]:
            raise ValueError(f"column {unnamed[0]} has no name; choose features= among {names}")
        chosen = names
    else:
        chosen = []
        for feature in [features] if isinstance(features, str) else features:
            if len(found := matches(names, feature)) != 1:
                raise ValueError(f"{feature!r} is not exactly one of the feature columns {names}")
            chosen.append(names[found[0]])
    if not chosen:
        raise ValueError("there are no feature columns beside the label")
    return {name: available[name] for name in chosen}
