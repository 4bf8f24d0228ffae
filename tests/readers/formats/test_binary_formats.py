import io
from json import dumps
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import SCORES, svmloss, value, without_extras, write

from svmloss_cli.readers import limits
from svmloss_cli.readers.formats import json, npy
from svmloss_cli.readers.text import blocks

MATRIX, LOSSES = np.array(SCORES), [2.9, 0, 12.9]


def npy_bytes(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


@pytest.fixture(autouse=True)
def two_rows_at_a_time():
    with patch.object(limits, "CHUNK_CELLS", 16), patch.object(npy, "COLUMN_MAJOR_BYTES", 1):
        yield


@pytest.mark.parametrize(
    ("array", "options"),
    [
        (MATRIX, "-y 0,1,2"),
        (np.asfortranarray(MATRIX), "-y 0,1,2"),
        (MATRIX.astype(">f8"), "-y 0,1,2"),
        (MATRIX.T, "-y 0,1,2 --transpose"),
        (np.column_stack([MATRIX, range(3)]), ""),
    ],
)
def test_npy(array, options):
    assert svmloss(f"{write('s.npy', npy_bytes(array))} {options} -f json").losses == LOSSES


def test_an_array_saved_by_python_2():
    assert value("-y 0", npy_bytes(MATRIX[:1]).replace(b"(1, 3), }", b"(1L, 3L)}")) == 2.9


def test_narrow_types_are_widened_before_any_arithmetic():
    assert value("-y 0", npy_bytes(np.array([[200, 255]], np.uint8))) == 56
    assert value("-y 0", npy_bytes(np.array([[-60000, 60000]], np.float16))) == 120001


def test_a_vector_is_one_example_or_a_score_for_each():
    assert value("-y 0", npy_bytes(MATRIX[0])) == 2.9
    assert value("-y 1,1,1", npy_bytes(MATRIX[0])) == 0.9


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz(save):
    save(
        "s.npz",
        logits=np.asfortranarray(MATRIX),
        labels=["cat", "car", "frog"],
        classes=["cat", "car", "frog"],
        ids=[7, 8, 9],
        sample_weight=[2, 1, 1],
        embeddings=np.ones((3, 5)),
    )
    run = svmloss("s.npz -f json")
    assert (run.losses, run.json["loss"], run.json["examples"][0]["id"]) == (LOSSES, 4.675, "7")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (npy_bytes(np.array([[1, 2]], dtype=object)), ["never unpickled"]),
        (npy_bytes(MATRIX * 1j), ["complex"]),
        (npy_bytes(np.where(MATRIX == 2.5, np.nan, MATRIX)), ["row 3, column 2", "nan"]),
        (npy_bytes(MATRIX)[:-1], ["cut short"]),
        (npy_bytes(MATRIX) * 2, ["several"]),
        (npy_bytes(np.zeros((0, 3))), ["no examples"]),
        (npy_bytes(np.zeros((1, 1_000_001), np.int8)), ["1,000,000"]),
        (b"not an array", ["not a valid"]),
    ],
    ids=lambda given: given[0] if isinstance(given, list) else "npy",
)
def test_npy_refusals(data, words):
    assert svmloss(f"{write('s.npy', data)} -y 0,1,2").refused("s.npy", *words)


def test_npz_refusals():
    np.savez("s.npz", scores=MATRIX, labels=[0, 1])
    assert svmloss("s.npz").refused('"labels"', "3 rows")
    assert svmloss(write("cut.npz", Path("s.npz").read_bytes()[:-30])).refused("damaged")


@pytest.mark.parametrize(
    "columns",
    [
        {"logits": SCORES, "label": [0, 1, 2]},
        {"s": pa.array(SCORES, pa.list_(pa.float64(), 3)), "label": [0.0, 1.0, 2.0]},
        {"scores": [dict(zip("abc", row, strict=True)) for row in SCORES], "label": list("abc")},
        {
            **dict(zip("abc", MATRIX.T, strict=True)),
            "label": pa.array(list("abc")).dictionary_encode(),
            "time": pa.array([1, 2, 3], pa.timestamp("ns")),
            "__index_level_0__": [4, 5, 6],
        },
    ],
)
def test_parquet(columns):
    pq.write_table(pa.table(columns), "s.parquet", row_group_size=2)
    assert svmloss("s.parquet -f json").losses == LOSSES


@pytest.mark.parametrize(
    ("last", "word"),
    [([1.0, None], "null"), ([1.0], "1 value"), (None, "null"), ([1, np.inf], "inf")],
)
def test_a_bad_parquet_row(last, word):
    pq.write_table(pa.table({"logits": [[1.5, 2]] * 8 + [last], "label": [0] * 9}), "s.parquet")
    assert svmloss("s.parquet").refused("row 9", word)


def test_parquet_damaged_or_without_the_extra():
    write("s.parquet", b"PAR1\x15 and no more")
    assert svmloss("s.parquet").refused("damaged")
    with without_extras():
        assert svmloss("s.parquet").refused(".[parquet]")


def test_limits():
    with patch.multiple(blocks, BLOCK_BYTES=1 << 16, LINE_LIMIT=1 << 20):
        assert svmloss("-y 0", "a,b\n" + "1," * (1 << 20)).refused("line 2", "1 MB")
        assert svmloss("-y 0", 'a,b\n1,2\n1,"' + "2\n" * (1 << 20)).refused("line 3", "1 MB")
    with patch.object(json, "DOCUMENT_LIMIT", 1 << 20):
        assert svmloss("-y 0", "[" + "1,\n" * (1 << 20)).refused("1 MB", "JSON Lines")


def test_an_array_without_a_name_is_not_the_only_one():
    np.savez("s.npz", **{"": np.zeros((3, 3)), "scores": MATRIX})
    assert svmloss("s.npz -y 0,1,2 -f json").losses == LOSSES


def test_a_trainers_predictions_and_members_that_are_not_needed():
    np.savez("p.npz", predictions=MATRIX, label_ids=[0, 1, 2], metrics={"a": 1})
    assert svmloss("p.npz -f json").losses == LOSSES


@pytest.mark.parametrize("weights", [[[1, 0], [0, 1], [1, 1]], [[1, 0, 1], [0, 1, 1]]])
def test_w_and_b_in_one_archive(weights):
    np.savez("m.npz", W=weights, b=[0, 0, 0.5], steps=[1, 2, 3])
    assert value("--features 1,2 --weights m.npz -y 0") == 5.5


def parquet(name, columns, **metadata):
    described = {key: dumps(about) for key, about in metadata.items()}
    pq.write_table(pa.table(columns).replace_schema_metadata(described), name)
    return name


def test_parquet_metadata_names_the_index_and_the_classes():
    path = parquet(
        "s.parquet",
        {
            "c": MATRIX[:, 2],
            "a": MATRIX[:, 0],
            "b": MATRIX[:, 1],
            "label": [0, 1, 2],
            "n": [9, 5, 7],
        },
        pandas={"index_columns": ["n"]},
        huggingface={"info": {"features": {"label": {"names": ["a", "b", "c"]}}}},
    )
    run = svmloss(f"{path} -f json")
    assert (run.losses, run.json["examples"][0]["id"]) == (LOSSES, "9")


def test_parquet_with_tensors_nested_columns_and_an_empty_part():
    columns = {
        "out": pa.FixedShapeTensorArray.from_numpy_ndarray(MATRIX),
        "image": [{"bytes": b"\x89", "path": None}] * 3,
        "tokens": [[1, 2], [3], [4, 5, 6]],
        "times": pa.array([[1], [2], [3]], pa.list_(pa.timestamp("ns"))),
        "label": [0, 1, 2],
    }
    pq.write_table(pa.table(columns)[:0], "empty.parquet")
    files = f"empty.parquet {parquet('s.parquet', columns)} empty.parquet"
    assert svmloss(f"{files} -f json").losses == LOSSES
    assert svmloss("empty.parquet").refused("no examples")


@pytest.mark.parametrize("name", ["a.safetensors", "a.joblib", "a.pt"])
def test_a_file_that_is_not_read_gets_advice(name):
    assert svmloss(write(name, "x")).refused("numpy.save")
