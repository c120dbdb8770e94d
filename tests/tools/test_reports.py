"""Pages and hand marks, for results that are made up here."""

from html.parser import HTMLParser
from types import SimpleNamespace

import pytest
from classroom import HAS_MARKING, needs_marking, save
from marking.hand_marks import HandMarks
from marking.scores import Mark, Result
from marking.submissions import Cell
from sheets import Question
from spreadsheets import InputError

if HAS_MARKING:
    from marking.reports import write_reports
    from marking.typesetting import typeset

pytestmark = needs_marking

SHEETS = [SimpleNamespace(name="week", questions=[Question("1.7", 4)])]
HEADING = "student;sheet;exercise;points;comment\r\n"


def result(student="ada", answer="Because.", **more):
    mark = Mark(Question("1.7", 4), "## Exercise 1.7\nWhy?", [Cell("", False, answer)], None, "")
    return Result(student, "w.ipynb", "week", marks=[mark], **more)


def tags(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, *dict(attributes).values()))
    parser.feed(html)
    return found


@pytest.mark.parametrize(
    "text",
    [
        r"So $\frac{a_1}{b_1} < 2$.",
        "So\n$$\\frac{a}{b}$$\nholds.",
        "$$\n\\begin{aligned} x &= \\frac12 \\\\ y &= 2 \\end{aligned}\n$$",
        r"\begin{align} x &= \frac12 \end{align}",
    ],
)
def test_mathematics_is_typeset(text):
    html = typeset(text, {})
    assert ("mfrac",) in tags(html) and "\\" not in html and "&amp;" not in html


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        r"$\text{<script>alert(1)</script>}$ $\text{&#x3c;img src=x>}$",
        r"$\href{javascript:alert(1)}{x}$ $\style{position:fixed}{x}$ $\frac{<img src=x>$",
        "[x](javascript:alert(1)) ![x](http://127.0.0.1/x.png)",
    ],
)
def test_a_students_markup_stays_text(text):
    found = str(tags(typeset(text, {})))
    assert not any(word in found for word in ["script", "img", "fixed"])


def test_a_pasted_picture_is_on_the_page(tmp_path):
    save(tmp_path / "w.ipynb", [{"attachments": {"my proof.png": {"image/png": "AAAA"}}}])
    work = result(answer="![](<attachment:my proof.png>)", path=tmp_path / "w.ipynb")
    write_reports([work], tmp_path / "grades.csv", tmp_path)
    assert 'src="data:image/png;base64,AAAA"' in (tmp_path / "ada.html").read_text("utf-8")


def test_two_files_for_a_sheet_and_names_that_differ_in_case_never_share_a_page(tmp_path):
    results = [result("a/b", "First."), result("a/b", "Second."), result("A:B", "Third.")]
    write_reports(results, tmp_path / "grades.csv", tmp_path)
    pages = [path.read_text("utf-8") for path in tmp_path.glob("*.html")]
    assert [page.count('class="work"') for page in pages] == [1, 1, 1]


def test_earlier_pages_are_put_aside_only_if_they_differ_and_other_files_stay(tmp_path):
    (feedback := tmp_path / "feedback").mkdir()
    (feedback / "index.html").write_text("mine")
    places = tmp_path / "grades.csv", feedback
    assert write_reports([result()], *places) == write_reports([result()], *places) == []
    assert len(write_reports([result("ben")], *places)) == 2
    pages = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/*.html")}
    assert pages == {"feedback/index.html", "feedback/ben.html", "feedback.old1/ada.html"}


def test_marks_are_read_as_a_spreadsheet_saves_them_and_the_file_is_only_added_to(tmp_path):
    typed = HEADING + "7;week;1.7;2,5;Good\r\n7;week;;;See me\r\n7;next;2.6;9;\r\nzed;week;1.7;1;"
    (path := tmp_path / "hand_marks.csv").write_bytes(typed.encode())
    first, second = result("007"), result("=ben")
    assert HandMarks(path, SHEETS).apply([first, second]) == ["zed"]
    assert (first.score, first.by_hand, first.marks[0].by_hand) == (2.5, "See me", "Good")
    HandMarks(path, SHEETS).apply([result("007"), result("=ben")])
    assert path.read_bytes().decode() == typed + "\r\n'=ben;week;exercise_1.7;;\r\n"


def test_a_mark_for_an_answer_that_has_since_changed_is_kept_and_pointed_out(tmp_path):
    path = tmp_path / "hand_marks.csv"
    HandMarks(path, SHEETS).apply([result()])
    path.write_bytes(path.read_bytes().replace(b",4,,", b",4,1,"))
    HandMarks(path, SHEETS).apply([better := result(answer="A better proof.")])
    assert better.score == 1 and "has changed since" in better.status
    path.write_bytes(path.read_bytes().replace(b",4,,", b",4,4,"))
    HandMarks(path, SHEETS).apply([better := result(answer="A better proof.")])
    assert (better.score, better.status) == (4, "marked")


@pytest.mark.parametrize("row", ["1.7;5;", "1.7;-1;", "1.7;good;", "1.7;nan;", "1.8;1;"])
def test_a_mark_that_cannot_be_meant_is_refused(tmp_path, row):
    (tmp_path / "hand_marks.csv").write_text(f"{HEADING}ada;week;{row}")
    with pytest.raises(InputError, match="ada has"):
        HandMarks(tmp_path / "hand_marks.csv", SHEETS)
