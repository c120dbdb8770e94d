import numpy as np
import pytest

from pattern_lib import UNDECIDED, decide_nearest, distances
from pattern_lib.figures.feature_metrics import (
    METRICS,
    minkowski_contours,
    nearest_mean_regions,
    triangle_detour,
)
from pattern_lib.widgets import explore


@pytest.mark.parametrize(("p", "corner"), [(0.5, "4.00"), (2, "1.41"), (np.inf, "1.00")])
def test_the_corner_is_two_to_the_one_over_p_away(p, corner):
    assert minkowski_contours(p=p).sentence.endswith(f"(1, 1) is {corner}.")


def test_a_corner_is_a_short_cut_below_p_of_one():
    assert triangle_detour(p=0.5, r=0.5, b=[2, 0]).sentence == (
        "Direct: 5.83. By way of b = (2, 0): 2.00 + 1.00 = 3.00. The triangle inequality fails."
    )


def test_short_cuts_are_shaded_exactly_when_the_distance_is_no_metric():
    stage = triangle_detour.stage()
    for p in (0.5, 0.9, 1, 1.1, 2, 4):
        for r in (0.5, 0.9, 1, 1.1, 1.9, 2, 3.9, 4):
            stage.show(triangle_detour.checked({"p": p, "r": r}))
            [shading] = stage.panels[0].patches
            [specks] = [line for line in stage.panels[0].lines if line.get_zorder() == 0]
            shaded = len(shading.get_path()) + len(specks.get_xydata()) > 0
            assert shaded == (r < max(p, 1)), (p, r)


@pytest.mark.parametrize(
    ("metric", "to_m1", "to_m2", "winner"),
    [
        ("Euclidean", "2.00", "1.80", "ω₂"),
        ("squared Euclidean", "4.00", "3.25", "ω₂"),
        ("city-block", "2.00", "2.50", "ω₁"),
        ("Chebyshev", "2.00", "1.50", "ω₂"),
        ("Mahalanobis", "2.50", "1.51", "ω₂"),
    ],
)
def test_the_books_means(metric, to_m1, to_m2, winner):
    assert nearest_mean_regions(metric=metric).sentence.endswith(
        f"is {to_m1} from m₁ = (1, 2) and {to_m2} from m₂ = (1.5, 1): it goes to {winner}."
    )


@pytest.mark.parametrize(("metric", "p"), [("cityblock", 1), ("chebyshev", np.inf)])
@pytest.mark.parametrize("m2", [[1.5, 1], [1.7, 1.3], [0.9, 1.9], [1, 0.3], [1.1, 2], [1, 2]])
def test_grey_covers_the_ties_and_nothing_else(metric, p, m2):
    means = [[1, 2], m2]
    ax = nearest_mean_regions(p=p, means=means).figure.axes[0]
    points = np.random.default_rng(0).uniform(ax.viewLim.min, ax.viewLim.max, (500, 2))
    *patches, key = ax.patches
    grey = np.zeros(len(points), dtype=bool)
    for patch in patches:
        if patch.get_facecolor() == key.get_facecolor():
            grey |= patch.get_path().contains_points(points)
    assert np.array_equal(grey, decide_nearest(distances(points, means, metric)) == UNDECIDED)


@pytest.mark.parametrize("metric", METRICS)
def test_coinciding_means_tie(metric):
    assert "a tie" in nearest_mean_regions(metric=metric, means=[[1, 1], [1, 1]]).sentence


def test_a_mean_can_be_nudged_into_an_exact_tie():
    explorer = explore(nearest_mean_regions, metric="city-block")
    for _ in range(5):
        explorer.move_handle(1, nudge=[1, 0])
    assert explorer.values["means"].tolist() == [[1, 2], [2, 1]]
    assert "grey regions" in explorer.sentence


@pytest.mark.parametrize(
    ("p", "x1", "answer"),
    [(1, 0.5, "a tie"), (2, 0, "a tie"), (np.inf, -0.5, "a tie"), (3, -0.4, "ω₁"), (4, -0.4, "ω₂")],
)
def test_the_answers_of_exercise_4_3_can_be_read_off(p, x1, answer):
    still = nearest_mean_regions(p=p, means=[[0, 0.5], [2, 1.5]], x=[x1, 3])
    assert still.sentence.endswith(f"{answer}.")
