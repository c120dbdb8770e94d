"""The widget that shows frames in the browser, and reports what is done to their handles."""

import io
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from ..figures._engine.stage import Stage
from ..figures._engine.stills import DENSITY
from ..figures.style import DPI, WIDTH


def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


class Screen(anywidget.AnyWidget):
    """Picture, sentence and handles travel as one `frame`, so they never disagree."""

    _esm = asset("screen.js")
    _css = asset("screen.css")

    frame: Any = traitlets.Dict().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    width = traitlets.Int(round(WIDTH * DPI)).tag(sync=True)
    density = traitlets.Float(DENSITY, min=1, max=3).tag(sync=True)  # set by the browser

    def present(self, stage: Stage, sentence: str) -> None:
        """Send the stage's current frame."""
        jpeg = io.BytesIO()
        # JPEG encodes five times as fast as PNG. Thin lines need a colour for each CSS pixel.
        colours = "4:2:0" if self.density >= 2 else "4:4:4"
        stage.pixels(self.density).save(jpeg, "jpeg", quality=90, subsampling=colours)
        handles = [{"name": h.name, "place": h.place.tolist()} for h in stage.handles]
        self.frame = {"image": jpeg.getvalue(), "sentence": sentence, "handles": handles}

    def report(self, problem: str) -> None:
        """Dim the last good frame and say why there is no new one."""
        self.frame = self.frame | {"sentence": problem, "failed": True}
