"""A form that takes a reader's table from the browser and runs the lab's comparison on it."""

import html
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display

from ..comparison import Comparison, compare
from ..datasets.reader.cells import Refusal, tidy
from ..datasets.reader.samples import column_names, samples
from ..datasets.reader.sheets import Sheet, open_sheet
from ..datasets.screening import CASE_NUMBER
from ..figures.vowel_lab import confusion_explorer, error_chart, region_explorer
from .explorer import WIDGET_VIEW, Explorer
from .reruns import close_on_rerun, family
from .screen import asset

MAX_UPLOAD = 10_000_000  # bytes
ROWS_SHOWN, COLUMNS_SHOWN = 5, 100
DROP = "leave out incomplete rows"
ENCODINGS = {"UTF-8": "utf-8-sig", "Western (Windows)": "cp1252", "UTF-16": "utf-16"}

# The reader's remedies are arguments. Here they are things to click.
REMEDIES = {
    "incomplete": f"tick “{DROP}”",
    "exclude": "untick {}",
    "header": "change the tick at “first row holds names”",
    "decimal": "choose the decimal mark",
    "encoding": "choose another encoding",
}


class FilePicker(anywidget.AnyWidget):
    """Unlike ipywidgets' own, it can say that a file is too large to send."""

    _esm, _css = asset("upload.js"), asset("screen.css") + asset("upload.css")
    limit = traitlets.Int(MAX_UPLOAD).tag(sync=True)


class Ticks(anywidget.AnyWidget):
    """A box to tick for each name."""

    _esm = asset("upload.js")
    names = traitlets.List(traitlets.Unicode()).tag(sync=True)
    value = traitlets.List(traitlets.Unicode()).tag(sync=True)


class Upload:
    """Choose a file, pick its column of classes, and press Compare. See `comparison` afterwards."""

    def __init__(self) -> None:
        self.comparison: Comparison | None = None
        self.explorers: list[Explorer] = []
        self._name, self._contents, self._busy = "", b"", False
        self._table: Sheet | None = None
        self._doubts: dict[str, str] = {}  # why a column was not ticked at first
        marks = {"as found": "", "point: 1.5": ".", "comma: 1,5": ","}
        self.fields = {
            "sheet": ipywidgets.Dropdown(description="sheet"),
            "encoding": ipywidgets.Dropdown(description="encoding", options=ENCODINGS),
            "decimal": ipywidgets.Dropdown(description="decimal mark", options=marks),
            "header": ipywidgets.Checkbox(description="first row holds names", indent=False),
            "label": ipywidgets.Dropdown(description="class column"),
            "features": Ticks(),
            "incomplete": ipywidgets.Checkbox(description=DROP, indent=False),
        }
        for key, widget in self.fields.items():
            widget.observe(lambda _, key=key: self._on_change(key), "value")
        picker = FilePicker()
        picker.on_msg(lambda _, file, buffers: self.receive(file["name"], *buffers))
        button = ipywidgets.Button(description="Compare", button_style="primary")
        button.on_click(lambda _: self.run())
        self.preview, self.report = ipywidgets.HTML(), ipywidgets.HTML()
        *reading, label, features, drop = self.fields.values()
        rows = _row(*reading), self.preview, _row(label), features, _row(drop, button)
        self._form, self._figures = ipywidgets.VBox(rows), ipywidgets.VBox()
        _show(self._form, False)
        self.widget = ipywidgets.VBox([picker, self._form, self.report, self._figures])
        self.widget.add_class("pl-explorer").add_class("pl-upload")
        close_on_rerun(self.close)

    def receive(self, name: str, contents: bytes | memoryview | None = None) -> None:
        """Start afresh with a file. The browser sends no contents for one that is too large."""
        with self._working():
            self._name, self._contents = name, bytes(contents or b"")
            self.fields["sheet"].options = []
            start = {"encoding": "utf-8-sig", "decimal": "", "incomplete": False}
            for key, value in start.items():
                self.fields[key].value = value
            self._forget_table()
            _show(self._form, contents is not None)
            _show(self.fields["sheet"], False)
            if contents is None:
                raise Refusal(
                    f"the form takes up to {MAX_UPLOAD // 10**6} MB; read_table takes more"
                )
            self._guess_header()
            self._list_columns()

    def run(self) -> None:
        """Compare the classifiers on the file, or say what stands in the way."""
        with self._working():
            if self._table is None or self.fields["label"].value is None:
                self._list_columns() if self._contents else self._say("Choose a file first.")
                return
            ticked = self.fields["features"].value
            X, y = self._samples(ticked, [], self.fields["incomplete"].value)
            notes = [*self._left_out(), *X.attrs["notes"]]
            X.attrs = {"notes": notes, "features": list(self._doubts)}
            comparison = compare(X, y, progress=lambda now: self._say(f"Training {now}…"))
            for figure in (error_chart, confusion_explorer, region_explorer):
                self.explorers.append(Explorer(figure(comparison)))
            self.comparison, features = comparison, ", ".join(comparison.feature_names)
            self._say(f"{self._name}: {len(X)} rows. Features: {features}.\n\n{comparison}", "")
            self._figures.children = [explorer.widget for explorer in self.explorers]

    def close(self) -> None:
        """Free the widgets. The comparison can still be read."""
        for widget in list(family(self.widget)):
            widget.close()

    @contextmanager
    def _working(self) -> Iterator[None]:
        """Drop the last results, and report what goes wrong: Jupyter would hide it."""
        self._busy = True
        try:
            self._figures.children = []
            for explorer in self.explorers:
                explorer.close()
            self.comparison, self.explorers = None, []
            yield
        except BaseException as error:
            self._say(self._explain(error))
        finally:
            self._busy = False

    def _explain(self, error: BaseException) -> str:
        # Compiled code passes an interrupt on as the cause of another error.
        if any(isinstance(e, KeyboardInterrupt) for e in (error, error.__cause__)):
            return "Stopped. Press Compare to start again."
        if not isinstance(error, Refusal):
            return f"{self._name}: {str(error) or type(error).__name__}."
        columns = ", ".join(f"“{name}”" for name in error.remedies.get("exclude", ()))
        ways = ", or ".join(REMEDIES[key].format(columns) for key in error.remedies)
        return f"{self._name}: {error.cause}." + f"\nTo go on, {ways}." * bool(ways)

    def _on_change(self, key: str) -> None:
        if self._busy:
            return
        with self._working():
            if key in ("sheet", "encoding"):
                self._guess_header()
            if key in ("sheet", "encoding", "header") or self.fields["label"].value is None:
                self._list_columns()
            elif key in ("label", "decimal"):
                self._tick_features()
            else:
                self._say("\n".join([*self._left_out(), "Press Compare."]))

    def _open(self, label: int | None) -> Sheet:
        header, sheet, decimal, encoding = (
            self.fields[key].value for key in ("header", "sheet", "decimal", "encoding")
        )
        try:
            return open_sheet(self._contents, label, header, sheet, decimal or None, encoding)
        except Refusal as refusal:
            if "sheet" not in refusal.remedies:
                raise
            self._offer_sheets([refusal.remedies["sheet"]])
            return self._open(label)

    def _samples(self, features: list[str] | None, exclude: list[str], drop: bool) -> Any:
        assert self._table is not None
        return samples(self._table, self.fields["label"].value, features, exclude, drop)

    def _guess_header(self) -> None:
        """The preview shows the guess, and one tick changes it."""
        self.fields["header"].value = True
        try:
            self._open(-1)
        except Refusal as refusal:
            self.fields["header"].value = "header" not in refusal.remedies

    def _offer_sheets(self, names: Sequence[str]) -> None:
        self.fields["sheet"].options = names
        self.fields["sheet"].index = 0

    def _forget_table(self) -> None:
        self._table, self._doubts, self.preview.value = None, {}, ""
        self.fields["label"].options = []
        self.fields["features"].names = self.fields["features"].value = []

    def _list_columns(self) -> None:
        self._forget_table()
        self._say(f"Reading {self._name}…")
        table = self._open(None)
        if len(self.fields["sheet"].options) < len(table.sheets):
            self._offer_sheets(table.sheets)
        _show(self.fields["sheet"], len(table.sheets) > 1)
        _show(self.fields["encoding"], not table.sheets)
        places = column_names(table)
        self.preview.value = _first_rows(table, places)
        self.fields["label"].options = [("choose…", None), *places.items()]
        self.fields["label"].index = 0
        self._say(f"{self._name} has arrived. Pick the column that holds the class.")

    def _tick_features(self) -> None:
        """Tick the columns that `read_table` would use, once it had been told what to exclude."""
        label, ticks = self.fields["label"].value, self.fields["features"]
        self._table, self._doubts = self._open(label), {}
        ticks.names = [name for name, j in column_names(self._table).items() if j != label]
        try:
            self._doubt_features()
        finally:
            ticks.value = [name for name in ticks.names if name not in self._doubts]
        self._say("\n".join([*self._left_out(), "Check the features, and press Compare."]))

    def _doubt_features(self) -> None:
        try:
            self._doubts |= self._samples(None, list(self._doubts), drop=True)[0].attrs["unused"]
        except Refusal as refusal:
            if "features" in refusal.remedies:
                self._doubts |= dict.fromkeys(refusal.remedies["features"], CASE_NUMBER)
            elif "exclude" in refusal.remedies:
                why = "not all its cells are plain numbers"
                self._doubts = dict.fromkeys(refusal.remedies["exclude"], why)
                self._doubt_features()
            else:
                raise

    def _left_out(self) -> list[str]:
        ticked = self.fields["features"].value
        return [f"Left out “{n}”: {why}." for n, why in self._doubts.items() if n not in ticked]

    def _say(self, text: str, look: str = "pl-words") -> None:
        # <pre> also keeps MathJax away from a label such as $x_$.
        self.report.value = f'<pre role="status" class="{look}">{html.escape(text)}</pre>'

    def _ipython_display_(self) -> None:
        # As with an explorer, the caption stands in for the widget while there is no kernel.
        words = "Run this cell in JupyterLab to upload a table."
        fallback = f'<style class="pl-fallback">{asset("fallback.css")}</style>'
        caption = f'<p class="pl-caption">{words}</p>{fallback}'
        display({"text/html": caption, "text/plain": words}, raw=True)
        view = {"model_id": self.widget.model_id, "version_major": 2, "version_minor": 0}
        display({WIDGET_VIEW: view}, raw=True)


def _row(*widgets: ipywidgets.Widget) -> ipywidgets.Widget:
    return ipywidgets.Box(widgets).add_class("pl-controls")


def _show(widget: ipywidgets.Widget, shown: bool) -> None:
    widget.layout.display = None if shown else "none"


def _first_rows(table: Sheet, places: dict[str, int]) -> str:
    def row(tag: str, cells: Any) -> str:
        texts = (html.escape(tidy(cell)[:30]) for cell in list(cells)[:COLUMNS_SHOWN])
        return "<tr>" + "".join(f"<{tag}><code>{text}</code></{tag}>" for text in texts) + "</tr>"

    rows = zip(*(table.columns[j][:100] for j in places.values()), strict=True)
    filled = [cells for cells in rows if any(map(tidy, cells))][:ROWS_SHOWN]
    body = row("th", places) + "".join(row("td", cells) for cells in filled)
    return f'<div class="pl-rows"><table>{body}</table></div>'
