"""Sheet 3: hyperplane separability."""

import numpy as np
import scipy
from numpy.typing import NDArray

from ..._engine.checks import FloatArray, IntArray
from ...linear.thresholds import UNDECIDED
from .. import Alike, Value, ask_function, ask_in_writing, ask_values

ask_values(
    "3.1",
    points=2,
    common_point=Value(
        [4, 2], {"This is only in ω₁'s hull.": [3, 1.5], "This is only in ω₂'s hull.": [3, 3]}
    ),
    n_pairwise=Value(
        45,
        {
            "d_ij and d_ji are one hyperplane, and you count it twice.": 90,
            "No class plays a match against itself.": 55,
            "One for each class is absolute separation.": 10,
        },
    ),
    n_separable=Value(
        22,
        {
            "The factor 2 is missing: either side of a line can be ω₁.": 11,
            "The sum runs up to k = d, inclusive.": 10,
            "The binomial coefficients have n − 1 on top, not n.": 32,
        },
    ),
    hints=[
        "The hull of two samples is the segment between them. Sketch both.",
        "The segments lie on x₂ = x₁ / 2 and x₁ + x₂ = 6. Sections 3.4 and 3.6 have the counts.",
    ],
)


def sole(chosen: NDArray[np.bool_]) -> int:
    return int(chosen.argmax()) if chosen.sum() == 1 else UNDECIDED


@ask_function(
    "3.2",
    points=2,
    cases=[
        ([[0, -2], [2, 0]],),
        ([[0, 1, 1], [-1, 0, 9], [-1, -9, 0]],),
        ([[0, 1, -2], [-1, 0, 3], [2, -3, 0]],),
        ([[0, 0, 4], [0, 0, -1], [-4, 1, 0]],),
        ([[0, -1, -1, -2], [1, 0, 5, -3], [1, -5, 0, -1], [2, 3, 1, 0]],),
    ],
    mistakes={
        "The diagonal is 0, so no whole row is positive. A class does not play itself.": (
            lambda D: sole((D > 0).all(axis=1))
        ),
        "≥ in place of >: a draw is not a win.": lambda D: sole((D >= 0).all(axis=1)),
        "You read columns for rows, and find the class that loses every match.": (
            lambda D: tournament(D.T)
        ),
        "The most wins are not enough: a class must win all of its matches.": (
            lambda D: (D > 0).sum(axis=1).argmax()
        ),
        "You add up the values. Only their signs count.": lambda D: D.sum(axis=1).argmax(),
    },
    hints=["(D > 0).sum(axis=1) counts each class's wins.", "Each class plays c − 1 matches."],
)
def tournament(D: FloatArray) -> int:
    return sole((D > 0).sum(axis=1) == len(D) - 1)


def first_yes(yes: NDArray[np.bool_]) -> IntArray:
    return np.array([[*answers, True].index(True) for answers in yes])


@ask_function(
    "3.3",
    points=3,
    cases=[
        ([[1.0], [3.0]], [[-1.0]], [2.0]),
        ([[1.0], [3.0], [6.0]], [[-1.0], [-1.0]], [2.0, 5.0]),
        ([[2.0], [5.0]], [[-1.0], [-1.0]], [2.0, 5.0]),
        ([[5.0, 5.0], [-1.0, 2.0], [-3.0, -2.0]], [[1.0, 0.0], [0.0, 4.0], [1.0, 1.0]], [0, -1, 6]),
    ],
    mistakes={
        "A later question overrules an earlier one. Stop at the first yes.": (
            lambda X, W, b: [max(np.flatnonzero(d > 0), default=len(W)) for d in X @ W.T + b]
        ),
        "You take the largest d. A tree takes the first that is positive.": (
            lambda X, W, b: [d.argmax() if d.max() > 0 else len(W) for d in X @ W.T + b]
        ),
        "When every answer is no, the sample belongs to the last class, not to class 0.": (
            lambda X, W, b: (X @ W.T + b > 0).argmax(axis=1)
        ),
        "≥ in place of >: here d(x) = 0 is a no.": lambda X, W, b: first_yes(X @ W.T + b >= 0),
        "You left out the biases.": lambda X, W, b: first_yes(X @ W.T > 0),
    },
    hints=[
        "X @ W.T + bias > 0 has a row for each sample and a column for each question.",
        "argmax finds the first True in a row. Add a last column that is always True.",
    ],
)
def tree(X: FloatArray, W: FloatArray, bias: FloatArray) -> IntArray:
    return first_yes(X @ W.T + bias > 0)


ask_values(
    "3.4",
    points=2,
    fewest_samples=Value(
        54,
        {
            "The share is still above 5% there. Go one step further.": 53,
            "That is the capacity, where the share is still one half.": 42,
        },
    ),
    most_features=Value(
        13,
        {
            "The share is already above 5% there. Go back one step.": 14,
            "That puts the samples at the capacity, where the share is one half.": 19,
        },
    ),
    quadratic_share=Value(
        15.5,
        {
            "The constant 1 is no feature: the bias is already counted in d + 1.": 25,
            "The hyperplane is in y space. Count every monomial but 1 as a feature.": 0.05,
            "Give it as a percentage.": 0.155,
        },
        tolerance=0.06,
    ),
    hints=[
        "Click a slider, and the arrow keys move it one step at a time.",
        "Equation 2-7 counts a quadratic's weights. A hyperplane in d features has d + 1.",
    ],
)


def weights(
    A: FloatArray, B: FloatArray, totals: FloatArray, lowest: float | None = 0
) -> FloatArray | None:
    """λ and μ, none below `lowest`, with A′λ = B′μ and a sum of 1 over each row of `totals`."""
    rows = np.vstack([np.vstack([A, -B]).T, totals])
    sums = np.append(np.zeros(A.shape[1]), np.ones(len(totals)))
    cost = np.zeros(rows.shape[1])
    return scipy.optimize.linprog(cost, A_eq=rows, b_eq=sums, bounds=(lowest, None)).x


def members(A: FloatArray, B: FloatArray) -> FloatArray:
    """A row that marks the weights of A, and one that marks those of B."""
    return np.repeat(np.eye(2), [len(A), len(B)], axis=1)


def conditions_met(answer: FloatArray | None, A: FloatArray, B: FloatArray) -> list[bool] | None:
    """Hulls that meet have many proofs, so an answer is judged by what it satisfies."""
    if answer is None:
        return None
    w = np.asarray(answer, dtype=float)
    misses = [w.clip(max=0), members(A, B) @ w - 1, w @ np.vstack([A, -B])]
    return [bool(w.any()), *(np.allclose(miss, 0, atol=1e-6) for miss in misses)]


@ask_function(
    "3.5",
    points=4,
    cases=[
        ([[0, 0], [4, 4]], [[0, 2], [2, 0]]),
        ([[1, 1], [2, 2]], [[0, 6], [6, 0]]),
        ([[0, 0], [4, 0], [0, 4]], [[1, 2]]),
        ([[1], [3]], [[3]]),
        ([[0, 0, 1], [3, 0, 1], [0, 3, 1]], [[1, 1, 0], [1, 1, 4]]),
        ([[1, 0], [1, 1]], [[2, 0], [2, 1]]),
    ],
    alike=Alike(conditions_met),
    mistakes={
        "These weights may not be negative: bounds=(None, None) lets a point leave its hull.": (
            lambda A, B: weights(A, B, members(A, B), lowest=None)
        ),
        "Nothing makes the weights add up to 1, so all of them can be 0.": (
            lambda A, B: np.zeros(len(A) + len(B))
        ),
        "λ and μ must each add up to 1. That is two equations, not one.": (
            lambda A, B: weights(A, B, np.ones((1, len(A) + len(B))))
        ),
        "The samples of B change sign when they move to the left of the equation.": (
            lambda A, B: weights(A, -B, members(A, B))
        ),
    },
    hints=[
        "The unknowns are λ and μ together. Each feature gives one equation, and each sum one.",
        "The first rows of A_eq are np.vstack([A, -B]).T. Use a cost of zero, and return the .x.",
    ],
)
def hull_weights(A: FloatArray, B: FloatArray) -> FloatArray | None:
    return weights(A, B, members(A, B))


ask_in_writing(
    "3.6",
    points=4,
    hints=[
        "On a line, a boundary is a point. In how many gaps can it lie?",
        "A row of Pascal's triangle, m choose k for k = 0 … m, is symmetric and adds up to 2^m.",
    ],
)
