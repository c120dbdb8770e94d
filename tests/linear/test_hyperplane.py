import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pattern_lib import Hyperplane, augment


def test_a_three_four_five_line_by_hand():
    h = Hyperplane(w=[3, 4], w0=-10)
    X = [[0, 0], [2, 1], [5, 5]]
    assert_array_equal(h(X), [-10, 0, 25])
    assert_array_equal(h.normal, [0.6, 0.8])
    assert h.origin_distance == 2
    assert_array_equal(h.signed_distance(X), [-2, 0, 5])
    assert_array_equal(h.distance(X), [2, 0, 5])
    assert_allclose(h.project(X), [[1.2, 1.6], [2, 1], [2, 1]])
    assert_array_equal(augment(X) @ h.augmented, [-10, 0, 25])
    assert repr(Hyperplane.from_augmented([-10, 3, 4])) == "Hyperplane(w=[3, 4], w0=-10)"


@pytest.mark.parametrize("scale", [1e-200, 1e-6, 7, 1e200])
def test_scaling_the_weights_changes_no_geometry(scale):
    h = Hyperplane.from_augmented(scale * np.array([-10, 3, 4]))
    assert_allclose([*h.normal, h.origin_distance, h.distance([5, 5])], [0.6, 0.8, 2, 5])


@pytest.mark.parametrize("seed", range(10))
def test_distance_is_the_shortest_step_that_reaches_the_hyperplane(seed):
    rng = np.random.default_rng(seed)
    w, z = rng.normal(size=(2, seed + 1))
    h = Hyperplane(w, rng.normal())
    step = np.linalg.pinv(w[None]) @ [-(w @ z + h.w0)]
    assert_allclose(h.project(z), z + step, atol=1e-12)
    assert_allclose(h.distance(z), np.linalg.norm(step))


def test_the_callers_weights_are_copied():
    w = np.array([3.0, 4.0])
    h = Hyperplane(w)
    w[:] = 0
    assert h.norm == 5


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Hyperplane([0, 0], 1), "w = 0"),
        (lambda: Hyperplane([1, np.nan]), r"w\[1\] is nan"),
        (lambda: Hyperplane([1, 2], np.inf), "w0 is inf"),
        (lambda: Hyperplane([[1, 2]]), "one weight for each feature"),
        (lambda: Hyperplane([1, 2])([[1, 2, 3]]), "must have 2 features"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
