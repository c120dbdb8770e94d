"""Polynomial decision functions and their number of weights, equation 2-7 (notebook 02)."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from .._engine.checks import (
    FloatArray,
    as_finite,
    as_samples,
    as_table,
    check_number,
    require_memory,
)
from .._engine.least_squares import least_squares


def count_weights(n_features: int, degree: int) -> int:
    """The number of weights of a polynomial, w₀ included: C(d + k, k) (equation 2-7)."""
    for name, value in [("n_features", n_features), ("degree", degree)]:
        check_number(name, value, 0, whole=True)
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
    place = {term: i for i, term in enumerate(monomials(len(features), degree))}
    for term, i in place.items():  # each is an earlier term times one more feature
        terms[i] = terms[place[term[:-1]]] * features[term[-1]] if term else 1.0
    return np.moveaxis(terms, 0, -1)


@dataclass(frozen=True, eq=False)
class Polynomial:
    """d(x) = w*′y*, where y* holds the monomials of the standardised (x − centre) / scale."""

    weights: FloatArray
    degree: int
    centre: FloatArray
    scale: FloatArray
    # (x, d(x)) for each sample so far out that its terms cancel beyond floating-point precision
    far_samples: tuple[tuple[FloatArray, float], ...] = ()

    def __call__(self, X: ArrayLike) -> FloatArray:
        """d(x) for each row of X."""
        X = as_samples(X, len(self.centre))
        d = polynomial_features((X - self.centre) / self.scale, self.degree) @ self.weights
        for x, value in self.far_samples:
            d = np.where((x == X).all(axis=-1), value, d)[()]
        return d


def fit_polynomial(X: ArrayLike, y: ArrayLike, degree: int) -> Polynomial:
    """The polynomial nearest, by least squares, to +1 on class 0 (ω₁) and −1 on class 1 (ω₂).

    Standardising first spans the same polynomials, and keeps high powers from swamping low ones.
    """
    X, y = as_table(X), np.asarray(y)
    if y.shape != (len(X),):
        raise ValueError(f"X has {len(X)} rows, but y has shape {y.shape}")
    if (classes := np.unique(y).tolist()) != [0, 1]:
        raise ValueError(f"y must hold both of the classes 0 and 1, but holds {classes[:5]}")
    centre = np.median(X, axis=0)  # an outlier moves neither this nor the scale
    scale = np.array(
        [np.median(gap[gap > 0]) if gap.any() else np.inf for gap in abs(X - centre).T]
    )
    scale *= 1.5  # for normal data, about the standard deviation
    terms = polynomial_features((X - centre) / scale, degree)
    weights, fitted = least_squares(terms, np.where(y == 0, 1.0, -1.0))
    far = np.abs(terms @ weights - fitted) > 1e-3
    return Polynomial(weights, degree, centre, scale, tuple(zip(X[far], fitted[far], strict=True)))
