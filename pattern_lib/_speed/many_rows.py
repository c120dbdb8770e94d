"""The nearest prototype to each of many rows: fast, and the same as training's own search finds."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from .._engine.checks import FloatArray, IntArray
from .compiling import compiled
from .search import aligned, read_only, squared_distances

_BLOCK = 64
_WORTH_SCREENING = 1000  # numbers in the table of prototypes

Singles = NDArray[np.float32]

_libraries = cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    """Our matrix products are many and small. Shared among threads, each one waits for the
    slowest, and on a busy machine that means waiting for its turn on a core."""
    with _libraries().limit(limits=1, user_api="blas"):
        yield


def nearest_to_rows(
    X: FloatArray, prototypes: FloatArray, handicaps: FloatArray | None = None
) -> tuple[IntArray, FloatArray]:
    """For each row of X, the index of the nearest prototype and the squared distance D to it.

    `handicaps` has a factor and an offset for each prototype; factor · D + offset then counts as D.
    """
    winners, least = nearest_by_group(X, prototypes, np.zeros(len(prototypes), np.intp), handicaps)
    return winners[0], least[0]


def nearest_by_group(
    X: FloatArray, prototypes: FloatArray, groups: IntArray, handicaps: FloatArray | None = None
) -> tuple[IntArray, FloatArray]:
    """The same within each group of prototypes: both results have the shape (groups, rows)."""
    if handicaps is None:
        handicaps = np.full((len(prototypes), 2), [1.0, 0.0])
    least = np.full((groups.max() + 1, len(X)), np.inf)
    winners = np.zeros(least.shape, np.intp)
    block, D = aligned(X.shape[1], _BLOCK), aligned(_BLOCK)
    X, prototypes, handicaps = map(read_only, (X, prototypes, handicaps))
    _search_blocks(X, prototypes, handicaps, groups, block, D, winners, least)
    return winners, least


def winners_of_rows(X: FloatArray, prototypes: FloatArray, handicaps: FloatArray) -> IntArray:
    """The indices that `nearest_to_rows` gives, found sooner where there are many prototypes.

    One matrix product in single precision gives every ‖x‖² − 2x·m + ‖m‖². Its answer stands only
    where the winner leads by more than rounding can explain; other rows are searched exactly.
    """
    if prototypes.size < _WORTH_SCREENING or len(prototypes) < 16:
        return nearest_to_rows(X, prototypes, handicaps)[0]
    winners, sure = np.empty(len(X), np.intp), np.empty(len(X), bool)
    rounding = 2 * (X.shape[1] + 6) * np.finfo(np.float32).eps  # twice the worst case
    size = max(2**17 // len(prototypes) // 64, 1) * 64
    with np.errstate(all="ignore"):  # whatever overflows is not sure
        origin = prototypes.mean(axis=0)
        scale = 1 / np.linalg.norm(prototypes - origin, axis=1).max()
        m = (prototypes - origin) * scale
        factors, offsets = (handicaps * [1, scale**2] / handicaps[:, 0].max()).T
        weights = np.column_stack([-2 * m, np.ones(len(m)), (m**2).sum(axis=1)]) * factors[:, None]
        weights[:, -1] += offsets
        singles = weights.astype(np.float32)
        for start in range(0, len(X), size):
            rows = X[start : start + size]
            x = np.empty((len(rows), X.shape[1] + 2), np.float32)  # x, ‖x‖², 1
            _centre(read_only(rows), origin, scale, x)
            x[:, -2], x[:, -1] = np.einsum("ij,ij->i", x[:, :-2], x[:, :-2]), 1
            best, second = np.full((2, len(x)), np.inf, np.float32)
            index = np.zeros(len(x), np.int32)
            _two_best(singles @ x.T, index, best, second)
            doubt = rounding * ((1 + np.sqrt(x[:, -2])) ** 2 + np.abs(offsets).max())
            winners[start : start + size], sure[start : start + size] = index, second - best > doubt
    winners[~sure] = nearest_to_rows(X[~sure], prototypes, handicaps)[0]
    return winners


@compiled
def clip_and_scale(X: FloatArray, bounds: FloatArray, scales: FloatArray, Z: FloatArray) -> None:
    """Z = (X.clip(*bounds) - bounds[0]) * scales"""
    low, high = bounds[0], bounds[1]
    for i in range(len(X)):
        for j in range(len(scales)):
            Z[i, j] = (min(max(X[i, j], low[j]), high[j]) - low[j]) * scales[j]


@compiled
def _search_blocks(
    X: FloatArray,
    prototypes: FloatArray,
    handicaps: FloatArray,
    groups: IntArray,
    block: FloatArray,
    D: FloatArray,
    all_winners: IntArray,
    all_least: FloatArray,
) -> None:
    """The roles turned round: each prototype is measured against a block of rows at once."""
    for start in range(0, len(X), len(D)):
        stop = start + len(D)
        rows = X[start:stop]
        for i in range(len(rows)):
            for j in range(len(block)):
                block[j, i] = rows[i, j]
        for p in range(len(prototypes)):
            squared_distances(prototypes[p], block, D)
            winners, least = all_winners[groups[p]][start:stop], all_least[groups[p]][start:stop]
            factor, offset = handicaps[p, 0], handicaps[p, 1]
            for i in range(len(rows)):
                score = factor * D[i] + offset
                winners[i], least[i] = (p, score) if score < least[i] else (winners[i], least[i])


@compiled
def _centre(X: FloatArray, origin: FloatArray, scale: float, x: Singles) -> None:
    for i in range(len(X)):
        for j in range(len(origin)):
            x[i, j] = (X[i, j] - origin[j]) * scale


@compiled
def _two_best(scores: Singles, index: NDArray[np.int32], best: Singles, second: Singles) -> None:
    for p in range(len(scores)):
        row = scores[p]
        for i in range(len(row)):
            score, lead, runner_up = row[i], best[i], second[i]
            loser = lead if score < lead else score
            second[i] = loser if loser < runner_up else runner_up
            best[i] = score if score < lead else lead
            index[i] = max(index[i], np.int32(p) if score < lead else np.int32(0))
