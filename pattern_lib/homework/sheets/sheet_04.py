"""Sheet 4: feature space metrics."""

import numpy as np

from ..._engine.checks import FloatArray, IntArray
from .. import Alike, Dice, Value, ask_about, ask_function, ask_in_writing
from ..cases import Case

SIGNED = "A gap is never negative, or gaps would cancel."


@ask_about(
    "4.1",
    points=2,
    numbers={"means": [[4, -5, 6], [1, -2, -3], [1, 2, 0]], "x": [1, -2, 3]},
    hints=[
        "Write down the three gaps |xᵢ − mᵢ| to each mean. All three distances are made of them."
    ],
)
def three_distances(means: FloatArray, x: FloatArray) -> dict[str, Value]:
    D = np.vstack([minkowski(x[None], means, p) for p in (1, 2, np.inf)])
    sums = (x - means).sum(axis=1)
    largest = {SIGNED: (x - means).max(1), "These are the smallest gaps.": abs(x - means).min(1)}
    classes = {"You counted from 0.": D.argmin(1), "These are the farthest.": D.argmax(1) + 1}
    return {
        "cityblock": Value(D[0], {SIGNED: sums, f"You added up mᵢ − xᵢ. {SIGNED}": -sums}),
        "euclidean": Value(D[1], {"These are the squared distances.": D[1] ** 2}, 0.01),
        "chebyshev": Value(D[2], largest),
        "winners": Value(D.argmin(axis=1) + 1, classes),
    }


def samples_and_means(dice: Dice) -> Case:
    d, p = dice.count(), dice.choice([1, 2, 3, 0.5, 1.5, np.inf, np.inf])
    return dice.numbers(dice.count(), d), dice.numbers(dice.count(), d), p


@ask_function(
    "4.2",
    points=3,
    draw=samples_and_means,
    mistakes={
        SIGNED: ("np.abs", ""),
        "The root is missing.": (" ** (1 / p)", ""),
        "You divide by p. Which comes first in Python, ** or /?": ("(1 / p)", "1 / p"),
        "A square root suits only p = 2.": ("(1 / p)", "0.5"),
        "p = ∞ is a limit, which the formula cannot reach.": ("p == np.inf", "False"),
        "Your table is transposed.": ("X[:, None] - M", "M[:, None] - X"),
    },
    forbidden=[
        "pattern_lib",
        "scipy.spatial",
        "sklearn",
        "scipy.norm",
        "numpy.norm",
        "numpy.vector_norm",
    ],
    hints=[
        "Two loops will do. Or use X[:, None] - M, whose shape is (samples, means, features).",
        "If p == np.inf, return the largest gap. Otherwise raise to p, add up, and raise to 1/p.",
    ],
)
def minkowski(X: FloatArray, M: FloatArray, p: float) -> FloatArray:
    gaps = np.abs(X[:, None] - M)
    if p == np.inf:
        return gaps.max(axis=2)
    return (gaps**p).sum(axis=2) ** (1 / p)


@ask_about(
    "4.3",
    points=2,
    numbers={"means": [[0, 0.5], [2, 1.5]], "star": [-0.4, 3]},
    hints=[
        "The star moves in steps of 0.1, and the sentence under the figure says when it ties.",
        "The slider acts only while the menu says Minkowski. Near the change, trust the sentence.",
    ],
)
def boundaries_part(means: FloatArray, star: FloatArray) -> dict[str, Value]:
    from ...figures.feature_metrics import POWERS

    line = np.array([(x1 / 10, star[1]) for x1 in range(-17, 43)])
    tie = {p: line[abs(np.diff(minkowski(line, means, p))).argmin(), 0] for p in (1, 2, np.inf)}
    first = [minkowski(star[None], means, p).argmin() for p in POWERS].index(1)
    halfway = {"That is halfway in x₁, but the gaps in x₂ count too.": means[:, 0].mean()}
    others = halfway | {"That is the Euclidean tie. Change the metric in the menu.": tie[2]}
    return {
        "euclidean_tie": Value(tie[2], halfway),
        "cityblock_tie": Value(tie[1], others),
        "chebyshev_tie": Value(tie[np.inf], others),
        "first_p": Value(POWERS[first], {"There the star still goes to ω₁.": POWERS[first - 1]}),
    }


def boundaries(W: FloatArray, *_: object) -> FloatArray:
    """Decisions depend only on the differences between the rows, and not on their scale."""
    between = np.subtract(W, W[0])
    return between / np.linalg.norm(between)


def labelled_samples(dice: Dice) -> Case | None:
    c = dice.count(2)
    n = c + dice.count(0) * dice.count()
    X, y = dice.numbers(n, dice.count()), dice.labels(n, c)
    return (X, y) if np.ptp(learn_weights(X, y), axis=0).any() else None


@ask_function(
    "4.4",
    points=3,
    draw=labelled_samples,
    alike=Alike(boundaries, "a positive multiple, with any one vector added to every row"),
    mistakes={
        "The bias is too large for the weights. Multiply out ‖x − m‖² again.": (" / 2", ""),
        "The bias has the wrong sign: it favours a mean that is far out.": ("-(means", "(means"),
        "The bias has the wrong power of the mean's length.": ("axis=1)", "axis=1) ** 0.5"),
        "The bias is in the wrong place in w*.": lambda X, y: np.roll(learn_weights(X, y), -1, 1),
        "Your largest discriminant is that of the farthest mean.": ("return ", "return -"),
    },
    hints=[
        "X[y == k].mean(axis=0) is the mean of class k, and there are y.max() + 1 classes.",
        "Compare gᵢ(x) of section 4.5 with w₀ + w′x. Which part is w, and which w₀?",
    ],
)
def learn_weights(X: FloatArray, y: IntArray) -> FloatArray:
    means = np.array([X[y == k].mean(axis=0) for k in range(y.max() + 1)])
    return np.column_stack([-(means**2).sum(axis=1) / 2, means])


def sample_and_hyperplane(dice: Dice) -> Case | None:
    z, w = dice.numbers(2, dice.count())
    return (z, w, dice.number(), dice.choice([1, 2, np.inf])) if w.any() else None


@ask_function(
    "4.5",
    points=4,
    draw=sample_and_hyperplane,
    mistakes={
        "This is the Euclidean distance, whatever p is.": ("[p]", "[2]"),
        "You divide by the length of w under the same p. That is right only for p = 2.": (
            ("best_rate[p]", "np.linalg.norm(w, p)")
        ),
        "You go to the Euclidean nearest point. Under another p, another point is nearer.": (
            ("/ best_rate[p]", "* np.linalg.norm(w, p) / (w @ w)")
        ),
        "A distance is never negative.": ("return abs", "return "),
        "A negative weight helps as much as a positive one: step the other way.": ("np.abs", ""),
    },
    hints=[
        "Grow a contour round z until it touches the line. Where does a diamond touch? A square?",
        "A step u changes d by w′u. How large can that be, if u has length 1 under this p?",
        "For p = 1, spend the whole step on one feature. For p = ∞, move every feature by ±1.",
    ],
)
def margin(z: FloatArray, w: FloatArray, w0: float, p: float) -> float:
    best_rate = {1: np.abs(w).max(), 2: np.sqrt(w @ w), np.inf: np.abs(w).sum()}
    return abs(w @ z + w0) / best_rate[p]


ask_in_writing(
    "4.6",
    points=4,
    hints=[
        "For part 1, look at the feature in which a and c are farthest apart.",
        "For part 2, go from m₁ to m₂ by way of x. For part 3, one feature is enough.",
    ],
)
