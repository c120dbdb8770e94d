import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import zscore

from pattern_lib import (
    correlation_matrix,
    covariance_matrix,
    covariance_rank,
    pooled_covariance,
    principal_axes,
    standardise,
    whitening_matrix,
)

X = np.random.default_rng(0).normal(size=(40, 3)) @ [[2, 1, 0], [0, 1, -1], [1, 0, 3]]
UNITS = np.array([1e-6, 1, 1e6])


def test_agrees_with_numpy_and_scipy():
    assert_allclose(covariance_matrix(X), np.cov(X.T))
    assert_allclose(covariance_matrix(X + 1e8), np.cov(X.T), atol=1e-7)
    assert_allclose(correlation_matrix(covariance_matrix(X * UNITS)), np.corrcoef(X.T))
    assert_allclose(standardise(X * UNITS), zscore(X, ddof=1))


def test_pooling_and_standardising_by_hand():
    assert_allclose(pooled_covariance([[[0], [2]], [[10], [13], [16]]]), [[(2 + 18) / 3]])
    assert_allclose(standardise([19, 5], reference=[[10, 1], [13, 1], [16, 1]]), [2, 0])


def test_the_principal_axes_of_the_books_example():
    variances, axes = principal_axes([[5, 3], [3, 2]])
    golden = (1 + 5**0.5) / 2
    assert_allclose(variances, [golden**4, golden**-4])
    assert_allclose(variances, [6.854, 0.1458], rtol=1e-3)
    assert_allclose(axes * np.hypot(1, golden), [[golden, 1], [1, -golden]])


def test_the_first_component_that_is_not_zero_is_positive():
    _, axes = principal_axes([[1, 0, 0], [0, 5, -2], [0, -2, 5]])
    assert_array_equal(np.sign(axes.round(9)), [[0, 1, -1], [0, 1, 1], [1, 0, 0]])


def test_whitened_data_have_unit_covariance_and_no_units():
    white = X @ whitening_matrix(np.cov(X.T)).T
    assert_allclose(np.cov(white.T), np.eye(3), atol=1e-12)
    assert_allclose((X * UNITS) @ whitening_matrix(np.cov((X * UNITS).T)).T, white)


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (np.full(40, 0.1), "constant columns .*: 3$"),
        (np.tile([0.3, 0.1 + 0.2], 20), "constant columns .*: 3$"),
        (X[:, 0] - 0.3 * X[:, 2], "dependent columns .*: 0, 2, 3$"),
    ],
)
def test_a_singular_covariance_names_its_cause_or_is_whitened_in_its_subspace(column, cause):
    C = covariance_matrix(np.column_stack([X * UNITS, column]))
    assert covariance_rank(C) == 3
    with pytest.raises(np.linalg.LinAlgError, match=cause):
        whitening_matrix(C)
    W = whitening_matrix(C, rank=3)
    assert_allclose(np.linalg.eigvalsh(W @ C @ W.T), [0, 1, 1, 1], atol=1e-10)


@pytest.mark.parametrize("n", [2, 5, 30, 31, 32])
def test_n_rows_span_n_minus_one_dimensions(n):
    rows = np.random.default_rng(n).normal(size=(n, 30)) * np.logspace(-6, 6, 30)
    assert covariance_rank(covariance_matrix(rows)) == min(n - 1, 30)


def test_a_constant_feature_has_no_correlation():
    assert_array_equal(correlation_matrix([[4, 0], [0, 0]]), [[1, np.nan], [np.nan, np.nan]])


@pytest.mark.parametrize(
    ("C", "cause"),
    [([1, 2], "square"), ([[1, 0.5], [0, 1]], "symmetric"), ([[1, 2], [2, 1]], "negative")],
)
def test_what_is_no_covariance_matrix_is_refused(C, cause):
    with pytest.raises(ValueError, match=cause):
        principal_axes(C)


@pytest.mark.parametrize("function", [covariance_matrix, standardise])
def test_one_row_is_too_few(function):
    with pytest.raises(ValueError, match="two rows"):
        function([[1, 2]])


@pytest.mark.parametrize("seed", range(5))
def test_principal_axes_in_units_from_a_millionth_to_a_million(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(50, 5)) @ rng.normal(size=(5, 5)) * rng.permutation(np.logspace(-6, 6, 5))
    C = np.cov(X.T)
    with mpmath.workdps(80):
        values, columns = (np.array(A.tolist(), float) for A in mpmath.eigsy(mpmath.matrix(C)))
    variances, axes = principal_axes(C)
    np.testing.assert_allclose(variances, values.ravel()[::-1], rtol=1e-9)
    np.testing.assert_allclose(np.abs(axes @ columns[:, ::-1]), np.eye(5), atol=1e-9)


@pytest.mark.parametrize("C", [np.zeros((3, 3)), np.ones((3, 3)), np.diag([0, 2, 0]), [[4]]])
def test_a_singular_matrix_still_has_a_full_set_of_axes(C):
    variances, axes = principal_axes(C)
    np.testing.assert_allclose(axes @ axes.T, np.eye(len(C)), atol=1e-12)
    np.testing.assert_allclose(axes.T * variances @ axes, C, atol=1e-12)
