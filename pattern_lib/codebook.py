"""The prototypes as a training rule sees them, and the one move that every rule makes."""

from typing import Any, NamedTuple

from ._checks import FloatArray, IntArray
from .compiling import compilable
from .nearest import squared_distances


class Codebook(NamedTuple):
    prototypes: FloatArray  # a row for each, stored feature by feature for the search's sake
    labels: IntArray  # the class index of each prototype
    D: FloatArray  # the squared distance from the present sample to each prototype


@compilable
def pull(m: FloatArray, x: FloatArray, rate: float) -> None:
    """m += rate · (x − m): towards x, or away from it if the rate is negative."""
    for j in range(len(x)):
        m[j] += rate * (x[j] - m[j])


@compilable
def measure_euclidean(x: FloatArray, book: Codebook, settings: Any) -> None:
    squared_distances(x, book.prototypes.T, book.D)
