"""Sheet 2: generalized decision functions."""

import numpy as np
from numpy.linalg import norm

from ..._engine.checks import FloatArray, IntArray
from ...linear.hyperplane import augment
from ...linear.polynomial import polynomial_features
from ...linear.thresholds import decide
from .. import Value, ask_function, ask_in_writing, ask_values

STRICT = "> in place of ≥: a sample with d(x) = Δ belongs to ω₁."
SWAPPED = "The classes are swapped: d(x) ≥ Δ gives ω₁, which is class 0."
SQUARED = "This is the square of the radius."
WRONG_SIGN = "The centre's sign is flipped: (x − c)² has the term −2cx."
NOT_HALVED = "The centre is twice too far out: (x − c)² has the term −2cx."

ask_values(
    "2.1",
    points=2,
    centre=Value([2, -3], {WRONG_SIGN: [-2, 3], NOT_HALVED: [4, -6]}),
    radius=Value(
        3,
        {SQUARED: 9, "This is √Δ. Completing the squares leaves a constant too.": 11**0.5},
        tolerance=0.02,
    ),
    decisions=Value([0, 1, 0], {STRICT: [0, 1, 1], SWAPPED: [1, 0, 1]}),
    n_weights=Value(
        56,
        {
            "You left out the bias w₀.": 55,
            "These are the terms of degree exactly 3. The lower degrees count too.": 35,
            "You left out the products of different features, such as x₁x₂.": 16,
            "x₁x₂ and x₂x₁ are one monomial: the order of the factors is ignored.": 216,
        },
    ),
    hints=[
        "Complete the squares: x₁² − 4x₁ = (x₁ − 2)² − 4. The weights are equation 2-7.",
        "d(x) = (x₁ − 2)² + (x₂ + 3)² + 2. Where does that equal Δ?",
    ],
)


@ask_function(
    "2.2",
    points=2,
    cases=[
        ([[10.0], [15.0], [3.0]], [10.0], [2.0], 4.0),
        ([[13.0], [14.0], [6.0]], [10.0], [2.0], 4.0),
        ([[6.0, -2.0], [5.5, 1.0], [6.0, 0.0], [5.0, 5.0]], [5.0, 2.0], [0.5, 4.0], 5.0),
        ([[2.0, 0.0, 3.0], [1.0, 1.0, 3.5]], [1.0, 1.0, 3.0], [1.0, 1.0, 1.0], 2.0),
        ([[1.0, 2.0]], [1.0, 2.0], [1.0, 1.0], 0.0),
    ],
    mistakes={
        STRICT: lambda X, t, s, delta: np.sum(((X - t) / s) ** 2, axis=1) <= delta,
        SWAPPED: lambda X, t, s, delta: np.sum(((X - t) / s) ** 2, axis=1) >= delta,
        "The tolerance is not squared. Divide first, and then square.": (
            lambda X, t, s, delta: decide(np.sum((X - t) ** 2 / s, axis=1), delta)
        ),
        "You compare √d(x) with Δ. Take the root of both, or of neither.": (
            lambda X, t, s, delta: decide(norm((X - t) / s, axis=1), delta)
        ),
        "You sum over all the parts at once. Use axis=1 to get a sum for each row.": (
            lambda X, t, s, delta: decide(np.sum(((X - t) / s) ** 2), delta)
        ),
        "You square the sum, so that errors can cancel. Square each term first.": (
            lambda X, t, s, delta: decide(np.sum((X - t) / s, axis=1) ** 2, delta)
        ),
    },
    forbidden=["pattern_lib.decide", "pattern_lib.GeneralizedFunction"],
    hints=[
        "(X - target) / tolerance works on every row at once.",
        "Sum the squares along axis 1, and give class 0 where the sum is at least Δ.",
    ],
)
def inspect_parts(
    X: FloatArray, target: FloatArray, tolerance: FloatArray, delta: float
) -> IntArray:
    return decide(np.sum(((X - target) / tolerance) ** 2, axis=1), delta)


@ask_function(
    "2.3",
    points=3,
    cases=[(2.0, 5.0, 1), (2.0, 5.0, 2), (-1.0, 3.0, 3), (0.0, 2.0, 4), (7.0, 3.0, 0)],
    mistakes={
        "The leading 1, which the bias multiplies, is missing.": (
            lambda a, b, k: y_star(a, b, k)[1:]
        ),
        "You stop one degree early: range(k) ends at k − 1.": (
            lambda a, b, k: y_star(a, b, k)[: -k - 1]
        ),
        "These are the terms of degree exactly k. The lower degrees count too.": (
            lambda a, b, k: y_star(a, b, k)[-k - 1 :]
        ),
        "Within each degree, the highest power of x₁ comes first.": lambda a, b, k: y_star(b, a, k),
        "You left out the products of different features, such as x₁x₂.": (
            lambda a, b, k: [1, *(x**i for i in range(1, k + 1) for x in (a, b))]
        ),
        "It is the sum of the two powers that may not pass k, not each power.": (
            lambda a, b, k: [a**i * b**j for i in range(k + 1) for j in range(k + 1)]
        ),
    },
    forbidden=["pattern_lib.polynomial_features", "sklearn.PolynomialFeatures"],
    hints=[
        "Use two loops: one over the total degree, and one over the power of x₂.",
        "The terms of total degree m are x1 ** (m - j) * x2 ** j, for j = 0, …, m.",
    ],
)
def y_star(x1: float, x2: float, k: int) -> FloatArray:
    return polynomial_features([x1, x2], k)


ask_values(
    "2.4",
    points=2,
    safe_delta=Value(
        -0.7,
        {
            "Some samples of ω₁ are still misclassified there. Go one step lower.": -0.65,
            "This protects ω₂, the crosses. The rejects are ω₁, the circles.": -0.1,
            "That is safe, but so is a higher threshold.": -1,
        },
    ),
    good_parts_lost=Value(50, {"That is the count for ω₁. The good parts are ω₂.": 0}),
    cheapest_delta=Value(
        -0.25,
        {
            "This makes the fewest errors, but each error on ω₁ must count twice.": -0.1,
            "That is close, but a neighbouring position costs less.": -0.3,
        },
    ),
    hints=[
        "The sentence under the figure counts the training errors of each class.",
        "A lower Δ gives more of the plane to ω₁. For part 2, tabulate Δ from −0.4 to 0.",
    ],
)


def circle_weights(X: FloatArray, targets: IntArray) -> FloatArray:
    terms = augment(np.column_stack([X, np.sum(X**2, axis=1)]))
    return np.asarray(np.linalg.lstsq(terms, targets)[0], dtype=float)


def circle_of(w: FloatArray, factor: float = -0.5, power: float = 0.5) -> tuple[FloatArray, float]:
    """The centre and radius of d(x) = 0. Another factor or power makes a known mistake."""
    centre = factor * w[1:-1] / w[-1]
    return centre, (centre @ centre - w[0] / w[-1]) ** power


@ask_function(
    "2.5",
    points=4,
    cases=[
        ([[0.0], [2.0], [4.0], [6.0]], [0, 1, 1, 0]),
        ([[2.0, 1.0], [4.0, 1.0], [0.0, 1.0], [2.0, 3.0]], [1, 0, 0, 0]),
        ([[0.0, 0.0], [5.0, 1.0], [1.0, 6.0], [2.0, 2.0], [3.0, 3.0]], [0, 0, 0, 1, 1]),
        ([[-9.0], [-5.0], [-4.0], [-1.0], [0.0]], [1, 0, 0, 1, 1]),
    ],
    tolerance=1e-6,
    mistakes={
        WRONG_SIGN: lambda X, y: circle_of(circle_weights(X, 1 - 2 * y), factor=0.5),
        NOT_HALVED: lambda X, y: circle_of(circle_weights(X, 1 - 2 * y), factor=-1),
        SQUARED: lambda X, y: circle_of(circle_weights(X, 1 - 2 * y), power=1),
        "The weight v of ‖x‖² is not 1. Divide all the weights by it first.": (
            lambda X, y: circle_of(np.append(circle_weights(X, 1 - 2 * y)[:-1], 1))
        ),
        "You fit the class indices 0 and 1. The targets are +1 and −1.": (
            lambda X, y: circle_of(circle_weights(X, y))
        ),
    },
    hints=[
        "Give each sample the row [1, x₁, …, x_d, ‖x‖²], and use np.linalg.lstsq.",
        "Divide d(x) = 0 by v, and compare it with ‖x‖² − 2c′x + ‖c‖² − r² = 0.",
    ],
)
def fit_circle(X: FloatArray, classes: IntArray) -> tuple[FloatArray, float]:
    return circle_of(circle_weights(X, 1 - 2 * classes))


ask_in_writing(
    "2.6",
    points=4,
    hints=[
        "Take the logarithm of both scores. Why may you?",
        "Multiply out ‖x − m‖² = ‖x‖² − 2m′x + ‖m‖², and collect the terms in ‖x‖², x and 1.",
    ],
)
