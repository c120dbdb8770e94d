"""What the defaults promise, on many kinds of table."""

import awkward_tables
import numpy as np
import pytest
from sklearn import datasets
from sklearn.base import clone
from sklearn.metrics import recall_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.utils.class_weight import compute_sample_weight

from pattern_lib import GPD, LVQ, class_distances, misclassification, sigmoid_loss
from pattern_lib.datasets import gaussian_classes, load_iris, load_letters, load_ripley, load_vowels

DEFAULTS = [LVQ(), GPD(), GPD(metric="learned"), GPD(metric="learned_per_class")]


@pytest.fixture(params=DEFAULTS, ids=repr)
def model(request):
    return clone(request.param).set_params(progress=False)


def random_table(r):
    """Any mixture of sizes, shares, spreads, units, roundings and wild cells."""
    n, d, c = r.choice([6, 25, 120, 400]), r.choice([1, 2, 5, 20]), r.choice([2, 2, 3, 7])
    y = r.choice(c, n, p=r.dirichlet(np.full(c, r.choice([0.5, 20]))))
    y[:2] = 0, 1
    noise = (
        r.standard_t(r.choice([1, 3, 100]), (n, d)) * r.lognormal(0, r.choice([0, 1]), (c, 1))[y]
    )
    X = noise + r.normal(size=(c, d))[y] * r.choice([0, 0.5, 3])
    X = [X, X.round(), 1.0 * (X > 0.5), np.exp(X.clip(-9, 9))][r.integers(4)]
    X *= 10.0 ** r.integers(-4, 5, d if r.random() < 0.5 else 1)
    X[r.random(X.shape) < r.choice([0, 0.02])] = -999
    return X, y


@pytest.mark.parametrize("seed", range(40))
def test_a_fit_never_errs_more_than_its_start_or_a_constant_answer(model, seed):
    r = np.random.default_rng(seed)
    X, y = random_table(r)
    class_weight = [None, None, "balanced", {0: 5}][r.integers(4)]
    model.set_params(class_weight=class_weight, epochs=r.choice([1, 10]), rehearse=r.random() < 0.8)
    weights = compute_sample_weight(class_weight, y)
    errors = weights @ (model.fit(X, y).predict(X) != y)
    start = clone(model).set_params(epochs=0, rehearse=False).fit(X, y)
    np.testing.assert_array_equal(start.prototypes_, model.initial_prototypes_)
    assert errors <= weights @ (start.predict(X) != y) + 1e-9
    assert errors <= min(weights @ (y != k) for k in set(y)) + 1e-9
    if model.rehearse:
        p = model.predict_proba(X)
        np.testing.assert_array_equal(model.classes_[p.argmax(axis=1)], model.predict(X))
        np.testing.assert_allclose(p.sum(axis=1), 1)


def accuracy_and_confidence(model, splits):
    results = []
    for seed, (X, y, X_test, y_test) in enumerate(splits):
        p = model.set_params(random_state=seed).fit(X, y).predict_proba(X_test)
        results.append([np.mean(model.classes_[p.argmax(axis=1)] == y_test), p.max(axis=1).mean()])
    return np.mean(results, axis=0)


@pytest.mark.parametrize("name", awkward_tables.TABLES)
def test_awkward_tables_come_near_what_is_within_reach_and_are_calibrated(model, name):
    splits = [awkward_tables.draw(name, seed) for seed in range(5)]
    accuracy, confidence = accuracy_and_confidence(model, splits)
    assert 100 * (1 - accuracy) <= awkward_tables.TABLES[name][-1] + 2
    assert confidence == pytest.approx(accuracy, abs=0.03)


@pytest.mark.parametrize(("model", "limit"), [(GPD(), 0.065), (LVQ(), 0.085)], ids=repr)
def test_real_tables_as_they_come(model, limit):
    tables = []
    for load in datasets.load_wine, datasets.load_breast_cancer, datasets.load_digits:
        X, y = load(return_X_y=True)
        folds = StratifiedKFold(5, shuffle=True, random_state=0).split(X, y)
        tables.append([(X[a], y[a], X[b], y[b]) for a, b in folds])
    tables += [
        [[load().split()[i] for i in (0, 2, 1, 3)]] * 5 for load in (load_vowels, load_ripley)
    ]
    accuracy, confidence = np.transpose([accuracy_and_confidence(model, t) for t in tables])
    assert 1 - accuracy.mean() <= limit
    # Ripley's 250 training rows happen to be harder than his test rows; the next test redraws them.
    np.testing.assert_allclose(confidence[:-1], accuracy[:-1], atol=0.03)


def test_ripleys_data_are_calibrated_over_fresh_splits(model):
    X, y = load_ripley().X, load_ripley().y
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(X, y)
    accuracy, confidence = accuracy_and_confidence(
        model, [(X[b], y[b], X[a], y[a]) for a, b in folds]
    )
    assert confidence == pytest.approx(accuracy, abs=0.03)


@pytest.mark.parametrize("model", [LVQ(), LVQ("lvq2.1"), GPD()], ids=repr)
def test_a_large_table_is_calibrated_by_a_short_rehearsal(model):
    X, X_test, y, y_test = load_letters().split()
    model = clone(model).set_params(prototypes_per_class=10, progress=False)
    accuracy, confidence = accuracy_and_confidence(model, [(X, y, X_test, y_test)])
    assert confidence == pytest.approx(accuracy, abs=0.03)


def test_noise_is_not_believed(model):
    r = np.random.default_rng(0)
    splits = [
        [a for _ in "ab" for a in (r.normal(size=(400, 10)), np.arange(400) % 2)] for _ in range(4)
    ]
    assert accuracy_and_confidence(model, splits)[1] < 0.54
    assert model.score(*splits[-1][:2]) > 0.55


@pytest.mark.parametrize("wild", [-999, 1e30])
def test_units_and_wild_cells_do_no_harm(model, wild):
    X, X_test, y, y_test = load_vowels().split()
    clean, units = model.fit(X, y).score(X_test, y_test), [1e-3, 1e-6, 1e-1, 1e-5]
    X, r = X * units, np.random.default_rng(0)
    X[r.integers(len(X), size=8), r.integers(4, size=8)] = wild
    assert model.fit(X, y).score(X_test * units, y_test) > clean - 0.025
    middle = np.median(model.prototypes_, axis=0) / np.median(X, axis=0)
    np.testing.assert_allclose(middle, 1, atol=0.3)


@pytest.mark.parametrize("model", DEFAULTS[:2], ids=repr)
def test_units_that_mean_something_are_kept(model):
    X = np.random.default_rng(0).normal(size=(2, 400, 62)) * np.append([1, 1], np.full(60, 0.01))
    y = X[..., 0] * X[..., 1] > 0
    assert clone(model).fit(X[0], y[0]).score(X[1], y[1]) > 0.85


def test_far_and_rare_classes_are_not_wild(model):
    X, y = gaussian_classes([[0], [200], [400]], [[1]], [2000, 10, 10])
    assert model.fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("noise", [0, 1])
def test_a_rare_class_on_both_sides_is_not_wild(model, noise):
    r, y = np.random.default_rng(0), np.arange(600) % 25 == 0
    X = r.normal(size=(600, 4))
    X[y, 0] = np.resize([-40, 40], 24) + noise * X[y, 0]
    assert model.fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("model", DEFAULTS[:2], ids=repr)
def test_a_wide_table_does_not_choose_the_units_that_it_can_memorise(model):
    scores, y = [], np.arange(1060) % 2
    for seed in range(4):
        X = np.random.default_rng(seed).normal(size=(1060, 202)) * np.append([1, 1], [0.01] * 200)
        X[:, :2] += 2 * y[:, None]
        scores.append(clone(model).fit(X[:60], y[:60]).score(X[60:], y[60:]))
    assert np.mean(scores) > 0.87  # the best is 0.92


@pytest.mark.parametrize("n", [600, 9000])
@pytest.mark.parametrize("model", DEFAULTS[:2], ids=repr)
def test_four_classes_about_one_centre_differ_by_their_spreads(model, n):
    for seed in range(3):
        r, y = np.random.default_rng(seed), np.arange(n + 2000) % 4
        X = r.normal(size=(len(y), 6)) * np.array([0.3, 1, 3, 9])[y, None]
        assert clone(model).fit(X[:n], y[:n]).score(X[n:], y[n:]) > 0.8  # QDA has 0.945


@pytest.mark.parametrize("shift", [3, 20])
def test_a_warm_start_follows_shifted_data_and_new_weights(model, shift):
    y = np.arange(300) % 3
    X = np.random.default_rng(0).normal(size=(300, 4)) + 1.5 * y[:, None]
    model.set_params(warm_start=True).fit(X, y).fit(X + shift, y)
    assert model.score(X + shift, y) > 0.88
    assert (
        model.set_params(class_weight={0: 20}).fit(X + shift, y).score(X[::3] + shift, y[::3])
        > 0.97
    )


def test_a_learned_metric_passes_data_frames_along_a_pipeline():
    X, y = datasets.load_iris(return_X_y=True, as_frame=True)
    pipeline = make_pipeline(GPD(metric="learned"), GPD()).set_output(transform="pandas")
    assert pipeline.fit(X, y)[-1].feature_names_in_.tolist() == ["gpd0", "gpd1", "gpd2", "gpd3"]


def test_yes_no_features_are_learned(model):
    r = np.random.default_rng(0)
    X = r.integers(2, size=(1000, 2))
    y = (X[:, 0] & X[:, 1]) ^ (r.random(1000) < 0.1)
    assert model.fit(X, y).predict([[0, 0], [0, 1], [1, 0], [1, 1]]).tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("name", ["Ringnorm", "Yes/no features, 80/20", "Ten features, 90/10"])
def test_what_was_chosen_repeats_the_fit(model, name):
    X, y, X_test, _ = awkward_tables.draw(name, 0)
    model.set_params(random_state=None).fit(X, y)
    again = type(model)(**model.chosen_).fit(X, y)
    np.testing.assert_array_equal(again.prototypes_, model.prototypes_)
    np.testing.assert_array_equal(again.predict_proba(X_test), model.predict_proba(X_test))


@pytest.mark.parametrize("model", [LVQ("lvq1"), GPD(metric="euclidean")], ids=repr)
def test_what_is_named_uses_the_plain_distance_and_is_untouched_by_the_rehearsal(model):
    X, y, _, _ = awkward_tables.draw("Income beside the signal", 0)
    model = clone(model).fit(X, y)
    D = class_distances(X, model.prototypes_, model.prototype_labels_)
    np.testing.assert_allclose(model.decision_function(X), D[:, 0] - D[:, 1])
    bare = clone(model).set_params(rehearse=False).fit(X, y)
    np.testing.assert_array_equal(bare.prototypes_, model.prototypes_)
    assert not hasattr(bare, "predict_proba")


def test_class_weights_find_a_rare_class(model):
    X, y, X_test, y_test = awkward_tables.draw("One feature, 90/10", 1)
    assert recall_score(y_test, model.fit(X, y).predict(X_test)) < 0.35
    assert (
        recall_score(y_test, model.set_params(class_weight="balanced").fit(X, y).predict(X_test))
        > 0.5
    )


def test_a_weight_is_how_often_a_row_is_presented():
    y = np.repeat([0, 1], [90, 10])
    model = LVQ("lvq1", class_weight={0: 1, 1: 3}, history=10**4, epochs=40)
    rows = [step.row for step in model.fit(np.arange(100.0)[:, None], y).history_]
    np.testing.assert_allclose(np.bincount(rows), np.where(y, 100, 100 / 3), atol=2)


def test_a_number_of_prototypes_for_each_class(model):
    iris = load_iris()
    names = np.array(["a", "b", "c"])[iris.y]
    model.set_params(prototypes_per_class={"c": 4, "a": 1, "b": 2}).fit(iris.X, names)
    assert "".join(model.prototype_labels_) == "abbcccc"
    with pytest.raises(ValueError, match="no number for class 'b'"):
        model.set_params(prototypes_per_class={"a": 1}).fit(iris.X, names)


def test_the_loss_curve_of_lvq_is_the_share_of_samples_that_were_met_wrongly():
    X, _, y, _ = load_vowels().split()
    model = LVQ("lvq1", epochs=3, history=10**4).fit(X, y)
    wrong = [model.prototype_labels_[step.winners[0]] != step.label for step in model.history_]
    assert model.loss_curve_ == pytest.approx(np.reshape(wrong, (3, -1)).mean(axis=1))


def test_the_loss_curve_of_a_large_table_ends_at_about_the_final_loss(model):
    X, _, y, _ = load_letters().split()
    curve = model.set_params(epochs=4, rehearse=False).fit(X, y).loss_curve_
    assert len(curve) == 4
    if isinstance(model, LVQ):
        assert curve[-1] == pytest.approx(1 - model.score(X, y), abs=0.03)
    else:
        d = misclassification(-1 / model.decision_function(X), y, np.inf, "ratio")
        assert curve[0] > curve[-1] == pytest.approx(sigmoid_loss(d, 5).mean(), abs=0.03)


def test_a_warm_start_keeps_the_model_and_adapts_it_from_men_to_children(model):
    vowels = load_vowels()
    men, children = vowels.group == "man", vowels.group == "child"
    few, others = children & vowels.train, children & ~vowels.train
    X, y = vowels.X, vowels.y
    before = model.fit(X[men], y[men]).predict(X[men])
    unadapted = model.score(X[others], y[others])
    model.set_params(warm_start=True, learning_rate=1e-9).fit(X[men], y[men])
    np.testing.assert_array_equal(model.predict(X[men]), before)
    model.set_params(learning_rate=type(model)().learning_rate).fit(X[few], y[few])
    assert model.score(X[others], y[others]) > unadapted + 0.15
    with pytest.raises(ValueError, match="warm start needs rows of just the classes"):
        model.fit(X[y < 3], y[y < 3])


@pytest.mark.parametrize("metric", ["learned", "learned_per_class"])
def test_importances_and_the_transform_have_no_units(metric):
    X, _, y, _ = load_vowels().split()
    other = X * [1e3, 1e-3, 1, 1e-2] + [0, 5, -1e4, 0]
    a, b = GPD(metric=metric).fit(X, y), GPD(metric=metric).fit(other, y)
    np.testing.assert_allclose(b.feature_importances_, a.feature_importances_, atol=1e-6)
    np.testing.assert_allclose(b.transform(other), a.transform(X), atol=1e-5)
    assert a.feature_importances_.sum() == pytest.approx(1)
    assert set(a.feature_importances_.argsort()[-2:]) == {1, 2}  # F1 and F2
    gaps = np.einsum("cij,j->ci", a.omegas_, X[0] - X[1])
    assert np.sum(np.diff(a.transform(X[:2]), axis=0) ** 2) == pytest.approx(
        np.sum(gaps**2) / len(gaps)
    )


def test_only_a_learned_metric_has_importances_and_a_transform():
    model = GPD().fit(load_iris().X, load_iris().y)
    assert not hasattr(model, "feature_importances_")
    assert not hasattr(model, "transform")
