"""What a cell holds: a name, a number, or nothing."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..screening import MISSING

Cells = NDArray[Any]
NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
GROUPED = r"[-+−]?[1-9]\d{0,2}([%s ']\d{3})+([%s]\d*)?"  # a thousands mark, then a decimal one


class Refusal(ValueError):
    """Why a table cannot be read, and the arguments of `read_table` that offer a way forward."""

    def __init__(self, cause: str, **remedies: Any) -> None:
        self.cause, self.remedies = cause, remedies
        choices = {key: v if isinstance(v, tuple) else [v] for key, v in remedies.items()}
        ways = " or ".join(f"{key}={v!r}" for key in choices for v in choices[key])
        super().__init__(f"{cause}. To go on, give {ways}" if ways else cause)


def tidy(cell: object) -> str:
    """A cell as text, with single spaces and one spelling of each accent."""
    text = unicodedata.normalize("NFC", str(cell) if cell == cell else "")  # NaN is an empty cell
    return " ".join(text.replace("\ufeff", "").replace("\0", "").split())


def matches(names: Sequence[str], wanted: str) -> list[int]:
    """Where the name stands: as it is spelt, or else but for case, spaces and underscores."""
    *loose, sought = (re.sub("[ _]", "", name.casefold()) for name in [*names, tidy(wanted)])
    exact = [i for i, name in enumerate(names) if name == tidy(wanted)]
    return exact or [i for i, name in enumerate(loose) if name == sought]


def are_empty(cells: Cells) -> NDArray[np.bool_]:
    return np.array([not tidy(c) for c in cells], bool) if cells.dtype == object else pd.isna(cells)


def shown_mark(texts: Iterable[str]) -> str:
    """The decimal mark of most of these numbers, if they show one. 1.500 shows none."""
    plain = (t for t in texts if not re.fullmatch(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}", t))
    return mode([m for t in plain for m in ".," if m in t and np.isfinite(_number(t, m))] or [""])


def to_numbers(columns: list[Cells], decimal: str | None, usual: str) -> tuple[Cells, Cells]:
    """The columns as a table of floats, with NaN for any other cell; and which cells are missing.
    One decimal mark serves all: that given, or that the cells show, or that usual in the file."""
    X, missing = (np.zeros((len(columns), len(columns[0])), kind) for kind in (float, bool))
    texts: dict[tuple[int, Any], str] = {}
    for j, cells in enumerate(columns):
        plain = cells.dtype.kind in "iuf" or set(map(type, cells)) <= {int, float}
        X[j] = cells if plain else [cell if type(cell) is float else np.nan for cell in cells]
        texts |= {(j, i): tidy(cells[i]) for i in np.flatnonzero(~np.isfinite(X[j]))}
    settled = usual if texts and (np.floor(X) < X).any() else ""
    mark = decimal or settled or shown_mark(texts.values()) or usual
    for place, text in texts.items():
        X[place] = _number(text, mark, grouped=bool(decimal))
        missing[place] = bool(MISSING.fullmatch(text))
    return X.T, missing.T


def _number(text: str, decimal: str, grouped: bool = True) -> float:
    """The number in a cell, or NaN. Only if `grouped` may its thousands be set apart."""
    others = {".": ",", ",": ".", "": ".,"}[decimal]
    if grouped and re.fullmatch(GROUPED % (others, decimal), text):
        text = re.sub(f"[{others} ']", "", text)
    try:
        return float(re.sub(f"[{others}_]", "!", text).replace(",", ".").replace("−", "-"))
    except ValueError:
        return np.nan
