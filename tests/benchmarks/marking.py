"""Marking a class through the real command, the slowest `check` of each sheet, and its causes.

python tests/benchmarks/marking.py 300      only a class, of that size
"""

import csv
import io
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import redirect_stdout, suppress
from pathlib import Path

import nbformat
import psutil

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


def peak_memory(process):
    """Wait for the command. Returns the most bytes that it and its workers held at once."""
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.25)
    assert process.returncode == 0
    return peak


def print_marking(solved, students):
    with tempfile.TemporaryDirectory() as folder:
        work, out = Path(folder, "submissions"), Path(folder, "grades.csv")
        for student in range(students):
            hand_in(solved, student, work / f"student {student}")
        start = time.perf_counter()
        command = [sys.executable, ROOT / "tools/grade.py", work, "--out", out]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        memory = peak_memory(psutil.Popen(command, **quiet))
        seconds = time.perf_counter() - start
        rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["status"].partition(";")[0] for row in rows] == ["marked"] * students
    assert all(float(row["score"]) > 0 for row in rows)
    what = f"Marking a class of {students} on {solved.stem}"
    print(f"| {what} | {seconds:.1f} s, {memory / 2**20:.0f} MiB |", flush=True)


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


def print_slips():
    """Every one-token slip in every reference, as tests/homework/test_slips.py makes them."""
    sys.path.append(str(ROOT / "tests"))
    from homework.mutants import EXERCISES, slips_of

    counts, seconds = Counter(), []
    for exercise in EXERCISES:
        for _, _, function in slips_of(exercise):
            start = time.perf_counter()
            verdict = exercise.judge({exercise.reference.__name__: function})
            counts[bool(verdict.share)] += 1
            if not verdict.share:
                seconds.append(time.perf_counter() - start)
                causes = (line for line in verdict.lines if line.startswith("Likely cause"))
                counts["named"] += any(not re.search("should be|whatever its", c) for c in causes)
    print(f"| Slips that fail `check`, of {counts[False] + counts[True]} | {counts[False]} |")
    print(f"| Of those, with the cause named | {counts['named']} |")
    median = sorted(seconds)[len(seconds) // 2]
    print(f"| `check` of such a slip, in the median | {1000 * median:.0f} ms |")


def run(students=30):
    """Print a Markdown table. Each sheet's checks run in a new process, as for a student."""
    print("| What | Result |\n|---|--:|")
    print_marking(SOLUTIONS[0], students)
    for solved in SOLUTIONS:
        command = [sys.executable, "-X", "utf8", __file__, solved]
        print(subprocess.check_output(command, encoding="utf-8").strip())
    print_slips()


if __name__ == "__main__":
    if sys.argv[1].isdigit():
        print_marking(SOLUTIONS[0], int(sys.argv[1]))
    else:
        print_slowest_check(Path(sys.argv[1]))
