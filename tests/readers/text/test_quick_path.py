"""A quick parser takes every regular block, and agrees with the careful reader bit for bit."""

import json
from contextlib import closing
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pytest
from helpers import LECTURE, svmloss, tiny_blocks, value, without_scanner, write
from hypothesis import given, settings
from hypothesis import strategies as st

from svmloss_cli.messages import Notes, UserError
from svmloss_cli.readers.formats import json as json_format
from svmloss_cli.readers.labels.ids import keys_of_ids
from svmloss_cli.readers.layouts.find import open_table
from svmloss_cli.readers.options import InputOptions, Task
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Wanted, parse_rows
from svmloss_cli.readers.text import blocks, dialect, rows
from svmloss_cli.readers.text.quick import ScannedCells
from svmloss_cli.scanner import has_scanner

RECORD = '{"a": 2.5, "b": 0.5, "label": "a"}\n'
FLOATS = st.floats(-1e300, 1e300).filter(lambda x: not 0 < abs(x) < 1e-300)
JSON_NUMBERS = st.one_of(
    FLOATS.map(repr),
    st.integers(-(10**22), 10**22).map(str),
    st.from_regex(r"-?(0|[1-9][0-9]{0,9})(\.[0-9]{1,22})?([eE][-+]?[0-9]{1,2})?", fullmatch=True),
)
NUMBERS = JSON_NUMBERS | st.sampled_from(["+1.5", ".5", "5.", "007.25", "-0", "9007199254740993"])
WORDS = ["cat", "Kröte", "猫", "a b", "x,y;z", 'say "so"', "two\nlines", "1.50", "back\\slash"]
DAMAGE = [
    *'",;\t |\n\r.-+eE0[]{}:x\0\\\xa0',
    "nan",
    "inf",
    '""',
    "null",
    "1e999",
    "```",
    "**",
    "0x1",
]
MORE = settings(max_examples=max(400, settings().max_examples))


class Sample(NamedTuple):
    head: str
    body: str
    wanted: Wanted
    options: InputOptions = InputOptions()

    def read(self, block):
        """Every wanted cell, or the error; and how many blocks the careful reader took."""
        text = self.head + self.body
        with (
            patch.multiple(
                blocks,
                HEAD_BYTES=1,
                BLOCK_BYTES=block or 1 << 20,
                QUICK_BYTES=1 if block else 1 << 30,
            ),
            patch.object(rows, "parse_rows", wraps=parse_rows) as of_text,
            patch.object(json_format, "parse_rows", wraps=parse_rows) as of_json,
            closing(Source(write("in.txt", text))) as source,
        ):
            try:
                table = open_table(source, Task(self.options, Notes()))
                found = [row for chunk in table.chunks(self.wanted) for row in cells(chunk)]
            except UserError as error:
                found = str(error)
        return found, of_text.call_count + of_json.call_count


def cells(chunk):
    categories = ([texts[code] for code in codes] for codes, texts in chunk.categories)
    by_index = ([texts[row] for row in range(len(texts))] for texts in chunk.texts)
    numbers = (row.tobytes() for row in chunk.numbers)
    return zip(numbers, *categories, *chunk.texts, *by_index, strict=True)


@st.composite
def tables(draw):
    separator = draw(st.sampled_from(",;\t |:"))
    point = draw(st.sampled_from(".,"))
    end = draw(st.sampled_from(["", "", separator])) + draw(st.sampled_from(["\n", "\r\n"]))
    words = {"|": WORDS[:5], " ": WORDS[:6]}.get(separator, WORDS)

    def written(cell):
        must_quote = any(mark in cell for mark in (separator, '"', "\n"))
        is_quoted = must_quote or (separator != "|" and draw(st.integers(0, 5)) == 0)
        cell = '"{}"'.format(cell.replace('"', '""')) if is_quoted else cell
        return draw(st.sampled_from(["{}", "{}", " {}", "{} "])).format(cell)

    def row():
        a, b = (draw(NUMBERS).replace(".", point) for _ in "ab")
        name, skipped, label = (draw(st.sampled_from(words)) for _ in range(3))
        return separator.join(map(written, [name, a, skipped, b, label])) + end

    head = "".join(
        line.replace(",", separator) + end for line in ["id,a,text,b,label", *["x,1,t,2,a"] * 6]
    )
    body = "".join(row() for _ in range(draw(st.integers(1, 6))))
    wanted = draw(
        st.sampled_from(
            [Wanted([1, 3], [4], [0]), Wanted([3, 1], [4, 0], [1]), Wanted([], [4], [0])]
        )
    )
    return Sample(head, body, wanted, InputOptions(delimiter=separator, decimal_comma=point == ","))


@st.composite
def records(draw):
    line = draw(
        st.sampled_from(
            [
                '{"scores": [%s, %s], "id": %s, "label": %s, "extra": %s}\n',
                '{"scores":{"a":%s,"b":%s},"id":%s,"label":%s,"meta":{"n":%s}}\r\n',
                ' { "a" : %s , "b" : %s , "id" : %s , "label" : %s , "extra" : %s } \n',
            ]
        )
    )
    words = st.builds(json.dumps, st.sampled_from(WORDS), ensure_ascii=st.booleans())
    texts = words | st.sampled_from(["1", "1.0", "1e0", "-0", "true"])
    others = texts | st.sampled_from(["null", "NaN", "[]", '[1, ["]"], false]'])
    values = st.lists(
        st.tuples(JSON_NUMBERS, JSON_NUMBERS, texts, texts, others), min_size=1, max_size=6
    )
    body = "".join(line % row for row in draw(values))
    return Sample(line % (1, 2, 3, 4, 5) * 6, body, Wanted([0, 1], [3], [2]))


@st.composite
def damaged(draw, samples):
    sample = draw(samples)
    body = sample.body
    for _ in range(draw(st.integers(1, 2))):
        at = draw(st.integers(0, len(body)))
        body = (
            body[:at] + draw(st.sampled_from(["", *DAMAGE])) + body[at + draw(st.integers(0, 3)) :]
        )
    return sample._replace(body=body)


@MORE
@given(tables() | records(), st.integers(20, 400))
def test_regular_blocks_are_read_quickly_and_alike(sample, block):
    (quickly, declined), (carefully, taken) = sample.read(block), sample.read(None)
    assert taken > 0 or isinstance(carefully, str)
    assert quickly == carefully and isinstance(quickly, list)
    assert declined == 0 or not has_scanner()


@MORE
@given(damaged(tables() | records()), st.integers(20, 400))
def test_damaged_blocks_give_the_same_cells_or_the_same_error(sample, block):
    quickly, _ = sample.read(block)
    with patch.object(dialect, "can_separate", return_value=False), without_scanner():
        assert sample.read(block)[0] == quickly


def test_without_the_scanner_numpy_takes_a_regular_table():
    with without_scanner():
        found, declined = Sample("a,b,label\n", "2.5,0.5,b\n" * 30, Wanted([0, 1], [2])).read(100)
    assert (found, declined) == ([(np.array([2.5, 0.5]).tobytes(), "b")] * 30, 0)


def test_numpy_leaves_a_nul_to_the_careful_reader():
    sample = Sample("id,a\n" + "x,1\n" * 16, '"\0cat","0.5"\n', Wanted([1], [], [0]))
    with without_scanner():
        quickly, _ = sample.read(20)
        with patch.object(dialect, "can_separate", return_value=False):
            assert sample.read(20)[0] == quickly


def test_keys_that_change_places_are_followed():
    with tiny_blocks(400):
        assert value("--reduction sum", RECORD * 30 + '{"b": 2.5, "a": 0.5, "label": "a"}\n') == 3


@pytest.mark.parametrize("cell", ["+1", ".5", "5.", "01", "1e", "0x1", "true", '"x"'])
def test_a_value_must_be_a_json_number(cell):
    with tiny_blocks(400):
        assert svmloss("", RECORD * 30 + RECORD.replace("0.5", cell)).refused("line 31")


def test_a_large_input_without_the_scanner_gets_a_hint():
    with without_scanner():
        assert svmloss(LECTURE).err == ""
        with patch.object(blocks, "LARGE_BYTES", 10):
            assert "C++ compiler" in svmloss(LECTURE).err


def test_the_quick_path_notices_a_true_class_that_is_masked():
    with tiny_blocks():
        assert svmloss("", "a,b,label\n" + "1.5,2,a\n" * 9 + "1,-inf,b\n").refused("masked")


def test_a_slice_of_ids_has_their_own_keys():
    spans = np.array([[0, 2], [3, 5], [6, 8]], np.int32)
    ids = ScannedCells(b"aa,bb,cc\n", spans, lambda text, _: text.split("\0"))
    assert keys_of_ids(ids).tolist()[1:] == keys_of_ids(ids[1:]).tolist()
    assert keys_of_ids(ids[1:]).tolist() == keys_of_ids(["bb", "cc"]).tolist()
