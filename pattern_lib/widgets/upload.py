"""A form that takes a reader's table from the browser and runs the lab's comparison on it."""

import html
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display

from ..comparison import Comparison, compare
from ..datasets.reader.tables import read_table
from ..figures.vowel_lab import confusion_explorer, error_chart, region_explorer
from .explorer import WIDGET_VIEW, Explorer
from .inputs import family
from .reruns import close_on_rerun
from .screen import asset

MAX_UPLOAD = 10_000_000  # bytes


class FilePicker(anywidget.AnyWidget):
    """Unlike ipywidgets' own, it can say that a file is too large to send."""

    _esm = asset("upload.js")
    limit = traitlets.Int(MAX_UPLOAD).tag(sync=True)


class Upload:
    """Choose a file, name its column of classes, and press Compare. See `comparison` afterwards."""

    def __init__(self) -> None:
        self.comparison: Comparison | None = None
        self.explorers: list[Explorer] = []
        self._file: tuple[str, bytes] | None = None
        # The fields bear the names of read_table's arguments, which its messages use.
        self.fields = {
            "label": ipywidgets.Text(placeholder="the name of the column of classes"),
            "features": ipywidgets.Textarea(placeholder="one on each line; empty for all others"),
            "sheet": ipywidgets.Text(placeholder="its name, if a workbook has several tables"),
            "decimal": ipywidgets.Dropdown(options=[("as found", ""), (".", "."), (",", ",")]),
            "encoding": ipywidgets.Dropdown(options=["utf-8-sig", "cp1252", "utf-16"]),
        }
        for name, widget in self.fields.items():
            widget.description = name
        picker, button = FilePicker(), ipywidgets.Button(description="Compare")
        picker.on_msg(lambda _, file, buffers: self.receive(file["name"], *buffers))
        button.on_click(lambda _: self.run())
        form = ipywidgets.Box([picker, *self.fields.values(), button]).add_class("pl-controls")
        self.report, self._figures = ipywidgets.HTML(), ipywidgets.VBox()
        self.widget = ipywidgets.VBox([form, self.report, self._figures]).add_class("pl-explorer")
        close_on_rerun(self.close)

    def receive(self, name: str, contents: bytes | memoryview | None = None) -> None:
        """Take a file. The browser sends no contents for one that is too large."""
        self._clear()
        self._file = None if contents is None else (name, bytes(contents))
        if contents is None:
            self._say(f"{name} is over {MAX_UPLOAD // 10**6} MB. Give its path to read_table.")
        else:
            self._say(f"{name} has arrived. Name its column of classes, and press Compare.")

    def run(self) -> None:
        """Compare the classifiers on the file, or say what stands in the way."""
        self._clear()
        if self._file is None:
            self._say("Choose a file first.")
            return
        name, contents = self._file
        options: dict[str, Any] = {key: w.value.strip() or None for key, w in self.fields.items()}
        options["label"] = options["label"] or ""
        if options["features"]:
            options["features"] = [
                line for line in options["features"].splitlines() if line.strip()
            ]
        self._say(f"Comparing the classifiers on {name}…")
        try:
            X, y = read_table(contents, name=name, **options)
            self.comparison = compare(X, y, progress=lambda now: self._say(f"Training {now}…"))
            for figure in (error_chart, confusion_explorer, region_explorer):
                self.explorers.append(Explorer(figure(self.comparison)))
        except Exception as error:  # Jupyter would hide it, and the form would seem to hang
            self._say(str(error) or type(error).__name__)
        else:
            features = ", ".join(self.comparison.feature_names)
            self._say(f"{name}: {len(X)} rows. Features: {features}.\n\n{self.comparison}")
            self._figures.children = [explorer.widget for explorer in self.explorers]

    def close(self) -> None:
        """Free the widgets. The comparison can still be read."""
        for widget in list(family(self.widget)):
            widget.close()

    def _clear(self) -> None:
        self._figures.children = []
        for explorer in self.explorers:
            explorer.close()
        self.comparison, self.explorers = None, []

    def _say(self, text: str) -> None:
        # <pre> also keeps MathJax away from a label such as $x_$.
        look = "white-space: pre-wrap; line-height: 1.35; margin: 8px 0"
        self.report.value = f'<pre role="status" style="{look}">{html.escape(text)}</pre>'

    def _ipython_display_(self) -> None:
        # As with an explorer, the caption stands in for the widget while there is no kernel.
        words = "Run this cell in JupyterLab to upload a table."
        fallback = f'<style class="pl-fallback">{asset("fallback.css")}</style>'
        caption = f'<p class="pl-caption">{words}</p>{fallback}'
        display({"text/html": caption, "text/plain": words}, raw=True)
        view = {"model_id": self.widget.model_id, "version_major": 2, "version_minor": 0}
        display({WIDGET_VIEW: view}, raw=True)
