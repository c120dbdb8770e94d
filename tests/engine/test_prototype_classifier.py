"""What the two estimators share."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from pattern_lib import GPD, LVQ
from pattern_lib._engine import trainer
from pattern_lib.datasets import gaussian_classes, load_iris, load_letters
from pattern_lib.lvq_rules import lvq1

X, Y = gaussian_classes([[0, 0], [3, 0], [1, 3]], np.eye(2), 40)
MODELS = [LVQ(), LVQ("lvq3"), GPD(), GPD(2), GPD(metric="learned"), GPD(metric="learned_per_class")]


@pytest.fixture(params=MODELS, ids=repr)
def model(request):
    return clone(request.param).set_params(progress=False)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scikit_learns_checks(model):
    check_estimator(model)


def test_a_parallel_grid_search_over_a_pipeline_with_a_data_frame():
    table, names = pd.DataFrame(X, columns=["a", "b"]), pd.Series(np.array(["x", "y", "z"])[Y])
    grid = {"gpd": [LVQ(), GPD()], "gpd__prototypes_per_class": np.arange(1, 3)}
    search = GridSearchCV(make_pipeline(StandardScaler(), GPD()), grid, cv=2, n_jobs=2)
    restored = pickle.loads(pickle.dumps(search.fit(table, names)))
    assert restored.score(table, names) > 0.85


@pytest.mark.parametrize("names", [["b", "c", "a"], [-7, 99, 3], [True, False, False], [2.0, 0, 1]])
def test_any_labels(model, names):
    y = np.array(names)[Y]
    assert model.fit(X, y).score(X, y) > 0.8
    scores = model.decision_function(X)
    chosen = scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(int)
    np.testing.assert_array_equal(model.classes_[chosen], model.predict(X))


def test_the_seed_decides_the_result(model):
    a, b, c = (model.set_params(random_state=s).fit(X, Y).prototypes_ for s in (1, 1, 2))
    np.testing.assert_array_equal(a, b)
    assert not np.allclose(a, c)


@pytest.mark.parametrize(("unit", "offset"), [(1e-6, 0), (1e6, 0), (1, 1e8)])
def test_units_and_offsets_change_no_decision(model, unit, offset):
    letters, iris = load_letters(), load_iris()
    for X, y in (iris.X, iris.y), (letters.X[:600], letters.y[:600]):
        expected = model.fit(X[::2], y[::2]).predict(X)
        moved = X * unit + offset
        np.testing.assert_array_equal(model.fit(moved[::2], y[::2]).predict(moved), expected)


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("gap", [1, 2, 3])
@pytest.mark.parametrize("estimator", [LVQ, GPD])
def test_defaults_do_not_diverge_on_unequal_classes(estimator, gap, count):
    X, y = gaussian_classes([[0, 0], [gap, 0]], np.eye(2), [450, 50])
    model = estimator(prototypes_per_class=count, epochs=500).fit(X, y)
    assert np.abs(model.prototypes_).max() < 3 * np.abs(X).max()
    assert model.score(X, y) >= 0.89


@pytest.mark.parametrize("model", [LVQ(), GPD(), GPD(metric="learned")], ids=repr)
def test_defaults_do_not_diverge_where_most_samples_are_misclassified(model):
    means = np.random.default_rng(0).normal(size=(10, 2))
    X, y = gaussian_classes(means, np.eye(2), 300)
    model = clone(model).set_params(epochs=200, progress=False).fit(X, y)
    assert np.abs(model.prototypes_).max() < 3 * np.abs(X).max()
    assert model.score(X, y) > 0.2  # chance is 0.1, and the true means give 0.32


def test_every_class_gets_a_prototype_but_no_copies(model):
    X = [[0, 0], [5, 5], [5, 5], [5, 5], [9, 0], [9, 1], [9, 2], [8, 0], [8, 1]]
    y = [0, 1, 1, 1, 2, 2, 2, 2, 2]
    assert model.fit(X, y).prototype_labels_.tolist() == [0, 1, 2, 2, 2]
    assert model.score(X, y) == 1


@pytest.mark.parametrize(
    ("X", "y"),
    [
        gaussian_classes(10 * np.indices((15, 20)).reshape(2, -1).T, np.eye(2) / 9, 4),
        gaussian_classes(9 * np.eye(2, 100), np.eye(100), 5),
        (np.tile(X, (3, 1)), np.tile(Y, 3)),
        (np.column_stack([X, np.full(len(X), 1e8 + 0.1)]), Y),
    ],
    ids=["300 classes", "more features than rows", "duplicated rows", "a constant column"],
)
def test_awkward_data(model, X, y):
    assert model.set_params(epochs=5).fit(X, y).score(X, y) > 0.85
    assert np.isfinite(model.prototypes_).all()


def test_rows_that_are_all_alike(model):
    assert model.fit(np.ones((6, 2)), [0, 1] * 3).prototypes_.tolist() == [[1, 1], [1, 1]]


def test_numpy_integers_as_parameters(model):
    whole = {"epochs": 3, "prototypes_per_class": 2, "random_state": 1, "history": 100}
    expected = model.set_params(**whole).fit(X, Y).prototypes_
    model.set_params(**{name: np.int8(value) for name, value in whole.items()})
    np.testing.assert_array_equal(model.fit(X, Y).prototypes_, expected)


def test_a_given_start_keeps_its_order_and_nothing_of_the_callers_changes(model):
    data, start = X.copy(), np.asfortranarray(X[[100, 0, 50, 1]])
    model.set_params(init=(start, [2, 0, 1, 0])).fit(data, Y)
    assert model.prototype_labels_.tolist() == [2, 0, 1, 0]
    np.testing.assert_array_equal(start, X[[100, 0, 50, 1]])
    np.testing.assert_array_equal(data, X)
    assert data.flags.writeable


@pytest.mark.parametrize(
    ("settings", "X", "y", "message"),
    [
        ({}, [[0], [np.nan]], [0, 1], "NaN"),
        ({}, [[0], [1]], ["a", "a"], "only one class, 'a'"),
        ({}, [[0], [1e200]], [0, 1], "rescale"),
        ({}, [[0, 1], [1e-200, 1]], [0, 1], "rescale"),
        ({"init": ([[0], [1]], [0, 1])}, [[0], [1], [2]], [0, 1, 2], "no prototype for class 2"),
        ({"init": ([[0], [1]], [0, 5])}, [[0], [1]], [0, 1], "class 5, which is not in y"),
        ({"init": ([[0], [1]], [0])}, [[0], [1]], [0, 1], "2 prototypes, but 1 labels"),
        ({"init": (np.eye(2), [0, 1])}, [[0], [1]], [0, 1], "must have 1 feature"),
        ({"init": ([[0], [np.nan]], [0, 1])}, [[0], [1]], [0, 1], "must be finite"),
        ({"init": "random"}, [[0], [1]], [0, 1], "init must be"),
        ({"epochs": 1.5}, [[0], [1]], [0, 1], "epochs must be a whole number"),
        ({"prototypes_per_class": 0}, [[0], [1]], [0, 1], "prototypes_per_class must be"),
        ({"history": [-1]}, [[0], [1]], [0, 1], "a step in history"),
    ],
)
def test_bad_input_is_named(settings, X, y, message):
    with pytest.raises(ValueError, match=message):
        LVQ(**settings).fit(X, y)


def test_a_refused_fit_leaves_the_earlier_one_usable():
    model = LVQ().fit(X, Y)
    expected = model.predict(X)
    with pytest.raises(ValueError, match="one class"):
        model.fit(np.eye(3), [0, 0, 0])
    np.testing.assert_array_equal(model.predict(X), expected)


def test_a_full_history_replays_training_and_does_not_change_it(model):
    expected = model.set_params(epochs=2).fit(X, Y).prototypes_
    history = model.set_params(history=10**6).fit(X, Y).history_
    np.testing.assert_array_equal(model.prototypes_, expected)
    assert [step.number for step in history] == list(range(240))
    assert [step.rate / history[0].rate for step in history[::120]] == pytest.approx([1, 0.5])
    assert all((X[step.row] == step.x).all() and Y[step.row] == step.label for step in history)
    replayed = model.initial_prototypes_ + sum(step.moves for step in history)
    np.testing.assert_allclose(replayed, expected)


def test_a_history_keeps_the_steps_asked_for_across_batches(model):
    expected = model.set_params(epochs=300).fit(X, Y).prototypes_
    spaced = model.set_params(history=3).fit(X, Y).history_
    assert [step.number for step in spaced] == [0, 18000, 35999]
    named = model.set_params(history=[18000, 7, 10**9]).fit(X, Y).history_
    assert [step.number for step in named] == [7, 18000]
    np.testing.assert_array_equal(named[1].after, spaced[1].after)
    np.testing.assert_array_equal(model.prototypes_, expected)


def test_a_history_that_would_not_fit_is_refused():
    with pytest.raises(MemoryError, match="history"):
        LVQ(epochs=10**9, history=10**10).fit(X, Y)


def test_each_epoch_is_a_fresh_and_fair_shuffle():
    rng = np.random.default_rng(0)
    orders = np.concatenate([*trainer.orders(np.arange(3), np.ones(3), 3000, rng)]).reshape(-1, 3)
    assert (np.sort(orders) == [0, 1, 2]).all()
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    np.testing.assert_allclose(counts, [500] * 6, atol=80)


def test_an_interrupted_fit_keeps_what_it_has_learned():
    steps = iter(range(50))

    def interrupted(*step):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        lvq1(*step)

    model = LVQ(interrupted)
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, Y)
    assert (model.prototypes_ != model.initial_prototypes_).any()
    assert model.score(X, Y) > 0.85


def test_only_a_long_fit_shows_a_bar(monkeypatch, capsys):
    for patience, progress, shown in (1e9, True, False), (0, False, False), (0, True, True):
        monkeypatch.setattr(trainer, "QUIET_SECONDS", patience)
        LVQ(progress=progress).fit(X, Y)
        assert ("step/s" in capsys.readouterr().err) == shown


@pytest.mark.parametrize(("metric", "scaled_copy"), [("euclidean", 0), ("auto", 0.5)])
def test_memory_stays_near_the_size_of_the_data(metric, scaled_copy):
    X = np.random.default_rng(0).normal(size=(200_000, 8))
    y = np.arange(len(X)) % 4
    model = GPD(metric=metric, init=(X[:200], y[:200]), epochs=10, progress=False)
    model.fit(X[:8], y[:8]).predict(X[:8])
    tracemalloc.start()
    model.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (1 + scaled_copy) * X.nbytes
