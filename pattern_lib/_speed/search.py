"""The search for the nearest prototype, which every rule and every prediction uses.

Distances come from differences, never from ‖x‖² − 2x·m + ‖m‖², so they hold at any offset.
Ties go to the lowest index.
"""

import math

import numpy as np

from .._engine.checks import FloatArray, IntArray
from .compiling import compilable, compiled

_NOWHERE = np.uint64(2**64 - 1)


@compiled
def squared_distances(x: FloatArray, columns: FloatArray, D: FloatArray) -> None:
    """Fill D with the squared distance from x to each column.

    The inner loops run across the columns, so the processor takes several at once, yet each sum
    keeps the order of the features. Four features a pass save trips to memory.
    """
    in_fours = len(x) - len(x) % 4
    for i in range(len(D)):
        D[i] = 0.0
    for j in range(0, in_fours, 4):
        x0, x1, x2, x3 = x[j], x[j + 1], x[j + 2], x[j + 3]
        m0, m1, m2, m3 = columns[j], columns[j + 1], columns[j + 2], columns[j + 3]
        for i in range(len(D)):
            a, b, c, d = x0 - m0[i], x1 - m1[i], x2 - m2[i], x3 - m3[i]
            D[i] = D[i] + a * a + b * b + c * c + d * d
    for j in range(in_fours, len(x)):
        x0, m0 = x[j], columns[j]
        for i in range(len(D)):
            D[i] += (x0 - m0[i]) * (x0 - m0[i])


@compiled
def nearest(D: FloatArray, keys: IntArray | None = None, key: int = -1, equal: bool = False) -> int:
    """The index of the least distance among those whose key equals `key`, or differs from it.

    The keys are the indices unless given, so nearest(D) searches all, nearest(D, None, i) all but
    i, and nearest(D, labels, k, True) class k.
    """
    winner, least = len(D) - 1, _NOWHERE
    if len(D) < 32:
        for i in range(len(D)):
            rank = _rank(D[i], ((i if keys is None else keys[i]) == key) == equal)
            winner, least = (i, rank) if rank < least else (winner, least)
        return winner
    for i in range(len(D)):  # two passes, each of which takes several at once
        least = min(least, _rank(D[i], ((i if keys is None else keys[i]) == key) == equal))
    for i in range(len(D)):
        rank = _rank(D[i], ((i if keys is None else keys[i]) == key) == equal)
        winner = min(winner, i if rank == least else len(D))
    return winner


@compilable
def _rank(distance: float, counts: bool) -> np.uint64:
    """Numbers ≥ 0 sort as their bits do, and whole numbers are compared much faster."""
    return np.float64(distance).view(np.uint64) | np.uint64(counts - 1)


@compiled
def two_nearest(D: FloatArray) -> tuple[int, int]:
    """The indices of the least distance and of the next."""
    first = nearest(D)
    return first, nearest(D, None, first)


@compiled
def nearest_of_each_class(D: FloatArray, labels: IntArray, winners: IntArray) -> None:
    """Fill `winners` with the index of each class's nearest prototype."""
    for k in range(len(winners)):
        winners[k] = -1
    i = 0
    while i < len(D):
        k = labels[i]
        winner = i if winners[k] < 0 else winners[k]
        least = D[winner]
        while i < len(D) and labels[i] == k:  # a class's prototypes usually lie together
            winner, least = (i, D[i]) if D[i] < least else (winner, least)
            i += 1
        winners[k] = winner


def aligned(*shape: int) -> FloatArray:
    """Zeros that begin on a cache line of eight numbers, where the search reads them fastest."""
    memory = np.zeros(math.prod(shape) + 8)
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start - 8].reshape(shape)


def read_only(table: FloatArray) -> FloatArray:
    """A view, row by row, that no rule can write to. One kind of array means one compilation."""
    view = np.ascontiguousarray(table, dtype=float).view()
    view.flags.writeable = False
    return view
