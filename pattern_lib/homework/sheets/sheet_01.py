"""Sheet 1: decision regions and functions."""

import numpy as np

from ..._engine.checks import FloatArray, IntArray
from .. import POSITIVE_MULTIPLE, Alike, Dice, Value, ask_about, ask_function, ask_in_writing
from ..cases import Case
from . import ARROW_KEYS

NO_BIAS = "You left out the bias w₀."
UNDIVIDED = "That is a value of d, and not yet a distance."


@ask_about(
    "1.1",
    points=2,
    numbers={"w": [5, -12], "w0": 26, "z": [1, 8]},
    hints=[
        "Read off w and w₀. The length ‖w‖ is a whole number.",
        "Each of the three quantities in equation 2-2d is divided by ‖w‖.",
    ],
)
def line_by_hand(w: FloatArray, w0: float, z: FloatArray) -> dict[str, Value]:
    d, length = w @ z + w0, np.linalg.norm(w)
    normals = {"This is w itself.": w, "This points to the side d < 0.": -w / length}
    origins = {UNDIVIDED: abs(w0), "You divided by ‖w‖².": abs(w0) / length**2}
    signed = {"A distance is never negative.": -abs(d) / length, UNDIVIDED: abs(d)}
    return {
        "d_of_z": Value(d, {NO_BIAS: w @ z, "Mind the signs of the weights.": abs(w) @ z + w0}),
        "normal": Value(w / length, normals, 0.01),
        "origin_distance": Value(abs(w0) / length, origins, 0.01),
        "z_distance": Value(abs(d) / length, signed, 0.01),
    }


def samples_and_hyperplane(dice: Dice) -> Case | None:
    d = dice.count()
    X, w = dice.numbers(dice.count(), d), dice.numbers(d)
    return (X, w, dice.choice([dice.number(), float(-X[-1] @ w)])) if w.any() else None


@ask_function(
    "1.2",
    points=2,
    draw=samples_and_hyperplane,
    mistakes={
        "A sample on the boundary goes to the wrong class.": (">=", ">"),
        "The classes are swapped.": ("0, 1)", "1, 0)"),
        "The classes are swapped, but for samples on the boundary.": (">=", "<="),
        NO_BIAS: (" + w0", ""),
        "The bias has the wrong sign.": ("+ w0", "- w0"),
        "In code, classes count from 0.": ("0, 1)", "1, 2)"),
    },
    forbidden=["pattern_lib"],
    allowed=["pattern_lib.augment"],
    hints=[
        "X @ w holds w′x for every row of X.",
        "np.where(condition, a, b) is a where the condition holds, and b elsewhere.",
    ],
)
def classify(X: FloatArray, w: FloatArray, w0: float) -> IntArray:
    return np.where(X @ w + w0 >= 0, 0, 1)


@ask_function(
    "1.3",
    points=3,
    cases=[([-3.0, 4.0], [0.01, 0.02], -0.5)],
    draw=lambda dice: (case := samples_and_hyperplane(dice)) and (case[0][0], *case[1:]),
    mistakes={
        "You step away from the hyperplane.": ("z - t", "z + t"),
        "The step is ‖w‖ times too long. Is d(z) a distance? Is w a unit normal?": (
            ("w / length", "w")
        ),
        "You dropped the sign of d(z), which says on which side z lies.": ("t * w", "abs(t) * w"),
        "Only a part of d(z) is divided by ‖w‖.": ("(w @ z + w0) / length", "w @ z / length + w0"),
        "The step is ‖w‖² times too long. Is d(z) a distance?": (
            " / length",
            "",
        ),
        NO_BIAS: (" + w0", ""),
        "This is the step to the hyperplane, not the point that it reaches.": ("z - t", "-t"),
    },
    forbidden=["pattern_lib"],
    allowed=["pattern_lib.augment"],
    hints=[
        "Section 1.4 writes z = p + t n. You are asked for p.",
        "t = d(z) / ‖w‖, with its sign, and n = w / ‖w‖.",
    ],
)
def nearest_point(z: FloatArray, w: FloatArray, w0: float) -> FloatArray:
    length = np.linalg.norm(w)
    t = (w @ z + w0) / length
    return z - t * w / length


@ask_about(
    "1.4",
    points=2,
    numbers={"angle": 25, "shift": 0.5},
    hints=[ARROW_KEYS, "Note d(x) under the figure. You want each of its weights negated."],
)
def room_to_move(angle: int, shift: float) -> dict[str, Value]:
    from ...figures.decision_regions import line_through, two_classes

    X, y = two_classes()
    heights = line_through([5, 3.2], angle, 0)(X)
    clear = [s for s in np.arange(-80, 81) / 20 if np.all((heights < s) == y)]

    def end(last: float, step: float) -> Value:
        near = {"That shift makes an error.": last + step, "There is more room.": last - step}
        return Value(last, near, 0.02)

    turned = {
        "The shift is measured along n, which has turned round: the line has moved.": (
            (angle - 180, shift)
        ),
        "That is the line's mirror image.": (-angle, shift),
    }
    same_angle = Alike(lambda line: (line[0] % 360, line[1]))
    return {
        "lowest_shift": end(clear[0], -0.05),
        "highest_shift": end(clear[-1], 0.05),
        "swapped": Value((angle - 180, -shift), turned, alike=same_angle),
    }


def two_points(dice: Dice) -> Case | None:
    a, b = dice.numbers(2, dice.count())
    return (a, b) if (a != b).any() else None


@ask_function(
    "1.5",
    points=3,
    draw=two_points,
    alike=POSITIVE_MULTIPLE,
    mistakes={
        "The boundary is right, but a is on its negative side.": ("a - b", "b - a"),
        "The bias is in the wrong place in w*.": ("-w @ midpoint, *w", "*w, -w @ midpoint"),
        "The bias has the wrong sign. What must d be at the midpoint?": ("-w @", "w @"),
        "The boundary passes through a + b, which is not the midpoint.": (" / 2", ""),
    },
    hints=[
        "w is perpendicular to the boundary and points to the positive side. Which vector does?",
        "Take w = a − b, and choose w₀ so that d(x) = 0 at the midpoint of a and b.",
    ],
)
def halfway(a: FloatArray, b: FloatArray) -> FloatArray:
    w = a - b
    midpoint = (a + b) / 2
    return np.array([-w @ midpoint, *w])


def samples_and_direction(dice: Dice) -> Case | None:
    n, d = 2 * dice.count(), dice.count()
    X, w = dice.numbers(n, d), dice.numbers(d)
    return (X, dice.labels(n, 2), w) if np.ptp(X @ w) else None


@ask_function(
    "1.6",
    points=4,
    cases=[([[100.0, 0.0], [100.0, 2**-10], [90.0, 1.0]], [1, 0, 0], [-2.0, 1.0])],
    draw=samples_and_direction,
    alike=Alike(
        lambda w0, X, y, w: np.sum((X @ w + np.asarray(w0).item() < 0) != y),
        "any bias that makes as few errors",
    ),
    mistakes={
        "You never try a bias that puts every sample in ω₂.": ("heights.max() + 1", "[]"),
        "You try only the gaps between samples. The best boundary may lie beyond them all.": (
            ("np.append(heights, heights.max() + 1)", "np.unique(heights)[1:]")
        ),
        "This is the threshold on w′x, which is not the bias.": ("-thresholds", "thresholds"),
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
    heights = X @ w
    thresholds = np.append(heights, heights.max() + 1)
    errors = [np.sum(np.where(heights >= threshold, 0, 1) != y) for threshold in thresholds]
    return -thresholds[np.argmin(errors)]


ask_in_writing(
    "1.7",
    points=4,
    hints=[
        "Write d(x) at the point x = (1 − t) a + t b in terms of d(a) and d(b).",
        "Split the bias too: w₀ = (1 − t) w₀ + t w₀.",
    ],
)
