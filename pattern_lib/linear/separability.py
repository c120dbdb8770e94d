"""Can hyperplanes separate the classes? A linear program decides (notebook 03).

Classes are in the order of their sorted labels, and each `decide` gives a class index or
UNDECIDED. Verdicts do not depend on units. Classes that come within about a billionth of the
data's spread count as touching.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from .._engine.checks import (
    FloatArray,
    IntArray,
    as_samples,
    as_table,
    check_columns,
    check_number,
    require_memory,
)
from ..distance.covariance import deviations
from .hyperplane import Hyperplane, augment
from .thresholds import decide_among

_NO_MARGIN = 1e-9
_CONSTRAINTS_PER_CALL = 1000


@dataclass(frozen=True, eq=False)
class Separation:
    """A hyperplane with d > 0 on one set and d < 0 on the other, or else the proof that there is
    none: a point in the convex hulls of both, where d would have to have both signs."""

    hyperplane: Hyperplane | None = None
    common_point: FloatArray | None = None

    @property
    def separable(self) -> bool:
        return self.hyperplane is not None

    def __call__(self, X: ArrayLike) -> FloatArray:
        """d(x) for each row of X. With no hyperplane it is 0, which favours neither set."""
        return np.zeros(np.shape(X)[:-1]) if self.hyperplane is None else self.hyperplane(X)


@dataclass(frozen=True, eq=False)
class AbsoluteSeparation:
    """parts[i] separates class i from all the others."""

    parts: list[Separation]

    @property
    def separable(self) -> bool:
        return all(part.separable for part in self.parts)

    def decide(self, X: ArrayLike) -> IntArray:
        """Class i where dᵢ(x) > 0 for that class alone."""
        return _sole_claim([d(X) for d in self.parts])


@dataclass(frozen=True, eq=False)
class PairwiseSeparation:
    """parts[i, j], for i < j, separates class i from class j; d_ji = −d_ij."""

    parts: dict[tuple[int, int], Separation]

    @property
    def separable(self) -> bool:
        return all(part.separable for part in self.parts.values())

    def decide(self, X: ArrayLike) -> IntArray:
        """Class i where d_ij(x) > 0 for every other class j."""
        worst: dict[int, FloatArray] = {}
        for (i, j), part in self.parts.items():
            d = part(X)
            worst[i] = np.minimum(worst.get(i, np.inf), d)
            worst[j] = np.minimum(worst.get(j, np.inf), -d)
        return _sole_claim([worst[i] for i in sorted(worst)])


@dataclass(frozen=True, eq=False)
class LargestSeparation:
    """Row i of `weights` is the w* of gᵢ(x) = w*′x*, which on class i is the largest of the g.

    The weights are all 0 if there are no such discriminants.
    """

    weights: FloatArray

    @property
    def separable(self) -> bool:
        return bool(self.weights.any())

    def decide(self, X: ArrayLike) -> IntArray:
        """Class i where gᵢ(x) is above every other discriminant."""
        X = as_samples(X, self.weights.shape[1] - 1)
        g = np.array([X @ w[1:] + w[0] for w in self.weights])
        return _sole_claim(g == g.max(axis=0))


def separate(A: ArrayLike, B: ArrayLike) -> Separation:
    """Separate the rows of A (d > 0) from the rows of B (d < 0), or prove that nothing can."""
    check_columns(A, B)
    A, B = as_table(A, "A"), as_table(B, "B")
    X = np.vstack([A, as_samples(B, A.shape[1], "B")])
    return _separate_each([(X, np.arange(len(X)) < len(A))])[0]


def separate_absolutely(X: ArrayLike, y: ArrayLike) -> AbsoluteSeparation:
    """One hyperplane for each class, against all the others."""
    X, k, n_classes = _indexed(X, y)
    return AbsoluteSeparation(_separate_each([(X, k == i) for i in range(n_classes)]))


def separate_pairwise(X: ArrayLike, y: ArrayLike) -> PairwiseSeparation:
    """One hyperplane for each of the c(c − 1)/2 pairs of classes."""
    X, k, n_classes = _indexed(X, y)
    require_memory(n_classes * X.size, f"Every pair of {n_classes:,} classes")
    pairs = {(i, j): (k == i) | (k == j) for i, j in combinations(range(n_classes), 2)}
    parts = _separate_each([(X[rows], k[rows] == i) for (i, _), rows in pairs.items()])
    return PairwiseSeparation(dict(zip(pairs, parts, strict=True)))


def separate_by_largest(X: ArrayLike, y: ArrayLike) -> LargestSeparation:
    """One linear discriminant for each class, such that each sample's own is the largest."""
    X, k, n_classes = _indexed(X, y)
    require_memory(n_classes**2 * (X.size + len(X)), f"A program for {n_classes:,} classes")
    Z, to_units = _without_units(X)
    # One constraint for each sample and each rival class: g_own(x) − g_rival(x) ≥ t.
    sample, rival = np.nonzero(k[:, None] != np.arange(n_classes))
    signs = np.eye(n_classes)[k[sample]] - np.eye(n_classes)[rival]
    [(margin, W, _)] = _widest_margins([signs[:, :, None] * Z[sample, None, :]])
    found = LargestSeparation(W @ to_units)
    separable = margin > _NO_MARGIN and np.array_equal(found.decide(X), k)
    return found if separable else LargestSeparation(np.zeros_like(W))


def separable_labellings(X: ArrayLike, labellings: ArrayLike) -> NDArray[np.bool_]:
    """Whether a hyperplane gives each labelling: a row with a 0 or a 1 for each row of X."""
    X, labellings = as_table(X), np.asarray(labellings)
    if labellings.shape[1:] != (len(X),) or not np.isin(labellings, [0, 1]).all():
        raise ValueError(f"each row of labellings must hold a 0 or a 1 for all {len(X)} rows of X")
    mixed = (labellings != labellings[:, :1]).any(axis=1)
    parts = _separate_each([(X, labels == 0) for labels in labellings[mixed]])
    separable = np.ones(len(labellings), dtype=bool)
    separable[mixed] = [part.separable for part in parts]
    return separable


def cover_count(n_points: int, n_features: int) -> int:
    """How many of the 2ⁿ labellings of n points in general position a hyperplane w′x + w₀ = 0
    can give: 2 Σ C(n − 1, k) over k = 0 … d (Cover's theorem)."""
    for name, value in [("n_points", n_points), ("n_features", n_features)]:
        check_number(name, value, 1, whole=True)
    return 2 * sum(math.comb(n_points - 1, k) for k in range(min(n_features + 1, n_points)))


def _separate_each(problems: Sequence[tuple[FloatArray, NDArray[np.bool_]]]) -> list[Separation]:
    """For each table X, separate the rows that are marked from the others."""
    programs, conversions = [], []
    for X, marked in problems:
        Z, to_units = _without_units(X)
        programs.append(np.where(marked[:, None], Z, -Z)[:, None, :])
        conversions.append(to_units)
    parts = []
    for (X, marked), to_units, (margin, [w], prices) in zip(
        problems, conversions, _widest_margins(programs), strict=True
    ):
        if margin > _NO_MARGIN:
            d = Hyperplane.from_augmented(w @ to_units)
            if (np.where(marked, 1, -1) * d(X) > 0).all():
                parts.append(Separation(hyperplane=d))
                continue
        # With no margin, the prices weigh each set's rows so that the two averages meet.
        parts.append(Separation(common_point=X[0] + prices @ (X - X[0])))
    return parts


def _widest_margins(programs: list[FloatArray]) -> Iterator[tuple[float, FloatArray, FloatArray]]:
    """For each G: maximise t such that Σ G[i] ∘ W ≥ t for every i, with |w| ≤ 1 except for w₀.

    Gives t, the table W with a w* in each row, and each constraint's price (its dual variable).
    Calling the solver costs more than a small program does, so several share one call.
    """
    per_call = max(1, _CONSTRAINTS_PER_CALL // max(map(len, programs), default=1))
    for start in range(0, len(programs), per_call):
        batch = programs[start : start + per_call]
        limits = np.ones(batch[0].shape[1:])
        limits[:, 0] = np.inf
        upper = np.tile(np.append(np.inf, limits), len(batch))
        blocks = [np.column_stack([np.ones(len(G)), -G.reshape(len(G), -1)]) for G in batch]
        constraints = scipy.linalg.block_diag(*blocks)
        result = scipy.optimize.linprog(
            c=np.tile(np.append(-1.0, np.zeros(limits.size)), len(batch)),
            A_ub=constraints,
            b_ub=np.zeros(len(constraints)),
            bounds=list(zip(-upper, upper, strict=True)),
            options={
                "presolve": False,
                "primal_feasibility_tolerance": _NO_MARGIN / 10,
                "dual_feasibility_tolerance": _NO_MARGIN / 10,
            },
        )
        if result.x is None or not result.success:
            raise ArithmeticError(f"the linear program could not be solved: {result.message}")
        prices = np.split(
            -result.ineqlin.marginals, np.cumsum([len(G) for G in batch[:-1]], dtype=int)
        )
        for x, own_prices in zip(result.x.reshape(len(batch), -1), prices, strict=True):
            yield x[0], x[1:].reshape(limits.shape), own_prices


def _without_units(X: FloatArray) -> tuple[FloatArray, FloatArray]:
    """z* for each row, with every feature scaled into [−1, 1], and the matrix T of z* = Tx*.

    Weights w* for z* are the weights w*′T for x*.
    """
    centred = deviations(X)
    reach = np.abs(centred).max(axis=0)
    scale = 1 / np.where(reach > 0, reach, np.inf)
    T = np.diag(np.append(1.0, scale))
    T[1:, 0] = (centred[0] - X[0]) * scale
    return augment(centred * scale), T


def _sole_claim(d: ArrayLike) -> IntArray:
    return decide_among(np.moveaxis(np.asarray(d), 0, -1))


def _indexed(X: ArrayLike, y: ArrayLike) -> tuple[FloatArray, IntArray, int]:
    """X, the class index of each row, and the number of classes."""
    X, y = as_table(X), np.asarray(y)
    if y.shape != (len(X),):
        raise ValueError(f"X has {len(X)} rows, but y has shape {y.shape}")
    classes, k = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError("y holds one class only, so there is nothing to separate")
    return X, k, len(classes)
