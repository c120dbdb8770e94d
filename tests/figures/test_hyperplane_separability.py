import numpy as np
import pytest
from matplotlib.colors import to_hex

from pattern_lib import UNDECIDED, separate_absolutely, separate_by_largest, separate_pairwise
from pattern_lib.figures import colour, tint
from pattern_lib.figures.hyperplane_separability import (
    PINWHEEL,
    ROW,
    TRIANGLE,
    cover_share,
    separation_tree,
    three_class_separation,
    three_classes,
    two_convex_hulls,
    xor_before_and_after,
)

SCHEMES = {
    "absolute": separate_absolutely,
    "largest discriminant": separate_by_largest,
    "pairwise": separate_pairwise,
}


def painted_classes(still, points):
    classes = {tint(colour(k)): k for k in range(3)}
    painted = np.full(len(points), UNDECIDED)
    for patch in still.figure.axes[0].patches:
        k = classes.get(to_hex(patch.get_facecolor()))
        if k is not None:
            painted[patch.get_path().contains_points(points)] = k
    return painted


def test_crossing_diagonals_meet_in_the_middle():
    still = two_convex_hulls(A=[[1, 1], [5, 5]] * 2, B=[[1, 5], [5, 1]] * 2)
    assert still.sentence == "Not separable: the point (3.00, 3.00) lies in both hulls."


def test_samples_may_all_coincide():
    assert "(2.00, 1.00)" in two_convex_hulls(A=[[2, 1]] * 4, B=[[2, 1]] * 4).sentence


@pytest.mark.parametrize(
    ("centres", "failures"), [(TRIANGLE, 0), (ROW, 1), (PINWHEEL, 2), ([[5, 3]] * 3, 3)]
)
def test_schemes_fail_in_order_and_paint_what_the_library_decides(centres, failures):
    points = np.random.default_rng(0).uniform([0, 0], [10, 6], (500, 2))
    for i, (scheme, separate) in enumerate(SCHEMES.items()):
        still = three_class_separation(scheme=scheme, centres=centres)
        assert still.sentence.startswith("Not") == (i < failures)
        expected = separate(*three_classes(centres)).decide(points)
        assert np.array_equal(painted_classes(still, points), expected)


@pytest.mark.parametrize(
    ("centres", "reason"),
    [(PINWHEEL, "no two hulls meet"), ([[1.5, 1], [7, 4], [7, 4]], "hulls of both ω₂ and ω₃")],
)
def test_the_largest_discriminant_says_why_it_fails(centres, reason):
    assert reason in three_class_separation(scheme="largest discriminant", centres=centres).sentence


@pytest.mark.parametrize("first", ["ω₁", "ω₃"])
def test_a_tree_that_starts_at_either_end_gets_every_sample_right(first):
    X, y = three_classes(ROW)
    assert np.array_equal(painted_classes(separation_tree(first=first), X), y)


def test_no_tree_starts_in_the_middle():
    assert separation_tree(first="ω₂").sentence.startswith("There is no line A")


@pytest.mark.parametrize(("w3", "errors"), [(0, "1 error "), (2.9, "1 error "), (3, "0 errors")])
def test_xor_needs_a_product_weight_of_three(w3, errors):
    assert errors in xor_before_and_after(w3=w3).sentence


@pytest.mark.parametrize(
    ("d", "n", "share"),
    [
        (2, 3, "all"),
        (2, 4, "87.5%"),
        (2, 6, "50.0%"),
        (50, 52, "over 99.9%"),
        (1, 99, "under 0.1%"),
    ],
)
def test_cover_share(d, n, share):
    assert f"separates {share} of" in cover_share(d=d, n=n).sentence


def test_cover_share_keeps_its_marker_in_sight():
    ax = cover_share(d=2, n=200).figure.axes[0]
    [marker] = [line for line in ax.lines if len(line.get_xdata()) == 1]
    assert ax.viewLim.contains(*marker.get_xydata()[0])
