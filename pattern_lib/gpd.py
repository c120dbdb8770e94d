"""Generalized probabilistic descent as a scikit-learn classifier (notebook 08)."""

from collections.abc import Collection
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from ._engine.checks import FloatArray, IntArray, require_memory
from ._engine.prototype_classifier import PrototypeClassifier, check_choice, check_number
from ._speed.mapped_prototypes import map_prototypes, measure_learned, start_metric
from .codebook import Codebook
from .distance.misclassification import Form
from .gpd_rules import FORMS, Fence, Settings, gpd, gpd_with_metric
from .training import Trainer


class GPD(PrototypeClassifier):
    """Prototypes that descend a smooth count of the errors. docs/training.md has more.

    eta             η of equation 11; np.inf is equation 12, where only two prototypes move
    form            "ratio" has no units; "literal" and "difference" take plain gradient steps,
                    so their xi and learning_rate must suit the units of the data
    metric          "euclidean"; "learned": D = ‖Ω(x − m)‖²; "learned_per_class": an Ω for each
    xi              ξ, the steepness of the loss
    learning_rate   ε₀, which falls linearly to 0
    metric_rate     Ω's rate, as a multiple of the prototypes'

    The other parameters and the results are LVQ's. `omegas_` holds the learned matrices, with
    shape (1 or classes, features, features), or None. Ω′Ω is the Mahalanobis matrix.
    """

    def __init__(
        self,
        eta: float = np.inf,
        *,
        form: Form = "ratio",
        metric: str = "euclidean",
        xi: float = 5.0,
        prototypes_per_class: int = 3,
        learning_rate: float = 0.2,
        metric_rate: float = 0.2,
        epochs: int = 30,
        init: str | tuple[ArrayLike, ArrayLike] = "kmeans",
        shuffle: bool = True,
        history: int | Collection[int] = 0,
        progress: bool = True,
        random_state: int | np.random.Generator | None = 0,
    ) -> None:
        self.eta = eta
        self.form = form
        self.metric = metric
        self.xi = xi
        self.prototypes_per_class = prototypes_per_class
        self.learning_rate = learning_rate
        self.metric_rate = metric_rate
        self.epochs = epochs
        self.init = init
        self.shuffle = shuffle
        self.history = history
        self.progress = progress
        self.random_state = random_state

    def _trainer(self, book: Codebook, scale: FloatArray, X: FloatArray | None = None) -> Trainer:
        check_choice("form", self.form, FORMS)
        check_choice("metric", self.metric, ["euclidean", "learned", "learned_per_class"])
        if not (isinstance(self.eta, Real) and self.eta > 0):
            raise ValueError(f"eta must be a positive number (np.inf is allowed), not {self.eta!r}")
        if check_number("xi", self.xi, 0) == 0:
            raise ValueError("xi must be positive, not 0")
        rate = check_number("learning_rate", self.learning_rate, 0)
        n_classes = int(book.labels.max()) + 1
        settings = Settings(
            form=FORMS[self.form],
            eta=float(self.eta),
            xi=float(self.xi),
            winners=np.zeros(n_classes, np.intp),
            slopes=np.zeros(n_classes),
            fence=_fence(X if self.form == "ratio" else None, book.prototypes, scale),
            metric_rate=check_number("metric_rate", self.metric_rate, 0),
            metric=None,
        )
        if self.metric == "euclidean":
            return Trainer(gpd, book, rate, settings)

        n_matrices = 1 if self.metric == "learned" else n_classes
        require_memory(3 * n_matrices * len(scale) ** 2, "The learned matrices")
        metric = start_metric(np.tile(np.diag(scale), (n_matrices, 1, 1)), book)

        def tidy() -> None:
            # The ratio form is blind to a factor common to all matrices, which would drift to 0.
            if self.form == "ratio" and metric.columns.any():
                metric.columns[:] *= scale.max() / np.abs(metric.columns).max()
            map_prototypes(metric, book)

        settings = settings._replace(metric=metric)
        return Trainer(gpd_with_metric, book, rate, settings, measure_learned, metric.omegas, tidy)

    def _feature_scale(self, X: FloatArray) -> FloatArray:
        """A learned metric starts by standardising, and gives a constant feature no weight."""
        if self.metric == "euclidean":
            return super()._feature_scale(X)
        spread = np.array([(feature - feature[0]).std() for feature in X.T])
        return np.asarray(1 / np.where(spread > 0, spread, np.inf))

    def _keep(self, trainer: Trainer) -> None:
        super()._keep(trainer)
        self.omegas_ = None if trainer.omegas is None else trainer.omegas.copy()

    def _mapped(self, X: FloatArray, m: FloatArray, k: int) -> tuple[FloatArray, FloatArray]:
        if self.omegas_ is None:
            return X, m
        omega, origin = self.omegas_[k % len(self.omegas_)], self.initial_prototypes_[0]
        return (X - origin) @ omega.T, (m - origin) @ omega.T

    def _nearest(self, X: FloatArray) -> IntArray:
        if self.omegas_ is None or len(self.omegas_) == 1:
            return super()._nearest(X)
        winners, D = self._by_class(X)
        return np.asarray(winners[np.arange(len(X)), D.argmin(axis=1)])


def _fence(X: FloatArray | None, start: FloatArray, scale: FloatArray) -> Fence:
    """A ball about the mean that holds X and the start with room to spare; without X, no limit."""
    if X is None:
        return Fence(np.zeros(len(scale)), scale, np.inf)
    centre = X.mean(axis=0)
    parts = [start, *np.array_split(X, min(X.size // 2**16 + 1, len(X)))]
    farthest = max(np.square((part - centre) * scale).sum(axis=1).max() for part in parts)
    return Fence(centre, scale, 1.2**2 * float(farthest))
