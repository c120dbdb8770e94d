"""Pictures that need no kernel: in a saved notebook, on GitHub, or in a file."""

import base64
import html
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure

from ..style import DENSITY, DPI, WIDTH, book_style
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

    def save(self, path: str | Path) -> None:
        """Write the picture in the format that the name ends in, such as .png, .pdf or .svg."""
        described = {"Title": self.alt, "Keywords": fingerprint(self.figure)}
        # With no date in it, a PDF changes only when its figure does.
        metadata = {".png": described, ".pdf": described | {"CreationDate": None}}
        with book_style():
            self.figure.savefig(path, dpi=DPI * DENSITY, metadata=metadata.get(Path(path).suffix))

    def show(self, extra_html: str = "") -> None:
        """Display the picture and then its sentence, as two outputs of the running cell."""
        png = io.BytesIO()
        self.stage.pixels(DENSITY).convert("RGB").save(png, "png", compress_level=3)
        picture = {
            "image/png": base64.b64encode(png.getvalue()).decode(),
            "text/plain": self.alt,
            MIME_TYPE: fingerprint(self.figure),
        }
        details = {"image/png": {"width": round(WIDTH * DPI), "alt": self.alt}}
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
