"""Class discriminants from prototypes, equation 10 (notebook 07).

Classes are in the order of their sorted labels.
"""

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from .._engine.checks import (
    FloatArray,
    IntArray,
    as_labelled,
    as_samples,
    check_columns,
    require_memory,
)


def best_matching(X: ArrayLike, prototypes: ArrayLike, labels: ArrayLike) -> IntArray:
    """For each row of X and each class, the index c of that class's nearest prototype."""
    D, classes = _distances_by_class(X, prototypes, labels)
    return np.stack([members[D[members].argmin(axis=0)] for members in classes], axis=-1)


def class_distances(X: ArrayLike, prototypes: ArrayLike, labels: ArrayLike) -> FloatArray:
    """Dᵢ(x) = ‖x − m_c‖², to the best-matching prototype of each class: shape (..., classes)."""
    D, classes = _distances_by_class(X, prototypes, labels)
    return np.moveaxis(np.array([D[members].min(axis=0) for members in classes]), 0, -1)


def class_discriminants(
    X: ArrayLike, prototypes: ArrayLike, labels: ArrayLike, weights: ArrayLike = (1.0,)
) -> FloatArray:
    """gᵢ(x) = ‖x − m_c‖⁻², which is infinite on a prototype (equation 10): shape (..., classes).

    Several `weights` give the variant: the first weighs a class's nearest prototype, the second
    its second nearest, and so on, for as many as the class has.
    """
    weights = np.asarray(weights, dtype=float)
    if weights.ndim != 1 or not weights.any() or not np.all(np.isfinite(weights) & (weights >= 0)):
        raise ValueError(f"weights must be a list of numbers ≥ 0, not all 0, but are {weights}")
    D, classes = _distances_by_class(X, prototypes, labels)
    g = []
    for members in classes:
        nearest_first = np.sort(D[members], axis=0) if len(weights) > 1 else [D[members].min(0)]
        with np.errstate(divide="ignore", over="ignore"):
            terms = [w / D_m for w, D_m in zip(weights, nearest_first, strict=False) if w > 0]
        g.append(sum(terms, start=np.zeros(D.shape[1:])))
    return np.moveaxis(np.array(g), 0, -1)


def _distances_by_class(
    X: ArrayLike, prototypes: ArrayLike, labels: ArrayLike
) -> tuple[FloatArray, list[NDArray[np.intp]]]:
    """Squared distances of shape (prototypes, ...), and the indices of each class's prototypes."""
    check_columns(X, prototypes)
    prototypes, labels = as_labelled(prototypes, labels)
    X = as_samples(X, prototypes.shape[1])
    rows = X.reshape(-1, X.shape[-1])
    require_memory(len(rows) * len(prototypes), "The distances from X to every prototype")
    D = scipy.spatial.distance.cdist(prototypes, rows, "sqeuclidean")
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return D.reshape(len(prototypes), *X.shape[:-1]), classes
