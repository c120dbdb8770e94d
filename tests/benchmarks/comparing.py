"""`compare` on tables of three sizes, and how much of its time goes on screening the table."""

import time
import timeit
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from pattern_lib.comparison import compare
from pattern_lib.datasets import screening


def table(n):
    """The most work for the checks: whole numbers, a case number, and a tenth of rows copied."""
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=n)
    X = rng.normal(100 + 10 * np.eye(3, 16)[y], 10).round()
    X[: n // 10], y[: n // 10] = X[-(n // 10) :], y[-(n // 10) :]
    return np.column_stack([np.arange(n), X]), y


def screen(X, y):
    """All that `compare` asks of `screening`."""
    _, k = screening.classes_of(y, any_integers=False)
    X, *_ = screening.screen(X, k, [f"x{j}" for j in range(X.shape[1])], None, {})
    screening.about_copies(screening.copies(X, k, None)[0], np.arange(len(X)) % 3 > 0)


def run(sizes=(150, 5000, 100_000)):
    """Print a Markdown table, measured on one thread, once the training rules are compiled."""
    print("| Rows × features | `compare`, s | Screening, s | Share |\n|---|--:|--:|--:|")
    with threadpool_limits(1):
        compare(*table(150))
        for n in sizes:
            X, y = table(n)
            start = time.perf_counter()
            compare(X, y, progress=lambda _: None)
            whole = time.perf_counter() - start
            checks = min(timeit.repeat(partial(screen, X, y), number=1, repeat=3))
            print(f"| {n:,} × 16 | {whole:.2f} | {checks:.4f} | {checks / whole:.1%} |")
