import pytest

from pattern_lib.widgets.upload import Upload

ROWS = [f"{i};{i % 2 * 9},{i};{'<b>' if i % 2 else '$x_$'}" for i in range(18)]
TABLE = "\n".join(["case;<i>size;kind", *ROWS]).encode()


@pytest.fixture
def upload():
    form = Upload()
    yield form
    form.close()


def test_a_wrong_label_can_be_mended_without_uploading_again(upload):
    upload.receive("mine.csv", memoryview(TABLE))
    upload.fields["label"].value = "sort"
    upload.run()
    assert upload.comparison is None
    assert "sort" in upload.report.value

    upload.fields["label"].value, upload.fields["features"].value = "kind", "<i>size\n\n"
    upload.run()
    assert upload.comparison.class_names == ["$x_$", "<b>"]
    assert upload.comparison.X[:2].tolist() == [[0.0], [9.1]]
    assert "&lt;i&gt;size" in upload.report.value
    assert "0 errors on 6 test samples" in upload.explorers[-1].sentence

    upload.receive("next.csv", TABLE)
    assert upload.comparison is None
    assert not upload.explorers


def test_a_file_that_is_too_large_does_not_leave_the_last_one_in_its_place(upload):
    upload.receive("mine.csv", TABLE)
    upload.receive("huge.csv")
    assert "huge.csv is over 10 MB" in upload.report.value
    upload.run()
    assert "Choose a file first" in upload.report.value
