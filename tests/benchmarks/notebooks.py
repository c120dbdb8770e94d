"""What a reader waits for in a kernel: the first figure, and Run All; and the kernel's memory."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

import nbformat
import psutil
from jupyter_client.manager import start_new_kernel

CHAPTERS = Path(__file__).parents[2] / "chapters"

OUR_FIGURE = """
from pattern_lib.figures.decision_regions import figure_2_1
from pattern_lib.widgets import explore
explore(figure_2_1)
"""
PLAIN_FIGURE = """
%config InlineBackend.figure_format = "retina"
import matplotlib.pyplot as plt, numpy as np
fig, ax = plt.subplots(figsize=(7.6, 4.2), layout="constrained")
for X, marker in zip(np.random.default_rng(0).normal(size=(2, 20, 2)), "ox"):
    ax.plot(*X.T, marker, label=marker)
ax.fill([-3, 3, 3], [3, -3, 3], alpha=0.2)
ax.plot([-3, 3], [3, -3], label="d(x) = 0")
ax.set(xlabel="x₁", ylabel="x₂", aspect="equal")
fig.legend(loc="outside lower center", ncols=3)
plt.show()
"""
EXPLORER = """
from pattern_lib.figures.generalized_functions import figure_2_5
from pattern_lib.widgets import explore
explorer = explore(figure_2_5)
explorer
"""
MOVES = """
for i in range(50):
    explorer.set(degree=1 + i % 6)
"""


class Kernel:
    def __init__(self, **environment):
        options = {"extra_arguments": ["--log-level=ERROR"], "env": os.environ | environment}
        self.manager, self.client = start_new_kernel(cwd=CHAPTERS, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)

    def run(self, code):
        reply = self.client.execute_interactive(code, output_hook=lambda _: None)["content"]
        assert reply["status"] == "ok", reply

    @property
    def megabytes(self):
        self.run("import gc; gc.collect()")
        return psutil.Process(self.manager.provisioner.pid).memory_info().rss / 1e6


def seconds(cells, **environment):
    """From starting a new kernel to the end of the last cell."""
    start = time.perf_counter()
    with Kernel(**environment) as kernel:
        for cell in cells:
            kernel.run(cell)
        return time.perf_counter() - start


def first_figure():
    print("| New kernel to first figure | Explorer, s | Plain matplotlib, s | Ratio |")
    print("|---|--:|--:|--:|")
    firsts, laters = [], []
    for cell in OUR_FIGURE, PLAIN_FIGURE:
        with tempfile.TemporaryDirectory() as empty:
            firsts.append(seconds([cell], MPLCONFIGDIR=empty))
            laters.append(median(seconds([cell], MPLCONFIGDIR=empty) for _ in range(5)))
    for name, (ours, plain) in {"First time": firsts, "Later": laters}.items():
        print(f"| {name} | {ours:.2f} | {plain:.2f} | {ours / plain:.2f} |")


def run_all():
    print("\n| Run All, from a new kernel | First time, s | Later, s | Compiles |")
    print("|---|--:|--:|---|")
    for path in sorted(CHAPTERS.glob("*.ipynb")):
        cells = [c.source for c in nbformat.read(path, as_version=4).cells if c.cell_type == "code"]
        with tempfile.TemporaryDirectory() as empty:
            first, later = (seconds(cells, NUMBA_CACHE_DIR=empty) for _ in range(2))
            compiles = "yes" if any(Path(empty).rglob("*.nbc")) else "no"
        print(f"| {path.stem} | {first:.1f} | {later:.1f} | {compiles} |", flush=True)


def memory():
    print("\n| Kernel's memory with Figure 2.5, MB | At first | After one round | Two | Three |")
    print("|---|--:|--:|--:|--:|")
    rounds = {"1000 slider moves": [MOVES] * 20, "50 reruns of the cell": [EXPLORER] * 50}
    for name, cells in rounds.items():
        with Kernel() as kernel:
            sizes = []
            for stage in [EXPLORER], cells, cells, cells:
                for cell in stage:
                    kernel.run(cell)
                sizes.append(f"{kernel.megabytes:.0f}")
        print(f"| {name} | {' | '.join(sizes)} |")


def run():
    first_figure()
    run_all()
    memory()
