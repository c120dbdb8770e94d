"""One matplotlib figure that is drawn again and again, without redrawing its axes and legend."""

from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from PIL import Image

from ..style import DPI, WIDTH, book_style
from .handles import Handle

Update = Callable[..., str | None]


class Stage:
    """Runs a scene. Ticks, axis labels and the legend are most of the cost of a figure, so
    they are kept as a backdrop, and drawn afresh only when one of them changes."""

    def __init__(self, setup: Callable[[Figure], Update], height: float) -> None:
        with book_style():
            self.figure = Figure(figsize=(WIDTH, height), dpi=DPI, layout="constrained")
            self._canvas = FigureCanvasAgg(self.figure)
            self._update = setup(self.figure)
        if not callable(self._update):
            raise TypeError("a scene's function must end with `return update`")
        self._scenery = {artist for ax in self.panels for artist in contents(ax)}
        self._legend: Legend | None = None
        self._legend_labels: list[str] | None = None
        self._backdrop: Any = None
        self._backdrop_key: object = None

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
        """Gather one legend below the panels, fit everything in, and then hold it all still."""
        entries: dict[str, Artist] = {}
        for ax in self.panels:
            if ax.get_legend() is None:
                for artist, label in zip(*ax.get_legend_handles_labels(), strict=True):
                    entries.setdefault(label, artist)
        if list(entries) == self._legend_labels:
            return
        self._legend_labels = list(entries)
        if self._legend:
            self._legend.remove()
        self._legend = _legend_below(self.figure, entries) if entries else None
        for ax in self.panels:
            ax.autoscale_view()
            ax.set_autoscale_on(False)
        self.figure.set_layout_engine("constrained")
        self.figure.get_layout_engine().execute(self.figure)  # type: ignore[union-attr]
        self.figure.set_layout_engine("none")

    def pixels(self, density: float) -> Image.Image:
        """The current frame, with `density` pixels for each CSS pixel, until the next is drawn."""
        with book_style():
            self.figure.set_dpi(DPI * density)
            actors = [
                artist
                for ax in self.panels
                if ax.get_visible()
                for artist in sorted(_foreground(ax), key=Artist.get_zorder)
            ]
            key = density, self._legend, [_axes_state(ax) for ax in self.figure.axes]
            if key != self._backdrop_key:
                self._paint_backdrop(actors)
                self._backdrop_key = key
            renderer = self._canvas.get_renderer()  # type: ignore[no-untyped-call]
            renderer.restore_region(self._backdrop)
            for artist in actors:
                artist.draw(renderer)
        size = int(renderer.width), int(renderer.height)
        return Image.frombuffer("RGBX", size, renderer.buffer_rgba(), "raw", "RGBX", 0, 1)

    def _wipe(self, ax: Axes) -> None:
        for artist in contents(ax):
            if artist not in self._scenery:
                artist.remove()
        ax.containers[:] = [c for c in ax.containers if self._scenery & set(c.get_children())]
        ax.set_prop_cycle(None)

    def _paint_backdrop(self, actors: list[Artist]) -> None:
        for artist in actors:
            artist.set_animated(True)  # matplotlib then leaves it out
        self._canvas.draw()  # type: ignore[no-untyped-call]
        self._backdrop = self._canvas.copy_from_bbox(self.figure.bbox)  # type: ignore[no-untyped-call]
        for artist in actors:
            artist.set_animated(False)


def contents(ax: Axes) -> list[Artist]:
    """What has been plotted on the axes, in the order in which it was plotted."""
    plotted = {*ax.artists, *ax.collections, *ax.images, *ax.lines, *ax.patches, *ax.texts}
    plotted |= {*ax.tables, *ax.child_axes, ax.get_legend()}  # type: ignore[arg-type]
    return [artist for artist in ax.get_children() if artist in plotted]


def _foreground(ax: Axes) -> list[Artist]:
    return [*contents(ax), *(ax.spines.values() if ax.axison else ()), ax.title]


def _axes_state(ax: Axes) -> object:
    """All that shapes the backdrop of one panel."""
    ticks = [
        (axis.get_label_text(), axis.get_scale(), labels)
        for axis in (ax.xaxis, ax.yaxis)
        for labels in [axis.get_major_formatter().format_ticks(list(axis.get_majorticklocs()))]
    ]
    titles = ax.get_title("left"), ax.get_title("right")
    return ax.viewLim.bounds, ticks, titles, ax.axison, ax.get_visible()


def _legend_below(figure: Figure, entries: Mapping[str, Artist]) -> Legend:
    widths = [len(label) + 7 for label in entries]  # in characters, with the symbol and a gap
    room = 105
    columns = len(widths) if sum(widths) <= room else max(room // max(widths), 1)
    return figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)
