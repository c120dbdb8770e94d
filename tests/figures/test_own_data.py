import re
from pathlib import Path

import matplotlib
import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sweep import sweep

from pattern_lib import LVQ
from pattern_lib.figures import (
    classifier_regions,
    colour,
    covariance_explorer,
    lvq_explorer,
    metric_explorer,
    tint,
)
from pattern_lib.widgets import explore

CHAPTERS = Path(__file__).parents[2] / "chapters"
EXPLORERS = [metric_explorer, covariance_explorer, lvq_explorer]


def table(classes=4, n=15, units=(1, 1000)):
    k = np.arange(classes).repeat(n)
    X = np.random.default_rng(0).normal(size=(len(k), 2)) + 1.5 * np.column_stack([k % 3, k // 3])
    return pd.DataFrame(X * units, columns=["$a_$", "b"]), pd.Series([f"_kind {i}" for i in k])


def errors(still):
    return int(re.search(r"(\d+) error", still.sentence)[1])


@pytest.mark.parametrize("make", EXPLORERS)
@pytest.mark.parametrize(
    "data",
    [
        table(2, units=(1e-9, 1e9)),
        table(30, n=4),
        table(3, units=(1, 0)),
        ([[0, 0], [1, 1], [2, 0], [3, 3]], [1, 1, 1, 2]),
    ],
    ids=["far units", "30 classes", "a constant feature", "a class of one"],
)
def test_no_setting_breaks_an_explorer(make, data):
    sweep(explore(make(*data)))


def test_the_errors_are_scikit_learns():
    X, y = table()
    for still, peer in [
        (metric_explorer(X, y)(), NearestCentroid()),
        (
            metric_explorer(X, y)(standardised=True),
            make_pipeline(StandardScaler(), NearestCentroid()),
        ),
        (covariance_explorer(X, y)(), LinearDiscriminantAnalysis()),
    ]:
        assert errors(still) == np.sum(peer.fit(X, y).predict(X) != y)


def test_a_classs_covariance_is_numpys():
    X, y = table(units=(1, 1))
    sentence = covariance_explorer(X, y)(covariance="per class", shown="_kind 2").sentence
    printed = re.findall(r"-?\d\.\d+", sentence.replace("−", "-"))[:4]
    assert list(map(float, printed)) == pytest.approx(np.cov(X[y == "_kind 2"].T).ravel(), 1e-3)


def test_standardised_lvq_does_not_depend_on_the_units():
    first, second = (lvq_explorer(*table(units=units))().sentence for units in [(1, 1), (8, 1024)])
    assert first == second
    assert "40 training samples" in first and "20 test samples" in first


@pytest.mark.parametrize(
    ("model", "classes"),
    [
        (LVQ(), 4),
        (make_pipeline(StandardScaler(), SVC(decision_function_shape="ovo")), 3),
        (KNeighborsClassifier(2), 4),
        (FixedThresholdClassifier(LogisticRegression(), threshold=0.9), 2),
    ],
)
def test_the_regions_are_the_classifiers_answers(model, classes):
    X, y = table(classes, units=(1, 1))
    still = classifier_regions(model.fit(X, y), X[["b", "$a_$"]], y)
    ax = still.figure.axes[0]
    points = np.random.default_rng(1).uniform(ax.viewLim.min, ax.viewLim.max, (300, 2))
    for line in ax.lines:
        line.set_visible(False)
    for patch in ax.patches:
        patch.set_linewidth(0)
    image = np.asarray(still.stage.pixels(1))
    seen = [image[-round(v), round(u), :3] / 255 for u, v in ax.transData.transform(points)]
    answers = np.searchsorted(
        model.classes_, model.predict(pd.DataFrame(points, columns=X.columns))
    )
    same = [
        matplotlib.colors.to_hex(c) == tint(colour(k)) for c, k in zip(seen, answers, strict=True)
    ]
    assert np.mean(same) > 0.96
    assert errors(still) == np.sum(model.predict(X) != y)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda X, y: metric_explorer(X.assign(c=1), y), "two features, but X has 3"),
        (lambda X, y: metric_explorer(X, y[1:]), "one label for each of the 60 rows"),
        (lambda X, y: metric_explorer(X, y.where(y.index > 0)), "one label for each"),
        (lambda X, y: lvq_explorer(X, [0] * 60), "two classes"),
        (lambda X, y: covariance_explorer(X.where(X > 0), y), "NaN|finite"),
        (lambda X, y: classifier_regions(SVC(), X, y), "fit it first"),
        (lambda X, y: classifier_regions(SVC().fit(X.assign(c=1), y), X, y), "was given 3"),
    ],
)
def test_bad_input_is_refused_by_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(*table())


@pytest.mark.parametrize("number", ["04", "05", "06"])
def test_the_notebooks_recipes_run(number, monkeypatch):
    monkeypatch.chdir(CHAPTERS)
    last = nbformat.read(next(CHAPTERS.glob(f"{number}*.ipynb")), as_version=4).cells[-1]
    shown = []
    exec(re.search(r"```python\n(.*?)```", last.source, re.DOTALL)[1], {"explore": shown.append})
    assert "errors on" in shown[0]().sentence
