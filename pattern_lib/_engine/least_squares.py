"""Least squares that stays exact when some rows are vastly larger than the others.

A far sample's high powers make such a row. The usual solver then takes all that the other rows say
for rounding error. QR with the largest rows first and the columns pivoted does not (Cox and Higham,
"Stability of Householder QR factorization for weighted least squares problems", 1998).
"""

import numpy as np
import scipy

from .checks import FloatArray


def least_squares(A: FloatArray, targets: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The shortest w that brings Aw nearest to the targets, and Aw, found without cancellation."""
    rows, row_of, repeats = np.unique(A, axis=0, return_inverse=True, return_counts=True)
    row_of, sizes, root = row_of.ravel(), np.abs(rows).max(axis=1), np.sqrt(repeats)
    rank, order = np.linalg.matrix_rank(rows / sizes[:, None]), np.argsort(-sizes)
    Q, R, columns = scipy.linalg.qr((rows * root[:, None])[order], mode="economic", pivoting=True)
    Q, R = Q[np.argsort(order), :rank], R[:rank]
    along = Q.T @ (np.bincount(row_of, targets) / root)
    w = np.linalg.lstsq(R / R.diagonal()[:, None], along / R.diagonal())[0]
    return w[np.argsort(columns)].astype(float), (Q @ along / root)[row_of]
