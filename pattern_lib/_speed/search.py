"""The search for the nearest prototype, which every rule and every prediction uses.

Distances come from differences, never from ‖x‖² − 2x·m + ‖m‖², so they hold at any offset.
Ties go to the lowest index.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._engine.checks import FloatArray, IntArray
from .compiling import compilable, compiled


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


@compilable
def nearest(D: FloatArray) -> int:
    """D.argmin()"""
    winner, least = 0, np.inf
    for i in range(len(D)):
        if D[i] < least:
            winner, least = i, D[i]
    return winner


@compilable
def two_nearest(D: FloatArray) -> tuple[int, int]:
    """The indices of the least distance and of the next."""
    first, second, least, next_least = 0, 1, np.inf, np.inf
    for i in range(len(D)):
        if D[i] < next_least:
            if D[i] < least:
                first, second, least, next_least = i, first, D[i], least
            else:
                second, next_least = i, D[i]
    return first, second


@compilable
def right_and_wrong(D: FloatArray, labels: IntArray, k: int) -> tuple[int, int]:
    """The indices of the nearest prototype of class k, and of the nearest of any other class.

    Two passes without a branch, which take several at once, beat one that is often mispredicted.
    """
    least_right = least_wrong = _rank(D[0], False)
    right = wrong = last = np.int32(len(D) - 1)
    for i in range(len(D)):
        own = np.int32(labels[i]) == np.int32(k)
        least_right = min(least_right, _rank(D[i], own))
        least_wrong = min(least_wrong, _rank(D[i], not own))
    for i in range(len(D)):
        own = np.int32(labels[i]) == np.int32(k)
        right = min(right, np.int32(i) if _rank(D[i], own) == least_right else last)
        wrong = min(wrong, np.int32(i) if _rank(D[i], not own) == least_wrong else last)
    return int(right), int(wrong)


@compilable
def _rank(distance: Any, counts: bool) -> Any:
    """Numbers ≥ 0 sort as their bits do, and whole numbers can be compared several at once."""
    if isinstance(distance, np.float32):
        return np.float32(distance).view(np.int32) if counts else np.int32(2**31 - 1)
    return np.float64(distance).view(np.int64) if counts else np.int64(2**63 - 1)


@compilable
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


def aligned(*shape: int, dtype: DTypeLike = float) -> FloatArray:
    """Zeros that begin on a cache line, where the search reads them fastest."""
    memory = np.zeros(math.prod(shape) + 16, dtype)
    start = -memory.ctypes.data % 64 // memory.itemsize
    return memory[start : start - 16].reshape(shape)


def read_only(table: FloatArray) -> FloatArray:
    """A view, row by row, that no rule can write to. One kind of array means one compilation."""
    view = np.ascontiguousarray(table).view()
    view.flags.writeable = False
    return view
