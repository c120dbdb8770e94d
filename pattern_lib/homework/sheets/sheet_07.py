"""Sheet 7: measuring misclassification."""

from functools import partial

import numpy as np

from ..._engine.checks import FloatArray
from .. import Value, ask_function, ask_in_writing, ask_values

ONE_OVER_M = "1/M in place of 1/(M − 1): the mean is over the rivals alone."
TRUE_CLASS_KEPT = "The true class is left among the rivals."
NO_MEAN = "You add up the rivals' powers, but do not divide by M − 1."
NO_OWN = "That is the rivals' term. Now subtract gₖ."
FLIPPED = "The sign is flipped: dₖ is the rivals' lead."
OVERFLOW = "At large η, g^η overflows or is rounded to 0. Take the largest rival's score out first."

ask_values(
    "7.1",
    points=2,
    amari=Value(
        1.5,
        {
            "Divide by the number of confusing classes, not by the number of rivals.": 1,
            "Only the classes that beat the true one count.": -1 / 6,
            "That is the sum of the leads. Take their mean.": 3,
            "That is the mean of the scores. Take the mean of the leads, gᵢ − gₖ.": 6,
        },
        tolerance=0.01,
    ),
    d_at_1=Value(
        -1 / 6,
        {ONE_OVER_M: -1.25, TRUE_CLASS_KEPT: -0.125, NO_MEAN: 8.5, NO_OWN: 13 / 3, FLIPPED: 1 / 6},
        tolerance=0.01,
    ),
    d_at_2=Value(
        0.5,
        {
            ONE_OVER_M: -0.17,
            TRUE_CLASS_KEPT: 0.38,
            "You left out the root, the power 1/η.": 20.5,
            NO_MEAN: 4.16,
            NO_OWN: 5,
            "Divide by M − 1 before you take the root, not after.": -1.61,
        },
        tolerance=0.01,
    ),
    d_at_infinity=Value(
        2.5,
        {FLIPPED: -2.5, NO_OWN: 7, "The true class is ω₂, so gₖ is 4.5.": 6},
        tolerance=0.01,
    ),
    hints=[
        "The rivals' scores are 1, 5 and 7. Two of them beat 4.5.",
        "At η = 2 the mean of the rivals' squares is a perfect square.",
    ],
)


def nearest_first(x: FloatArray, own: FloatArray) -> FloatArray:
    return np.sort(np.sum((x - own) ** 2, axis=1))


@ask_function(
    "7.2",
    points=2,
    cases=[
        ([0.0], [[2.0]], [1.0]),
        ([0.0], [[1.0], [2.0]], [0.75, 0.25]),
        ([0.0], [[2.0], [1.0]], [0.75, 0.25]),
        ([1.0, 1.0], [[4.0, 5.0], [1.0, 3.0], [0.0, 0.0]], [2.0, 1.0]),
    ],
    mistakes={
        "The score uses squared distances, not plain ones.": (
            lambda x, own, w: w @ nearest_first(x, own)[: len(w)] ** -0.5
        ),
        "The first weight belongs to the nearest prototype, wherever it is in the list.": (
            lambda x, own, w: w @ (1 / np.sum((x - own) ** 2, axis=1))[: len(w)]
        ),
        "You sort the wrong way: the first weight goes to the farthest prototype.": (
            lambda x, own, w: w @ (1 / nearest_first(x, own))[::-1][: len(w)]
        ),
        "The score is one over the squared distance: nearer must mean larger.": (
            lambda x, own, w: w @ nearest_first(x, own)[: len(w)]
        ),
        "Invert each squared distance first, and then add.": (
            lambda x, own, w: 1 / (w @ nearest_first(x, own)[: len(w)])
        ),
    },
    forbidden=["pattern_lib.class_discriminants"],
    hints=[
        "np.sum((x - own) ** 2, axis=1) holds the squared distances.",
        "Sort them, and keep the first len(weights).",
    ],
)
def weighted_score(x: FloatArray, own: FloatArray, weights: FloatArray) -> float:
    return float(weights @ (1 / nearest_first(x, own)[: len(weights)]))


def equation_11(
    g: FloatArray, k: int, eta: float, *, kept: bool = False, fewer: int = 1, safe: bool = True
) -> float:
    """The sum, with the true class `kept` in it or not, is divided by M − `fewer`."""
    scores = g if kept else np.delete(g, k)
    top = scores.max() if safe else 1.0
    return float(top * (np.sum((scores / top) ** eta) / (len(g) - fewer)) ** (1 / eta) - g[k])


SLIPS = {
    ONE_OVER_M: partial(equation_11, fewer=0),
    TRUE_CLASS_KEPT: partial(equation_11, kept=True, fewer=0),
    "You divide by M − 1, but the true class is left in the sum.": partial(equation_11, kept=True),
}


@ask_function(
    "7.3",
    points=3,
    cases=[
        ([1.0, 3.0], 0, 1.0),
        ([3.0, 2.0, 4.0], 1, 2.0),
        ([2.0, 2.0, 1.0, 0.0], 0, 0.5),
        ([5.0, 9.0, 8.0], 2, 1000.0),
        ([0.001, 0.003, 0.002], 0, 500.0),
        ([100.0, 1.0, 2.0], 0, 1000.0),
    ],
    mistakes={
        OVERFLOW: partial(equation_11, safe=False),
        **SLIPS,
        **{f"{text} Also: {OVERFLOW}": partial(slip, safe=False) for text, slip in SLIPS.items()},
        "Divide by the largest rival's score. If gₖ is far larger, the rivals are rounded to 0.": (
            lambda g, k, eta: g.max() * equation_11(g / g.max(), k, eta, safe=False)
        ),
        NO_MEAN: lambda g, k, eta: equation_11(g, k, eta, fewer=len(g) - 1),
        NO_OWN: lambda g, k, eta: equation_11(g, k, eta) + g[k],
        "You divide by the largest rival's score, but do not multiply by it again.": (
            lambda g, k, eta: (equation_11(g, k, eta) + g[k]) / np.delete(g, k).max() - g[k]
        ),
        "Remove the true class by its index. A rival may have the same score.": (
            lambda g, k, eta: equation_11(np.append(g[k], g[g != g[k]]), 0, eta)
        ),
    },
    forbidden=["pattern_lib.misclassification"],
    hints=[
        "np.delete(g, k) holds the rivals' scores.",
        "Divide them by their maximum before the power, and multiply by it after the root.",
    ],
)
def safe_measure(g: FloatArray, k: int, eta: float) -> float:
    return equation_11(g, k, eta)


ask_values(
    "7.4",
    points=2,
    first_eta=Value(
        8,
        {
            "There dₖ rounds to 0.00, but it is still negative. Read the sentence.": 6,
            "That is the answer for the starting scores. Set the four sliders first.": 3,
            "That is the exact turning point. Give the first step of the slider beyond it.": 6.03,
        },
        tolerance=0.01,
    ),
    weak_score=Value(
        1.25,
        {
            "There dₖ is still just negative.": 1.2,
            "You raised only one of the two. Keep g₃ and g₄ equal.": 1.75,
        },
        tolerance=0.01,
    ),
    hints=[
        "Click a slider, and the arrow keys move it one step at a time.",
        'Watch for the words "and dₖ shows it" under the figure.',
    ],
)


def crossing(g: FloatArray, k: int, fewer: int = 1, safe: bool = True) -> float:
    """Bisection, which works because d_k never falls as η grows."""
    if g[k] >= g.max():
        return np.inf
    low, high = 0.0, 1e5
    while high - low > 1e-6:
        eta = (low + high) / 2
        positive = equation_11(g, k, eta, fewer=fewer, safe=safe) > 0
        low, high = (low, eta) if positive else (eta, high)
    return high


@ask_function(
    "7.5",
    points=4,
    cases=[
        ([3.0, 4.0, 1.0], 0),
        ([1.0, 2.5, 5.0], 1),
        ([3.0, 1.0, 2.0], 0),
        ([2.0, 3.0, 4.0], 0),
        ([2.0, 2.0, 1.0], 1),
        ([1.0, 50.0, 50.02, 3.0], 1),
    ],
    tolerance=0.001,
    mistakes={
        ONE_OVER_M: partial(crossing, fewer=0),
        OVERFLOW: partial(crossing, safe=False),
        "Your search starts at η = 1. The sign may turn before that.": (
            lambda g, k: max(crossing(g, k), 1)
        ),
        "The bound of section 7.4 gives an η that is enough, but not the least one.": (
            lambda g, k: np.log(len(g) - 1) / np.log(g.max() / g[k])
        ),
        "The rivals' mean tells you the sign at η = 1 only. It may turn at a smaller η.": (
            lambda g, k: 0 if equation_11(g, k, 1) > 0 else crossing(g, k)
        ),
        "If a rival only ties with the true class, dₖ is never positive either.": (
            lambda g, k: 1e4 if np.delete(g, k).max() == g[k] else crossing(g, k)
        ),
        "Your search runs to its end when no rival beats the true class. Return np.inf.": (
            lambda g, k: min(crossing(g, k), 1e4)
        ),
        "If no rival beats the true class, dₖ is never positive: return np.inf.": (
            lambda g, k: crossing(g, k) if g[k] < g.max() else 0
        ),
    },
    hints=[
        "Deal first with the samples that no rival beats.",
        "Test the midpoint of an interval, and keep the half in which the sign changes.",
    ],
)
def turning_point(g: FloatArray, k: int) -> float:
    return crossing(g, k)


ask_in_writing(
    "7.6",
    points=4,
    hints=[
        "If every score is multiplied by c, what happens to the rivals' term?",
        "tanh(d/2) = (eᵈ − 1)/(eᵈ + 1).",
    ],
)
