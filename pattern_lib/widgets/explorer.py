"""An explorer: a scene, its controls, and the screen that follows them."""

import copy
import traceback
from functools import cached_property
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display

from ..figures._engine.controls import Slider
from ..figures._engine.scenes import Scene
from ..figures._engine.stage import Stage
from ..figures._engine.stills import Still
from ..figures.style import LOCK
from .inputs import family, input_for, with_buttons
from .reruns import close_on_rerun
from .screen import Screen, asset

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
NUDGE = 0.005  # of the figure's width, for each press of an arrow key


class Explorer:
    """A live figure. Read it with `values` and `sentence`; drive it with `set` and `reset`."""

    def __init__(self, scene: Scene, **start: Any) -> None:
        self.scene = scene
        self._start = self._values = scene.checked(start)
        self._setting = False
        self.sentence = self._stage.show(self.values)
        self.error: Exception | None = None

        self._screen = Screen(alt=scene.alt)
        self._screen.present(self._stage, self.sentence)
        self._screen.observe(lambda _: self._redraw(), "density")
        self._screen.on_msg(self._on_handle)

        inputs = {name: input_for(c, self._values[name]) for name, c in scene.controls.items()}
        self.controls = {name: widget for name, widget in inputs.items() if widget is not None}
        for name, widget in self.controls.items():
            widget.observe(lambda change, name=name: self._on_input(name, change.new), "value")
        reset = ipywidgets.Button(description="Reset", tooltip="Back to the starting values")
        reset.on_click(lambda _: self.reset())
        rows = [with_buttons(scene.controls[name], w) for name, w in self.controls.items()]
        panel = ipywidgets.Box([*rows, reset]).add_class("pl-controls")
        self.widget = ipywidgets.VBox([panel, self._screen]).add_class("pl-explorer")
        close_on_rerun(self.close)

    @cached_property
    def _stage(self) -> Stage:
        return self.scene.stage()

    @property
    def values(self) -> dict[str, Any]:
        """The current value of each control."""
        return copy.deepcopy(self._values)

    def set(self, **values: Any) -> None:
        """Move controls from Python, with one redraw for all of them."""
        with LOCK:
            self._values = self.scene.checked(self._values | values)
            self._setting = True
            try:
                for name in values.keys() & self.controls.keys():
                    self.controls[name].value = self._values[name]
            finally:
                self._setting = False
            self._redraw()

    def reset(self) -> None:
        """Go back to the starting values."""
        self.set(**self._start)

    def move_handle(self, handle: int, place: Any = None, nudge: Any = None) -> None:
        """Drag a handle to a place in the figure, or nudge it by some presses of the arrow keys."""
        if handle >= len(self._stage.handles):
            return  # it went away while the message was on its way
        moved = self._stage.handles[handle]
        if place is None:
            width, height = self._stage.figure.get_size_inches()
            step = NUDGE * np.multiply(nudge, [1, width / height])
            # A nudge grows until it gets a coarse slider to its next position.
            places = [moved.place + 1.5**growth * step for growth in range(10)]
        else:
            places = [place]
        for target in places:
            if changes := self._changes(moved.moved_to(target)):
                self.set(**changes)
                return

    def still(self) -> Still:
        """The current picture, to keep in the notebook or to `save`."""
        return self.scene(**self._values)

    def close(self) -> None:
        """Free the widgets and the picture. The values can still be read."""
        for widget in list(family(self.widget)):
            widget.close()
        # IPython keeps every cell's last value in `Out`, so the explorer itself may never go.
        self._screen.frame = {}
        vars(self).pop("_stage", None)

    def _redraw(self) -> None:
        with LOCK:
            try:
                self.sentence, self.error = self._stage.show(self.values), None
                self._screen.present(self._stage, self.sentence)
            except Exception as error:
                self._fail(error)

    def _fail(self, error: Exception) -> None:
        """Jupyter hides an exception in a callback, and the picture would seem frozen."""
        cause = traceback.format_exception_only(error)[-1].strip()
        self.sentence, self.error = f"This setting could not be drawn. {cause}", error
        self._screen.report(self.sentence)

    def _on_input(self, name: str, value: Any) -> None:
        with LOCK:
            if not self._setting:
                self._values = self.scene.checked(self._values | {name: value})
                self._redraw()

    def _on_handle(self, _: Screen, message: dict[str, Any], __: object) -> None:
        try:
            with LOCK:
                self.move_handle(**message)
        except Exception as error:
            self._fail(error)
        finally:
            self._screen.send("ready for the next")

    def _changes(self, values: dict[str, Any]) -> dict[str, Any]:
        """The values, on their sliders' positions; or nothing, if that is where they are."""
        for name, value in values.items():
            if isinstance(control := self.scene.controls.get(name), Slider):
                values[name] = control.nearest(value)
        new = self.scene.checked(self._values | values)
        same = all(np.array_equal(new[name], self._values[name]) for name in values)
        return {} if same else values

    def _ipython_display_(self) -> None:
        if self.widget.comm is None:  # closed
            self.still().show()
            return
        # The picture is an output of its own, so it is still there when the kernel is not.
        fallback = f'<style class="pl-fallback">{asset("fallback.css")}</style>'
        Still(self._stage, self.scene.alt, self.sentence).show(fallback)
        view = {"model_id": self.widget.model_id, "version_major": 2, "version_minor": 0}
        display({WIDGET_VIEW: view}, raw=True)


def explore(scene: Scene, **start: Any) -> Explorer:
    """Bring a figure to life. Keywords give its controls other starting values."""
    if not isinstance(scene, Scene):
        raise TypeError(
            f"explore needs a scene, as in explore(figure_2_3), not a {type(scene).__name__}"
        )
    return Explorer(scene, **start)
