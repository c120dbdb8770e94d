"""What the tests of assigning and marking share."""

import csv
import io
import json
import re
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import nbformat
import pytest
from sheets import NEEDS_NBGRADER

ROOT = Path(__file__).parents[1]
HAS_MARKING = all(map(find_spec, ["nbgrader", "latex2mathml"]))
needs_marking = pytest.mark.skipif(not HAS_MARKING, reason=NEEDS_NBGRADER)


def book_path(number, folder="solutions"):
    return next(ROOT.glob(f"chapters/{folder}/{number:02}_*.ipynb"))


def book_sheet(number, solved=False):
    """The cells of a blank sheet by id, with the answers copied in if it is `solved`."""
    cells = {cell.id: cell for cell in nbformat.read(book_path(number, "exercises"), 4).cells}
    for cell in nbformat.read(book_path(number), 4).cells if solved else []:
        if cell.id.startswith("answer-"):
            cells[cell.id].source = re.sub(r".*(BEGIN|END) SOLUTION.*\n?", "", cell.source)
    return cells


def save(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(nbformat.v4.new_notebook() | {"cells": list(cells)}), "utf-8")


def tool(name, *arguments):
    """Run a command in this process, which has loaded its libraries already."""
    out, err, code = io.StringIO(), io.StringIO(), 0
    with (
        patch("sys.argv", [name, *map(str, arguments)]),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            import_module(name).main()
        except SystemExit as stopped:
            code = stopped.code
    return subprocess.CompletedProcess(name, code, out.getvalue(), err.getvalue())


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))
