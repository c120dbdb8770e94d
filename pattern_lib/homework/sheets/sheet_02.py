"""Sheet 2: generalized decision functions."""

from functools import cache
from math import comb

import numpy as np

from ... import fit_polynomial
from ..._engine.checks import FloatArray, IntArray
from .. import Dice, Value, ask_about, ask_function, ask_in_writing
from ..cases import Case

STRICT = "A sample with d(x) = Δ goes to the wrong class."
SWAPPED = "The classes are swapped."
SQUARED = "This is the square of the radius."
WRONG_SIGN = "The centre's sign is flipped. Multiply out (x − c)², and compare."
NOT_HALVED = "The centre is too far out. Multiply out (x − c)², and compare."
NO_PRODUCTS = "You left out the products of different features, such as x₁x₂."
TOP_DEGREE = "These are the terms of the highest degree. The lower degrees count too."


@ask_about(
    "2.1",
    points=2,
    numbers={"w": [15, -4, 6], "delta": 11, "X": [[0, 0], [1, -1], [2, 0]], "k": 3, "n": 5},
    hints=[
        "Complete the squares: x² − 2cx = (x − c)² − c². The weights are equation 2-7.",
        "Write d(x) as ‖x − centre‖² plus a constant. Where does that equal Δ?",
    ],
)
def circle(w: FloatArray, delta: int, X: FloatArray, k: int, n: int) -> dict[str, Value]:
    centre, d = -w[1:] / 2, w[0] + X @ w[1:] + np.sum(X**2, axis=1)
    square = delta - w[0] + centre @ centre
    radii = {SQUARED: square, "This is √Δ. Completing the squares leaves a constant.": delta**0.5}
    counts = {
        "You left out the bias w₀.": comb(n + k, k) - 1,
        TOP_DEGREE: comb(n + k - 1, k),
        NO_PRODUCTS: n * k + 1,
        "x₁x₂ and x₂x₁ are one monomial: the order of the factors is ignored.": (n + 1) ** k,
    }
    return {
        "centre": Value(centre, {WRONG_SIGN: -centre, NOT_HALVED: 2 * centre}),
        "radius": Value(square**0.5, radii, 0.02),
        "decisions": Value(1 * (d < delta), {STRICT: d <= delta, SWAPPED: d >= delta}),
        "n_weights": Value(comb(n + k, k), counts),
    }


def parts(dice: Dice) -> Case:
    d = dice.count()
    X, target, tolerance = (
        dice.numbers(dice.count(2), d),
        dice.numbers(d),
        2.0 ** dice.whole(-1, 2, d),
    )
    on_the_edge = float(np.sum(((X[0] - target) / tolerance) ** 2))
    return X, target, tolerance, on_the_edge + dice.choice([0, 0, 0.5, 2])


@ask_function(
    "2.2",
    points=2,
    draw=parts,
    mistakes={
        STRICT: (">=", ">"),
        SWAPPED: ("0, 1)", "1, 0)"),
        "The tolerance is not squared.": (
            "((X - target) / tolerance) ** 2",
            "(X - target) ** 2 / tolerance",
        ),
        "You compare √d(x) with Δ.": ("d >=", "d**0.5 >="),
        "You sum over all the parts at once. Look at the axis.": (", axis=1", ""),
        "You square the sum, so that errors can cancel.": (" ** 2, axis=1)", ", axis=1) ** 2"),
    },
    forbidden=["pattern_lib"],
    allowed=["pattern_lib.distances"],
    hints=[
        "(X - target) / tolerance works on every row at once.",
        "Sum the squares along axis 1, and give class 0 where the sum is at least Δ.",
    ],
)
def inspect_parts(
    X: FloatArray, target: FloatArray, tolerance: FloatArray, delta: float
) -> IntArray:
    d = np.sum(((X - target) / tolerance) ** 2, axis=1)
    return np.where(d >= delta, 0, 1)


@ask_function(
    "2.3",
    points=3,
    draw=lambda dice: (dice.number(), dice.number(), dice.count(0) + dice.count(0)),
    mistakes={
        "The term that the bias multiplies is missing.": ("range(k + 1)", "range(1, k + 1)"),
        "You stop one degree early. Where does range(k) end?": ("range(k + 1)", "range(k)"),
        TOP_DEGREE: ("range(k + 1)", "[k]"),
        "Within each degree, the order is reversed.": ("range(m + 1)", "range(m, -1, -1)"),
        NO_PRODUCTS: ("range(m + 1)", "sorted({0, m})"),
        "It is the sum of the two powers that may not pass k, not each power.": (
            lambda a, b, k: [a**i * b**j for i in range(k + 1) for j in range(k + 1)]
        ),
    },
    forbidden=["pattern_lib", "sklearn.PolynomialFeatures"],
    allowed=["pattern_lib.monomials", "pattern_lib.count_weights"],
    hints=[
        "Use two loops: one over the total degree, and one over the power of x₂.",
        "The terms of total degree m are x1 ** (m - j) * x2 ** j, for j = 0, …, m.",
    ],
)
def y_star(x1: float, x2: float, k: int) -> list[float]:
    return [x1 ** (m - j) * x2**j for m in range(k + 1) for j in range(m + 1)]


@cache
def errors_by_threshold(degree: int) -> tuple[FloatArray, IntArray, IntArray]:
    """Each position of Figure 2.5's slider, with its training errors on ω₁ and on ω₂."""
    from ...figures.generalized_functions import two_islands

    X, y = two_islands()
    deltas = np.arange(-20, 21) / 20
    wrong = (fit_polynomial(X, y, degree)(X) < deltas[:, None]) != y
    return deltas, wrong[:, y == 0].sum(axis=1), wrong[:, y == 1].sum(axis=1)


@ask_about(
    "2.4",
    points=2,
    numbers={"degree": 2, "slips": 0, "costs": [2, 1], "then": 2},
    hints=[
        "The sentence under the figure counts the training errors of each class.",
        "A lower Δ gives more of the plane to ω₁. For part 2, tabulate both counts against Δ.",
    ],
)
def unequal_costs(degree: int, slips: int, costs: IntArray, then: int) -> dict[str, Value]:
    deltas, rejects, good = errors_by_threshold(degree)
    errors = np.array(errors_by_threshold(then)[1:])  # at the degree of part 2
    safe, cheapest = np.flatnonzero(rejects <= slips)[-1], np.argmin(costs @ errors)
    unsafe = {
        "Too many samples of ω₁ are misclassified there.": deltas[safe] + 0.05,
        "That is safe, but so is a higher threshold.": deltas[safe] - 0.05,
    }
    fewest = {
        "This makes the fewest errors, but their costs differ.": deltas[errors.sum(0).argmin()]
    }
    return {
        "safe_delta": Value(deltas[safe], unsafe),
        "good_parts_lost": Value(good[safe], {"That is the count for ω₁.": rejects[safe]}),
        "cheapest_delta": Value(deltas[cheapest], fewest),
    }


def classes_with_a_circle(dice: Dice) -> Case | None:
    d = dice.count()
    n = d + dice.count(2)
    X, classes = dice.numbers(n, d), dice.labels(n, 2)
    if np.linalg.cond(np.column_stack([np.ones(n), X, np.sum(X**2, axis=1)])) > 1000:
        return None
    with np.errstate(all="ignore"):
        return (X, classes) if 0.5 < fit_circle(X, classes)[1] < 20 else None


@ask_function(
    "2.5",
    points=4,
    draw=classes_with_a_circle,
    tolerance=1e-6,
    mistakes={
        WRONG_SIGN: ("-w /", "w /"),
        NOT_HALVED: ("(2 * v)", "v"),
        SQUARED: ("np.sqrt", ""),
        "You take the weight v of ‖x‖² to be 1.": ("weights[-1]", "1"),
        "One class's target is 0, as if you fitted the class indices.": ("1, -1)", "0, 1)"),
    },
    hints=[
        "Give each sample the row [1, x₁, …, x_d, ‖x‖²], and use np.linalg.lstsq.",
        "Divide d(x) = 0 by v, and compare it with ‖x‖² − 2c′x + ‖c‖² − r² = 0.",
    ],
)
def fit_circle(X: FloatArray, classes: IntArray) -> tuple[FloatArray, float]:
    Y_star = np.column_stack([np.ones(len(X)), X, np.sum(X**2, axis=1)])
    weights = np.linalg.lstsq(Y_star, np.where(classes == 0, 1, -1))[0]
    w0, w, v = weights[0], weights[1:-1], weights[-1]
    centre = -w / (2 * v)
    return centre, np.sqrt(centre @ centre - w0 / v)


ask_in_writing(
    "2.6",
    points=4,
    hints=[
        "Take the logarithm of both scores. Why may you?",
        "Multiply out ‖x − m‖² = ‖x‖² − 2m′x + ‖m‖², and collect the terms in ‖x‖², x and 1.",
    ],
)
