import numpy as np
import pytest

from pattern_lib.comparison import compare
from pattern_lib.figures.vowel_lab import (
    confusion_explorer,
    error_chart,
    region_explorer,
    vowel_chart,
)

FEATURES, CLASSES = ["$a_$", "<i>", "_flat"], ["$x_$", "<b>", "_lone"]


@pytest.fixture(scope="module")
def awkward():
    """The first feature alone tells the classes apart, but for test row 0, which looks like <b>."""
    y = np.repeat([0, 1, 2], [12, 12, 1])
    noise = np.random.default_rng(0).normal(size=(2, 25))
    X = np.column_stack([(10 * y + noise[0]) * 1e-9, noise[1] * 1e9, np.full(25, 7.0)])
    X[0] = X[13]
    train = (np.arange(25) % 3 > 0) | (y == 2)
    return compare(X, y, train=train, feature_names=FEATURES, class_names=CLASSES)


def test_the_chart_shows_only_training_speakers():
    assert vowel_chart(speakers="children").sentence.startswith("140 vowels from 7 speakers")


def test_the_confusion_matrix_reads_from_true_class_to_answer(awkward):
    still = confusion_explorer(awkward)(classifier="nearest neighbour")
    cells = {tuple(text.get_position()): text.get_text() for text in still.figure.axes[0].texts}
    assert cells == {(0, 0): "3", (1, 0): "1", (1, 1): "4"}
    assert "1 error on 8 test samples. Most often, “$x_$” is taken for “<b>”" in still.sentence
    still.stage.pixels(1)


def test_the_error_chart_plots_each_test_error(awkward):
    errors = error_chart(awkward)().figure.axes[0].lines[0].get_xdata()
    assert list(errors) == [result.wrong.sum() / 8 for result in awkward.results.values()]


def test_regions_follow_the_feature_on_either_axis(awkward):
    for across, up, point in [("$a_$", "_flat", (1e-8, 7)), ("_flat", "$a_$", (7, 1e-8))]:
        still = region_explorer(awkward)(across=across, up=up, classifier="nearest mean")
        assert "1 error on 8 test samples (12.5%)" in still.sentence
        holds = [patch.get_path().contains_point(point) for patch in still.figure.axes[0].patches]
        assert holds == [False, True, False]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("pair", [("$a_$", "<i>"), ("<i>", "<i>"), ("_flat", "_flat")])
def test_every_classifier_can_be_drawn_on_awkward_features(awkward, pair):
    scene = region_explorer(awkward)
    stage = scene.stage()
    for name in awkward.results:
        values = {"across": pair[0], "up": pair[1], "classifier": name, "rings": True}
        assert f"“{name}”" in stage.show(values)
    stage.pixels(1)
    assert len(stage.figure.legends[0].get_texts()) == 3
