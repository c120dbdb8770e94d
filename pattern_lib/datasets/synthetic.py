"""Seeded generators. Each returns X, with a row for each sample, and the class indices y."""

import numpy as np
from numpy.typing import ArrayLike

from .._engine.checks import FloatArray, IntArray, as_table


def gaussian_classes(
    means: ArrayLike, covariances: ArrayLike, sizes: ArrayLike = 50, seed: int = 0
) -> tuple[FloatArray, IntArray]:
    """A normal cloud around each mean. Give one covariance and size, or one for each class."""
    means = as_table(means, "means")
    n_classes, n_features = means.shape
    # Cholesky factors are unique, so every machine draws the same points; eigenvectors are not.
    factors = np.linalg.cholesky(np.broadcast_to(covariances, (n_classes, n_features, n_features)))
    y = np.repeat(np.arange(n_classes), sizes)  # type: ignore[arg-type]
    noise = np.random.default_rng(seed).standard_normal((len(y), n_features))
    return means[y] + np.einsum("nij,nj->ni", factors[y], noise), y


def ring_classes(
    centre: ArrayLike, radii: ArrayLike, sizes: ArrayLike = 50, seed: int = 0
) -> tuple[FloatArray, IntArray]:
    """Classes spread evenly over rings in the plane. Give an inner and an outer radius for each."""
    radii = as_table(radii, "radii")
    if radii.shape[1] != 2 or np.any(np.diff(radii, prepend=0) < 0):
        raise ValueError(f"each class needs two radii, 0 ≤ inner ≤ outer, not {radii.tolist()}")
    y = np.repeat(np.arange(len(radii)), sizes)  # type: ignore[arg-type]
    rng = np.random.default_rng(seed)
    radius = np.sqrt(rng.uniform(*radii[y].T ** 2))  # area grows with the square of the radius
    angle = rng.uniform(0, 2 * np.pi, len(y))
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]) + centre, y
