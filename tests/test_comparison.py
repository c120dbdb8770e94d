import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from pattern_lib import comparison, read_table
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
    assert str(lab).startswith("Left out Mahalanobis, per class: singular covariance")
    assert "Classes with no test row: one" in str(lab)


@pytest.fixture
def neighbour_only(monkeypatch):
    """The classifier that gains most from a leak. Alone, it makes a comparison quick."""
    name, everyone = "nearest neighbour", comparison.candidates
    monkeypatch.setattr(comparison, "candidates", lambda *sizes: {name: everyone(*sizes)[name]})
    return lambda *table, **options: (lab := compare(*table, **options), lab.results[name])


NOISE, HALVES = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], 60)


@pytest.mark.parametrize("grouped", [False, True])
def test_copied_rows_lie_on_one_side_of_each_split(neighbour_only, grouped):
    rng = np.random.default_rng(1)
    rows = rng.permutation(np.repeat(np.arange(120), rng.integers(3, 6, 120)))
    numbered = np.column_stack([np.arange(len(rows)), NOISE[rows]])
    lab, result = neighbour_only(numbered, HALVES[rows], groups=numbered[:, 0] if grouped else None)
    assert not set(rows[lab.train]) & set(rows[~lab.train])
    assert min(result.error, result.validation_error) > 0.35
    assert result.interval[1] - result.interval[0] > 0.28  # as of 40 rows, and not of 160
    assert f"repeat an earlier one: {len(rows) - 120}." in str(lab).partition("validation")[0]


def test_a_given_split_that_parts_copies_is_kept_and_pointed_out(neighbour_only):
    train = np.arange(240) < 180
    lab, result = neighbour_only(np.tile(NOISE, (2, 1)), np.tile(HALVES, 2), train=train)
    assert np.array_equal(lab.train, train)
    assert "tests on 60 that it trains on" in str(lab)
    assert result.validation_error > 0.35


def test_a_few_discrete_features_get_a_fair_estimate(neighbour_only):
    bits = np.random.default_rng(0).integers(2, size=(300, 2))
    lab, result = neighbour_only(bits, bits[:, 0] ^ bits[:, 1])
    assert (len(result.wrong), result.error, lab.notes) == (100, 0, [])


def test_leaks_are_left_out_above_the_results_unless_they_are_asked_for(neighbour_only):
    table = pd.DataFrame({"n": range(120), "a": NOISE[:, 0], "code": 7 * HALVES})
    lab, result = neighbour_only(table, HALVES)
    assert (lab.feature_names, lab.X.shape) == (["a"], (120, 1))
    assert result.error > 0.35
    assert str(lab).startswith("Left out “n”: it looks like a case number.\nLeft out “code”")

    lab, result = neighbour_only(table, HALVES, features=["code", "n"])
    assert (lab.feature_names, result.error) == (["code", "n"], 0)
    assert "alone tells every class: “code”, “n”" in str(lab)

    file = table.assign(kind=HALVES).to_csv(index=False).encode()
    assert neighbour_only(*read_table(file, "kind", features=["n"]))[0].feature_names == ["n"]
    assert str(neighbour_only(*read_table(file, "kind"))[0]).startswith("Left out “n”")


def test_a_pairwise_hyperplane_between_two_points_bisects_them():
    model = PairwiseHyperplanes().fit(np.array([[0.0], [2.0], [10.0]]), np.array([3, 5, 7]))
    assert model.predict(np.array([[0.9], [1.1], [5.9], [6.1]])).tolist() == [3, 5, 5, 7]


@pytest.mark.parametrize(
    "labels, options, cause",
    [
        (np.zeros(60), {}, "two classes or more"),
        (np.arange(60) / 7, {}, "a measurement"),
        (list(map(hex, range(60))), {}, "label of their own"),
        (np.r_[y[1:], np.nan], {}, "'NaN' is no class"),
        ([*"ab" * 29, "a", None], {}, "'NaN' is no class"),
        ([*"ab" * 29, "a", "Total"], {}, "'Total' is no class"),
        ([*"MF" * 29, "M", "m"], {}, "look like one class"),
        (y, {"groups": np.zeros(60)}, "only one group"),
        (y, {"features": ["x9"]}, "must name some of"),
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
