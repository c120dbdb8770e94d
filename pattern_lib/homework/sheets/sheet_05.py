"""Sheet 5: the covariance matrix."""

import numpy as np

from ..._engine.checks import FloatArray
from .. import EITHER_SIGN, Alike, Dice, Value, ask_about, ask_function, ask_in_writing
from ..cases import Case

DIVIDED_BY_N = "You divided by n. Section 5.3 says why a covariance does not."
UNDIVIDED = "You use the sums of products, which are not yet covariances."


@ask_about(
    "5.1",
    points=3,
    numbers={"hours": [1, 1, 3, 5, 5], "heights": [9, 3, 4, 3, 1]},
    hints=[
        "Find the mean. Then make a table of the deviations, their squares and their products.",
        "The change of unit is y = Ax with A = [[1, 0], [0, 10]], and C becomes ACA′.",
    ],
)
def candles(hours: FloatArray, heights: FloatArray) -> dict[str, Value]:
    C, r, n = np.cov(hours, heights), np.corrcoef(hours, heights)[0, 1], len(hours)
    C_mm, shrunk = np.cov(hours, 10 * heights), (n - 1) / n
    in_cm = {
        DIVIDED_BY_N: C * shrunk,
        UNDIVIDED: C * (n - 1),
        "The diagonal holds variances, not standard deviations.": np.where(
            np.eye(2), abs(C) ** 0.5, C
        ),
    }
    correlations = {
        "You divided by the variances.": C[0, 1] / (C[0, 0] * C[1, 1]),
        "You used n for c₁₂, but n − 1 for the variances.": r * shrunk,
        "You used n for the variances, but n − 1 for c₁₂.": r / shrunk,
    }
    in_mm = {
        DIVIDED_BY_N: C_mm * shrunk,
        "A variance is in squared units.": C_mm / [[1, 1], [1, 10]],
        "The covariance holds a factor of x₂, so it changes too.": C_mm / [[1, 10], [10, 1]],
    }
    return {
        "C_cm": Value(C, in_cm),
        "r_cm": Value(r, correlations, 0.01),
        "C_mm": Value(C_mm, in_mm),
        "r_mm": Value(r, {"s₂ changes too.": 10 * r, "c₁₂ changes too.": r / 10}, 0.01),
    }


def cloud(dice: Dice) -> FloatArray:
    """Samples whose covariance is far from singular."""
    d = dice.count()
    X = dice.numbers(d + dice.count(), d)
    return X if np.linalg.svd(X - X.mean(axis=0))[1].min() > 1 else cloud(dice)


@ask_function(
    "5.2",
    points=3,
    cases=[([[1.0, 0.0]], [[0.0, 0.01], [200.0, 0.0], [100.0, 0.03]])],
    draw=lambda dice: (X := cloud(dice), dice.numbers(dice.count(), X.shape[1]))[::-1],
    mistakes={
        DIVIDED_BY_N: ("(len(X) - 1)", "len(X)"),
        UNDIVIDED: (" / (len(X) - 1)", ""),
        "You multiply by C, so a wide spread makes a sample more unusual.": ("np.linalg.inv", ""),
        "1 / C and C ** -1 invert each entry, not the matrix.": ("np.linalg.inv(C)", "(1 / C)"),
        "You only standardise. The covariances count too.": ("inv(C)", "inv(C * np.eye(len(C)))"),
        "This is ρ, and you are asked for ρ².": ("axis=1)", "axis=1) ** 0.5"),
    },
    forbidden=["pattern_lib", "numpy.cov", "scipy.spatial", "sklearn"],
    hints=[
        "The mean and C come from X alone. Section 5.3 computes C from the deviations.",
        "For one row z, ρ² is gap @ np.linalg.solve(C, gap), with gap = z − m.",
    ],
)
def squared_mahalanobis(Z: FloatArray, X: FloatArray) -> FloatArray:
    m = X.mean(axis=0)
    C = (X - m).T @ (X - m) / (len(X) - 1)
    return np.sum((Z - m) @ np.linalg.inv(C) * (Z - m), axis=1)


@ask_about(
    "5.3",
    points=2,
    numbers={"eigenvalues": [2.52, 0.36], "slope": -1, "a": [1.5, 2, 1.2]},
    hints=[
        "An axis at 45° needs a square box. The eigenvalues add up to s₁² + s₂².",
        "In the second figure, watch the entry of C off the diagonal, and then the cloud's width.",
    ],
)
def ellipses(eigenvalues: FloatArray, slope: int, a: FloatArray) -> dict[str, Value]:
    variance, (a11, a12, a21) = eigenvalues.mean(), a
    r = slope * (eigenvalues[0] / variance - 1)
    spreads = {
        "These are the variances. The sliders are standard deviations.": (variance, variance),
        "These are the spreads along the ellipse's axes, not along x₁ and x₂.": eigenvalues**0.5,
    }
    correlations = {"That ellipse leans the other way.": -r, "This is c₁₂, not r.": r * variance}
    zeros = {
        "The covariance is AA′, not A′A.": -a11 * a12 / a21,
        "A zero in A is not one in AA′.": 0,
    }
    return {
        "spreads": Value((variance**0.5, variance**0.5), spreads, 0.02),
        "correlation": Value(r, correlations, 0.01),
        "a22_uncorrelated": Value(-a11 * a21 / a12, zeros),
        "a22_singular": Value(a12 * a21 / a11, {"The rows need not end alike.": a12}, 0.01),
    }


def long_cloud(dice: Dice) -> Case | None:
    X = dice.numbers(dice.count(2), dice.count(2))
    *_, second, first = np.linalg.eigvalsh(np.cov(X.T))
    return (X,) if first > 1.5 * second else None


@ask_function(
    "5.4",
    points=3,
    cases=[([[1.0, 4.0], [1.0, 6.0], [1.0, 11.0]],)],
    draw=long_cloud,
    alike=EITHER_SIGN,
    tolerance=1e-6,
    mistakes={
        "This is the direction in which the samples vary least.": ("argmax", "argmin"),
        "You take a row of eigh's result. Are its rows the eigenvectors?": ("[:, ", "["),
        "eig does not put the largest eigenvalue first.": (
            lambda X: np.linalg.eig(np.cov(X.T))[1][:, 0]
        ),
        "You have not subtracted the mean.": ("np.cov(X.T)", "X.T @ X"),
        "np.cov takes each row for a feature.": ("X.T", "X"),
    },
    forbidden=["pattern_lib", "sklearn"],
    allowed=["pattern_lib.covariance_matrix"],
    hints=[
        "It is the eigenvector of the covariance matrix with the largest eigenvalue.",
        "values, vectors = np.linalg.eigh(C) pairs values[k] with vectors[:, k].",
    ],
)
def first_axis(X: FloatArray) -> FloatArray:
    variances, columns = np.linalg.eigh(np.cov(X.T))
    return columns[:, variances.argmax()]


def cloud_and_target(dice: Dice) -> Case:
    X = cloud(dice)
    B = dice.whole(-2, 2, X.shape[1], dice.count())
    return X, 1.0 * B @ B.T


@ask_function(
    "5.5",
    points=4,
    draw=cloud_and_target,
    alike=Alike(lambda A, X, _: np.cov(A @ X.T), "any matrix that gives the same covariance"),
    tolerance=1e-6,
    mistakes={
        DIVIDED_BY_N: ("(len(X) - 1)", "len(X)"),
        "A acts on both sides of the covariance, so you get the target squared.": (
            ("return stretch", "return target")
        ),
        "np.sqrt takes the root of each entry, not of the matrix.": (
            ("return stretch", "return np.sqrt(target)")
        ),
        "You turn the stretched cloud the wrong way.": ("= columns *", "= columns.T *"),
        "Cholesky's method refuses a singular target.": (
            ("return stretch", "return np.linalg.cholesky(target)")
        ),
        "Rounding can make an eigenvalue of 0 slightly negative.": (".clip(min=0)", ""),
    },
    hints=[
        "Go by way of a round cloud: whiten X, and then undo the whitening of the target.",
        "With the target's unit eigenvectors as the rows of V, B = V′Λ^½ has BB′ = target.",
        "Rounding can make an eigenvalue of 0 slightly negative. Clip it before taking its root.",
    ],
)
def reshaping(X: FloatArray, target: FloatArray) -> FloatArray:
    deviations = X - X.mean(axis=0)
    variances, columns = np.linalg.eigh(deviations.T @ deviations / (len(X) - 1))
    whiten = (columns / np.sqrt(variances)).T
    variances, columns = np.linalg.eigh(target)
    stretch = columns * np.sqrt(variances.clip(min=0))
    return stretch @ whiten


ask_in_writing(
    "5.6",
    points=4,
    hints=[
        "C⁻¹ is symmetric, so a′C⁻¹b = b′C⁻¹a. Subtract ρ₁² from ρ₂².",
        "The boundary is at right angles to w. When is w a multiple of m₁ − m₂?",
    ],
)
