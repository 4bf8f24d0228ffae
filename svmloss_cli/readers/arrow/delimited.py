"""A block of a regular text table at full speed."""

import numpy as np
import pyarrow as pa

from svmloss_cli.arrow import ArrowTexts
from svmloss_cli.readers.arrow.spans import Spans, coded, split
from svmloss_cli.readers.table import Chunk, Locate, Wanted
from svmloss_cli.readers.text.blocks import QUOTE, TextBlock, paired_quotes
from svmloss_cli.readers.text.dialect import MARKDOWN, SPACES, RowShape


def parse(block: TextBlock, shape: RowShape, wanted: Wanted, locate: Locate) -> Chunk | None:
    """None where the block needs a more patient parser."""
    if shape.separator == MARKDOWN or (cells := _cells(block.valid_bytes(), shape)) is None:
        return None
    digits = cells
    if shape.decimal_comma:  # and a point, which may be parting thousands, becomes unreadable
        digits = cells._replace(data=cells.data.translate(bytes.maketrans(b",.", b".?")))
    if (numbers := digits.numbers(np.asarray(wanted.numbers, dtype=np.intp))) is None:
        return None
    categories = [coded(_texts(cells, column)) for column in wanted.categories]
    if any("" in column.texts for column in categories):
        return None
    return Chunk(numbers, categories, [ArrowTexts(_texts(cells, c)) for c in wanted.texts], locate)


def _cells(data: bytes, shape: RowShape) -> Spans | None:
    """Without their quotes, or a space before them."""
    quotes = None
    if b'"' in data and (quotes := paired_quotes(data, shape.separator)) is None:
        return None
    if (cells := split(data, shape.separator, shape.written_width, quotes)) is None:
        return None
    text, starts, ends = np.frombuffer(data, np.uint8), cells.starts, cells.ends
    if shape.separator == SPACES:
        if b"\t" in data or not data.isascii() or (starts == ends).any():
            return None  # any run of white space is one separator
    elif b" " in data:
        starts += text.take(starts) == ord(" ")
    if quotes is not None:
        is_quoted = text.take(starts) == QUOTE
        starts += is_quoted
        ends -= is_quoted
    return None if (starts != ends)[:, shape.width :].any() else cells


def _texts(cells: Spans, column: int) -> pa.Array:
    texts = cells.texts(column)
    if b'"' not in cells.data:
        return texts
    import pyarrow.compute as pc

    return pc.replace_substring(texts, '""', '"')
