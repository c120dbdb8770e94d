"""Sheet 8: from GPD to LVQ2. The references are plain NumPy, so nothing compiles."""

import numpy as np

from ..._engine.checks import FloatArray, IntArray
from .. import Dice, Value, ask_about, ask_function, ask_in_writing
from ..cases import Case
from . import ARROW_KEYS, FINDING_THE_NEAREST

FLIPPED = "The sign is flipped: you climb the loss."
NO_TWO = "A factor is missing. What does differentiating a square bring down?"
NO_XI = "A factor is missing from ℓ′. Apply the chain rule to the exponent."
PLAIN = "You use plain distances, and D is not one."
CANCELLING = "You square the sum of the gaps, so they can cancel."
LINKS_OF_THE_CHAIN = [
    *FINDING_THE_NEAREST,
    "pattern_lib.misclassification",
    "pattern_lib.sigmoid_loss",
]


@ask_about(
    "8.1",
    points=2,
    numbers={"m": [[0, 0], [3, 2], [2, 3]], "x": [2, 1], "xi": 0.5, "epsilon": 2},
    hints=[
        "Start from the three squared distances.",
        "ℓ = 1/(1 + exp(−ξdₖ)), and α = 2εξ ℓ(1 − ℓ).",
    ],
)
def gpd_by_hand(m: FloatArray, x: FloatArray, xi: float, epsilon: float) -> dict[str, Value]:
    own, rival, farther = np.sum((x - m) ** 2, axis=1)
    loss = 1 / (1 + np.exp(-xi * (own - rival)))
    alpha = 2 * epsilon * xi * loss * (1 - loss)
    move = -alpha * (x - m[1])
    measures = {
        "The sign is flipped: dₖ is positive for an error.": rival - own,
        PLAIN: own**0.5 - rival**0.5,
        "The rival that counts is the nearest one.": own - farther,
        "That is the ratio form.": np.log(own / rival),
    }
    rates = {
        "That is half the rate. What does differentiating a square bring down?": alpha / 2,
        NO_XI: alpha / xi,
        "That is only ℓ′.": alpha / (2 * epsilon),
        "You use the loss itself, not its slope.": 2 * epsilon * loss,
    }
    counts = {"Is one of the two nearest right?": 2, "That is LVQ1.": 1}
    return {
        "d": Value(own - rival, measures, 0.01),
        "alpha": Value(alpha, rates, 0.006),
        "new_m2": Value(m[1] + move, {FLIPPED: m[1] - move, "That is only the move.": move}, 0.006),
        "moved_by_lvq": Value(0, counts, common=True),
    }


def distances_and_eta(dice: Dice) -> Case:
    D = abs(dice.numbers(dice.count(2))) + dice.choice([0, 0, 20, 10_000][: dice.size])
    return D, dice.randrange(len(D)), dice.choice([0.1, 0.5, 1.0, 2.0, 100.0])


@ask_function(
    "8.2",
    points=2,
    cases=[([0.0, 20.0, 21.0], 0, 100.0), ([12.0, 10.0, 10.01, 30.0], 0, 100.0)],
    draw=distances_and_eta,
    mistakes={
        "At large η, every exp(−ηD) is rounded to 0.": (" - exponents.max()", ""),
        "The true class is left among the rivals.": ("exponents[k] = -np.inf", ""),
        "Your farthest rival has the largest share.": ("-eta", "eta"),
        "The true class may be far nearer than any rival, and then every power is rounded to 0.": (
            ("exponents.max()", "(-eta * D).max()")
        ),
        "The true class is still in the sum that you divide by.": (
            ("powers.sum()", "np.exp(-eta * D - exponents.max()).sum()")
        ),
        "The true class needs a place in the result.": (
            "return powers",
            "return np.delete(powers, k)",
        ),
    },
    forbidden=["pattern_lib"],
    hints=[
        "Subtracting one number from every D does not change the shares. Why not?",
        "Set the true class's D to np.inf, in a copy. Then its exp(−ηD) is 0.",
    ],
)
def shares(D: FloatArray, k: int, eta: float) -> FloatArray:
    exponents = -eta * D
    exponents[k] = -np.inf
    powers = np.exp(exponents - exponents.max())
    return powers / powers.sum()


def sample_and_codebook(dice: Dice) -> Case | None:
    size, d = dice.count(2), dice.count()
    x, m, c = dice.numbers(d), dice.numbers(size, d), dice.randint(2, size)
    if len({0, *np.sum((x - m) ** 2, axis=1)}) <= size:  # a tie, or a prototype on x
        return None
    xi, epsilon = dice.choice([0.5, 1.0, 2.0]), dice.choice([0.2, 0.5, 1.0])
    return x, dice.randrange(c), m, dice.labels(size, c), xi, epsilon


@ask_function(
    "8.3",
    points=3,
    draw=sample_and_codebook,
    mistakes={
        FLIPPED: ("size = ", "size = -"),
        NO_TWO: ("2 * epsilon", "epsilon"),
        NO_XI: ("epsilon * xi", "epsilon"),
        "You give both prototypes one rate, as the difference form does.": (" / D[i]", ""),
        "The true class's other prototypes are left among the rivals.": (
            ("labels != k", "np.arange(len(D)) != right")
        ),
        "argmin counts within the part of D that you picked, not among all the prototypes.": (
            ("k, D, np.inf).argmin()", "k)[0].choose(D).argmin()")
        ),
        "You take ℓ′ at the difference form's dₖ.": ("np.log(D[right] /", "(D[right] -"),
        "The wrong prototype is attracted.": ("wrong, -1", "wrong, 1"),
        PLAIN: ("axis=1)", "axis=1) ** 0.5"),
        CANCELLING: (" ** 2, axis=1)", ", axis=1) ** 2"),
        "Those are only the moves.": ("return m", "return m - prototypes"),
    },
    forbidden=["pattern_lib"],
    allowed=LINKS_OF_THE_CHAIN,
    hints=[
        "np.where(labels == k, D, np.inf).argmin() is the index of the nearest right prototype.",
        "Each of the two moves by 2ε ℓ′ · ∂dₖ/∂D · (x − m), where dₖ = ln Dₖ − ln Dⱼ.",
    ],
)
def ratio_step(
    x: FloatArray, k: int, prototypes: FloatArray, labels: IntArray, xi: float, epsilon: float
) -> FloatArray:
    D = np.sum((x - prototypes) ** 2, axis=1)
    right = np.where(labels == k, D, np.inf).argmin()
    wrong = np.where(labels != k, D, np.inf).argmin()
    loss = 1 / (1 + np.exp(-xi * np.log(D[right] / D[wrong])))
    size = 2 * epsilon * xi * loss * (1 - loss)
    m = prototypes.copy()
    for i, sign in (right, 1), (wrong, -1):
        m[i] += sign * size / D[i] * (x - m[i])
    return m


HALF_HEIGHT = np.log(3 + np.sqrt(8))  # the ξd at which ℓ′ has fallen to half its peak


@ask_about(
    "8.4",
    points=2,
    numbers={"xi": 2, "w": 0.2, "ratio_w": 0.15},
    hints=["The sentence under the figure gives both widths.", ARROW_KEYS],
)
def matching_windows(xi: float, w: float, ratio_w: float) -> dict[str, Value]:
    from ...figures.measuring_misclassification import XIS

    gap = round(np.sqrt(HALF_HEIGHT / (xi * w)), 1)
    best, next_best, *_ = sorted(XIS, key=lambda xi: abs(np.tanh(HALF_HEIGHT / xi / 4) - ratio_w))
    return {
        "equal_gap": Value(gap, {"There the hard window is the wider.": gap + 0.1}, 0.03),
        "matching_xi": Value(best, {"Another step of the slider is closer.": next_best}, 0.1),
    }


def sample_and_metric(dice: Dice) -> Case | None:
    d, xi = dice.count(), dice.choice([0.25, 0.5, 1.0, 2.0])
    (x, right, wrong), omega = dice.whole(-2, 2, 3, d) / 1, dice.whole(-2, 2, dice.count(), d) / 2
    with np.errstate(over="ignore"):
        slope = abs(metric_gradient(x, right, wrong, omega, xi)).max()
    return (x, right, wrong, omega, xi) if slope > 0.05 else None


@ask_function(
    "8.5",
    points=4,
    draw=sample_and_metric,
    mistakes={
        "The sign is flipped. Return the gradient, not the step down it.": ("return ", "return -"),
        NO_TWO: ("2 * omega", "omega"),
        NO_XI: ("xi * loss", "loss"),
        "You take ℓ′ at the Euclidean dₖ, which Ω has no part in.": ("(omega @ ", "("),
        CANCELLING: (") ** 2)", ")) ** 2"),
        "Ω is in Dⱼ too.": (" - np.outer(v, v)", ""),
        "The rival's term has the wrong sign.": ("- np.outer", "+ np.outer"),
        "That is ∂dₖ/∂Ω. The last link of the chain is missing.": ("xi * loss * (1 - loss) * ", ""),
        "The result is transposed.": lambda *case: metric_gradient(*case).T,
    },
    forbidden=["pattern_lib"],
    allowed=LINKS_OF_THE_CHAIN,
    hints=[
        "∂ℓ/∂Ω = ℓ′ · (∂Dₖ/∂Ω − ∂Dⱼ/∂Ω).",
        "z(x − m)′ is np.outer(z, x - m). Check your result by nudging one entry of Ω.",
    ],
)
def metric_gradient(
    x: FloatArray, right: FloatArray, wrong: FloatArray, omega: FloatArray, xi: float
) -> FloatArray:
    u, v = x - right, x - wrong
    d = np.sum((omega @ u) ** 2) - np.sum((omega @ v) ** 2)
    loss = 1 / (1 + np.exp(-xi * d))
    return xi * loss * (1 - loss) * 2 * omega @ (np.outer(u, u) - np.outer(v, v))


ask_in_writing(
    "8.6",
    points=4,
    hints=[
        "Differentiate ln R = (1/η) ln Σ gᵢ^η + a constant, and use ∂gᵢ/∂Dᵢ = −gᵢ².",
        "The shares add up to 1.",
    ],
)
