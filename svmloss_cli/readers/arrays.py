"""Tables from NumPy arrays."""

from collections.abc import Iterator, Mapping
from typing import Protocol

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.errors import UserError
from svmloss_cli.readers.cells import as_text
from svmloss_cli.readers.limits import check_width
from svmloss_cli.readers.npy import NpyArray
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import (
    HEAD_ROWS,
    Chunk,
    Coded,
    Layout,
    Table,
    parse_rows,
    rows_per_chunk,
)


class RowSource(Protocol):
    rows: int
    width: int

    def peek(self, count: int) -> AnyArray: ...

    def take(self, count: int) -> AnyArray: ...


class InMemory:
    def __init__(self, matrix: AnyArray) -> None:
        self._left = matrix
        self.rows, self.width = matrix.shape

    def peek(self, count: int) -> AnyArray:
        return self._left[:count]

    def take(self, count: int) -> AnyArray:
        taken, self._left = self._left[:count], self._left[count:]
        return taken


class ArrayTable(Table):
    """A matrix, and named columns beside it."""

    def __init__(
        self, source: str, matrix: RowSource, beside: Mapping[str, RowSource] | None = None
    ) -> None:
        check_width(matrix.width, source)
        beside = beside or {}
        self.source, self._parts = source, [matrix, *beside.values()]
        self.names = [*[None] * matrix.width, *beside]
        self.block = range(matrix.width)
        count = min(HEAD_ROWS, rows_per_chunk(matrix.width) // 8 + 2)
        self.head = _cells([part.peek(count) for part in self._parts])

    def chunks(self, layout: Layout) -> Iterator[Chunk]:
        step = rows_per_chunk(len(self.names))
        is_whole_matrix = list(layout.numeric) == list(self.block)
        for start in range(0, self._parts[0].rows, step):
            parts = [part.take(step) for part in self._parts]
            locate = self.counting_from(start + 1)
            if is_whole_matrix:
                numbers = parts[0]
            else:
                columns = [self._column(parts, index) for index in layout.numeric]
                numbers = np.column_stack(columns) if columns else np.empty((len(parts[0]), 0))
            if numbers.dtype.kind not in "biuf" or not np.isfinite(numbers).all():
                yield parse_rows(_cells(parts), layout, locate)
                continue
            labels = ids = None
            if layout.label is not None:
                distinct, codes = np.unique(self._column(parts, layout.label), return_inverse=True)
                labels = Coded(codes, list(map(as_text, distinct.tolist())))
            if layout.id is not None:
                ids = list(map(as_text, self._column(parts, layout.id).tolist()))
            yield Chunk(numbers, labels, ids, locate)

    def _column(self, parts: list[AnyArray], index: int) -> AnyArray:
        width = len(self.block)
        return parts[0][:, index] if index < width else parts[index - width + 1][:, 0]


def _cells(parts: list[AnyArray]) -> list[list[object]]:
    rows = zip(*(part.tolist() for part in parts), strict=True)
    return [[cell for part in row for cell in part] for row in rows]


def open_npy(source: Source, options: InputOptions) -> Table:
    array = NpyArray(source, source.name, source.file)
    table = ArrayTable(source.name, oriented(array, options))
    table.is_vector = len(array.shape) < 2 and not options.transpose
    return table


def oriented(array: NpyArray, options: InputOptions) -> RowSource:
    if len(array.shape) > 2 and options.holds != "features":
        raise UserError(
            f"the array has the shape {array.shape}. Reshape it to a row for each example.",
            array.source,
        )
    return InMemory(array.take(array.rows).T) if options.transpose else array
