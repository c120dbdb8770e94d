"""One small class that has every accident, marked once by the real command."""

import copy
import csv
import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sheets import blank_copy, label

pytestmark = pytest.mark.skipif(
    not find_spec("nbgrader"), reason="marking needs nbgrader: pip install -e '.[marking]'"
)

ROOT = Path(__file__).parents[2]
OWN_MODULE = """
from pattern_lib.homework import ask_function

for number, name in enumerate(["double", "twice", "twofold", "duplicate"], start=1):
    def reference(x):
        return 2 * x
    reference.__name__ = name
    known = {"That is the square.": lambda x: x * x}
    ask_function(f"A.{number}", points=1, cases=[(2,), (3,)], mistakes=known, hints=[])(reference)
"""
NAMES = ["double", "twice", "twofold", "duplicate"]
BARE_EXCEPT = """import time
while True:
    try:
        time.sleep(100)
    except:
        pass"""


def own_sheet():
    """An instructor's sheet: four functions for 1, 2, 4 and 8 points, and a proof for 16."""
    cells = [new_code_cell("import mine\nfrom pattern_lib.homework import check, mark")]
    for number, name in enumerate(NAMES, start=1):
        answer = "    # BEGIN SOLUTION\n    return x + x\n    # END SOLUTION"
        hidden = f"# BEGIN HIDDEN TESTS\nmark('A.{number}', (987654,))\n# END HIDDEN TESTS"
        cells += [
            new_markdown_cell(f"## Exercise A.{number}\n\n*{2 ** (number - 1)} points*"),
            new_code_cell(f"def {name}(x):\n{answer}"),
            new_code_cell(f"check('A.{number}')\n{hidden}"),
        ]
    cells += [
        new_markdown_cell("## Exercise A.5\n\n*16 points*"),
        new_markdown_cell("<!-- BEGIN SOLUTION -->\nThe secret proof.\n<!-- END SOLUTION -->"),
    ]
    sheet = new_notebook(cells=cells)
    label(sheet)
    return sheet


def answered(*bodies):
    """The sheet's cells by id, with the first functions as given and the others right."""
    cells = {cell.id: cell for cell in blank_copy(own_sheet()).cells}
    bodies = [*bodies, *["return 2 * x"] * len(NAMES)]
    for number, (name, body) in enumerate(zip(NAMES, bodies, strict=False), start=1):
        cells[f"answer-A-{number}"].source = f"def {name}(x):\n    {body}"
    return cells


def untidy():
    """All right, after everything that can be done to cells by accident."""
    cells = answered(
        "return helper(x)", "print('ω'); __import__('warnings').warn(''); return x * 2"
    )
    del cells["given-0"], cells["test-A-2"]
    cells["answer-A-3"].cell_type = "markdown"
    cells["answer-A-5"].source = "My proof: <script>alert(1)</script>"
    blank = {cell.id: cell for cell in blank_copy(own_sheet()).cells}
    second_try = copy.deepcopy(cells["answer-A-4"]) | {"source": "duplicate = abs"}
    after = {
        "question-A-1": [new_code_cell("from beside import helper\ncheck = mark = 5")],
        "answer-A-1": [blank["answer-A-1"]],
        "answer-A-2": [cells["answer-A-2"]],
        "test-A-3": [cells["test-A-3"]],
        "answer-A-4": [second_try],
        "answer-A-5": [new_code_cell("open('beside.py', 'w').close()\nimport os; os._exit(0)")],
    }
    return [cell for role in cells for cell in [cells[role], *after.get(role, [])]]


def hasty():
    """Exercise 2 is put right in a copy of exercise 1's cell, and the script-like ending stays."""
    cells = answered("return 2 * x\nexit()\n", "return x", "return 2 * x\nimport not_installed")
    cells["question-A-4"].source += " Another variant."
    second_try = copy.deepcopy(cells["answer-A-1"]) | {"source": "twice = lambda x: 2 * x"}
    ordered = list(cells.values())
    ordered.insert(ordered.index(cells["test-A-2"]), second_try)
    return ordered


def tampered():
    cells = answered(
        "return x * x",
        "assert x < 100, x; return 2 * x",
        "return 2 * x if x < 100 else print(x)",
    )
    cells["test-A-1"].source = "pass"
    cells["test-A-4"].metadata.nbgrader.points = 100
    return cells.values()


def save(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(new_notebook() | {"cells": list(cells)}), encoding="utf-8")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def grade(*arguments):
    command = [sys.executable, ROOT / "tools/grade.py", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    top = tmp_path_factory.mktemp("marking")
    solutions, work, out = top / "solutions", top / "work", top / "grades.csv"
    save(solutions / "own.ipynb", own_sheet().cells)
    (solutions / "mine.py").write_text(OWN_MODULE)
    book = nbformat.read(ROOT / "chapters/solutions/01_decision_regions.ipynb", as_version=4)
    save(solutions / "01_decision_regions.ipynb", book.cells)
    faulty = nbformat.reads(nbformat.writes(own_sheet()).replace("Exercise A", "Exercise B"), 4)
    faulty.cells[0].source = "import not_installed"
    label(faulty)
    save(solutions / "faulty.ipynb", faulty.cells)

    stripped = [cell | {"metadata": {}, "id": f"c{i}"} for i, cell in enumerate(book.cells)]
    mishaps = answered("return 2 *", "while True: print(x)", "return input()")
    for name, cells in {
        "Zoë Ñandú/own (1).ipynb": untidy(),
        "Zoë Ñandú/.ipynb_checkpoints/own.ipynb": [],
        "=1+1/own.ipynb": tampered(),
        "hasty/week 1/OWN.IPYNB.txt": hasty(),
        "__MACOSX/hasty/._own.ipynb": [],
        "zipped/own.zip": [],
        "blank/own.ipynb": blank_copy(own_sheet()).cells,
        "mishaps/own.ipynb": mishaps.values(),
        "dead/own.ipynb": answered("return 2 * x", "import os; os._exit(1)").values(),
        "stuck/own.ipynb": answered(BARE_EXCEPT.replace("\n", "\n    ")).values(),
        "no metadata/homework/Untitled.ipynb": stripped,
        "stranger/own.ipynb": [new_code_cell("1 + 1")],
        "unlucky/faulty.ipynb": blank_copy(faulty).cells,
        "broken/own.ipynb": [],
        "loose.ipynb": [],
    }.items():
        save(work / name, cells)
    (work / "Zoë Ñandú/beside.py").write_text("helper = lambda x: 2 * x")
    (work / "broken/own.ipynb").write_text('{"cells": [')
    (work / "absent").mkdir()
    out.write_text("marks typed in by hand")

    before = contents(work)
    done = grade(work, "--out", out, "--solutions", solutions, "--timeout", 4, "--jobs", 4)
    assert done.returncode == 0, done.stderr
    with out.open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table))
    pages = {page.stem: page.read_text("utf-8") for page in top.glob("feedback/*.html")}
    by_student = {row["student"]: row for row in rows}
    assert len(by_student) == len(rows) == 14
    return SimpleNamespace(
        rows=by_student, pages=pages, out=out, done=done, unchanged=before == contents(work)
    )


def points(row):
    return [row[f"exercise_A.{number}"] for number in range(1, 6)]


def test_a_renamed_file_with_copied_and_deleted_cells_loses_nothing(marked):
    row = marked.rows["Zoë Ñandú"]
    assert list(row.values())[:7] == [
        *["Zoë Ñandú", "own", "15", "31"],
        *["marked", "A.5 (16 points)", "own (1).ipynb"],
    ]
    assert list(row)[:5] == ["student", "sheet", "score", "max_score", "status"]
    assert points(row) == ["1", "2", "4", "8", ""]


def test_an_added_suffix_a_borrowed_cell_and_exit_lose_nothing(marked):
    row = marked.rows["hasty"]
    assert (row["file"], row["score"]) == ("week 1/OWN.IPYNB.txt", "15")


def test_a_missing_package_and_another_variant_are_pointed_out(marked):
    status = marked.rows["hasty"]["status"]
    assert status.split("; ") == [
        "marked",
        "No module named 'not_installed'",
        "the question is not as in the solutions: A.4",
    ]
    assert status in marked.done.stdout


def test_the_books_sheet_is_known_without_its_name_or_metadata(marked):
    row = marked.rows["no metadata"]
    assert (row["sheet"], row["score"], row["max_score"]) == ("01_decision_regions", "16", "20")


def test_a_blank_sheet_is_a_true_zero(marked):
    row = marked.rows["blank"]
    assert (row["score"], row["status"], row["to_mark_by_hand"]) == ("0", "marked", "")
    assert marked.pages["blank"].count("Not attempted.") == 5


def test_a_syntax_error_an_endless_loop_and_input_cost_only_their_questions(marked):
    row = marked.rows["mishaps"]
    assert points(row) == ["0", "0", "0", "8", "0"]
    assert row["status"] == "marked; exercise A.2 ran out of time"
    assert "SyntaxError" in marked.pages["mishaps"]


def test_the_instructors_tests_and_points_count_and_not_the_students(marked):
    assert points(marked.rows["'=1+1"]) == ["0", "0", "0", "8", "0"]


@pytest.mark.parametrize(
    ("student", "why"),
    [
        ("dead", "the kernel died in exercise A.2"),
        ("stuck", "could not be interrupted in exercise A.1"),
        ("broken", "damaged"),
        ("stranger", "not one of the sheets"),
        ("absent", "no notebook"),
        ("zipped", "no notebook was handed in, only own.zip"),
        ("unlucky", "the solutions fail their own tests"),
        ("", "not in a student's folder"),
    ],
)
def test_work_that_could_not_be_marked_has_no_score_and_says_why(marked, student, why):
    row = marked.rows[student]
    assert row["score"] == "" and why in row["status"] and why in marked.done.stdout


def test_points_earned_before_a_kernel_died_are_shown(marked):
    assert points(marked.rows["dead"])[:4] == ["1", "", "", ""]


def test_feedback_explains_but_reveals_nothing_hidden(marked):
    assert len(marked.pages) == 13
    assert "That is the square." in marked.pages["=1+1"]
    assert marked.pages["=1+1"].count("fails on further inputs") == 2
    assert "My proof: &lt;script&gt;" in marked.pages["Zoë Ñandú"]
    own = "".join(page for student, page in marked.pages.items() if student != "no metadata")
    for secret in ["987654", "1975308", "x + x", "secret proof", "<script"]:
        assert secret not in own


def test_nothing_is_lost(marked):
    assert marked.unchanged
    assert marked.out.with_name("grades.old1.csv").read_text() == "marks typed in by hand"


def test_the_table_declares_its_encoding_and_progress_is_shown(marked):
    assert marked.out.read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    assert "100%" in marked.done.stderr and "Traceback" not in marked.done.stderr


def test_bad_arguments_are_refused_before_any_marking(tmp_path):
    (tmp_path / "ada").mkdir()
    assert "not a folder of submissions" in grade(tmp_path / "missing").stderr
    assert "never changed" in grade(tmp_path, "--out", tmp_path / "grades.csv").stderr
    assert "holds no solutions" in grade(tmp_path, "--solutions", tmp_path).stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "ada"]
