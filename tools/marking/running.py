"""Runs a submission under nbgrader, in a folder of its own."""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.preprocessors import Execute

from .submissions import Step

GIVEN_TIMEOUT = 300

# nbgrader takes any warning for a failed test, and a print in an endless loop would fill memory.
# IPython's own exit() would end the kernel a little later, in the middle of another exercise.
PREPARE = """
import os as _os, sys as _sys
exit = quit = _sys.exit
_sys.stdout = _sys.stderr = open(_os.devnull, "w", encoding="utf-8")
"""
# The student may have used these names for something else.
RESTORE = "from pattern_lib.homework import check, mark\n"

_quiet = logging.getLogger(__name__)
_quiet.disabled = True


def run(
    steps: Sequence[Step], folders: Sequence[Path], timeout: int
) -> tuple[list[NotebookNode], str]:
    """The cell of each step that ran to its end, and what stopped the rest, if anything did.

    The code finds copies of the files in `folders`, so it does not write over the originals.
    """
    cells = [
        new_code_cell(RESTORE * (step.kind == "test") + step.source, metadata={"kind": step.kind})
        for step in steps
    ]
    notebook = new_notebook(cells=[new_code_cell(PREPARE, metadata={"kind": "given"}), *cells])
    started: list[int] = []
    executor = Execute(
        log=_quiet,
        kernel_name="python3",
        extra_arguments=["--HistoryManager.hist_file=:memory:", "--IPKernelApp.log_level=CRITICAL"],
        timeout_func=lambda cell: GIVEN_TIMEOUT if cell.metadata.kind == "given" else timeout,
        iopub_timeout=timeout,
        shutdown_kernel="immediate",
        on_cell_start=lambda cell, cell_index: started.append(cell_index),
    )
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for file in (file for folder in folders for file in folder.iterdir()):
            if file.is_file() and file.suffix != ".ipynb":
                shutil.copyfile(file, Path(scratch, file.name))
        try:
            executor.preprocess(notebook, {"metadata": {"path": scratch}})
        except DeadKernelError:
            trouble = "the kernel died"
        except CellTimeoutError:
            trouble = "the code ran out of time and could not be interrupted"
        else:
            return notebook.cells[1:], ""
    finished = notebook.cells[1 : started[-1]]
    question = steps[len(finished)].question
    return finished, f"{trouble} in exercise {question}" if question else trouble
