"""Cells as spans of a block's bytes: NumPy finds them, and Arrow converts them in place.

Arrow's own readers copy every cell and build every column apart, which takes longer.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from svmloss_cli.arrow import ArrowTexts, compute, convert, from_numpy, to_numpy
from svmloss_cli.core.arrays import AnyArray, Indexes
from svmloss_cli.readers.table import Coded
from svmloss_cli.readers.text.blocks import LINE_END


class Spans(NamedTuple):
    data: bytes
    edges: Indexes
    """Each cell's start and end, and the last end again."""
    width: int

    @property
    def starts(self) -> Indexes:
        """A view, with the shape (rows, width)."""
        return self.edges[:-1:2].reshape(-1, self.width)

    @property
    def ends(self) -> Indexes:
        return self.edges[1::2].reshape(-1, self.width)

    def numbers(self, columns: Indexes) -> AnyArray | None:
        """None unless each of these cells is a finite number."""
        rows, wanted = len(self.starts), np.zeros((self.width, 2), dtype=bool)
        wanted[columns, 0] = True
        # Four rows fill a whole number of bytes. What is marked null is not converted.
        four_rows = np.packbits(np.tile(wanted.ravel(), 4), bitorder="little")
        cells = _cut(self.data, self.edges, np.tile(four_rows, rows // 4 + 1))
        try:
            converted = to_numpy(convert(cells, pa.float64())).reshape(rows, -1)
        except pa.ArrowInvalid:
            return None
        numbers = np.take(converted, 2 * columns, axis=1)
        return numbers if np.isfinite(numbers).all() else None

    def texts(self, column: int) -> pa.Array:
        edges = np.column_stack([self.starts[:, column], self.ends[:, column]]).ravel()
        return compute("take", _cut(self.data, edges), from_numpy(np.arange(0, len(edges), 2)))


def _cut(data: bytes, edges: Indexes, validity: AnyArray | None = None) -> pa.Array:
    """The text cut at every edge, without a copy. Cells are at the even places."""
    buffers = [
        None if validity is None else pa.py_buffer(validity),
        *map(pa.py_buffer, (edges, data)),
    ]
    return pa.Array.from_buffers(pa.string(), len(edges) - 1, buffers)


def split(data: bytes, separator: str, width: int, quotes: Indexes | None) -> Spans | None:
    """None unless every line has `width` cells. Marks between a pair of quotes do not count."""
    text = np.frombuffer(data, np.uint8)
    marks = text == LINE_END
    rows = np.count_nonzero(marks)
    marks |= text == ord(separator)
    ends: Indexes = np.flatnonzero(marks)
    if quotes is not None:
        ends = _outside(ends, quotes)
        rows = np.count_nonzero(text[ends] == LINE_END)
    if len(ends) != rows * width or (text[ends[width - 1 :: width]] != LINE_END).any():
        return None
    edges = np.zeros(2 * len(ends) + 1, np.int32)
    edges[1::2] = ends
    np.add(edges[1:-2:2], 1, out=edges[2:-1:2])
    edges[-1] = edges[-2]
    return Spans(data, edges, width)


def _outside(marks: Indexes, quotes: Indexes) -> Indexes:
    passed = np.searchsorted(marks, quotes)  # how many marks stand before each quote
    if (passed[::2] == passed[1::2]).all():
        return marks
    return marks.compress(np.searchsorted(quotes, marks) % 2 == 0)


def coded(texts: pa.Array) -> Coded:
    """The texts as categories."""
    encoded = compute("dictionary_encode", texts)
    return Coded(to_numpy(encoded.indices), list(ArrowTexts(encoded.dictionary)))
