"""Covariance, correlation, principal axes and whitening (notebook 05).

Variances divide by n − 1. Whether a covariance matrix is singular is judged on the correlation
matrix, so the answer does not depend on the units of the features.
"""

from collections.abc import Sequence

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .._engine.checks import (
    FloatArray,
    as_finite,
    as_samples,
    as_table,
    check_columns,
    require_memory,
)

# A combination of standardised features with less variance than this is rounding error.
_NO_VARIANCE = 1e-11


def deviations(X: ArrayLike) -> FloatArray:
    """x − m for each row of X. A column that is constant, but for rounding, gives exactly 0."""
    X = as_table(X)
    shifted = X - X[0]
    shifted[:, np.abs(shifted).max(axis=0) <= 4 * np.spacing(np.abs(X[0]))] = 0.0
    centred: FloatArray = shifted - shifted.mean(axis=0)
    return centred


def standardise(X: ArrayLike, reference: ArrayLike | None = None) -> FloatArray:
    """(x − m) / s for each feature, with the mean and standard deviation of `reference`.

    The reference is X itself unless given. A feature that is constant in it becomes 0.
    """
    check_columns(X, reference)
    reference = as_table(X if reference is None else reference)
    if len(reference) < 2:
        raise ValueError("a standard deviation needs two rows or more, but there is 1")
    s = deviations(reference).std(axis=0, ddof=1)
    centred = as_samples(X, len(s)) - reference.mean(axis=0)
    standardised: FloatArray = centred / np.where(s > 0, s, np.inf)
    return standardised


def covariance_matrix(X: ArrayLike) -> FloatArray:
    """C = Σ (x − m)(x − m)′ / (n − 1), over the n rows of X."""
    return pooled_covariance([X])


def pooled_covariance(classes: Sequence[ArrayLike]) -> FloatArray:
    """Σ (x − mᵢ)(x − mᵢ)′ / (n − c): the covariance of c tables, each about its own mean."""
    check_columns(*classes)
    centred = np.vstack([deviations(rows) for rows in classes])
    if len(centred) == len(classes):
        raise ValueError("a covariance needs two rows or more, but 1 sample is all a class has")
    require_memory(centred.shape[1] ** 2, f"The covariance of {centred.shape[1]:,} features")
    return centred.T @ centred / (len(centred) - len(classes))


def correlation_matrix(C: ArrayLike) -> FloatArray:
    """rᵢⱼ = cᵢⱼ / (sᵢ sⱼ), from a covariance matrix. A constant feature has none: NaN."""
    s, R, _, _ = _decompose(C)
    return np.where(np.outer(s > 0, s > 0), R.clip(-1, 1), np.nan)


def principal_axes(C: ArrayLike) -> tuple[FloatArray, FloatArray]:
    """The eigenvalues of C, largest first, and its unit eigenvectors, one in each row.

    The first component of each axis that is not zero is positive.
    """
    s, _, variances, axes = _decompose(C)
    # C = A′A for this A. Jacobi's SVD of it, unlike eigh, finds the small beside the very large.
    A = np.sqrt(variances)[:, None] * axes.T * s
    roots, _, columns, scale, *_ = scipy.linalg.lapack.dgejsv(A, joba=2, jobr=0, jobp=0)
    axes = columns.T
    first = axes[np.arange(len(axes)), np.argmax(np.abs(axes) > 1e-8, axis=1)]
    return (roots * scale[0] / scale[1]) ** 2, axes * np.sign(first)[:, None] + 0.0


def covariance_rank(C: ArrayLike) -> int:
    """The number of dimensions in which data with the covariance matrix C vary."""
    _, _, variances, _ = _decompose(C)
    return int(np.count_nonzero(variances))


def log_determinant(C: ArrayLike) -> float:
    """ln det C; of a singular C, only the directions in which there is variance count."""
    s, _, variances, _ = _decompose(C)
    return float(2 * np.log(s[s > 0]).sum() + np.log(variances[variances > 0]).sum())


def whitening_matrix(C: ArrayLike, rank: int | None = None) -> FloatArray:
    """W such that y = Wx has the covariance WCW′ = I, and so W′W = C⁻¹.

    W = R^(−1/2) S⁻¹ standardises and then removes the correlation R, so y has no units. A singular
    C is an error, unless it has the given `rank`: then W whitens the subspace that the data span.
    """
    s, _, variances, axes = _decompose(C)
    spanned = variances > 0
    if spanned.sum() < (len(s) if rank is None else rank):
        raise np.linalg.LinAlgError(
            f"the covariance matrix is singular, with rank {spanned.sum()} in {len(s)} features: "
            + _why_singular(s, axes[:, ~spanned])
        )
    V = axes[:, spanned]
    W: FloatArray = (V / np.sqrt(variances[spanned])) @ V.T / np.where(s > 0, s, np.inf)
    return W


def _decompose(C: ArrayLike) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
    """Standard deviations, correlations R, and R's eigenvalues and eigenvectors (columns)."""
    C = as_finite(C, "covariance")
    if C.ndim != 2 or C.shape[0] != C.shape[1] or C.size == 0:
        raise ValueError(f"a covariance matrix is square, but this one has shape {C.shape}")
    s = np.sqrt(np.abs(C.diagonal()))
    unit = np.where(s > 0, s, 1.0)
    R = C / unit / unit[:, None]
    if np.abs(R - R.T).max() > 1e-6:
        raise ValueError("a covariance matrix is symmetric, but this one is not")
    variances, axes = np.linalg.eigh(R)
    if variances[0] < -1e-6:
        raise ValueError("this is no covariance matrix: some direction has a negative variance")
    return s, R, np.where(variances > _NO_VARIANCE, variances, 0.0), axes


def _why_singular(s: FloatArray, flat_axes: FloatArray) -> str:
    involved = np.linalg.norm(flat_axes, axis=1) > 1e-4
    causes = {"constant": s == 0, "linearly dependent": involved & (s > 0)}
    return "; ".join(
        f"{cause} columns (counting from 0): {', '.join(map(str, np.flatnonzero(columns)))}"
        for cause, columns in causes.items()
        if columns.any()
    )
