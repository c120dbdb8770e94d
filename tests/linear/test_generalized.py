import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pattern_lib import GeneralizedFunction


def test_equation_2_5_by_hand():
    d = GeneralizedFunction([lambda x1, x2: (x1 - 1) ** 2 + (x2 - 1) ** 2], w=[1], w0=0.25)
    X = [[1, 1], [1.5, 1], [3, 0]]
    assert_array_equal(d.transform(X), [[0], [0.25], [5]])
    assert_array_equal(d(X), [0.25, 0.5, 5.25])
    assert d([1.5, 1]) == 0.5


def test_grids_and_constant_functions_keep_their_shape():
    d = GeneralizedFunction([lambda a, b: a * b, lambda a, b: 2], w=[1, 10])
    assert_array_equal(d(np.full((3, 4, 2), 3)), np.full((3, 4), 29))


def test_each_function_needs_a_weight():
    with pytest.raises(ValueError, match="1 functions but 2 weights"):
        GeneralizedFunction([np.square], w=[1, 2])
