"""Marks a whole class, several notebooks at a time."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from .scores import Result, mark_file
from .submissions import Sheet, is_notebook, visible


def mark_class(folder: Path, sheets: Sequence[Sheet], jobs: int, timeout: int) -> list[Result]:
    """A result for each notebook in each student's folder, and for each folder that has none."""
    students = [path for path in visible(folder, "*") if path.is_dir()]
    work = [(s, path) for s in students for path in visible(s, "**/*") if is_notebook(path)]

    def mark(job: tuple[Path, Path]) -> Result:
        return mark_file(*job, sheets, timeout)

    # Threads are enough, as each notebook runs in a kernel of its own.
    with ThreadPoolExecutor(jobs) as pool:
        results = list(tqdm(pool.map(mark, work), "Marking", len(work), unit="notebook"))
        # If the solutions themselves lose points, the fault is not the students'.
        used = {result.sheet for result in results if result.marks}
        models = pool.map(mark, [(s.path.parent, s.path) for s in sheets if s.name in used])
        faults = {model.sheet: fault for model in models if (fault := _fault(model))}

    files = Counter((result.student, result.sheet) for result in results if result.marks)
    for result in (result for result in results if result.marks):
        if result.sheet in faults:
            result.marks, result.trouble = [], faults[result.sheet]
        if (number := files[result.student, result.sheet]) > 1:
            result.notes.append(f"one of {number} files for this sheet")
    for student in set(students) - {student for student, _ in work}:
        others = ", ".join(path.name for path in visible(student, "*"))
        trouble = "no notebook was handed in" + f", only {others}" * bool(others)
        results.append(Result(student.name, trouble=trouble))
    for path in filter(is_notebook, visible(folder, "*")):
        results.append(Result("", path.name, trouble="the file is not in a student's folder"))
    return sorted(results, key=lambda result: (result.student, result.sheet, result.file))


def _fault(model: Result) -> str:
    lost = [
        m.question.name for m in model.marks if m.question.test and m.points != m.question.points
    ]
    if cause := model.trouble or ", ".join(lost):
        return f"the solutions fail their own tests on this machine ({cause})"
    return ""
