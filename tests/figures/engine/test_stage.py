import matplotlib.style
import numpy as np
import pytest

from pattern_lib import Hyperplane
from pattern_lib.figures import Slider, colour, draw, number, plain, scene, tint
from pattern_lib.figures._engine.fingerprint import fingerprint
from pattern_lib.figures._engine.frames import Camera


@scene(height=3, a=Slider("a", 0, 3, value=1))
def busy(figure):
    left, right = figure.subplots(ncols=2)
    draw.plane(left, (-2, 2), (-2, 2))
    draw.samples(left, [[-1, 0], [1, 0]], [0, 1])

    def update(a):
        draw.half_planes(left, Hyperplane([1, a], 0.5), label="line")
        draw.arrows(left, [0, 0], [a, 1])
        left.set_title(f"a = {a}")
        right.bar([0, 1], [a, 1])
        right.plot([0, 1], [1, a])
        right.set(ylim=(0, 1 + a), xlabel="big" if a > 2 else "small")

    return update


def colour_at(stage, point):
    image = np.asarray(stage.pixels(1))
    x, y = stage.panels[0].transData.transform(point)
    return matplotlib.colors.to_hex(image[-round(y), round(x), :3] / 255)


def still_of(paint):
    @scene()
    def painted(figure):
        paint(draw.plane(figure.subplots(), (-2, 2), (-2, 2)))
        return lambda: None

    return painted()


def test_a_quick_frame_equals_one_that_keeps_nothing():
    stage = busy.stage()
    for a in [1, 0, 3, 2.5, 2.5]:
        stage.show({"a": a})
        assert stage.frame()["marks"] == Camera(stage.figure).frame()["marks"]
    assert fingerprint(stage.figure) == fingerprint(busy(a=2.5).figure)
    assert len(stage.panels[1].containers) == 1


def test_half_planes_give_the_positive_side_to_the_first_class():
    stage = still_of(lambda ax: draw.half_planes(ax, Hyperplane([1, 1], -1))).stage
    assert colour_at(stage, (1, 1)) == tint(colour(0))
    assert colour_at(stage, (0, 0)) == tint(colour(1))
    far_away = still_of(lambda ax: draw.half_planes(ax, Hyperplane([1, 1], 500))).stage
    assert colour_at(far_away, (-1.9, -1.9)) == tint(colour(0))


def test_regions_go_to_the_highest_score_and_ties_stay_white():
    def scores(X):
        return np.column_stack([X[:, 0] - 1, X[:, 1] - 1, np.minimum(X.min(axis=1), -1) * -1 - 1])

    stage = still_of(lambda ax: draw.regions(ax, lambda X: scores(X).clip(0))).stage
    found = [colour_at(stage, point) for point in [(1.5, 0), (0, 1.5), (-1.5, 0), (0, 0)]]
    assert found == [tint(colour(0)), tint(colour(1)), tint(colour(2)), "#ffffff"]


@pytest.mark.parametrize(
    "paint",
    [
        lambda ax, a: draw.dots(ax, [a, 0]),
        lambda ax, a: ax.scatter([a], [0]),
        lambda ax, a: ax.bar([0], [a]),
        lambda ax, a: ax.fill_between([0, 1], [a, 1]),
        lambda ax, a: ax.imshow([[0, a, 2]]),
        lambda ax, a: ax.text(a, 0, "text"),
        lambda ax, a: ax.axvline(a),
        lambda ax, a: draw.label(ax, (a, 0), "text"),
        lambda ax, a: draw.arrows(ax, [0, 0], [a, 1]),
        lambda ax, a: draw.level_lines(ax, lambda X: X[:, 0] - a),
    ],
)
def test_the_fingerprint_sees_a_small_change_but_neither_last_bits_nor_fonts(paint):
    def of(a):
        return fingerprint(still_of(lambda ax: paint(ax, a)).figure)

    with matplotlib.rc_context({"font.family": "serif", "axes.labelpad": 20}):
        elsewhere = of(1 + 1e-13)
    assert of(1) == elsewhere != of(1.01)


def test_a_readers_labels_stay_text():
    names = ["$x_$", "_hidden", "<b>"]
    still = still_of(lambda ax: draw.samples(ax, np.eye(3, 2), [0, 1, 2], names))
    still.stage.pixels(1)
    shown = [text.get_text() for text in still.figure.legends[0].get_texts()]
    assert shown == [r"\$x_\$", "\N{HAIR SPACE}_hidden", "<b>"] == list(map(plain, names))


def test_numbers_are_typeset():
    assert [number(-0.001, 2), number(-1.5), number(np.inf)] == ["0.00", "−1.5", "∞"]


def test_the_readers_matplotlib_settings_are_left_alone():
    busy().stage.pixels(1)
    assert matplotlib.rcParams["axes.spines.top"]


def test_a_dark_style_changes_nothing():
    with matplotlib.style.context("dark_background"):
        dark = busy().stage.frame()
    assert dark == busy().stage.frame()
