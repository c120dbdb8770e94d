"""Seeded tables on which prototypes are apt to fail, for the tests and the accuracy benchmark."""

import numpy as np


def _unequal_spread(r, y):
    return r.normal(size=(len(y), 10)) * (1 + y[:, None]) + 0.8 * y[:, None]


def _ringnorm(r, y):
    return r.normal(size=(len(y), 20)) * (2 - y[:, None]) + y[:, None] / np.sqrt(20)


def _wild_cell(r, y):
    X = r.normal(size=(len(y), 4)) + np.outer(y, [4, 0, 0, 0])
    X[0, 0] = -999
    return X


def _income(r, y):
    return np.column_stack([r.normal(size=len(y)) + 4 * y, r.lognormal(10, 0.5, len(y))])


def _yes_no(r, y):
    return 1.0 * (r.normal(size=(len(y), 2)) + np.outer(y, [1, 0]) > 0.5)


def _weak(n_features):
    return lambda r, y: r.normal(size=(len(y), n_features)) + np.outer(y, np.eye(n_features)[0])


# The features for given classes; the share of class 1; the rows; a test error within reach, in %.
TABLES = {
    "Unequal spread": (_unequal_spread, 0.5, 1000, 18),
    "Ringnorm": (_ringnorm, 0.5, 1000, 32),
    "A cell of −999": (_wild_cell, 0.5, 300, 3),
    "Income beside the signal": (_income, 0.5, 300, 3),
    "Yes/no features, 80/20": (_yes_no, 0.2, 1000, 21),
    "One feature, 90/10": (_weak(1), 0.1, 200, 12),
    "Ten features, 90/10": (_weak(10), 0.1, 200, 11),
}


def draw(name, seed):
    """Training rows and their classes, then 3000 test rows and theirs."""
    (features, share, n_rows, _), r = TABLES[name], np.random.default_rng(seed)
    y, y_test = ((r.random(n) < share).astype(int) for n in (n_rows, 3000))
    return features(r, y), y, features(r, y_test), y_test
