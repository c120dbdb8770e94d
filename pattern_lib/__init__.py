"""The mathematics of the notebooks. Rows are samples, and class indices count from 0."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .decision import UNDECIDED, decide, decide_among
from .discriminants import best_matching, class_discriminants, class_distances
from .generalized import GeneralizedFunction
from .hyperplane import Hyperplane, augment
from .measures import amari_misclassification, misclassification, rival_shares, sigmoid_loss
from .polynomial import Polynomial, count_weights, fit_polynomial, monomials, polynomial_features

if TYPE_CHECKING:
    pass

# These stand on scikit-learn, numba or pandas, which take a second to load: the first figure
# of a notebook should not wait for them.
_LAZY: dict[str, str] = {}

__all__ = [
    "UNDECIDED",
    "GeneralizedFunction",
    "Hyperplane",
    "Polynomial",
    "amari_misclassification",
    "augment",
    "best_matching",
    "class_discriminants",
    "class_distances",
    "count_weights",
    "decide",
    "decide_among",
    "fit_polynomial",
    "misclassification",
    "monomials",
    "polynomial_features",
    "rival_shares",
    "sigmoid_loss",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
