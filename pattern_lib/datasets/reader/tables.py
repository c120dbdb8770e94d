"""Read the reader's own data from a text file or a workbook (notebook 09, docs/tables.md)."""

import csv
import sys
from os import PathLike
from pathlib import Path
from typing import IO, Any, Literal

import pandas as pd

from .samples import Keys, samples
from .sheets import MAX_BYTES, open_sheet


def read_table(
    source: str | PathLike[str] | bytes | bytearray | memoryview | IO[bytes],
    label: str | int,
    *,
    features: Keys | None = None,
    exclude: Keys = (),
    incomplete: Literal["refuse", "drop"] = "refuse",
    header: bool = True,
    sheet: str | int | None = None,
    name: str | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str = "utf-8-sig",
) -> "tuple[pd.DataFrame, pd.Series[Any]]":
    """The features X, as floats, and the classes y of a table. It prints what it leaves out.

    source      a path; or an upload's bytes or binary file object, with its `name` for messages
    label       the column of classes. Keys and sheets go by name, or by position from 0
    features    the feature columns. By default, all but `exclude`, case numbers and the like
    incomplete  "drop" goes on without the rows that have an empty cell
    header      False if no row names the columns
    sheet       a workbook's sheet, if several hold such a table
    decimal     the decimal mark, if the numbers leave it open
    encoding    the encoding of a text file
    """
    known = decimal in (None, ".", ",") and incomplete in ("refuse", "drop")
    if not known or not isinstance(label, str | int):
        raise ValueError("give one label, decimal '.' or ',', and incomplete 'refuse' or 'drop'")
    if isinstance(source, str | PathLike):
        with Path(source).expanduser().open("rb") as file:
            source, name = file.read(MAX_BYTES + 1), name or file.name
    name = Path(name or str(getattr(source, "name", "the table"))).name
    if not isinstance(source, bytes | bytearray | memoryview):
        if source.seekable():
            source.seek(0)  # A cell that is run again meets the upload where it left it.
        if not isinstance(source := source.read(MAX_BYTES + 1), bytes):
            raise TypeError("open the file in binary mode, 'rb'")
    try:
        table = open_sheet(bytes(source), label, bool(header), sheet, decimal, encoding)
        X, y = samples(table, label, features, exclude, drop=incomplete == "drop")
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{name}: {error}") from None
    sys.stderr.writelines(f"{note}\n" for note in X.attrs["notes"])
    return X, y
