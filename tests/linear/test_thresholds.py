import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pattern_lib import UNDECIDED, decide, decide_among


def test_equality_goes_to_the_first_class():
    x = np.array([-8, -7, -6.99, 0, 6.99, 7, 8])
    assert_array_equal(decide(x**2, 49), [0, 0, 1, 1, 1, 0, 0])


def test_the_logarithm_decides_alike_even_at_zero():
    x = np.arange(-10, 11)
    with np.errstate(divide="ignore"):
        assert_array_equal(decide(np.log(x**2), np.log(49)), np.abs(x) < 7)


def test_a_class_must_be_the_only_one_to_claim_a_sample():
    d = [[2, 0, 0], [0, 0, 2], [2, 2, 0], [0, 0, 0], [1, 0, 0]]
    assert_array_equal(decide_among(d, 1), [0, 2, UNDECIDED, UNDECIDED, UNDECIDED])


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="d holds NaN"):
        decide([1, np.nan])
    with pytest.raises(ValueError, match="threshold holds NaN"):
        decide([1], np.nan)
    with pytest.raises(ValueError, match="two or more classes"):
        decide_among([[1], [2]])
