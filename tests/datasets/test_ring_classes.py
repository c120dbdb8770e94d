import numpy as np
import pytest

from pattern_lib.datasets.synthetic import ring_classes


def test_classes_fill_their_rings_evenly():
    X, y = ring_classes([3, -1], [[1, 2], [0, 1]], sizes=[4000, 3000])
    radius = np.hypot(*(X - [3, -1]).T)
    assert np.bincount(y).tolist() == [4000, 3000]
    assert radius[y == 1].max() <= 1 <= radius[y == 0].min() <= radius.max() <= 2
    assert np.mean(radius[y == 1] < 0.5) == pytest.approx(0.25, abs=0.03)  # a quarter of the area
    assert np.allclose(X.mean(axis=0), [3, -1], atol=0.05)


@pytest.mark.parametrize("radii", [[[2, 1]], [[-1, 1]], [[0, 1, 2]]])
def test_impossible_radii_are_refused(radii):
    with pytest.raises(ValueError, match="two radii"):
        ring_classes([0, 0], radii)
