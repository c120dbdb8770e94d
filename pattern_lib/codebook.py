"""The prototypes as a training rule sees them, and the one move that every rule makes."""

from typing import Any, NamedTuple

from ._engine.checks import FloatArray, IntArray
from ._speed.compiling import compilable
from ._speed.search import aligned, nearest, squared_distances, two_nearest

__all__ = ["Codebook", "compilable", "make_codebook", "nearest", "pull", "two_nearest"]


class Codebook(NamedTuple):
    prototypes: FloatArray  # a row for each
    labels: IntArray  # the class index of each prototype
    D: FloatArray  # the squared distance from the present sample to each prototype
    columns: FloatArray  # the same prototypes as the search likes them: a column for each, padded
    padded_D: FloatArray


def make_codebook(prototypes: FloatArray, labels: IntArray) -> Codebook:
    n, n_features = prototypes.shape
    # Whole blocks of eight. Always having a spare column keeps `prototypes` one kind of array.
    width = n // 8 * 8 + 8
    columns, D = (
        aligned(n_features, width, dtype=prototypes.dtype),
        aligned(width, dtype=prototypes.dtype),
    )
    columns[:, :n] = prototypes.T
    return Codebook(columns[:, :n].T, labels, D[:n], columns, D)


@compilable
def pull(m: FloatArray, x: FloatArray, rate: float) -> None:
    """m += rate · (x − m): towards x, or away from it if the rate is negative."""
    for j in range(len(x)):
        m[j] += rate * (x[j] - m[j])


@compilable
def measure_euclidean(x: FloatArray, book: Codebook, settings: Any) -> None:
    squared_distances(x, book.columns, book.padded_D)
