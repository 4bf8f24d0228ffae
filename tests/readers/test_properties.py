"""Random tables, written in random ways, whole and damaged."""

import csv
import gzip
import io
import json
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from exact import decimals, matrices, vectors
from helpers import svmloss, tiny_blocks, without_scanner, write
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

NAMES = ["cat", "car", "tree frog", "NA", "Kröte", "a,b", "R&D", "it's"]
TEXTS = ["fine", 'say "so"', "one, two; three", "two\nlines", "#tag", "=a", " x ", "né"]
DAMAGE = [*'",;\t |#\n\r.-e0[]{}:x\0', "nan", '""', "null", "1e999", "\\", "é", "```"]
MORE = settings(max_examples=max(300, settings().max_examples))


class Saved(NamedTuple):
    name: str
    data: bytes
    options: list
    losses: list

    def run(self, *options):
        return svmloss([write(self.name, self.data), *self.options, *options])


@st.composite
def tables(draw):
    """Columns by name, the classes, and each example's loss."""
    classes = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True))
    count = draw(st.integers(1, 12))
    scores = draw(matrices(count, len(classes), decimals(-9, 9, 2)))
    labels = draw(vectors(count, st.integers(0, len(classes) - 1)))
    losses = [
        float(sum(max(0, s - row[y] + 1) for s in row) - 1)
        for row, y in zip(scores, labels, strict=True)
    ]
    spell = draw(st.sampled_from([int, classes.__getitem__, lambda y: classes[y].upper()]))
    others = {draw(st.sampled_from(["label", "Target", "y_true"])): list(map(spell, labels))}
    extras = {
        "id": st.just([f"e{n}" for n in range(count)]) | vectors(count, st.sampled_from(TEXTS)),
        "pred": vectors(count, st.integers(0, 1)),
        "comment": vectors(count, st.sampled_from(TEXTS)),
    }
    others |= draw(st.fixed_dictionaries({}, optional=extras))
    prefix = draw(st.sampled_from(["", "logit_"]))
    columns = [(prefix + name, [float(row[j]) for row in scores]) for j, name in enumerate(classes)]
    for other in others.items():
        columns.insert(draw(st.integers(0, len(columns))), other)
    return dict(columns), [prefix + name for name in classes], losses


@st.composite
def text_files(draw):
    columns, classes, losses = draw(tables())
    separator = draw(st.sampled_from(",;\t |"))
    number = draw(st.sampled_from(["{}", "{:.2f}", "{:.4e}", "{:+g}"])).format
    point = draw(st.sampled_from(".," if separator in ";\t|" else "."))

    def cell(value):
        return number(value).replace(".", point) if isinstance(value, float) else str(value)

    rows = [list(columns), *(list(map(cell, row)) for row in zip(*columns.values(), strict=True))]
    options = []
    if list(columns).index(classes[0]) == 0 and draw(st.booleans()) and "comment" not in columns:
        rows, options = list(zip(*rows, strict=True)), ["--transpose", "--no-header"]
    if separator == "|":
        lines = ["| " + " | ".join(c.replace("\n", " ") for c in row) + " |" for row in rows]
        lines.insert(1, "|---" * len(rows[0]) + "|")
    else:
        quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
        trailing = draw(st.sampled_from(["", separator]))
        lines = []
        for row in rows:
            line = io.StringIO()
            csv.writer(line, delimiter=separator, quoting=quoting).writerow(row)
            lines.append(line.getvalue().removesuffix("\r\n") + trailing)
    lines.insert(draw(st.integers(0, len(lines))), draw(st.sampled_from(["", "  "])))
    lines[:0] = draw(st.sampled_from([[], [], ["# saved by hand"], ["Results", ""]]))
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    text = (
        draw(st.sampled_from(["", "\ufeff"])) + end.join(lines) + draw(st.sampled_from(["", end]))
    )
    return Saved("in.txt", text.encode(), options, losses)


@st.composite
def record_files(draw, kinds=("jsonl", "json", "parquet")):
    columns, classes, losses = draw(tables())
    records = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    nesting, options = draw(st.sampled_from([None, dict, list])), []
    for record in records if nesting else []:
        scores = {name: record.pop(name) for name in classes}
        record["logits"] = scores if nesting is dict else list(scores.values())
    if nesting is list:
        options = [
            "--classes",
            json.dumps([name.removeprefix("logit_") for name in classes], ensure_ascii=False),
        ]
    kind = draw(st.sampled_from(kinds))
    if kind == "parquet":
        buffer, schema = io.BytesIO(), pa.Table.from_pylist(records).schema
        if nesting is dict:  # older PyArrow would sort the fields
            in_order = pa.struct([(name, pa.float64()) for name in classes])
            schema = schema.set(len(schema) - 1, pa.field("logits", in_order))
        pq.write_table(pa.Table.from_pylist(records, schema), buffer)
        return Saved("in.parquet", buffer.getvalue(), options, losses)
    text = json.dumps(records, indent=1) if kind == "json" else "\n".join(map(json.dumps, records))
    return Saved(f"in.{kind}", text.encode(), options, losses)


@st.composite
def packed_files(draw):
    saved = draw(text_files())
    if draw(st.booleans()):
        return saved._replace(name="in.txt.gz", data=gzip.compress(saved.data, mtime=0))
    buffer, scores = io.BytesIO(), np.array([[1.5, 2], [3, 1]])
    if draw(st.booleans()):
        np.save(buffer, scores)
        return Saved("in.npy", buffer.getvalue(), ["-y", "0,1"], [1.5, 3])
    np.savez_compressed(buffer, scores=scores, labels=[0, 1])
    return Saved("in.npz", buffer.getvalue(), [], [1.5, 3])


@st.composite
def damaged(draw, files):
    saved = draw(files)
    data = saved.data
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        junk = draw(st.sampled_from(["", *DAMAGE]).map(str.encode) | st.binary(max_size=2))
        data = data[:start] + junk + data[start + draw(st.sampled_from([0, 1, 1, 2, 9, 9999])) :]
    return saved._replace(data=data)


ANY_FILE = text_files() | record_files() | packed_files()
STREAMED = text_files() | record_files(["jsonl"])


@MORE
@given(ANY_FILE)
def test_any_layout_reads_back(saved):
    run = saved.run("-f", "json")
    flags = []
    while run.offers and len(flags) < 6:  # the last answer changes nothing
        flags += run.offers[-1]
        run = saved.run("-f", "json", *flags)
    assert run.losses == approx(saved.losses)


@MORE
@given(damaged(ANY_FILE), st.sampled_from(["json", "table"]))
def test_damage_gives_a_result_or_one_message(saved, form):
    run = saved.run("-f", form)
    assert run.out if run.status == 0 else run.refused()


@MORE
@given(STREAMED | damaged(STREAMED), st.integers(20, 300), st.sampled_from(["csv", "jsonl"]))
def test_with_and_without_the_scanner_alike(saved, block, form):
    with tiny_blocks(block):
        fast = saved.run("-f", form)
        with without_scanner():
            plain = saved.run("-f", form)
    assert (fast.status, fast.err) == (plain.status, plain.err)
    assert fast.status or fast.out == plain.out


@given(st.integers(20, 300), st.sampled_from([",", "\t", " "]), st.integers(5, 60))
def test_line_numbers_survive_blocks_and_quoted_line_ends(block, separator, good):
    rows = "text,a,b,label\r\n\r\n" + '"one\ntwo",1,2.5,a\r\n' * good + "x,1,oops,a\r\n"
    with tiny_blocks(block):
        assert svmloss("", rows.replace(",", separator)).refused(f"line {3 + 2 * good},", "oops")
