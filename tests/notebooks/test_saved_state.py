"""What a reader sees before anything is run. nbval skips over all of these."""

from pathlib import Path

import nbformat
import pytest
from links import dead_links

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(ROOT.glob("chapters/*.ipynb")) + sorted(ROOT.glob("chapters/[!.]*/*.ipynb"))


def short(path):
    return path.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("path", NOTEBOOKS, ids=short)
def test_it_was_saved_by_the_build(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in notebook.metadata
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert not any("widget-view" in kind for kind in output.get("data", {}))
        if "image/png" in output.get("data", {}):
            assert len(output.metadata["image/png"]["alt"].split()) >= 4


@pytest.mark.parametrize(
    "path", [*NOTEBOOKS, *ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))], ids=short
)
def test_no_link_is_dead(path):
    assert dead_links(path) == []
