"""Measures of misclassification: equations 11 and 12, Amari's, and the loss (notebook 07).

g has shape (..., M), with one discriminant for each class. k is the index of the true class:
one for all rows, or one for each row. Discriminants that are infinite together (or, in the
ratio form, zero together) count as equal, and the result is the limit as they move together.
"""

from typing import Literal

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .._engine.checks import FloatArray, IntArray

Form = Literal["literal", "ratio", "difference"]


def misclassification(
    g: ArrayLike, k: ArrayLike, eta: float = 2.0, form: Form = "literal"
) -> FloatArray:
    """d_k: how far the rival classes are ahead of the true one. eta=np.inf is equation 12.

    literal      −g_k + [mean of gᵢ^η over the rivals]^(1/η), equation 11
    ratio        −ln g_k + ln of the same rivals' term: the same sign, and no units
    difference   −g_k + (1/η) ln [mean of exp(η gᵢ)], for a g of any sign, such as −distance²
    """
    own, top, gaps, _ = _split(g, k, form)
    shortfall = _soft_maximum(gaps, eta)
    if form == "difference":
        return _minus(top, own) + shortfall
    if form == "ratio":
        with np.errstate(divide="ignore"):
            return _minus(np.log(top), np.log(own)) + shortfall
    with np.errstate(invalid="ignore"):
        d: FloatArray = top * np.exp(shortfall) - own
    if np.isfinite(top).all():
        return d
    # Where a rival is infinite it wins, unless g_k is infinite too: then the mean decides.
    limit = np.where(np.isinf(own), np.where(shortfall == 0, 0.0, -np.inf), np.inf)
    return np.where(np.isinf(top), limit, d)[()]


def rival_shares(
    g: ArrayLike, k: ArrayLike, eta: float = 2.0, form: Form = "literal"
) -> FloatArray:
    """pᵢ = gᵢ^η / Σ g^η over the rivals, and 0 for the true class: who has a say in d_k.

    In the difference form exp(η gᵢ) stands for gᵢ^η. Rivals that tie share equally.
    """
    _, _, gaps, true = _split(g, k, form)
    _check_eta(eta)
    with np.errstate(invalid="ignore", over="ignore"):
        powers = np.where(gaps == 0, 1.0, np.exp(eta * gaps))
    powers.put(true, 0.0)
    shares: FloatArray = powers / powers.sum(axis=0)
    return np.moveaxis(shares, 0, -1)


def amari_misclassification(g: ArrayLike, k: ArrayLike) -> FloatArray:
    """The mean of gᵢ − g_k over the confusing classes (gᵢ > g_k), and 0 when there are none."""
    g, own, _ = _by_class(g, k)
    leads = np.maximum(_minus(g, own), 0.0)
    result: FloatArray = leads.sum(axis=0) / np.maximum(np.count_nonzero(leads, axis=0), 1)
    return result


def sigmoid_loss(d: ArrayLike, xi: float = 1.0) -> FloatArray:
    """ℓ = 1 / (1 + exp(−ξd)): a smooth count of one error, which is ½ at d = 0."""
    if not 0 < xi < np.inf:
        raise ValueError(f"xi must be a positive, finite number, not {xi}")
    with np.errstate(over="ignore"):
        loss: FloatArray = scipy.special.expit(xi * np.asarray(d, dtype=float))
    return loss


def _soft_maximum(gaps: FloatArray, eta: float) -> FloatArray:
    """(1/η) ln mean exp(η · gap). No gap is above 0, so nothing overflows at large η, and
    expm1 and log1p keep the digits that exp and log would lose at small η. Overwrites the gaps."""
    _check_eta(eta)
    if eta == np.inf:
        return np.zeros(gaps.shape[1:])
    with np.errstate(over="ignore"):
        gaps *= eta
        mean = np.expm1(gaps, out=gaps).sum(axis=0) / (len(gaps) - 1)
        result: FloatArray = np.log1p(mean) / eta
    return result


def _split(
    g: ArrayLike, k: ArrayLike, form: Form
) -> tuple[FloatArray, FloatArray, FloatArray, IntArray]:
    """g_k, the best rival's g, each rival's gap to it, and the true class's place among the gaps.

    The true class has the gap 0, which adds nothing to a sum of expm1.
    """
    if form not in ("literal", "ratio", "difference"):
        raise ValueError(f"form must be 'literal', 'ratio' or 'difference', not {form!r}")
    g, own, true = _by_class(g, k)
    if form != "difference" and g.min(initial=0.0) < 0:
        raise ValueError(
            f"g holds the negative value {g.min():g}, but equation 11 needs g ≥ 0; "
            "form='difference' takes discriminants of any sign"
        )
    g.put(true, -np.inf)
    top = g.max(axis=0)
    g.put(true, top)
    with np.errstate(divide="ignore", invalid="ignore"):
        g, best = (g, top) if form == "difference" else (np.log(g, out=g), np.log(top))
        g -= best
    if not np.isfinite(best).all():
        g[np.isnan(g)] = 0.0  # Equal infinities cancel.
    return own, top, g, true


def _by_class(g: ArrayLike, k: ArrayLike) -> tuple[FloatArray, FloatArray, IntArray]:
    """A copy of g with the classes first (NumPy sums whole rows far faster than short ones),
    g_k, and the flat indices of g_k in that copy."""
    g, k = np.asarray(g, dtype=float), np.asarray(k)
    if g.ndim == 0 or g.shape[-1] < 2:
        raise ValueError(f"g needs two or more classes along its last axis, not shape {g.shape}")
    if np.isnan(g.max(initial=0.0)):
        raise ValueError("g holds NaN")
    if k.shape not in [(), g.shape[:-1]]:
        raise ValueError(f"k has shape {k.shape}, but g has rows of shape {g.shape[:-1]}")
    if k.size and (k.dtype.kind not in "iu" or k.min() < 0 or k.max() >= g.shape[-1]):
        raise ValueError(f"k must hold class indices, whole numbers from 0 to {g.shape[-1] - 1}")
    g = g.transpose(-1, *range(g.ndim - 1)).copy()
    true = k.astype(np.intp) * g[0].size + np.arange(g[0].size).reshape(g.shape[1:])
    return g, g.take(true), true


def _minus(a: FloatArray, b: FloatArray) -> FloatArray:
    """a − b, where equal infinities cancel."""
    with np.errstate(invalid="ignore"):
        return np.where(a == b, 0.0, a - b)


def _check_eta(eta: float) -> None:
    if np.ndim(eta) != 0 or not eta > 0:
        raise ValueError(f"eta must be one positive number (np.inf is allowed), not {eta}")
