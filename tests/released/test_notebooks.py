"""What a reader copied from a release still runs with today's package."""

import re

import nbformat
import pytest
from nbclient import NotebookClient


@pytest.mark.parametrize("folder", ["chapters", "chapters/exercises", "chapters/solutions"])
def test_the_notebooks_run(release, folder):
    paths = sorted((release.folder / folder).glob("*.ipynb"))
    assert len(paths) >= 9
    for path in paths:
        notebook, beside = nbformat.read(path, as_version=4), {"metadata": {"path": path.parent}}
        where = f"import pattern_lib; assert {str(release.folder)!r} not in pattern_lib.__file__"
        notebook.cells.append(nbformat.v4.new_code_cell(where))
        NotebookClient(notebook, timeout=300, resources=beside).execute()


@pytest.mark.parametrize("page", ["README.md", "docs/training.md", "docs/code.md", "docs/data.md"])
def test_the_manuals_examples_run(release, page):
    text = (release.folder / page).read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples
    exec("\n".join(examples), {})
