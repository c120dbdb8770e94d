"""The mathematics of the notebooks. Rows are samples, and class indices count from 0."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._engine.interrupts import uninterrupted
from .distance.covariance import (
    correlation_matrix,
    covariance_matrix,
    covariance_rank,
    pooled_covariance,
    principal_axes,
    standardise,
    whitening_matrix,
)
from .distance.discriminants import best_matching, class_discriminants, class_distances
from .distance.metrics import are_nearest, decide_nearest, distances
from .distance.misclassification import (
    amari_misclassification,
    misclassification,
    rival_shares,
    sigmoid_loss,
)
from .linear.generalized import GeneralizedFunction
from .linear.hyperplane import Hyperplane, augment
from .linear.polynomial import (
    Polynomial,
    count_weights,
    fit_polynomial,
    monomials,
    polynomial_features,
)
from .linear.separability import (
    Separation,
    cover_count,
    separable_labellings,
    separate,
    separate_absolutely,
    separate_by_largest,
    separate_pairwise,
)
from .linear.thresholds import UNDECIDED, decide, decide_among

if TYPE_CHECKING:
    from ._engine.prototype_classifier import DivergenceWarning
    from .datasets.reader.tables import read_table
    from .gpd import GPD
    from .lvq import LVQ
    from .minimum_distance import MinimumDistanceClassifier

# These stand on scikit-learn, numba or pandas, which take a second to load: the first figure
# of a notebook should not wait for them.
_LAZY = {
    "DivergenceWarning": "._engine.prototype_classifier",
    "GPD": ".gpd",
    "LVQ": ".lvq",
    "MinimumDistanceClassifier": ".minimum_distance",
    "read_table": ".datasets.reader.tables",
}

# Pickles of version 1 look for these modules, which held their classes, at the top of the package.
for _name in "generalized", "hyperplane", "polynomial", "separability":
    sys.modules[f"{__name__}.{_name}"] = import_module(f".linear.{_name}", __name__)

__all__ = [
    "GPD",
    "LVQ",
    "UNDECIDED",
    "DivergenceWarning",
    "GeneralizedFunction",
    "Hyperplane",
    "MinimumDistanceClassifier",
    "Polynomial",
    "Separation",
    "amari_misclassification",
    "are_nearest",
    "augment",
    "best_matching",
    "class_discriminants",
    "class_distances",
    "correlation_matrix",
    "count_weights",
    "covariance_matrix",
    "covariance_rank",
    "cover_count",
    "decide",
    "decide_among",
    "decide_nearest",
    "distances",
    "fit_polynomial",
    "misclassification",
    "monomials",
    "polynomial_features",
    "pooled_covariance",
    "principal_axes",
    "read_table",
    "rival_shares",
    "separable_labellings",
    "separate",
    "separate_absolutely",
    "separate_by_largest",
    "separate_pairwise",
    "sigmoid_loss",
    "standardise",
    "whitening_matrix",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with uninterrupted():
        return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
