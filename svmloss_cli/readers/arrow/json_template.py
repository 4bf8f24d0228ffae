"""JSON Lines at full speed, where a program wrote every line to one template.

The lines then differ only in their values, so they can be cut at the commas like a text table.
"""

import re
from itertools import chain
from typing import NamedTuple

import numpy as np

from svmloss_cli.arrow import ArrowTexts
from svmloss_cli.core.arrays import AnyArray, Indexes
from svmloss_cli.errors import UserError
from svmloss_cli.readers.arrow.spans import Spans, coded, split
from svmloss_cli.readers.records import RecordShape
from svmloss_cli.readers.table import Chunk, Locate, Wanted
from svmloss_cli.readers.text.blocks import QUOTE
from svmloss_cli.readers.text.json_values import parse_json

# A cell: keys and opening brackets, one string or number, closing brackets, then its comma.
_CELL = re.compile(rb'((?:[ {\[]|"[^"]*" *:)*)(?:"([^"]*)"|(-?\d[-+.\deE]*))([ \]}]*)[,\n]')


class Template(NamedTuple):
    prefixes: list[bytes]
    suffixes: list[bytes]
    is_number: AnyArray
    cell_of: list[int]
    """For each column that is read."""


def parse(data: bytes, shape: RecordShape, wanted: Wanted, locate: Locate) -> Chunk | None:
    """None where the block needs a real JSON parser."""
    columns = list(chain(*wanted))
    line = data[: data.index(b"\n") + 1]
    if b"\\" in data or (template := _template(line, shape, columns)) is None:
        return None
    quotes = np.flatnonzero(np.frombuffer(data, np.uint8) == QUOTE)
    cells = None if len(quotes) % 2 else split(data, ",", len(template.prefixes), quotes)
    if cells is None or len(quotes) != len(cells.starts) * line.count(b'"'):
        return None
    numeric, categories, texts = np.split(template.cell_of, np.cumsum(list(map(len, wanted[:2]))))
    if not template.is_number[numeric].all() or not _trim(cells, template):
        return None
    all_numeric = np.flatnonzero(template.is_number)
    if (numbers := cells.numbers(all_numeric)) is None or not _are_json_numbers(cells, all_numeric):
        return None
    numbers = numbers.take(np.searchsorted(all_numeric, numeric), axis=1)
    in_codes = [coded(cells.texts(cell)) for cell in categories]
    return Chunk(numbers, in_codes, [ArrowTexts(cells.texts(cell)) for cell in texts], locate)


def _template(line: bytes, shape: RecordShape, columns: list[int]) -> Template | None:
    cells, position = [], 0
    while cell := _CELL.match(line, position):
        cells.append(cell)
        position = cell.end()
    # With each value replaced by its cell's number, the record says where its columns are.
    numbered = b",".join(b"%b%d%b" % (cell[1], n, cell[4]) for n, cell in enumerate(cells))
    try:
        [row] = shape.rows("", [(1, parse_json(numbered.decode(), ""))])
    except UserError:
        return None
    cell_of = [number for column in columns if isinstance(number := row[column], int)]
    if position < len(line) or len(cell_of) < len(columns):
        return None
    quotes = [b'"' if cell[3] is None else b"" for cell in cells]
    return Template(
        [cell[1] + quote for cell, quote in zip(cells, quotes, strict=True)],
        [quote + cell[4] for cell, quote in zip(cells, quotes, strict=True)],
        np.array([not quote for quote in quotes]),
        cell_of,
    )


def _trim(cells: Spans, template: Template) -> bool:
    """Narrows each cell to its value. False if what stands round one is not as in the template."""
    text, starts, ends = np.frombuffer(cells.data, np.uint8), cells.starts, cells.ends
    before, after = ([len(part) for part in parts] for parts in template[:2])
    if (ends - starts < np.add(before, after)).any():
        return False
    ends -= np.array(after, np.int32)
    fits = _stand_at(text, starts, template.prefixes) and _stand_at(text, ends, template.suffixes)
    starts += np.array(before, np.int32)
    return fits


def _stand_at(text: AnyArray, places: Indexes, parts: list[bytes]) -> bool:
    cells = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    offsets = np.array([offset for part in parts for offset in range(len(part))], np.int32)
    found = text.take(places.take(cells, axis=1) + offsets)
    return bool((found == np.frombuffer(b"".join(parts), np.uint8)).all())


def _are_json_numbers(cells: Spans, columns: Indexes) -> bool:
    """Arrow also takes +1, .5, 5. and 01, which JSON does not."""
    text = np.frombuffer(cells.data, np.uint8)
    first = cells.starts.take(columns, axis=1).astype(np.intp)
    first += text.take(first) == ord("-")
    is_digit = text - ord("0") < 10
    leading_zeros = (text.take(first) == ord("0")) & is_digit.take(first + 1)
    # A sentence may end in a point, so only those after a digit count.
    bare_points = is_digit[:-2] & (text[1:-1] == ord(".")) & ~is_digit[2:]
    return bool(is_digit.take(first).all() and not leading_zeros.any() and not bare_points.any())
