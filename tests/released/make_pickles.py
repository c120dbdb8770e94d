"""Run by a released package: pickle each kind of model, beside what it then answered."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pattern_lib as pl
from pattern_lib import GPD, LVQ, MinimumDistanceClassifier, lvq_rules
from pattern_lib.comparison import compare
from pattern_lib.datasets import load_vowels

assert Path(pl.__file__).is_relative_to(Path.cwd())
vowels = load_vowels()
X, new, y, _ = vowels.split()
X, new = (pd.DataFrame(rows, columns=vowels.feature_names) for rows in (X, new))
words, pair = np.array(vowels.class_names)[y], y < 2
classifiers = [
    LVQ(history=5),
    LVQ("lvq2.1", prototypes_per_class=2),
    LVQ(lvq_rules.lvq1),
    GPD(),
    GPD(2, metric="learned", history=5),
    GPD(metric="learned_per_class"),
    MinimumDistanceClassifier("minkowski", p=3),
    MinimumDistanceClassifier("mahalanobis"),
    MinimumDistanceClassifier("mahalanobis", covariance="per_class"),
    make_pipeline(StandardScaler(), GPD()),
]
fitted = [model.fit(X, words) for model in classifiers] + [GPD().fit(X[pair], y[pair])]
comparison = compare(X[y < 3], y[y < 3])

calls = [(model, "predict", new) for model in fitted]
for method in "decision_function", "distances":
    calls += [(model, method, new) for model in fitted if hasattr(model, method)]
calls += [(result.model, "predict", new.to_numpy()) for result in comparison.results.values()]
calls += [
    (comparison, "confusion", comparison.chosen),
    (pl.Hyperplane([1, -2, 3, 0], 5), "distance", new),
    (pl.fit_polynomial(X[pair], y[pair], 3), "__call__", new),
    (pl.GeneralizedFunction([np.hypot], [2], 1), "__call__", new[["F1", "F2"]]),
    (pl.separate(X[y == 0], X[y == 5]), "__call__", new),
    (pl.separate_pairwise(X[y < 3], y[y < 3]), "decide", new),
]
stored = {
    "answers": [(model, name, given, getattr(model, name)(given)) for model, name, given in calls],
    "classifiers": fitted,
    "comparison": comparison,
    "table": (X, words),
}
Path(sys.argv[1]).write_bytes(pickle.dumps(stored))
