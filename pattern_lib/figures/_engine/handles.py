"""Places in a figure that a reader can move, by pointer or by arrow keys."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Transform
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
        return self._within_axes(self._to_figure.transform(self.point))

    def moved_to(self, place: ArrayLike) -> dict[str, Any]:
        """The values that change when the ring is dragged to a place in the figure."""
        x, y = self._to_figure.inverted().transform(self._within_axes(place))
        return self._move(float(x), float(y))

    @property
    def _to_figure(self) -> Transform:
        """Made afresh each time, because it holds the pixel density of the moment."""
        return self._ax.transData - self._ax.figure.transFigure

    def _within_axes(self, place: ArrayLike) -> FloatArray:
        box = self._ax.get_position()
        inside: FloatArray = np.clip(np.asarray(place, dtype=float), box.min, box.max)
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
        moved[row] = x, y
        return {control: moved.reshape(current.shape)}

    for row, point in enumerate(rows):
        name = names[row] if names else f"{control} {row + 1}" if len(rows) > 1 else control
        handle(ax, point, name, partial(move, row))
