"""Further answers to sheet 3: right ones written another way."""

import numpy as np
from scipy.optimize import nnls


def tournament(D):
    for i, row in enumerate(D):
        if min(np.delete(row, i)) > 0:
            return i
    return -1


def tree(X, W, bias):
    classes = np.full(len(X), float(len(W)))
    for i in reversed(range(len(W))):
        classes[X @ W[i] > -bias[i]] = i
    return classes


def hull_weights(A, B):
    columns = [[1, 0, *a] for a in A] + [[0, 1, *-b] for b in B]
    found, miss = nnls(np.transpose(columns), [1, 1] + [0] * A.shape[1])
    return list(found) if miss < 1e-9 else None


DIFFERENT = {"3.2": tournament, "3.3": tree, "3.5": hull_weights}

BORROWED = {}
