"""Further answers to sheet 4: right ones written another way, and ones that only borrow."""

import math

import numpy as np
from scipy.optimize import linprog

from pattern_lib import distances


def minkowski(X, M, p):
    def between(x, m):
        gaps = [abs(a - b) for a, b in zip(x, m, strict=True)]
        return max(gaps) if math.isinf(p) else math.fsum(gap**p for gap in gaps) ** (1 / p)

    return [[between(x, m) for m in M] for x in X]


def learn_weights(X, y):
    """Twice the discriminants, each less that of the last class."""
    means = [np.mean(X[y == k], axis=0) for k in sorted(set(y))]
    return [[sum(means[-1] ** 2 - m**2), *(2 * (m - means[-1]))] for m in means]


def margin(z, w, w0, p):
    """The shortest step u with d(z + u) = 0, by a linear program that knows no formula for it."""
    if p == 2:
        return math.hypot(*np.linalg.lstsq([w], [w @ z + w0])[0])
    identity = np.eye(len(w))
    limits = identity if p == 1 else np.ones((len(w), 1))  # one for each gap, or one for all
    return linprog(
        np.r_[0 * w, np.ones(limits.shape[1])],
        A_ub=np.block([[identity, -limits], [-identity, -limits]]),
        b_ub=np.zeros(2 * len(w)),
        A_eq=[np.r_[w, 0 * limits[0]]],
        b_eq=[-w @ z - w0],
        bounds=(None, None),
    ).fun


DIFFERENT = {"4.2": minkowski, "4.4": learn_weights, "4.5": margin}

BORROWED = {"4.2": lambda X, M, p: distances(X, M, "minkowski", p=p)}
