import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from pattern_lib import comparison
from pattern_lib.comparison import PairwiseHyperplanes, compare
from pattern_lib.datasets import gaussian_classes, load_vowels
from pattern_lib.validation import deal

X, y = gaussian_classes([[0, 0], [2, 1], [0, 3]], np.eye(2), sizes=20)


@pytest.fixture(scope="module")
def plain():
    return compare(X, y)


def test_the_vowels_give_the_known_error_counts():
    vowels = load_vowels()
    lab = compare(vowels.columns("F1", "F2"), vowels.y, train=vowels.train, groups=vowels.speaker)
    assert not lab.failures
    assert lab.results["nearest mean, raw units"].wrong.sum() == 296
    assert lab.results["Mahalanobis, pooled"].wrong.sum() == 219
    counts = lab.confusion("Mahalanobis, pooled")
    assert counts.sum(axis=1).tolist() == [76] * 10
    assert counts.trace() == 760 - 219

    X_train, _, y_train, _ = vowels.split("F1", "F2")
    folds = PredefinedSplit(deal(y_train, 4, vowels.speaker[vowels.train]))
    answers = cross_val_predict(LinearDiscriminantAnalysis(), X_train, y_train, cv=folds)
    assert lab.results["Mahalanobis, pooled"].validation_error == np.mean(answers != y_train)


def test_the_test_rows_have_no_say_in_any_choice(plain):
    other = compare(np.where(plain.train[:, None], X, -50 * X), y, train=plain.train)
    assert other.chosen == plain.chosen
    for name, result in plain.results.items():
        assert other.results[name].setting == result.setting
        assert other.results[name].validation_error == result.validation_error
        assert np.array_equal(other.results[name].model.predict(X), result.model.predict(X))


def test_units_and_a_constant_column_change_only_the_raw_classifier(plain):
    wild = compare(np.column_stack([X * [1e-9, 1e9], np.full(len(X), 0.1)]), y)
    changed = {n for n, r in plain.results.items() if any(r.answers != wild.results[n].answers)}
    assert changed == {"nearest mean, raw units"}


def test_tiny_classes_cost_only_the_classifier_that_cannot_bear_them():
    lab = compare(np.vstack([X, [[9, 9], [-9, 0], [-9, 1]]]), [*map(str, y), "one", "two", "two"])
    assert list(lab.failures) == ["Mahalanobis, per class"]
    assert "left out: singular covariance" in str(lab)
    assert "Classes with no test row: one" in str(lab)


def test_a_case_number_among_the_features_is_pointed_out(plain):
    lab = compare(np.column_stack([X, 101 + np.arange(len(X))]), y)
    assert "“x3” counts the rows" in str(lab)
    assert "counts the rows" not in str(plain)


def test_a_pairwise_hyperplane_between_two_points_bisects_them():
    model = PairwiseHyperplanes().fit(np.array([[0.0], [2.0], [10.0]]), np.array([3, 5, 7]))
    assert model.predict(np.array([[0.9], [1.1], [5.9], [6.1]])).tolist() == [3, 5, 5, 7]


@pytest.mark.parametrize(
    "labels, options, cause",
    [
        (np.zeros(60), {}, "two classes or more"),
        (np.arange(60) / 7, {}, "label of their own"),
        (y[1:], {}, "60 rows, but y"),
        (y, {"train": np.ones(60, bool)}, "some to test"),
        (y, {"groups": np.arange(60) % 2}, "too few rows or groups"),
        (y, {"class_names": ["a", "b"]}, "3 different names"),
    ],
)
def test_bad_input_names_its_cause(labels, options, cause):
    with pytest.raises(ValueError, match=cause):
        compare(X, labels, **options)


def test_a_table_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="up to 1,000 features, but this table has 1,001"):
        compare(np.zeros((60, comparison.LIMITS["features"] + 1)), y)
