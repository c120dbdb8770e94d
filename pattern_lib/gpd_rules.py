"""The GPD step (notebook 08): down the gradient of ℓ(d_k), for the sample x of class k.

The chain is m → D = ‖x − m‖² → d_k → ℓ. A step works on the `winners`: the nearest prototype of
class k, then the nearest rival, then the nearest of each other class unless η = ∞.
"""

from typing import Any, NamedTuple

import numpy as np

from ._engine.checks import FloatArray, IntArray
from ._speed.mapped_prototypes import map_difference, pull_image, squeeze
from ._speed.search import nearest_of_each_class, right_and_wrong
from .codebook import Codebook, compilable, pull

LITERAL, RATIO, DIFFERENCE = range(3)
FORMS = {"literal": LITERAL, "ratio": RATIO, "difference": DIFFERENCE}

_ON_A_PROTOTYPE = 1e-150  # a smaller D would overflow as 1/D²


class Settings(NamedTuple):
    form: int
    eta: float
    xi: float
    metric_rate: float
    metric: Any  # a learned Metric, or None
    centre: FloatArray  # of a ball that holds the data
    squared_radius: float
    # Compiled code makes no arrays, so these hold a step's results.
    best: IntArray  # the nearest prototype of each class
    winners: IntArray
    shares: FloatArray
    slopes: FloatArray
    loss: FloatArray


@compilable
def gpd(x: FloatArray, k: int, book: Codebook, rate: float, settings: Settings) -> None:
    """m ← m − ε ∂ℓ/∂m, where ∂ℓ/∂m = ℓ′ · ∂d_k/∂D · −2(x − m)."""
    winners, slopes = settings.winners, settings.slopes  # the next two lines fill these
    find_winners(k, book, winners, settings)  # the right prototype, then the rivals
    d_k = measure_and_slopes(book.D, winners, slopes, settings)  # slopes are ∂d_k/∂D
    loss = settings.loss[0] = 1 / (1 + np.exp(-settings.xi * d_k))
    loss_slope = settings.xi * loss * (1 - loss)  # ℓ′
    epsilon = bounded(rate, slopes, settings)
    for i, winner in enumerate(winners[: free_to_move(book, settings)]):
        pull(book.prototypes[winner], x, 2 * epsilon * loss_slope * slopes[i])


@compilable
def gpd_with_metric(x: FloatArray, k: int, book: Codebook, rate: float, settings: Settings) -> None:
    """The same step, and one for Ω, both down the gradient in the space that Ω maps to.

    There, with z = Ω(x − m), the gradient of D = z′z is −2z for the prototype and 2zz′ for Ω.
    """
    winners, slopes, metric = settings.winners, settings.slopes, settings.metric
    find_winners(k, book, winners, settings)
    d_k = measure_and_slopes(book.D, winners, slopes, settings)
    loss = settings.loss[0] = 1 / (1 + np.exp(-settings.xi * d_k))
    loss_slope = settings.xi * loss * (1 - loss)
    epsilon = bounded(rate, slopes, settings)
    for i, winner in enumerate(winners):
        map_difference(metric, winner, metric.z[i])
    for i, winner in enumerate(winners[: free_to_move(book, settings)]):
        pull(book.prototypes[winner], x, 2 * epsilon * loss_slope * slopes[i])
        pull_image(metric, winner, 2 * epsilon * loss_slope * slopes[i])
    # The ratio form's zz′/D has no units, so 2/ξ is enough to bound its step for Ω.
    epsilon = rate * settings.metric_rate * (2 / settings.xi if settings.form == RATIO else 1)
    for i, winner in enumerate(winners):
        squeeze(metric, metric.owners[winner], metric.z[i], 2 * epsilon * loss_slope * slopes[i])


@compilable
def latest_loss(k: int, book: Codebook, settings: Settings) -> float:
    return float(settings.loss[0])


@compilable
def find_winners(k: int, book: Codebook, winners: IntArray, settings: Settings) -> None:
    winners[0], winners[1] = right_and_wrong(book.D, book.labels, k)
    if len(winners) > 2:
        n = 2
        nearest_of_each_class(book.D, book.labels, settings.best)
        for i, best in enumerate(settings.best):
            if i != k and i != book.labels[winners[1]] and n < len(winners):
                winners[n], n = best, n + 1


@compilable
def measure_and_slopes(
    D: FloatArray, winners: IntArray, slopes: FloatArray, settings: Settings
) -> float:
    """Return d_k, and fill in ∂d_k/∂D for each winner: the table of section 8.2."""
    D_k, D_j, p = D[winners[0]], D[winners[1]], settings.shares
    if settings.form != DIFFERENCE and min(D_k, D_j) < _ON_A_PROTOTYPE:
        slopes.fill(0.0)  # g is infinite, and the loss is flat
        return 0.0 if D_k == D_j else float(np.sign(D_k - D_j) * np.inf)
    shortfall = shares_and_shortfall(D, winners, p, settings)
    if settings.form == DIFFERENCE:
        slopes[0] = 1.0
        for i in range(1, len(winners)):
            slopes[i] = -p[i]
        return float(D_k - D_j + shortfall)
    if settings.form == RATIO:
        slopes[0] = 1 / D_k
        for i in range(1, len(winners)):
            slopes[i] = -p[i] / D[winners[i]]
        return float(np.log(D_k / D_j) + shortfall)
    rivals_term, slopes[0] = np.exp(shortfall) / D_j, 1 / D_k**2
    for i in range(1, len(winners)):
        slopes[i] = -rivals_term * p[i] / D[winners[i]]
    return float(-1 / D_k + rivals_term)


@compilable
def shares_and_shortfall(
    D: FloatArray, winners: IntArray, p: FloatArray, settings: Settings
) -> float:
    """Fill in pᵢ = gᵢ^η / Σ g^η. Return (1/η) ln mean (gᵢ/g_max)^η, which is never
    positive: how far the rivals' term falls short of g_max, on the scale of η's exponent."""
    eta, D_j = settings.eta, D[winners[1]]
    p[1] = total = 1.0
    if len(winners) == 2:
        return 0.0
    for i in range(2, len(winners)):
        D_i = D[winners[i]]
        p[i] = np.exp(eta * (D_j - D_i)) if settings.form == DIFFERENCE else (D_j / D_i) ** eta
        total += p[i]
    for i in range(1, len(winners)):
        p[i] /= total
    return float(np.log(total / (len(winners) - 1)) / eta)


@compilable
def bounded(rate: float, slopes: FloatArray, settings: Settings) -> float:
    """ε. The ratio form scales the rate by 4/(ξ Σ |slope|), which frees its step of units: the
    pulls then add up to 2 · rate at most."""
    total = 0.0
    for slope in slopes:
        total += abs(slope)
    return 4 * rate / (settings.xi * total) if settings.form == RATIO and total else rate


@compilable
def free_to_move(book: Codebook, settings: Settings) -> int:
    """How many winners move: all, or only the right one if the nearest rival has left the data.

    From far away every sample has ℓ = ½. So where half the samples are misclassified, the ratio
    form's gradient alone would carry all the prototypes off.
    """
    m, D = book.prototypes[settings.winners[1]], 0.0
    for j in range(len(m)):
        D += (m[j] - settings.centre[j]) ** 2
    return 1 if settings.form == RATIO and settings.squared_radius < D else len(settings.winners)
