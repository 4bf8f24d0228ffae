"""One table gives one count and one loss, however it is saved."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import random
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
from helpers import svmloss, tiny_batches, write
from openpyxl import Workbook

CLASSES = ["cat", "car", "frog"]
HEADER = [*CLASSES, "label"]
COMMENTS = ["# plain", '# see, "notes', '# above"', '# a 5" disk; "b', "# it's", ""]


def commented(lines, draw, mark="#"):
    lines = list(lines)
    for comment in draw.sample(COMMENTS, draw.randint(0, 4)):
        lines.insert(draw.randint(0, len(lines)), comment.replace("#", mark))
    return lines


def text(lines, draw):
    end = draw.choice(["\n", "\r\n"])
    return "".join(line + end for line in lines).encode()


def as_csv(rows, draw):
    file, quoting = io.StringIO(), draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(file, delimiter=draw.choice(",;\t "), quoting=quoting).writerows([HEADER, *rows])
    return "csv", text(commented(file.getvalue().splitlines(), draw), draw)


def as_arff(rows, draw):
    attributes = [
        *(f"@attribute {name} real" for name in CLASSES),
        "@attribute label {cat,car,frog}",
    ]
    lines = ["@relation r", *attributes, "@data", *(",".join(map(str, row)) for row in rows)]
    return "arff", text(commented(lines, draw, "%"), draw)


def as_orange(rows, draw):
    lines = ["\t".join(map(str, row)) for row in [HEADER, "cccd", ["", "", "", "class"], *rows]]
    return "tab", text(lines, draw)


def records(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


def as_json(rows, draw):
    return "json", json.dumps(records(rows), indent=draw.choice([None, 1])).encode()


def as_json_records(rows, draw):
    indent = draw.choice([None, 2])
    lines = "\n".join(json.dumps(record, indent=indent) for record in records(rows))
    return "jsonl", text(lines.split("\n"), draw)


def as_parquet(rows, draw):
    table, file = pa.Table.from_pylist(records(rows)), io.BytesIO()
    pq.write_table(table, file, row_group_size=draw.randint(1, 9))
    return "parquet", file.getvalue()


def as_workbook(rows, draw):
    book, file = Workbook(), io.BytesIO()
    for row in [HEADER, *rows]:
        book.active.append(row)
    book.save(file)
    return "xlsx", file.getvalue()


def arrays(rows):
    return {"scores": [row[:3] for row in rows], "labels": [CLASSES.index(row[3]) for row in rows]}


def as_npz(rows, draw):
    draw.choice([np.savez, np.savez_compressed])(file := io.BytesIO(), **arrays(rows))
    return "npz", file.getvalue()


def as_matlab(rows, draw):
    scipy.io.savemat(file := io.BytesIO(), arrays(rows))
    return "mat", file.getvalue()


def cut(items, draw):
    ends = sorted(draw.sample(range(1, len(items)), min(draw.randint(0, 2), len(items) - 1)))
    return [items[start:end] for start, end in pairwise([0, *ends, len(items)])]


def saved(name, data, draw):
    """Perhaps compressed, in several streams that end anywhere."""
    extension, module = draw.choice([("", None), (".gz", gzip), (".bz2", bz2), (".xz", lzma)])
    padding = bytes(4 * draw.randint(0, 2)) if module is lzma else b""
    if module:
        data = b"".join(module.compress(part) + padding for part in cut(data, draw))
    return write(name + extension, data)


def in_files(save):
    def paths(rows, draw):
        parts = (save(part, draw) for part in cut(rows, draw))
        return [saved(f"in{n}.{kind}", data, draw) for n, (kind, data) in enumerate(parts)]

    return pytest.param(paths, id=save.__name__)


def in_folder(rows, draw):
    table = pa.Table.from_pylist([r | {"fold": draw.randint(1, 2)} for r in records(rows)])
    columns = draw.choice([["label"], ["fold", "label"], ["fold"]])
    pq.write_to_dataset(table, folder := f"out{len(os.listdir())}", partition_cols=columns)
    return [folder]


FORMATS = [as_csv, as_arff, as_orange, as_json, as_json_records, as_parquet, as_workbook]


@pytest.mark.parametrize("save", [*map(in_files, [*FORMATS, as_npz, as_matlab]), in_folder])
def test_the_count_and_the_loss_are_the_same(save):
    for seed in range(int(os.environ.get("FUZZ", "25"))):
        draw = random.Random(seed)
        rows = [
            [*(draw.randint(-900, 900) / 100 + 0.001 for _ in CLASSES), draw.choice(CLASSES)]
            for _ in range(draw.randint(1, 15))
        ]
        losses = [
            sum(max(0, score - row[CLASSES.index(row[3])] + 1) for score in row[:3]) - 1
            for row in rows
        ]
        with tiny_batches(draw.choice([1, 3, 1000])):
            found = svmloss([*save(rows, draw), "--raw-scores", "-f", "json"]).json
        expected = (len(rows), pytest.approx(np.mean(losses)))
        assert (found["count"], found["loss"]) == expected, seed
