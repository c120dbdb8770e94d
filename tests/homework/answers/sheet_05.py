"""Further answers to sheet 5: right ones written another way, and ones that only borrow."""

import numpy as np

from pattern_lib import covariance_matrix, distances, principal_axes


def squared_mahalanobis(Z, X):
    m = sum(X) / len(X)
    C = sum(np.outer(x - m, x - m) for x in X) / (len(X) - 1)
    return [(z - m) @ np.linalg.inv(C) @ (z - m) for z in Z]


def first_axis(X):
    """By singular values, and with the sign that the reference does not choose."""
    axis = np.linalg.svd(X - X.mean(axis=0))[2][0]
    return list(-axis * np.sign(axis[abs(axis) > 1e-8][0]))


def reshaping(X, target):
    U, variances, _ = np.linalg.svd(target)
    lower = np.linalg.cholesky(np.atleast_2d(np.cov(X.T)))
    return (-U * np.sqrt(variances) @ np.linalg.inv(lower)).tolist()


def borrowed_mahalanobis(Z, X):
    return distances(Z, [X.mean(axis=0)], "mahalanobis", covariance=covariance_matrix(X))[:, 0] ** 2


DIFFERENT = {"5.2": squared_mahalanobis, "5.4": first_axis, "5.5": reshaping}

BORROWED = {
    "5.2": borrowed_mahalanobis,
    "5.4": lambda X: principal_axes(covariance_matrix(X))[1][0],
}
