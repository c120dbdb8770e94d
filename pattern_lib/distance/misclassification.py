"""Measures of misclassification: equations 11 and 12, Amari's, and the loss (notebook 07).

g has shape (..., M), with one discriminant for each class. k is the index of the true class:
one for all rows, or one for each row. Discriminants that are infinite together (or, in the
ratio form, zero together) count as equal, and the result is the limit as they move together.
"""

from typing import Literal

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .._engine.checks import FloatArray
from .._engine.limits import check_measure, gaps, minus, true_and_rivals, with_limits

Form = Literal["literal", "ratio", "difference"]


@with_limits
def misclassification(
    g: ArrayLike, k: ArrayLike, eta: float = 2.0, form: Form = "literal"
) -> FloatArray:
    """d_k: how far the rival classes are ahead of the true one.

    literal      −g_k + [mean of gᵢ^η over the rivals]^(1/η)
    ratio        −ln g_k + ln of the same rivals' term
    difference   −g_k + (1/η) ln [mean of exp(η gᵢ)], for a g of any sign
    """
    g_k, rivals = true_and_rivals(g, k)
    g_max = rivals.max(axis=0)
    if eta == np.inf:  # equation 12
        rivals_term = g_max
    elif form == "difference":
        rivals_term = g_max + np.log(np.mean(np.exp(eta * (rivals - g_max)), axis=0)) / eta
    else:  # equation 11
        rivals_term = g_max * np.mean((rivals / g_max) ** eta, axis=0) ** (1 / eta)
    d: FloatArray = -np.log(g_k) + np.log(rivals_term) if form == "ratio" else -g_k + rivals_term
    return d


def rival_shares(
    g: ArrayLike, k: ArrayLike, eta: float = 2.0, form: Form = "literal"
) -> FloatArray:
    """pᵢ = gᵢ^η / Σ g^η over the rivals, and 0 for the true class: who has a say in d_k.

    In the difference form exp(η gᵢ) stands for gᵢ^η. Rivals that tie share equally.
    """
    check_measure(g, eta, form)
    _, rivals = true_and_rivals(g, k)
    with np.errstate(all="ignore"):
        behind = gaps(rivals, form)
        powers = np.where(behind == 0, 1.0, np.exp(eta * behind))  # (gᵢ/g_max)^η
    shares = np.zeros_like(g, dtype=float)
    is_rival = np.arange(shares.shape[-1]) != np.broadcast_to(k, shares.shape[:-1])[..., None]
    shares[is_rival] = np.moveaxis(powers / powers.sum(axis=0), 0, -1).ravel()
    return shares


def amari_misclassification(g: ArrayLike, k: ArrayLike) -> FloatArray:
    """The mean of gᵢ − g_k over the confusing classes (gᵢ > g_k), and 0 when there are none."""
    g_k, rivals = true_and_rivals(g, k)
    leads = np.maximum(minus(rivals, g_k), 0.0)
    result: FloatArray = leads.sum(axis=0) / np.maximum(np.count_nonzero(leads, axis=0), 1)
    return result


def sigmoid_loss(d: ArrayLike, xi: float = 1.0) -> FloatArray:
    """ℓ = 1 / (1 + exp(−ξd)): a smooth count of one error, which is ½ at d = 0."""
    if not 0 < xi < np.inf:
        raise ValueError(f"xi must be a positive, finite number, not {xi}")
    with np.errstate(over="ignore"):
        loss: FloatArray = scipy.special.expit(xi * np.asarray(d, dtype=float))
    return loss
