"""The training rows, and what a fit reads off them before any prototype is placed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .checks import FloatArray, IntArray

FOLDS = 4
SAMPLE = 8000  # rows; statistics of a larger table come from about so many


@dataclass(frozen=True, eq=False)
class Table:
    X: FloatArray
    k: IntArray  # class indices
    class_weights: FloatArray
    seed: int

    @cached_property
    def sizes(self) -> IntArray:
        return np.bincount(self.k)

    @cached_property
    def box(self) -> FloatArray:
        """The least value of each feature, and the greatest."""
        return np.array([self.X.min(axis=0), self.X.max(axis=0)])

    @cached_property
    def commonest(self) -> int:
        return int(np.argmax(self.sizes * self.class_weights))

    def errors(self, answers: IntArray | int) -> float:
        """The number of wrong answers, weighted by class."""
        return float(np.bincount(self.k, answers != self.k) @ self.class_weights)

    @cached_property
    def places(self) -> IntArray:
        """Each row's place in a shuffle of its class."""
        order = np.random.default_rng(self.seed).permutation(len(self.k))
        order, places = order[np.argsort(self.k[order], kind="stable")], np.empty_like(order)
        places[order] = np.arange(len(order)) - np.repeat(
            self.sizes.cumsum() - self.sizes, self.sizes
        )
        return places

    @cached_property
    def quotas(self) -> IntArray:
        """How many rows of each class are sampled. A small class is taken whole."""
        return np.minimum(self.sizes, np.maximum(self.sizes * SAMPLE // len(self.k), 200))

    @cached_property
    def sample(self) -> IntArray:
        return np.flatnonzero(self.places < self.quotas[self.k])

    def weights(self, rows: IntArray) -> FloatArray:
        """What each of these sampled rows stands for, with a mean of about 1."""
        weights = self.class_weights * self.sizes / self.quotas
        return np.asarray((weights * self.quotas.sum() / (weights @ self.quotas))[self.k[rows]])

    def fold(self, number: int) -> IntArray:
        """A quarter of the sample; after each four it is dealt anew.

        A class's only row is in no fold, for it must always train.
        """
        k = self.k[self.sample]
        places = self.places[self.sample]
        dealt = (places + k + number // FOLDS * (places // FOLDS)) % FOLDS == number % FOLDS
        return np.asarray(self.sample[dealt & (self.sizes[k] > 1)])

    @cached_property
    def medians(self) -> FloatArray:
        """A row for each class."""
        return np.array([own[len(own) // 2] for own in self._sorted_classes])

    @cached_property
    def bounds(self) -> FloatArray:
        """For each feature, the two values beyond which a cell is wild."""
        cores = np.vstack([_core(own) for own in self._sorted_classes])
        features = zip(self.X[self.sample].T, cores.T, strict=True)
        return np.transpose([_bounds(np.unique(values), core) for values, core in features])

    def tamed(self, rows: IntArray | slice) -> FloatArray:
        """These rows, with the median of the class in place of each wild cell."""
        X = self.X[rows].copy()
        i, j = np.nonzero((self.bounds[0] > X) | (self.bounds[1] < X))
        X[i, j] = self.medians[self.k[rows][i], j]
        return X

    @cached_property
    def scales(self) -> FloatArray:
        """One over each feature's spread within the classes; 0 for a constant feature.

        A little of the range is added to the spread, or a nearly constant feature would rule.
        """
        X, k = self.tamed(self.sample) - self.bounds[0], self.k[self.sample]
        means = np.transpose([np.bincount(k, feature) / self.quotas for feature in X.T])
        extent = np.ptp(X, axis=0)
        return np.asarray(1 / np.where(extent > 0, (X - means[k]).std(0) + 0.03 * extent, np.inf))

    @cached_property
    def _sorted_classes(self) -> list[FloatArray]:
        rows = self.sample[np.argsort(self.k[self.sample], kind="stable")]
        return [np.sort(own, axis=0) for own in np.split(self.X[rows], self.quotas.cumsum()[:-1])]


def _core(own: FloatArray) -> FloatArray:
    """The ends of the middle third of a class's sorted cells, and of the middle three quarters of
    their distinct values. However far out a class lies, on one side or both, these are not wild."""
    ranks = np.cumsum(np.diff(own, axis=0, prepend=own[:1]) > 0, axis=0)
    trim, third = ranks[-1] // 8 + 1, len(own) // 3
    low, high = (ranks < trim).sum(axis=0), (ranks <= ranks[-1] - trim).sum(axis=0) - 1
    ends = np.take_along_axis(own, np.where(ranks[-1] < 2, third, [low, high]), axis=0)
    return np.vstack([ends, own[third], own[~third]])


def _bounds(values: FloatArray, cores: FloatArray) -> tuple[float, float]:
    """Ten median deviations either way; but never into the middle 90%, or into a class's core.

    The values are distinct, so a code such as −999 is one wild value however often it occurs, and a
    yes that is rare is not wild.
    """
    half, trim = len(values) // 2, len(values) // 20 + 1
    middle = (values[half] + values[~half]) / 2
    reach = 10 * np.sort(np.abs(values - middle))[half]
    tame = np.concatenate([[middle - reach, middle + reach], values[trim:-trim], cores])
    return tame.min(), tame.max()
