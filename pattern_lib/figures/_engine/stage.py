"""One matplotlib figure that is laid out once, and drawn again and again."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from PIL import Image

from ..style import DENSITY, DPI, WIDTH, book_style
from .frames import Camera, Frame
from .handles import Handle

Update = Callable[..., str | None]


class Stage:
    """Runs a scene: sets it up, and for each setting wipes and redraws what `update` drew."""

    def __init__(self, setup: Callable[[Figure], Update], height: float) -> None:
        with book_style():
            self.figure = Figure(figsize=(WIDTH, height), dpi=DPI * DENSITY, layout="constrained")
            self._canvas: Any = FigureCanvasAgg(self.figure)
            self._update = setup(self.figure)
        if not callable(self._update):
            raise TypeError("a scene's function must end with `return update`")
        self._scenery = {artist for ax in self.panels for artist in contents(ax)}
        self._camera = Camera(self.figure)
        self._labels: list[str] | None = None  # those that the layout has room for
        self._legends: dict[tuple[str, ...], Legend] = {}

    @property
    def panels(self) -> list[Axes]:
        return [ax for ax in self.figure.axes if ax.get_label() != "<colorbar>"]

    @property
    def handles(self) -> list[Handle]:
        return [a for ax in self.panels for a in ax.artists if isinstance(a, Handle)]

    def show(self, values: Mapping[str, Any]) -> str:
        """Replace the last frame with the one for these values, and return its sentence."""
        with book_style():
            for ax in self.panels:
                self._wipe(ax)
            sentence = self._update(**values)
            self.arrange()
        return str(sentence or "")

    def arrange(self) -> None:
        """Gather one legend below the panels, fit everything in, and then hold it all still.

        An invisible artist is left out of the legend, but room is kept for it.
        """
        entries: dict[str, Artist] = {}
        for ax in self.panels:
            if ax.get_legend() is None:
                for artist, label in zip(*ax.get_legend_handles_labels(), strict=True):
                    if label not in entries or not entries[label].get_visible():
                        entries[label] = artist
        if list(entries) != self._labels:
            self._labels = list(entries)
            self._lay_out(entries)
        self._show_legend({label: a for label, a in entries.items() if a.get_visible()})

    def resize(self, width: float, height: float) -> None:
        """Lay the figure out at another size, in inches. Its text keeps its size in points."""
        self.figure.set_size_inches(width, height)
        self._labels = None
        with book_style():
            self.arrange()

    def frame(self) -> Frame:
        """The current picture and its handles, as plain data."""
        picture = self._camera.frame()
        places = [{"name": h.name, "place": h.place.round(5).tolist()} for h in self.handles]
        return picture | {"handles": places}

    def pixels(self, density: float) -> Image.Image:
        """The current picture as Agg draws it, with `density` pixels for each CSS pixel."""
        with book_style():
            self.figure.set_dpi(DPI * density)
            rgba, size = self._canvas.print_to_buffer()
        return Image.frombytes("RGBA", size, rgba)

    def _wipe(self, ax: Axes) -> None:
        for artist in contents(ax):
            if artist not in self._scenery and artist.axes:  # contours take their labels along
                artist.remove()
        ax.containers[:] = [c for c in ax.containers if self._scenery & set(c.get_children())]
        ax.set_prop_cycle(None)

    def _lay_out(self, entries: Mapping[str, Artist]) -> None:
        while self._legends:
            self._legends.popitem()[1].remove()
        self._show_legend(entries)
        for ax in self.panels:
            ax.autoscale_view()
            ax.set_autoscale_on(False)
        self.figure.set_layout_engine("constrained")
        self.figure.get_layout_engine().execute(self.figure)  # type: ignore[union-attr]
        self.figure.set_layout_engine("none")
        if entries and not all(artist.get_visible() for artist in entries.values()):
            self._legends.popitem()[1].remove()  # some of its symbols are blank

    def _show_legend(self, entries: Mapping[str, Artist]) -> None:
        if entries and tuple(entries) not in self._legends:
            self._legends[tuple(entries)] = _legend_below(self.figure, entries)
        for labels, legend in self._legends.items():
            legend.set_visible(labels == tuple(entries))


def contents(ax: Axes) -> list[Artist]:
    """What has been plotted on the axes, in the order in which it was plotted."""
    plotted = {*ax.artists, *ax.collections, *ax.images, *ax.lines, *ax.patches, *ax.texts}
    plotted |= {*ax.tables, *ax.child_axes, ax.get_legend()}  # type: ignore[arg-type]
    return [artist for artist in ax.get_children() if artist in plotted]


def _legend_below(figure: Figure, entries: Mapping[str, Artist]) -> Legend:
    """In as few rows as fit. A guess from the labels' lengths spares most of the tries."""
    characters = sum(len(label) + 7 for label in entries)  # with the symbol and a gap
    rows = math.ceil(characters / (15 * figure.get_figwidth()))
    while True:
        columns = math.ceil(len(entries) / rows)
        legend = figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)
        if columns == 1 or legend.get_window_extent().width < figure.bbox.width:
            return legend
        legend.remove()
        rows += 1
