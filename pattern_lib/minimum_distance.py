"""The minimum-distance classifier: the class with the nearest mean wins (notebooks 04 and 05)."""

from typing import Any, Literal, Self

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ._engine.checks import FloatArray, check_choice
from .distance.covariance import (
    covariance_matrix,
    covariance_rank,
    log_determinant,
    pooled_covariance,
    whitening_matrix,
)
from .distance.metrics import Metric, are_nearest, check_metric, distances, whitened_distances


class MinimumDistanceClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Give each sample to the class with the nearest mean; a tie goes to the first class.

    metric       any of `distances`, with its p and r
    covariance   for "mahalanobis": "pooled" gives linear boundaries, "per_class" quadratic ones
    bayes        for "mahalanobis": adds ln det Cᵢ − 2 ln P(ωᵢ) to each squared distance. That is
                 Bayes's rule for Gaussian classes, known as LDA if pooled and QDA if per class

    Mahalanobis distances are measured in the subspace that the training data span, so a constant
    or redundant column changes nothing. With `bayes`, covariances divide by n, which is the most
    likely estimate and scikit-learn's, and the priors are the classes' shares of the rows.

    Fitting sets `classes_` and `means_`, and for "mahalanobis" `covariances_` and `whitenings_`,
    with one matrix for each class, and `offsets_`, which `bayes` adds.
    """

    bayes = False  # for a model that version 1 pickled

    def __init__(
        self,
        metric: Metric = "euclidean",
        *,
        covariance: Literal["pooled", "per_class"] = "pooled",
        bayes: bool = False,
        p: float | None = None,
        r: float | None = None,
    ) -> None:
        self.metric = metric
        self.covariance = covariance
        self.bayes = bayes
        self.p = p
        self.r = r

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Estimate each class's mean, and the covariances if the metric needs them."""
        check_choice("covariance", self.covariance, ["pooled", "per_class"])
        if self.bayes and self.metric != "mahalanobis":
            raise ValueError(f"bayes=True needs metric='mahalanobis', not {self.metric!r}")
        check_metric(self.metric, p=self.p, r=self.r)
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        classes, k = np.unique(labels, return_inverse=True)
        members = [rows[k == i] for i in range(len(classes))]
        if self.metric == "mahalanobis":
            self.covariances_, self.whitenings_ = self._whiten(members, classes.tolist())
            self.offsets_ = self._to_bayes(members) if self.bayes else np.zeros(len(classes))
        self.classes_: NDArray[Any] = classes
        self.means_ = np.array([own[0] + (own - own[0]).mean(axis=0) for own in members])
        return self

    def distances(self, X: ArrayLike) -> FloatArray:
        """The distance from each row of X to each class's mean: shape (rows, classes)."""
        return self._distances(X, self.r)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of the nearest mean, for each row of X."""
        nearest = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[nearest])

    def decision_function(self, X: ArrayLike) -> FloatArray:
        """Minus each class's distance, or with `bayes` its −(distance² + offset)/2.

        For two classes it is the second's score less the first's, of shape (rows,).
        """
        g = self._scores(X)
        return g[:, 1] - g[:, 0] if len(self.classes_) == 2 else g

    @available_if(lambda self: self.bayes)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """The posterior probability of each class, if the classes are Gaussian."""
        return np.asarray(scipy.special.softmax(self._scores(X), axis=1))

    def _scores(self, X: ArrayLike) -> FloatArray:
        # No root 1/r changes which mean is nearest, and this one cannot overflow.
        D = self._distances(X, max(self.p or 1.0, 1.0) if self.metric == "power" else None)
        D = (D**2 + self.offsets_) / 2 if self.bayes else D
        return -np.where(are_nearest(D), D.min(axis=1, keepdims=True), D)

    def _to_bayes(self, members: list[FloatArray]) -> FloatArray:
        """Make the covariances divide by n, and return ln det Cᵢ − 2 ln P(ωᵢ) for each class."""
        sizes = np.array([len(own) for own in members])
        pooled = self.covariance == "pooled"
        shrink = np.reshape(1 - (1 / sizes.mean() if pooled else 1 / sizes), (-1, 1, 1))
        self.covariances_ = self.covariances_ * shrink
        self.whitenings_ = self.whitenings_ / np.sqrt(shrink)
        # Each determinant is taken beside the first, so that a redundant column cancels.
        first, W = self.covariances_[0], self.whitenings_[0]
        rank = covariance_rank(first)
        ratios = np.linalg.eigvalsh(W @ self.covariances_ @ W.T)[:, len(W) - rank :]
        log_determinants = log_determinant(first) + np.log(ratios).sum(axis=1)
        return np.asarray(log_determinants - 2 * np.log(sizes / sizes.sum()))

    def _distances(self, X: ArrayLike, r: float | None) -> FloatArray:
        check_is_fitted(self, "means_")
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        if self.metric != "mahalanobis":
            return distances(rows, self.means_, self.metric, p=self.p, r=r)
        if self.covariance == "pooled":
            return whitened_distances(rows, self.means_, self.whitenings_[0])
        pairs = zip(self.means_, self.whitenings_, strict=True)
        return np.hstack([whitened_distances(rows, m[None], W) for m, W in pairs])

    def _whiten(self, members: list[FloatArray], labels: list[Any]) -> tuple[FloatArray, ...]:
        """Each class's covariance and whitening matrix."""
        pooled = pooled_covariance(members)
        # Classes that lie far apart can hide, in the total, a direction that the pool shows.
        rank = max(covariance_rank(covariance_matrix(np.vstack(members))), covariance_rank(pooled))
        if self.covariance == "pooled":
            matrices = _whiten_within(members, rank, "the pool of all classes")
            return tuple(np.broadcast_to(A, (len(members), *A.shape)) for A in matrices)
        pairs = [
            _whiten_within([own], rank, f"class {label!r}")
            for own, label in zip(members, labels, strict=True)
        ]
        return tuple(np.stack(pairs, axis=1))


def _whiten_within(tables: list[FloatArray], rank: int, name: str) -> tuple[FloatArray, FloatArray]:
    """The tables' covariance and its whitening, if they vary in all the data's dimensions."""
    n_rows, needed = sum(map(len, tables)), rank + len(tables)
    if n_rows < needed:
        raise np.linalg.LinAlgError(
            f"{name} has too few rows for a covariance that is not singular: {n_rows}, where "
            f"{rank} dimensions need {needed}. Use fewer features, more rows or another metric"
        )
    C = pooled_covariance(tables)
    try:
        return C, whitening_matrix(C, rank)
    except np.linalg.LinAlgError as error:
        raise np.linalg.LinAlgError(f"within {name}, {error}") from None
