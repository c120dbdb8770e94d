"""All that a fitted LVQ or GPD needs to classify a row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from .._speed.many_rows import clip_and_scale, nearest_by_group, nearest_to_rows, winners_of_rows
from .._speed.search import read_only
from ..codebook import Codebook, make_codebook
from .checks import FloatArray, IntArray


@dataclass(frozen=True, eq=False)
class Decider:
    """The class with the least factor · D + offset wins, where D is to its nearest prototype."""

    prototypes: FloatArray  # in the data's units
    labels: IntArray  # class indices
    handicaps: FloatArray  # a factor and an offset for each class
    bounds: FloatArray | None = None  # each feature is clipped to these two rows,
    scales: FloatArray | None = None  # and multiplied by these,
    omegas: FloatArray | None = None  # or else mapped by one of these, which include the scales

    def scaled(self, X: FloatArray, dtype: DTypeLike = float) -> FloatArray:
        """The rows clipped, measured from the lower bounds, and scaled."""
        if self.bounds is None or self.scales is None:
            return X
        Z = np.empty(X.shape, dtype)
        clip_and_scale(read_only(X), read_only(self.bounds), read_only(self.scales), Z)
        return Z

    @cached_property
    def scaled_prototypes(self) -> FloatArray:
        if self.bounds is None or self.scales is None:
            return self.prototypes
        return np.asarray((self.prototypes - self.bounds[0]) * self.scales)

    @cached_property
    def scaled_omegas(self) -> FloatArray:
        assert self.omegas is not None
        return self.omegas * self.units

    @cached_property
    def units(self) -> FloatArray | float:
        """What a scaled length of 1 is in the data."""
        return 1.0 if self.scales is None else 1 / np.where(self.scales > 0, self.scales, np.inf)

    @property
    def precision(self) -> type:
        """Of training. Once the rows are scaled, single precision will do, and is quicker."""
        return np.float32 if self.scales is not None and self.omegas is None else np.float64

    @property
    def size(self) -> int:
        """How many numbers a training step reads."""
        return self.prototypes.size + (0 if self.omegas is None else self.omegas.size)

    def codebook(self) -> Codebook:
        return make_codebook(self.scaled_prototypes.astype(self.precision), self.labels)

    def classes(self, X: FloatArray) -> IntArray:
        """The index of the class that wins each row."""
        parts, handicaps = self.in_parts(X), self.handicaps[self.labels]
        if self.omegas is not None and len(self.omegas) > 1:
            return np.concatenate([self.scores(rows).argmin(axis=1) for rows in parts])
        winners = [winners_of_rows(*self._mapped(self.scaled(rows)), handicaps) for rows in parts]
        return np.asarray(self.labels[np.concatenate(winners)])

    def scores(self, X: FloatArray) -> FloatArray:
        """factor · D + offset, of shape (rows, classes)."""
        Z, handicaps = self.scaled(X), self.handicaps[self.labels]
        if self.omegas is None or len(self.omegas) == 1:
            return nearest_by_group(*self._mapped(Z), self.labels, handicaps)[1].T
        scores = []
        for k in range(len(self.omegas)):
            (rows, m), own = self._mapped(Z, k), self.labels == k
            scores.append(nearest_to_rows(rows, m[own], handicaps[own])[1])
        return np.transpose(scores)

    def in_parts(self, X: FloatArray) -> list[FloatArray]:
        size = int(np.clip(2**19 // max(X.shape[1], len(self.handicaps)), 1024, 16384))
        return [X[start : start + size] for start in range(0, len(X), size)]

    def _mapped(self, Z: FloatArray, k: int = 0) -> tuple[FloatArray, FloatArray]:
        """Scaled rows and the prototypes, in the space where class k's distance is Euclidean."""
        m = self.scaled_prototypes
        if self.omegas is None:
            return Z, m
        if self.bounds is None:  # Measuring from a prototype keeps the digits at any offset.
            Z, m = Z - m[0], m - m[0]
        return Z @ self.scaled_omegas[k].T, m @ self.scaled_omegas[k].T


def no_handicaps(n_classes: int) -> FloatArray:
    return np.tile([1.0, 0.0], (n_classes, 1))
