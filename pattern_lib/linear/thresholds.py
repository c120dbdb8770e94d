"""Threshold rules: from the value of a decision function to a class (notebooks 01 and 02)."""

import numpy as np
from numpy.typing import ArrayLike

from .._engine.checks import FloatArray, IntArray

UNDECIDED = -1


def decide(d: ArrayLike, threshold: float = 0.0) -> IntArray:
    """Class 0 (ω₁) where d ≥ Δ and class 1 (ω₂) elsewhere (equation 2-3b).

    Equality goes to ω₁. Infinite values are welcome: ln 0 = −∞ is below every finite threshold.
    """
    d = _comparable(d, threshold)
    return np.where(d >= threshold, 0, 1)


def decide_among(d: ArrayLike, threshold: float = 0.0) -> IntArray:
    """The one class i with dᵢ > Δ, or UNDECIDED if there are none or several (equation 2-3a).

    d has shape (..., classes).
    """
    claims = _comparable(d, threshold) > threshold
    if claims.ndim == 0 or claims.shape[-1] < 2:
        raise ValueError(f"d needs a column for each of two or more classes, not {claims.shape}")
    return np.where(claims.sum(axis=-1) == 1, claims.argmax(axis=-1), UNDECIDED)


def _comparable(d: ArrayLike, threshold: float) -> FloatArray:
    for name, values in [("d", d), ("threshold", threshold)]:
        if np.isnan(np.asarray(values, dtype=float)).any():
            raise ValueError(f"{name} holds NaN, which is on neither side of a threshold")
    return np.asarray(d, dtype=float)
