"""Places in a figure that a reader can move, by pointer or by arrow keys."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from numpy.typing import ArrayLike

from ..._engine.checks import FloatArray

Move = Callable[[float, float], dict[str, Any]]


class Handle(Artist):
    """Draws nothing: an explorer shows a ring here, and asks `move` what a drag changes."""

    def __init__(self, ax: Axes, point: ArrayLike, name: str, move: Move) -> None:
        super().__init__()
        self.point, self.name, self._move = np.asarray(point, dtype=float), name, move
        self._ax = ax

    @property
    def place(self) -> FloatArray:
        """Where the ring is, in fractions of the figure from its lower left corner."""
        pixels = self._ax.transData.transform(self.point)
        return self._within_axes(pixels) / self._ax.figure.bbox.size

    def moved_to(self, place: ArrayLike) -> dict[str, Any]:
        """The values that change when the ring is dragged to a place in the figure."""
        pixels = self._within_axes(np.multiply(self._ax.figure.bbox.size, place))
        x, y = self._ax.transData.inverted().transform(pixels)
        return self._move(float(x), float(y))

    def _within_axes(self, pixels: FloatArray) -> FloatArray:
        inside: FloatArray = np.clip(np.nan_to_num(pixels), *self._ax.bbox.get_points())
        return inside


def handle(ax: Axes, point: ArrayLike, name: str, move: Move) -> None:
    """Let the reader drag `point`. ``move(x, y)`` returns the new values, as {"w0": …}."""
    ax.add_artist(Handle(ax, point, name, move))


def draggable(ax: Axes, control: str, points: ArrayLike, names: Sequence[str] = ()) -> None:
    """Put a handle on each of the `points`, the value of the Points control of that name."""
    current = np.asarray(points, dtype=float)
    rows = current.reshape(-1, 2)

    def move(row: int, x: float, y: float) -> dict[str, Any]:
        moved = rows.copy()
        moved[row] = _rounded(x, ax.xaxis), _rounded(y, ax.yaxis)
        return {control: moved.reshape(current.shape)}

    for row, point in enumerate(rows):
        name = names[row] if names else f"{control} {row + 1}" if len(rows) > 1 else control
        handle(ax, point, name, partial(move, row))


def _rounded(value: float, axis: Axis) -> float:
    """To a pixel or so. A sentence can then give the very number that it calculates with."""
    if axis.get_scale() != "linear":
        return float(f"{value:.3g}")
    return round(value, int(np.ceil(np.log10(200 / np.ptp(axis.get_view_interval())))))
