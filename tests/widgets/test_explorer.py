import weakref
from types import SimpleNamespace

import ipywidgets
import numpy as np
import pytest

from pattern_lib.figures import (
    Ladder,
    Menu,
    Player,
    Points,
    Slider,
    Switch,
    draggable,
    draw,
    handle,
    log_steps,
    scene,
)
from pattern_lib.widgets import explore, reruns


@scene(
    a=Slider("a", 0, 1, value=0.5, step=0.005),
    n=Player("n", 0, 4, value=2, step=1),
    eta=Ladder("η", [*log_steps(1, 10), np.inf], value=2),
    kind=Menu("kind", ["this", "that"], value="this"),
    on=Switch("on"),
    point=Points([1, 1]),
)
def everything(figure):
    ax = draw.plane(figure.subplots(), (0, 4), (0, 2))

    def update(a, n, eta, kind, on, point):
        draggable(ax, "point", point)
        handle(ax, (n, 0.5), "n", lambda x, y: {"n": x})
        return f"{1 / a:g} {n} {eta} {kind} {on}"

    return update


@pytest.fixture
def explorer():
    explorer = explore(everything)
    yield explorer
    explorer.close()


def test_widgets_and_values_follow_each_other_and_reset(explorer):
    explorer.controls["eta"].value = np.inf
    explorer.controls["a"].value = 0.1 + 0.2
    explorer.set(n=4, kind="that", on=True, point=[3, 2])
    assert explorer.sentence == "3.33333 4 inf that True"
    assert (explorer.values["a"], explorer.controls["n"].value) == (0.3, 4)
    explorer.reset()
    assert explorer.sentence == "2 2 2 this False"
    assert explorer.values["point"].tolist() == [1, 1]
    assert explorer.controls["eta"].label == "2"


def test_the_readout_shows_every_step(explorer):
    assert explorer.controls["a"].readout_format == ".3f"


def test_a_failure_is_shown_and_the_explorer_recovers(explorer):
    explorer.controls["a"].value = 0
    assert "ZeroDivisionError" in explorer._screen.frame["sentence"]
    explorer.controls["a"].value = 1
    assert explorer.error is None
    assert "failed" not in explorer._screen.frame


def test_a_drag_stays_within_the_axes(explorer):
    explorer.move_handle(0, place=(5, -5))
    assert explorer.values["point"] == pytest.approx([4, 0])


def test_an_arrow_key_moves_a_coarse_slider_by_one_step(explorer):
    explorer.move_handle(1, nudge=(1, 0))
    assert explorer.values["n"] == 3
    explorer.move_handle(1, nudge=(0, 1))
    assert explorer.values["n"] == 3


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"b": 1}, "no control 'b'; it has a, n"),
        ({"a": 2}, "a must be from 0 to 1"),
        ({"a": np.nan}, "a must be from 0 to 1"),
        ({"n": 1.5}, "whole number"),
        ({"kind": "other"}, "one of 'this', 'that'"),
        ({"point": [1, 2, 3]}, "shape"),
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(explorer, values, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        explorer.set(on=True, **values)
    assert explorer.values["on"] is False


def test_a_still_is_not_mistaken_for_a_scene():
    with pytest.raises(TypeError, match="needs a scene"):
        explore(everything())


def test_running_a_cell_again_frees_its_earlier_explorers(monkeypatch):
    out = []  # as IPython's Out

    def run_cell(run):
        request = {"metadata": {"cellId": "one"}, "header": {"msg_id": run}}
        monkeypatch.setattr(reruns, "get_ipython", lambda: SimpleNamespace(parent_header=request))
        out.extend(explore(everything) for _ in range(2))
        return [weakref.ref(explorer._stage.figure) for explorer in out[-2:]]

    earlier = run_cell("first")
    n_widgets = len(ipywidgets.widgets.widget._instances)
    latest = run_cell("second")
    assert [figure() is None for figure in earlier + latest] == [True, True, False, False]
    assert len(ipywidgets.widgets.widget._instances) == n_widgets
    out[0].set(a=0.25)
    assert (out[0].values["a"], out[0].error) == (0.25, None)
