"""The array types of the package, and the checks that turn bad input into a clear error."""

from collections import Counter
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

FloatArray = NDArray[np.float64]
IntArray = NDArray[np.intp]

MEMORY_LIMIT = 4 * 2**30


def as_finite(values: ArrayLike, name: str) -> FloatArray:
    """The values as floats, none of them NaN or infinite."""
    array = np.asarray(values, dtype=float)
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{name}{where or ''} is {array[tuple(where)]}; it must be finite")
    return array


def as_samples(X: ArrayLike, n_features: int, name: str = "X") -> FloatArray:
    """One sample or many, with the features along the last axis."""
    samples = as_finite(X, name)
    if samples.shape[-1:] != (n_features,):
        raise ValueError(
            f"{name} has shape {samples.shape}, but each sample (row) must have "
            f"{n_features} feature{'s' * (n_features != 1)}"
        )
    return samples


def as_table(X: ArrayLike, name: str = "X") -> FloatArray:
    """A table with one row for each sample and one column for each feature."""
    table = as_finite(X, name)
    if table.ndim != 2 or table.size == 0:
        raise ValueError(
            f"{name} must be a table with one row for each sample, but has shape {table.shape}"
        )
    return table


def as_labelled(prototypes: ArrayLike, labels: ArrayLike) -> tuple[FloatArray, NDArray[Any]]:
    prototypes, labels = as_table(prototypes, "prototypes"), np.asarray(labels)
    if labels.shape != (len(prototypes),):
        raise ValueError(f"there are {len(prototypes)} prototypes, but {labels.size} labels")
    return prototypes, labels


def check_columns(*tables: Any) -> None:
    """Features are matched by position, so refuse tables whose names show that to be wrong."""
    places: dict[Any, int] = {}
    for table in tables:
        names = list(getattr(table, "columns", ()))
        repeats = Counter(names)
        for place, name in enumerate(names):
            if (
                isinstance(name, str)
                and repeats[name] == 1
                and places.setdefault(name, place) != place
            ):
                raise ValueError(
                    f"{name!r} is column {places[name]} of one table and column {place} of "
                    "another; put the columns in one order, as in second[first.columns]"
                )


def check_number(
    name: str, value: Any, low: float, high: float = np.inf, whole: bool = False
) -> float:
    """A parameter as a float, if it is a finite number from low to high."""
    if not (
        isinstance(value, Integral if whole else Real) and low <= float(value) <= high
    ) or np.isinf(float(value)):
        limits = f"≥ {low}" if high == np.inf else f"from {low} to {high}"
        kind = "whole" if whole else "finite"
        raise ValueError(f"{name} must be a {kind} number {limits}, not {value!r}")
    return float(value)


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def check_eta(eta: Any) -> None:
    if np.ndim(eta) != 0 or np.asarray(eta).dtype.kind not in "biuf" or not eta > 0:
        raise ValueError(f"eta must be one positive number (np.inf is allowed), not {eta!r}")


def require_memory(n_numbers: int, what: str) -> None:
    """Refuse a table of floats that would not fit, before any of it is made."""
    if 8 * n_numbers > MEMORY_LIMIT:
        raise MemoryError(
            f"{what} would need {8 * n_numbers // 2**30:,} GiB; "
            f"the limit is {MEMORY_LIMIT // 2**30} GiB"
        )
