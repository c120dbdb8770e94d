import numpy as np
import pytest
from PIL import Image

from pattern_lib.figures import Slider, scene
from pattern_lib.figures.covariance_matrix import covariance_ellipse
from pattern_lib.figures.decision_regions import figure_2_1, figure_2_2
from pattern_lib.figures.feature_metrics import minkowski_contours, nearest_mean_regions
from pattern_lib.figures.generalized_functions import figure_2_4
from pattern_lib.figures.hyperplane_separability import three_class_separation, two_convex_hulls
from pattern_lib.figures.vector_quantization import lvq_step


def saved(still, path, **options):
    still.save(path, **options)
    with Image.open(path) as image:
        return np.asarray(image.convert("L"))


def test_a_file_has_the_size_that_was_asked_for_and_the_still_keeps_its_own(tmp_path):
    still, path = figure_2_2(), tmp_path / "slide.png"
    assert saved(still, path, size=(6.4, 3.6), dpi=300, sentence=True).shape == (1080, 1920)
    assert saved(still, path).shape == (920, 1520)


def test_the_sentence_goes_under_the_figure_as_plain_text(tmp_path):
    @scene(height=2)
    def priced(figure):
        figure.subplots()
        return lambda: "From $x_$ to $3. " * 12

    without, below = (saved(priced(), tmp_path / "a.png", sentence=s) for s in (False, True))
    foot = below[len(without) :]
    assert foot.min() < 100 and foot[-3:].min() == foot[:, [0, -1]].min() == 255


@pytest.mark.parametrize("options", [{"size": (1920, 1080)}, {"size": 5}, {"dpi": 0}, {"dpi": 1e5}])
def test_an_absurd_size_is_refused(tmp_path, options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        figure_2_2().save(tmp_path / "a.png", **options)


def test_a_picture_names_its_setting():
    assert minkowski_contours(p=3).figure.axes[0].get_title() == "p = 3"
    assert covariance_ellipse().figure.axes[0].get_title() == "C = [[4.00, 1.20], [1.20, 1.00]]"


@pytest.mark.parametrize(
    ("figure", "label", "absent", "present"),
    [
        (figure_2_1, "misclassified", {}, {"angle": 90}),
        (figure_2_1, "d(x) = 0", {"angle": 0, "shift": 4}, {}),
        (figure_2_4, "boundary", {"delta": 0}, {}),
        (two_convex_hulls, "in both hulls", {}, {"A": np.ones((4, 2)), "B": np.ones((4, 2))}),
        (three_class_separation, "undecided", {"scheme": "largest discriminant"}, {}),
        (nearest_mean_regions, "tied", {}, {"p": 1, "means": [[1, 2], [2, 1]]}),
        (lvq_step, "window", {"rule": "LVQ1"}, {}),
    ],
)
def test_the_legend_lists_only_what_is_there_and_the_panels_stay_put(
    figure, label, absent, present
):
    stage, places = figure.stage(), set()
    for values in absent, present, absent:
        stage.show(figure.checked(values))
        (legend,) = [legend for legend in stage.figure.legends if legend.get_visible()]
        assert (label in [text.get_text() for text in legend.get_texts()]) == (values is present)
        assert all(symbol.get_visible() for symbol in legend.legend_handles)
        places.add(stage.panels[0].get_position().bounds)
    assert len(places) == 1


def test_what_is_no_control_is_refused_with_advice():
    with pytest.raises(TypeError, match=r'kind must be a control, not a list.*Menu\("kind"'):
        scene(kind=["this", "that"])
    with pytest.raises(TypeError, match="takes a height and named controls"):
        scene(lambda figure: None)
    with pytest.raises(TypeError, match="names 'b', which is no control"):
        scene(a=Slider("a", 0, 1, 0, only_if={"b": [1]}))
