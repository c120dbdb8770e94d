"""The search for the nearest prototype, which every rule and every prediction uses.

Distances come from differences, never from ‖x‖² − 2x·m + ‖m‖², so they hold at any offset.
Ties go to the lowest index.
"""

import numpy as np

from ._checks import FloatArray, IntArray
from .compiling import compiled

_BLOCK = 128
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
def nearest(D: FloatArray, labels: IntArray | None = None, k: int = 0, right: bool = True) -> int:
    """The index of the least distance: of all, or among the labels that are (or are not) k."""
    # Numbers ≥ 0 sort as their bits do, and only whole numbers are compared several at once.
    least = _NOWHERE
    for i in range(len(D)):
        bits = np.float64(D[i]).view(np.uint64)
        if labels is not None:
            bits = bits if (labels[i] == k) == right else _NOWHERE
        least = min(least, bits)
    winner = len(D) - 1
    for i in range(len(D)):
        found = np.float64(D[i]).view(np.uint64) == least
        if labels is not None:
            found &= (labels[i] == k) == right
        winner = min(winner, i if found else len(D))
    return winner


@compiled
def two_nearest(D: FloatArray) -> tuple[int, int]:
    """The indices of the least distance and of the next."""
    first = nearest(D)
    least, D[first] = D[first], np.nan  # NaN's bits sort after every number's
    second = nearest(D)
    D[first] = least
    return first, second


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


def nearest_to_rows(X: FloatArray, prototypes: FloatArray) -> tuple[IntArray, FloatArray]:
    """For each row of X, the index of the nearest prototype and the squared distance to it."""
    winners, least = np.zeros(len(X), np.intp), np.full(len(X), np.inf)
    block, D = np.zeros((X.shape[1], _BLOCK)), np.empty(_BLOCK)
    _search_blocks(read_only(X), read_only(prototypes), block, D, winners, least)
    return winners, least


def read_only(table: FloatArray) -> FloatArray:
    """A view, row by row, that no rule can write to. One kind of array means one compilation."""
    view = np.ascontiguousarray(table, dtype=float).view()
    view.flags.writeable = False
    return view


@compiled
def _search_blocks(
    X: FloatArray,
    prototypes: FloatArray,
    block: FloatArray,
    D: FloatArray,
    all_winners: IntArray,
    all_least: FloatArray,
) -> None:
    """The roles turned round: each prototype is measured against a block of rows at once."""
    for start in range(0, len(X), len(D)):
        stop = start + len(D)
        rows, winners, least = X[start:stop], all_winners[start:stop], all_least[start:stop]
        for i in range(len(rows)):
            for j in range(len(block)):
                block[j, i] = rows[i, j]
        for p in range(len(prototypes)):
            squared_distances(prototypes[p], block, D)
            for i in range(len(rows)):
                winners[i], least[i] = (p, D[i]) if D[i] < least[i] else (winners[i], least[i])
