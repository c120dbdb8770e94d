"""Whose each file is, in the layouts that learning platforms deliver."""

import io
import zipfile

import pytest
from marking import collecting
from personal.roster import Roster, read_roster
from spreadsheets import InputError

NOTEBOOK = b'{"cells": []}'
AT = "attempt_2027-01-04-09-30-00"
BOTH = {"ada": ["s.ipynb"], "ben": ["helper.py", "s.ipynb"]}


def zipped(names):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in names:
            name, data = name if isinstance(name, tuple) else (name, NOTEBOOK * name.endswith("nb"))
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def collect(tmp_path):
    def collect(*names, roster=None, unpacked=False):
        source = tmp_path / "download.zip"
        source.write_bytes(zipped(names))
        if unpacked:
            zipfile.ZipFile(source).extractall(source := tmp_path / "download")
        found = collecting.collect(source, tmp_path, ["s."], roster and Roster(roster))
        return {h.student + "?" * bool(h.trouble): sorted(map(str, h.files)) for h in found}

    return collect


@pytest.mark.parametrize("unpacked", [False, True])
@pytest.mark.parametrize("above", ["", "week 4/", "downloads/week 4/"])
@pytest.mark.parametrize(
    ("ada", "ben"),
    [
        ("ada/", "ben/"),
        ("ada_17_assignsubmission_file/", "ben_4411_assignsubmission_file_/"),
        ("ada_17_assignsubmission_file_", "ben_4411_assignsubmission_file_"),
        ("ada_LATE_4410_99120_", "ben_4411_99121_"),
    ],
    ids=["folders", "Moodle", "Moodle without folders", "Canvas"],
)
def test_each_layout_gives_the_same_students(collect, ada, ben, above, unpacked):
    names = [f"{ada}s.ipynb", f"{ben}s.ipynb", f"{ben}helper.py", "index.html"]
    assert collect(*(above + name for name in names), "__MACOSX/._x", unpacked=unpacked) == BOTH


def test_blackboard_names_a_student_by_its_receipt_and_keeps_attempts_apart(collect):
    later = AT.replace("09", "11")
    found = collect(
        (f"Week_4_a_smith_{AT}.txt", "Name: Ada Smith (a_smith)\nAssignment: Week_4\n"),
        (f"Week_4_a_smith_{later}.txt", "Name: Ada Smith (a_smith)\nAssignment: Week_4\n"),
        *(f"Week_4_a_smith_{AT}_s.ipynb", f"Week_4_a_smith_{later}_s.ipynb"),
        f"Week_4_bsmith_{AT}_s.ipynb",
    )
    times = ["2027-01-04-09-30-00/s.ipynb", "2027-01-04-11-30-00/s.ipynb"]
    assert found == {"a_smith": times, "bsmith": times[:1]}


def test_a_students_own_zip_is_opened(collect):
    inner = zipped(["work/s.ipynb", "work/data/x.csv"])
    found = collect(("ben_4411_99121_work.zip", inner), ("ada_4410_99120_broken.zip", b"PK"))
    assert found["ben"] == ["work.zip/work/data/x.csv", "work.zip/work/s.ipynb"]
    assert found["ada"] == ["broken.zip"]


def test_namesakes_stay_apart(collect):
    names = [f"Ben_{number}_assignsubmission_file/s.ipynb" for number in (1, 2)]
    assert [*collect(*names)] == ["Ben (1)", "Ben (2)"]
    assert [*collect(*names, roster={"Ben": []})] == ["Ben (1)?", "Ben (2)?"]


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["ada/s.ipynb", "ada/s.2.ipynb"], ["ada"]),
        (["ada/week 4/s.ipynb"], ["ada"]),
        (["all/ada.ipynb", "all/ben.ipynb"], ["ada", "ben"]),
        (["all/student_1_4411_99121_04_s.ipynb"], ["student_1"]),
        (["ada/hw_2027_104_s.ipynb", "ben/s.ipynb"], ["ada", "ben"]),
    ],
)
def test_a_lone_folder_is_a_student_unless_it_holds_students(collect, names, students):
    assert [*collect(*names)] == students


@pytest.mark.parametrize(
    "name",
    [
        "Zoë de Vries/s.ipynb",
        "group 2/zoe de vries/s.ipynb",
        "de Vries, Zoë_17_assignsubmission_file/s.ipynb",
        "devrieszoe_4411_99121_s.ipynb",
        "nickname_4412_99121_s.ipynb",
        f"Week 4_zdv3_{AT}_s.ipynb",
    ],
)
def test_the_roster_knows_a_student_by_any_platforms_name(collect, name):
    roster = {"Zoë de Vries": ["zdv3@example.org", "4412"], "Ben": ["4413"]}
    assert {*collect(name, "cy/s.ipynb", roster=roster)} - {"group 2?"} == {"Zoë de Vries", "cy?"}


def test_an_archive_cannot_write_outside_or_fill_the_disk(collect, tmp_path, monkeypatch):
    collect("../../outside/s.ipynb", "ben/s.ipynb")
    assert not (tmp_path.parent / "outside").exists() and not (tmp_path / "outside").exists()
    monkeypatch.setattr(collecting, "CLASS_BYTES", 10)
    with pytest.raises(InputError, match="holds more than"):
        collect("ben/s.ipynb")


@pytest.mark.parametrize(
    "text", ["student,id\nZoë,7\n", "\ufeffid;Student \r\n7; Zoë\r\n;\r\n", "student\tid\nZoë\t7"]
)
def test_a_roster_is_read_as_spreadsheets_save_it(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, "utf-8", newline="")
    assert read_roster(tmp_path / "roster.csv") == {"Zoë": ["7"]}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"name\nada", "needs a column `student`"),
        (b"student\n", "from 1 to"),
        (b"student\nada\nAda", "twice"),
        (b"student,id\n,7", "has no student"),
        (b"student\nByron, Ada", "more cells"),
        ("student\nZoë".encode("cp1252"), "save it as CSV UTF-8"),
    ],
)
def test_a_bad_roster_is_refused_with_the_cause(tmp_path, content, said):
    (tmp_path / "roster.csv").write_bytes(content)
    with pytest.raises(InputError, match=said):
        read_roster(tmp_path / "roster.csv")
