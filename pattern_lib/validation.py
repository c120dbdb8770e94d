"""Folds for testing a classifier, and the uncertainty of its error rate (notebook 09)."""

import numpy as np
from numpy.typing import ArrayLike

from ._engine.checks import IntArray


def deal(y: ArrayLike, n_folds: int, groups: ArrayLike | None = None) -> IntArray:
    """The fold of each row, dealt like cards: whole groups in turn, or each class's rows shuffled.

    Without groups, a class's only row gets −1. It must always train, or its class would be unknown.
    """
    if groups is not None:
        return np.unique(np.asarray(groups), return_inverse=True)[1] % n_folds
    _, k, sizes = np.unique(np.asarray(y), return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(sizes[k] > 1))
    folds = np.full(len(k), -1)
    folds[shuffled[np.argsort(k[shuffled], kind="stable")]] = np.arange(len(shuffled)) % n_folds
    return folds


def error_interval(wrong: ArrayLike, groups: ArrayLike | None = None) -> tuple[float, float]:
    """Wilson's 95% interval for an error rate. Unlike p ± 1.96 SE, it holds up near 0 errors.

    Rows of one group tend to err together. n is then the number of independent rows that would
    give the standard error found between the groups; or, if there is none, the number of groups.
    """
    wrong = np.asarray(wrong, dtype=bool)
    n, p, z = float(len(wrong)), float(wrong.mean()), 1.96
    if groups is not None:
        excess = np.bincount(np.unique(np.asarray(groups), return_inverse=True)[1], wrong - p)
        m, spread = len(excess), float(excess @ excess)
        n = min(n, p * (1 - p) * n**2 * (m - 1) / (m * spread)) if spread > 1e-9 and m < n else m
    centre, half = p + z**2 / (2 * n), z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n**2))
    low, high = np.clip(np.array([centre - half, centre + half]) / (1 + z**2 / n), 0, 1)
    return float(low), float(high)
