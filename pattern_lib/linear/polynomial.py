"""Polynomial decision functions and their number of weights, equation 2-7 (notebook 02)."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from .._engine.checks import FloatArray, as_finite, as_samples, as_table, require_memory


def count_weights(n_features: int, degree: int) -> int:
    """The number of weights of a polynomial, w₀ included: C(d + k, k) (equation 2-7)."""
    for name, value in [("n_features", n_features), ("degree", degree)]:
        if not isinstance(value, Integral) or value < 0:
            raise ValueError(f"{name} must be a whole number, 0 or more, not {value!r}")
    return math.comb(int(n_features) + int(degree), degree)


def monomials(n_features: int, degree: int) -> list[tuple[int, ...]]:
    """Each term as the indices of its factors, lowest degree first: (0, 0, 1) is x₁²x₂."""
    require_memory(
        count_weights(n_features, degree) * (degree + 8), "A list of this polynomial's terms"
    )
    indices = range(n_features)
    return [term for k in range(degree + 1) for term in combinations_with_replacement(indices, k)]


def polynomial_features(X: ArrayLike, degree: int) -> FloatArray:
    """y* = [1, x₁, x₂, x₁², x₁x₂, x₂², …]′ for each row of X, in the order of `monomials`."""
    features = np.moveaxis(np.atleast_1d(as_finite(X, "X")), -1, 0).copy()
    n_weights = count_weights(len(features), degree)
    require_memory(
        n_weights * features[0].size,
        f"Degree {degree} in {len(features)} features has {n_weights:,} terms, which",
    )
    terms = np.empty((n_weights, *features.shape[1:]))
    terms[0] = 1.0
    end = 1
    for k in range(degree):
        # The terms of degree k + 1 are xᵢ times each term of degree k in xᵢ … x_d alone.
        lower = terms[:end]
        for i, x in enumerate(features):
            n_terms = count_weights(len(features) - i - 1, k)
            np.multiply(x, lower[-n_terms:], out=terms[end : end + n_terms])
            end += n_terms
    return np.moveaxis(terms, 0, -1)


@dataclass(frozen=True, eq=False)
class Polynomial:
    """d(x) = w*′y*, where y* holds the monomials of the standardised (x − centre) / scale."""

    weights: FloatArray
    degree: int
    centre: FloatArray
    scale: FloatArray

    def __call__(self, X: ArrayLike) -> FloatArray:
        """d(x) for each row of X."""
        standardised = (as_samples(X, len(self.centre)) - self.centre) / self.scale
        return polynomial_features(standardised, self.degree) @ self.weights


def fit_polynomial(X: ArrayLike, y: ArrayLike, degree: int) -> Polynomial:
    """The polynomial nearest, by least squares, to +1 on class 0 (ω₁) and −1 on class 1 (ω₂).

    Standardising first spans the same polynomials, and keeps high powers from swamping low ones.
    """
    X, y = as_table(X), np.asarray(y)
    if y.shape != (len(X),):
        raise ValueError(f"X has {len(X)} rows, but y has shape {y.shape}")
    if (classes := np.unique(y).tolist()) != [0, 1]:
        raise ValueError(f"y must hold both of the classes 0 and 1, but holds {classes[:5]}")
    centre, scale = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    terms = polynomial_features((X - centre) / scale, degree)
    weights, *_ = np.linalg.lstsq(terms, np.where(y == 0, 1.0, -1.0))
    return Polynomial(np.asarray(weights, dtype=float), degree, centre, scale)
