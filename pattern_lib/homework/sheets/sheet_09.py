"""Sheet 9: testing classifiers."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ..._engine.checks import FloatArray, IntArray
from ...distance.metrics import distances
from .. import Value, ask_function, ask_in_writing, ask_values

ask_values(
    "9.1",
    points=2,
    error_rate=Value(
        0.2,
        {
            "That is the share of right answers.": 0.8,
            "Give a fraction of 1, not a percentage.": 20,
            "That is the number of errors. Divide it by the number of samples.": 40,
            "You averaged the three classes' rates, but the classes differ in size.": 0.178,
        },
        tolerance=0.005,
    ),
    recognised=Value(
        0.6, {"You divided by the column's sum. The true class is the row.": 0.96}, tolerance=0.005
    ),
    trusted=Value(
        0.96, {"You divided by the row's sum. An answer is a column.": 0.6}, tolerance=0.005
    ),
    standard_error=Value(
        np.sqrt(0.2 * 0.8 / 200),
        {
            "That is the variance. Take its square root.": 0.0008,
            "n belongs under the square root too.": 0.002,
            "That is 2 SE, the half width of the interval.": 0.0566,
        },
        tolerance=0.0005,
    ),
    needed=Value(
        1600,
        {
            "That makes SE = 0.02. It is 2 SE that must be 0.02.": 400,
            "SE falls like 1/√n, not like 1/n.": 566,
        },
        tolerance=5,
    ),
    hints=[
        "The 200 samples are all the cells together, and the errors are those off the diagonal.",
        "For the last, solve 2 √(p (1 − p) / n) = 0.02 for n.",
    ],
)


def pairs(y: IntArray, answers: IntArray, classes: ArrayLike) -> IntArray:
    true, given = np.equal.outer(classes, y), np.equal.outer(classes, answers)
    return np.asarray(true.astype(int) @ given.T)


@ask_function(
    "9.2",
    points=2,
    cases=[
        ([0, 1], [1, 1], 2),
        ([0, 0, 0, 1, 1], [0, 0, 1, 1, 1], 2),
        ([2, 0, 1, 2, 2], [2, 0, 2, 1, 1], 3),
        ([0, 2, 2], [0, 0, 2], 4),
    ],
    mistakes={
        "Rows and columns are swapped: the row is the true class.": (
            lambda y, answers, c: pairs(answers, y, range(c))
        ),
        "A repeated pair counts only once, as with counts[y, answers] += 1. Try a loop.": (
            lambda y, answers, c: pairs(y, answers, range(c)).clip(max=1)
        ),
        "A class with no sample still has its row and column. Take the size from c.": (
            lambda y, answers, c: pairs(y, answers, np.union1d(y, answers))
        ),
        "The last classes may have no sample, so the largest label does not give the size.": (
            lambda y, answers, c: pairs(y, answers, range(max(*y, *answers) + 1))
        ),
    },
    forbidden=["sklearn.confusion_matrix"],
    hints=[
        "Start with np.zeros((c, c), int).",
        "Each sample adds 1 to one cell. Go through zip(y, answers).",
    ],
)
def confusion(y: IntArray, answers: IntArray, c: int) -> IntArray:
    return pairs(y, answers, range(c))


def misled(X: FloatArray, y: IntArray, speaker: IntArray) -> FloatArray:
    """1 for each row whose nearest row from another speaker is of another class."""
    squares = np.sum((X[:, None] - X) ** 2, axis=2)
    nearest = np.where(speaker[:, None] == speaker, np.inf, squares).argmin(axis=1)
    return np.asarray(y[nearest] != y, dtype=float)


def misread(X: FloatArray, y: IntArray, speaker: IntArray) -> float:
    """The error rate if a place among the other speakers' rows is taken for a row's number."""
    places = [distances(x, X[speaker != s]).argmin() for x, s in zip(X, speaker, strict=True)]
    return float(np.mean(y[places] != y))


@ask_function(
    "9.3",
    points=3,
    cases=[
        ([[0.0], [5.0], [4.0], [9.5]], [0, 1, 0, 1], [1, 1, 2, 2]),
        ([[0.0], [1.0], [5.0], [6.0], [7.0]], [0, 0, 1, 1, 0], [1, 1, 1, 2, 2]),
        ([[0.0, 0.0], [3.0, 3.0], [5.0, 0.0]], [1, 1, 0], [40, 7, 7]),
        ([[1.0, 2.0], [8.0, 2.0], [1.0, 2.0], [9.0, 3.0]], [0, 2, 0, 2], [3, 5, 8, 3]),
    ],
    mistakes={
        "Each row finds itself, at distance 0. This is the training error.": lambda X, y, s: 0.0,
        "You leave out the row alone. The other rows of its speaker must go too.": (
            lambda X, y, speaker: misled(X, y, np.arange(len(y))).mean()
        ),
        "You averaged the speakers' rates, but speakers differ in their numbers of rows.": (
            lambda X, y, s: np.mean([misled(X, y, s)[s == one].mean() for one in set(s)])
        ),
        "That is the share of right answers.": lambda X, y, s: 1 - misled(X, y, s).mean(),
        "That is the number of errors, not their share.": lambda X, y, s: misled(X, y, s).sum(),
        "argmin counts among the rows that you kept. Pick the same rows of y first.": misread,
    },
    hints=[
        "For row i, the mask speaker != speaker[i] picks the rows that may be its neighbour.",
        "argmin counts among the picked rows, so look the answer up in y[mask], not in y.",
    ],
)
def new_voice_error(X: FloatArray, y: IntArray, speaker: IntArray) -> float:
    return float(misled(X, y, speaker).mean())


TRANSPOSED = "That is “hud” taken for “hod”. The true class is the row."
ask_values(
    "9.4",
    points=2,
    pooled_count=Value(19, {TRANSPOSED: 14, "That is with a covariance for each class.": 4}),
    per_class_count=Value(4, {TRANSPOSED: 7, "That is with the pooled covariance.": 19}),
    without_F2=Value(
        364,
        {
            "That pair has F2 in it.": 187,
            "Another of the three pairs does better.": 424,
            "That is with the pooled covariance. Choose “Mahalanobis, per class”.": 361,
        },
    ),
    hints=[
        "Find the row “hod”, and go along it to the column “hud”.",
        "Three pairs lack F2. The sentence under the regions counts the errors.",
    ],
)


def totals(gaps: IntArray) -> IntArray:
    """The sum of the gaps under each choice of their signs."""
    return np.asarray(np.array(list(product([1, -1], repeat=len(gaps)))) @ gaps)


def one_side(gaps: IntArray) -> float:
    return float(np.mean(totals(gaps) >= abs(gaps.sum())))


@ask_function(
    "9.5",
    points=4,
    cases=[
        ([3, 5], [2, 3]),
        ([4, 1, 6], [1, 2, 4]),
        ([0, 2, 1, 3], [4, 2, 3, 2]),
        ([1, 3], [3, 1]),
        ([5, 9, 2, 7, 4, 12, 3, 6], [3, 4, 3, 7, 1, 6, 4, 2]),
    ],
    mistakes={
        "> in place of ≥: the pattern that was seen counts too, and so do its equals.": (
            lambda a, b: np.mean(abs(totals(a - b)) > abs(sum(a - b)))
        ),
        "You count one side only. Either classifier might have come out ahead.": (
            lambda a, b: np.mean(totals(a - b) >= sum(a - b))
        ),
        "You count totals on one side of 0 only. Take their absolute values too.": (
            lambda a, b: one_side(a - b)
        ),
        "Doubling one side counts a total of 0 twice.": lambda a, b: 2 * one_side(a - b),
        "The total that was seen may be negative. Take its absolute value too.": (
            lambda a, b: np.mean(abs(totals(a - b)) >= sum(a - b))
        ),
    },
    forbidden=["scipy.permutation_test"],
    hints=[
        "itertools.product([1, -1], repeat=m) gives every pattern of m signs.",
        "For each pattern, ask whether abs(signs @ gaps) >= abs(gaps.sum()).",
    ],
)
def by_luck(a: IntArray, b: IntArray) -> float:
    return float(np.mean(abs(totals(a - b)) >= abs(sum(a - b))))


ask_in_writing(
    "9.6",
    points=4,
    hints=[
        "For a plain sum, v is all ones, and v′Cv adds up every entry of C.",
        "One speaker has k pairs of a sample with itself, and k (k − 1) of two different samples.",
    ],
)
