"""A block of a regular text table at full speed: NumPy finds the cells, Arrow converts them.

Arrow's own CSV reader copies every cell and builds every column on its own. This way takes a
third less time on ten columns, and a third of the time on a thousand.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from svmloss_cli.arrow import ArrowTexts, from_numpy, to_numpy
from svmloss_cli.core.arrays import AnyArray, Indexes
from svmloss_cli.readers.blocks import LINE_END, QUOTE, Block, paired_quotes
from svmloss_cli.readers.dialect import MARKDOWN, SPACES
from svmloss_cli.readers.table import Chunk, Coded, Layout, Locate
from svmloss_cli.readers.text_numpy import Shape


def parse(block: Block, shape: Shape, layout: Layout, locate: Locate) -> Chunk | None:
    """None where the block needs a more patient parser."""
    data = block.data
    if not data.isascii():
        block.text()  # refuses what is not UTF-8
    if shape.separator == MARKDOWN or (edges := _cell_edges(data, shape)) is None:
        return None
    if (edges[:, shape.width :, 0] != edges[:, shape.width :, 1]).any():
        return None
    digits = data
    if shape.decimal_comma:  # and a point, which may be parting thousands, becomes unreadable
        digits = data.translate(bytes.maketrans(b",.", b".?"))
    try:
        numbers = _numbers(digits, edges, np.asarray(layout.numeric, dtype=np.intp))
    except pa.ArrowInvalid:
        return None
    labels = ids = None
    if layout.label is not None:
        coded = _texts(data, edges[:, layout.label]).dictionary_encode()
        labels = Coded(to_numpy(coded.indices), list(ArrowTexts(coded.dictionary)))
    if layout.id is not None:
        ids = ArrowTexts(_texts(data, edges[:, layout.id]))
    if not np.isfinite(numbers).all() or (labels and "" in labels.texts):
        return None
    return Chunk(numbers, labels, ids, locate)


def _cell_edges(data: bytes, shape: Shape) -> Indexes | None:
    """Each cell's start and end, less quotes and a leading space; shape (rows, columns, 2)."""
    text = np.frombuffer(data, np.uint8)
    is_line_end = text == LINE_END
    ends = np.flatnonzero((text == ord(shape.separator)) | is_line_end)
    if has_quotes := b'"' in data:
        if (quotes := paired_quotes(data, shape.separator)) is None:
            return None
        ends = ends[np.searchsorted(quotes, ends) % 2 == 0]
        is_line_end = is_line_end[ends]
    rows, width = np.count_nonzero(is_line_end), shape.written_width
    if len(ends) != rows * width or (text[ends[width - 1 :: width]] != LINE_END).any():
        return None

    edges = np.empty((len(ends), 2), np.int32)
    edges[:, 1], edges[0, 0], edges[1:, 0] = ends, 0, ends[:-1] + 1
    starts = edges[:, 0]
    if shape.separator == SPACES:
        if b"\t" in data or not data.isascii() or (starts == ends).any():
            return None  # any run of white space is one separator
    elif b" " in data:
        starts += text[starts] == ord(" ")
    if has_quotes:
        is_quoted = text[starts] == QUOTE
        starts += is_quoted
        edges[:, 1] -= is_quoted
    return edges.reshape(rows, width, 2)


def _cells_and_gaps(data: bytes, edges: Indexes, wanted: AnyArray | None = None) -> pa.Array:
    """The text cut at every edge, without a copy. Cells are at the even places."""
    offsets = np.append(edges.ravel(), edges.flat[-1:])
    validity = None if wanted is None else pa.py_buffer(wanted)
    buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def _numbers(data: bytes, edges: Indexes, columns: Indexes) -> AnyArray:
    rows, width, _ = edges.shape
    in_row = np.zeros((width, 2), dtype=bool)
    in_row[columns, 0] = True
    # Four rows fill a whole number of bytes. What is marked null is not converted.
    four_rows = np.packbits(np.tile(in_row.ravel(), 4), bitorder="little")
    cells = _cells_and_gaps(data, edges, np.tile(four_rows, rows // 4 + 1))
    return np.take(to_numpy(cells.cast(pa.float64())).reshape(rows, -1), 2 * columns, axis=1)


def _texts(data: bytes, edges: Indexes) -> pa.Array:
    cells = _cells_and_gaps(data, edges).take(from_numpy(np.arange(0, edges.size, 2)))
    return pc.replace_substring(cells, '""', '"') if b'"' in data else cells
