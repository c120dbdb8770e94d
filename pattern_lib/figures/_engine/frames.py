"""A figure as a frame: plain data that painter.js paints, with or without Jupyter."""

from collections.abc import Callable
from functools import partial
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, ScalarFormatter

from ..style import DENSITY, DPI, book_style
from .recorder import GRAIN, Mark, Recorder

Frame = dict[str, Any]


class Camera:
    """Takes frames of one figure. Axes and legends are most of the cost of drawing it, so their
    marks are kept, and recorded afresh only when they change."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._recorder = Recorder(1, 1, DPI * DENSITY)
        self._kept: dict[Artist, tuple[object, list[Mark]]] = {}

    def frame(self) -> Frame:
        figure = self._figure
        figure.set_dpi(DPI * DENSITY)
        width, height = map(int, figure.bbox.size)
        if (width, height) != self._recorder.get_canvas_width_height():
            self._recorder, self._kept = Recorder(width, height, figure.dpi), {}

        slow: dict[Any, Callable[[], object]] = {}
        for ax in (ax for ax in figure.axes if ax.name == "rectilinear"):
            slow |= {axis: partial(_axis_state, axis) for axis in (ax.xaxis, ax.yaxis)}
            slow |= {spine: partial(_spine_state, spine) for spine in ax.spines.values()}
        slow |= {key: partial(_legend_state, key) for key in figure.legends if key.get_visible()}
        for artist, state in slow.items():
            artist.draw = partial(self._replay, artist, state)
        try:
            with book_style():
                marks = self._recorder.record(figure.draw)
        finally:
            for artist in slow:
                del artist.draw
        return {
            "size": [GRAIN * width, GRAIN * height],
            "marks": [[piece.name for piece in mark] for mark in marks],
            "pieces": dict(piece for mark in marks for piece in mark),
        }

    def _replay(self, artist: Artist, state: Callable[[], object], recorder: Recorder) -> None:
        now = state()
        if artist not in self._kept or self._kept[artist][0] != now:
            if len(self._kept) > 500:  # a scene may make a new legend for each frame
                self._kept.clear()
            self._kept[artist] = now, recorder.record(partial(type(artist).draw, artist))
        recorder.add(*self._kept[artist][1])


def _axis_state(axis: Axis) -> object:
    """All that shapes the ticks, the grid and the label of one axis."""
    locator, formatter = axis.get_major_locator(), axis.get_major_formatter()
    usual = type(locator) is AutoLocator and type(formatter) is ScalarFormatter
    ticks = None if usual else (places := list(locator()), formatter.format_ticks(places))
    look = axis.get_label_text(), axis.get_scale(), axis.get_tick_params(), axis.get_visible()
    return _panel_state(axis.axes), ticks, look


def _spine_state(spine: Any) -> object:
    look = spine.get_edgecolor(), spine.get_linewidth(), spine.get_visible()
    return _panel_state(spine.axes), look


def _panel_state(ax: Any) -> object:
    return ax.bbox.get_points().tobytes(), ax.viewLim.get_points().tobytes()


def _legend_state(legend: Any) -> object:
    return [text.get_text() for text in legend.get_texts()]
