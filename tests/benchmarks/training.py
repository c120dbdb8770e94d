"""`fit` beside R's `class`, GPD's variants, `predict` beside scikit-learn and faiss, and memory."""

import shutil
import subprocess
import tempfile
import timeit
import tracemalloc
import warnings
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

from pattern_lib import GPD, LVQ, DivergenceWarning
from pattern_lib.datasets import load_letters

# Rows, features, prototypes, classes, epochs.
SIZES = [(1000, 2, 9, 3, 1000), (16000, 16, 260, 26, 10), (60000, 64, 500, 10, 1)]
# R has no LVQ2 of the first kind: its `lvq2` is LVQ2.1.
R_FUNCTIONS = {"lvq1": "lvq1", "olvq1": "olvq1", "lvq2": "lvq2", "lvq2.1": "lvq2", "lvq3": "lvq3"}
MISSING = "not installed"

R_SCRIPT = """
if (!requireNamespace("class", quietly = TRUE)) quit()
table <- matrix(readBin("table", "double", {size}), {rows}, byrow = TRUE)
x <- table[, -1]; y <- factor(table[, 1]); start <- list(x = x[1:{count}, ], cl = y[1:{count}])
for (f in c("lvq1", "olvq1", "lvq2", "lvq3")) {{
  train <- getExportedValue("class", f)
  cat(f, min(replicate(3, system.time(train(x, y, start, {steps}))[["elapsed"]])), "\\n")
}}
"""


def run():
    if find_spec("faiss"):
        import_module("faiss")  # before its threads are limited
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=DivergenceWarning):
        for table in fit_beside_r, gpd_variants, predict_beside_peers, growth:
            titles, *rows = table()
            print()
            for cells in [titles, ["---"] + ["---:"] * (len(titles) - 1), *rows]:
                print("|", " | ".join(cells), "|")


def fit_beside_r():
    yield ["`fit`, one thread", "Ours, µs a step", "R's `class`", "Speed-up"]
    for *shape, classes, epochs in SIZES:
        X, y, start = problem(*shape, classes)
        steps, settings = epochs * len(X), {"init": start, "epochs": epochs, "progress": False}
        in_r = r_seconds(X, y, len(start[1]), steps)
        models = [(f"`{rule}`", LVQ(rule, **settings), f) for rule, f in R_FUNCTIONS.items()]
        models += [('`GPD(metric="euclidean")`', GPD(metric="euclidean", **settings), "lvq2")]
        models += [("`LVQ()`", LVQ(**settings), "lvq1"), ("`GPD()`", GPD(**settings), "lvq2")]
        for name, model, function in models:
            ours = seconds(partial(model.fit, X, y))
            yield [
                f"{name}, {tuple(shape)}",
                micro(ours, steps),
                *beside(ours, in_r.get(function), steps),
            ]


def gpd_variants():
    yield ["GPD on the letters, 260 prototypes", "µs a step", "Times the first"]
    X, _, y, _ = load_letters().split()
    start = GPD(prototypes_per_class=10, epochs=0).fit(X, y)
    settings = {"init": (start.prototypes_, start.prototype_labels_), "epochs": 10}
    variants = [{}, {"eta": 2}, {"eta": 2.5}, {"eta": 16}]
    variants += [{"metric": "learned"}, {"metric": "learned_per_class"}]
    times = [seconds(partial(GPD(**v, **settings, progress=False).fit, X, y)) for v in variants]
    for variant, time in zip(variants, times, strict=True):
        yield [f"`{GPD(**variant)}`", micro(time, 10 * len(X)), f"{time / times[0]:.1f}×"]


def predict_beside_peers():
    yield [
        "`predict`, one thread",
        "Ours, µs a row",
        "scikit-learn",
        "Speed-up",
        "faiss",
        "Speed-up",
    ]
    for *shape, classes, _ in [*SIZES, (100_000, 2, 9, 3, 0)]:
        X, y, start = problem(*shape, classes)
        model = LVQ(init=start, epochs=0, metric="clipped").fit(X, y)
        peer = KNeighborsClassifier(1).fit(*start)
        np.testing.assert_array_equal(model.predict(X), peer.predict(X))
        ours, theirs = (seconds(partial(m.predict, X), repeat=7) for m in (model, peer))
        peers = [*beside(ours, theirs, len(X)), *beside(ours, faiss_seconds(X, *start), len(X))]
        yield [str(tuple(shape)), micro(ours, len(X)), *peers]


def growth():
    titles = ["`fit`, s", "`predict`, s", "Peak extra memory, times the data's"]
    yield ["`GPD`, k-means start, 3 epochs, 16 features, 260 prototypes", *titles]
    for rows in 100_000, 1_000_000:
        X, y, _ = problem(rows, 16, 260, 26)
        model = GPD(prototypes_per_class=10, epochs=3, progress=False)
        times = [seconds(call, 2) for call in (partial(model.fit, X, y), partial(model.predict, X))]
        tracemalloc.start()
        model.fit(X, y).predict(X)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield [f"{rows:,} rows", *(f"{time:.3f}" for time in times), f"{peak / X.nbytes:.2f}"]


def problem(rows, features, prototypes, classes):
    """Normal classes that overlap a little. The first rows are the start."""
    rng, y = np.random.default_rng(0), np.arange(rows) % classes
    means = 3 * rng.normal(size=(classes, features)) / np.sqrt(features)
    X = means[y] + rng.normal(size=(rows, features))
    return X, y, (X[:prototypes], y[:prototypes])


def r_seconds(X, y, count, steps):
    """The time of each of R's whole calls, or nothing if R or `class` is missing."""
    if not shutil.which("Rscript"):
        return {}
    table = np.column_stack([y, X])
    with tempfile.TemporaryDirectory() as folder:
        table.tofile(Path(folder, "table"))
        script = R_SCRIPT.format(size=table.size, rows=len(X), count=count, steps=steps)
        Path(folder, "time.R").write_text(script)
        output = subprocess.check_output(["Rscript", "time.R"], cwd=folder, text=True)
    return {name: float(time) for name, time in map(str.split, output.splitlines())}


def faiss_seconds(X, prototypes, labels):
    if not find_spec("faiss"):
        return None
    index = import_module("faiss").IndexFlatL2(X.shape[1])
    index.add(prototypes)
    return seconds(lambda: labels[index.search(X, 1)[1][:, 0]], repeat=7)


def seconds(call, repeat=3):
    call()
    return min(timeit.repeat(call, number=1, repeat=repeat))


def micro(time, count):
    return f"{1e6 * time / count:.3f}"


def beside(ours, theirs, count):
    return [MISSING, ""] if theirs is None else [micro(theirs, count), f"{theirs / ours:.1f}×"]
