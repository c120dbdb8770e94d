"""What LVQ and GPD share: the start, the run, the history, and the nearest-prototype decision."""

import warnings
from collections.abc import Collection, Iterator
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data
from tqdm import tqdm

from .._speed.many_rows import nearest_to_rows, winners_of_rows
from .._speed.search import read_only
from ..codebook import Codebook, make_codebook
from ..training import Step, Trainer, batches
from .checks import FloatArray, IntArray, as_samples, as_table, require_memory
from .kmeans import class_centres

_WIDEST = 1e60  # squared distances, and their squares, must stay within floating point
_QUIET_SECONDS = 2.0


class DivergenceWarning(UserWarning):
    """Training has driven prototypes far away from the data."""


class PrototypeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A sample gets the class of its nearest prototype. Subclasses say how prototypes learn."""

    prototypes_per_class: int
    epochs: int
    init: str | tuple[ArrayLike, ArrayLike]
    shuffle: bool
    history: int | Collection[int]
    progress: bool
    random_state: int | np.random.Generator | None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train from the start. If interrupted, the model keeps what it has learned so far."""
        check_number("prototypes_per_class", self.prototypes_per_class, 1, whole=True)
        check_number("epochs", self.epochs, 0, whole=True)
        samples, labels = check_X_y(X, y, dtype=np.float64, order="C", estimator=self)
        check_classification_targets(labels)
        samples, (classes, k) = read_only(samples), _encode(labels, "y")
        low, high = samples.min(axis=0), samples.max(axis=0)
        _check_extent(low, high)
        # Separate streams, so that the order of the samples does not depend on the start.
        seeds = np.random.default_rng(self.random_state).integers(2**63, size=2)
        scale = self._feature_scale(samples)
        start, start_classes = self._start(
            samples, k, classes, np.random.default_rng(seeds[0]), scale
        )
        trainer = self._trainer(make_codebook(start, start_classes), scale, samples)
        recorded = self._recorded_steps(int(self.epochs) * len(samples), trainer)
        # Nothing is set until all is checked, so a refused fit leaves an earlier one whole.
        validate_data(self, X, skip_check_array=True)
        self.classes_, self.prototype_labels_ = classes, classes[start_classes]
        self.initial_prototypes_ = start
        box = np.minimum(low, start.min(axis=0)), np.maximum(high, start.max(axis=0))

        def attempt(trainer: Trainer) -> None:
            rng = np.random.default_rng(seeds[1]) if self.shuffle else None
            try:
                self._train(trainer, samples, k, rng, recorded)
            finally:
                self._keep(trainer)
                self.strays_ = _outside(self.prototypes_, *box, diagonals=1.0)
            # Prototypes a little outside the data are often useful, but not if they do harm.
            drifted = _outside(self.prototypes_, *box, diagonals=0.25)
            if len(drifted) and not len(self.strays_):
                before, after = self._training_errors(samples, k, start_classes)
                if after > before:
                    self.strays_ = drifted

        attempt(trainer)
        for another in self._further_attempts(samples, k, start_classes):
            attempt(another)
        if len(self.strays_):
            warnings.warn(
                f"Training diverged: {len(self.strays_)} of {len(start)} prototypes left the "
                "data. Try fewer epochs, a lower learning_rate, or the default rule.",
                DivergenceWarning,
                stacklevel=2,
            )
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of the nearest prototype to each row of X."""
        winners = [self._nearest(rows) for rows in self._in_parts(X)]
        return np.asarray(self.prototype_labels_[np.concatenate(winners)])

    def decision_function(self, X: ArrayLike) -> FloatArray:
        """−Dᵢ, minus the squared distance to each class's nearest prototype: (rows, classes).

        For two classes it is D₀ − D₁, of shape (rows,), and positive for the second class.
        """
        D = np.vstack([self._by_class(rows)[1] for rows in self._in_parts(X)])
        return D[:, 0] - D[:, 1] if len(self.classes_) == 2 else np.negative(D, out=D)

    def step(self, x: ArrayLike, label: Any, prototypes: ArrayLike, labels: ArrayLike) -> Step:
        """One step by hand, at the full learning rate. It needs no fit, and changes nothing."""
        start, labels = _labelled(prototypes, labels)
        classes, start_classes = _encode(labels, "labels")
        sample = as_samples(x, start.shape[1], "x")
        if sample.ndim != 1:
            raise ValueError(f"x must be one sample, but has shape {sample.shape}")
        if label not in classes.tolist():
            raise ValueError(f"no prototype has the sample's label {label!r}")
        k = np.array([classes.tolist().index(label)])
        trainer = self._trainer(make_codebook(start, start_classes), np.ones(len(sample)))
        return trainer.record(read_only(sample[None]), k, 0, 0, 1, label)

    def _trainer(self, book: Codebook, scale: FloatArray, X: FloatArray | None = None) -> Trainer:
        """The rule and its settings, checked. A step by hand has no data X."""
        raise NotImplementedError

    def _further_attempts(self, X: FloatArray, k: IntArray, labels: IntArray) -> Iterator[Trainer]:
        """Trainers to start again with. Each is asked for once the one before has finished."""
        return iter(())

    def _training_errors(self, X: FloatArray, k: IntArray, labels: IntArray) -> tuple[int, int]:
        """Those of the start, by Euclidean distance, and those now. `labels` are class indices."""
        before, after = winners_of_rows(X, self.initial_prototypes_), self._nearest(X)
        return int(np.sum(labels[before] != k)), int(np.sum(labels[after] != k))

    def _feature_scale(self, X: FloatArray) -> FloatArray:
        """What each feature is multiplied by in the distance that training starts with."""
        return np.ones(X.shape[1])

    def _keep(self, trainer: Trainer) -> None:
        self.prototypes_ = trainer.book.prototypes.copy()

    def _nearest(self, X: FloatArray) -> IntArray:
        return winners_of_rows(*self._mapped(X, self.prototypes_, 0))

    def _mapped(self, X: FloatArray, m: FloatArray, k: int) -> tuple[FloatArray, FloatArray]:
        """Samples and prototypes in the space where class k's distance is Euclidean."""
        return X, m

    def _by_class(self, X: FloatArray) -> tuple[IntArray, FloatArray]:
        """Each class's nearest prototype and the squared distance to it: both (rows, classes)."""
        winners, distances = [], []
        for k, label in enumerate(self.classes_):
            members = np.flatnonzero(self.prototype_labels_ == label)
            nearest, D = nearest_to_rows(*self._mapped(X, self.prototypes_[members], k))
            winners.append(members[nearest])
            distances.append(D)
        return np.transpose(winners), np.transpose(distances)

    def _in_parts(self, X: ArrayLike) -> Iterator[FloatArray]:
        check_is_fitted(self, "prototypes_")
        samples = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        size = max(2**20 // max(samples.shape[1], len(self.classes_)), 1)
        return (samples[start : start + size] for start in range(0, len(samples), size))

    def _start(
        self,
        X: FloatArray,
        k: IntArray,
        classes: NDArray[Any],
        rng: np.random.Generator,
        scale: FloatArray,
    ) -> tuple[FloatArray, IntArray]:
        if isinstance(self.init, str) and self.init == "kmeans":
            return class_centres(X, k, self.prototypes_per_class, rng, scale)
        if not isinstance(self.init, tuple | list) or len(self.init) != 2:
            raise ValueError(
                f"init must be 'kmeans' or a pair (prototypes, labels), not {self.init!r}"
            )
        start, labels = _labelled(*self.init)
        as_samples(start, X.shape[1], "init's table of prototypes")
        index = {label: i for i, label in enumerate(classes.tolist())}
        if unknown := [label for label in labels.tolist() if label not in index]:
            raise ValueError(f"init has a prototype of class {unknown[0]!r}, which is not in y")
        if missing := sorted(index.keys() - set(labels.tolist())):
            raise ValueError(f"init has no prototype for class {', '.join(map(repr, missing))}")
        return start.copy(), np.array([index[label] for label in labels.tolist()])

    def _recorded_steps(self, T: int, trainer: Trainer) -> IntArray:
        """The numbers of the steps that go into the history, in order."""
        if isinstance(self.history, Collection):
            count = len(self.history)
        else:
            count = min(int(check_number("history", self.history, 0, whole=True)), T)
        matrices = 0 if trainer.omegas is None else trainer.omegas.size
        size = 3 * trainer.book.prototypes.size + matrices + 128  # 128 for Python's own objects
        require_memory(count * size, f"A history of {count:,} steps")
        if not isinstance(self.history, Collection):
            return np.linspace(0, T - 1, count).round().astype(np.intp)
        steps = [check_number("a step in history", t, 0, whole=True) for t in self.history]
        return np.unique(steps).astype(np.intp)

    def _train(
        self,
        trainer: Trainer,
        X: FloatArray,
        k: IntArray,
        rng: np.random.Generator | None,
        recorded: IntArray,
    ) -> None:
        T, self.n_steps_ = int(self.epochs) * len(X), 0
        self.history_: list[Step] = []
        trainer.run(X, k, k[:0], 0, T)  # compile now, so that the bar does not count the wait
        with tqdm(
            total=T,
            unit="step",
            unit_scale=True,
            leave=False,
            delay=_QUIET_SECONDS,
            disable=not self.progress,
        ) as bar:
            for rows in batches(len(X), int(self.epochs), trainer.batch_size, rng):
                first, done = self.n_steps_, 0
                low, high = np.searchsorted(recorded, [first, first + len(rows)])
                for i in (recorded[low:high] - first).tolist():
                    trainer.run(X, k, rows[done:i], first + done, T)
                    row, done = int(rows[i]), i + 1
                    label = self.classes_[k[row]]
                    self.history_.append(trainer.record(X, k, row, first + i, T, label))
                trainer.run(X, k, rows[done:], first + done, T)
                self.n_steps_ += len(rows)
                trainer.tidy()
                bar.update(len(rows))


def check_number(
    name: str, value: Any, low: float, high: float = np.inf, whole: bool = False
) -> float:
    """A parameter as a float, if it is a finite number from low to high."""
    if not (
        isinstance(value, Integral if whole else Real) and low <= float(value) <= high
    ) or np.isinf(float(value)):
        limits = f"≥ {low}" if high == np.inf else f"from {low} to {high}"
        kind = "whole" if whole else "finite"
        raise ValueError(f"{name} must be a {kind} number {limits}, not {value!r}")
    return float(value)


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def _labelled(prototypes: ArrayLike, labels: ArrayLike) -> tuple[FloatArray, NDArray[Any]]:
    prototypes, labels = as_table(prototypes, "prototypes"), np.asarray(labels)
    if labels.shape != (len(prototypes),):
        raise ValueError(f"there are {len(prototypes)} prototypes, but {labels.size} labels")
    return prototypes, labels


def _encode(labels: NDArray[Any], name: str) -> tuple[NDArray[Any], IntArray]:
    classes, indices = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"{name} holds only one class, {classes.tolist()[0]!r}; two are needed")
    return classes, indices


def _outside(m: FloatArray, low: FloatArray, high: FloatArray, diagonals: float) -> IntArray:
    """The prototypes that are farther from the box than so many of its diagonals, or are NaN."""
    gaps = np.hypot.reduce(np.abs(m - np.clip(m, low, high)), axis=1)
    return np.flatnonzero(~(gaps <= diagonals * np.hypot.reduce(high - low)))


def _check_extent(low: FloatArray, high: FloatArray) -> None:
    with np.errstate(over="ignore"):
        extent = (high - low).max()
    if extent > _WIDEST or 0 < extent < 1 / _WIDEST:
        raise ValueError(
            f"the widest feature of X spans {extent:.3g}; rescale X to span between "
            f"{1 / _WIDEST:g} and {_WIDEST:g}"
        )
