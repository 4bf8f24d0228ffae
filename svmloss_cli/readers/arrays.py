"""Tables from NumPy arrays."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Coded, distinct_values
from svmloss_cli.readers.cells import as_category, as_text
from svmloss_cli.readers.limits import check_width, rows_in_head, rows_per_chunk
from svmloss_cli.readers.table import Chunk, Locate, Table, Wanted, parse_rows


class RowSource(ABC):
    """A matrix that is read from the top. `peek` shows the next rows; `take` moves past them."""

    rows: int
    width: int
    _ahead: AnyArray

    @abstractmethod
    def peek(self, count: int) -> AnyArray: ...

    def take(self, count: int) -> AnyArray:
        rows = self.peek(count)
        self._ahead = self._ahead[len(rows) :]
        return rows


class StoredArray(RowSource):
    """An array in a file. Each row holds all but its first dimension."""

    source: str
    shape: tuple[int, ...]
    is_plain: bool
    """Whether it holds numbers or text. Any other is refused once it is read."""


class Positions(RowSource):
    """An array of several axes, with a row for each position and a column for each class."""

    def __init__(self, array: StoredArray, class_axis: int | None) -> None:
        """`class_axis` is 1 or -1; None for an array with one value at each position."""
        self._array, self._axis = array, class_axis
        self.width = 1 if class_axis is None else array.shape[class_axis]
        self.rows = math.prod(array.shape) // max(self.width, 1)
        self._items_left = array.rows
        self._ahead = array.peek(0).reshape(0, self.width)

    def peek(self, count: int) -> AnyArray:
        if len(self._ahead) < count and self._items_left and self.rows:
            wanted = -((len(self._ahead) - count) // (self.rows // self._array.rows))
            items = self._array.take(wanted)
            self._items_left -= len(items)
            if self._axis == 1:
                items = items.reshape(len(items), self.width, -1).transpose(0, 2, 1)
            self._ahead = np.concatenate([self._ahead, items.reshape(-1, self.width)])
        return self._ahead[:count]


class InMemory(RowSource):
    def __init__(self, matrix: AnyArray) -> None:
        self._ahead, (self.rows, self.width) = matrix, matrix.shape

    def peek(self, count: int) -> AnyArray:
        return self._ahead[:count]


def array_table(source: str, matrix: RowSource, beside: Mapping[str, RowSource]) -> Table:
    """The table of a matrix and of the named columns beside it."""
    check_width(matrix.width, source)
    arrays = [matrix, *beside.values()]

    def read(table: Table, wanted: Wanted) -> Iterator[Chunk]:
        step = rows_per_chunk(len(table.names))
        for start in range(0, matrix.rows, step):
            parts = [array.take(step) for array in arrays]
            yield array_chunk(parts, wanted, table.counting_from(start + 1))

    head = cells_of_arrays([array.peek(rows_in_head(matrix.width)) for array in arrays])
    return Table(source, [*[None] * matrix.width, *beside], head, read, range(matrix.width))


def array_chunk(parts: list[AnyArray], wanted: Wanted, locate: Locate) -> Chunk:
    """The wanted columns of `parts`: rows of a matrix, then of the single columns beside it."""
    numbers = parts[0]
    if list(wanted.numbers) != list(range(numbers.shape[1])):
        columns = [_column(parts, index) for index in wanted.numbers]
        numbers = np.column_stack(columns) if columns else np.empty((len(numbers), 0))
    if numbers.dtype.kind not in "biuf":
        return parse_rows(cells_of_arrays(parts), wanted, locate)
    categories = [_coded(_column(parts, index)) for index in wanted.categories]
    texts = [list(map(as_text, _column(parts, index).tolist())) for index in wanted.texts]
    return Chunk(numbers, categories, texts, locate)


def _coded(column: AnyArray) -> Coded:
    distinct, codes = distinct_values(column)
    return Coded(codes, list(map(as_category, distinct.tolist())))


def _column(parts: list[AnyArray], index: int) -> AnyArray:
    width = parts[0].shape[1]
    return parts[0][:, index] if index < width else parts[index - width + 1][:, 0]


def cells_of_arrays(parts: list[AnyArray]) -> list[list[object]]:
    """Arrays that stand side by side, as rows of Python values."""
    rows = zip(*(part.tolist() for part in parts), strict=True)
    return [[cell for part in row for cell in part] for row in rows]
