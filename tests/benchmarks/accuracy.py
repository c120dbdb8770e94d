"""Error rates: test errors beside an SVM and a forest, and the defaults beside their neighbours."""

import time
import warnings

import numpy as np
from awkward_tables import TABLES, draw
from sklearn import datasets
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from pattern_lib import GPD, LVQ, DivergenceWarning
from pattern_lib.datasets import gaussian_classes, load_iris, load_letters, load_ripley, load_vowels
from pattern_lib.lvq_rules import RULES

SEEDS = range(3)
RULE_MODELS = {f'`LVQ("{rule}")`': LVQ(rule) for rule in RULES} | {"`LVQ()`": LVQ()}
METRICS = "learned", "learned_per_class"
DEFAULTS = {"`LVQ()`": LVQ(), "`GPD()`": GPD()} | {f"`{m}`": GPD(metric=m) for m in METRICS}
SKLEARNS = {
    "Wine": datasets.load_wine,
    "Cancer": datasets.load_breast_cancer,
    "Digits": datasets.load_digits,
}


def run():
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=DivergenceWarning):
        tables()
        letters()
        validation()
        stability()


def tables():
    """Test errors, and how far the mean confidence is from the accuracy, on tables as they come."""
    real = {}
    for name, load in SKLEARNS.items():
        X, y = load(return_X_y=True)
        folds = StratifiedKFold(5, shuffle=True, random_state=0).split(X, y)
        real[name] = [(X[a], y[a], X[b], y[b]) for a, b in folds]
    for name, load in {"Vowels": load_vowels, "Ripley": load_ripley}.items():
        real[name] = [[load().split()[i] for i in (0, 2, 1, 3)]] * 5
    made = {name: [draw(name, seed) for seed in range(5)] for name in TABLES}
    peers = {"SVM": make_pipeline(StandardScaler(), SVC()), "Forest": RandomForestClassifier()}
    _header("Test error, % (confidence less accuracy)", *DEFAULTS, *peers)
    for group in real, made:
        errors = []
        for name, splits in group.items():
            results = [_test(model, splits) for model in (DEFAULTS | peers).values()]
            errors.append([error for error, _ in results])
            cells = [f"{error:.1f} ({gap:+z.1f})" for error, gap in results]
            _row(name, *(cell.replace(" (+nan)", "") for cell in cells))
        _row("**Mean**", *(f"**{mean:.1f}**" for mean in np.mean(errors, axis=0)))


def _test(model, splits):
    results = []
    for seed, (X, y, X_test, y_test) in enumerate(splits):
        ours = isinstance(model, LVQ | GPD)
        seeded = {"random_state": seed} if "random_state" in model.get_params() else {}
        fit = clone(model).set_params(**seeded).fit(X, y)
        accuracy = fit.score(X_test, y_test)
        confidence = fit.predict_proba(X_test).max(axis=1).mean() if ours else np.nan
        results.append([1 - accuracy, confidence - accuracy])
    return 100 * np.mean(results, axis=0)


def letters():
    """Settings are chosen on a quarter of the training rows, and only then tested."""
    X, X_test, y, y_test = load_letters().split()
    ten = {name: clone(m).set_params(prototypes_per_class=10) for name, m in DEFAULTS.items()}
    ten |= {f'`LVQ("{rule}")`': LVQ(rule, prototypes_per_class=10) for rule in RULES}
    ten['`GPD(metric="euclidean")`'] = GPD(metric="euclidean", prototypes_per_class=10)
    grids = [
        (
            GPD(metric="learned_per_class", rehearse=False),
            {"prototypes_per_class": [30, 60], "xi": [2, 2.5, 5]},
        ),
        (SVC(), {"C": [10, 100], "gamma": [0.02, 0.04, 0.08]}),
    ]
    split = [(np.arange(12000), np.arange(12000, 16000))]
    tuned = {}
    for model, grid in grids:
        model.set_params(**({"progress": False} if isinstance(model, GPD) else {}))
        best = GridSearchCV(model, grid, cv=split, refit=False).fit(X, y).best_params_
        tuned[f"`{type(model).__name__}`, {best}"] = model.set_params(**best)
    others = {"Random forest": RandomForestClassifier(), "1-NN": KNeighborsClassifier(1)}
    _header("The letters", "Test error, %", "`fit`, s", "`predict`, µs a row")
    for name, model in (ten | tuned | others).items():
        random = "random_state" in model.get_params() and not isinstance(model, SVC)
        results = []
        for settings in [{"random_state": seed} for seed in SEEDS] if random else [{}]:
            fit = clone(model).set_params(**settings)
            fit.set_params(**({"progress": False} if isinstance(fit, LVQ | GPD) else {}))
            times = [time.perf_counter()]
            fit.fit(X, y)
            times.append(time.perf_counter())
            error = np.mean(fit.predict(X_test) != y_test)
            results.append([100 * error, times[1] - times[0], time.perf_counter() - times[1]])
        errors, fits, predicts = np.transpose(results)
        _row(name, f"{errors.mean():.2f}", f"{min(fits):.2f}", f"{1e6 * min(predicts) / 4000:.1f}")


def validation():
    """The defaults beside their neighbours. No row of a test split is used."""
    changes = {"xi": (3, 9), "learning_rate": (0.1, 0.3), "eta": (16,), "epochs": (10, 100)}
    models = {"k-means start": LVQ(epochs=0), **DEFAULTS}
    for name, values in changes.items():
        models |= {f"`GPD({name}={value})`": GPD(**{name: value}) for value in values}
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
    tables |= {name: load(return_X_y=True) for name, load in SKLEARNS.items()}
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
