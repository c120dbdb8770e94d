import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

from pattern_lib import count_weights, fit_polynomial, monomials, polynomial_features


def test_equation_2_7_and_the_order_of_terms():
    assert count_weights(2, 4) == 15
    assert monomials(2, 2) == [(), (0,), (1,), (0, 0), (0, 1), (1, 1)]
    assert_array_equal(polynomial_features([2, 3], 2), [1, 2, 3, 4, 6, 9])


@pytest.mark.parametrize("n_features", [1, 2, 5])
@pytest.mark.parametrize("degree", [0, 1, 2, 5])
def test_features_equal_scikit_learns(n_features, degree):
    X = np.random.default_rng(degree).normal(size=(7, n_features))
    expected = PolynomialFeatures(degree).fit_transform(X)
    assert_allclose(polynomial_features(X, degree), expected)
    by_term = [X[:, list(term)].prod(axis=1) for term in monomials(n_features, degree)]
    assert_allclose(np.transpose(by_term), expected)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-6, 0), (1e6, 0), (1, 1e6)])
def test_the_fit_is_least_squares_in_any_units(scale, offset):
    X, new = np.random.default_rng(0).normal(size=(2, 80, 2))
    y = (np.hypot(*X.T) < 1).astype(int)
    terms = PolynomialFeatures(4).fit(X)
    expected = LinearRegression().fit(terms.transform(X), 1 - 2 * y).predict(terms.transform(new))
    d = fit_polynomial(X * scale + offset, y, 4)
    assert_allclose(d(new * scale + offset), expected, atol=1e-6)


def test_a_constant_feature_has_no_say():
    d = fit_polynomial([[0, 0.1], [1, 0.1], [2, 0.1]], [0, 1, 0], 2)
    assert_allclose(d([[0, 0.1], [1, 0.1], [1, 5]]), [1, -1, -1])


def test_a_huge_request_is_refused_with_its_size():
    with pytest.raises(MemoryError, match=r"161,884,603,662,657,876 terms.* GiB"):
        polynomial_features(np.ones((10, 50)), 20)
    with pytest.raises(MemoryError, match="GiB"):
        monomials(50, 20)


@pytest.mark.parametrize(
    ("y", "degree", "cause"),
    [([0, 0], 1, "both of the classes"), ([0, 1, 0], 1, "2 rows"), ([0, 1], 1.5, "whole number")],
)
def test_bad_input_names_its_cause(y, degree, cause):
    with pytest.raises(ValueError, match=cause):
        fit_polynomial([[0], [1]], y, degree)


def least_squares_with_300_digits(X, targets, degree):
    with mpmath.workdps(300):
        terms = monomials(2, degree)
        A = np.array([[mpmath.fprod(x[list(term)].tolist()) for term in terms] for x in X])
        w = mpmath.lu_solve(mpmath.matrix(A.T @ A), mpmath.matrix(A.T @ targets))
        return (A @ np.array(w.tolist()).ravel()).astype(float)


@pytest.mark.parametrize(
    "outliers", [[(300, 250)], [(1e6, 0.3), (1e6, 0.3)], [(-999, 0.2), (0.5, -999), (50, 60)]]
)
def test_far_outliers_leave_the_fit_exact(outliers):
    X = np.random.default_rng(0).normal(size=(70, 2))
    y = (np.hypot(*X.T) > 1.1).astype(int)
    X[: len(outliers)] = outliers
    expected = least_squares_with_300_digits(X, 1 - 2 * y, 8)
    assert_allclose(fit_polynomial(X, y, 8)(X), expected, atol=2e-3)
