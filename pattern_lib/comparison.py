"""Every classifier of the course on one split of one table (notebook 09)."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from tqdm import tqdm

from ._engine.checks import FloatArray, IntArray, as_table
from ._engine.prototype_classifier import DivergenceWarning
from .datasets import screening
from .gpd import GPD
from .linear.hyperplane import augment
from .linear.polynomial import count_weights
from .lvq import LVQ
from .lvq_rules import RULES
from .minimum_distance import MinimumDistanceClassifier
from .validation import deal, error_interval

FOLDS = 4
LIMITS = {"rows": 100_000, "features": 1000, "numbers": 5_000_000, "classes": 500}
_SINGULAR = "singular covariance: too few rows, or a direction with no spread inside a class"
_LARGE = 2000  # training rows, above which one fold is validation enough and a bar is shown


class PairwiseHyperplanes(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A least-squares dᵢⱼ = −dⱼᵢ for each two classes. The class whose least dᵢⱼ is largest wins,
    which is notebook 03's rule wherever that decides."""

    def fit(self, X: FloatArray, y: IntArray) -> Self:
        self.classes_ = np.unique(y)
        members = [augment(X[y == label]) for label in self.classes_]
        self.weights_ = np.zeros((len(members), len(members), X.shape[1] + 1))
        for i, j in combinations(range(len(members)), 2):
            targets = np.repeat([1.0, -1.0], [len(members[i]), len(members[j])])
            w = np.linalg.lstsq(np.vstack([members[i], members[j]]), targets, rcond=1e-9)[0]
            self.weights_[i, j], self.weights_[j, i] = w, -w
        return self

    def decision_function(self, X: FloatArray) -> FloatArray:
        columns = augment(X).T
        least = [(np.delete(w, i, 0) @ columns).min(axis=0) for i, w in enumerate(self.weights_)]
        return np.transpose(least)

    def predict(self, X: FloatArray) -> IntArray:
        return np.asarray(self.classes_[self.decision_function(X).argmax(axis=1)])


@dataclass(frozen=True)
class Candidate:
    """A classifier in each of the settings to be tried, simplest first."""

    settings: Mapping[str, Any]
    refusal: str = ""  # why it is not worth starting on this table


@dataclass(frozen=True, eq=False)
class Result:
    """A classifier in its chosen setting, trained, and its answers on the test rows."""

    setting: str
    model: Any
    validation_error: float
    answers: IntArray
    wrong: NDArray[np.bool_]
    interval: tuple[float, float]  # 95%, for the test error

    @property
    def error(self) -> float:
        return float(self.wrong.mean())


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """A table, its split, a result for each classifier that could be trained, and why not."""

    X: FloatArray
    y: IntArray
    feature_names: list[str]
    class_names: list[str]
    train: NDArray[np.bool_]
    results: dict[str, Result] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()  # what was left out of the table, and what to beware of

    @property
    def chosen(self) -> str:
        """The classifier with the least validation error: the test rows have no say."""
        return min(self.results, key=lambda name: self.results[name].validation_error)

    def confusion(self, name: str) -> IntArray:
        """How many test rows of class i (row) the classifier gave to class j (column)."""
        counts = np.zeros((len(self.class_names),) * 2, np.intp)
        np.add.at(counts, (self.y[~self.train], self.results[name].answers), 1)
        return counts

    def __repr__(self) -> str:
        learned, tested = self.y[self.train], self.y[~self.train]
        lines = [*self.notes, *(f"Left out {name}: {why}." for name, why in self.failures.items())]
        for side, present in [("training", learned), ("test", tested)]:
            if absent := [n for k, n in enumerate(self.class_names) if k not in present]:
                lines.append(f"Classes with no {side} row: {', '.join(absent)}.")
        lines += [""] * bool(lines) + [f"{'':26}{'setting':15}validation   test  95% interval"]
        for name, r in self.results.items():
            errors = f"{r.validation_error:10.1%}{r.error:7.1%}  {r.interval[0]:.0%}"
            lines.append(f"{name:26}{r.setting:15}{errors} to {r.interval[1]:.0%}")
        guessing = np.mean(tested != np.bincount(learned).argmax())
        lines.append(f"\n{len(learned)} training rows, {len(tested)} test rows. Always answering")
        lines[-1] += f" the commonest class errs on {guessing:.1%}."
        return "\n".join([*lines, f"Chosen by validation: {self.chosen}."])


def candidates(n_rows: int, n_features: int, n_classes: int) -> dict[str, Candidate]:
    """The classifiers of the course, in its order. All but one standardise the features."""

    def scaled(*steps: Any) -> Pipeline:
        return Pipeline([(str(i), step) for i, step in enumerate([StandardScaler(), *steps])])

    def nearest_mean(*args: Any, **kwargs: Any) -> Candidate:
        return Candidate({"": scaled(MinimumDistanceClassifier(*args, **kwargs))})

    def prototypes(kind: type[LVQ | GPD], refusal: str = "", **settings: Any) -> Candidate:
        models = {
            f"{n} per class": scaled(
                kind(prototypes_per_class=n, rehearse=False, progress=False, **settings)
            )
            for n in (1, 2, 4, 8)
        }
        return Candidate(models, refusal)

    squares = RidgeClassifier(alpha=1e-6)  # least squares on ±1; alpha only settles ties
    degrees = [k for k in (2, 3, 4, 5) if count_weights(n_features, k) <= min(n_rows, 1000)]
    polynomials = {f"degree {k}": scaled(PolynomialFeatures(k), squares) for k in degrees}
    too_wide = "too slow with more than 100 features" * (n_features > 100)
    return {
        "linear, largest wins": Candidate({"": scaled(squares)}),
        "linear, pairwise": Candidate(
            {"": scaled(PairwiseHyperplanes())},
            "too slow with more than 50 classes" * (n_classes > 50),
        ),
        "polynomial": Candidate(polynomials, "too many weights for this table" * (not degrees)),
        "nearest mean, raw units": Candidate({"": Pipeline([("0", MinimumDistanceClassifier())])}),
        "nearest mean": nearest_mean(),
        "city-block": nearest_mean("cityblock"),
        "Chebyshev": nearest_mean("chebyshev"),
        "Mahalanobis, pooled": nearest_mean("mahalanobis"),
        "Mahalanobis, per class": nearest_mean("mahalanobis", covariance="per_class"),
        **{rule.upper(): prototypes(LVQ, rule=rule) for rule in RULES},
        "GPD": prototypes(GPD, metric="euclidean"),
        "GPD, one metric": prototypes(GPD, too_wide, metric="learned"),
        "GPD, metric per class": prototypes(GPD, too_wide, metric="learned_per_class"),
        "nearest neighbour": Candidate({"": scaled(KNeighborsClassifier(1))}),
    }


def compare(
    X: ArrayLike,
    y: ArrayLike,
    *,
    train: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    features: Sequence[str] | None = None,
    feature_names: Sequence[str] | None = None,
    class_names: Sequence[str] | None = None,
    progress: Callable[[str], None] | None = None,
) -> Comparison:
    """Choose each classifier's setting by cross-validation on the training rows, then test it.

    train         True for each training row; if not given, a third of the rows are kept to test
    groups        a speaker, patient or the like for each row: no fold divides a group
    features      the names of the columns to use; by default, all but case numbers and the like
    class_names   the names of the sorted labels. A DataFrame's columns name the features
    progress      is told each classifier's name as it starts; without it, large tables get a bar
    """
    table = as_table(X)
    classes, k = screening.classes_of(y, any_integers=class_names is not None)
    _check_sizes(table, len(classes), y=y, train=train, groups=groups)
    labels = _names(class_names, classes, "class_names")
    columns = getattr(X, "columns", [f"x{j + 1}" for j in range(table.shape[1])])
    names = _names(feature_names, columns, "feature_names")
    table, names, notes = screening.screen(table, k, names, features, getattr(X, "attrs", {}))
    copies, groups = screening.copies(table, k, groups)

    def folds_of(rows: NDArray[np.bool_], n: int) -> IntArray:
        """Of each set of copies one is dealt, and the others follow it."""
        first, which = np.unique(copies[rows], return_index=True, return_inverse=True)[1:]
        return deal(k[rows][first], n)[which] if groups is None else deal(k[rows], n, groups[rows])

    train = folds_of(np.ones(len(k), bool), 3) != 0 if train is None else np.asarray(train)
    if groups is not None and groups.max() < 1:
        raise ValueError("there is only one group, for groups that share copied rows count as one")
    if train.dtype != bool or train.all() or len(set(k[train])) < 2:
        raise ValueError("the split must leave two classes to train on (True) and some to test")
    if (folds := folds_of(train, FOLDS)).max() < 1:
        raise ValueError("there are too few rows or groups to train, validate and test")
    if large := train.sum() > _LARGE:
        folds[folds > 0] = -1

    notes += screening.about_copies(copies, train)
    comparison = Comparison(table, k, names, labels, train, notes=notes)
    entrants = candidates(int(train.sum()), table.shape[1], len(classes))
    for name, candidate in tqdm(entrants.items(), leave=False, disable=bool(progress or not large)):
        if progress:
            progress(name)
        try:
            setting, validation_error = choose(candidate, table[train], k[train], folds)
            model = trained(candidate.settings[setting], table[train], k[train])
            answers = model.predict(table[~train])
        except np.linalg.LinAlgError:
            comparison.failures[name] = _SINGULAR
        except (ValueError, MemoryError) as error:
            comparison.failures[name] = str(error)
        else:
            wrong = answers != k[~train]
            interval = error_interval(wrong, (copies if groups is None else groups)[~train])
            result = Result(setting, model, validation_error, answers, wrong, interval)
            comparison.results[name] = result
    if not comparison.results:
        raise ValueError(f"no classifier could be trained: {comparison.failures['nearest mean']}")
    return comparison


def choose(candidate: Candidate, X: FloatArray, y: IntArray, folds: IntArray) -> tuple[str, float]:
    """The first setting with the least error on held-out folds, and that error."""
    if candidate.refusal:
        raise ValueError(candidate.refusal)
    held_out = [folds == fold for fold in range(folds.max() + 1) if fold in folds]
    errors = {
        setting: sum(np.sum(trained(model, X[~v], y[~v]).predict(X[v]) != y[v]) for v in held_out)
        for setting, model in candidate.settings.items()
    }
    best = min(errors, key=errors.__getitem__)
    return best, float(errors[best] / np.sum(folds >= 0))


def trained(model: Any, X: FloatArray, y: IntArray) -> Any:
    """A fitted copy. A rule that diverges is judged like the others, by its errors."""
    with (
        warnings.catch_warnings(action="ignore", category=DivergenceWarning),
        np.errstate(over="ignore"),
    ):
        return clone(model).fit(X, y)


def _names(given: Sequence[str] | None, otherwise: Any, what: str) -> list[str]:
    names = [str(name) for name in (otherwise if given is None else given)]
    if not len(names) == len(set(names)) == len(otherwise):
        raise ValueError(f"{what} must be {len(otherwise)} different names, not {names}")
    return names


def _check_sizes(X: FloatArray, n_classes: int, **columns: ArrayLike | None) -> None:
    for name, column in columns.items():
        if column is not None and np.shape(column) != (len(X),):
            raise ValueError(f"X has {len(X)} rows, but {name} has shape {np.shape(column)}")
    for (what, limit), n in zip(LIMITS.items(), [*X.shape, X.size, n_classes], strict=True):
        if n > limit:
            raise ValueError(f"a comparison takes up to {limit:,} {what}, but this table has {n:,}")
