"""Sheet 8: from GPD to LVQ2. The references are plain NumPy, so nothing compiles."""

from functools import partial

import numpy as np

from ..._engine.checks import FloatArray, IntArray
from .. import Value, ask_function, ask_in_writing, ask_values

FLIPPED = "The sign is flipped. Descent attracts the right prototype, and repels the wrong one."
NO_TWO = "A factor 2 is missing: it comes from differentiating a square."
NO_XI = "A factor ξ is missing: ℓ′ = ξ ℓ(1 − ℓ)."
OVERFLOW = "At large η, every exp(−ηD) is rounded to 0. Subtract the nearest rival's D first."

ask_values(
    "8.1",
    points=2,
    d=Value(
        3,
        {
            "The sign is flipped: dₖ = Dₖ − Dⱼ is positive for an error.": -3,
            "D is the squared distance.": 0.82,
            "The rival that counts is the nearest one.": 1,
            "That is the ratio form. The difference form is Dₖ − Dⱼ.": 0.916,
        },
        tolerance=0.01,
    ),
    alpha=Value(
        0.298,
        {
            NO_TWO: 0.149,
            NO_XI: 0.597,
            "That is ℓ′. The rate is 2εℓ′.": 0.075,
            "The exponent of the loss is −ξdₖ. You left out ξ.": 0.09,
            "The rate is 2εℓ′, with the slope of the loss, not the loss itself.": 3.27,
        },
        tolerance=0.005,
    ),
    new_m2=Value(
        [3.298, 2.298],
        {FLIPPED: [2.702, 1.702], "That is the move. Add it to the old position.": [0.298, 0.298]},
        tolerance=0.005,
    ),
    moved_by_lvq=Value(
        0,
        {
            "LVQ2.1 looks at the two nearest of all. Is one of them right?": 2,
            "That is LVQ1. LVQ2.1 moves a pair or nothing.": 1,
        },
    ),
    hints=["The squared distances are 5, 2 and 4.", "ℓ = 1/(1 + exp(−1.5)), and α = 2εξ ℓ(1 − ℓ)."],
)


def softmin(
    D: FloatArray, k: int, eta: float, *, kept: bool = False, sign: int = -1, safe: bool = True
) -> FloatArray:
    exponents = sign * eta * D
    if not kept:
        exponents[k] = -np.inf
    powers = np.exp(exponents - (exponents.max() if safe else 0))
    return np.asarray(powers / powers.sum())


SLIPS = {
    "The true class is left among the rivals.": partial(softmin, kept=True),
    "The exponent is −ηD: the nearest rival has the largest share.": partial(softmin, sign=1),
}


@ask_function(
    "8.2",
    points=2,
    cases=[
        ([1.0, 2.0, 2.0], 0, 1.0),
        ([1.0, 2.0, 3.0], 1, 0.5),
        ([4.0, 9.0], 1, 2.0),
        ([12.0, 10.0, 10.01, 30.0], 0, 100.0),
        ([0.0, 20.0, 21.0], 0, 100.0),
    ],
    mistakes={
        OVERFLOW: partial(softmin, safe=False),
        **SLIPS,
        **{f"{text} Large η fails too.": partial(slip, safe=False) for text, slip in SLIPS.items()},
        "Subtract the least D among the rivals. The true class may be far nearer than any.": (
            lambda D, k, eta: softmin(D - D.min(), k, eta, safe=False)
        ),
        "Set the true class's term to 0 before you divide by the sum, not after.": (
            lambda D, k, eta: softmin(D, k, eta, kept=True) * (np.arange(len(D)) != k)
        ),
        "The true class needs a place in the result, with the share 0.": (
            lambda D, k, eta: np.delete(softmin(D, k, eta), k)
        ),
    },
    forbidden=["pattern_lib.rival_shares"],
    hints=[
        "Subtracting one number from every D does not change the shares. Why not?",
        "Set the true class's D to np.inf, in a copy. Then its exp(−ηD) is 0.",
    ],
)
def shares(D: FloatArray, k: int, eta: float) -> FloatArray:
    return softmin(D, k, eta)


def slope(d: float, xi: float) -> float:
    """ℓ′, in a form that cannot overflow."""
    return float(xi / 4 * (1 - np.tanh(xi * d / 2) ** 2))


def descend(
    x: FloatArray, k: int, m: FloatArray, labels: IntArray, xi: float, rate: float, slip: str = ""
) -> FloatArray:
    D = np.sum((x - m) ** 2, axis=1) ** (0.5 if slip == "plain" else 1)
    right = np.where(labels == k, D, np.inf).argmin()
    not_rivals = np.arange(len(m)) == right if slip == "own rival" else labels == k
    wrong = np.where(not_rivals, np.inf, D).argmin()
    if slip == "index in part":
        right, wrong = D[labels == k].argmin(), D[labels != k].argmin()
    d = D[right] - D[wrong] if slip == "difference" else np.log(D[right] / D[wrong])
    size = 2 * rate * slope(d, xi)
    for i, s in [(right, 1), (wrong, 1 if slip == "attracted" else -1)]:
        m[i] += s * size * (x - m[i]) / (1 if slip == "equal rates" else D[i])
    return m


@ask_function(
    "8.3",
    points=3,
    cases=[
        ([0.0], 0, [[-2.0], [2.0]], [0, 1], 1.0, 1.0),
        ([0.0], 1, [[-1.0], [2.0]], [0, 1], 2.0, 0.5),
        ([0.0], 0, [[1.5], [-1.0], [2.0]], [0, 0, 1], 1.0, 1.0),
        ([1.0, 1.0], 2, [[0.0, 0.0], [1.0, 2.0], [3.0, 1.0], [5.0, 5.0]], [0, 1, 2, 2], 0.5, 0.2),
    ],
    mistakes={
        FLIPPED: lambda x, k, m, labels, xi, rate: descend(x, k, m, labels, xi, -rate),
        NO_TWO: lambda x, k, m, labels, xi, rate: descend(x, k, m, labels, xi, rate / 2),
        NO_XI: lambda x, k, m, labels, xi, rate: descend(x, k, m, labels, xi, rate / xi),
        "The ratio form's slopes are 1/Dₖ and −1/Dⱼ, so the two rates differ.": (
            partial(descend, slip="equal rates")
        ),
        "The true class's other prototypes are left among the rivals.": (
            partial(descend, slip="own rival")
        ),
        "D[labels == k].argmin() counts within that part of D, not among all the prototypes.": (
            partial(descend, slip="index in part")
        ),
        "ℓ′ must be taken at dₖ = ln(Dₖ/Dⱼ), not at Dₖ − Dⱼ.": partial(descend, slip="difference"),
        "The wrong prototype must be repelled.": partial(descend, slip="attracted"),
        "D is the squared distance.": partial(descend, slip="plain"),
        "Those are the moves. Add them to the prototypes.": (
            lambda x, k, m, *rest: descend(x, k, m.copy(), *rest) - m
        ),
    },
    hints=[
        "np.where(labels == k, D, np.inf).argmin() is the index of the nearest right prototype.",
        "Each of the two moves by 2ε ℓ′ · ∂dₖ/∂D · (x − m), where dₖ = ln Dₖ − ln Dⱼ.",
    ],
)
def ratio_step(
    x: FloatArray, k: int, prototypes: FloatArray, labels: IntArray, xi: float, epsilon: float
) -> FloatArray:
    return descend(x, k, prototypes, labels, xi, epsilon)


ask_values(
    "8.4",
    points=2,
    equal_gap=Value(
        2.1,
        {"That is the gap for w = 0.3.": 1.7, "That is the gap for ξ = 0.8.": 3.3},
        tolerance=0.03,
    ),
    matching_xi=Value(
        3,
        {
            "That fits the difference form, and at this gap alone. Switch to the ratio form.": 0.8,
            "Close, but the next step of the slider is closer.": 2.5,
        },
        tolerance=0.1,
    ),
    hints=[
        "The sentence under the figure gives both widths.",
        "Click a slider, and the arrow keys move it one step at a time.",
    ],
)


def gradient(
    x: FloatArray,
    right: FloatArray,
    wrong: FloatArray,
    omega: FloatArray,
    xi: float,
    slip: str = "",
) -> FloatArray:
    u, v = x - right, x - wrong
    measured_by = np.eye(len(x)) if slip == "Euclidean" else omega
    d = np.sum((measured_by @ u) ** 2) - np.sum((measured_by @ v) ** 2)
    spread = np.outer(u, u) + {"no rival": 0, "added": 1}.get(slip, -1) * np.outer(v, v)
    return np.asarray(2 * (1 if slip == "no loss" else slope(d, xi)) * omega @ spread)


@ask_function(
    "8.5",
    points=4,
    cases=[
        ([0.0], [1.0], [-2.0], [[0.5]], 1.0),
        ([0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [[1.0, 0.0], [0.0, 1.0]], 2.0),
        ([1.0, 1.0], [0.0, 2.0], [2.0, 1.0], [[1.0, 2.0], [0.0, 1.0]], 0.5),
        ([1.0, 0.0, 2.0], [0.0, 0.0, 1.0], [2.0, 1.0, 2.0], [[1.0, 0.5, -1.0]], 1.0),
    ],
    mistakes={
        "The sign is flipped. Return the gradient, not the step down it.": (
            lambda *case: -gradient(*case)
        ),
        NO_TWO: lambda *case: gradient(*case) / 2,
        NO_XI: lambda *case: gradient(*case) / case[-1],
        "ℓ′ must be taken at the dₖ that Ω measures, not at the Euclidean one.": (
            partial(gradient, slip="Euclidean")
        ),
        "Ω is in Dⱼ too, so the rival adds a term.": partial(gradient, slip="no rival"),
        "dₖ = Dₖ − Dⱼ, so the rival's term is subtracted.": partial(gradient, slip="added"),
        "That is ∂dₖ/∂Ω. The last link of the chain, ℓ′, is missing.": (
            partial(gradient, slip="no loss")
        ),
        "The result is transposed: ∂D/∂Ω is 2 z(x − m)′, not 2(x − m)z′.": (
            lambda *case: gradient(*case).T
        ),
    },
    hints=[
        "∂ℓ/∂Ω = ℓ′ · (∂Dₖ/∂Ω − ∂Dⱼ/∂Ω).",
        "z(x − m)′ is np.outer(z, x - m). Check your result by nudging one entry of Ω.",
    ],
)
def metric_gradient(
    x: FloatArray, right: FloatArray, wrong: FloatArray, omega: FloatArray, xi: float
) -> FloatArray:
    return gradient(x, right, wrong, omega, xi)


ask_in_writing(
    "8.6",
    points=4,
    hints=[
        "Differentiate ln R = (1/η) ln Σ gᵢ^η + a constant, and use ∂gᵢ/∂Dᵢ = −gᵢ².",
        "The shares add up to 1.",
    ],
)
