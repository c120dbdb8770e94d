import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from pattern_lib import UNDECIDED, are_nearest, decide_nearest, distances

BY_HAND = [
    ("euclidean", {}, 5),
    ("sqeuclidean", {}, 25),
    ("cityblock", {}, 7),
    ("chebyshev", {}, 4),
    ("minkowski", {"p": 3}, 91 ** (1 / 3)),
    ("minkowski", {"p": 0.5}, (3**0.5 + 2) ** 2),
    ("minkowski", {"p": np.inf}, 4),
    ("power", {"p": 3, "r": 2}, 91**0.5),
    ("mahalanobis", {"covariance": [[5, 3], [3, 2]]}, (2 * 9 + 6 * 12 + 5 * 16) ** 0.5),
]


@pytest.mark.parametrize("offset", [0, 1e8])
@pytest.mark.parametrize(("metric", "options", "expected"), BY_HAND)
def test_by_hand(metric, options, expected, offset):
    points = np.array([[1, 2], [4, -2]]) + offset
    D = distances(points, points, metric, **options)
    assert_allclose(D, [[0, expected], [expected, 0]], rtol=1e-13, atol=1e-13)


@pytest.mark.parametrize(("metric", "options"), [case[:2] for case in BY_HAND])
@pytest.mark.parametrize("shape", [(), (0,), (4, 5)])
def test_any_leading_shape(metric, options, shape):
    assert distances(np.ones((*shape, 2)), np.eye(3, 2), metric, **options).shape == (*shape, 3)


def test_mahalanobis_agrees_with_scipy_in_any_units():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(50, 6)) @ rng.normal(size=(6, 6))
    expected = cdist(X[5:], X[:5], "mahalanobis", VI=np.linalg.inv(np.cov(X.T)))
    X *= np.logspace(-6, 6, 6)
    assert_allclose(distances(X[5:], X[:5], "mahalanobis", covariance=np.cov(X.T)), expected)


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
@pytest.mark.parametrize(("p", "r"), [(0.05, 0.05), (0.5, 1), (400, 400), (5000, 2500)])
def test_powers_agree_with_high_precision(p, r, scale):
    x = np.array([3, -2.999, 0, 0.1]) * scale
    with mpmath.workdps(50):
        expected = float(sum(abs(mpmath.mpf(v)) ** p for v in x) ** (1 / mpmath.mpf(r)))
    assert_allclose(distances(x, np.zeros((1, 4)), "power", p=p, r=r), [expected], rtol=1e-12)


def test_a_whole_region_of_ties_is_undecided_despite_rounding():
    corner = np.random.default_rng(0).uniform([1.7, 2.1], [9, 9], size=(500, 2))
    D = distances(corner, [[1.1, 2.1], [1.7, 1.5]], "cityblock")
    assert (D[:, 0] != D[:, 1]).any()
    assert_array_equal(decide_nearest(D), UNDECIDED)


def test_only_a_tie_for_first_place_counts():
    D = [[2, 1, 2], [0, 3, 0], [1e-20, 1.000001e-20, 1]]
    assert_array_equal(decide_nearest(D), [1, UNDECIDED, 0])
    assert_array_equal(are_nearest(D[1]), [True, False, True])


@pytest.mark.parametrize(
    ("metric", "options", "cause"),
    [
        ("manhattan", {}, "one of euclidean"),
        ("euclidean", {"p": 1}, "takes no p"),
        ("power", {"p": 1}, "needs r"),
        ("power", {"p": np.inf, "r": 1}, "finite"),
        ("minkowski", {"p": 0}, "positive"),
        ("mahalanobis", {}, "needs covariance"),
        ("mahalanobis", {"covariance": np.eye(3)}, "3 features"),
        ("mahalanobis", {"covariance": np.ones((2, 2))}, "singular"),
    ],
)
def test_bad_input_names_its_cause(metric, options, cause):
    with pytest.raises(ValueError, match=cause):
        distances([[0, 0]], [[1, 1]], metric, **options)


def test_what_does_not_fit_is_refused():
    with pytest.raises(OverflowError, match="too large"):
        distances([100], [[0]], "power", p=400, r=1)
    with pytest.raises(MemoryError, match="74 GiB"):
        distances(np.zeros((100_000, 1)), np.zeros((100_000, 1)))
