"""Sheet 4: feature space metrics."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import norm

from ..._engine.checks import FloatArray, IntArray
from .. import Alike, Value, ask_function, ask_in_writing, ask_values

ask_values(
    "4.1",
    points=2,
    cityblock=Value(
        [9, 6, 7],
        {
            "You added up xᵢ − mᵢ. A gap is its absolute value.": [-3, 6, -1],
            "You added up mᵢ − xᵢ. A gap is its absolute value.": [3, -6, 1],
        },
    ),
    euclidean=Value(
        [27**0.5, 6, 5], {"These are the squared distances.": [27, 36, 25]}, tolerance=0.01
    ),
    chebyshev=Value(
        [3, 6, 4],
        {
            "Take absolute values before you choose the largest.": [3, 6, 3],
            "These are the smallest gaps. The largest one counts.": [3, 0, 0],
        },
    ),
    winners=Value(
        [2, 3, 1],
        {
            "You counted from 0. Write 1 for ω₁.": [1, 2, 0],
            "These are the farthest means.": [1, 2, 2],
        },
    ),
    hints=[
        "Write down the three gaps |xᵢ − mᵢ| to each mean. All three distances are made of them.",
        "The gaps to m₁ are 3, 3 and 3.",
    ],
)


def differences(X: FloatArray, M: FloatArray) -> FloatArray:
    return X[:, None] - M


def combine(gaps: FloatArray, p: float, r: float) -> FloatArray:
    return np.asarray(gaps.max(axis=-1) if p == np.inf else (gaps**p).sum(axis=-1) ** (1 / r))


@ask_function(
    "4.2",
    points=3,
    cases=[
        ([[4.0, 6.0]], [[1.0, 2.0]], 2),
        ([[0.0, 5.0], [1.0, 2.0]], [[1.0, 2.0], [3.0, 0.0], [-1.0, 1.0]], 1),
        ([[1.0, 1.0, 1.0]], [[4.0, 5.0, 6.0], [1.0, 1.0, -1.0]], 3),
        ([[0.0, 0.0], [5.0, 4.0]], [[1.0, 4.0]], 0.5),
        ([[2.0, 0.0], [1.0, 5.0]], [[1.0, 5.0], [0.0, 0.5]], np.inf),
    ],
    mistakes={
        "Take the absolute value of each difference, or negative ones will cancel.": (
            lambda X, M, p: combine(differences(X, M), p, p)
        ),
        "Only your Chebyshev case takes absolute values. Every p needs them.": (
            lambda X, M, p: minkowski(X, M, p) if p == np.inf else combine(differences(X, M), p, p)
        ),
        "The root 1/p is missing.": lambda X, M, p: combine(abs(differences(X, M)), p, 1),
        "** 1 / p divides by p. The root needs brackets: ** (1 / p).": (
            lambda X, M, p: combine(abs(differences(X, M)), p, 1) / (1 if p == np.inf else p)
        ),
        "A square root suits only p = 2.": lambda X, M, p: combine(abs(differences(X, M)), p, 2),
        "p = ∞ is a limit, which the formula cannot reach. Treat it as a case of its own.": (
            lambda X, M, p: (abs(differences(X, M)) ** p).sum(axis=-1) ** (1 / p)
        ),
        "Your table is transposed: it needs a row for each sample.": (
            lambda X, M, p: minkowski(M, X, p)
        ),
    },
    forbidden=["pattern_lib.distances", "scipy.cdist", "scipy.minkowski", "numpy.norm"],
    hints=[
        "Two loops will do. Or use X[:, None] - M, whose shape is (samples, means, features).",
        "If p == np.inf, return the largest gap. Otherwise raise to p, add up, and raise to 1/p.",
    ],
)
def minkowski(X: FloatArray, M: FloatArray, p: float) -> FloatArray:
    return combine(abs(differences(X, M)), p, p)


HALFWAY = "That is halfway between the means in x₁, but the gaps in x₂ count too."
STILL_EUCLIDEAN = "That is the Euclidean tie. Change the metric in the menu."
ask_values(
    "4.3",
    points=2,
    euclidean_tie=Value(0, {HALFWAY: 1, "Give the star's x₁, not its distance.": 2.5}),
    cityblock_tie=Value(0.5, {HALFWAY: 1, STILL_EUCLIDEAN: 0}),
    chebyshev_tie=Value(-0.5, {HALFWAY: 1, STILL_EUCLIDEAN: 0}),
    first_p=Value(
        4,
        {
            "There the star still goes to ω₁. Go one step further.": 3,
            "The star changes class before p reaches ∞.": np.inf,
        },
    ),
    hints=[
        "The star moves in steps of 0.1, and the sentence under the figure says when it ties.",
        "The slider acts only while the menu says Minkowski. Near the change, trust the sentence.",
    ],
)


def machine(X: FloatArray, y: IntArray, bias: Callable[[FloatArray], object]) -> FloatArray:
    means = [X[y == k].mean(axis=0) for k in np.unique(y)]
    return np.array([[bias(m), *m] for m in means])


def boundaries(W: FloatArray, *_: object) -> FloatArray:
    """Decisions depend only on the differences between the rows, and not on their scale."""
    between = np.subtract(W, W[0])
    return np.asarray(between / norm(between))


@ask_function(
    "4.4",
    points=3,
    cases=[
        ([[1.0], [3.0], [6.0]], [0, 0, 1]),
        ([[4.0, 1.0], [0.0, 2.0], [2.0, 4.0], [6.0, -1.0]], [1, 0, 0, 1]),
        ([[0.0, 0.0, 0.0], [1.0, 2.0, 2.0], [3.0, 0.0, 5.0], [5.0, 0.0, 1.0]], [0, 2, 1, 1]),
    ],
    alike=Alike(boundaries, "a positive multiple, with any one vector added to every row"),
    mistakes={
        "The factor ½ in the bias is missing.": lambda X, y: machine(X, y, lambda m: -m @ m),
        "The bias is −½‖m‖²: mind its sign.": lambda X, y: machine(X, y, lambda m: m @ m / 2),
        "The bias needs the squared length of the mean.": (
            lambda X, y: machine(X, y, lambda m: -np.sqrt(m @ m) / 2)
        ),
        "The bias comes first in w*, not last.": lambda X, y: np.roll(learn_weights(X, y), -1, 1),
        "Your largest discriminant is that of the farthest mean.": (
            lambda X, y: -learn_weights(X, y)
        ),
    },
    hints=[
        "X[y == k].mean(axis=0) is the mean of class k, and there are y.max() + 1 classes.",
        "Compare gᵢ(x) of section 4.5 with w₀ + w′x. Which part is w, and which w₀?",
    ],
)
def learn_weights(X: FloatArray, y: IntArray) -> FloatArray:
    return machine(X, y, lambda m: -m @ m / 2)


DUAL = {1: np.inf, 2: 2, np.inf: 1}


@ask_function(
    "4.5",
    points=4,
    cases=[
        ([5.0, 5.0], [3.0, 4.0], -11.0, 2),
        ([5.0, 5.0], [3.0, 4.0], -11.0, 1),
        ([5.0, 5.0], [3.0, 4.0], -7.0, np.inf),
        ([0.0, 1.0], [2.0, -5.0], -5.0, 1),
        ([1.0, 2.0, 3.0], [1.0, 0.0, -3.0], 2.0, np.inf),
        ([1.0, 2.0], [3.0, 4.0], -11.0, 1),
    ],
    mistakes={
        "This is the Euclidean distance, whatever p is.": (lambda z, w, w0, p: margin(z, w, w0, 2)),
        "You divide by the length of w under the same p. That is right only for p = 2.": (
            lambda z, w, w0, p: margin(z, w, w0, DUAL[p])
        ),
        "You go to the Euclidean nearest point. Under another p, another point is nearer.": (
            lambda z, w, w0, p: abs(w @ z + w0) * norm(w, p) / (w @ w)
        ),
        "A distance is never negative: use |d(z)|.": (
            lambda z, w, w0, p: (w @ z + w0) / norm(w, DUAL[p])
        ),
        "A negative weight helps as much as a positive one: step the other way. Use |wᵢ|.": (
            lambda z, w, w0, p: abs(w @ z + w0) / {1: w.max(), 2: norm(w), np.inf: w.sum()}[p]
        ),
    },
    hints=[
        "Grow a contour round z until it touches the line. Where does a diamond touch? A square?",
        "A step u changes d by w′u. How large can that be, if u has length 1 under this p?",
        "For p = 1, spend the whole step on one feature. For p = ∞, move every feature by ±1.",
    ],
)
def margin(z: FloatArray, w: FloatArray, w0: float, p: float) -> float:
    return float(abs(w @ z + w0) / norm(w, DUAL[p]))


ask_in_writing(
    "4.6",
    points=4,
    hints=[
        "For part 1, look at the feature in which a and c are farthest apart.",
        "For part 2, go from m₁ to m₂ by way of x. For part 3, one feature is enough.",
    ],
)
