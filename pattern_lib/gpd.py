"""Generalized probabilistic descent as a scikit-learn classifier (notebook 08)."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import TransformerMixin
from sklearn.utils import Tags, TransformerTags
from sklearn.utils.metaestimators import available_if

from ._engine.checks import FloatArray, check_choice, check_eta, check_number
from ._engine.decider import Decider
from ._engine.fitting import Ball, Fit
from ._engine.prototype_classifier import PrototypeClassifier
from ._engine.rehearsal import Recipe
from ._engine.starts import LEARNED
from ._engine.trainer import Trainer
from ._speed.mapped_prototypes import map_prototypes, measure_learned, start_metric
from .codebook import measure_euclidean
from .distance.covariance import principal_axes
from .distance.misclassification import Form
from .gpd_rules import FORMS, Settings, gpd, gpd_with_metric, latest_loss


class GPD(TransformerMixin, PrototypeClassifier):  # type: ignore[misc]
    """Prototypes that descend a smooth count of the errors. docs/training.md has more.

    eta             η of equation 11; np.inf is equation 12, where only two prototypes move
    form            "ratio" has no units; "literal" and "difference" take plain gradient steps,
                    so their xi and learning_rate must suit the units of the data
    metric          any of LVQ's, where "auto" is "euclidean" for the forms that have units;
                    "learned": D = ‖Ω(x − m)‖²; "learned_per_class": an Ω for each
    xi              ξ, the steepness of the loss
    learning_rate   ε₀, which falls linearly to 0
    metric_rate     Ω's rate, as a multiple of the prototypes'

    The other parameters and the results are LVQ's. `omegas_` holds the learned matrices, with
    shape (1 or classes, features, features), or None. Ω′Ω is the Mahalanobis matrix. A learned
    metric also has `feature_importances_` and `transform`.
    """

    def __init__(
        self,
        eta: float = np.inf,
        *,
        form: Form = "ratio",
        metric: str = "auto",
        xi: float = 5.0,
        prototypes_per_class: int | Mapping[Any, int] = 3,
        learning_rate: float = 0.2,
        metric_rate: float = 0.2,
        epochs: int = 30,
        init: str | tuple[ArrayLike, ArrayLike] = "kmeans",
        shuffle: bool = True,
        class_weight: str | Mapping[Any, float] | None = None,
        warm_start: bool = False,
        rehearse: bool = True,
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
        self.class_weight = class_weight
        self.warm_start = warm_start
        self.rehearse = rehearse
        self.history = history
        self.progress = progress
        self.random_state = random_state

    @property
    def feature_importances_(self) -> FloatArray:
        """Each feature's share of diag(Ω′Ω), once the features are standardised."""
        weights = self._standard_metric().diagonal()
        return np.asarray(weights / (weights.sum() or 1.0))

    def transform(self, X: ArrayLike) -> FloatArray:
        """The rows in a space where the learned distance is Euclidean, weightiest axis first.

        With a matrix for each class, that distance is their mean.
        """
        rows = self._rows(X)
        weights, axes = principal_axes(self._standard_metric())
        spreads = np.where(self.spreads_ > 0, self.spreads_, np.inf)
        return np.asarray(
            (rows.clip(*np.asarray(self.bounds_)) - self.centre_) / spreads @ axes.T * weights**0.5
        )

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        return np.array([f"gpd{j}" for j in range(len(self._standard_metric()))], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags() if self.metric in LEARNED else None
        return tags

    def _standard_metric(self) -> FloatArray:
        """The mean Ω′Ω for standardised features."""
        if getattr(self, "omegas_", None) is None or not hasattr(self, "spreads_"):
            raise AttributeError("this needs a learned metric: fit GPD(metric='learned') first")
        omegas = self.omegas_ * self.spreads_
        return np.asarray((omegas.mT @ omegas).mean(axis=0))

    def _metrics(self) -> list[str]:
        check_choice("metric", self.metric, ["auto", "euclidean", "clipped", "scaled", *LEARNED])
        if self.metric != "auto":
            return [self.metric]
        return ["scaled", "clipped"] if self.form == "ratio" else ["euclidean"]

    def _recipes(self) -> list[Recipe]:
        return [{"learning_rate": check_number("learning_rate", self.learning_rate, 0)}]

    def _trainer(self, recipe: Recipe, start: Decider, ball: Callable[[], Ball]) -> Trainer:
        check_choice("form", self.form, FORMS)
        check_eta(self.eta)
        if check_number("xi", self.xi, 0) == 0:
            raise ValueError("xi must be positive, not 0")
        book, rate = start.codebook(), recipe["learning_rate"]
        metric = None if start.omegas is None else start_metric(start.scaled_omegas, book)
        n_winners = 2 if self.eta == np.inf else len(start.handicaps)
        settings = Settings(
            FORMS[self.form],
            float(self.eta),
            float(self.xi),
            check_number("metric_rate", self.metric_rate, 0),
            metric,
            *ball(),
            best=np.zeros(len(start.handicaps), np.intp),
            winners=np.zeros(n_winners, np.intp),
            shares=np.zeros(n_winners),
            slopes=np.zeros(n_winners),
            loss=np.zeros(1),
        )
        if metric is None:
            return Trainer(start, gpd, book, rate, settings, measure_euclidean, latest_loss)
        size = np.abs(metric.columns).max()

        def tidy() -> None:
            # The ratio form is blind to a factor common to all matrices, which would drift to 0.
            if self.form == "ratio" and metric.columns.any():
                metric.columns[:] *= size / np.abs(metric.columns).max()
            map_prototypes(metric, book)

        learned = measure_learned, latest_loss, metric.omegas, tidy
        return Trainer(start, gpd_with_metric, book, rate, settings, *learned)

    def _keep(self, fit: Fit) -> None:
        super()._keep(fit)
        if self.omegas_ is not None:
            rows = fit.table.tamed(fit.table.sample)
            self.centre_, self.spreads_ = rows.mean(axis=0), (rows - rows[0]).std(axis=0)


# Only a learned metric transforms. As a decorator this would be lost in scikit-learn's own wrapper.
for _name in "transform", "fit_transform", "get_feature_names_out":
    setattr(GPD, _name, available_if(lambda self: self.metric in LEARNED)(getattr(GPD, _name)))
