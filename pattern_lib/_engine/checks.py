"""The array types of the package, and the checks that turn bad input into a clear error."""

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


def require_memory(n_numbers: int, what: str) -> None:
    """Refuse a table of floats that would not fit, before any of it is made."""
    if 8 * n_numbers > MEMORY_LIMIT:
        raise MemoryError(
            f"{what} would need {8 * n_numbers // 2**30:,} GiB; "
            f"the limit is {MEMORY_LIMIT // 2**30} GiB"
        )
