import numpy as np
import pytest

from pattern_lib import LVQ, DivergenceWarning
from pattern_lib.datasets import gaussian_classes
from pattern_lib.figures.vector_quantization import three_classes
from pattern_lib.lvq_rules import RULES, in_window

LINE = [[0.0], [10.0], [30.0], [34.0]], ["a", "b", "b", "b"]


@pytest.mark.parametrize(
    ("rule", "x", "label", "moves"),
    [
        ("lvq1", 4, "a", [0.4, 0, 0, 0]),
        ("lvq1", 4, "b", [-0.4, 0, 0, 0]),
        ("lvq1", 5, "b", [-0.5, 0, 0, 0]),  # a tie goes to the lowest index
        ("lvq2.1", 4, "a", [0.4, 0.6, 0, 0]),
        ("lvq2.1", 4, "b", [-0.4, -0.6, 0, 0]),
        ("lvq2.1", 3.51, "a", [0.351, 0.649, 0, 0]),  # the window is 3.5 < x < 6.5
        ("lvq2.1", 3.49, "a", [0, 0, 0, 0]),
        ("lvq2.1", 6.51, "a", [0, 0, 0, 0]),
        ("lvq2.1", 32, "a", [0, 0, 0, 0]),
        ("lvq2.1", 32, "b", [0, 0, 0, 0]),
        ("lvq2", 4, "a", [0, 0, 0, 0]),
        ("lvq2", 4, "b", [-0.4, -0.6, 0, 0]),
        ("lvq2", 3, "b", [0, 0, 0, 0]),
        ("lvq3", 4, "a", [0.4, 0.6, 0, 0]),
        ("lvq3", 30.5, "b", [0, 0, 0.005, -0.035]),  # both right, and outside the window
        ("lvq3", 32, "a", [0, 0, 0, 0]),
    ],
)
def test_one_step_by_hand(rule, x, label, moves):
    step = LVQ(rule, learning_rate=0.1).step([x], label, *LINE)
    np.testing.assert_allclose(step.moves.ravel(), moves, atol=1e-12)
    assert step.moved.tolist() == np.flatnonzero(moves).tolist()


def test_a_step_tells_its_distances_and_winners():
    step = LVQ().step([7], "a", *LINE)
    assert step.D.tolist() == [49, 9, 529, 729]
    assert step.winners.tolist() == [1, 0]
    assert (step.label, step.rate) == ("a", 0.03)


@pytest.mark.parametrize(
    ("x", "label", "message"),
    [([1], "c", "label 'c'"), ([1, 2], "a", "1 feature"), ([[1], [2]], "a", "one sample")],
)
def test_a_bad_step_is_refused(x, label, message):
    with pytest.raises(ValueError, match=message):
        LVQ().step(x, label, *LINE)


def test_the_window_takes_arrays():
    x = np.array([3.4, 3.6, 6.4, 6.6])
    assert in_window(x**2, (10 - x) ** 2, 0.3).tolist() == [False, True, True, False]


@pytest.mark.parametrize("name", RULES)
def test_a_rule_run_by_python_equals_the_same_rule_compiled(name):
    X, y = gaussian_classes([[0, 0], [2, 0], [1, 2]], np.eye(2), 30)
    settings = {"learning_rate": 0.1, "epochs": 3}
    by_python = LVQ(lambda *step: RULES[name](*step), **settings).fit(X, y)
    np.testing.assert_array_equal(
        by_python.prototypes_, LVQ(name, **settings).fit(X, y).prototypes_
    )


def test_a_rule_of_ones_own():
    def attract_only(x, k, book, rate, settings):
        winner = np.argmin(np.where(book.labels == k, book.D, np.inf))
        book.prototypes[winner] += rate * (x - book.prototypes[winner])

    model = LVQ(attract_only, learning_rate=0.5, init=([[0], [9]], [0, 1]), epochs=1, shuffle=False)
    assert model.fit([[8], [1]], [0, 1]).prototypes_.tolist() == [[4], [7]]


def test_a_rule_cannot_change_the_callers_data():
    def careless(x, k, book, rate, settings):
        x -= book.prototypes[0]

    with pytest.raises(ValueError, match="read-only"):
        LVQ(careless).fit(np.array([[0.0], [1.0]]), [0, 1])


def test_lvq21_diverges_on_unequal_classes_and_says_so():
    X, y = gaussian_classes([[0, 0], [2, 0]], np.eye(2), [450, 50])
    with pytest.warns(DivergenceWarning, match="prototypes left the data"):
        model = LVQ("lvq2.1", prototypes_per_class=1, epochs=500).fit(X, y)
    assert np.abs(model.prototypes_[model.strays_]).max() > 10 * np.abs(X).max()
    assert model.predict(X).shape == y.shape


@pytest.mark.parametrize("rate", [0.3, 0.4, 0.6, 0.8, 1])
def test_prototypes_that_leave_the_data_and_add_errors_are_reported_however_near(rate):
    X, y = three_classes()
    with pytest.warns(DivergenceWarning):
        model = LVQ("lvq2.1", prototypes_per_class=2, learning_rate=rate).fit(X, y)
    strays = model.prototypes_[model.strays_]
    assert ((strays < X.min(axis=0)) | (strays > X.max(axis=0))).any(axis=1).all()


@pytest.mark.parametrize(("features", "gap"), [(1, 1), (2, 0.5), (2, 1)])
def test_the_default_learns_the_odds_from_a_small_unequal_table(features, gap):
    classes = np.outer([0, gap], np.eye(features)[0]), np.eye(features)
    test = gaussian_classes(*classes, [1800, 200], seed=99)
    tables = [gaussian_classes(*classes, [180, 20], seed) for seed in range(5)]
    errors = [1 - LVQ().fit(*table).score(*test) for table in tables]
    assert np.mean(errors) < 0.13  # always answering the common class gives 0.10


@pytest.mark.parametrize("sizes", [[100, 100], [700, 100, 100, 100]])
def test_the_default_stays_in_classes_that_cannot_be_told_apart(sizes):
    for seed in range(4):
        X, y = gaussian_classes(np.zeros((len(sizes), 1)), [[1]], sizes, seed)
        assert len(LVQ(prototypes_per_class=1).fit(X, y).strays_) == 0


def test_the_default_passes_over_a_rule_that_diverges():
    X, y = gaussian_classes(0.2 * np.eye(5), np.eye(5), 300)
    default = LVQ(history=3).fit(X, y)
    assert (len(default.strays_), len(default.history_)) == (0, 3)
    with pytest.warns(DivergenceWarning):
        LVQ("lvq1").fit(X, y)


@pytest.mark.parametrize(
    "bad", [{"rule": "lvq4"}, {"learning_rate": 2}, {"window": -1}, {"epsilon": np.nan}]
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        LVQ(**bad).fit([[0], [1]], [0, 1])


def test_a_rule_that_overflows_still_gives_probabilities_and_only_its_own_warning():
    X, y = gaussian_classes(0.2 * np.eye(5), np.eye(5), 300)
    with pytest.warns(DivergenceWarning) as caught:
        model = LVQ("lvq1", learning_rate=1, epochs=100).fit(X, y)
    assert len(caught) == 1
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)
