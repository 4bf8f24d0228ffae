"""Every row is read as it was written, or the run ends with an error that names the cause."""

import bz2
import gzip
import io
import json
import lzma
import os
import zipfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
import scipy.sparse
from helpers import AVERAGE, LECTURE, SCORES, svmloss, tiny_blocks, value, without_scanner, write
from openpyxl import Workbook
from openpyxl.worksheet.formula import ArrayFormula

from svmloss_cli.messages import UserError
from svmloss_cli.readers import limits
from svmloss_cli.readers.formats import arff, svmlight
from svmloss_cli.readers.formats import json as json_format
from svmloss_cli.readers.formats.workbook import refuse_empty_rows
from svmloss_cli.readers.text import blocks

ROWS = ["cat,dog,label", "1,2,cat", "3,1,dog", "5,1,dog"]


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("at", range(4))
@pytest.mark.parametrize("closing", ['# above"', "", '# "a" 5" disk'])
def test_a_quote_in_a_comment_hides_nothing(separator, at, closing):
    text = "\n".join([*ROWS[:at], '# see, "notes', *ROWS[at:], closing]).replace(",", separator)
    assert svmloss("-f json", text).losses == [2, 3, 5]
    with tiny_blocks(12):
        assert svmloss("-f json", text).losses == [2, 3, 5]


def test_nor_in_a_file_of_labels_or_a_roster():
    write("y.txt", 'id,label\na,0\n# see, "notes\nb,1\n# above"\n')
    assert svmloss("--labels-file y.txt -f json", "id,s0,s1\na,1,2\nb,3,1\n").losses == [2, 3]
    run = svmloss("practice --seed 1 --roster - -f json", 'name,id\n# a, "b\nJo,1\n# c"\nAl,2\n')
    assert [problem["name"] for problem in run.json["problems"]] == ["Jo", "Al"]


@pytest.mark.parametrize("cells", ['x,"first\n# second, ""a"', '#tag,"first\nsecond"'])
def test_a_quoted_cell_is_no_comment(cells):
    assert value("", f"id,text,cat,dog,label\n{cells},1,2,cat\ny,third,3,1,dog\n") == 2.5


def test_nor_is_it_when_the_separator_is_looked_for():
    assert value("", 'text,cat,dog,label\n"first\n# second",1,2,cat\nthird,3,1,dog\n') == 2.5


def test_a_quote_in_a_title_cannot_take_in_rows():
    text = '"Results\n1,2,0\n3,1,"1"\n' + "5,1,1\n" * 9
    assert svmloss("", text).refused("line 1", "stray quote")
    assert svmloss("", '"a,b,label\n1,2,a\n').refused("line 1", "never closes")


@pytest.mark.parametrize("blank", ["\n", " \r\n", ",,\n"])
def test_many_empty_rows_keep_the_lines_numbers(blank):
    text = f"a,b,label\n{blank * 100_000}1,2,a\n{blank * 100_000}"
    assert value("", text) == 2
    assert svmloss("", text + "1,2.x,a\n").refused("line 200003")


@pytest.mark.parametrize(("extension", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_every_stream_is_read_or_refused(extension, module):
    first, second = module.compress(b"a,b,label\n1,2,a\n"), module.compress(b"3,1,b\n")
    for padding in (b"", bytes(4)):
        assert value(write(f"a.csv.{extension}", first + padding + second + padding)) == 2.5
    for damaged in (b"X" + second[1:], second[:-5], second[:1], second[:15] + bytes(40)):
        assert svmloss(write(f"a.csv.{extension}", first + damaged)).refused("damaged")


@pytest.mark.parametrize(("extension", "module"), [("gz", gzip), ("xz", lzma)])
def test_a_compressed_array_may_be_stored_by_columns(extension, module):
    np.save(file := io.BytesIO(), np.asfortranarray(SCORES))
    name = write(f"a.npy.{extension}", module.compress(file.getvalue()))
    assert value(f"{name} -y 0,1,2") == pytest.approx(AVERAGE)


def workbook(rows, *changes):
    """`changes` are made to its XML. openpyxl stores no results, and asks for a recalculation."""
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    with zipfile.ZipFile(file) as old, zipfile.ZipFile("in.xlsx", "w") as new:
        for name in old.namelist():
            content = old.read(name).decode().replace("<v></v>", "<v />")
            for before, after in changes:
                content = content.replace(before, after)
            new.writestr(name, content)
    return "in.xlsx"


STORED, UP_TO_DATE = ("<v />", "<v>0</v>"), ('fullCalcOnLoad="1"', "")


@pytest.mark.parametrize("changes", [[], [STORED], [UP_TO_DATE]])
@pytest.mark.parametrize(
    ("rows", "options", "cell"),
    [
        ([["a", "b", "label"], [1, 2, 0], ["=1", "=2", "=0"]], "", "C3"),
        ([["a", "b", "c", "label"], [1, 2, "=3", 0], [1, 2, "=4", 1]], "", "C2"),
        ([["a", "b", "label"], [1, 2, "a"], [1, 2, '="b"']], "", "C3"),
        ([["a", "b", "label"], [1, 2, "=0"]], "", "C2"),
        ([["=1", "=2"], [1, 2]], "-y 0,1", "A1"),
        ([["a", 1, 2], ["b", 3, "=4"]], "--transpose -y 0,1", "C2"),
        ([["a", "b", "label"], [1, 2, 0], [2, "=2", 1]], "--missing mean", "B3"),
    ],
)
def test_a_formula_that_was_never_computed(rows, options, cell, changes):
    command = "train" if "--missing" in options else "loss"
    run = svmloss(f"{command} {workbook(rows, *changes)} {options}")
    assert run.refused(f"cell {cell}", "never computed", "save")


def test_a_formula_that_was_computed_or_is_not_needed():
    rows = [["a", "b", "sum", "label"], [1, 2, "=A2+B2", 0]]
    assert value(f"{workbook(rows)} --skip-columns sum") == 2
    assert value(f"{workbook(rows, STORED, UP_TO_DATE)} --score-columns a,sum --raw-scores") == 0


def test_an_array_formula_fills_several_cells():
    rows = [["a", "b", "c", "label"], [ArrayFormula("A2:C2", "=E1:G1"), 0, 0, 0]]
    assert svmloss(f"{workbook(rows, STORED)} --skip-columns a").refused("cell B2")


def test_an_old_workbook_cannot_show_whether_a_row_is_empty():
    refuse_empty_rows([["Title", ""], ["", ""], ["a", "b"], [1.5, 2]], "in.xls")
    with pytest.raises(UserError, match="row 3 looks empty"):
        refuse_empty_rows([["a", "b"], [1.5, 2], ["", ""], [1.5, 2]], "in.xls")


def test_a_name_that_was_never_computed_gets_no_problem():
    name = workbook([["name", "points"], ["Jo", 1], ["=A2", 2]], STORED)
    assert svmloss(f"practice --seed a --roster {name}").refused("cell A3")


def test_a_students_formula_is_unreadable():
    name = workbook([["name", "answer"], ["Jo", "=1+1"], ["Al", 2]], STORED)
    assert svmloss(f"practice --seed 1 --answers {name} -f json").json["unreadable"] == 1


def test_a_formula_without_a_result_in_an_ods_file():
    number = '<table:table-cell office:value-type="float" office:value="1"/>'
    rows = (number * 2, '<table:table-cell table:formula="of:=1"/>' * 2)
    content = (
        '<office:document-content><office:body><office:spreadsheet><table:table table:name="S">'
        + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        + "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    with zipfile.ZipFile("in.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", content)
    assert svmloss("in.ods -y 0,1").refused("cell A2", "never computed")


def test_a_workbook_with_a_wrong_offset():
    data = bytearray(Path(workbook([[1, 2]])).read_bytes())
    data[-6:-2] = (10**6).to_bytes(4, "little")
    assert svmloss(write("in.xlsx", data)).refused("damaged")


def test_a_parquet_folder_has_columns_in_its_names():
    columns = {"a/b": [1.0, 3, 5], "c d": [2.0, 1, 1], "label": ["a/b", "c d", "c d"]}
    table = pa.table(columns | {"fold": [1, 1, 2], "day": ["2020-01-31"] * 3})
    pq.write_to_dataset(table, "out", partition_cols=["fold", "day", "label"])
    [part] = Path("out/fold=2").rglob("*.parquet")
    part.rename(part.with_name("000000_0"))
    write("out/README", "About")
    run = svmloss("out -f json")
    assert (run.losses, "README" in run.err) == ([2, 3, 5], True)
    pq.write_to_dataset(
        pa.table(columns | {"label": ["a/b", None, None]}), "gaps", partition_cols=["label"]
    )
    assert svmloss("gaps").refused("label")


WEKA = "inst#,actual,predicted,error,distribution,"


def test_wekas_unknown_label_is_missing():
    rows = "\n1,1:yes,1:yes,,*0.9,0.1\n2,1:?,2:no,,0.2,*0.8\n"
    assert svmloss("", WEKA + rows).refused("line 3", "label")


def test_wekas_quoted_cells():
    rows = "1,1:'a, b',1:'a, b',,*0.6,0.4,'x, \\'y'\n2,'2:c, d','2:c, d',,0.3,*0.7,'\"z'\n"
    found = svmloss("--raw-scores -f json", f"{WEKA},note\n{rows}").json
    assert (found["classes"], found["loss"]) == (["a, b", "c, d"], pytest.approx(0.7))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("in.svm", "0 1:1\n1 1:nan\n1 1:3\n0 1:0.5\n"),
        ("in.tab", "x\ty\nc\td\n\tclass\n1\t0\n.\t1\n3\t1\n.5\t0\n"),
    ],
)
def test_a_formats_own_gap(name, text):
    command = "train {} --missing mean -f json"
    expected = svmloss(command.format("-"), "x,label\n1,0\n,1\n3,1\n0.5,0\n").json
    assert svmloss(command.format(write(name, text))).json["loss"] == expected["loss"]
    assert svmloss(f"train {name}").refused("--missing")


@pytest.mark.parametrize("indent", [0, 2])
@pytest.mark.parametrize("size", [16, 1 << 20])
def test_records_over_several_lines(indent, size):
    records = [{"scores": row, "label": y, "text": "}\n{"} for y, row in enumerate(SCORES)]
    text = "".join(json.dumps(record, indent=indent) + "\n" for record in records)
    with tiny_blocks(size):
        assert svmloss("-f json", text).losses == [2.9, 0, 12.9]
        with without_scanner():
            assert svmloss("-f json", text.replace("\n", "\r\n")).losses == [2.9, 0, 12.9]
        assert svmloss("", text.replace("2.5", "2.5.")).refused("line 22,", "JSON")
        assert svmloss("", text[:-3]).refused("JSON")


def test_a_document_with_a_comma_missing_is_not_taken_for_records():
    assert svmloss("-y 0,1", '[\n{"a": 1}\n{"a": 3}\n]\n').refused("line 3", "JSON")


@pytest.mark.parametrize("option", ["", f"{LECTURE} --labels-file", "practice --roster"])
def test_a_path_that_cannot_be_opened(option):
    os.mkdir("folder")
    for path in (f"{LECTURE}/", "n" * 300, "folder"):
        assert svmloss(f"{option} {path}").refused(path[:20])


@pytest.mark.parametrize("array", ["indices", "indptr"])
def test_a_sparse_matlab_matrix_with_a_wrong_index(array):
    matrix = scipy.sparse.csc_matrix(np.eye(3))
    getattr(matrix, array)[1] = 10**8
    with patch.object(scipy.io, "loadmat", return_value={"X": matrix, "y": np.arange(3)}):
        assert svmloss(["train", write("in.mat", b"x")]).refused("damaged")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("in.svm", "1" + " 1:1" * 500),
        ("in.arff", "@relation r\n" + "@attribute a\n" * 500 + "@data\n"),
        ("in.arff", "@relation r\n" + "@attribute a1 real\n" * 11 + "@attribute\n@data\n"),
        ("in.arff", "@relation r\n@attribute a real\n@data\n" + "1," * 500),
        ("in.jsonl", '{"scores": [' + "1, " * 500 + "]}"),
        ("in.jsonl", "[1, 2]\n[" + "1, " * 500 + "]"),
        ("in.json", '{"label": 0, "scores": [' + "1, " * 500 + "]}"),
    ],
    ids=range(7),
)
def test_too_many_values_are_refused(name, text):
    with (
        patch.object(limits, "CLASS_LIMIT", 10),
        patch.object(blocks, "CLASS_LIMIT", 10),
        patch.object(svmlight, "CLASS_LIMIT", 10),
        patch.object(arff, "CLASS_LIMIT", 10),
        patch.multiple(json_format, CLASS_LIMIT=10, MOST_RECORD_VALUES=220),
    ):
        assert svmloss(["train", write(name, text)]).refused("limit of 10")
