"""Plain nbval passes each of these broken notebooks. Our suite must not."""

import subprocess
import sys
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
IMPORTS = """
from pattern_lib.figures import Slider, picture, scene
from pattern_lib.widgets import explore
"""
PLOT = """
with picture("A line") as ax:
    ax.set(xlim=(0, 4), ylim=(0, 4))
    ax.plot([1, 2, 3], [1, 2, 3])
"""
EXPLORER = """
@scene(a=Slider("a", 0, 2, value=1))
def point(figure):
    ax = figure.subplots()
    def update(a):
        ax.plot(1 / max(a, 0.01), 1, "o")
    return update
explore(point)
"""
CELLS = {
    "unchanged plot": (PLOT, PLOT),
    "unchanged explorer": (EXPLORER, EXPLORER),
    "changed value": (PLOT, PLOT.replace("[1, 2, 3])", "[1, 2.02, 3])")),
    "blank plot": (PLOT, PLOT.replace("ax.plot", "# ax.plot")),
    "failure at a slider's end": (EXPLORER, EXPLORER.replace("max(a, 0.01)", "a")),
}


def test_a_changed_value_a_blank_plot_and_a_failing_callback_are_each_caught(tmp_path):
    path = tmp_path / "mutants.ipynb"
    sources = [IMPORTS, *(saved for saved, _ in CELLS.values())]
    cells = list(map(nbformat.v4.new_code_cell, sources))
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    subprocess.run([sys.executable, ROOT / "tools" / "build.py", path], check=True)

    notebook = nbformat.read(path, as_version=4)
    for cell, (_, edited) in zip(notebook.cells[1:], CELLS.values(), strict=True):
        cell.source = edited
    nbformat.write(notebook, path)
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", "-v", path]
    report = subprocess.run(command, capture_output=True, encoding="utf-8").stdout

    failed = [name for i, name in enumerate(CELLS, 1) if f"Cell {i} FAILED" in report]
    assert failed == ["changed value", "blank plot", "failure at a slider's end"], report
    assert "3 failed, 3 passed" in report
