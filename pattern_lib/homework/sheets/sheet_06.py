"""Sheet 6: learning vector quantization. The references are plain NumPy, so nothing compiles."""

import numpy as np
from numpy.linalg import norm

from ..._engine.checks import FloatArray, IntArray
from .. import Alike, Dice, Value, ask_about, ask_function, ask_in_writing
from ..cases import Case
from . import ARROW_KEYS, FINDING_THE_NEAREST

SQUARED = "You test the ratio of squared distances against a limit that is meant for plain ones."
FLIPPED = "The sign is flipped: right prototypes are repelled, and wrong ones attracted."


@ask_about(
    "6.1",
    points=2,
    numbers={"t": 150, "T": 200, "alpha0": 0.4, "m": [[0, 0], [4, 6], [10, 3]], "x": [4, 3]},
    hints=[
        "The three distances are whole numbers. Which two prototypes are nearest?",
        "m₁ is right, and moves by α(x − m₁). m₂ is wrong, and moves by −α(x − m₂).",
    ],
)
def step_by_hand(t: int, T: int, alpha0: float, m: FloatArray, x: FloatArray) -> dict[str, Value]:
    rate, (second, nearest, third) = alpha0 * (T - t) / T, norm(x - m, axis=1)
    ratios = {
        "That is the ratio of the squared distances.": (nearest / second) ** 2,
        "The ratio is upside down.": second / nearest,
        "ρ₂ is the distance to the second nearest prototype, whatever its class.": nearest / third,
    }

    def moved(old: FloatArray, pull: FloatArray) -> Value:
        mistakes = {
            FLIPPED: old - rate * pull,
            "x is in the window, so both of the two nearest move.": old,
            "You moved it at the rate α₀, not at that of step t.": old + alpha0 * pull,
        }
        return Value(old + rate * pull, mistakes)

    return {
        "rate": Value(rate, {"Your rate rises with t.": alpha0 * t / T, "That is α₀.": alpha0}),
        "ratio": Value(nearest / second, ratios, 0.01),
        "new_m1": moved(m[0], x - m[0]),
        "new_m2": moved(m[1], m[1] - x),
    }


def edge(x: FloatArray, a: FloatArray, b: FloatArray) -> float:
    """The w that puts x on the very edge of the window."""
    return float(abs(norm(x - a) - norm(x - b)) / (norm(x - a) + norm(x - b)))


def near_the_edge(dice: Dice) -> Case | None:
    x, a, b = dice.numbers(3, dice.count())
    if (a == b).all():
        return None
    w = round(edge(x, a, b) + dice.choice([-0.2, -0.03, -0.01, 0.01, 0.03, 0.2]), 2)
    return (x, a, b, w) if 0 < w < 1 else None


@ask_function(
    "6.2",
    points=2,
    cases=[([5.0], [0.0], [10.0], 0.0), ([-30.0], [0.0], [1.0], 0.05), ([3.0], [1.0], [3.0], 0.5)],
    draw=near_the_edge,
    mistakes={
        SQUARED: ("near / far", "(near / far) ** 2"),
        "You assume that a is the nearer.": ("sorted", ""),
        "You count a sample on the very edge as inside.": (">", ">="),
        "The test is reversed: you find the samples that are outside.": (">", "<"),
        "Nearly every sample is inside. Can your ratio be below 1?": (
            "near / far",
            "far / near",
        ),
        "You compare the ratio with w itself. See section 6.4.": ("(1 - w) / (1 + w)", "w"),
        "The limit of the ratio is only half written. See section 6.4.": (" / (1 + w)", ""),
    },
    forbidden=["pattern_lib"],
    allowed=FINDING_THE_NEAREST,
    hints=["np.linalg.norm(x - a) is a distance.", "sorted(...) puts the smaller distance first."],
)
def inside_window(x: FloatArray, a: FloatArray, b: FloatArray, w: float) -> bool:
    near, far = sorted([norm(x - a), norm(x - b)])
    return bool(near / far > (1 - w) / (1 + w))


def samples_and_codebook(dice: Dice) -> Case:
    n, d, size = dice.count() * dice.size, dice.count(), dice.count(2)
    c = dice.randint(2, size)
    rate = dice.choice([0.13, 0.37, 0.61])  # no round rate, lest a move end in a near tie
    return (
        dice.numbers(n, d),
        dice.whole(0, c - 1, n),
        dice.numbers(size, d),
        dice.labels(size, c),
        rate,
    )


@ask_function(
    "6.3",
    points=3,
    cases=[
        ([[2.0]], [0], [[0.0], [9.0]], [0, 1], 0.5),
        ([[5.0]], [1], [[0.0], [10.0]], [0, 1], 0.1),
    ],
    draw=samples_and_codebook,
    mistakes={
        FLIPPED: ("+=", "-="),
        "A wrong winner stays where it is.": ("else -1", "else 0"),
        "A wrong winner is attracted too.": ("else -1", "else 1"),
        "The rate does not fall.": (" * (T - t) / T", ""),
        "Your first step does not have the full rate α₀.": ("(T - t)", "(T - t - 1)"),
        "Each rate is worked out from the one before, so it falls too fast.": (
            "rate = ",
            "rate = alpha0 = ",
        ),
        "You find the winners among the prototypes as they began.": ("- m) **", "- prototypes) **"),
        "You stop after the first sample. Is `return` inside the loop?": ("range(T)", "[0]"),
        "You compare the sample's class with the winner's index.": ("labels[winner]", "winner"),
        "You square the sum of the gaps, so they can cancel.": (" ** 2, axis=1)", ", axis=1) ** 2"),
        "Your winner is the nearest by the city-block distance.": (
            "(X[t] - m) ** 2",
            "abs(X[t] - m)",
        ),
    },
    forbidden=["pattern_lib"],
    allowed=FINDING_THE_NEAREST,
    hints=[
        "Loop with `for t in range(len(X))`, and find the winner afresh at each step.",
        "prototypes[winner] += s * rate * (X[t] - prototypes[winner])",
    ],
)
def lvq1_epoch(
    X: FloatArray, y: IntArray, prototypes: FloatArray, labels: IntArray, alpha0: float
) -> FloatArray:
    m, T = prototypes.copy(), len(X)
    for t in range(T):
        D = np.sum((X[t] - m) ** 2, axis=1)
        winner = D.argmin()
        rate = alpha0 * (T - t) / T
        s = 1 if labels[winner] == y[t] else -1
        m[winner] += s * rate * (X[t] - m[winner])
    return m


@ask_about(
    "6.4",
    points=2,
    numbers={"x": [6, 4]},
    hints=[ARROW_KEYS, "A wide window lets in many correct samples. Which rule ignores them?"],
)
def narrow_and_wide(x: FloatArray) -> dict[str, Value]:
    from ...figures.vector_quantization import TRIO

    narrowest = np.ceil(100 * edge(x, *TRIO[0][:2])) / 100
    harmed = {
        "Look again at its test error with w = 1.": "LVQ2.1",
        "Its extra pull is too weak to undo the harm. Compare its two test errors.": "LVQ3",
        "LVQ1 has no window. Choose among the three rules that have one.": "LVQ1",
    }
    spaced = Alike(lambda name: name.replace(" ", ""))
    return {
        "narrowest": Value(narrowest, {"At that width x is outside.": narrowest - 0.01}, 0.004),
        "unharmed": Value("LVQ2", harmed, alike=spaced, common=True),
    }


def prototypes_and_window(dice: Dice) -> Case | None:
    a, b = dice.numbers(2, dice.count())
    return (a, b, dice.choice([0.02, 0.2, 0.3, 0.5, 0.8, 1.0])) if (a != b).any() else None


@ask_function(
    "6.5",
    points=4,
    draw=prototypes_and_window,
    mistakes={
        "The ball is not centred on a: it reaches farther on the side away from b.": (
            lambda a, b, w: (a, (1 - w) / 2 * norm(a - b))
        ),
        SQUARED: ("(1 - w) / (1 + w)", "((1 - w) / (1 + w)) ** 0.5"),
        "The ball is not centred on a.": ("return centre", "return a"),
        "That is the ball round b.": ("a - s**2 * b", "b - s**2 * a"),
        "That is the square of the radius.": (", radius", ", radius**2"),
    },
    hints=[
        "With s = (1 − w)/(1 + w), the edge is ‖x − a‖² = s²‖x − b‖². Complete the square.",
        "Or find the two points of the edge on the line through a and b. They span a diameter.",
    ],
)
def blind_spot(a: FloatArray, b: FloatArray, w: float) -> tuple[FloatArray, float]:
    s = (1 - w) / (1 + w)
    centre = (a - s**2 * b) / (1 - s**2)
    radius = s * float(norm(a - b)) / (1 - s**2)
    return centre, radius


ask_in_writing(
    "6.6",
    points=4,
    hints=[
        "The right samples' x − m add up to n₊(μ₊ − m).",
        "Write the summed move as a number times (m* − m). What is the sign of that number?",
    ],
)
