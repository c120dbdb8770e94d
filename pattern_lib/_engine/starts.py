"""Where training begins: the units of the distance, and the first prototypes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._speed.many_rows import nearest_by_group
from .checks import FloatArray, IntArray, as_labelled, as_samples, check_number, require_memory
from .decider import Decider, no_handicaps
from .kmeans import backed_off, class_centres
from .table import Table

LEARNED = ["learned", "learned_per_class"]


@dataclass(frozen=True, eq=False)
class Start:
    metric: str
    table: Table
    decider: Decider
    from_rows: Callable[[IntArray], Decider] | None = None  # its like, from some rows alone

    @cached_property
    def errors(self) -> float:
        return self.table.errors(self.decider.classes(self.table.X))


def _in_metric(metric: str, table: Table, prototypes: FloatArray, labels: IntArray) -> Decider:
    """These prototypes, with the distance that `metric` starts from."""
    n_classes, n_features = len(table.sizes), table.X.shape[1]
    start = Decider(prototypes, labels, no_handicaps(n_classes))
    if metric == "euclidean":
        return start
    scales = table.scales
    if metric == "clipped":  # one scale for all, which brings any units within single precision
        scales = np.full(n_features, 1 / (np.ptp(table.bounds, axis=0).max() or 1.0))
    start = replace(start, bounds=table.bounds, scales=scales)
    if metric not in LEARNED:
        return start
    n_matrices = 1 if metric == "learned" else n_classes
    require_memory(3 * n_matrices * n_features**2, "The learned matrices")
    return replace(start, omegas=np.tile(np.diag(scales), (n_matrices, 1, 1)))


def from_kmeans(metrics: list[str], table: Table, counts: IntArray, seed: int) -> Start:
    """k-means on each class, in the metric where that is apt to err least."""

    def centres(metric: str, rows: IntArray | slice) -> Decider:
        start, k = _in_metric(metric, table, table.X[:0], table.k[:0]), table.k[rows]
        Z = table.X[rows] if start.bounds is None else start.scaled(table.tamed(rows))
        m, labels = class_centres(Z, k, counts, np.random.default_rng(seed))
        if start.bounds is not None:
            m = start.bounds[0] + backed_off(m, labels, Z, k, table.class_weights) * start.units
        return replace(start, prototypes=m, labels=labels)

    options = [Start(m, table, centres(m, slice(None)), partial(centres, m)) for m in metrics]
    return min(options, key=_errors_leaving_one_out) if options[1:] else options[0]


def from_pair(metrics: list[str], table: Table, init: Any, classes: NDArray[Any]) -> Start:
    """Given prototypes. They were meant in the given units, so those come first among equals."""
    pair = _given(init, classes, table.X.shape[1])
    return _best([Start(m, table, _in_metric(m, table, *pair)) for m in reversed(metrics)])


def from_fitted(metric: str, table: Table, fitted: Decider, medians: FloatArray | None) -> Start:
    """A fitted model as the start for a new table, which may reach beyond its bounds.

    If it helps, each class's prototypes move as far as its median has, from the old `medians`.
    """
    fresh = _in_metric(metric, table, fitted.prototypes, fitted.labels)
    if fresh.bounds is not None:
        both = np.vstack([fresh.bounds, fresh.bounds if fitted.bounds is None else fitted.bounds])
        scales = fresh.scales if fitted.scales is None else fitted.scales
        fitted = replace(fitted, bounds=np.array([both.min(0), both.max(0)]), scales=scales)
    shifts = 0.0 if medians is None else (table.medians - medians)[fitted.labels]
    moved = replace(fitted, prototypes=fitted.prototypes + shifts)
    return _best([Start(metric, table, fitted), Start(metric, table, moved)])


def _errors_leaving_one_out(start: Start) -> float:
    """A row is near the centre that it helped to make, which on a wide table flatters much. Were
    it left out of the n there, that centre would be n/(n − 1) times as far."""
    table, decider = start.table, start.decider
    Z, k = decider.scaled(table.X[table.sample]), table.k[table.sample]
    nearest, D = nearest_by_group(Z, decider.scaled_prototypes, decider.labels)
    own = k, np.arange(len(k))
    n = np.bincount(nearest[own])[nearest[own]]
    D[own] = np.where(n > 1, D[own] * (n / np.maximum(n - 1, 1)) ** 2, np.inf)
    D[own] *= 1 + 1e-6  # so that rounding does not decide the ties of whole-number features
    return float(table.weights(table.sample) @ (D.argmin(axis=0) != k))


def _best(options: list[Start]) -> Start:
    return min(options, key=lambda start: start.errors) if options[1:] else options[0]


def _given(init: Any, classes: NDArray[Any], n_features: int) -> tuple[FloatArray, IntArray]:
    """The prototypes of a pair (prototypes, labels), and their class indices."""
    if not isinstance(init, tuple | list) or len(init) != 2:
        raise ValueError(f"init must be 'kmeans' or a pair (prototypes, labels), not {init!r}")
    start, labels = as_labelled(*init)
    as_samples(start, n_features, "init's table of prototypes")
    index = {label: i for i, label in enumerate(classes.tolist())}
    if unknown := [label for label in labels.tolist() if label not in index]:
        raise ValueError(f"init has a prototype of class {unknown[0]!r}, which is not in y")
    if missing := sorted(index.keys() - set(labels.tolist())):
        raise ValueError(f"init has no prototype for class {', '.join(map(repr, missing))}")
    return start.copy(), np.array([index[label] for label in labels.tolist()])


def prototype_counts(counts: Any, classes: NDArray[Any]) -> IntArray:
    """`prototypes_per_class`, as a number for each class."""
    labels = classes.tolist()
    if not isinstance(counts, Mapping):
        counts = dict.fromkeys(labels, counts)
    if missing := [label for label in labels if label not in counts]:
        raise ValueError(f"prototypes_per_class has no number for class {missing[0]!r}")
    checked = [check_number("prototypes_per_class", counts[c], 1, whole=True) for c in labels]
    return np.array(checked, np.intp)
