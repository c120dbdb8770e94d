"""Sheet 6: learning vector quantization. The references are plain NumPy, so nothing compiles."""

from functools import partial

import numpy as np
from numpy.linalg import norm

from ..._engine.checks import FloatArray, IntArray
from .. import Alike, Value, ask_function, ask_in_writing, ask_values

SQUARED = "The window tests the ratio of plain distances, not of squared ones."
FLIPPED = "The sign is flipped: a right prototype moves towards x, and a wrong one away."
FULL_RATE = "You moved it at the rate α₀. Use the rate of step t."

ask_values(
    "6.1",
    points=2,
    rate=Value(0.1, {"The rate falls: it is α₀(T − t)/T, not α₀t/T.": 0.3, "That is α₀.": 0.4}),
    ratio=Value(
        0.6,
        {
            SQUARED: 0.36,
            "The smaller distance goes on top.": 5 / 3,
            "ρ₂ is the distance to the second nearest prototype, whatever its class.": 0.5,
            "That is the limit, (1 − w)/(1 + w), which the ratio is compared with.": 0.54,
        },
        tolerance=0.01,
    ),
    new_m1=Value(
        [0.4, 0.3],
        {
            FLIPPED: [-0.4, -0.3],
            "x is in the window, so both of the two nearest move.": [0, 0],
            FULL_RATE: [1.6, 1.2],
        },
    ),
    new_m2=Value(
        [4, 6.3],
        {
            FLIPPED: [4, 5.7],
            "That is the move. Add it to the old position.": [0, 0.3],
            FULL_RATE: [4, 7.2],
        },
    ),
    hints=[
        "The three distances are whole numbers. Which two prototypes are nearest?",
        "m₁ is right, and moves by α(x − m₁). m₂ is wrong, and moves by −α(x − m₂).",
    ],
)


def limit(w: float) -> float:
    return (1 - w) / (1 + w)


def ratio(x: FloatArray, a: FloatArray, b: FloatArray) -> float:
    near, far = sorted([float(norm(x - a)), float(norm(x - b))])
    return near / far


@ask_function(
    "6.2",
    points=2,
    cases=[
        ([4.5], [0.0], [10.0], 0.3),
        ([3.0], [0.0], [10.0], 0.3),
        ([9.0], [0.0], [10.0], 0.3),
        ([4.0], [0.0], [10.0], 0.3),
        ([0.0, 8.0], [0.0, 0.0], [6.0, 0.0], 0.2),
        ([5.0], [0.0], [10.0], 0.0),
        ([1.0, 2.0], [1.0, 2.0], [3.0, 3.0], 0.9),
    ],
    mistakes={
        SQUARED: lambda x, a, b, w: ratio(x, a, b) ** 2 > limit(w),
        "You assume that a is the nearer. The smaller distance goes on top.": (
            lambda x, a, b, w: norm(x - a) > limit(w) * norm(x - b)
        ),
        "≥ in place of >: at w = 0 the window must be empty.": (
            lambda x, a, b, w: ratio(x, a, b) >= limit(w)
        ),
        "The test is reversed: inside the window the ratio is near 1.": (
            lambda x, a, b, w: ratio(x, a, b) < limit(w)
        ),
        "You divide the larger distance by the smaller. The smaller goes on top.": (
            lambda x, a, b, w: limit(w) * ratio(x, a, b) < 1
        ),
        "The limit is (1 − w)/(1 + w), not w.": lambda x, a, b, w: ratio(x, a, b) > w,
    },
    forbidden=["pattern_lib.in_window"],
    hints=["np.linalg.norm(x - a) is a distance.", "sorted(...) puts the smaller distance first."],
)
def inside_window(x: FloatArray, a: FloatArray, b: FloatArray, w: float) -> bool:
    return ratio(x, a, b) > limit(w)


def epoch(
    X: FloatArray,
    y: IntArray,
    m: FloatArray,
    labels: IntArray,
    alpha0: float,
    signs: tuple[int, int] = (1, -1),
    fall: int = 1,
    first: int = 0,
    slip: str = "",
) -> FloatArray:
    start, rate = m.copy(), alpha0
    for t, (x, k) in enumerate(zip(X, y, strict=True), start=first):
        winner = norm(x - (start if slip == "stale" else m), axis=1).argmin()
        s = signs[0] if labels[winner] == k else signs[1]
        rate = (rate if slip == "compounded" else alpha0) * (1 - fall * t / len(X))
        m[winner] += s * rate * (x - m[winner])
    return m


@ask_function(
    "6.3",
    points=3,
    cases=[
        ([[2.0]], [0], [[0.0], [10.0]], [0, 1], 0.5),
        ([[2.0]], [1], [[0.0], [10.0]], [0, 1], 0.5),
        ([[4.0], [5.5]], [0, 0], [[0.0], [10.0]], [0, 1], 0.5),
        ([[1.0, 1.0], [4.0, 1.0]], [1, 1], [[0.0, 0.0], [5.0, 0.0], [0.0, 4.0]], [1, 0, 1], 0.2),
        ([[5.0]], [1], [[0.0], [10.0]], [0, 1], 0.1),
        ([[2.0], [8.0], [3.0]], [0, 1, 0], [[0.0], [10.0]], [0, 1], 0.6),
    ],
    mistakes={
        FLIPPED: partial(epoch, signs=(-1, 1)),
        "A wrong winner must be repelled. Yours stays.": partial(epoch, signs=(1, 0)),
        "A wrong winner is attracted too.": partial(epoch, signs=(1, 1)),
        "The rate does not fall.": partial(epoch, fall=0),
        "t counts from 0, so the first step has the full rate α₀.": partial(epoch, first=1),
        "Work out each rate from α₀, not from the rate of the step before.": (
            partial(epoch, slip="compounded")
        ),
        "Find each winner among the prototypes as they are now, not as they began.": (
            partial(epoch, slip="stale")
        ),
        "You return after the first sample. Is `return` inside the loop?": (
            lambda X, y, *rest: epoch(X[:1], y[:1], *rest)
        ),
        "You compare the sample's class with the winner's index, not with its label.": (
            lambda X, y, m, labels, alpha0: epoch(X, y, m, np.arange(len(m)), alpha0)
        ),
    },
    forbidden=["pattern_lib.LVQ"],
    hints=[
        "Loop with `for t in range(len(X))`, and find the winner afresh at each step.",
        "prototypes[winner] += s * rate * (X[t] - prototypes[winner])",
    ],
)
def lvq1_epoch(
    X: FloatArray, y: IntArray, prototypes: FloatArray, labels: IntArray, alpha0: float
) -> FloatArray:
    return epoch(X, y, prototypes, labels, alpha0)


ask_values(
    "6.4",
    points=2,
    narrowest=Value(
        0.24,
        {
            "At that width x is still just outside.": 0.23,
            "That is the exact edge. Give the first step of the slider beyond it.": 0.2345,
            SQUARED: 0.45,
        },
        tolerance=0.004,
    ),
    unharmed=Value(
        "LVQ2",
        {
            "Look again at its test error with w = 1.": "LVQ2.1",
            "Its extra pull is too weak to undo the harm. Compare its two test errors.": "LVQ3",
            "LVQ1 has no window. Choose among the three rules that have one.": "LVQ1",
        },
        alike=Alike(lambda name, *_: name.replace(" ", "")),
    ),
    hints=[
        "Click a slider, and the arrow keys move it one step at a time.",
        "A wide window lets in many samples that are already correct. Which rule ignores them?",
    ],
)


def ball(a: FloatArray, b: FloatArray, w: float, power: float = 1) -> tuple[FloatArray, float]:
    """The centre and radius of the ball ‖x − a‖ ≤ s‖x − b‖."""
    s = limit(w) ** power
    return (a - s**2 * b) / (1 - s**2), float(s * norm(a - b) / (1 - s**2))


@ask_function(
    "6.5",
    points=4,
    cases=[
        ([0.0], [8.0], 0.5),
        ([3.0, 2.0], [7.0, 2.0], 0.3),
        ([1.0, -1.0, 2.0], [3.0, 0.0, 0.0], 0.1),
        ([1.0, 1.0], [4.0, 5.0], 1.0),
    ],
    mistakes={
        "The ball is not centred on a: it reaches farther on the side away from b.": (
            lambda a, b, w: (a, (1 - w) / 2 * norm(a - b))
        ),
        f"{SQUARED} When you square the test, square its limit too.": partial(ball, power=0.5),
        "The radius is right, but the ball is not centred on a.": (
            lambda a, b, w: (a, ball(a, b, w)[1])
        ),
        "That is the ball round b.": lambda a, b, w: ball(b, a, w),
        "That is the square of the radius.": (
            lambda a, b, w: (ball(a, b, w)[0], ball(a, b, w)[1] ** 2)
        ),
    },
    hints=[
        "With s = (1 − w)/(1 + w), the edge is ‖x − a‖² = s²‖x − b‖². Complete the square.",
        "Or find the two points of the edge on the line through a and b. They span a diameter.",
    ],
)
def blind_spot(a: FloatArray, b: FloatArray, w: float) -> tuple[FloatArray, float]:
    return ball(a, b, w)


ask_in_writing(
    "6.6",
    points=4,
    hints=[
        "The right samples' x − m add up to n₊(μ₊ − m).",
        "Write the summed move as a number times (m* − m). What is the sign of that number?",
    ],
)
