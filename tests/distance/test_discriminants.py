import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pattern_lib import best_matching, class_discriminants, class_distances

PROTOTYPES = np.array([[0, 2], [1, 0], [3, 4], [-2, 0]])
LABELS = ["b", "a", "b", "a"]


@pytest.mark.parametrize("offset", [0, 1e8])
def test_equation_10_by_hand(offset):
    arguments = np.array([[0, 0], [3, 3]]) + offset, PROTOTYPES + offset, LABELS
    assert_array_equal(best_matching(*arguments), [[1, 0], [1, 2]])
    assert_array_equal(class_distances(*arguments), [[1, 4], [13, 1]])
    assert_allclose(class_discriminants(*arguments), [[1, 1 / 4], [1 / 13, 1]])


def test_the_weighted_variant_by_hand():
    g = class_discriminants([0, 0], PROTOTYPES, LABELS, weights=[0.75, 0.25, 9])
    assert_allclose(g, [0.75 / 1 + 0.25 / 4, 0.75 / 4 + 0.25 / 25])


def test_on_a_prototype_the_discriminant_is_infinite_unless_its_weight_is_zero():
    assert_array_equal(class_discriminants([1, 0], PROTOTYPES, LABELS), [np.inf, 1 / 5])
    assert_array_equal(class_discriminants([1, 0], PROTOTYPES, LABELS, [0, 1]), [1 / 9, 1 / 20])


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="4 prototypes, but 2 labels"):
        class_distances([0, 0], PROTOTYPES, [0, 1])
    with pytest.raises(ValueError, match="must have 2 features"):
        class_distances([0, 0, 0], PROTOTYPES, LABELS)
    with pytest.raises(ValueError, match="weights"):
        class_discriminants([0, 0], PROTOTYPES, LABELS, weights=[1, -1])
