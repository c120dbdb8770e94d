"""The nearest prototype to each of many rows: fast, and the same as training's own search finds."""

import numpy as np
from numpy.typing import NDArray

from .._engine.checks import FloatArray, IntArray
from .compiling import compiled
from .search import aligned, read_only, squared_distances

_BLOCK = 64
_WORTH_SCREENING = 1000  # numbers in the table of prototypes

Singles = NDArray[np.float32]


def nearest_to_rows(X: FloatArray, prototypes: FloatArray) -> tuple[IntArray, FloatArray]:
    """For each row of X, the index of the nearest prototype and the squared distance to it."""
    winners, least = np.zeros(len(X), np.intp), np.full(len(X), np.inf)
    block, D = aligned(X.shape[1], _BLOCK), aligned(_BLOCK)
    _search_blocks(read_only(X), read_only(prototypes), block, D, winners, least)
    return winners, least


def winners_of_rows(X: FloatArray, prototypes: FloatArray) -> IntArray:
    """The indices that `nearest_to_rows` gives, found sooner where there are many prototypes.

    A matrix product in single precision ranks the prototypes by ‖m‖² − 2x·m. Its answer stands
    only where the winner leads by more than rounding can explain; other rows are searched exactly.
    """
    if prototypes.size < _WORTH_SCREENING or len(prototypes) < 16:
        return nearest_to_rows(X, prototypes)[0]
    winners, sure = np.empty(len(X), np.intp), np.empty(len(X), bool)
    rounding = 2 * (X.shape[1] + 4) * np.finfo(np.float32).eps  # twice the worst case
    size = max(2**17 // len(prototypes) // 64, 1) * 64
    with np.errstate(all="ignore"):  # whatever overflows is not sure
        origin = prototypes.mean(axis=0)
        scale = 1 / np.linalg.norm(prototypes - origin, axis=1).max()
        m = ((prototypes - origin) * scale).astype(np.float32)
        squares = np.einsum("ij,ij->i", m, m)
        for start in range(0, len(X), size):
            part = slice(start, start + size)
            x = np.empty(X[part].shape, np.float32)
            _centre(read_only(X[part]), origin, scale, x)
            best, second = np.full((2, len(x)), np.inf, np.float32)
            index = np.zeros(len(x), np.int32)
            _two_best(m @ x.T, squares, index, best, second)
            doubt = rounding * (1 + np.sqrt(np.einsum("ij,ij->i", x, x))) ** 2
            winners[part], sure[part] = index, second - best > doubt
    winners[~sure] = nearest_to_rows(X[~sure], prototypes)[0]
    return winners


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


@compiled
def _centre(X: FloatArray, origin: FloatArray, scale: float, x: Singles) -> None:
    for i in range(len(X)):
        for j in range(len(origin)):
            x[i, j] = (X[i, j] - origin[j]) * scale


@compiled
def _two_best(
    products: Singles, squares: Singles, index: NDArray[np.int32], best: Singles, second: Singles
) -> None:
    for p in range(len(products)):
        square, row = squares[p], products[p]
        for i in range(len(row)):
            score, lead, runner_up = square - (row[i] + row[i]), best[i], second[i]
            loser = lead if score < lead else score
            second[i] = loser if loser < runner_up else runner_up
            best[i] = score if score < lead else lead
            index[i] = max(index[i], np.int32(p) if score < lead else np.int32(0))
