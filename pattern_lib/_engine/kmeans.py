"""The k-means start. Unlike scikit-learn's, it is the same on every processor and in any units."""

import numpy as np

from .._speed.many_rows import nearest_to_rows, winners_of_rows
from .checks import FloatArray, IntArray
from .decider import no_handicaps

_ROUNDS = 25


def class_centres(
    X: FloatArray, y: IntArray, counts: IntArray, rng: np.random.Generator
) -> tuple[FloatArray, IntArray]:
    """Up to counts[k] centres for each class k, and their classes."""
    members = np.split(np.argsort(y, kind="stable"), np.cumsum(np.bincount(y))[:-1])
    centres = [kmeans(X[rows], count, rng) for rows, count in zip(members, counts, strict=True)]
    return np.vstack(centres), np.repeat(np.arange(len(centres)), [len(c) for c in centres])


def backed_off(
    m: FloatArray, labels: IntArray, X: FloatArray, y: IntArray, weights: FloatArray
) -> FloatArray:
    """Move each prototype that is outvoted in its cell half way to the mean of its class.

    On yes/no features it would otherwise sit on a crowd of wrong samples, which cannot push it off.
    """
    cells = winners_of_rows(X, m, no_handicaps(len(m)))
    outvoted = np.bincount(cells, np.where(labels[cells] == y, 1, -1) * weights[y], len(m)) < 0
    means = X[0] + _means(X - X[0], y, np.zeros((y.max() + 1, X.shape[1])))
    return np.where(outvoted[:, None], (m + means[labels]) / 2, m)


def kmeans(X: FloatArray, count: int, rng: np.random.Generator) -> FloatArray:
    """Lloyd's algorithm: `count` centres, or one for each distinct row if those are fewer."""
    points = X - X[0]
    seeds = _spread_out(points, count, rng)
    # Whole-number features put many rows midway between two centres, where rounding would decide.
    nudge, varies = np.zeros((len(seeds), X.shape[1])), points.any(axis=0)
    nudge[:, varies] = 1e-4 * points.std() * rng.standard_normal((len(seeds), varies.sum()))
    centres, groups = points[seeds], np.full(len(X), -1)
    for _ in range(_ROUNDS):
        previous, groups = groups, nearest_to_rows(points, centres + nudge)[0]
        if np.array_equal(groups, previous):
            break
        centres = _means(points, groups, centres)
    return np.asarray(X[0] + _means(points, groups, points[seeds]))


def _spread_out(points: FloatArray, count: int, rng: np.random.Generator) -> list[int]:
    """k-means++: draw rows with chances in proportion to D, the squared distance to those drawn."""
    seeds, D = [int(rng.integers(len(points)))], np.full(len(points), np.inf)
    while len(seeds) < count:
        D = np.minimum(D, nearest_to_rows(points, points[seeds[-1:]])[1])
        if not D.any():
            break
        chances = np.cumsum(D)
        seeds.append(int(np.searchsorted(chances, rng.random() * chances[-1], side="right")))
    return seeds


def _means(points: FloatArray, groups: IntArray, otherwise: FloatArray) -> FloatArray:
    """The mean of each group; an empty group keeps its row of `otherwise`."""
    sizes = np.bincount(groups, minlength=len(otherwise))[:, None]
    sums = np.transpose([np.bincount(groups, feature, len(otherwise)) for feature in points.T])
    return np.where(sizes > 0, sums / np.maximum(sizes, 1), otherwise)
