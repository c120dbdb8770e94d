"""Pictures that need no kernel: in a saved notebook, on GitHub, or in a file."""

import base64
import html
import io
import textwrap
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ..style import DENSITY, DPI, book_style, plain
from .fingerprint import MIME_TYPE, fingerprint
from .stage import Stage


@dataclass(frozen=True)
class Still:
    """One frame of a figure, its description, and a sentence to go below it."""

    stage: Stage
    alt: str
    sentence: str = ""

    @property
    def figure(self) -> Figure:
        return self.stage.figure

    def save(
        self,
        path: str | Path,
        size: tuple[float, float] | None = None,
        dpi: float = DPI * DENSITY,
        sentence: bool = False,
    ) -> None:
        """Write the picture in the format that the name ends in, such as .png, .pdf or .svg.

        `size` is the width and height in inches. Text keeps its size in points, so a slide wants a
        small size and a high `dpi`. With `sentence`, the sentence goes under the figure.
        """
        usual = tuple(self.figure.get_size_inches())
        if size is not None and not (np.shape(size) == (2,) and 2 <= min(size) <= max(size) <= 60):
            raise ValueError(f"size must be a width and a height of 2 to 60 inches, not {size}")
        width, height = usual if size is None else size
        if not 10 <= dpi <= 16_000 / max(width, height):
            raise ValueError(
                f"dpi must be from 10 to {16_000 // max(width, height):.0f}, not {dpi}"
            )
        lines = (
            textwrap.wrap(self.sentence.replace(" = ", "\xa0=\xa0"), int(width * 12))
            if sentence
            else []
        )
        foot = 0.19 * len(lines) + 0.1 if lines else 0.0  # inches
        if size is not None and (height := height - foot) < 1:
            raise ValueError(f"a size of {size} leaves no room for the figure above its sentence")

        described = {"Title": self.alt, "Keywords": fingerprint(self.figure)}
        # With no date in it, a PDF changes only when its figure does.
        metadata = {".png": described, ".pdf": described | {"CreationDate": None}}
        with book_style(), ExitStack() as undo:
            if size is not None:
                undo.callback(self.stage.resize, *usual)
                self.stage.resize(width, height)
            words = self.figure.text(0.5, 0, plain("\n".join(lines)), ha="center", va="top")
            undo.callback(words.remove)
            page = Bbox.from_bounds(0, -foot, width + 1e-9, height + foot + 1e-9)
            details = metadata.get(Path(path).suffix)
            self.figure.savefig(path, dpi=dpi, bbox_inches=page, metadata=details)

    def show(self, extra_html: str = "") -> None:
        """Display the picture and then its sentence, as two outputs of the running cell."""
        png = io.BytesIO()
        self.stage.pixels(DENSITY).convert("RGB").save(png, "png", compress_level=3)
        picture = {
            "image/png": base64.b64encode(png.getvalue()).decode(),
            "text/plain": self.alt,
            MIME_TYPE: fingerprint(self.figure),
        }
        details = {"image/png": {"width": round(self.figure.get_figwidth() * DPI), "alt": self.alt}}
        display(picture, metadata=details, raw=True)
        if self.sentence or extra_html:
            caption = f'<p class="pl-caption">{html.escape(self.sentence)}</p>{extra_html}'
            display({"text/html": caption, "text/plain": self.sentence}, raw=True)

    def _ipython_display_(self) -> None:
        self.show()


@contextmanager
def picture(alt: str, height: float = 3.2, **subplots: Any) -> Iterator[Any]:
    """Plot in the book's style: ``with picture("What it shows") as ax: ax.plot(x, y)``.

    Further arguments, such as ``ncols=2``, go to matplotlib's `subplots`.
    """
    stage = Stage(lambda figure: lambda: None, height)
    with book_style():
        yield stage.figure.subplots(**subplots)
        stage.arrange()
    Still(stage, alt).show()
