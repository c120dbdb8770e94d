"""Marking a class through the real command, and the slowest `check` of each sheet."""

import csv
import io
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
SOLUTIONS = sorted(ROOT.glob("chapters/solutions/*.ipynb"))


def hand_in(solved, student, folder):
    """The blank sheet with the right answers written in, but for one that varies by student."""
    answers = {cell.id: cell.source for cell in nbformat.read(solved, as_version=4).cells}
    sheet = nbformat.read(ROOT / "chapters/exercises" / solved.name, as_version=4)
    cells = [cell for cell in sheet.cells if cell.id.startswith("answer-")]
    del cells[student % len(cells)]
    for cell in cells:
        cell.source = answers[cell.id]
    folder.mkdir(parents=True)
    nbformat.write(sheet, folder / solved.name)


def seconds_to_mark(solved, students):
    with tempfile.TemporaryDirectory() as folder:
        work, out = Path(folder, "submissions"), Path(folder, "grades.csv")
        for student in range(students):
            hand_in(solved, student, work / f"student {student}")
        start = time.perf_counter()
        command = [sys.executable, ROOT / "tools/grade.py", work, "--out", out]
        subprocess.run(command, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["status"] for row in rows] == ["marked"] * students
    assert all(float(row["score"]) > 0 for row in rows)
    return seconds


def print_slowest_check(solved):
    """Each check is timed on its first call, so the time includes whatever it has to load."""
    import IPython.core.interactiveshell  # noqa: F401 (a kernel has loaded this already)

    variables, seconds = {}, {}
    for cell in nbformat.read(solved, as_version=4).cells:
        if cell.cell_type != "code" or cell.source.startswith("explore("):
            continue
        with redirect_stdout(io.StringIO()) as said:
            start = time.perf_counter()
            exec(cell.source.partition("### BEGIN HIDDEN TESTS")[0], variables)
        if cell.id.startswith("test-"):
            seconds[cell.id] = time.perf_counter() - start
            assert "✓ Exercise" in said.getvalue()
    slowest = max(seconds, key=seconds.get)
    name = slowest.removeprefix("test-").replace("-", ".")
    print(f"| Slowest `check` of {solved.stem}: {name} | {1000 * seconds[slowest]:.0f} ms |")


def run(students=30):
    """Print a Markdown table. Each sheet's checks run in a new process, as for a student."""
    print("| What | Time |\n|---|--:|")
    seconds = seconds_to_mark(SOLUTIONS[0], students)
    print(f"| Marking a class of {students} on {SOLUTIONS[0].stem} | {seconds:.1f} s |")
    for solved in SOLUTIONS:
        command = [sys.executable, "-X", "utf8", __file__, solved]
        print(subprocess.check_output(command, encoding="utf-8").strip())


if __name__ == "__main__":
    print_slowest_check(Path(sys.argv[1]))
