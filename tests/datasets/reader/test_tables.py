import io
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from pattern_lib import read_table

CLEAN = "length,width,species\n5.1,3,setosa\n4.9,0.25,NA\n-7,1500,$x_$ <b>\n"
NUMBERS, LABELS = [[5.1, 3], [4.9, 0.25], [-7, 1500]], ["setosa", "NA", "$x_$ <b>"]
ROWS = [["length", "width", "species"], *([*x, y] for x, y in zip(NUMBERS, LABELS, strict=True))]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def read(text, label="species", **options):
    return read_table(text.encode(), label, name="mine.csv", **options)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    file.name = "mine.xlsx"
    return file


def assert_clean(table):
    X, y = table
    assert [name.lower() for name in X] == ["length", "width"]
    assert X.to_numpy().tolist() == NUMBERS
    assert y.tolist() == LABELS
    assert list(X.index) == list(y.index) == [0, 1, 2]


AS_SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": SEMICOLONS,
    "semicolons and decimal points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "quoted decimal commas": '"' + SEMICOLONS.replace(";", '","').replace("\n", '"\n"')[:-1],
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "title": 'Flowers, by species, 1936\n"two\nlines"\n\nspecies,,\nClass:,species\n' + CLEAN,
    "title with another delimiter": "Flowers, by size, colour, species\n" + SEMICOLONS,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n \n"),
    "empty columns": "," + CLEAN.replace("\n", ",,\n,"),
    "spaces and case": CLEAN.replace(",", " , ").replace("species", "SPECIES\xa0"),
    "true minus": CLEAN.replace("-", "−"),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_as_people_save_it(form):
    assert_clean(read(AS_SAVED[form]))


def test_paths_uploads_and_files(tmp_path):
    path = tmp_path / "mine.tsv"
    path.write_text(CLEAN.replace(",", "\t"))
    assert_clean(read_table(str(path), label="species"))
    assert_clean(read_table(memoryview(path.read_bytes()), "species", name=path.name))
    with path.open("rb") as file:
        assert_clean(read_table(file, "species"))
        assert_clean(read_table(file, "species"))
    with pytest.raises(ValueError, match="name="):
        read_table(path.read_bytes(), "species")


def test_an_xls_with_a_description_sheet_and_case_numbers():
    path = Path(__file__).with_name("flowers.xls")
    assert_clean(read_table(path, "species", features=["length", "width"]))
    assert list(read_table(path, "species")[0]) == ["#", "Length", "Width"]


def test_a_workbook_with_a_title_and_numbers_stored_as_text():
    rows = [["Flowers"], [], ROWS[0], [], ["5,1", " 3", "setosa"], *ROWS[2:]]
    assert_clean(read_table(workbook(About=[["species", "the class"]], Data=rows), "species"))


def test_two_sheets_of_data_need_a_choice():
    file = workbook(Old=ROWS[:2], New=ROWS)
    with pytest.raises(ValueError, match=r"\['Old', 'New'\].*sheet="):
        read_table(file, "species")
    with pytest.raises(ValueError, match="no sheet 'Newer'"):
        read_table(file, "species", sheet="Newer")
    assert_clean(read_table(file, "species", sheet="new"))
    assert_clean(read_table(file, "species", sheet=2))


@pytest.mark.parametrize("cell", [None, True, date(2020, 1, 2), "n/a"])
def test_a_workbooks_bad_cell_is_named(cell):
    with pytest.raises(ValueError, match=r"row 7, column 2 \('width'\)"):
        read_table(workbook(Data=[[], [], *ROWS, [1, cell, "a"]]), "species")


def test_a_repeated_name_keeps_both_columns():
    text = "x,species,x,species\n1,a,2,a\n"
    assert read(text)[0].to_dict("list") == {"x (column 1)": [1], "x (column 3)": [2]}
    assert read(text, features=["x (column 3)"])[0].to_numpy().tolist() == [[2]]
    with pytest.raises(ValueError, match="not exactly one"):
        read(text, features=["x"])


def test_features_are_chosen_in_order_and_other_columns_may_hold_anything():
    X, _ = read(",n,N,Leaf size,notes,species\n0,1,2,3,torn,a\n", features=["leaf_size", "N"])
    assert list(X.to_dict("list").items()) == [("Leaf size", [3]), ("N", [2])]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [("1 2.0", [1, 2]), ("01 1", None), ("1.1 1.10", None), ("a A", None), ("None true", None)],
)
def test_labels_are_text_unless_all_are_integers(cells, labels):
    _, y = read("x,species\n" + "".join(f"0,{cell}\n" for cell in cells.split()))
    assert y.tolist() == (labels or cells.split())


def test_numbers_keep_every_digit():
    values = np.random.default_rng(0).normal(size=50) * np.logspace(-25, 5, 50)
    X, _ = read("x,species\n" + "".join(f"{np.format_float_positional(x)},a\n" for x in values))
    assert X["x"].tolist() == values.tolist()


@pytest.mark.parametrize(("delimiter", "mark", "other"), [("\t", ",", "."), (";", ".", ",")])
def test_a_mark_that_could_group_thousands_needs_a_choice(delimiter, mark, other):
    text = f"x;species\n1{mark}234;a\n12;b\n".replace(";", delimiter)
    with pytest.raises(ValueError, match=r"row 2, column 1.*decimal="):
        read(text)
    assert read(text, decimal=mark)[0]["x"].tolist() == [1.234, 12]
    assert read(text, decimal=other)[0]["x"].tolist() == [1234, 12]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\n" + CLEAN + "\n1,,a", r"row 8, column 2 \('width'\): the cell is empty"),
        (CLEAN + "1,2", r"row 5, column 3 \('species'\): the cell is empty"),
        (CLEAN + "1,NA,a", "row 5, column 2.*'NA' is not a finite number"),
        (CLEAN + "1,inf,a", "row 5, column 2.*not a finite number"),
        (CLEAN + "1,1_0,a", "row 5, column 2.*not a finite number"),
        (SEMICOLONS + "1;1.500;a", "row 5, column 2.*decimal mark ','"),
        (CLEAN + "1,2,5,a", "row 5 has more cells"),
        ("Title\n" + CLEAN + "1,2,a\n" * 200 + "1,2,5,5,a", "row 206 has more cells"),
        ("Title\n" + CLEAN + '1,2,"a\n1,2,b', "row 6 has an unclosed quotation mark"),
        (CLEAN + '1,2,"a\n1,2,b"', "row 5.*several lines"),
        (CLEAN + "1,2,Setosa", "row 5.*only by case"),
        (CLEAN + "3,1503.25,Total", "row 5.*summary"),
        ("1,2,a\n" + CLEAN, "row 1 holds data"),
        ("1,2,species\n3,4,species", "names the columns"),
        ("x,ok,species\n1,True,a", "column 2.*features="),
        (",x,species\n0,1,a", "column 1 has no name"),
        ("species,x,species\na,1,a\nb,1,c", "columns 1 and 3.*row 3"),
        (SEMICOLONS.replace("species", "kind"), r"\['length', 'width', 'kind'\]"),
        ("x,species\n", "no rows"),
        ("", "no table"),
    ],
    ids=lambda value: value[-24:],
)
def test_what_is_wrong_is_named(text, message):
    with pytest.raises(ValueError, match=f"^mine.csv: .*{message}"):
        read(text)


@pytest.mark.parametrize("fault", ["1,2,a,9", "1,?,a"])
def test_a_fault_is_found_where_pandas_begins_a_new_block_of_rows(fault):
    with pytest.raises(ValueError, match=f"row {2**17 + 2}"):
        read("x,z,species\n" + "1,2,a\n" * 2**17 + fault)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_has_to_be_given(encoding):
    data = "x,species\n1,blå\n".encode(encoding)
    with pytest.raises(ValueError, match=f"encoding='{encoding}'"):
        read_table(data, "species", name="mine.csv")
    assert read_table(data, "species", name="mine.csv", encoding=encoding)[1].tolist() == ["blå"]


@pytest.mark.parametrize("data", [CLEAN.encode(), b"PK cut short"])
def test_a_broken_workbook_is_refused(data):
    with pytest.raises(ValueError, match="no workbook"):
        read_table(data, "species", name="mine.xlsx")


def test_a_table_past_the_limits_is_refused(monkeypatch):
    with pytest.raises(ValueError, match="limit is 50,000,000"):
        read("x," * 10_000 + "species" + "\n" * 10_000)
    stray = workbook(Data=[*ROWS, *[[]] * 4000, {"XFD": 1}])
    with pytest.raises(ValueError, match="limit is 50,000,000"):
        read_table(stray, "species")
    monkeypatch.setattr("pattern_lib.datasets.reader.sheets.MAX_BYTES", 2**20)
    with pytest.raises(ValueError, match="limit of 1 MiB"):
        read(CLEAN + "\n" * 2**20)
