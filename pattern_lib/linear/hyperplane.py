"""Linear decision functions, equations 2-1 to 2-2d (notebook 01)."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .._engine.checks import FloatArray, as_finite, as_samples


class Hyperplane:
    """The decision function d(x) = w′x + w₀, and the surface d(x) = 0 (equation 2-2)."""

    def __init__(self, w: ArrayLike, w0: float = 0.0) -> None:
        self.w = as_finite(w, "w").copy()
        self.w0 = float(as_finite(w0, "w0"))
        if self.w.ndim != 1:
            raise ValueError(f"w must hold one weight for each feature, not shape {self.w.shape}")
        if not self.w.any():
            raise ValueError("w = 0 defines no hyperplane: d(x) would be w0 everywhere")

    @classmethod
    def from_augmented(cls, w_star: ArrayLike) -> Self:
        """The hyperplane of w* = [w₀ w₁ … w_d]′."""
        w0, *w = as_finite(w_star, "w_star")
        return cls(w, w0)

    def __call__(self, X: ArrayLike) -> FloatArray:
        """d(x) for each row of X."""
        return as_samples(X, len(self.w)) @ self.w + self.w0

    @property
    def augmented(self) -> FloatArray:
        """The augmented weight vector w* = [w₀ w₁ … w_d]′."""
        return np.append(self.w0, self.w)

    @property
    def norm(self) -> float:
        """The length ‖w‖. Unlike a sum of squares, hypot neither overflows nor underflows."""
        return math.hypot(*self.w)

    @property
    def normal(self) -> FloatArray:
        """The unit normal n = w / ‖w‖, which points to the side d > 0 (equation 2-2d)."""
        return self.w / self.norm

    @property
    def origin_distance(self) -> float:
        """The distance from the origin, D₀ = |w₀| / ‖w‖ (equation 2-2d)."""
        return abs(self.w0) / self.norm

    def signed_distance(self, X: ArrayLike) -> FloatArray:
        """d(x) / ‖w‖: the distance of each row of X, negative on the side d < 0."""
        return self(X) / self.norm

    def distance(self, X: ArrayLike) -> FloatArray:
        """Distance from each row of X to the hyperplane, |d(x)| / ‖w‖ (equation 2-2d)."""
        return np.abs(self.signed_distance(X))

    def project(self, X: ArrayLike) -> FloatArray:
        """The point of the hyperplane that is nearest to each row of X."""
        return as_samples(X, len(self.w)) - np.multiply.outer(self.signed_distance(X), self.normal)

    def __repr__(self) -> str:
        weights = ", ".join(f"{weight:z.6g}" for weight in self.w)
        return f"Hyperplane(w=[{weights}], w0={self.w0:z.6g})"


def augment(X: ArrayLike) -> FloatArray:
    """The augmented feature vectors x* = [1 x₁ … x_d]′, so that d(x) = w*′x*."""
    return np.insert(as_finite(X, "X"), 0, 1.0, axis=-1)
