"""The LVQ rules (notebook 06). Each takes one step, for the sample x of class k."""

from typing import NamedTuple

from ._engine.checks import FloatArray
from .codebook import Codebook, compilable, nearest, pull, two_nearest


class Settings(NamedTuple):
    window: float  # w
    epsilon: float  # LVQ3's ε
    first_rate: float  # α₀
    rates: FloatArray  # OLVQ1's own α for each prototype


@compilable
def lvq1(x: FloatArray, k: int, book: Codebook, rate: float, settings: Settings) -> None:
    """The nearest prototype moves towards x if its class is right, and away if it is wrong."""
    winner = nearest(book.D)
    sign = 1 if book.labels[winner] == k else -1
    pull(book.prototypes[winner], x, sign * rate)


@compilable
def olvq1(x: FloatArray, k: int, book: Codebook, rate: float, settings: Settings) -> None:
    """LVQ1 with a rate for each prototype, which falls when it is right and rises when wrong."""
    winner = nearest(book.D)
    sign = 1 if book.labels[winner] == k else -1
    rate = settings.rates[winner]
    pull(book.prototypes[winner], x, sign * rate)
    settings.rates[winner] = min(settings.first_rate, rate / (1 + sign * rate))


@compilable
def lvq21(x: FloatArray, k: int, book: Codebook, rate: float, settings: Settings) -> None:
    """If just one of the two nearest is right, it is attracted and the other repelled."""
    first, second = two_nearest(book.D)
    if book.labels[first] == k and book.labels[second] != k:
        shift_boundary(x, book, first, second, rate, settings.window)
    elif book.labels[first] != k and book.labels[second] == k:
        shift_boundary(x, book, second, first, rate, settings.window)


@compilable
def lvq2(x: FloatArray, k: int, book: Codebook, rate: float, settings: Settings) -> None:
    """LVQ2.1, but only when the nearest is the wrong one."""
    first, second = two_nearest(book.D)
    if book.labels[first] != k and book.labels[second] == k:
        shift_boundary(x, book, second, first, rate, settings.window)


@compilable
def lvq3(x: FloatArray, k: int, book: Codebook, rate: float, settings: Settings) -> None:
    """LVQ2.1; and if the two nearest are both right, both move a little towards x."""
    first, second = two_nearest(book.D)
    if book.labels[first] == k and book.labels[second] == k:
        pull(book.prototypes[first], x, settings.epsilon * rate)
        pull(book.prototypes[second], x, settings.epsilon * rate)
    elif book.labels[first] == k:
        shift_boundary(x, book, first, second, rate, settings.window)
    elif book.labels[second] == k:
        shift_boundary(x, book, second, first, rate, settings.window)


@compilable
def shift_boundary(
    x: FloatArray, book: Codebook, right: int, wrong: int, rate: float, window: float
) -> None:
    """If x lies in the window between two prototypes, attract the right and repel the wrong."""
    if in_window(book.D[right], book.D[wrong], window):
        pull(book.prototypes[right], x, rate)
        pull(book.prototypes[wrong], x, -rate)


@compilable
def in_window(D_1: float, D_2: float, window: float) -> bool:
    """min(ρ₁/ρ₂, ρ₂/ρ₁) > (1 − w)/(1 + w), given the squares D = ρ². It takes arrays too."""
    limit = ((1 - window) / (1 + window)) ** 2
    return (limit * D_2 < D_1) & (limit * D_1 < D_2)


RULES = {"lvq1": lvq1, "olvq1": olvq1, "lvq2": lvq2, "lvq2.1": lvq21, "lvq3": lvq3}
