import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from pattern_lib import GPD, LVQ, DivergenceWarning, misclassification, rival_shares, sigmoid_loss
from pattern_lib._engine.decider import Decider, no_handicaps
from pattern_lib.datasets import gaussian_classes, load_letters
from pattern_lib.distance.discriminants import class_distances
from pattern_lib.gpd_rules import gpd

FORMS = ["literal", "ratio", "difference"]
METRICS = ["euclidean", "learned", "learned_per_class"]
LABELS = np.array([2, 0, 1, 3, 3, 1, 0, 2])
XI = 1.5


def discriminants(x, prototypes, omegas, form):
    """g for each class, by the package's NumPy route, which shares no code with training."""
    matrices = [omegas[c % len(omegas)] for c in range(4)]
    D = np.array([class_distances(A @ x, prototypes @ A.T, LABELS) for A in matrices]).diagonal()
    return -D if form == "difference" else 1 / D


def trainer_of(model, prototypes, labels, omegas=None):
    start = Decider(prototypes, labels, no_handicaps(labels.max() + 1), omegas=omegas)
    return model._trainer(model._recipes()[0], start, lambda: (prototypes[0], np.inf))


def finite_differences(f, at, h=1e-6):
    nudges = h * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([(f(at + nudge) - f(at - nudge)) / (2 * h) for nudge in nudges], at.shape)


@pytest.mark.parametrize("k", range(4))
@pytest.mark.parametrize("eta", [0.5, 3, np.inf])
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("form", FORMS)
def test_a_step_follows_the_gradient(form, metric, eta, k):
    rng, rate = np.random.default_rng(k), 1e-7
    x, rays = 0.3 * rng.normal(size=3), rng.normal(size=(8, 3))
    # Distances near 1 keep every form's loss away from its flat ends.
    start = x + rays / np.linalg.norm(rays, axis=1, keepdims=True) * rng.uniform(0.9, 1.2, (8, 1))
    model = GPD(eta, form=form, metric=metric, xi=XI, learning_rate=rate, metric_rate=1)
    omegas = np.eye(3)[None]
    if metric != "euclidean":
        omegas = np.eye(3) + 0.2 * rng.normal(size=(1 if metric == "learned" else 4, 3, 3))
    trainer = trainer_of(model, start, LABELS, None if metric == "euclidean" else omegas)
    noted = trainer.record(x, x[None], np.array([k]), 0, 1, k)
    [step] = trainer.history

    def loss(prototypes, omegas):
        g = discriminants(x, prototypes, omegas, form)
        return sigmoid_loss(misclassification(g, k, eta, form), XI)

    assert noted == pytest.approx([loss(start, omegas)])
    factor = metric_factor = 1
    if form == "ratio":  # the positive numbers that bound its steps
        g = discriminants(x, start, omegas, form)
        factor, metric_factor = 4 / XI / (g[k] + rival_shares(g, k, eta) @ g), 2 / XI
    # The gradient in the space that Ω maps to is the plain one times Ω′Ω or its inverse.
    M = omegas.mT @ omegas
    by_m = finite_differences(lambda m: loss(m, omegas), start)
    expected = -factor * np.linalg.solve(M[LABELS % len(M)], by_m[..., None])[..., 0]
    assert np.abs(expected).max() > 1e-3
    np.testing.assert_allclose(step.moves / rate, expected, rtol=1e-5, atol=2e-8)
    if metric != "euclidean":
        expected = -metric_factor * finite_differences(lambda A: loss(start, A), omegas) @ M
        np.testing.assert_allclose((step.omegas - omegas) / rate, expected, rtol=1e-5, atol=2e-7)


@pytest.mark.parametrize("label", [0, 1])
def test_at_infinite_eta_the_difference_form_takes_an_lvq21_step(label):
    x, book = [0.9, 0.3], ([[0, 0], [2, 0], [1, 5]], [0, 1, 2])
    loss = sigmoid_loss(
        misclassification(-class_distances(x, *book), label, np.inf, "difference"), XI
    )
    ours = GPD(form="difference", xi=XI, learning_rate=0.1).step(x, label, *book)
    theirs = LVQ("lvq2.1", learning_rate=2 * 0.1 * XI * loss * (1 - loss)).step(x, label, *book)
    assert ours.moved.tolist() == [0, 1]
    np.testing.assert_allclose(ours.moves, theirs.moves, rtol=1e-13)


@pytest.mark.parametrize("form", FORMS)
def test_the_moves_shrink_to_two_as_eta_grows(form):
    sample = [0.9, 0.6], 0, [[0, 0], [2, 0], [1, 2], [-0.5, 1]], [0, 1, 2, 3]
    steps = [GPD(eta, form=form).step(*sample) for eta in (2, 1e6, 1e300, np.inf)]
    assert [len(step.moved) for step in steps] == [4, 2, 2, 2]
    np.testing.assert_allclose(steps[1].moves, steps[-1].moves, rtol=1e-4)


@pytest.mark.parametrize("eta", [2, np.inf])
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("form", ["literal", "ratio"])
@pytest.mark.parametrize("label", [0, 1, 2])
def test_a_sample_on_a_prototype_moves_nothing(label, form, metric, eta):
    step = GPD(eta, form=form, metric=metric).step([1], label, [[1], [1], [3]], [0, 1, 2])
    assert step.after.tolist() == [[1], [1], [3]]


def test_rivals_on_one_point_part():
    step = GPD().step([1], 0, [[0], [0]], [0, 1])
    np.testing.assert_allclose(step.after, [[0.2], [-0.2]])


def test_the_rule_run_by_python_equals_the_rule_compiled():
    X, y = gaussian_classes([[0, 0], [2, 0], [1, 2]], np.eye(2), 20)
    trainer = trainer_of(GPD(3), X[::10] + 0.1, y[::10])
    by_python = LVQ(
        lambda x, k, book, rate, _: gpd(x, k, book, rate, trainer.settings), learning_rate=0.2
    )
    np.testing.assert_allclose(
        by_python.fit(X, y).prototypes_, GPD(3, metric="euclidean").fit(X, y).prototypes_
    )


def test_only_the_ratio_form_is_free_of_units():
    X, y = gaussian_classes([[0, 0], [2, 0]], np.eye(2), 50)

    def travel(form, unit):
        model = GPD(form=form, epochs=1, learning_rate=0.01).fit(X * unit, y)
        return np.abs(model.prototypes_ - model.initial_prototypes_).max() / unit

    assert travel("ratio", 1000) == pytest.approx(travel("ratio", 1))
    assert travel("literal", 1000) < travel("literal", 1) / 1000


def test_too_large_a_rate_says_that_it_diverged():
    X, y = gaussian_classes([[0, 0], [1, 0]], np.eye(2), 50)
    with pytest.warns(DivergenceWarning):
        GPD(form="difference", learning_rate=50, xi=0.1).fit(X, y)


@pytest.mark.parametrize("metric", METRICS[1:])
def test_a_learned_metric_finds_the_direction_that_matters(metric):
    X, y = gaussian_classes([[0, 0], [0.5, -0.5]], [[1, 0.99], [0.99, 1]], 100)
    model = GPD(metric=metric, prototypes_per_class=1).fit(X, y)
    assert model.score(X, y) == 1
    assert np.linalg.norm(model.omegas_ @ [1, -1]) > 2 * np.linalg.norm(model.omegas_ @ [1, 1])
    rescaled = GPD(metric=metric, prototypes_per_class=1).fit(X * [1e-4, 1e4], y)
    np.testing.assert_allclose(rescaled.prototypes_ / [1e-4, 1e4], model.prototypes_, atol=1e-8)


@pytest.mark.parametrize("metric", METRICS[1:])
def test_training_and_prediction_measure_by_the_learned_matrices(metric):
    X, y = gaussian_classes([[0, 0, 0], [2, 0, 0], [1, 2, 0]], np.eye(3), 50)
    model = GPD(2, metric=metric, epochs=5, history=[600, 601]).fit(X, y)

    def squared(x, prototypes, omegas):
        matrices = omegas[model.prototype_labels_ % len(omegas)]
        return (np.einsum("pij,pj->pi", matrices, x - prototypes) ** 2).sum(axis=1)

    earlier, step = model.history_
    np.testing.assert_allclose(step.D, squared(step.x, step.before, earlier.omegas))
    D = np.array([squared(x, model.prototypes_, model.omegas_) for x in X])
    factors, offsets = model.handicaps_[model.prototype_labels_].T
    D = factors * D + offsets
    np.testing.assert_allclose(model.decision_function(X), -D.reshape(-1, 3, 3).min(axis=2))
    np.testing.assert_array_equal(model.predict(X), model.prototype_labels_[D.argmin(axis=1)])


def test_prototypes_do_not_drift_along_a_direction_that_the_metric_ignores():
    X, y = gaussian_classes([[0, 0], [3, 0]], [np.eye(2), 9 * np.eye(2)], [2700, 300], seed=3)
    model = GPD(metric="learned", prototypes_per_class=1, epochs=500, progress=False).fit(X, y)
    assert np.abs(model.prototypes_).max() < 3 * np.abs(X).max()


def test_the_letters_with_default_settings():
    X_train, X_test, y_train, y_test = load_letters().split()

    def error(model):
        return 1 - model.fit(X_train, y_train).score(X_test, y_test)

    def mean_error(metric):
        settings = {"metric": metric, "prototypes_per_class": 10, "progress": False}
        return np.mean([error(GPD(**settings, random_state=seed)) for seed in range(3)])

    assert mean_error("euclidean") <= 0.062
    assert mean_error("auto") <= 0.0566
    assert mean_error("learned_per_class") <= 0.030 < error(KNeighborsClassifier(1))


@pytest.mark.parametrize(
    "bad",
    [
        {"eta": 0},
        {"eta": np.nan},
        {"eta": "inf"},
        {"form": "sum"},
        {"metric": "cosine"},
        {"xi": 0},
        {"learning_rate": np.inf},
        {"metric_rate": -1},
    ],
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        GPD(**bad).fit([[0], [1]], [0, 1])
