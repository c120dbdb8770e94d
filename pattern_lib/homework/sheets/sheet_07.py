"""Sheet 7: measuring misclassification."""

import numpy as np

from ..._engine.checks import FloatArray
from .. import Dice, Value, ask_about, ask_function, ask_in_writing
from ..cases import Case
from . import ARROW_KEYS, FINDING_THE_NEAREST

ONE_OVER_M = "You divide by the number of classes, but the sum is over the rivals alone."
TRUE_CLASS_KEPT = "The true class is left among the rivals."
NO_MEAN = "You add up the rivals' powers, but do not take their mean."
NO_OWN = "That is only the rivals' term."
FLIPPED = "The sign is flipped: dₖ is the rivals' lead."
OVERFLOW = "At large η, g^η overflows or is rounded to 0. See section 7.8."


@ask_about(
    "7.1",
    points=2,
    numbers={"g": [1, 4.5, 5, 7], "k": 1},
    hints=[
        "List the rivals' scores. Which of them beat the true class?",
        "At η = 2 the mean of the rivals' squares is a perfect square.",
    ],
)
def four_measures(g: FloatArray, k: int) -> dict[str, Value]:
    rivals, leads = np.delete(g, k), g[g > g[k]] - g[k]

    def at(eta: int) -> Value:
        d, total = safe_measure(g, k, eta), np.sum(rivals**eta)
        mistakes = {
            ONE_OVER_M: (total / len(g)) ** (1 / eta) - g[k],
            TRUE_CLASS_KEPT: np.mean(g**eta) ** (1 / eta) - g[k],
            NO_MEAN: total ** (1 / eta) - g[k],
            NO_OWN: d + g[k],
            FLIPPED: -d,
        }
        return Value(d, mistakes, 0.01)

    amari = {
        "You divide by the number of rivals, and not all of them confuse.": leads.sum()
        / len(rivals),
        "Only the classes that beat the true one count.": rivals.mean() - g[k],
        "That is the sum of the leads.": leads.sum(),
        "That is the mean of the scores, not of the leads.": leads.mean() + g[k],
    }
    return {
        "amari": Value(leads.mean(), amari, 0.01),
        "d_at_1": at(1),
        "d_at_2": at(2),
        "d_at_infinity": Value(leads.max(), {FLIPPED: -leads.max(), NO_OWN: rivals.max()}, 0.01),
    }


def sample_and_prototypes(dice: Dice) -> Case | None:
    n, d = dice.count(), dice.count()
    x, own, weights = dice.numbers(d), dice.numbers(n, d), dice.whole(1, 8, dice.randint(1, n)) / 4
    return (x, own, np.sort(weights)[::-1]) if (x != own).any(axis=1).all() else None


@ask_function(
    "7.2",
    points=2,
    draw=sample_and_prototypes,
    mistakes={
        "You use plain distances. See equation 10.": ("axis=1)", "axis=1) ** 0.5"),
        "You give the weights to the prototypes in the order of the list.": ("np.sort", ""),
        "You hand out the weights from the wrong end.": ("D[:", "D[::-1][:"),
        "Your score grows with the distance, but nearer must mean larger.": (
            "weights /",
            "weights *",
        ),
        "You add the distances before you invert them.": (
            "np.sum(weights /",
            "1 / np.sum(weights *",
        ),
    },
    forbidden=["pattern_lib"],
    allowed=FINDING_THE_NEAREST,
    hints=[
        "np.sum((x - own) ** 2, axis=1) holds the squared distances.",
        "Sort them, and keep the first len(weights).",
    ],
)
def weighted_score(x: FloatArray, own: FloatArray, weights: FloatArray) -> float:
    D = np.sort(np.sum((x - own) ** 2, axis=1))
    return np.sum(weights / D[: len(weights)])


def scores_and_eta(dice: Dice) -> Case | None:
    g = abs(dice.numbers(dice.count(2))) * dice.choice([1, 1, 1e-3, 1e8][: dice.size])
    k, eta = dice.randrange(len(g)), dice.choice([0.5, 1.0, 2.0, 3.0, 1000.0, 5000.0])
    clear = np.delete(g, k).any() and abs(safe_measure(g, k, eta)) > 1e-3 * g.max()
    return (g, k, eta) if clear else None


@ask_function(
    "7.3",
    points=3,
    cases=[([2.0, 2.0, 1.0, 0.0], 0, 0.5), ([100.0, 1.0, 2.0], 0, 1000.0)],
    draw=scores_and_eta,
    mistakes={
        OVERFLOW: ("rivals.max()", "1"),
        ONE_OVER_M: ("len(rivals)", "len(g)"),
        TRUE_CLASS_KEPT: ("np.delete(g, k)", "g"),
        "If gₖ is far above the rivals, your scaling rounds them all to 0.": (
            "rivals.max()",
            "g.max()",
        ),
        NO_MEAN: (" / len(rivals)", ""),
        NO_OWN: ("-g[k] + ", ""),
        "You scale the scores down, but never back up.": ("top * ", ""),
        "You drop a rival whose score equals the true class's.": (
            "np.delete(g, k)",
            "g[g != g[k]]",
        ),
    },
    forbidden=["pattern_lib"],
    hints=[
        "np.delete(g, k) holds the rivals' scores.",
        "Divide them by their maximum before the power, and multiply by it after the root.",
    ],
)
def safe_measure(g: FloatArray, k: int, eta: float) -> float:
    rivals = np.delete(g, k)
    top = rivals.max()
    mean = np.sum((rivals / top) ** eta) / len(rivals)
    return -g[k] + top * mean ** (1 / eta)


@ask_about(
    "7.4",
    points=2,
    numbers={"g1": 2.5, "g2": 3, "lower": 2, "eta": 2},
    hints=[ARROW_KEYS, 'Watch for the words "and dₖ shows it" under the figure.'],
)
def hidden_error(g1: float, g2: float, lower: float, eta: float) -> dict[str, Value]:
    from ...figures.measuring_misclassification import ETAS

    first = [safe_measure(np.array([g1, g2, 0, 0]), 0, step) > 0 for step in ETAS].index(True)
    scores = np.arange(81) / 20
    both = next(s for s in scores if safe_measure(np.array([lower, g2, s, s]), 0, eta) > 0)
    one = next((s for s in scores if safe_measure(np.array([lower, g2, s, 0]), 0, eta) > 0), 4)
    negative = "There dₖ is still negative, though it may round to 0. Read the sentence."
    weak = {negative: both - 0.05, "You raised only one of the two.": one}
    return {
        "first_eta": Value(ETAS[first], {negative: ETAS[first - 1]}, 0.01),
        "weak_score": Value(both, weak, 0.01),
    }


def positive_scores(dice: Dice) -> Case | None:
    g = 1 + abs(dice.numbers(dice.count(2)))
    k = dice.randrange(len(g))
    barely = abs(safe_measure(g, k, 1e-6)) < 0.02  # where rounding would decide between answers
    return None if barely else (g, k)


@ask_function(
    "7.5",
    points=4,
    cases=[([2.0, 2.0, 1.0], 1), ([1.0, 2.5, 5.0], 1), ([1.0, 50.0, 50.0054937, 3.0], 1)],
    draw=positive_scores,
    tolerance=0.001,
    mistakes={
        "Your search starts at η = 1. The sign may turn before that.": ("= 0.0,", "= 1.0,"),
        "The bound of section 7.4 gives an η that is enough, but not the least one.": (
            lambda g, k: np.log(len(g) - 1) / np.log(g.max() / g[k])
        ),
        "If a rival only ties with the true class, is dₖ ever positive?": (
            ("g[k] >= g.max()", "g[k] > np.delete(g, k).max()")
        ),
        "Your search runs to its end when no rival beats the true class.": ("np.inf", "10_000"),
        "You return 0 when no rival beats the true class.": ("np.inf", "0"),
    },
    hints=[
        "Deal first with the samples that no rival beats.",
        "Test the midpoint of an interval, and keep the half in which the sign changes.",
    ],
)
def turning_point(g: FloatArray, k: int) -> float:
    if g[k] >= g.max():
        return np.inf
    low, high = 0.0, 10_000.0
    while high - low > 1e-5:
        middle = (low + high) / 2
        low, high = (low, middle) if safe_measure(g, k, middle) > 0 else (middle, high)
    return low


ask_in_writing(
    "7.6",
    points=4,
    hints=[
        "If every score is multiplied by c, what happens to the rivals' term?",
        "tanh(d/2) = (eᵈ − 1)/(eᵈ + 1).",
    ],
)
