import pytest

from pattern_lib.cli import BOOK, FIRST_NOTEBOOK, main


def test_copy_restores_what_is_missing_and_keeps_what_is_edited(tmp_path, capsys):
    folder = tmp_path / "my café"
    main(["copy", str(folder)])
    assert not (folder / "chapters" / "solutions").exists()
    sheet = folder / "chapters" / "exercises" / "01_decision_regions.ipynb"
    sheet.write_text("my answers")
    (folder / FIRST_NOTEBOOK).unlink()
    capsys.readouterr()

    main(["copy", str(folder)])
    report = capsys.readouterr().out
    assert sheet.read_text() == "my answers"
    assert (folder / FIRST_NOTEBOOK).read_bytes() == (BOOK / FIRST_NOTEBOOK).read_bytes()
    assert ": 1 copied" in report
    assert report.count("Kept") == 1
    assert f"Kept your version of {sheet.relative_to(folder)}" in report


def test_a_file_in_the_folders_place_is_named_and_kept(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit, match=r"cannot write .*notes"):
        main(["copy", str(tmp_path / "notes")])
    assert (tmp_path / "notes").read_text() == "mine"
