import numpy as np
import pytest
from scipy.stats import binomtest

from pattern_lib.validation import deal, error_interval


def test_rows_are_dealt_evenly_and_a_lone_row_always_trains():
    y = np.repeat(["a", "b", "c", "d"], [30, 9, 2, 1])
    folds = deal(y, 3)
    assert np.bincount(folds[y == "a"]).tolist() == [10, 10, 10]
    assert np.bincount(folds[y == "b"]).tolist() == [3, 3, 3]
    assert len(set(folds[y == "c"])) == 2
    assert folds[-1] == -1


def test_a_group_stays_in_one_fold():
    assert deal([0, 1] * 4, 3, list("qqpprsrs")).tolist() == [1, 1, 0, 0, 2, 0, 2, 0]


@pytest.mark.parametrize("errors", [0, 1, 17, 60])
def test_the_interval_is_wilsons(errors):
    expected = binomtest(errors, 60).proportion_ci(method="wilson")
    assert error_interval(np.arange(60) < errors) == pytest.approx(tuple(expected), abs=1e-4)


def test_groups_that_err_as_one_count_as_one():
    groups = np.repeat(np.arange(11), 20)
    # Four of 11 groups: the variance of their mean is p(1 − p)/10, as of 10 independent rows.
    p, z = 4 / 11, 1.96
    limits = np.sort(np.roots([1 + z**2 / 10, -2 * p - z**2 / 10, p**2]))
    assert error_interval(groups < 4, groups) == pytest.approx(limits)
    assert error_interval(groups < 0, groups) == pytest.approx(error_interval([False] * 11))
