import mpmath
import numpy as np
import pytest
from numpy import inf
from numpy.testing import assert_allclose, assert_array_equal

from pattern_lib import amari_misclassification, misclassification, rival_shares, sigmoid_loss

G = [2, 1, 3, 0.5]
ETAS = [1e-9, 1e-6, 1e-3, 0.5, 1, 2, 37, 700, 1e6, 1e15, 1e300]


def rivals_term_with_60_digits(g, k, eta):
    with mpmath.workdps(60):
        rivals = [mpmath.mpf(value) for value in np.delete(g, k)]
        top = max(rivals)
        powers = [mpmath.exp(max(eta * mpmath.log(value / top), -1000)) for value in rivals]
        return top * (mpmath.fsum(powers) / len(rivals)) ** (1 / mpmath.mpf(eta))


@pytest.mark.parametrize(
    ("eta", "d"),
    [(1e-12, -0.855285757), (1, -0.5), (2, -0.151577249), (1000, 0.996705973), (inf, 1)],
)
def test_the_worked_example(eta, d):
    assert misclassification(G, 0, eta) == pytest.approx(d, abs=1e-9)


@pytest.mark.parametrize("eta", ETAS)
@pytest.mark.parametrize(("low", "high"), [(-150, 150), (-150, -149), (149, 150), (-1, 1)])
def test_equation_11_is_right_over_the_whole_range(eta, low, high):
    rng = np.random.default_rng(0)
    g, k = 10 ** rng.uniform(low, high, (20, 5)), rng.integers(5, size=20)
    for row, true, literal, ratio in zip(
        g, k, misclassification(g, k, eta), misclassification(g, k, eta, "ratio"), strict=True
    ):
        rivals = rivals_term_with_60_digits(row, true, eta)
        assert abs(literal - (rivals - row[true])) <= 1e-12 * row.max()
        assert ratio == pytest.approx(float(mpmath.log(rivals / row[true])), abs=1e-11)


@pytest.mark.parametrize(
    ("g", "eta", "d"),
    [
        ([1, 0, 0], 2, -1),
        ([0, 0, 0], 2, 0),
        ([0, 0, 2], 1, 1),
        ([1, 0, 2], 1e-9, -1),
        ([inf, 1, 2], 2, -inf),
        ([1, inf, 2], 2, inf),
        ([1, inf, 0], 1e-9, inf),
        ([1, inf, inf], inf, inf),
        ([inf, inf, inf], 2, 0),
        ([inf, inf, 1], 2, -inf),
        ([inf, inf, 1], inf, 0),
    ],
)
def test_zero_and_infinite_discriminants_give_the_limit(g, eta, d):
    assert misclassification(g, 0, eta) == pytest.approx(d)
    assert np.sign(misclassification(g, 0, eta, "ratio")) == np.sign(d)


def test_the_ratio_form_is_the_glvq_measure_at_infinity():
    D = np.array([4.0, 1.0, 9.0])
    assert np.tanh(misclassification(1 / D, 0, inf, "ratio") / 2) == pytest.approx(3 / 5)


def test_the_difference_form_by_hand():
    g = [-1000, -1001, -1002]
    expected = np.log((np.exp(-2) + np.exp(-4)) / 2) / 2
    assert misclassification(g, 0, 2, "difference") == pytest.approx(expected)
    assert misclassification(g, 0, inf, "difference") == -1
    assert misclassification(g, 0, 1e-12, "difference") == pytest.approx(-1.5)


def test_the_measure_rises_with_eta_and_is_positive_only_on_errors():
    rng = np.random.default_rng(1)
    g, k = rng.exponential(size=(6, 50, 4)), rng.integers(4, size=(6, 50))
    d = np.array([misclassification(g, k, eta) for eta in [*ETAS, inf]])
    assert (np.diff(d, axis=0) >= -1e-12).all()
    assert_array_equal(d[-1] > 0, g.argmax(axis=-1) != k)


@pytest.mark.parametrize("eta", [*ETAS, inf])
def test_with_two_classes_eta_has_no_effect(eta):
    assert_array_equal(misclassification([[2, 5], [2, 5]], [0, 1], eta), [3, -3])


def test_shares_by_hand():
    assert_allclose(rival_shares(G, 0, 2), np.array([0, 1, 9, 0.25]) / 10.25)
    assert_array_equal(rival_shares([9, 3, 3, 1], 0, inf), [0, 0.5, 0.5, 0])
    assert_array_equal(rival_shares([[1, inf, 2], [1, 0, 0]], 0), [[0, 1, 0], [0, 0.5, 0.5]])


def test_amari_averages_over_the_confusing_classes_only():
    assert_array_equal(amari_misclassification([G, G, G], [0, 1, 2]), [1, 1.5, 0])
    assert amari_misclassification([2, 2, 5], 0) == 3
    assert amari_misclassification([inf, inf, 1], 0) == 0


def test_the_loss_by_hand():
    assert_allclose(sigmoid_loss([-inf, -1e308, 0, np.log(3) / 2, inf], 2), [0, 0, 0.5, 0.75, 1])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((G, 0, 0), "eta must be one positive"),
        ((G, 0, np.nan), "eta must be one positive"),
        (([1, -1, 2], 0), "negative value -1"),
        (([1], 0), "two or more classes"),
        (([1, np.nan], 0), "NaN"),
        (([G, G], [0, 1, 2]), "k has shape"),
        ((G, 4), "from 0 to 3"),
        ((G, -1), "from 0 to 3"),
        ((G, 0.5), "whole numbers"),
        ((G, 0, 2, "log"), "form must be"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        misclassification(*arguments)
