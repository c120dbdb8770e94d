import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.utils.estimator_checks import check_estimator

from pattern_lib import MinimumDistanceClassifier
from pattern_lib.datasets import load_iris, load_ripley, load_vowels

X, y = load_iris().X, load_iris().y
both_covariances = pytest.mark.parametrize("covariance", ["pooled", "per_class"])


def mahalanobis(covariance="pooled", bayes=False):
    return MinimumDistanceClassifier("mahalanobis", covariance=covariance, bayes=bayes)


@pytest.mark.parametrize(
    "model",
    [MinimumDistanceClassifier(), mahalanobis(), mahalanobis("per_class"), mahalanobis(bayes=True)],
    ids=repr,
)
def test_is_a_scikit_learn_estimator(model):
    check_estimator(model, on_skip=None)


@pytest.mark.parametrize(
    ("load", "columns", "errors"),
    [(load_vowels, [1, 2], [296, 219]), (load_ripley, [0, 1], [287, 108])],
)
def test_agrees_with_nearest_centroid_and_lda_on_real_data(load, columns, errors):
    data = load()
    training = data.X[data.train][:, columns], data.y[data.train]
    rows, truth = data.X[~data.train][:, columns], data.y[~data.train]
    ours = [MinimumDistanceClassifier(), mahalanobis()]
    theirs = [NearestCentroid(), LinearDiscriminantAnalysis()]
    for model, peer, count in zip(ours, theirs, errors, strict=True):
        predicted = model.fit(*training).predict(rows)
        assert_array_equal(predicted, peer.fit(*training).predict(rows))
        assert (predicted != truth).sum() == count


def test_per_class_distances_agree_with_scipy():
    expected = [
        cdist(X, [own.mean(axis=0)], "mahalanobis", VI=np.linalg.inv(np.cov(own.T)))
        for own in (X[y == k] for k in range(3))
    ]
    assert_allclose(mahalanobis("per_class").fit(X, y).distances(X), np.hstack(expected))


@both_covariances
@pytest.mark.parametrize(
    "changed",
    [
        X * [1e-6, 1e6, 1, 1e-6],
        X + 1e8,
        np.column_stack([np.full(150, 0.1), X]),
        np.column_stack([X * 1e-6, X @ [1e6, 0, -3e5, 0], X[:, 1]]),
    ],
    ids=["units", "offset", "constant", "redundant"],
)
def test_what_adds_no_information_changes_nothing(changed, covariance):
    plain, model = mahalanobis(covariance).fit(X, y), mahalanobis(covariance).fit(changed, y)
    assert_allclose(model.distances(changed), plain.distances(X), rtol=1e-6)
    assert_array_equal(model.predict(changed), plain.predict(X))


@both_covariances
def test_a_column_that_varies_only_between_classes_is_not_ignored(covariance):
    with pytest.raises(ValueError, match=r"constant columns .*: 4"):
        mahalanobis(covariance).fit(np.column_stack([X, y]), y)
    with pytest.raises(ValueError, match=r"dependent columns .*: 0, 4"):
        mahalanobis(covariance).fit(np.column_stack([X, X[:, 0] + y]), y)


def test_too_few_rows_are_named_as_the_cause():
    labels = np.array(["a", "b", "c"])[y]
    with pytest.raises(ValueError, match=r"class 'c' has too few rows.*: 4, where 4 dim.* need 5"):
        mahalanobis("per_class").fit(X[:104], labels[:104])
    with pytest.raises(
        ValueError, match=r"all classes has too few rows.*: 6, where 4 dim.* need 7"
    ):
        mahalanobis().fit(X[::25], labels[::25])


def test_a_region_of_ties_goes_to_the_first_class():
    model = MinimumDistanceClassifier("cityblock").fit([[1.1, 2.1], [1.7, 1.5]], ["b", "a"])
    corner = np.random.default_rng(0).uniform([1.7, 2.1], [9, 9], size=(500, 2))
    assert set(model.predict(corner)) == {"a"}


def test_a_large_power_decides_like_chebyshev():
    model = MinimumDistanceClassifier("power", p=1000, r=1).fit([[40, 40], [0, 50]], [0, 1])
    assert model.predict([[0, 0]]) == [0]


@pytest.mark.parametrize("options", [{"metric": "cosine"}, {"covariance": "full"}, {"p": 3}])
def test_a_bad_setting_is_refused_by_fit(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        MinimumDistanceClassifier(**options).fit(X, y)


@pytest.mark.parametrize("rows", [slice(20, 140), slice(70, None)], ids=["three", "two"])
@pytest.mark.parametrize(
    ("covariance", "peer"),
    [("pooled", LinearDiscriminantAnalysis), ("per_class", QuadraticDiscriminantAnalysis)],
)
def test_bayes_is_lda_and_qda_on_unequal_classes(covariance, peer, rows):
    ours, theirs = (
        model.fit(X[rows], y[rows]) for model in (mahalanobis(covariance, True), peer())
    )
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-9)
    assert_array_equal(ours.predict(X), theirs.predict(X))
    if covariance == "per_class" or len(ours.classes_) == 2:  # LDA drops a term common to all
        assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-7)


@both_covariances
def test_bayes_ignores_units_and_redundant_columns(covariance):
    wider = np.column_stack([X * [1e-6, 1, 1e6, 1], X[:, 1] + X[:, 3], np.full(len(X), 7.0)])
    plain, other = (mahalanobis(covariance, True).fit(A, y).predict_proba(A) for A in (X, wider))
    assert_allclose(other, plain, atol=1e-7)


def test_bayes_needs_covariances():
    with pytest.raises(ValueError, match="needs metric='mahalanobis'"):
        MinimumDistanceClassifier(bayes=True).fit(X, y)


def test_the_decision_function_by_hand_and_in_a_score():
    model = MinimumDistanceClassifier("cityblock").fit([[0, 0], [4, 2]], ["a", "b"])
    assert model.decision_function([[1, 0], [4, 1]]).tolist() == [-4, 4]
    assert cross_val_score(model, X[50:], y[50:], scoring="roc_auc").min() > 0.9
