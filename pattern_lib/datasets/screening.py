"""What in a table would make a test dishonest: its columns, its copied rows, its labels.

X is the table, and k the class of each row, from 0. docs/tables.md gives the rules' limits.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .._engine.checks import FloatArray, IntArray

Mask = NDArray[np.bool_]

FEW = 12  # So many values may be codes, and so many rows are too few to show a pattern.
CASE_NUMBER = "it looks like a case number"
MISSING = re.compile(r"(?i)\?*|nan?|n/a|<na>|null|none|[-–.]|#n/?[av]|#[a-z/0]+[!?]")
_TOTAL = re.compile(r"(?i)((.+ )?(sub)?totals?|(grand |overall )?(sum|mean|average|avg)s?)\W*")
_SUMMARY = re.compile(_TOTAL.pattern + r"|(s\.?t?d|st.*dev.*|median|m(in|ax)(imum)?|count)\W*")
_ID = re.compile(r"(?i:(.*[\W_])?id)|.*[a-z]I[dD]|Unnamed: 0")
_SERIAL = re.compile(r"(?i)(.*[\W_])?(#|no|nr|number)\.?|index|row|case|sample|subject|patient")


def screen(
    X: FloatArray, k: IntArray, names: list[str], wanted: Any, read: Mapping[str, Any]
) -> tuple[FloatArray, list[str], list[str]]:
    """The features, their names, and notes for the reader. `read` is what `read_table` reported."""
    found = leaks(X, k, names) if wanted is None else {}
    unused = {name: why for name, why in found.items() if name not in read.get("features", ())}
    wanted = [name for name in names if name not in unused] if wanted is None else list(wanted)
    if not wanted or not set(wanted) <= set(names):
        raise ValueError(" ".join([*left_out(unused), f"features must name some of {names}"]))
    X = X.take([names.index(name) for name in wanted], axis=1)
    notes = [*read.get("notes", ()), *left_out(unused)]
    if perfect := [f"“{name}”" for name, x in zip(wanted, X.T, strict=True) if _tells(x, k)]:
        notes.append(f"Kept, though it alone tells every class: {', '.join(perfect[:FEW])}.")
    return X, wanted, notes


def leaks(X: FloatArray, k: IntArray, names: list[str]) -> dict[str, str]:
    """The columns that are no features, and why."""
    whole = [j for j, x in enumerate(X.T) if not (x[:100] % 1).any() and (np.floor(x) == x).all()]
    found = {names[j]: CASE_NUMBER for j in whole if _numbers_rows(X, j, k, names[j])}
    codes = X[np.unique(k, return_index=True)[1]]
    if len(k) - len(codes) >= FEW and len(k) - np.bincount(k).max() >= 5:
        likely = (codes[k[:100]] == X[:100]).all(0) & (np.ptp(codes, axis=0) > 0)
        fixed = [j for j in np.flatnonzero(likely) if (codes[k, j] == X[:, j]).all()]
        recoded = [j for j in fixed if len(set(codes[:, j])) == len(codes)]
        rest = [j for j in fixed if j not in recoded]  # such as a 0 or 1 for each class
        recoded += rest if len(set(map(tuple, codes[:, rest]))) == len(codes) else []
        if len(recoded) + len(found) < X.shape[1]:
            found |= {names[j]: "it is the class in another code" for j in recoded}
    return found


def left_out(columns: dict[str, str]) -> list[str]:
    lines = [f"Left out “{name}”: {why}." for name, why in columns.items()]
    return lines + ["To use such a column, list it with the others in features=."] * bool(lines)


def _numbers_rows(X: FloatArray, j: int, k: IntArray, name: str) -> bool:
    """Were these whole numbers given out to the rows, and not counted or measured?"""
    x = X[:, j]
    values, first = np.unique(x, return_index=True)
    if _ID.fullmatch(name) or (
        _SERIAL.fullmatch(name) and len(set(zip(x, k, strict=True))) > 0.9 * len(x)
    ):
        return True
    if len(values) < FEW or np.abs(values).max() > 2**53 or "year" in name.lower():
        return False
    gaps, ties = np.diff(values), len(x) - len(values)
    # Real counts are equal at least as often as they differ by +1, by −1, by +2, and so on.
    step = np.gcd.reduce(gaps.astype(np.int64))
    ties_due = sum(np.sum(values[i:] - values[:-i] <= 3 * step) for i in (1, 2, 3)) / 6
    if ties and X.shape[1] > 1 and ties_due >= 9 and (X[first[values.searchsorted(x)]] == X).all():
        # Copies share their number. It is no sign of a count if other columns tell the rows apart.
        ties *= len(set(_first_alike(np.delete(X[first], j, 1)))) < 0.9 * len(first)
    if ties_due >= 9 + 3 * ties or (ties == 0 and gaps.max() == step):
        return True
    # Numbers that lie far apart show themselves if they run on, class after class, with no break.
    new_class = np.diff(k[first]) != 0
    if ties or len(x) < 2 * FEW or not 0 < new_class.sum() == k.max() < len(x) / 2:
        return False
    middle = np.ptp(np.quantile(x, [0.1, 0.9])) / np.ptp(x)  # Measurements thin out at the ends.
    even = middle > 2 / 3 and gaps.max() <= FEW * np.median(gaps)
    return bool(even and np.median(gaps[new_class]) <= 6 * np.median(gaps))


def _tells(x: FloatArray, k: IntArray) -> bool:
    """Does this feature alone give each row's class, by thresholds or as a finer code?"""
    order = np.argsort(x)
    new_value, new_class = np.diff(x[order]) != 0, np.diff(k[order]) != 0
    simple = new_class.sum() == k.max() or new_value.sum() < len(x) / FEW
    return bool(simple and new_value[new_class].all())


def copies(X: FloatArray, k: IntArray, groups: Any) -> tuple[IntArray, IntArray | None]:
    """The row of which each is a copy, or itself; and the groups, joined if they share a copy."""
    first, rows = _first_alike(X), np.arange(len(X))
    if (first != rows).any() and _repeat_by_chance(X, k, first, groups is not None):
        first = rows
    if groups is None:
        return first, None
    g = np.unique(np.asarray(groups), return_inverse=True)[1]
    links = coo_array((np.ones(len(g)), (g, g[first])), shape=(g.max() + 1,) * 2)
    return first, connected_components(links, directed=False)[1][g].astype(np.intp)


def about_copies(first: IntArray, train: Mask) -> list[str]:
    n, where = np.sum(first != np.arange(len(first))), "Each stays with its original in every split"
    if leaked := np.isin(first[~train], first[train]).sum():
        where = f"Your split tests on {leaked} that it trains on, which flatters the results"
    return [f"Rows that repeat an earlier one: {n}. {where}."] * bool(n)


def _first_alike(X: FloatArray) -> IntArray:
    rows = np.ascontiguousarray(X + 0.0).view(f"V{8 * X.shape[1]}").ravel()  # −0 + 0 is 0
    _, first, which = np.unique(rows, return_index=True, return_inverse=True)
    return first[which]


def _repeat_by_chance(X: FloatArray, k: IntArray, first: IntArray, grouped: bool) -> bool:
    """Would independent samples repeat like this, as they do with a few discrete features?"""
    _, once, times = np.unique(first * len(k) + k, return_index=True, return_counts=True)
    if 1 < (factor := np.gcd.reduce(times)) <= FEW < len(once) / 2 and times.mean() < 3 * factor:
        return False  # The whole table was multiplied.
    # How many rows of its class would a row equal, if its columns were drawn one by one?
    sizes = np.bincount(k[once])
    equals = sizes.astype(float)
    for x in X[once].T:
        values, code = np.unique(x, return_inverse=True)
        smooth = len(values) > FEW and np.ptp(values) > 2 * len(values) * np.diff(values).min()
        cells, counts = np.unique(code * len(sizes) + k[once], return_counts=True)
        equals *= np.bincount(cells % len(sizes), counts * (counts - int(smooth))) / sizes**2
    due = equals @ sizes
    disagree = len(once) >= 1.5 * len(np.unique(first))  # Copies would have one class.
    # Joining groups is costly, so a few coincidences between them are let pass.
    return bool(due > len(once) / 4 or disagree or (grouped and len(X) - len(once) <= 4 * due))


def classes_of(y: ArrayLike, any_integers: bool) -> tuple[NDArray[Any], IntArray]:
    """The sorted labels, checked, and the place of each row's label among them."""
    k, distinct = pd.factorize(np.ravel(y), use_na_sentinel=False)
    sizes = np.bincount(k)
    _check_classes(["NaN" if pd.isna(v) else str(v).strip() for v in distinct], sizes, any_integers)
    if len(sizes) < 2:
        raise ValueError("all rows have the same label; a comparison needs two classes or more")
    if np.sum(sizes == 1) > len(k) / 2:
        raise ValueError("most rows have a label of their own; is that the column of classes?")
    return np.sort(distinct), np.argsort(np.argsort(distinct))[k]


def are_missing(labels: Sequence[str], sizes: IntArray) -> Mask:
    """Which of the distinct labels say that the class is unknown. `sizes` counts their rows."""
    missing = np.array([bool(MISSING.fullmatch(label)) for label in labels])
    classes, fewest = list(compress(labels, ~missing)), min(sizes[~missing], default=0)
    if np.isnan(_as_numbers(classes)).any():
        for i in np.flatnonzero(missing).tolist():
            # NA beside EU is a continent, and − beside + a sign. R's NA is seldom a class's size.
            fits = _shape(labels[i]) in map(_shape, classes) or sizes[i] >= fewest
            word = labels[i].lower()
            missing[i] = not (word == "none" or (fits and word in ("na", "null", "-")))
    return missing


def _are_totals(labels: Sequence[str], sizes: IntArray) -> Mask:
    """Which of the distinct labels are words such as Total, on too few rows to be a class."""
    rare = (sizes == 1) | ((sizes < len(sizes)) & (FEW * sizes <= sizes.max()))
    return np.asarray(rare & [bool(_TOTAL.fullmatch(label)) for label in labels])


def summary_rows(X: FloatArray, k: IntArray, labels: Sequence[str], cells: list[Any]) -> Mask:
    """The rows that sum up others. At the foot, a word in any column or the numbers show it too."""
    sizes = np.bincount(k)
    found, classless = _are_totals(labels, sizes)[k], are_missing(labels, sizes) | (sizes == 1)
    foot = len(k) - int(np.argmin(classless[k][::-1]))
    for i in range(max(len(k) - FEW, 1), len(k)):
        word = _SUMMARY if i >= foot or found[i - 1] else _TOTAL
        found[i] |= any(word.fullmatch(str(c[i]).strip()) and sum(c == c[i]) == 1 for c in cells)
        if i >= foot > 4 and (given := np.isfinite(X[i])).sum() > 1:
            sums = pd.DataFrame(X[:foot, given]).agg(["sum", "mean"]).to_numpy()
            equal = (np.isclose(sums.round(n), X[i, given]).all(1).any() for n in range(1, 9))
            found[i] |= found[foot:i].any() or any(equal)
    return found


def as_classes(labels: Sequence[str], k: IntArray, any_integers: bool) -> "pd.Series[Any]":
    """The label of each row, checked: integers if each spells one, and otherwise text."""
    numbers = _as_numbers(labels)
    whole = (np.floor(numbers) == numbers) & (np.abs(numbers) < 2**53)
    whole &= [not re.match(r"0\d", label) for label in labels]  # 01 is a code
    y = pd.Series(numbers[k].astype(int) if whole[k].all() else pd.Index(labels).array.take(k))
    sizes = y.value_counts(sort=False)
    _check_classes(list(map(str, sizes.index)), np.asarray(sizes, np.intp), any_integers)
    return y


def _check_classes(labels: Sequence[str], sizes: IntArray, any_integers: bool = False) -> None:
    """Refuse distinct labels that are no classes, or that spell one class in two ways."""
    for label in compress(labels, are_missing(labels, sizes) | _are_totals(labels, sizes)):
        raise ValueError(f"the label {label!r} is no class. Drop its rows, or rename it")
    numbers = _as_numbers(labels)
    if len(labels) > FEW and not np.isnan(numbers).any():
        from_one = numbers.min() in (0, 1) and numbers.max() < 1.1 * len(labels)
        uneven = sizes.max() >= 4 * sizes.min() and not from_one
        if (numbers % 1).any() or (not any_integers and (uneven or np.median(sizes) < 3)):
            raise ValueError(
                f"the labels are {len(labels)} different numbers, from {numbers.min():g} to "
                f"{numbers.max():g}: a measurement, it seems. Choose the column of classes; "
                "if this is it, put a letter before each number"
            )
    spellings: dict[object, list[str]] = {}
    for label, number in zip(labels, numbers, strict=True):
        bare = re.sub(r"(?<=[^\W\d])[-_ ]+(?=\w)|(?<=\w)\.$", "", normalize("NFKC", label).lower())
        spellings.setdefault(bare if np.isnan(number) else number, []).append(label)
    twins = [group for group in spellings.values() if len(group) > 1]
    # In an alphabet, or among hid and hId, case is meant: it recurs, and neither form is a stray.
    size = dict(zip(labels, sizes, strict=True))
    meant = len(twins) > 2 and all(
        a.lower() == b.lower()
        and (len(a) < 3 or re.search("[a-z][A-Z]", f"{a} {b}"))
        and (len(twins) > FEW or 1 / 3 < size[a] / size[b] < 3)
        for a, b, *_ in twins
    )
    if twins and len(spellings) > 1 and not meant:
        raise ValueError(
            f"the labels {twins[0][0]!r} and {twins[0][1]!r} look like one class. "
            "Spell it in one way; if they are two, rename one"
        )


def _as_numbers(labels: Sequence[str]) -> FloatArray:
    """The number that each label spells, with either decimal mark, or NaN."""
    numbers = pd.to_numeric(np.array([t.replace(",", ".") for t in labels], object), "coerce")
    return np.where(np.isinf(numbers), np.nan, numbers)


def _shape(label: str) -> list[tuple[bool, bool]]:
    return [(letter.isalnum(), letter.isupper()) for letter in label]
