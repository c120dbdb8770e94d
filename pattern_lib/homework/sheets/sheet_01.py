"""Sheet 1: decision regions and functions."""

import numpy as np
from numpy.linalg import norm

from ..._engine.checks import FloatArray, IntArray
from ...linear.hyperplane import Hyperplane
from ...linear.thresholds import decide
from .. import POSITIVE_MULTIPLE, Alike, Value, ask_function, ask_in_writing, ask_values

ask_values(
    "1.1",
    points=2,
    d_of_z=Value(-65, {"You left out the bias w₀.": -91, "w₂ is negative: mind its sign.": 127}),
    normal=Value(
        [5 / 13, -12 / 13],
        {
            "This is w itself. Divide it by its length.": [5, -12],
            "This points to the side d < 0. The normal points the way that w does.": [-0.38, 0.92],
        },
        tolerance=0.01,
    ),
    origin_distance=Value(
        2,
        {"w₀ is not divided by ‖w‖.": 26, "You divided by ‖w‖², not by ‖w‖.": 26 / 169},
        tolerance=0.01,
    ),
    z_distance=Value(
        5,
        {"A distance is never negative.": -5, "|d(z)| is not divided by ‖w‖.": 65},
        tolerance=0.01,
    ),
    hints=[
        "Read off w = [5, −12]′ and w₀ = 26. The length ‖w‖ is a whole number.",
        "‖w‖ = 13, and each of the three quantities in equation 2-2d is divided by it.",
    ],
)


@ask_function(
    "1.2",
    points=2,
    cases=[
        ([[0.0, 0.0], [3.0, 3.0]], [1.0, 1.0], -2.0),
        ([[1.0, 1.0], [0.0, 1.0], [2.0, 5.0]], [1.0, 1.0], -2.0),
        ([[4.0], [-1.0]], [-2.0], 3.0),
        ([[1.0, 0.0, 2.0]], [0.5, -1.0, -1.0], 1.25),
    ],
    mistakes={
        "> in place of ≥: a sample with d(x) = 0 belongs to ω₁.": lambda X, w, w0: X @ w + w0 <= 0,
        "The classes are swapped: the positive side is class 0.": lambda X, w, w0: X @ w + w0 >= 0,
        "d(x) > 0 is True, or 1, on the side of class 0. Class 1 is where d(x) < 0.": (
            lambda X, w, w0: X @ w + w0 > 0
        ),
        "You left out the bias w₀.": lambda X, w, w0: decide(X @ w),
        "The bias is subtracted. It should be added.": lambda X, w, w0: decide(X @ w - w0),
        "In code, classes count from 0.": lambda X, w, w0: decide(X @ w + w0) + 1,
    },
    forbidden=["pattern_lib.Hyperplane", "pattern_lib.decide"],
    hints=[
        "X @ w holds w′x for every row of X.",
        "np.where(condition, a, b) is a where the condition holds, and b elsewhere.",
    ],
)
def classify(X: FloatArray, w: FloatArray, w0: float) -> IntArray:
    return decide(Hyperplane(w, w0)(X))


@ask_function(
    "1.3",
    points=3,
    cases=[
        ([5.0, 2.5], [3.0, 4.0], -10.0),
        ([0.0, 0.0], [3.0, 4.0], -10.0),
        ([2.0, 1.0], [3.0, 4.0], -10.0),
        ([7.0], [-2.0], 6.0),
        ([1.0, -2.0, 0.5], [2.0, -1.0, 2.0], 4.0),
    ],
    mistakes={
        "You step away from the hyperplane. The sign of the step is flipped.": (
            lambda z, w, w0: z + (w @ z + w0) * w / (w @ w)
        ),
        "‖w‖ must divide twice: once to make d(z) a distance, and once to make w a unit normal.": (
            lambda z, w, w0: z - (w @ z + w0) * w / norm(w)
        ),
        "You dropped the sign of d(z). From the negative side, the step goes along +n.": (
            lambda z, w, w0: z - abs(w @ z + w0) * w / (w @ w)
        ),
        "w₀ is not divided by ‖w‖. All of d(z) must be.": (
            lambda z, w, w0: z - (w @ z / norm(w) + w0) * w / norm(w)
        ),
        "The step is not divided by ‖w‖²: d(z) is no distance, and w is no unit normal.": (
            lambda z, w, w0: z - (w @ z + w0) * w
        ),
        "You left out the bias w₀.": lambda z, w, w0: z - (w @ z) * w / (w @ w),
        "This is the step to the hyperplane. Add it to z, and return the point.": (
            lambda z, w, w0: nearest_point(z, w, w0) - z
        ),
    },
    forbidden=["pattern_lib.Hyperplane"],
    hints=[
        "Section 1.4 writes z = p + t n. You are asked for p.",
        "t = d(z) / ‖w‖, with its sign, and n = w / ‖w‖.",
    ],
)
def nearest_point(z: FloatArray, w: FloatArray, w0: float) -> FloatArray:
    return Hyperplane(w, w0).project(z)


ONE_STEP_TOO_FAR = "That shift already makes an error. Go back one step."
ONE_STEP_SHORT = "That shift makes no errors, but the slider can go one step further."
ask_values(
    "1.4",
    points=2,
    lowest_shift=Value(-0.95, {ONE_STEP_TOO_FAR: -1.0, ONE_STEP_SHORT: -0.9}, tolerance=0.03),
    highest_shift=Value(1.15, {ONE_STEP_TOO_FAR: 1.2, ONE_STEP_SHORT: 1.1}, tolerance=0.03),
    swapped=Value(
        (-155, -0.5),
        {
            "The shift is measured along n, which has turned round: the line has moved.": (
                (-155, 0.5)
            ),
            "That is the line's mirror image. Turn it by 180° instead.": (-25, 0.5),
        },
        alike=Alike(lambda line: (line[0] % 360, line[1])),
    ),
    hints=[
        "Click a slider, and the arrow keys move it one step at a time.",
        "Note d(x) under the figure at 25° and 0.5. You want each of its weights negated.",
    ],
)


@ask_function(
    "1.5",
    points=3,
    cases=[
        ([4.0, 0.0], [2.0, 0.0]),
        ([1.0, 2.0], [3.0, 6.0]),
        ([1.0, 1.0], [-1.0, -1.0]),
        ([2.0], [7.0]),
        ([0.0, 1.0, 5.0], [2.0, -3.0, 1.0]),
    ],
    alike=POSITIVE_MULTIPLE,
    mistakes={
        "The boundary is right, but a is on its negative side.": (
            lambda a, b: [(a @ a - b @ b) / 2, *(b - a)]
        ),
        "The bias comes first in w*, not last.": lambda a, b: [*(a - b), (b @ b - a @ a) / 2],
        "The sign of w₀ is flipped: d(m) = 0 at the midpoint m gives w₀ = −w′m.": (
            lambda a, b: [(a @ a - b @ b) / 2, *(a - b)]
        ),
        "A factor ½ is missing: the midpoint is (a + b) / 2.": (
            lambda a, b: [b @ b - a @ a, *(a - b)]
        ),
    },
    hints=[
        "w is perpendicular to the boundary and points to the positive side. Which vector does?",
        "Take w = a − b, and choose w₀ so that d(x) = 0 at the midpoint of a and b.",
    ],
)
def halfway(a: FloatArray, b: FloatArray) -> FloatArray:
    return np.append((b @ b - a @ a) / 2, a - b)


def errors(w0: float, X: FloatArray, y: IntArray, w: FloatArray) -> int:
    return int(np.sum(decide(X @ w + float(w0)) != y))


def best_of(biases: FloatArray, X: FloatArray, y: IntArray, w: FloatArray) -> float:
    return float(min(biases, key=lambda w0: errors(w0, X, y, w)))


@ask_function(
    "1.6",
    points=4,
    cases=[
        ([[1.0], [2.0], [4.0], [5.0]], [1, 1, 0, 0], [1.0]),
        ([[1.0], [2.0], [3.0], [20.0]], [1, 1, 0, 0], [1.0]),
        ([[1.0], [2.0], [3.0]], [0, 1, 1], [1.0]),
        ([[1.0], [2.0], [3.0]], [0, 0, 1], [1.0]),
        ([[0.0, 2.0], [2.0, 0.0], [1.0, 1.0], [3.0, 3.0]], [1, 1, 0, 0], [1.0, 1.0]),
        ([[100.0, 0.0], [100.0, 2**-10], [90.0, 1.0]], [1, 0, 0], [-2.0, 1.0]),
    ],
    alike=Alike(errors, "any bias that makes as few errors"),
    mistakes={
        "The best bias may put every sample in ω₂, and you do not try that.": (
            lambda X, y, w: best_of(-X @ w, X, y, w)
        ),
        "You try only the gaps between samples. The best boundary may lie beyond them all.": (
            lambda X, y, w: best_of(-np.convolve(np.sort(X @ w), [0.5, 0.5], "valid"), X, y, w)
        ),
        "This is the threshold on w′x. The bias is its negative.": (
            lambda X, y, w: -best_bias(X, y, w)
        ),
        "Halfway between the class means is not always best: one far sample drags a mean.": (
            lambda X, y, w: -(X[y == 0].mean(axis=0) + X[y == 1].mean(axis=0)) @ w / 2
        ),
    },
    hints=[
        "As w₀ varies, the number of errors changes only when the hyperplane crosses a sample.",
        "Try w₀ = −w′x for each sample x, which puts x just inside ω₁. What case does that miss?",
    ],
)
def best_bias(X: FloatArray, y: IntArray, w: FloatArray) -> float:
    return best_of(-np.append(X @ w, np.max(X @ w) + 1), X, y, w)


ask_in_writing(
    "1.7",
    points=4,
    hints=[
        "Write d(x) at the point x = (1 − t) a + t b in terms of d(a) and d(b).",
        "Split the bias too: w₀ = (1 − t) w₀ + t w₀.",
    ],
)
