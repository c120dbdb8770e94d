"""Further answers to sheet 2: right ones written another way, and ones that only borrow."""

import math

import numpy as np

from pattern_lib import decide, polynomial_features


def inspect_parts(parts, target, tolerance, delta):
    parts -= target
    return [sum(error**2 / tolerance**2) < delta for error in parts]


def y_star(x1, x2, k):
    terms, highest = [1], [1]
    for _ in range(k):
        highest = [x1 * term for term in highest] + [x2 * highest[-1]]
        terms += highest
    return tuple(terms)


def fit_circle(X, classes):
    mean = X.mean(axis=0)
    Y = np.array([[x @ x, 1, *x] for x in X - mean])
    v, w0, *w = np.linalg.solve(Y.T @ Y, Y.T @ (2 * classes - 1))
    radius = math.sqrt(np.dot(w, w) - 4 * v * w0) / abs(2 * v)
    return [list(mean - np.divide(w, 2 * v)), radius]


DIFFERENT = {"2.2": inspect_parts, "2.3": y_star, "2.5": fit_circle}

BORROWED = {
    "2.2": lambda X, t, s, delta: decide((((X - t) / s) ** 2).sum(axis=1), delta),
    "2.3": lambda x1, x2, k: polynomial_features([x1, x2], k),
}
