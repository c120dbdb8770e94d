"""The manual's examples run, and what it names exists."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import pattern_lib
from pattern_lib.figures._engine.gallery import gallery

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/training.md", "docs/code.md", "docs/data.md", "docs/explorers.md"]
)
def test_the_examples_run(page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_the_coverage_table_names_real_code_and_tests():
    tables = (ROOT / "docs/coverage.md").read_text("utf-8").partition("## ")[2]
    tests = {path.relative_to(ROOT / "tests").as_posix() for path in ROOT.glob("tests/**/*.py")}
    assert set(re.findall(r"`(.+?)`", tables)) - {*pattern_lib.__all__, *gallery(), *tests} == set()


def test_the_mathematics_imports_no_plotting():
    package = ROOT / "pattern_lib"
    files = [
        path
        for folder in (".", "linear", "distance", "datasets", "datasets/reader")
        for path in (package / folder).glob("[!_]*.py")
    ]
    modules = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in files]
    code = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "pattern_lib.gpd" in loaded
    assert not loaded & {"matplotlib", "ipywidgets", "anywidget", "IPython"}
