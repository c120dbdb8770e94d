"""The package's functions beside the plain NumPy, scipy, scikit-learn or pandas call."""

import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn.preprocessing import PolynomialFeatures
from threadpoolctl import threadpool_limits

from pattern_lib import distances, misclassification, polynomial_features, read_table, separate


def mahalanobis_cases(rng):
    for n, d, m in [(1000, 16, 10), (16000, 16, 260), (1000, 64, 10), (4000, 64, 100)]:
        X = rng.normal(size=(n, d)) @ rng.normal(size=(d, d))
        C, M = np.cov(X.T), X[:m] + 1
        ours = partial(distances, X, M, "mahalanobis", covariance=C)

        def peer(X=X, M=M, C=C):
            return cdist(X, M, "mahalanobis", VI=np.linalg.inv(C))

        np.testing.assert_allclose(ours(), peer(), rtol=1e-5)
        yield f"Mahalanobis `distances`, {n} × {d} to {m} points", ours, "`cdist`", peer


def equation_11(g, k, eta):
    rows = np.arange(len(g))
    powers = g**eta
    powers[rows, k] = 0
    return (powers.sum(axis=1) / (g.shape[1] - 1)) ** (1 / eta) - g[rows, k]


def misclassification_cases(rng):
    for n, classes in [(300, 3), (90_000, 3), (100_000, 26)]:
        arguments = rng.uniform(0.1, 2, size=(n, classes)), rng.integers(classes, size=n), 3.5
        ours, peer = partial(misclassification, *arguments), partial(equation_11, *arguments)
        np.testing.assert_allclose(ours(), peer(), atol=1e-12)
        yield f"`misclassification`, {n} × {classes}", ours, "the formula in NumPy", peer


def polynomial_cases(rng):
    for n, d, degree in [(200, 2, 4), (90_000, 2, 6), (10_000, 16, 3)]:
        X = rng.normal(size=(n, d))
        ours = partial(polynomial_features, X, degree)
        peer = partial(PolynomialFeatures(degree).fit_transform, X)
        np.testing.assert_allclose(ours(), peer())
        what = f"`polynomial_features`, {n} × {d}, degree {degree}"
        yield what, ours, "`PolynomialFeatures`", peer


def feasible(A, B):
    """Is there a w* with d ≥ 1 on A and d ≤ −1 on B? This gives neither margin nor proof."""
    G = np.block([[-np.ones((len(A), 1)), -A], [np.ones((len(B), 1)), B]])
    return linprog(np.zeros(G.shape[1]), G, -np.ones(len(G)), bounds=(None, None)).success


def separability_cases(rng):
    for n, d, gap in [(20, 2, 6), (20, 2, 0.5), (5000, 16, 3), (5000, 16, 0.5)]:
        A, B = rng.normal(size=(n, d)), rng.normal(size=(n, d)) + gap
        ours, peer = partial(separate, A, B), partial(feasible, A, B)
        assert ours().separable == peer()
        what = f"`separate`, {2 * n} × {d}, {'separable' if peer() else 'overlapping'}"
        yield what, ours, "`linprog`", peer


def table_cases(rng):
    with tempfile.TemporaryDirectory() as folder:
        for n, d, kind in [
            (150, 4, "csv"),
            (200_000, 16, "csv"),
            (150, 4, "xlsx"),
            (5000, 16, "xlsx"),
        ]:
            table = pd.DataFrame(rng.normal(size=(n, d)).round(4)).add_prefix("x")
            table["species"] = rng.choice(["oak", "ash", "elm"], n)
            path = Path(folder, f"{n}.{kind}")
            if kind == "csv":
                table.to_csv(path, index=False)
                name, peer = "`read_csv`", partial(pd.read_csv, path)
            else:
                table.to_excel(path, index=False)
                name, peer = (
                    "`read_excel`, calamine",
                    partial(pd.read_excel, path, engine="calamine"),
                )
            ours = partial(read_table, path, "species")
            np.testing.assert_allclose(ours()[0], peer().drop(columns="species"))
            yield f"`read_table`, {n} × {d}, {kind.upper()}", ours, name, peer


def milliseconds(*functions):
    """Each function's best of five rounds, taken in turn so that all meet the same machine."""
    calls = [max(1, int(0.05 / timeit.timeit(function, number=1))) for function in functions]
    rounds = [
        [timeit.timeit(f, number=n) / n for f, n in zip(functions, calls, strict=True)]
        for _ in range(5)
    ]
    return 1000 * np.min(rounds, axis=0)


def run():
    """Print a Markdown table, measured on one thread. A speed above 1× is faster than the peer."""
    print("| What | Ours, ms | Peer | Peer, ms | Speed |\n|---|--:|---|--:|--:|")
    groups = (
        mahalanobis_cases,
        misclassification_cases,
        polynomial_cases,
        separability_cases,
        table_cases,
    )
    threads = {"mode.max_threads": 1} if "max_threads" in dir(pd.options.mode) else {}
    with threadpool_limits(1), pd.option_context(threads):
        for cases in groups:
            for what, ours, name, peer in cases(np.random.default_rng(0)):
                mine, theirs = milliseconds(ours, peer)
                print(f"| {what} | {mine:.3f} | {name} | {theirs:.3f} | {theirs / mine:.2f}× |")
