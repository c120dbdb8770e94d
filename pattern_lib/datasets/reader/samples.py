"""Make a sheet's rows into samples, or say what stands in the way."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .. import screening
from .cells import GROUPED, Cells, Refusal, are_empty, matches, shown_mark, tidy, to_numbers
from .layout import count
from .sheets import Sheet

Keys = str | Sequence[str | int]


def column_names(table: Sheet) -> dict[str, int]:
    """Each column's name and place. A name that is repeated or absent gains the column's number."""
    times = Counter(table.header)
    return {
        name if name and times[name] == 1 else f"{name} (column {j + 1})".strip(): j
        for j, name in enumerate(table.header)
        if name or not are_empty(table.columns[j]).all()
    }


def samples(
    table: Sheet, label: str | int, features: Keys | None, exclude: Keys, drop: bool
) -> "tuple[pd.DataFrame, pd.Series[Any]]":
    """As `read_table`. X.attrs tells `compare` what was left out, and what was asked for."""
    places, (rows, cells) = column_names(table), _filled_rows(table)
    called = matches(table.header, label) if isinstance(label, str) else []
    target, *twins = called or [places[name] for name in _find(places, [label])]
    if any([*map(tidy, cells[j])] != [*map(tidy, cells[target])] for j in twins):
        raise Refusal(f"two columns are called {label!r}, but differ; rename one")
    excluded, named = _find(places, exclude), features is not None
    names = list(places) if features is None else _find(places, features)
    names = [n for n in names if n not in excluded and places[n] not in (target, *twins)]
    unused = {n: "it has no name" for n in names if not named and not table.header[places[n]]}
    if not (columns := {name: cells[places[name]] for name in names if name not in unused}):
        raise Refusal("there are no feature columns beside the label")

    X, missing = to_numbers(list(columns.values()), table.decimal, table.usual)
    k, labels = _labels(cells[target], rows)
    unlabelled = screening.are_missing(labels, np.bincount(k))[k]
    summary = screening.summary_rows(X, k, labels, cells)
    holes = np.column_stack([missing, unlabelled]) & ~summary[:, None]
    incomplete, kept = holes.any(axis=1), ~holes.any(axis=1) & ~summary
    bad = ~np.isfinite(X) & ~missing & ~summary[:, None]
    if bad.any() or missing.all(axis=0).any():
        _check_numbers(pd.DataFrame(columns, rows, dtype=object), X, bad, kept, table, excluded)
    if 2 * unlabelled.sum() >= len(k) > 3 and not unlabelled[0] and np.diff(k[~unlabelled]).all():
        raise Refusal("a class is written once for many rows, as in merged cells; write it in each")
    if not kept.any() or (incomplete.any() and not drop):
        counts = +Counter(dict(zip([*columns, table.header[target]], holes.sum(0), strict=True)))
        ways: dict[str, Any] = {"incomplete": "drop"} if kept.any() else {}
        if not holes[:, -1].any() and len(counts) < len(columns):
            ways["exclude"] = [*excluded, *counts]
        found = ", ".join(f"{n} in {name!r}" for name, n in counts.items())
        what = "empty, merged or missing" if table.sheets else "empty or missing"
        raise Refusal(f"cells are {what} in {_some(rows, incomplete)}: {found}", **ways)

    X, y = X if kept.all() else X[kept], screening.as_classes(labels, k[kept], any_integers=named)
    unused |= {} if named else screening.leaks(X, pd.factorize(y)[0], list(columns))
    frame = pd.DataFrame(X, columns=[*columns], copy=False).drop(columns=unused, errors="ignore")
    if frame.empty:
        raise Refusal("each feature looks like a case number", features=list(columns))
    notes = screening.left_out(unused)
    for gone, why in (summary, "totals or the like"), (incomplete, "empty or missing cells"):
        notes += [f"Left out {_some(rows, gone)}, for {why}."] if gone.any() else []
    frame.attrs = {"notes": notes, "unused": unused, "features": names if named else []}
    return frame, y.rename(table.header[target])


def _check_numbers(
    cells: pd.DataFrame, X: Cells, bad: Cells, kept: Cells, table: Sheet, excluded: list[str]
) -> None:
    """Name the likeliest cause of the `bad` cells, which hold something other than a number."""
    names, good = list(cells), np.isfinite(X)
    examples = [tidy(cells.iat[i, j])[:40] for j, i in enumerate(bad.argmax(0))]
    if not count([*map(tidy, cells.iloc[0])])[1] and (bad[0] & good.any(axis=0)).any():
        cause = f"row {cells.index[0]} holds names or units"
        raise Refusal(f"{cause}; keep one header row") if table.top else Refusal(cause, header=True)
    for j, (name, text, i) in enumerate(zip(names, examples, bad.argmax(0), strict=True)):
        if bad[i, j] and not table.decimal and re.fullmatch(GROUPED % (".,", ".,"), text):
            marks = shown_mark([text]) or table.usual * bool((np.floor(X) < X).any()) or ".,"
            cause = f"row {cells.index[i]}, column {name!r}: {text!r} may or may not be thousands"
            raise Refusal(cause, decimal=tuple(marks))
    if words := {names[j]: examples[j] for j in np.flatnonzero(2 * good.sum(0) <= bad.sum(0))}:
        found = ", ".join(f"{name!r} holds {text!r}" for name, text in words.items())
        cause = f"{found}; a feature needs plain numbers, with no word, unit, % or second mark"
        raise Refusal(cause, **{"exclude": [*excluded, *words]} if len(words) < len(names) else {})
    for i, j in np.argwhere(bad & kept[:, None])[:1]:
        cell = f"row {cells.index[i]}, column {names[j]!r}: {tidy(cells.iat[i, j])[:40]!r}"
        raise Refusal(f"{cell} is not a finite number; mend it", exclude=[*excluded, names[j]])


def _labels(cells: Cells, rows: Cells) -> tuple[Cells, list[str]]:
    """The distinct labels, after the place of each row's label among them."""
    k, distinct = pd.factorize(cells, use_na_sentinel=False)
    if (broken := np.array(["\n" in str(cell).strip() for cell in distinct])[k]).any():
        raise Refusal(f"row {rows[broken][0]} runs over several lines; is a quotation mark astray?")
    same, labels = pd.factorize(np.array([*map(tidy, distinct)], object))
    return same[k], list(labels)


def _filled_rows(table: Sheet) -> tuple[Cells, list[Cells]]:
    """The numbers of the rows that hold anything, as a spreadsheet shows them; and their cells."""
    empty = rows = np.arange(len(table.columns[0]))
    for column in sorted(table.columns, key=lambda column: column.dtype == object):
        empty = empty[are_empty(column[empty])]
    if not len(rows := np.delete(rows, empty)):
        raise Refusal("there are no rows under the header")
    return rows + table.top + 1, [c[rows] if len(empty) else c for c in table.columns]


def _find(places: dict[str, int], keys: Keys) -> list[str]:
    """The names of columns that are given by name or by position."""
    names, found, end = list(places), [], max(places.values()) + 1
    for key in [keys] if isinstance(keys, str | int) else keys:
        at = [i for i, j in enumerate(places.values()) if key in (j, j - end)]
        if len(at := matches(names, key) if isinstance(key, str) else at) != 1:
            raise Refusal(f"{key!r} is not exactly one of the columns {names[:50]}")
        found.append(names[at[0]])
    return found


def _some(rows: Cells, which: Cells) -> str:
    numbers = ", ".join(map(str, rows[which][:5])) + ", …" * int(which.sum() > 5)
    return f"{which.sum()} of {len(rows)} rows (row {numbers})"
