"""Further answers to sheet 6: right ones written another way, and ones that only borrow."""

import math

from pattern_lib import LVQ
from pattern_lib.lvq_rules import in_window


def inside_window(x, a, b, w):
    d_a, d_b = math.dist(x, a), math.dist(x, b)
    return abs(d_a - d_b) < w * (d_a + d_b)


def lvq1_epoch(X, y, prototypes, labels, alpha0):
    book = list(prototypes)
    for left, x, k in zip(range(len(X), 0, -1), X, y, strict=True):
        j = min(range(len(book)), key=lambda j: math.dist(x, book[j]))
        share = alpha0 * left / len(X) * (-1) ** int(labels[j] != k)
        book[j] = (1 - share) * book[j] + share * x
    return book


def blind_spot(a, b, w):
    inner, outer = a + (1 - w) / 2 * (b - a), a - (1 - w) / (2 * w) * (b - a)
    return [list((inner + outer) / 2), math.dist(inner, outer) / 2]


def epoch_by_library(X, y, prototypes, labels, alpha0):
    for t, (x, k) in enumerate(zip(X, y, strict=True)):
        model = LVQ("lvq1", learning_rate=alpha0 * (1 - t / len(X)))
        prototypes = model.step(x, k, prototypes, labels).after
    return prototypes


DIFFERENT = {"6.2": inside_window, "6.3": lvq1_epoch, "6.5": blind_spot}

BORROWED = {
    "6.2": lambda x, a, b, w: in_window(sum((x - a) ** 2), sum((x - b) ** 2), w),
    "6.3": epoch_by_library,
}
