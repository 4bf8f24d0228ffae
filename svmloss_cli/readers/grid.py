"""Rows of cells in memory, and the careful reader that every format falls back on."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from operator import itemgetter

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.categories import encode
from svmloss_cli.errors import UserError, counted
from svmloss_cli.readers.cells import MissingNumberError, as_category, as_text, to_number
from svmloss_cli.readers.table import (
    HEAD_ROWS,
    Chunk,
    Locate,
    Row,
    Table,
    Wanted,
    rows_per_chunk,
)


def parse_rows(
    rows: Sequence[Row], wanted: Wanted, locate: Locate, decimal_comma: bool = False
) -> Chunk:
    """Read cell by cell: slow, but it takes every spelling and says why a cell is no number."""
    numbers = _plain_numbers(rows, wanted.numbers)
    faults: dict[int, tuple[int, UserError]] = {}
    if numbers is None:
        numbers = np.full((len(rows), len(wanted.numbers)), np.nan)
        for index, row in enumerate(rows):
            for place, column in enumerate(wanted.numbers):
                try:
                    numbers[index, place] = to_number(row[column], decimal_comma, may_be_mask=True)
                except MissingNumberError as error:  # it may be allowed, so the row is read on
                    faults.setdefault(index, (column, error.with_traceback(None)))
                except UserError as error:
                    faults[index] = (column, error.with_traceback(None))
                    break
    categories = [
        encode([as_category(row[column]) for row in rows]) for column in wanted.categories
    ]
    texts = [[as_text(row[column]) for row in rows] for column in wanted.texts]
    return Chunk(numbers, categories, texts, locate, faults)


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


def grid(
    source: str,
    names: Sequence[str | None],
    rows: Sequence[Row],
    locate: Locate | None = None,
    decimal_comma: bool = False,
) -> Table:
    """A table of these rows, which have a cell for each name."""
    for number, row in enumerate(rows, 1):
        if len(row) != len(names):
            problem = f"this row has {counted(len(row), 'value')}, not {len(names):,}."
            raise UserError(
                problem, locate(number - 1, None) if locate else f"{source}, row {number}"
            )

    def read(table: Table, wanted: Wanted) -> Iterator[Chunk]:
        step, in_table = rows_per_chunk(len(names)), locate or table.counting_from(1)
        for start in range(0, len(rows), step):
            in_chunk = partial(_moved_down, in_table, start)
            yield parse_rows(rows[start : start + step], wanted, in_chunk, decimal_comma)

    return Table(source, names, rows[:HEAD_ROWS], read)


def _moved_down(locate: Locate, rows: int, row: int, column: int | None) -> str:
    return locate(rows + row, column)


def check_rectangle(source: str, rows: Sequence[Row]) -> None:
    """Refuses rows of different lengths."""
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise UserError(
                f"this row has {counted(len(row), 'value')}, but the first has {len(rows[0])}.",
                f"{source}, row {number}",
            )


def matrix_grid(source: str, rows: Sequence[Row], transpose: bool | None = None) -> Table:
    """A table of rows that hold nothing but the numbers."""
    check_rectangle(source, rows)

    def locate(row: int, column: int | None) -> str:
        if column is None:
            return f"{source}, {'column' if transpose else 'row'} {row + 1}"
        row, column = (column, row) if transpose else (row, column)
        return f"{source}, row {row + 1}, column {column + 1}"

    cells = list(zip(*rows, strict=True)) if transpose else rows
    width = len(cells[0]) if cells else 0
    return grid(source, [None] * width, cells, locate)._replace(list_columns=range(width))
