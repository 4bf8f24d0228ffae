"""Compressed files, pipes, folders of parts, pandas' index, and MATLAB's files."""

import bz2
import gzip
import json
import lzma
import os
import subprocess
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
import scipy.sparse
from helpers import AVERAGE, LECTURE, PROGRAM, ROOT, SCORES, svmloss, tiny_batches, value, write

from svmloss_cli import extras

COLUMNS = dict(zip(["cat", "car", "frog"], np.transpose(SCORES), strict=True))
TABLE = pa.table(COLUMNS | {"label": [0, 1, 2]})


@pytest.mark.parametrize(("extension", "module"), [("bz2", bz2), ("xz", lzma)])
def test_compressed_text(extension, module):
    packed = module.compress(Path(LECTURE).read_bytes())
    assert value(write(f"a.csv.{extension}", packed)) == pytest.approx(AVERAGE)
    assert svmloss(write(f"cut.csv.{extension}", packed[:-20])).refused("damaged")
    assert svmloss(write(f"bad.csv.{extension}", packed[:30] + bytes(99))).refused("bad.csv")
    assert svmloss("", packed).refused(f".{extension}")


@pytest.mark.parametrize("name", ["a.npz", "a.parquet"])
def test_formats_that_seek_come_through_a_real_pipe(name):
    np.savez("a.npz", scores=SCORES, labels=[0, 1, 2])
    pq.write_table(TABLE, "a.parquet")
    out = subprocess.check_output(
        [*PROGRAM, "-f", "value"], input=Path(name).read_bytes(), cwd=ROOT
    )
    assert float(out) == pytest.approx(AVERAGE)


def test_a_folder_of_parts_is_read_in_the_order_of_their_numbers():
    os.makedirs("out/_temporary")
    for name in ("_SUCCESS", ".part.2.parquet", "_temporary/part.0.parquet"):
        write(f"out/{name}", "")
    assert svmloss("out").refused("folder", ".parquet")
    for row, number in enumerate((1, 2, 10)):
        pq.write_table(TABLE[row : row + 1], f"out/part.{number}.parquet")
    assert svmloss("out -f json").losses == [2.9, 0, 12.9]


def with_range_index(name, start, stop, step=1):
    index = {"kind": "range", "name": name, "start": start, "stop": stop, "step": step}
    metadata = {"pandas": json.dumps({"index_columns": [index]})}
    pq.write_table(TABLE.replace_schema_metadata(metadata), "a.parquet")
    return "a.parquet"


@pytest.mark.parametrize(
    ("index", "ids"),
    [
        (("id", 101, 104), ["101", "102", "103"]),
        (("patient", 0, 3), ["0", "1", "2"]),
        ((None, 10, 4, -2), ["10", "8", "6"]),
        ((None, 0, 3), ["1", "2", "3"]),
        (("id", 101, 200), ["1", "2", "3"]),
    ],
)
def test_a_range_index_is_the_id(index, ids):
    with tiny_batches(2):
        found = svmloss(f"{with_range_index(*index)} -f json").json
    assert [example["id"] for example in found["examples"]] == ids
    assert found["loss"] == pytest.approx(AVERAGE)


def test_labels_are_matched_by_a_range_index():
    write("y.csv", "id,label\n103,cat\n101,frog\n102,car\n")
    run = svmloss(f"{with_range_index('id', 101, 104)} --labels-file y.csv -f json")
    assert [example["label"] for example in run.json["examples"]] == ["frog", "car", "cat"]


def test_class_names_that_are_numbers_do_not_take_over_from_the_positions():
    features = {"label": {"names": ["1", "2", "3"]}}
    table = pa.table({"logits": SCORES[1:], "label": [1, 2]})
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(table.replace_schema_metadata(metadata), "a.parquet")
    assert svmloss("a.parquet -f json").losses == [0, 12.9]


def test_a_page_that_fails_its_checksum():
    scores = np.random.default_rng(0).normal(size=(2, 5000))
    table = pa.table({"a": scores[0], "b": scores[1], "label": np.arange(5000) % 2})
    pq.write_table(table, "a.parquet", write_page_checksum=True)
    data = Path("a.parquet").read_bytes()
    assert svmloss(write("a.parquet", data[:9000] + bytes(64) + data[9064:])).refused("damaged")


@pytest.mark.parametrize(
    ("variables", "options"),
    [
        ({"scores": SCORES, "labels": [0, 1, 2]}, ""),
        ({"X": SCORES, "y": [[1], [2], [3]]}, "--label-base 1"),
        ({"X": scipy.sparse.csc_matrix(SCORES), "y": [0, 1, 2], "about": {"a": 1}}, ""),
        (
            {
                "logits": SCORES,
                "y": np.array(["a", "bb", "c"], object),
                "classes": ["a", "bb", "c"],
            },
            "",
        ),
    ],
)
def test_matlab(variables, options):
    scipy.io.savemat("a.mat", variables)
    assert value(f"a.mat {options}") == pytest.approx(AVERAGE)


def test_matlab_features_and_damage():
    scipy.io.savemat("a.mat", {"X": [[1], [2], [8], [9]], "y": [0, 0, 1, 1]})
    assert svmloss("train a.mat -f json").json["accuracy"] == 1
    assert svmloss(["train", write("cut.mat", Path("a.mat").read_bytes()[:150])]).refused("damaged")
    header = b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM"
    assert svmloss(write("new.mat", header + bytes(400))).refused("-v7")


@pytest.mark.parametrize("garbage", [np.float64("nan").tobytes(), b"\x7f" * 8])
@pytest.mark.parametrize("array", ["scores", "labels"])
def test_a_damaged_npz_is_called_damaged_whatever_it_then_seems_to_hold(array, garbage):
    arrays = {"scores": np.full((40_000, 3), 1.25), "labels": np.ones(40_000, int)}
    np.savez("a.npz", **arrays)
    data = Path("a.npz").read_bytes()
    at = data.index(arrays[array].tobytes()[:800]) + 48_000
    assert svmloss(write("a.npz", data[:at] + garbage + data[at + 8 :])).refused("damaged")


def test_damaged_compressed_text_is_called_damaged():
    packed = gzip.compress(b"a,b,label\n" + b"1.5,2.5,a\n" * 800_000, compresslevel=0)
    damaged = packed[:50_000] + packed[50_000:].replace(b"2.5", b"2?5", 1)
    assert svmloss(write("in.csv.gz", damaged)).refused("damaged")


def parts(*tables):
    os.makedirs("out", exist_ok=True)
    for number, table in enumerate(tables):
        pq.write_table(table, f"out/part-{number}.parquet")
    return "out"


def test_no_output_replaces_a_part_of_an_input_folder():
    before = Path(parts(TABLE), "part-0.parquet").read_bytes()
    assert svmloss("out -f csv -o out/part-0.parquet").refused("is an input")
    assert svmloss("train out --save out/part-0.parquet").refused("is an input")
    assert Path("out/part-0.parquet").read_bytes() == before
    assert [svmloss("out -o out/report.json").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("log", "name"),
    [
        ("out/_delta_log/0.json", "Delta"),
        ("metadata/v1.metadata.json", "Iceberg"),
        ("out/.hoodie/hoodie.properties", "Hudi"),
    ],
)
def test_a_folder_with_a_log_may_hold_deleted_rows(log, name):
    os.makedirs(os.path.dirname(log))
    write(log, "{}")
    assert svmloss(parts(TABLE)).refused(name, "Export")


NAMED = pa.table(dict(zip("abc", zip(*SCORES, strict=True), strict=True)) | {"label": [0, 1, 2]})


def test_parts_are_matched_by_name():
    turned = NAMED.select(["c", "label", "a", "b"])
    assert svmloss(f"{parts(NAMED[:1], turned[1:])} -f json").losses == [2.9, 0, 12.9]
    gap = turned.set_column(0, "c", pa.array([1.0, None, 2.0]))
    assert svmloss(parts(NAMED, gap)).refused('part-1.parquet, row 2, column "c"')


@pytest.mark.parametrize("sites", [["west", None, "east"], [2021, None, 2020]])
def test_a_partition_is_no_score_and_may_have_gaps(sites):
    pq.write_to_dataset(NAMED.append_column("site", pa.array(sites)), "out", ["site"])
    assert svmloss("out -f json").losses == [12.9, 2.9, 0]


def test_partitions_regroup_the_rows_so_labels_need_ids():
    table = NAMED.drop_columns("label").append_column("site", pa.array(["b", "a", "b"]))
    pq.write_to_dataset(table.append_column("id", pa.array(["x", "y", "z"])), "out", ["site"])
    for labels in ("-y 1,0,2", f"--labels-file {write('y.txt', '1 0 2')}"):
        assert svmloss(f"out {labels}").refused("order of the rows")
        assert svmloss(f"out {labels} --labels-in-order -f json").losses == [0, 2.9, 12.9]
    write("y.csv", "id,label\nx,0\ny,1\nz,2\n")
    assert svmloss("out --labels-file y.csv -f json").losses == [0, 2.9, 12.9]


@pytest.mark.parametrize("error", [ImportError, ValueError])
def test_an_extra_that_cannot_be_loaded_gives_its_own_reason(error):
    with patch.object(extras, "import_module", side_effect=error("this build needs NumPy 2")):
        assert svmloss(parts(TABLE)).refused("parquet extra", "needs NumPy 2")
        assert svmloss("sweep samples/lecture.csv --plot a.png").refused("needs NumPy 2")
