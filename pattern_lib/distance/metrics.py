"""Distances in feature space, and which of several points is nearest (notebooks 04 and 05)."""

from typing import Literal, get_args

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from .._engine.checks import (
    FloatArray,
    IntArray,
    as_finite,
    as_samples,
    as_table,
    check_columns,
    require_memory,
)
from ..linear.thresholds import UNDECIDED
from .covariance import whitening_matrix

Metric = Literal[
    "euclidean", "sqeuclidean", "cityblock", "chebyshev", "minkowski", "power", "mahalanobis"
]

_PARAMETERS = {"minkowski": ["p"], "power": ["p", "r"], "mahalanobis": ["covariance"]}


def distances(
    X: ArrayLike,
    M: ArrayLike,
    metric: Metric = "euclidean",
    *,
    p: float | None = None,
    r: float | None = None,
    covariance: ArrayLike | None = None,
) -> FloatArray:
    """The distance from each row x of X to each row m of M: shape (..., len(M)).

    euclidean     √Σ (xᵢ − mᵢ)²
    sqeuclidean   Σ (xᵢ − mᵢ)², which is no metric
    cityblock     Σ |xᵢ − mᵢ|
    chebyshev     max |xᵢ − mᵢ|
    power         (Σ |xᵢ − mᵢ|^p)^(1/r), for any p > 0 and r > 0
    minkowski     the same with r = p, up to np.inf; a metric only for p ≥ 1
    mahalanobis   √[(x − m)′C⁻¹(x − m)], where C is `covariance`
    """
    check_metric(metric, p=p, r=r)
    _check_given(metric, "covariance", covariance)
    check_columns(X, M, covariance)
    M = as_table(M, "M")
    X = as_samples(X, M.shape[1])
    rows = X.reshape(-1, M.shape[1])
    require_memory(len(rows) * len(M), "The distances from X to every row of M")
    if covariance is not None:
        D = whitened_distances(rows, M, whitening_matrix(covariance))
    elif p is not None:
        D = _power_distances(rows, M, p, p if r is None else r)
    else:
        D = scipy.spatial.distance.cdist(rows, M, metric)  # type: ignore[arg-type]
    if not np.isfinite(D.max(initial=0.0)):
        raise OverflowError(f"these {metric} distances are too large for floating-point numbers")
    return D.reshape(*X.shape[:-1], len(M))


def whitened_distances(X: FloatArray, M: FloatArray, W: FloatArray) -> FloatArray:
    """‖W(x − m)‖: Mahalanobis distances are Euclidean distances after whitening."""
    if len(W) != M.shape[1]:
        raise ValueError(f"the covariance is of {len(W)} features, but M has {M.shape[1]}")
    # Measuring from one of the points keeps the digits that a large offset would take.
    return scipy.spatial.distance.cdist((X - M[0]) @ W.T, (M - M[0]) @ W.T)


def are_nearest(D: ArrayLike) -> NDArray[np.bool_]:
    """Which distances along the last axis of D are the least, to 12 digits.

    City-block and Chebyshev distances tie over whole regions, where a plain argmin would let
    rounding errors choose.
    """
    # NumPy compares whole rows far faster than it searches short ones.
    by_point = np.ascontiguousarray(np.moveaxis(as_finite(D, "D"), -1, 0))
    least = by_point.min(axis=0)
    nearest: NDArray[np.bool_] = by_point <= least + 1e-12 * np.abs(least)
    return np.moveaxis(nearest, 0, -1)


def decide_nearest(D: ArrayLike) -> IntArray:
    """The index of the least distance along the last axis of D, or UNDECIDED where several tie."""
    nearest = are_nearest(D)
    return np.where(nearest.sum(axis=-1) == 1, nearest.argmax(axis=-1), UNDECIDED)


def check_metric(metric: str, **exponents: float | None) -> None:
    """Refuse an unknown metric, and a p or r that is missing, needless or out of range."""
    if metric not in get_args(Metric):
        raise ValueError(f"metric must be one of {', '.join(get_args(Metric))}, not {metric!r}")
    for name, value in exponents.items():
        _check_given(metric, name, value)
        if value is not None and (np.ndim(value) != 0 or not value > 0):
            raise ValueError(f"{name} must be one positive number, not {value!r}")
        if metric == "power" and value == np.inf:
            raise ValueError(f"{name} must be finite; metric='minkowski' takes p=np.inf")


def _check_given(metric: str, name: str, value: object) -> None:
    if (value is not None) != (name in _PARAMETERS.get(metric, [])):
        raise ValueError(f"metric={metric!r} {'needs' if value is None else 'takes no'} {name}")


def _power_distances(X: FloatArray, M: FloatArray, p: float, r: float) -> FloatArray:
    """With the largest gap taken out of the sum, no power of a gap is above 1."""
    features, D = X.T.copy(), np.empty((len(M), len(X)))
    for i, m in enumerate(M):
        gaps = np.abs(features - m[:, None])
        largest = gaps.max(axis=0)
        gaps /= np.where(largest > 0, largest, 1.0)
        total = (gaps**p).sum(axis=0)
        with np.errstate(over="ignore", invalid="ignore"):
            D[i] = largest ** (1 if p == r else p / r) * total ** (1 / r)
    return D.T
