"""Sheets that were handed out by a release, and answered rightly, keep their points."""

import csv
import re
import runpy
import subprocess
import sys
from pathlib import Path

import nbformat

from pattern_lib.homework import mark
from pattern_lib.homework.register import exercises_beside

GRADE = Path(__file__).parents[2] / "tools" / "grade.py"


def hand_in(solutions, submissions):
    """Fill in the blank copy of each sheet. Return the points that its tests can give."""
    points = {}
    (submissions / "student").mkdir(parents=True)
    for path in sorted(solutions.glob("*.ipynb")):
        solved = {cell.id: cell for cell in nbformat.read(path, as_version=4).cells}
        sheet = nbformat.read(solutions.with_name("exercises") / path.name, as_version=4)
        for cell in sheet.cells:
            if cell.id.startswith("answer-"):
                cell.source = re.sub(r".*(BEGIN|END) SOLUTION.*\n?", "", solved[cell.id].source)
        nbformat.write(sheet, submissions / "student" / path.name)
        tests = [cell for name, cell in solved.items() if name.startswith("test-")]
        points[path.stem] = sum(cell.metadata.nbgrader.points for cell in tests)
    return points


def scores(submissions, *options):
    table = submissions.with_name("grades.csv")
    subprocess.run([sys.executable, GRADE, submissions, "--out", table, *options], check=True)
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    return {row["sheet"]: float(row["score"] or "nan") for row in rows}


def test_the_books_sheets(release, tmp_path):
    points = hand_in(release.folder / "chapters/solutions", tmp_path / "class")
    assert len(points) == 9
    assert scores(tmp_path / "class") == points


def test_the_released_solutions_still_mark_them(release, tmp_path):
    solutions = release.folder / "chapters/solutions"
    points = hand_in(solutions, tmp_path / "class")
    assert scores(tmp_path / "class", "--solutions", solutions) == points


def test_right_answers_written_otherwise_keep_their_points(release):
    """The release's own tests hold a second answer to each function."""
    for path in sorted(release.folder.glob("tests/homework/answers/*.py")):
        for name, function in runpy.run_path(path)["DIFFERENT"].items():
            variables = {"mark": mark, exercises_beside(name)[name].reference.__name__: function}
            exec(f"mark({name!r})", variables)
    assert name == "9.5"


def test_a_lecturers_own_sheet_written_as_the_guide_said(release, tmp_path):
    guide = (release.folder / "docs/teaching.md").read_text("utf-8")
    question, answer, _, module, test = re.findall(r"```(?:markdown|python)\n(.*?)```", guide, re.S)
    solutions = tmp_path / "course" / "solutions"
    solutions.mkdir(parents=True)
    (solutions / "week_1_checks.py").write_text(module, "utf-8")
    cells = [nbformat.v4.new_markdown_cell(question)]
    cells += map(nbformat.v4.new_code_cell, [answer, test])
    nbformat.write(nbformat.v4.new_notebook(cells=cells), solutions / "week_1.ipynb")
    release.python("tools/build.py", solutions / "week_1.ipynb")

    assert hand_in(solutions, tmp_path / "class") == {"week_1": 2}
    assert scores(tmp_path / "class", "--solutions", solutions) == {"week_1": 2}
