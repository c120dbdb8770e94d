"""Further answers to sheet 7: right ones written another way, and ones that only borrow."""

import math
from decimal import Decimal

from scipy.optimize import brentq

from pattern_lib import class_discriminants, misclassification


def weighted_score(x, own, weights):
    scores = sorted((math.dist(x, m) ** -2 for m in own), reverse=True)
    return sum(w * score for w, score in zip(weights, scores, strict=False))


def safe_measure(g, k, eta):
    powers = [Decimal(score) ** Decimal(eta) for i, score in enumerate(g) if i != k]
    return float((sum(powers) / len(powers)) ** (1 / Decimal(eta))) - g[k]


def turning_point(g, k):
    if max(g) == g[k]:
        return math.inf
    if misclassification(g, k, 1e-9) > 0:
        return 0
    return brentq(lambda eta: misclassification(g, k, eta), 1e-9, 1e4)


DIFFERENT = {"7.2": weighted_score, "7.3": safe_measure, "7.5": turning_point}

BORROWED = {
    "7.2": lambda x, own, weights: class_discriminants(x, own, [0] * len(own), weights)[0],
    "7.3": misclassification,
}
