from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import nnls
from sklearn.datasets import load_iris
from sklearn.svm import SVC

from pattern_lib import (
    UNDECIDED,
    augment,
    cover_count,
    polynomial_features,
    separable_labellings,
    separate,
    separate_absolutely,
    separate_by_largest,
    separate_pairwise,
)
from pattern_lib.datasets import gaussian_classes

SCHEMES = [separate_absolutely, separate_by_largest, separate_pairwise]
XOR = np.array([[0, 0], [1, 1]]), np.array([[0, 1], [1, 0]])


def in_hull(point, rows):
    return nnls(augment(rows).T, augment(point))[1] < 1e-6


def test_xor_is_separable_only_with_a_product_term():
    assert_allclose(separate(*XOR).common_point, [0.5, 0.5])
    assert separate(*(polynomial_features(rows, 2) for rows in XOR)).separable


@pytest.mark.parametrize(("units", "offset"), [(1, 0), ([1e-12, 1, 1e12], 0), (1, 1e8)])
def test_every_verdict_comes_with_its_proof(units, offset):
    rng = np.random.default_rng(0)
    verdicts = []
    for shift in np.linspace(0, 3, 30):
        A, B = rng.normal(size=(15, 3)), rng.normal(size=(12, 3)) + shift
        found = separate(A * units + offset, B * units + offset)
        verdicts.append(found.separable)
        if found.separable:
            assert found(A * units + offset).min() > 0 > found(B * units + offset).max()
        else:
            point = (found.common_point - offset) / units
            assert in_hull(point, A) and in_hull(point, B)
    assert 5 < sum(verdicts) < 25


def test_touching_is_not_separable_but_a_narrow_gap_is():
    A = [[0, 0], [3, 1], [0, 2]]
    assert_allclose(separate(A, [[1.5, 0.5], [3, -2]]).common_point, [1.5, 0.5])
    assert separate(A, [[1.5, 0.5 - 1e-7], [3, -2]]).separable
    assert_array_equal(separate([[7, 7]], [[7, 7]]).common_point, [7, 7])


def test_the_margin_is_near_the_widest():
    for seed in range(10):
        X, y = gaussian_classes([[0, 0], [7, seed]], np.eye(2), 20, seed)
        widest = 1 / np.linalg.norm(SVC(kernel="linear", C=1e6).fit(X, y).coef_)
        assert separate(X[y == 0], X[y == 1]).hyperplane.distance(X).min() > 0.5 * widest


def test_only_setosa_is_separable_among_the_irises():
    X, y = load_iris(return_X_y=True)
    assert [part.separable for part in separate_absolutely(X, y).parts] == [True, False, False]
    pairs = {pair: part.separable for pair, part in separate_pairwise(X, y).parts.items()}
    assert pairs == {(0, 1): True, (0, 2): True, (1, 2): False}
    assert_array_equal(separate_pairwise(X, y).decide(X), np.where(y == 0, 0, UNDECIDED))
    assert_array_equal(separate_by_largest(X, y).decide(X), UNDECIDED)


def pinwheel():
    """Three bars, each ending just short of the next one's side."""
    turns = np.exp(2j * np.pi * np.arange(3) / 3)
    points = np.outer(turns, [-1.5 - 1j, 9 - 1j]).ravel()
    return np.column_stack([points.real, points.imag]), np.repeat([0, 1, 2], 2)


@pytest.mark.parametrize(
    ("data", "verdicts"),
    [
        (gaussian_classes([[0, 0], [12, 0], [6, 12]], np.eye(2), 20), [True, True, True]),
        (gaussian_classes([[0, 0], [9, 0], [18, 0]], np.eye(2), 20), [False, True, True]),
        (pinwheel(), [False, False, True]),
        (gaussian_classes([[0, 0], [1, 0], [9, 9]], np.eye(2), 20), [False, False, False]),
    ],
)
def test_each_scheme_separates_more_than_the_one_before(data, verdicts):
    X, y = data[0] * [1e-6, 1e6] + [1, 0], data[1]
    for scheme, separable in zip(SCHEMES, verdicts, strict=True):
        found = scheme(X, np.array(["a", "b", "c"])[y])
        assert found.separable == separable
        assert np.array_equal(found.decide(X), y) == separable


def test_only_the_largest_discriminant_leaves_no_region_undecided():
    X, y = gaussian_classes([[0, 0], [12, 0], [6, 12]], np.eye(2), 20)
    plane = np.random.default_rng(0).uniform(-5, 15, size=(200, 200, 2))
    undecided = [UNDECIDED in scheme(X, y).decide(plane) for scheme in SCHEMES]
    assert undecided == [True, False, True]


@pytest.mark.parametrize(("n", "d", "count"), [(3, 2, 8), (4, 2, 14), (7, 1, 14), (8, 3, 128)])
def test_covers_count_by_trying_every_labelling(n, d, count):
    X = np.random.default_rng(n).normal(size=(n, d))
    assert cover_count(n, d) == count
    assert separable_labellings(X, list(product([0, 1], repeat=n))).sum() == count


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="must have 2 features"):
        separate([[0, 0]], [[1, 1, 1]])
    with pytest.raises(ValueError, match="one class"):
        separate_pairwise([[0], [1]], [5, 5])
    with pytest.raises(ValueError, match="2 rows"):
        separate_absolutely([[0], [1]], [0, 1, 2])
    with pytest.raises(ValueError, match="a 0 or a 1"):
        separable_labellings([[0], [1]], [[-1, 1]])
    with pytest.raises(ValueError, match="n_points"):
        cover_count(0, 2)
    with pytest.raises(MemoryError, match="2,000 classes"):
        separate_by_largest(np.zeros((2000, 2)), np.arange(2000))
