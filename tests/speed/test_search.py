import numpy as np
import pytest
from scipy.spatial.distance import cdist

from pattern_lib._engine.decider import no_handicaps
from pattern_lib._engine.kmeans import kmeans
from pattern_lib._speed.many_rows import nearest_to_rows, winners_of_rows
from pattern_lib._speed.search import nearest, nearest_of_each_class, right_and_wrong, two_nearest


@pytest.mark.parametrize("n", [3, 9, 31, 32, 33, 261])
def test_searches_agree_with_numpy_and_give_ties_to_the_lowest_index(n):
    rng = np.random.default_rng(n)
    for _ in range(50):
        D = rng.choice([0, 0.5, 1, 2, 1e300], n) + rng.integers(n // 3 + 1, size=n)
        labels, winners = rng.permutation(n) % 3, np.empty(3, np.intp)
        assert nearest(D) == D.argmin()
        assert list(two_nearest(D)) == np.argsort(D, kind="stable")[:2].tolist()
        expected = [np.where(labels == k, D, np.inf).argmin() for k in range(3)]
        assert [right_and_wrong(D, labels, k)[0] for k in range(3)] == expected
        assert right_and_wrong(D, labels, 1)[1] == np.where(labels != 1, D, np.inf).argmin()
        singles = rng.integers(5, size=n).astype(np.float32)
        assert list(two_nearest(singles)) == np.argsort(singles, kind="stable")[:2].tolist()
        nearest_of_each_class(D, labels, winners)
        assert winners.tolist() == expected


@pytest.mark.parametrize("n", [3, 64])
@pytest.mark.parametrize("value", [np.inf, np.nan])
def test_a_diverged_search_still_finds_the_class_asked_for(n, value):
    assert right_and_wrong(np.full(n, value), np.arange(n), 1) == (1, 0)


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-50, 0), (1e50, 0), (1, 1e8), (1, -1e14)])
@pytest.mark.parametrize(("features", "count"), [(1, 1), (2, 9), (7, 200), (64, 100)])
def test_rows_find_their_nearest_in_any_units(features, count, unit, offset):
    rng = np.random.default_rng(0)
    X, prototypes = (rng.integers(6, size=(n, features)) * unit + offset for n in (1500, count))
    D = cdist(X, prototypes, "sqeuclidean")
    winners, least = nearest_to_rows(X, prototypes)
    np.testing.assert_allclose(least, D.min(axis=1), rtol=1e-14)
    np.testing.assert_allclose(D[np.arange(len(X)), winners], least, rtol=1e-14)
    np.testing.assert_array_equal(winners_of_rows(X, prototypes, no_handicaps(count)), winners)
    if unit == 1:  # whole numbers tie exactly
        np.testing.assert_array_equal(winners, D.argmin(axis=1))


def test_calls_too_close_for_single_precision_are_still_right():
    rng = np.random.default_rng(0)
    prototypes = rng.normal(size=(100, 16))
    prototypes[50:] = prototypes[:50] + 1e-8 * rng.normal(size=(50, 16))
    X = rng.normal(size=(2000, 16)) * rng.choice([0.01, 1, 1000], (2000, 1))
    expected = cdist(X, prototypes, "sqeuclidean").argmin(axis=1)
    np.testing.assert_array_equal(winners_of_rows(X, prototypes, no_handicaps(100)), expected)


@pytest.mark.parametrize("size", [0.1, 10, 1e9])
def test_handicaps_count_in_the_screening_too(size):
    rng = np.random.default_rng(0)
    X, prototypes = rng.normal(size=(2000, 16)), rng.normal(size=(100, 16))
    factors, offsets = size ** rng.random(100), size * rng.integers(-1, 2, 100)
    expected = (factors * cdist(X, prototypes, "sqeuclidean") + offsets).argmin(axis=1)
    winners = winners_of_rows(X, prototypes, np.column_stack([factors, offsets]))
    np.testing.assert_array_equal(winners, expected)


def test_screening_survives_equal_prototypes_and_huge_rows():
    X = np.array([np.full(16, 2.0), np.full(16, 1e100)])
    assert winners_of_rows(X, np.ones((100, 16)), no_handicaps(100)).tolist() == [0, 0]


def test_kmeans_finds_the_means_of_distant_clusters():
    rng = np.random.default_rng(0)
    clusters = rng.normal(size=(4, 30, 2)) + 100 * np.arange(4)[:, None, None]
    centres = kmeans(clusters.reshape(-1, 2), 4, rng)
    np.testing.assert_allclose(centres[centres[:, 0].argsort()], clusters.mean(axis=1))


def test_kmeans_on_whole_numbers_breaks_ties_alike_in_any_units():
    X = np.random.default_rng(0).integers(5, size=(500, 4)).astype(float)
    plain, scaled = (kmeans(X * unit, 12, np.random.default_rng(1)) / unit for unit in (1, 1e-6))
    np.testing.assert_allclose(scaled, plain, atol=1e-12)
