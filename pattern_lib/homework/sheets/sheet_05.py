"""Sheet 5: the covariance matrix."""

import numpy as np
from numpy.linalg import cholesky, eig, eigh, inv

from ..._engine.checks import FloatArray
from ...distance.covariance import covariance_matrix, principal_axes, whitening_matrix
from .. import EITHER_SIGN, Alike, Value, ask_function, ask_in_writing, ask_values

DIVIDED_BY_N = "You divided by n. A covariance divides by n − 1."

ask_values(
    "5.1",
    points=3,
    C_cm=Value(
        [[4, -4], [-4, 9]],
        {
            DIVIDED_BY_N: [[3.2, -3.2], [-3.2, 7.2]],
            "These are the sums of products. Divide them by n − 1.": [[16, -16], [-16, 36]],
            "The diagonal holds variances, not standard deviations.": [[2, -4], [-4, 3]],
        },
    ),
    r_cm=Value(
        -2 / 3,
        {
            "Divide by the standard deviations, not by the variances.": -1 / 9,
            "You used n for c₁₂, but n − 1 for the variances.": -3.2 / 6,
            "You used n for the variances, but n − 1 for c₁₂.": -4 / 4.8,
        },
        tolerance=0.01,
    ),
    C_mm=Value(
        [[4, -40], [-40, 900]],
        {
            DIVIDED_BY_N: [[3.2, -32], [-32, 720]],
            "A variance is in squared units: A acts on both sides of C.": [[4, -40], [-40, 90]],
            "The covariance holds one factor of x₂, so it changes too.": [[4, -4], [-4, 900]],
        },
    ),
    r_mm=Value(
        -2 / 3,
        {"s₂ grows by the same factor as c₁₂.": -20 / 3, "c₁₂ grows as s₂ does.": -1 / 15},
        tolerance=0.01,
    ),
    hints=[
        "The mean is (3, 4). Make a table of the deviations, their squares and their products.",
        "The change of unit is y = Ax with A = [[1, 0], [0, 10]], and C becomes ACA′.",
    ],
)


def quadratic(Z: FloatArray, X: FloatArray, B: FloatArray) -> FloatArray:
    """(z − m)′B(z − m) for each row z of Z, where m is the mean of X."""
    gaps = Z - X.mean(axis=0)
    return np.asarray((gaps @ B * gaps).sum(axis=1))


TILTED = [[0.0, 1.0], [2.0, 1.0], [4.0, 5.0], [2.0, 5.0]]
SOLID = [[1.0, 0.0, 2.0], [3.0, 1.0, 0.0], [0.0, 4.0, 1.0], [2.0, 2.0, 7.0], [9.0, 3.0, 5.0]]


@ask_function(
    "5.2",
    points=3,
    cases=[
        ([[9.0]], [[1.0], [3.0], [5.0]]),
        ([[3.0, 4.0], [3.0, 2.0], [2.0, 3.0]], TILTED),
        ([[0.0, 0.0, 0.0], [4.0, -1.0, 6.0]], SOLID),
    ],
    mistakes={
        DIVIDED_BY_N: lambda Z, X: squared_mahalanobis(Z, X) * len(X) / (len(X) - 1),
        "C is not divided by n − 1.": lambda Z, X: squared_mahalanobis(Z, X) / (len(X) - 1),
        "The formula needs C⁻¹, not C.": lambda Z, X: quadratic(Z, X, covariance_matrix(X)),
        "1 / C and C ** -1 invert each entry. Use np.linalg.solve or np.linalg.inv.": (
            lambda Z, X: quadratic(Z, X, 1 / covariance_matrix(X))
        ),
        "You only standardise. The covariances off the diagonal count too.": (
            lambda Z, X: quadratic(Z, X, np.diag(1 / X.var(axis=0, ddof=1)))
        ),
        "This is ρ, and you are asked for ρ².": lambda Z, X: np.sqrt(squared_mahalanobis(Z, X)),
    },
    forbidden=["numpy.cov", "scipy.cdist", "scipy.mahalanobis"]
    + [f"pattern_lib.{name}" for name in ("distances", "covariance_matrix", "pooled_covariance")],
    hints=[
        "The mean and C come from X alone. Section 5.3 computes C from the deviations.",
        "For one row z, ρ² is gap @ np.linalg.solve(C, gap), with gap = z − m.",
    ],
)
def squared_mahalanobis(Z: FloatArray, X: FloatArray) -> FloatArray:
    return quadratic(Z, X, np.asarray(inv(covariance_matrix(X)), dtype=float))


ask_values(
    "5.3",
    points=2,
    spreads=Value(
        (1.2, 1.2),
        {
            "These are the variances. The sliders are standard deviations.": (1.44, 1.44),
            "These are the spreads along the ellipse's axes, not along x₁ and x₂.": (1.59, 0.6),
        },
        tolerance=0.02,
    ),
    correlation=Value(
        -0.75,
        {"That ellipse rises to the right.": 0.75, "This is c₁₂, not r.": -1.08},
        tolerance=0.01,
    ),
    a22_uncorrelated=Value(
        -0.9,
        {"The covariance is AA′, not A′A.": -2.5, "A zero in A is not a zero in AA′.": 0},
    ),
    a22_singular=Value(
        1.6, {"The rows need not be equal. Make one a multiple of the other.": 2}, tolerance=0.01
    ),
    hints=[
        "An axis at 45° needs a square box. The eigenvalues add up to s₁² + s₂².",
        "In the second figure, watch the entry of C off the diagonal, and then the cloud's width.",
    ],
)


def row_of_eig(X: FloatArray) -> FloatArray:
    values, vectors = eig(np.cov(X.T))
    return np.asarray(vectors[values.argmax()])


@ask_function(
    "5.4",
    points=3,
    cases=[
        ([[1.0, 4.0], [1.0, 6.0], [1.0, 11.0]],),
        ([[0.0, 9.0], [4.0, 6.0], [8.0, 3.0]],),
        (TILTED,),
        (SOLID,),
        ([[1.0, 5.0, 0.0], [2.0, 3.0, 2.0]],),
    ],
    alike=EITHER_SIGN,
    tolerance=1e-6,
    mistakes={
        "eigh puts the smallest eigenvalue first.": lambda X: eigh(np.cov(X.T))[1][:, 0],
        "eigh's eigenvectors are its columns, not its rows.": lambda X: eigh(np.cov(X.T))[1][-1],
        "eig does not put the largest eigenvalue first.": lambda X: eig(np.cov(X.T))[1][:, 0],
        "eig's eigenvectors are its columns, not its rows.": row_of_eig,
        "Subtract the mean before you multiply.": lambda X: eigh(X.T @ X)[1][:, -1],
        "np.cov takes each row for a feature. Give it X.T.": lambda X: eigh(np.cov(X))[1][:, -1],
    },
    forbidden=["pattern_lib.principal_axes", "sklearn.PCA"],
    hints=[
        "It is the eigenvector of the covariance matrix with the largest eigenvalue.",
        "values, vectors = np.linalg.eigh(C) pairs values[k] with vectors[:, k].",
    ],
)
def first_axis(X: FloatArray) -> FloatArray:
    return np.asarray(principal_axes(covariance_matrix(X))[1][0])


def unturned(target: FloatArray) -> FloatArray:
    """VΛ^½, where V′Λ^½ is needed."""
    variances, V = principal_axes(target)
    return np.asarray(V * np.sqrt(variances))


def whiten(X: FloatArray) -> FloatArray:
    return whitening_matrix(covariance_matrix(X))


@ask_function(
    "5.5",
    points=4,
    cases=[
        ([[1.0], [3.0], [5.0]], [[9.0]]),
        (TILTED, [[1.0, 0.0], [0.0, 1.0]]),
        (TILTED, [[5.0, 3.0], [3.0, 2.0]]),
        (SOLID, [[4.0, 1.0, 0.0], [1.0, 3.0, 2.0], [0.0, 2.0, 6.0]]),
        (TILTED, [[1.0, 2.0], [2.0, 4.0]]),
    ],
    alike=Alike(lambda A, X, _: np.cov(A @ X.T), "any matrix that gives the same covariance"),
    tolerance=1e-6,
    mistakes={
        DIVIDED_BY_N: lambda X, target: reshaping(X, target) * np.sqrt(len(X) / (len(X) - 1)),
        "A acts on both sides of the covariance, so it needs a square root of the target.": (
            lambda X, target: target @ whiten(X)
        ),
        "np.sqrt takes the root of each entry. You need a matrix B with BB′ = target.": (
            lambda X, target: np.sqrt(target) @ whiten(X)
        ),
        "V turns a cloud on to its axes. To turn it back you need V′.": (
            lambda X, target: unturned(target) @ whiten(X)
        ),
        "Cholesky's method refuses a singular target. Eigenvectors do not.": (
            lambda X, target: cholesky(target) @ whiten(X)
        ),
    },
    hints=[
        "Go by way of a round cloud: whiten X, and then undo the whitening of the target.",
        "With the target's unit eigenvectors as the rows of V, B = V′Λ^½ has BB′ = target.",
        "Rounding can make an eigenvalue of 0 slightly negative. Clip it before taking its root.",
    ],
)
def reshaping(X: FloatArray, target: FloatArray) -> FloatArray:
    variances, V = principal_axes(target)
    return np.asarray(V.T * np.sqrt(variances) @ whiten(X))


ask_in_writing(
    "5.6",
    points=4,
    hints=[
        "C⁻¹ is symmetric, so a′C⁻¹b = b′C⁻¹a. Subtract ρ₁² from ρ₂².",
        "The boundary is at right angles to w. When is w a multiple of m₁ − m₂?",
    ],
)
