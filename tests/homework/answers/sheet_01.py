"""Further answers to sheet 1: right ones written another way, and ones that only borrow."""

import math

from pattern_lib import Hyperplane, decide


def classify(samples, weights, bias):
    return [sum(x * w for x, w in zip(row, weights, strict=True)) + bias < 0 for row in samples]


def nearest_point(z, w, w0):
    length = math.hypot(*w)
    w /= length
    z -= (w @ z + w0 / length) * w
    return tuple(z)


def best_bias(X, y, w):
    heights = sorted(set(X @ w))
    lows, highs = [heights[0] - 5, *heights], [*heights, heights[-1] + 5]
    gaps = [(low + high) / 2 for low, high in zip(lows, highs, strict=True)]
    return -max(gaps, key=lambda gap: sum((X @ w < gap) == y))


DIFFERENT = {
    "1.2": classify,
    "1.3": nearest_point,
    "1.5": lambda a, b: [sum(b**2) - sum(a**2), *(2 * (a - b))],
    "1.6": best_bias,
}

BORROWED = {
    "1.2": lambda X, w, w0: decide(X @ w + w0),
    "1.3": lambda z, w, w0: Hyperplane(w, w0).project(z),
}
