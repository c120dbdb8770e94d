"""Turn a table's cells into numbers and class labels, or name the cell that is neither."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..._engine.checks import FloatArray
from .sheets import Sheet, are_empty, tidy

_OTHER_MARK = {".": ",", ",": "."}


def to_numbers(sheet: Sheet, columns: list[int], decimal: str | None) -> FloatArray:
    """The given columns as a table of finite floats, all read with one decimal mark."""
    cells = {j: sheet.columns[j] for j in columns}
    numbers = {j: column for j, column in cells.items() if _are_numbers(column)}
    texts = {
        j: ["" if type(cell) is float else tidy(cell) for cell in column]
        for j, column in cells.items()
        if j not in numbers
    }
    mark = decimal or _decimal_mark(sheet, numbers if sheet.decimal else {}, texts)
    for j, column in texts.items():
        numbers[j] = np.array(
            [
                cell if type(cell) is float else _number(text, mark, grouped=bool(decimal))
                for cell, text in zip(cells[j], column, strict=True)
            ]
        )
    X = np.array([numbers[j] for j in columns], dtype=float).T
    if not (finite := np.isfinite(X)).all():
        i, k = np.argwhere(~finite)[0]
        advice = ""
        if not finite[:, k].any():
            advice = "; to leave this column out, list the others in features="
        elif re.fullmatch(r"[-+]?\d+[., ][\d., ]+", tidy(cells[columns[k]][i])):
            advice = f" with the decimal mark {mark!r}; if it groups thousands, give decimal="
        raise _bad_cell(sheet, i, columns[k], f"is not a finite number{advice}")
    return X


def to_labels(sheet: Sheet, column: int) -> "pd.Series[Any]":
    """The column as text, or as integers if it holds nothing else."""
    cells = sheet.columns[column]
    k, distinct = pd.factorize(cells, use_na_sentinel=False)
    labels = [tidy(cell) for cell in distinct]
    spellings: dict[str, str] = {}
    for n, (label, empty) in enumerate(zip(labels, are_empty(distinct), strict=True)):
        # Short codes, such as a and A or Aa and AA, may differ by case on purpose.
        first = spellings.setdefault(label.casefold() if len(label) > 2 else label, label)
        if empty or "\n" in str(distinct[n]).strip():
            problem = "runs over several lines; is a quotation mark out of place?"
        elif first != label:
            problem = f"differs from {first!r} only by case; spell one class in one way"
        elif label.casefold() in ("total", "sum", "mean", "average") and n not in k[:-1]:
            problem = "looks like a summary and not a class; delete the row"
        else:
            continue
        raise _bad_cell(sheet, int(np.argmax(k == n)), column, problem)
    if all(re.fullmatch(r"-?(0|[1-9][0-9]{0,17})([.,]00?)?", label) for label in labels):
        integers = np.array([int(re.split("[.,]", label)[0]) for label in labels])
        return pd.Series(integers[k], name=sheet.header[column])
    return pd.Series(pd.Index(labels).array.take(k), name=sheet.header[column], copy=False)


def _are_numbers(cells: NDArray[Any]) -> bool:
    return cells.dtype.kind in "iuf" or set(map(type, cells)) <= {int, float}


def _decimal_mark(
    sheet: Sheet, numbers: dict[int, NDArray[Any]], texts: dict[int, list[str]]
) -> str:
    """The mark that is usual in this kind of file, unless the cells show that it is the other."""
    usual = sheet.decimal or "."
    other = _OTHER_MARK[usual]
    marked = [
        (i, j, text)
        for j, column in texts.items()
        for i, text in enumerate(column)
        if other in text and not np.isnan(_number(text, other))
    ]
    if (
        not marked
        or any((column % 1).any() for column in numbers.values() if np.isfinite(column.sum()))
        or sum(usual in text for column in texts.values() for text in column) >= len(marked)
    ):
        return usual
    if all(re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", text) for _, _, text in marked):
        i, j, _ = marked[0]
        problem = f"is a fraction with decimal={other!r} and thousands with decimal={usual!r}"
        raise _bad_cell(sheet, i, j, f"{problem}; give one of these")
    return other


def _number(text: str, decimal: str, grouped: bool = False) -> float:
    """The number in a cell, or NaN. Only if `grouped` may its thousands be set apart."""
    other = _OTHER_MARK[decimal]
    text = text.replace("−", "-")
    if grouped and re.fullmatch(
        rf"[-+]?[1-9]\d{{0,2}}([{other} ']\d{{3}})+([{decimal}]\d*)?", text
    ):
        text = re.sub(f"[{other} ']", "", text)
    try:
        return np.nan if other in text or "_" in text else float(text.replace(decimal, "."))
    except ValueError:
        return np.nan


def _bad_cell(sheet: Sheet, i: int, j: int, problem: str) -> ValueError:
    cell = sheet.columns[j][i : i + 1]
    what = "the cell is empty" if are_empty(cell)[0] else f"{tidy(cell[0])[:60]!r} {problem}"
    return ValueError(f"row {sheet.rows[i]}, column {j + 1} ({sheet.header[j]!r}): {what}")
