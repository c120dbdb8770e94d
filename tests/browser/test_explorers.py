"""The explorers as a reader meets them: in JupyterLab, in a real browser."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from browser.lab import BROWSER, jupyterlab
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(not BROWSER, reason="the browser tests need chromium on the PATH")

CHAPTER = Path(__file__).parents[2] / "chapters" / "01_decision_regions.ipynb"
PALE_BLUE, PALE_ORANGE = (219, 235, 244), (249, 232, 219)
SLOW_SCENE = """
import time
from pattern_lib.figures import Player, Points, Slider, draggable, draw, scene
from pattern_lib.widgets import explore

@scene(a=Slider("divisor", 0, 1, value=1, step=1), t=Player("time", 0, 3, 0, 1), p=Points([0, 0]))
def slow(figure):
    ax, frames = draw.plane(figure.subplots(), (-1, 1), (-1, 1)), []
    def update(a, t, p):
        time.sleep(0.3)
        frames.append(1 / a)
        draggable(ax, "p", p)
        return f"<b>x</b> = {p[0]:.2f}, t = {t}, frame {len(frames)}"
    return update
explore(slow)
"""
CHOICES = """
from pattern_lib.figures import Menu, Switch, scene
from pattern_lib.widgets import explore

@scene(kind=Menu("kind", ["this", "that"], "this"), on=Switch("on"))
def choices(figure):
    return lambda kind, on: f"{kind} {on}"
explore(choices)
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


def share(pixels, colour):
    return np.mean(np.abs(pixels - colour).max(axis=-1) <= 3)


def test_run_slide_drag_reset_save_and_reopen(lab):
    shutil.copy(CHAPTER, lab.folder)
    with lab.open(CHAPTER.name) as notebook:
        pictures = notebook.page.locator(".jp-RenderedImage img:visible")
        expect(pictures).to_have_count(5)
        notebook.run_all()
        geometry = notebook.explorer(1)
        expect(pictures).to_have_count(2)  # the three explorers have replaced their pictures
        before = geometry.pixels()

        geometry.drag(geometry.slider("w₀"), 300, 0)
        expect(geometry.sentence).to_contain_text("D₀ = 4.00")
        after = geometry.pixels()
        assert share(after, PALE_BLUE) > share(before, PALE_BLUE) + 0.2
        assert share(after, PALE_ORANGE) < share(before, PALE_ORANGE) - 0.2

        geometry.drag(geometry.handle("z"), -600, 300)
        expect(geometry.sentence).to_contain_text("z = (−4.00, −2.50)")
        geometry.handle("z").press("ArrowUp")
        expect(geometry.sentence).to_contain_text("z = (−4.00, −2.43)")
        expect(geometry.handle("z")).to_be_focused()

        geometry.root.get_by_role("button", name="Reset").click()
        expect(geometry.sentence).to_contain_text("d(z) = 15.00")
        assert np.mean(geometry.pixels() != before) < 0.001
        notebook.command("docmanager:save")

    saved = (lab.folder / CHAPTER.name).read_text(encoding="utf-8")
    assert "widget-view" in saved
    with lab.open(CHAPTER.name) as notebook:
        expect(notebook.page.get_by_text("Error displaying widget")).to_have_count(3)
        assert_pictures_and_no_complaint(notebook.page)

    # A copy from someone else is not trusted, and JupyterLab drops its styles.
    (lab.folder / "copy.ipynb").write_text(saved.replace("Summary", "Sum"), encoding="utf-8")
    with lab.open("copy.ipynb") as notebook:
        assert_pictures_and_no_complaint(notebook.page)


def assert_pictures_and_no_complaint(page):
    expect(page.locator(".jp-RenderedImage img:visible")).to_have_count(5)
    expect(page.locator(".pl-caption:visible")).to_have_count(3)
    shown = " ".join(page.locator(".jp-OutputArea-child:visible").all_inner_texts())
    assert not re.search("widget|render|OutputArea", shown, re.IGNORECASE)


def test_menus_and_switches_work_by_keyboard(lab):
    with lab.open(lab.write(CHOICES)) as notebook:
        notebook.run_all()
        explorer = notebook.explorer()
        explorer.root.locator("select").focus()
        for key in "ArrowDown", "Tab", "Space":
            notebook.page.keyboard.press(key)
        expect(explorer.sentence).to_have_text("that True")


def test_a_slow_scene_in_a_narrow_dense_window(lab):
    with lab.open(lab.write(SLOW_SCENE), width=820, density=2) as notebook:
        notebook.run_all()
        explorer = notebook.explorer()
        room = notebook.page.locator(".jp-Notebook").bounding_box()
        for part in [explorer.canvas, explorer.root.get_by_role("button", name="Reset")]:
            box = part.bounding_box()
            assert room["x"] < box["x"] and box["x"] + box["width"] < room["x"] + room["width"]
        assert explorer.canvas.evaluate("canvas => canvas.width / canvas.clientWidth") >= 2

        # Of 60 pointer moves only a few are drawn, and the last is one of them.
        explorer.drag(explorer.handle("p"), 120, 0, steps=60)
        expect(explorer.sentence).to_contain_text("<b>x</b> = 1.00")
        assert int(explorer.sentence.inner_text().split()[-1]) < 40

        explorer.slider("divisor").press("ArrowLeft")
        expect(explorer.sentence).to_contain_text("ZeroDivisionError")
        explorer.slider("divisor").press("ArrowRight")
        explorer.root.locator(".widget-play button").first.click()
        expect(explorer.sentence).to_contain_text("t = 3")

        # Without its kernel, the explorer gives way to its picture.
        notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(notebook.page.locator(".jp-RenderedImage img")).to_be_visible()
        expect(explorer.canvas).to_be_hidden()
