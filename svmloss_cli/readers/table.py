"""What every format offers: a look at its first rows, then all rows in chunks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix, Vector
from svmloss_cli.errors import UserError, quote
from svmloss_cli.readers.cells import (
    as_text,
    begins_like_number,
    is_fraction,
    is_word,
    to_number,
    whole_number,
)

HEAD_ROWS = 1000
CHUNK_CELLS = 1 << 17  # a megabyte of floats, which stays in the processor's cache

Row = Sequence[object]
Locate = Callable[[int, int | None], str]
"""Where a chunk's row and a table's column are, in words."""


class Layout(NamedTuple):
    """Which columns to read, and as what."""

    values: Sequence[int]
    label: int | None = None
    id: int | None = None
    weight: int | None = None

    @property
    def numeric(self) -> Sequence[int]:
        return self.values if self.weight is None else [*self.values, self.weight]


class Coded(NamedTuple):
    """A column of labels, as indexes into its distinct texts."""

    codes: Indexes
    texts: Sequence[str]


def encode(cells: Sequence[str]) -> Coded:
    index = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    codes = np.fromiter(map(index.__getitem__, cells), np.intp, len(cells))
    return Coded(codes, [cell.strip() for cell in index])


class Chunk(NamedTuple):
    numbers: AnyArray
    """The columns of `Layout.numeric`."""
    labels: Coded | None
    ids: Sequence[str] | None
    locate: Locate

    def locator(self, column: int | None) -> Callable[[int], str]:
        return lambda row: self.locate(row, column)

    def values_and_weights(self, layout: Layout) -> tuple[AnyArray, Vector | None]:
        if layout.weight is None:
            return self.numbers, None
        return self.numbers[:, :-1], self.numbers[:, -1].astype(np.float64)


class Table(ABC):
    source: str
    names: Sequence[str | None]
    """None where the format gives a column no name; "" for an empty cell in a header."""
    head: Sequence[Row]
    """The first rows, which decide the layout."""
    block: range = range(0)
    """The columns that the format itself marks as the numbers, such as a JSON list."""
    block_name: str | None = None
    classes: Sequence[str] | None = None
    """Class names that the format carries apart from the columns."""
    is_vector = False
    """One list of numbers, held as a column, that may as well be a row."""
    is_large_text = False
    """Whether the `fast` extra makes a difference to it."""

    @abstractmethod
    def chunks(self, layout: Layout) -> Iterator[Chunk]: ...

    @property
    def has_names(self) -> bool:
        return any(name is not None for name in self.names)

    def sample(self, column: int) -> Iterator[str]:
        return (as_text(row[column]) for row in self.head)

    def is_text(self, column: int) -> bool:
        if any(map(begins_like_number, self.sample(column))):
            return False
        return any(map(is_word, self.sample(column)))

    def has_fractions(self, column: int) -> bool:
        return any(map(is_fraction, self.sample(column)))

    def is_whole(self, column: int) -> bool:
        return all(whole_number(cell) is not None for cell in self.sample(column))

    def title(self, column: int) -> str:
        name = self.names[column]
        return f"column {quote(name)}" if name else f"column {column + 1}"

    def place(self, row: str, column: int | None) -> str:
        parts = (self.source, row, "" if column is None else self.title(column))
        return ", ".join(filter(None, parts))

    def counting_from(self, first: int, unit: str = "row") -> Locate:
        return lambda row, column: self.place(f"{unit} {first + row}", column)


def rows_per_chunk(width: int) -> int:
    return max(1, CHUNK_CELLS // max(width, 8))


def parse_rows(
    rows: Sequence[Row], layout: Layout, locate: Locate, decimal_comma: bool = False
) -> Chunk:
    """Read cell by cell: slow, but it takes every spelling and names the cell that it can't."""
    numbers = _plain_numbers(rows, layout.numeric)
    if numbers is None:
        numbers = np.empty((len(rows), len(layout.numeric)))
        columns = list(enumerate(layout.numeric))
        for index, row in enumerate(rows):
            for position, column in columns:
                try:
                    numbers[index, position] = to_number(row[column], decimal_comma)
                except UserError as error:
                    raise error.at(locate(index, column)) from None
    labels = None if layout.label is None else encode([as_text(r[layout.label]) for r in rows])
    ids = None if layout.id is None else [as_text(row[layout.id]) for row in rows]
    return Chunk(numbers, labels, ids, locate)


def _plain_numbers(rows: Sequence[Row], columns: Sequence[int]) -> Matrix | None:
    """The cells as a matrix if each is a finite number already, as in most JSON."""
    if len(columns) < 2:
        return None
    cells = list(chain.from_iterable(map(itemgetter(*columns), rows)))
    if not set(map(type, cells)) <= {int, float}:
        return None
    try:
        numbers = np.array(cells, dtype=np.float64).reshape(len(rows), len(columns))
    except OverflowError:
        return None
    return numbers if np.isfinite(numbers).all() else None
