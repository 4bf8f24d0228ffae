"""A block of a regular text table at full speed."""

import numpy as np
import pyarrow as pa

from svmloss_cli.arrow import ArrowTexts
from svmloss_cli.readers.blocks import QUOTE, Block, paired_quotes
from svmloss_cli.readers.dialect import MARKDOWN, SPACES
from svmloss_cli.readers.spans import Spans, coded, split
from svmloss_cli.readers.table import Chunk, Layout, Locate
from svmloss_cli.readers.text_numpy import Shape


def parse(block: Block, shape: Shape, layout: Layout, locate: Locate) -> Chunk | None:
    """None where the block needs a more patient parser."""
    if shape.separator == MARKDOWN or (cells := _cells(block.valid_bytes(), shape)) is None:
        return None
    digits = cells
    if shape.decimal_comma:  # and a point, which may be parting thousands, becomes unreadable
        digits = cells._replace(data=cells.data.translate(bytes.maketrans(b",.", b".?")))
    if (numbers := digits.numbers(np.asarray(layout.numeric, dtype=np.intp))) is None:
        return None
    labels = None if layout.label is None else coded(_texts(cells, layout.label))
    if labels and "" in labels.texts:
        return None
    ids = None if layout.id is None else ArrowTexts(_texts(cells, layout.id))
    return Chunk(numbers, labels, ids, locate)


def _cells(data: bytes, shape: Shape) -> Spans | None:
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
