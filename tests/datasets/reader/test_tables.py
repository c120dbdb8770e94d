import io
import re
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from pattern_lib import read_table

CLEAN = "length,width,species\n5.1,3,setosa\n4.9,0.25,NA\n-7,1500,$x_$ <b>\n"
NUMBERS, LABELS = [[5.1, 3], [4.9, 0.25], [-7, 1500]], ["setosa", "NA", "$x_$ <b>"]
ROWS = [["length", "width", "species"], *([*x, y] for x, y in zip(NUMBERS, LABELS, strict=True))]
DROP = {"incomplete": "drop"}
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
QUOTED = CLEAN.replace("$x_$ <b>", '"$x_$ <b>"')
ARFF = """% Flowers, by species, in cm
@RELATION flowers
@ATTRIBUTE 'length' REAL
@attribute\twidth numeric
@attribute species{setosa, NA, '$x_$ <b>'}

@DATA
% it's 1936
5.1, 3, setosa
4.9,0.25,NA % torn
-7,1500,'$x_$ <b>'
%
"""
ROWS_30 = [[round(5 + np.sin(i), 1), round(3 + np.cos(i), 2), "ab"[i // 15]] for i in range(30)]
LONG = "length,width,species\n" + "".join(f"{a},{b},{c}\n" for a, b, c in ROWS_30)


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
    "spaces": QUOTED.replace(",", "  "),
    "spaces and decimal commas": QUOTED.replace(",", " ").replace(".", ","),
    "aligned with spaces": " " + QUOTED.replace(",", "   ").replace("\n", " \n  "),
    "tabs and spaces": QUOTED.replace(",", "\t").replace("\t3\t", " \t\t3 "),
    "R's write.table": QUOTED.replace("\n", '\n"%s",', 3).replace(",", " ") % (1, 2, 3),
    "R's write.csv": '"",' + CLEAN.replace("\n", '\n"%s",', 3) % ("a", "b", "c"),
    "a row of groups above the names": "petal,,\n" + CLEAN,
    "NumPy's savetxt": "# " + QUOTED.replace(",", " "),
    "ARFF": ARFF,
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_as_people_save_it(form):
    assert_clean(read(AS_SAVED[form]))
    if "title" not in form:
        assert_clean(read(AS_SAVED[form], label=-1))


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " ", " \t"])
@pytest.mark.parametrize("above", ["", "# Flowers\n\n"])
def test_no_header(delimiter, above):
    text = above + LONG.partition("\n")[2].replace(",", delimiter)
    for label in 2, -1, "column 3":
        X, y = read(text, label, header=False)
        assert [[*x, k] for x, k in zip(X.to_numpy(), y, strict=True)] == ROWS_30
    for label in -1, "species", "a":
        with pytest.raises(ValueError, match=r"holds data, not names.*header=False"):
            read(text, label)


def test_a_header_is_not_read_as_data():
    with pytest.raises(ValueError, match=r"row 1 holds names.*header=True"):
        read(LONG, -1, header=False)


@pytest.mark.parametrize("names", ["400,410,species", "0,1,2"])
def test_names_may_be_numbers(names):
    for label in -1, names.split(",")[-1]:
        X, _ = read(LONG.replace("length,width,species", names), label)
        assert (list(X), len(X)) == (names.split(",")[:2], 30)


def test_spaces_in_the_cells_of_a_tsv_part_nothing():
    X, y = read("leaf size\tspecies\n1.5\tclass 1\n2.5\tclass 2\n", -1)
    assert (list(X), list(y)) == (["leaf size"], ["class 1", "class 2"])


def test_a_workbook_saved_by_libreoffice():
    X, y = read_table(Path(__file__).with_name("seeds.xlsx"), "variety", exclude="field", **DROP)
    assert X.shape == (23, 2)
    assert X.iloc[0].tolist() == [10.5, 5.25]  # The second is a formula.
    assert y.value_counts().to_dict() == {"early": 12, "late": 11}


def test_empty_cells_are_counted_by_column_and_dropped_in_one_step(capsys):
    text = LONG + ",1,a\nNA,?,a\n1,#DIV/0!,b\n1,2,\n1,2,?\n"
    counts = r"5 of 35 rows \(row 32, .*2 in 'length', 2 in 'width', 2 in 'species'"
    with pytest.raises(ValueError, match=counts):
        read(text)
    X, y = read(text, **DROP)
    assert X.equals(read(LONG)[0])
    assert y.equals(read(LONG)[1])
    said = "Left out 5 of 35 rows (row 32, 33, 34, 35, 36), for empty or missing cells.\n"
    assert capsys.readouterr().err == said


TOTALS, MEANS = (f([row[:2] for row in ROWS_30], axis=0).round(2) for f in (np.sum, np.mean))


@pytest.mark.parametrize(
    "foot",
    [
        *(f"1,2,{word},\n" for word in ["Totals", "Grand Total", "Avg", "a total", "SUM:"]),
        "1,2,Mean,\n1,2,SD,\n",
        "\n1,2,Min,\n1,2,Max,\n1,2,Std. dev.,\n",
        "1,2,a,Total\n",
        "1,2,,Mean\n1,2,,SD\n",
        "{},{},Summe,\n".format(*TOTALS),
        "{},{},moyenne,\n1,2,écart type,\n".format(*MEANS),
    ],
)
def test_a_summary_row_is_no_sample(foot, capsys):
    X, y = read(LONG.replace("species", "species,note") + foot, exclude="note")
    assert (len(X), set(y)) == (30, {"a", "b"})
    assert "for totals or the like" in capsys.readouterr().err


def test_unlabelled_rows_under_the_data_go_as_incomplete():
    text = LONG + "\n4,2,\n6,4,\nSource: our own\n"
    assert len(read(text, **DROP)[0]) == 30


@pytest.mark.parametrize(
    "text", [LONG + "5.2,3,c\n", LONG.replace(",b", ",Average"), LONG.replace(",a", ",SD", 1)]
)
def test_a_real_class_is_no_summary(text):
    assert len(read(text)[0]) == text.count("\n") - 1


def test_what_is_left_out_is_said_and_can_be_asked_for(capsys):
    rows = [[7 + i, *row, i // 15] for i, row in enumerate(ROWS_30)]
    file = workbook(Data=[["n", "length", "width", "species", "code"], *rows])
    assert list(read_table(file, "species")[0]) == ["length", "width"]
    said = capsys.readouterr().err
    assert "“n”: it looks like a case number" in said
    assert "“code”: it is the class in another code" in said
    assert list(read_table(file, "species", features=["n", "code"])[0]) == ["n", "code"]


def test_a_column_of_groups_can_be_read_as_a_label():
    patients = np.repeat(range(101, 121), [1, 5] * 10)
    text = "x,patient\n" + "".join(f"0.5,{patient}\n" for patient in patients)
    assert read(text, "patient", features=["x"])[1].tolist() == patients.tolist()


ADVISED = {
    "text columns": LONG.replace("\n", ",x,15%\n"),
    "an empty column": LONG.replace("species", "species,spare"),
    "empty cells": LONG + "1,,a\n",
    "a slip": LONG + "1,2..5,a\n",
    "text, then empty cells": LONG.replace("\n", ",note\n") + "1,,a,\n",
    "grouped thousands": LONG + '"1,500.5",2,a\n',
    "thousands among decimal commas": LONG.replace(",", ";").replace(".", ",") + "1.500;2;a\n",
    "only a case number": "n,species\n" + "".join(f"{i},{i % 2}\n" for i in range(30)),
    "cp1252": (LONG + "1,2,blå\n").encode("cp1252"),
    "UTF-16": LONG.encode("utf-16"),
    "two sheets": workbook(A=[ROWS[0], *ROWS_30], B=[ROWS[0], *ROWS_30]).getvalue(),
}


@pytest.mark.parametrize("case", ADVISED)
def test_each_way_forward_that_a_message_gives_works(case):
    data = ADVISED[case] if isinstance(ADVISED[case], bytes) else ADVISED[case].encode()

    def steps(**options):
        try:
            X, _ = read_table(data, "species", **options)
        except ValueError as error:
            ways = re.search(r"To go on, give (.*)", str(error))[1].split(" or ")
            return 1 + max(steps(**options | eval(f"dict({way})")) for way in ways)
        assert len(X) >= 30
        return 0

    assert steps() in (1, 2)


def test_paths_uploads_and_files(tmp_path):
    path = tmp_path / "mine.tsv"
    path.write_text(CLEAN.replace(",", "\t"))
    assert_clean(read_table(str(path), label="species"))
    assert_clean(read_table(memoryview(path.read_bytes()), "species", name=path.name))
    with path.open("rb") as file:
        assert_clean(read_table(file, "species"))
        assert_clean(read_table(file, "species"))
    assert_clean(read_table(path.read_bytes(), "species"))
    assert_clean(read_table(path, "species", name="text by another name.xls"))
    assert_clean(read_table(workbook(Data=ROWS), "species", name="a workbook.csv"))


def test_an_xls_with_a_description_sheet_and_case_numbers():
    path = Path(__file__).with_name("flowers.xls")
    assert_clean(read_table(path, "species", features=["length", "width"]))
    assert_clean(read_table(path, "species"))
    assert list(read_table(path, "species", features=["#", -2])[0]) == ["#", "Width"]


def test_a_workbook_with_a_title_and_numbers_stored_as_text():
    rows = [["Flowers"], [], ROWS[0], [], ["5,1", " 3", "setosa"], *ROWS[2:]]
    assert_clean(read_table(workbook(About=[["species", "the class"]], Data=rows), "species"))


def test_two_sheets_of_data_need_a_choice():
    file = workbook(Old=ROWS[:2], New=ROWS)
    with pytest.raises(ValueError, match=r"\['New', 'Old'\].*sheet="):
        read_table(file, "species")
    with pytest.raises(ValueError, match="no sheet 'Newer'"):
        read_table(file, "species", sheet="Newer")
    assert_clean(read_table(file, "species", sheet="new"))
    assert_clean(read_table(file, "species", sheet=2))


@pytest.mark.parametrize("cell", [None, True, date(2020, 1, 2), "n/a"])
def test_a_workbooks_bad_cell_is_named(cell):
    with pytest.raises(ValueError, match=r"row 7\b.*'width'"):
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
    [
        ("1 2.0", [1, 2]),
        ("+1 1 1.0 -1e0", [1, 1, 1, -1]),
        ("01 1", None),
        ("1.1 1.10", None),
        ("a A", None),
        ("None true", None),
    ],
)
def test_labels_are_text_unless_all_are_integers(cells, labels):
    _, y = read("x,species\n" + "".join(f"0,{cell}\n" for cell in cells.split()))
    assert y.tolist() == (labels or cells.split())


def test_a_mark_that_any_row_shows_settles_the_others():
    text = "x\tspecies\n" + "1.500\ta\n950\tb\n" * 100 + "0.25\ta\n"
    assert read(text)[0]["x"].tolist()[:2] == [1.5, 950]


def test_numbers_keep_every_digit():
    values = np.random.default_rng(0).normal(size=50) * np.logspace(-25, 5, 50)
    X, _ = read("x,species\n" + "".join(f"{np.format_float_positional(x)},a\n" for x in values))
    assert X["x"].tolist() == values.tolist()


@pytest.mark.parametrize(
    ("delimiter", "mark", "other"), [("\t", ",", "."), (";", ".", ","), ("\t", ".", ",")]
)
def test_a_mark_that_could_group_thousands_needs_a_choice(delimiter, mark, other):
    text = f"x;species\n1{mark}234;a\n12;b\n".replace(";", delimiter)
    with pytest.raises(ValueError, match=r"row 2, column 'x'.*decimal="):
        read(text)
    assert read(text, decimal=mark)[0]["x"].tolist() == [1.234, 12]
    assert read(text, decimal=other)[0]["x"].tolist() == [1234, 12]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\n" + CLEAN + "\n1,,a", r"row 8\): 1 in 'width'"),
        (CLEAN + "1,2", r"row 5\): 1 in 'species'"),
        (ARFF + "1,?,setosa", r"row 13\): 1 in 'width'"),
        (CLEAN + "1,inf,a", "row 5, column 'width'.*not a finite number"),
        (CLEAN + "1,1_0,a", "row 5, column 'width'.*not a finite number"),
        (SEMICOLONS + "1;1.500;a", "row 5, column 'width'.*decimal=','$"),
        (LONG.replace(",", " ") + "1 a", "row 32 lacks cells"),
        (CLEAN.replace("species\n", "species\ncm,cm,\n"), "row 2 holds names or units"),
        ("petal,,species\nlength,width,\n1,2,a\n3,4,b", "row 2 holds names or units"),
        ("x,species\n1,a\n2,\n3,\n4,b\n5,\n", "merged cells"),
        ("x,share,species\n1,15%,a", r"'share' holds '15%'.*% .*exclude=\['share'\]"),
        (ARFF.partition("% it")[0] + "{0 1, 2 NA}", "sparse ARFF"),
        ("<html><table><tr><td>x, species", "HTML"),
        ("\x89PNG\r\n\x1a\n\0\0\1", "neither text nor a workbook"),
        (CLEAN + "1,2,5,a", "row 5 has more cells"),
        ("Title\n" + CLEAN + "1,2,a\n" * 200 + "1,2,5,5,a", "row 206 has more cells"),
        ("Title\n" + CLEAN + '1,2,"a\n1,2,b', "row 6 has an unclosed quotation mark"),
        (CLEAN + '1,2,"a\n1,2,b"', "row 5.*several lines"),
        (CLEAN + "1,2,Setosa", "'setosa' and 'Setosa' look like one class"),
        ("1,2,a\n" + CLEAN, "row 1 holds data"),
        ("1,2,species\n3,4,species", "header=False"),
        ("x,ok,species\n1,True,a", "'ok' holds 'True'.*exclude="),
        ("species,x,species\na,1,a\nb,1,c", "two columns are called 'species'"),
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


@pytest.mark.parametrize(
    "data", [workbook(Data=ROWS).getvalue()[:999], b"\xd0\xcf\x11\xe0"], ids=len
)
def test_a_broken_workbook_is_refused(data):
    with pytest.raises(ValueError, match="no workbook"):
        read_table(data, "species", name="mine.xlsx")


def test_a_coloured_cell_far_from_the_table_is_nothing():
    book, file = openpyxl.load_workbook(workbook(Data=ROWS)), io.BytesIO()
    book["Data"]["XFD5000"].fill = openpyxl.styles.PatternFill("solid", fgColor="FF0000")
    book.save(file)
    assert_clean(read_table(file, "species"))


def test_a_table_past_the_limits_is_refused(monkeypatch):
    with pytest.raises(ValueError, match="limit is 50,000,000"):
        read("x," * 10_000 + "species" + "\n" * 10_000)
    stray = workbook(Data=[*ROWS, *[[]] * 4000, {"XFD": 1}])
    with pytest.raises(ValueError, match="limit is 50,000,000"):
        read_table(stray, "species")
    monkeypatch.setattr("pattern_lib.datasets.reader.sheets.MAX_BYTES", 2**20)
    with pytest.raises(ValueError, match="limit of 1 MiB"):
        read(CLEAN + "\n" * 2**20)
