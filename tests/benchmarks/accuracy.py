"""Error rates: the validation runs behind the defaults, and the test errors on the letters."""

import warnings

import numpy as np
from sklearn import datasets
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from pattern_lib import GPD, LVQ
from pattern_lib._engine.prototype_classifier import DivergenceWarning
from pattern_lib.datasets import gaussian_classes, load_iris, load_letters, load_ripley, load_vowels
from pattern_lib.lvq_rules import RULES

SEEDS = range(3)
RULE_MODELS = {f'`LVQ("{rule}")`': LVQ(rule) for rule in RULES} | {"`LVQ()`": LVQ()}
METRICS = "learned", "learned_per_class"


def run():
    with warnings.catch_warnings(action="ignore", category=DivergenceWarning):
        letters()
        validation()
        stability()


def letters():
    X_train, X_test, y_train, y_test = load_letters().split()
    models = {"k-means start": LVQ(epochs=0), **RULE_MODELS}
    models |= {f"`GPD(eta={eta})`": GPD(eta) for eta in (2, 4, 16)} | {"`GPD()`": GPD()}
    models |= {f'`GPD(metric="{metric}")`': GPD(metric=metric) for metric in METRICS}
    _header("Test error on the letters, 260 prototypes", "Mean", *(f"Seed {s}" for s in SEEDS))
    for name, model in models.items():
        fits = [_fit(model, X_train, y_train, 10, seed) for seed in SEEDS]
        errors = [1 - fit.score(X_test, y_test) for fit in fits]
        _row(name, *(f"{error:.2%}" for error in [np.mean(errors), *errors]))
    error = 1 - KNeighborsClassifier(1).fit(X_train, y_train).score(X_test, y_test)
    _row("1-NN on all 16000 rows", f"{error:.2%}", *[""] * len(SEEDS))


def validation():
    """The defaults beside their neighbours. No row of a test split is used."""
    changes = {"xi": (3, 9), "learning_rate": (0.1, 0.3), "eta": (16,), "epochs": (10, 100)}
    models = {"k-means start": LVQ(epochs=0), **RULE_MODELS, "`GPD()`": GPD()}
    for name, values in changes.items():
        models |= {f"with `{name}={value}`": GPD(**{name: value}) for value in values}
    for metric in METRICS:
        models[f'`GPD(metric="{metric}")`'] = GPD(metric=metric)
        for rate in 0.05, 0.5:
            models[f"{metric}, with `metric_rate={rate}`"] = GPD(metric=metric, metric_rate=rate)
    problems = _validation_problems()
    _header("Validation error, %", *problems, "Mean")
    for name, model in models.items():
        errors = [_validation_error(model, *problem) for problem in problems.values()]
        _row(name, *(f"{100 * error:.1f}" for error in [*errors, np.mean(errors)]))


def stability():
    """Classes of unit variance, given by their means and sizes, on which some rule diverges."""
    cases = {f"90/10, {gap} σ apart": ([[0, 0], [gap, 0]], [450, 50]) for gap in (1, 2, 3)}
    cases["Five classes, 1 σ apart"] = np.eye(5) / np.sqrt(2), 100
    _header("Fits of 10 that diverge in 500 epochs", *cases)
    for name, model in (RULE_MODELS | {"`GPD()`": GPD()}).items():
        long_run = clone(model).set_params(epochs=500)
        _row(name, *(sum(_diverges(long_run, *c, s) for s in range(10)) for c in cases.values()))


def _diverges(model, means, sizes, seed):
    X, y = gaussian_classes(means, np.eye(len(means[0])), sizes, seed)
    return len(_fit(model, X, y, 1 + 2 * (seed % 2), seed).strays_) > 0


def _validation_problems():
    """For each data set: X, y, its folds, and the prototypes for each class."""
    folds = StratifiedKFold(4, shuffle=True, random_state=0)
    X, _, y, _ = load_letters().split()
    problems = {"Letters": (X, y, [(np.arange(12000), np.arange(12000, 16000))], 10)}
    vowels = load_vowels()
    X, _, y, _ = vowels.split()
    problems["Vowels"] = X, y, list(GroupKFold(4).split(X, y, vowels.speaker[vowels.train])), 3
    tables = {"Ripley": load_ripley().split()[::2], "Iris": load_iris().split()[::2]}
    tables["Digits"] = datasets.load_digits(return_X_y=True)
    for name, load in {"Wine": datasets.load_wine, "Cancer": datasets.load_breast_cancer}.items():
        X, y = load(return_X_y=True)
        tables[name] = scale(X), y
    return problems | {name: (X, y, list(folds.split(X, y)), 3) for name, (X, y) in tables.items()}


def _validation_error(model, X, y, folds, count):
    scores = [
        _fit(model, X[train], y[train], count, seed).score(X[held], y[held])
        for train, held in folds
        for seed in SEEDS
    ]
    return 1 - np.mean(scores)


def _fit(model, X, y, count, seed):
    settings = {"prototypes_per_class": count, "random_state": seed, "progress": False}
    return clone(model).set_params(**settings).fit(X, y)


def _header(*titles):
    print()
    _row(*titles)
    _row("---", *["---:"] * (len(titles) - 1))


def _row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
