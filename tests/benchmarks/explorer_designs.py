"""The kernel's side of the explorer benchmark: one scene, shown in two ways."""

import contextlib
from pathlib import Path

import ipywidgets
import nbformat
import numpy as np
from IPython import get_ipython
from IPython.core.pylabtools import retina_figure
from IPython.display import display
from IPython.utils.capture import capture_output

from pattern_lib.figures import Ladder, Menu, Points, Slider
from pattern_lib.widgets import Explorer, explore


def explorers_of(path):
    """Run a notebook out of sight, and return the scene and start of each explorer it shows."""
    found = []
    show = Explorer._ipython_display_
    Explorer._ipython_display_ = lambda e: found.append((e.scene, e.values))
    with capture_output(), contextlib.chdir(Path(path).parent):
        shell = get_ipython()
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "code":
                shell.run_cell(cell.source).raise_error()
    Explorer._ipython_display_ = show
    return found


def with_pattern_lib(scene, start):
    display(explore(scene, **start))


def with_interact(scene, start):
    """A new figure for each move, as the inline backend would send it at twice the density."""
    sliders, values = _sliders(scene, start)

    def redraw(**_):
        stage = scene.stage()
        sentence = stage.show(values())
        stage.figure.set_dpi(100)  # which retina_figure doubles
        png, size = retina_figure(stage.figure)
        display({"image/png": png}, metadata={"image/png": size}, raw=True)
        print(sentence)

    ipywidgets.interact(redraw, **sliders)


def _sliders(scene, start):
    """The scene's sliders; or else one that moves its first point; or else its menus."""

    def named(kind):
        return [n for n, c in scene.controls.items() if isinstance(c, kind) and _enabled(c, start)]

    if named(Slider | Ladder) or not named(Points):
        names = named(Slider | Ladder) or named(Menu)
        inputs = {name: _input_for(scene.controls[name], start[name]) for name in names}
        return inputs, lambda: scene.checked(start | {n: i.value for n, i in inputs.items()})
    name = named(Points)[0]
    shift = ipywidgets.FloatSlider(0, min=-1, max=1, step=0.01)
    first = np.eye(1, start[name].size).reshape(start[name].shape)
    return {name: shift}, lambda: start | {name: start[name] + shift.value * first}


def _enabled(control, values):
    return isinstance(control, Points) or control.applies(values)


def _input_for(control, value):
    if isinstance(control, Slider):
        kind = ipywidgets.IntSlider if control.whole else ipywidgets.FloatSlider
        return kind(value, min=control.low, max=control.high, step=control.step)
    kind = ipywidgets.SelectionSlider if isinstance(control, Ladder) else ipywidgets.Dropdown
    return kind(value=value, options=[(str(option), option) for option in control.options])
