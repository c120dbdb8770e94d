"""Further answers to sheet 9: right ones written another way, and ones that only borrow."""

from collections import Counter

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import permutation_test
from sklearn.metrics import confusion_matrix


def confusion(y, answers, c):
    seen = Counter(zip(y, answers, strict=True))
    return [[seen[i, j] for j in range(c)] for i in range(c)]


def new_voice_error(X, y, speaker):
    apart = np.where(speaker[:, None] == speaker, np.inf, cdist(X, X))
    return 1 - np.mean(y[apart.argmin(axis=0)] == y)


def by_luck(a, b):
    chances = np.ones(1)
    for gap in abs(a - b):
        chances = (np.pad(chances, (0, 2 * gap)) + np.pad(chances, (2 * gap, 0))) / 2
    totals = np.arange(len(chances)) - len(chances) // 2
    return chances[abs(totals) >= abs(a.sum() - b.sum())].sum()


def by_scipy(a, b):
    exact = {"permutation_type": "samples", "alternative": "greater", "n_resamples": np.inf}
    return permutation_test((a - b,), lambda gaps: abs(gaps.sum()), **exact).pvalue


DIFFERENT = {"9.2": confusion, "9.3": new_voice_error, "9.5": by_luck}

BORROWED = {
    "9.2": lambda y, answers, c: confusion_matrix(y, answers, labels=range(c)),
    "9.5": by_scipy,
}
