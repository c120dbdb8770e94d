"""A lecturer's own sheet with files beside it: what is handed out, and whose files count."""

import re
from types import SimpleNamespace

import nbformat
import pytest
from build import build_notebook
from classroom import ROOT, needs_marking, read_table, save, tool
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sheets import SheetError, blank_copy, label

pytestmark = needs_marking

GUIDE = re.findall(
    r"```(?:markdown|python)\n(.*?)```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.S
)
FILES = {
    "helper.py": "def triple(x): return 3 * x",
    "secret.py": "EXPECTED = 21",
    "data/table.csv": "7",
    "hidden_1.csv": "7",
    "marks.csv": "private",
}


def exercise(name, points, answer, test):
    return [
        new_markdown_cell(f"## Exercise {name}\n\n*{points} points*\n\nSet `answer`."),
        new_code_cell(f"### BEGIN SOLUTION\n{answer}\n### END SOLUTION"),
        new_code_cell(f"### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"),
    ]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    top = tmp_path_factory.mktemp("course")
    question, answer, _, forbidding, module, checking = GUIDE
    hidden = "import secret\nassert triple(int(open(f'hidden_{1}.csv').read())) == secret.EXPECTED"
    cells = [
        new_code_cell("seven = int(open('data/table.csv').read())"),
        *(new_markdown_cell(question), new_code_cell(answer), new_code_cell(checking)),
        *exercise("A.2", 2, "from helper import triple", hidden),
        *exercise("A.3", 0, "answer = seven", "assert answer == 7"),
        *exercise("A.4", 4, "answer = seven", "assert answer == 7\n1"),
        *(
            new_markdown_cell(question.replace("A.1", "A.5")),
            new_code_cell(answer),
            new_code_cell(forbidding),
        ),
    ]
    save(top / "solutions/week_1.ipynb", cells)
    for name, text in (FILES | {"week_1_checks.py": module}).items():
        (top / "solutions" / name).parent.mkdir(exist_ok=True)
        (top / "solutions" / name).write_text(text, "utf-8")
    build_notebook(top / "solutions/week_1.ipynb")

    own = "def origin_distance(w, w0): return abs(w0) / sum(x * x for x in w) ** 0.5"
    library = "from pattern_lib import Hyperplane as H\n"
    library += "origin_distance = lambda *given: H(*given).origin_distance"
    for student, (answers, files) in {
        "right": (
            [own, "from tools.mine import triple", "answer = seven", "", own],
            {"tools/mine.py": FILES["helper.py"]},
        ),
        "wrong": (
            [
                "from week_1_checks import origin_distance",
                "from helper import triple",
                "answer = 0",
                "",
                library,
            ],
            {
                "helper.py": "triple = abs",
                "secret.py": "EXPECTED = 7",
                "week_1_checks.py": "",
                "data/table.csv": "0",
            },
        ),
        "empty-handed": (["", "from helper import triple", "from secret import *", "", ""], {}),
    }.items():
        sheet = nbformat.read(top / "exercises/week_1.ipynb", 4)
        for cell, source in zip(
            (c for c in sheet.cells if c.id.startswith("answer")), answers, strict=True
        ):
            cell.source = source
        save(top / "class" / student / "week_1.ipynb", sheet.cells)
        for name, text in files.items():
            (top / "class" / student / name).parent.mkdir(exist_ok=True)
            (top / "class" / student / name).write_text(text)
    done = tool(
        "grade", top / "class", "--solutions", top / "solutions", "--out", top / "grades.csv"
    )
    assert done.returncode == 0, done.stderr
    pages = {page.stem: page.read_text("utf-8") for page in top.glob("feedback/*")}
    return SimpleNamespace(
        top=top, rows={r["student"]: r for r in read_table(top / "grades.csv")}, pages=pages
    )


def test_only_what_the_blank_sheet_needs_is_handed_out(course):
    names = {path.name for path in course.top.glob("exercises/**/*.*") if path.suffix != ".pyc"}
    assert names == {"week_1.ipynb", "week_1_checks.py", "table.csv"}


def test_a_students_subfolder_is_carried_along_and_a_final_number_is_no_score(course):
    assert (course.rows["right"]["score"], course.rows["right"]["max_score"]) == ("10", "10")


def test_a_student_has_their_own_helper_but_the_lecturers_tests_and_data(course):
    assert course.rows["wrong"]["score"] == course.rows["empty-handed"]["score"] == "0"
    assert (
        "No module named 'helper'; No module named 'secret'"
        in course.rows["empty-handed"]["status"]
    )


def test_the_page_names_a_forbidden_call_and_no_wrong_answer_is_called_correct(course):
    page = course.pages["wrong"]
    assert (
        "calls Hyperplane" in page and "own answer did the work" in page and "Correct" not in page
    )


@pytest.mark.parametrize("begin", ["<!-- BEGIN MARK SHCEME -->", "<!-- END MARK SCHEME -->"])
def test_a_mistyped_marker_does_not_hand_out_the_solution(begin):
    scheme = new_markdown_cell(f"{begin}\nIt is 7.\n<!-- END MARK SCHEME -->")
    sheet = new_notebook(cells=[*exercise("A.1", 1, "answer = 7", "pass"), scheme])
    label(sheet)
    with pytest.raises(SheetError, match="no partner"):
        blank_copy(sheet)
