import io

import pandas as pd
import pytest

from pattern_lib.widgets.upload import Upload

ROWS = [f"{i};{i % 2 * 9},{i};{'<b>' if i % 2 else '$x_$'}" for i in range(18)]
TABLE = "\n".join(["case;<i>size;kind", *ROWS]).encode()


@pytest.fixture
def upload():
    form = Upload()
    yield form
    form.close()


def pick(upload, label):
    upload.fields["label"].label = label


def test_a_file_shows_its_rows_and_its_features_come_ticked(upload):
    upload.receive("mine.csv", memoryview(TABLE))
    assert "&lt;i&gt;size" in upload.preview.value
    assert "9.1" in upload.preview.value
    upload.run()
    assert "Pick the column" in upload.report.value

    pick(upload, "kind")
    assert upload.fields["features"].names == ["case", "<i>size"]
    assert upload.fields["features"].value == ["<i>size"]
    upload.run()
    assert upload.comparison.class_names == ["$x_$", "<b>"]
    assert upload.comparison.X[:2].tolist() == [[0.0], [9.1]]
    assert "Left out “case”" in upload.report.value.partition("validation")[0]
    assert "0 errors on 6 test samples" in upload.explorers[-1].sentence

    upload.fields["features"].value = ["case"]
    assert (upload.comparison, upload.explorers) == (None, [])
    upload.run()
    assert upload.comparison.feature_names == ["case"]


def test_each_refusal_names_something_to_click(upload):
    rows = [f"{'ab'[i % 2]}\t{1 + i % 7}.500\t{i % 5}\tblå" for i in range(18)]
    upload.receive("mine.txt", "\n".join([*rows, "a\t1\t?\tblå"]).encode("cp1252"))
    assert "choose another encoding" in upload.report.value
    upload.fields["encoding"].value = "cp1252"
    assert not upload.fields["header"].value
    pick(upload, "column 1")
    assert "choose the decimal mark" in upload.report.value
    upload.fields["decimal"].value = ","
    assert upload.fields["features"].value == ["column 2", "column 3"]
    upload.run()
    assert "tick “leave out incomplete rows”, or untick “column 3”" in upload.report.value
    upload.fields["incomplete"].value = True
    upload.run()
    assert upload.comparison.X[0].tolist() == [1500, 0]
    assert "Left out 1 of 19 rows" in upload.report.value


def test_a_new_file_starts_clean(upload):
    def state():
        return {key: field.value for key, field in upload.fields.items()}

    upload.receive("mine.csv", TABLE)
    clean, book = state(), io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for name, n in ("small", 4), ("large", 9):
            pd.DataFrame({name: [0.5] * n, "k": 1}).to_excel(writer, sheet_name=name, index=False)
    upload.receive("book.xlsx", book.getvalue())
    assert upload.fields["sheet"].options == ("large", "small")
    changes = {"sheet": "small", "encoding": "utf-16", "decimal": ",", "incomplete": True}
    for key, value in changes.items():
        upload.fields[key].value = value
    pick(upload, "k")
    assert upload.fields["features"].value == ["small"]
    upload.fields["header"].value = False
    upload.receive("mine.csv", TABLE)
    assert state() == clean


def test_an_interrupt_says_stopped(upload, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("pattern_lib.comparison.choose", interrupted)
    upload.receive("mine.csv", TABLE)
    pick(upload, "kind")
    upload.run()
    assert "Stopped" in upload.report.value


def test_a_file_that_is_too_large_does_not_leave_the_last_one_in_its_place(upload):
    upload.receive("mine.csv", TABLE)
    upload.receive("huge.csv")
    assert "huge.csv: the form takes up to 10 MB" in upload.report.value
    upload.run()
    assert "Choose a file first" in upload.report.value
