"""From a key press to new pixels in Chromium, for every explorer of every notebook."""

import importlib.util
import math
import tempfile
import time
from pathlib import Path
from statistics import median

from browser.lab import jupyterlab

CHAPTERS = Path(__file__).parents[2] / "chapters"
WITH_IPYMPL = ["figure_2_1", "figure_2_4", "figure_2_5"]
PRESSES = 9
KNOBS = ".noUi-handle", ".pl-handle", "select"

# Notes the time of each key press, and of the first animation frame after each new picture.
STOPWATCH = """() => {
    window.painted = [];
    const note = () => requestAnimationFrame(() => painted.push(performance.now()));
    for (const [{prototype}, name] of [
        [CanvasRenderingContext2D, "drawImage"],
        [ImageBitmapRenderingContext, "transferFromImageBitmap"],
    ]) {
        const paint = prototype[name];
        prototype[name] = function (...parts) {
            paint.apply(this, parts);
            note();
        };
    }
    document.addEventListener("load", (event) => event.target.tagName === "IMG" && note(), true);
    window.addEventListener("keydown", () => { window.pressed = performance.now() }, true);
}"""
NEXT_PICTURE = """async () => {
    while (!painted.length && performance.now() - pressed < 3000)
        await new Promise((resolve) => setTimeout(resolve, 25));
    return painted[0] - pressed;
}"""
TAKE_KEYS = "knob => { knob.focus(); knob.dataset.lmSuppressShortcuts = true }"
FRACTION = """knob => {
    if (knob.options) return knob.selectedIndex / (knob.options.length - 1);
    const {ariaValueNow: now, ariaValueMin: low, ariaValueMax: high} = knob;
    return now === null ? 0.5 : (now - low) / (high - low);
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
    output.locator("canvas:visible, .widget-output img").first.wait_for()
    output.page.wait_for_timeout(700)
    sliders, handles, menus = (output.locator(kind).all() for kind in KNOBS)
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
        page.wait_for_timeout(150)
        page.evaluate("painted.length = 0")
        page.keyboard.press(keys[turn])
        times.append(page.evaluate(NEXT_PICTURE))
    # Two classifiers can give the same picture, and then none is sent.
    return median(ms for ms in times if not math.isnan(ms))


def frame_rate(output, seconds=1.5):
    """Frames a second while a handle, or else the first slider, is dragged to and fro."""
    page = output.page
    if not (knobs := output.locator(".pl-handle").all() or output.locator(".noUi-handle").all()):
        return ""
    knob = knobs[0]
    knob.hover()
    box, start, moves = knob.bounding_box(), time.perf_counter(), 0
    page.mouse.down()
    page.evaluate("painted.length = 0")
    while time.perf_counter() < start + seconds:
        moves += 1
        page.mouse.move(box["x"] + 12 * abs(moves % 20 - 10) - 50, box["y"] + 8 + moves % 7)
    frames = page.evaluate("painted.length")
    page.mouse.up()
    return round(frames / seconds)


def measure(lab, chapter):
    setup = (
        f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\n"
        f"import explorer_designs as _designs\n_found = _designs.explorers_of({str(chapter)!r})"
    )
    with lab.open(lab.write(setup, ""), height=1100, density=2) as notebook:
        notebook.run_all()
        notebook.page.evaluate(STOPWATCH)
        listing = show(notebook, "print('found', *(s.setup.__name__ for s, _ in _found))")
        for index, name in enumerate(listing.get_by_text("found").inner_text().split()[1:]):
            output = show(notebook, f"_designs.with_pattern_lib(*_found[{index}])")
            ours, frames = latency(output), frame_rate(output)
            interact = latency(show(notebook, f"_designs.with_interact(*_found[{index}])"))
            ipympl = None
            if name in WITH_IPYMPL and importlib.util.find_spec("ipympl"):
                ipympl = latency(show(notebook, f"_designs.with_ipympl(*_found[{index}])"))
            yield name, ours, frames, interact, ipympl


def run(pattern="*"):
    print("| Notebook | Explorer | ms | Frames a second | `interact`, ms | ipympl, ms |")
    print("|---|---|--:|--:|--:|--:|")
    gains = []
    with tempfile.TemporaryDirectory() as folder, jupyterlab(folder) as lab:
        for chapter in sorted(CHAPTERS.glob(f"{pattern}.ipynb")):
            for name, ours, frames, *peers in measure(lab, chapter):
                gains.append(peers[0] / ours)
                beside = " | ".join(f"{ms:.0f} ({ms / ours:.1f}×)" if ms else "" for ms in peers)
                row = f"| {chapter.name[:2]} | {name} | {ours:.0f} | {frames} | {beside} |"
                print(row, flush=True)
    print(f"\nBeside `interact`: {median(gains):.1f}× in the median, {min(gains):.1f}× at worst.")
    if not importlib.util.find_spec("ipympl"):
        print("ipympl is not installed.")
