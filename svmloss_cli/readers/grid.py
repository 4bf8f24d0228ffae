"""A table that is in memory as rows of cells."""

from collections.abc import Iterator, Sequence

from svmloss_cli.errors import UserError, counted
from svmloss_cli.readers.table import (
    HEAD_ROWS,
    Chunk,
    Layout,
    Locate,
    Row,
    Table,
    parse_rows,
    rows_per_chunk,
)


class Grid(Table):
    def __init__(
        self,
        source: str,
        names: Sequence[str | None],
        rows: Sequence[Row],
        locate: Locate | None = None,
        decimal_comma: bool = False,
    ) -> None:
        self.source, self.names, self.head = source, names, rows[:HEAD_ROWS]
        self._rows, self._decimal_comma = rows, decimal_comma
        self._locate = locate or self.counting_from(1)

    def chunks(self, layout: Layout) -> Iterator[Chunk]:
        step = rows_per_chunk(len(self.names))
        for start in range(0, len(self._rows), step):
            rows = self._rows[start : start + step]
            yield parse_rows(rows, layout, self._locate_from(start), self._decimal_comma)

    def _locate_from(self, start: int) -> Locate:
        return lambda row, column: self._locate(start + row, column)


def check_rectangle(source: str, rows: Sequence[Row]) -> None:
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise UserError(
                f"this row has {counted(len(row), 'value')}, but the first has {len(rows[0])}.",
                f"{source}, row {number}",
            )


def matrix_grid(source: str, rows: Sequence[Row], transpose: bool = False) -> Grid:
    """Rows that hold nothing but the numbers."""
    check_rectangle(source, rows)

    def locate(row: int, column: int | None) -> str:
        if column is None:
            return f"{source}, {'column' if transpose else 'row'} {row + 1}"
        row, column = (column, row) if transpose else (row, column)
        return f"{source}, row {row + 1}, column {column + 1}"

    cells = list(zip(*rows, strict=True)) if transpose else rows
    grid = Grid(source, [None] * (len(cells[0]) if cells else 0), cells, locate)
    grid.block = range(len(grid.names))
    return grid
