"""From a key press to new pixels in Chromium, for every explorer of every notebook."""

import math
import tempfile
from pathlib import Path
from statistics import median

from browser.delay import delayed
from browser.lab import jupyterlab

CHAPTERS = Path(__file__).parents[2] / "chapters"
PRESSES = 9
DRAG_MS = 1200
SLIDERS = ".noUi-handle, [type=range]:enabled"

# Notes the time of each key press, and of each animation frame that brings a new picture.
# The painter begins each picture with fillRect, and does not repaint one that has not changed.
STOPWATCH = """() => {
    window.painted = [];
    let due = false;
    function note() {
        if (!due) requestAnimationFrame(() => { due = false; painted.push(performance.now()) });
        due = true;
    }
    const {fillRect} = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillRect = function (...box) {
        fillRect.apply(this, box);
        note();
    };
    document.addEventListener("load", (event) => event.target.tagName === "IMG" && note(), true);
    window.addEventListener("keydown", () => { window.pressed = performance.now() }, true);
    window.sizes = [];
    const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
    kernel._ws.addEventListener("message", ({data}) => sizes.push(data.byteLength ?? data.length));
}"""
NEXT_PICTURE = """async () => {
    while (!painted.length && performance.now() - pressed < 3000)
        await new Promise((resolve) => setTimeout(resolve, 50));
    return painted[0] - pressed;
}"""
TAKE_KEYS = "knob => { knob.focus(); knob.dataset.lmSuppressShortcuts = true }"
FRACTION = """knob => {
    if (knob.options) return knob.selectedIndex / (knob.options.length - 1);
    if (knob.max) return knob.value / knob.max;
    const {ariaValueNow: now, ariaValueMin: low, ariaValueMax: high} = knob;
    return now === null ? 0.5 : (now - low) / (high - low);
}"""
# One move in each animation frame, as a browser reports a hand. Playwright's own moves each wait
# for the page. A handle goes round a loop; a slider goes to and fro, and ignores made-up pointers.
DRAG = """async (knob, ms) => {
    const {x, y, width} = knob.getBoundingClientRect(), start = performance.now();
    let step = Math.ceil(knob.max / 60);
    painted.length = sizes.length = 0;
    for (let turn = 0; performance.now() < start + ms; turn += 0.3) {
        if (knob.max) {
            if (+knob.value + step > knob.max || +knob.value + step < 0) step = -step;
            knob.value = +knob.value + step;
            knob.dispatchEvent(new Event("input"));
        } else {
            const clientX = x + width / 2 + 50 * Math.sin(turn);
            const clientY = y + width / 2 + 50 * Math.sin(turn + 1);
            knob.dispatchEvent(new PointerEvent("pointermove", {pointerId: 1, clientX, clientY}));
        }
        await new Promise(requestAnimationFrame);
    }
    const bytes = sizes.reduce((sum, size) => sum + size, 0);
    return [1000 * painted.length / (performance.now() - start), bytes / painted.length / 1000];
}"""


def show(notebook, code):
    """Run code in the notebook's second cell, and return that cell's output area."""
    notebook.page.evaluate(
        """code => {
            const cells = jupyterapp.shell.currentWidget.content;
            cells.activeCellIndex = 1;
            cells.activeCell.model.sharedModel.setSource(code);
        }""",
        code,
    )
    notebook.command("notebook:run-cell")
    return notebook.page.locator(".jp-CodeCell").nth(1).locator(".jp-Cell-outputArea")


def knobs_of(output):
    """The sliders; or else a handle; or else the last menu."""
    output.locator(".pl-live canvas:visible, .widget-output img").first.wait_for()
    output.page.wait_for_timeout(500)
    sliders, handles, menus = (output.locator(k).all() for k in (SLIDERS, ".pl-handle", "select"))
    return sliders or handles[:1] or menus[-1:]


def latency(output):
    """Median milliseconds. The knobs take turns, each moving on to values not yet seen."""
    page, knobs, times = output.page, knobs_of(output), []
    keys = ["ArrowLeft" if knob.evaluate(FRACTION) > 0.5 else "ArrowRight" for knob in knobs]
    for press in range(PRESSES):
        turn = press % len(knobs)
        if (knobs[turn].evaluate(FRACTION), keys[turn]) in [(0, "ArrowLeft"), (1, "ArrowRight")]:
            keys[turn] = "ArrowRight" if keys[turn] == "ArrowLeft" else "ArrowLeft"
        knobs[turn].evaluate(TAKE_KEYS)
        page.wait_for_timeout(100)
        page.evaluate("painted.length = 0")
        page.keyboard.press(keys[turn])
        page.wait_for_timeout(60)  # so that Playwright keeps off the cores meanwhile
        times.append(page.evaluate(NEXT_PICTURE))
    # Two settings can give the same picture, and then none is painted.
    return median(ms for ms in times if not math.isnan(ms))


def drag(output, kind):
    """Pictures a second, and kB for each, while the first knob of a kind is dragged."""
    if not (knobs := output.locator(kind).all()):
        return math.nan, math.nan
    knobs[0].hover(force=True)
    if kind != SLIDERS:
        output.page.mouse.down()
    measured = knobs[0].evaluate(DRAG, DRAG_MS)
    output.page.mouse.up()
    output.page.wait_for_timeout(150)
    return measured


def measure(lab, chapter, beside_interact=True):
    setup = (
        f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\n"
        f"import explorer_designs as _designs\n_found = _designs.explorers_of({str(chapter)!r})"
    )
    with lab.open(lab.write(setup, ""), width=1400, height=1100, density=2) as notebook:
        notebook.run_all()
        notebook.page.evaluate(STOPWATCH)
        listing = show(notebook, "print('found', *(s.setup.__name__ for s, _ in _found))")
        for index, name in enumerate(listing.get_by_text("found").inner_text().split()[1:]):
            output = show(notebook, f"_designs.with_pattern_lib(*_found[{index}])")
            row = {"name": f"{chapter.name[:2]} {name}", "ms": latency(output)}
            row["handle"], by_handle = drag(output, ".pl-handle")
            row["slider"], by_slider = drag(output, SLIDERS)
            row["kB"] = by_slider if math.isnan(by_handle) else by_handle
            if beside_interact:
                output = show(notebook, f"_designs.with_interact(*_found[{index}])")
                row["interact"] = latency(output)
                row["gain"] = row["interact"] / row["ms"]
            yield row


COLUMNS = {
    "ms": ("Key press to pixels, ms", max),
    "interact": ("`interact`, ms", max),
    "gain": ("Times as quick", min),
    "handle": ("Pictures a second, handle", min),
    "slider": ("Pictures a second, slider", min),
    "kB": ("kB a picture", max),
}


def table(rows):
    """Print each row as it is measured, and then the median and the worst."""

    def line(name, values):
        cells = ("" if math.isnan(v) else f"{v:.{1 if v < 10 else 0}f}" for v in values)
        print("|", " | ".join([name, *cells]), "|", flush=True)

    print("| Explorer |", " | ".join(title for title, _ in COLUMNS.values()), "|")
    print("|---|" + "--:|" * len(COLUMNS))
    seen = {key: [] for key in COLUMNS}
    for row in rows:
        line(row["name"], [row.get(key, math.nan) for key in COLUMNS])
        for key in COLUMNS:
            seen[key] += [] if math.isnan(row.get(key, math.nan)) else [row[key]]
    line("Median", [median(values or [math.nan]) for values in seen.values()])
    line("Worst", [COLUMNS[key][1](values or [math.nan]) for key, values in seen.items()])


def run(pattern="*"):
    chapters = sorted(CHAPTERS.glob(f"{pattern}.ipynb"))
    with tempfile.TemporaryDirectory() as folder, jupyterlab(folder) as lab:
        table(row for chapter in chapters for row in measure(lab, chapter))
        print("\nWith 50 ms of delay each way, as on a distant server:\n")
        with delayed(lab, 0.05) as distant:
            table(row for chapter in chapters[:2] for row in measure(distant, chapter))
