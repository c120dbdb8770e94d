"""A course that already runs nbgrader can release and autograde a sheet with its own commands."""

import os
import shutil
import sysconfig

import nbformat
import pytest
from classroom import book_path, book_sheet, needs_marking
from traitlets.config import Config


@needs_marking
@pytest.mark.filterwarnings("ignore:Object of type")  # between nbgrader and SQLAlchemy
def test_nbgrader_releases_and_autogrades_a_sheet(tmp_path, monkeypatch):
    from nbgrader.apps import NbGraderAPI

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)  # it runs alembic
    name = book_path(7).name
    for folder in "source/week7", "submitted/ada/week7":
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(book_path(7), "source/week7")
    course = Config({"CourseDirectory": {"root": str(tmp_path), "course_id": "patterns"}})
    course.Exchange.root = course.Exchange.cache = str(tmp_path)
    api = NbGraderAPI(config=course)
    assert (done := api.generate_assignment("week7"))["success"], done

    sheet = nbformat.read(f"release/week7/{name}", as_version=4)
    assert "**Solution" not in str(sheet) and "mark(" not in str(sheet)
    solved = book_sheet(7, solved=True)
    solved["answer-7-1"].source += "\namari = 0"
    solved["answer-7-2"].source = "weighted_score = lambda x, own, weights: 1"
    for cell in sheet.cells:
        if (role := cell.metadata.nbgrader.grade_id).startswith("answer"):
            cell.source = solved[role].source
    nbformat.write(sheet, f"submitted/ada/week7/{name}")
    assert (done := api.autograde("week7", "ada"))["success"], done

    marks = api.get_submission("week7", "ada")
    assert (marks["score"], marks["max_score"]) == (1.5 + 0 + 3 + 2 + 4, 17)
    assert marks["needs_manual_grade"]
