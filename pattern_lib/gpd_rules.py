"""The GPD step (notebook 08): down the gradient of ℓ(d_k), for the sample x of class k.

The chain is m → D = ‖x − m‖² → d_k → ℓ, with ∂D/∂m = −2(x − m) and ℓ′ = ξ ℓ(1 − ℓ).
"""

from math import exp, inf, log
from typing import Any, NamedTuple

from ._engine.checks import FloatArray, IntArray
from ._speed.compiling import compilable
from ._speed.mapped_prototypes import squeeze
from ._speed.search import nearest, nearest_of_each_class
from .codebook import Codebook, pull

LITERAL, RATIO, DIFFERENCE = range(3)
FORMS = {"literal": LITERAL, "ratio": RATIO, "difference": DIFFERENCE}

_ON_A_PROTOTYPE = 1e-150  # a smaller D would overflow as 1/D²
_NO_SAY = 1e-16  # a smaller share is lost in rounding beside the nearest rival's


class Fence(NamedTuple):
    """A ball around the data, in the units that training starts with."""

    centre: FloatArray
    scale: FloatArray
    squared_radius: float


class Settings(NamedTuple):
    form: int
    eta: float
    xi: float
    winners: IntArray  # the prototypes that move: the right class's winner, then the rivals'
    slopes: FloatArray  # ∂d_k/∂D for each of them
    fence: Fence
    metric_rate: float
    metric: Any  # a learned Metric, or None


@compilable
def gpd(x: FloatArray, k: int, book: Codebook, rate: float, settings: Settings) -> None:
    """m −= ε ∂ℓ/∂m, which is m += 2ε ℓ′ · ∂d_k/∂D · (x − m), for each class's winner."""
    n, window = differentiate(k, book, settings)
    size = rate * step_size(n, window, settings)
    for i in range(movers(n, book, settings)):
        pull(book.prototypes[settings.winners[i]], x, size * settings.slopes[i])


@compilable
def gpd_with_metric(x: FloatArray, k: int, book: Codebook, rate: float, settings: Settings) -> None:
    """The same step, and one for Ω, both down the gradient in the space that Ω maps to.

    There, with z = Ω(x − m), the gradient of D = z′z is −2z for the prototype and 2zz′ for Ω.
    """
    metric, winners, slopes = settings.metric, settings.winners, settings.slopes
    n, window = differentiate(k, book, settings)
    size, n_movers = rate * step_size(n, window, settings), movers(n, book, settings)
    for i in range(n):
        x_image, image = metric.x_images[metric.owners[winners[i]]], metric.images[:, winners[i]]
        for j in range(len(x)):
            metric.z[i, j] = x_image[j] - image[j]
        if i < n_movers:
            pull(book.prototypes[winners[i]], x, size * slopes[i])
            pull(image, x_image, size * slopes[i])
    size = rate * settings.metric_rate * window * (4 if settings.form == RATIO else 2 * settings.xi)
    for i in range(n):
        squeeze(metric, metric.owners[winners[i]], metric.z[i], size * slopes[i])


@compilable
def step_size(n: int, window: float, settings: Settings) -> float:
    """2ℓ′. The ratio form scales it by a positive number for each sample, which frees the step of
    units and bounds it: the pulls add up to 2 · rate at most."""
    if settings.form != RATIO:
        return 2 * settings.xi * window
    total = 0.0
    for i in range(n):
        total += abs(settings.slopes[i])
    return 8 * window / total if n else 0.0


@compilable
def differentiate(k: int, book: Codebook, settings: Settings) -> tuple[int, float]:
    """Fill in the winners and their slopes ∂d_k/∂D. Return their number, and ℓ(1 − ℓ)."""
    n, shortfall = share_among_rivals(k, book, settings)
    winners, slopes = settings.winners, settings.slopes
    D_k, D_j = book.D[winners[0]], book.D[winners[1]]
    if settings.form == DIFFERENCE:  # d_k = D_k − D_j + shortfall
        odds = exp(settings.xi * (D_k - D_j + shortfall))
        slopes[0] = 1.0
        for i in range(1, n):
            slopes[i] = -slopes[i]
    elif min(D_k, D_j) < _ON_A_PROTOTYPE:  # g is infinite, and the loss is flat
        return 0, 0.0
    else:
        softening = exp(shortfall) if shortfall else 1.0  # the rivals' term is softening / D_j
        if settings.form == RATIO:  # d_k = ln D_k + ln(rivals' term)
            odds = power(D_k / D_j * softening, settings.xi)
            slopes[0], factor = 1 / D_k, 1.0
        else:  # d_k = −1/D_k + rivals' term
            odds = exp(settings.xi * (softening / D_j - 1 / D_k))
            slopes[0], factor = 1 / D_k**2, softening / D_j
        for i in range(1, n):
            slopes[i] *= -factor / book.D[winners[i]]
    return n, 1 / (2 + odds + 1 / odds)  # the odds are exp(ξ d_k) = ℓ / (1 − ℓ)


@compilable
def share_among_rivals(k: int, book: Codebook, settings: Settings) -> tuple[int, float]:
    """Fill in the winners, the nearest rival second, and put each rival's share pᵢ in `slopes`.

    Return their number, and how far the rivals' soft maximum falls short of their maximum.
    """
    D, winners, shares, eta = book.D, settings.winners, settings.slopes, settings.eta
    wrong = nearest(D, book.labels, k, False)
    if eta == inf:
        winners[0], winners[1], shares[1] = nearest(D, book.labels, k, True), wrong, 1.0
        return 2, 0.0
    nearest_of_each_class(D, book.labels, winners)
    winners[0], winners[k] = winners[k], winners[0]
    place = book.labels[wrong] or k  # class 0's winner has just gone to place k
    winners[1], winners[place] = winners[place], winners[1]
    n, total, shares[1] = 2, 1.0, 1.0
    for i in range(2, len(winners)):
        if settings.form == DIFFERENCE:
            share = exp(eta * (D[wrong] - D[winners[i]]))
        else:
            share = power(D[wrong] / D[winners[i]], eta)
        if share > _NO_SAY:
            winners[n], shares[n] = winners[i], share
            n, total = n + 1, total + share
    for i in range(1, n):
        shares[i] /= total
    return n, log(total / (len(winners) - 1)) / eta


@compilable
def movers(n: int, book: Codebook, settings: Settings) -> int:
    """All n winners move; but only the right one does if the nearest rival is past the fence.

    From far away every sample has ℓ = ½. So where half the samples are misclassified, the
    gradient alone would carry all the prototypes off.
    """
    m, fence, D = book.prototypes[settings.winners[1]], settings.fence, 0.0
    for j in range(len(m)):
        D += ((m[j] - fence.centre[j]) * fence.scale[j]) ** 2
    return min(n, 1) if fence.squared_radius < D else n


@compilable
def power(base: float, exponent: float) -> float:
    """base ** exponent. Whole exponents are multiplied out, which is several times faster."""
    if exponent > 1024 or exponent != int(exponent):
        return float(base**exponent)
    result, remaining = 1.0, int(exponent)
    while remaining:
        if remaining & 1:
            result *= base
        base, remaining = base * base, remaining >> 1
    return result
