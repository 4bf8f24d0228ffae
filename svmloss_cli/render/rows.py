"""Examples as rows of CSV or JSON, a batch at a time."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.core.categories import Coded
from svmloss_cli.render.columns import Piece, joined_rows
from svmloss_cli.render.escaping import Escape, escape_all, json_string
from svmloss_cli.render.numbers import for_programs


class DataColumn(NamedTuple):
    name: str
    values: Coded | Sequence[str] | AnyArray
    """Texts; integers, which are written as texts; or floats."""
    parts: Sequence[str] = ()
    """Where the floats are a matrix, the name of each of its columns."""


def csv_header(columns: Sequence[DataColumn], csv_cell: Escape) -> str:
    """The first line of the CSV."""
    return (
        ",".join(csv_cell(title) for name, _, parts in columns for title in parts or [name]) + "\n"
    )


def csv_rows(
    columns: Sequence[DataColumn], rows: int, precision: int | None, csv_cell: Escape
) -> bytes:
    """A line for each row."""
    cells = (cell for column in columns for cell in _cells(column, csv_cell))
    return joined_rows([*_with_between(cells, ","), "\n"], rows, precision)


def json_rows(
    columns: Sequence[DataColumn],
    rows: int,
    precision: int | None,
    before: str = "",
    after: str = "\n",
) -> bytes:
    """An object for each row."""
    pieces: list[Piece] = []
    for index, column in enumerate(columns):
        is_number = isinstance(column.values, np.ndarray) and column.values.dtype.kind == "f"
        opening, closing = "[]" if column.parts else ("", "") if is_number else '""'
        cells = (_with_nulls(cell, precision) for cell in _cells(column, _in_json_quotes))
        start = ", " if index else before + "{"
        pieces += [
            f"{start}{json_string(column.name)}: {opening}",
            *_with_between(cells, ", "),
            closing,
        ]
    return joined_rows([*pieces, "}" + after], rows, precision)


def number_rows(matrix: AnyArray, precision: int | None) -> bytes:
    """A bare matrix as CSV."""
    return joined_rows([*_with_between(matrix.T, ","), "\n"], len(matrix), precision)


def _cells(column: DataColumn, escape: Escape) -> list[Piece]:
    values = column.values
    if isinstance(values, np.ndarray):
        return list(values.T) if column.parts else [values]
    if not isinstance(values, Coded):
        return [escape_all(values, escape)]
    if len(values.texts) > len(values.codes):
        return [escape_all(values.cells(), escape)]
    return [Coded(values.codes, escape_all(values.texts, escape))]


def _in_json_quotes(text: str) -> str:
    return json_string(text)[1:-1]


def _with_nulls(cell: Piece, precision: int | None) -> Piece:
    """JSON has no number for a masked score."""
    if not isinstance(cell, np.ndarray) or np.isfinite(cell).all():
        return cell
    return [for_programs(n, precision) if math.isfinite(n) else "null" for n in cell.tolist()]


def _with_between(pieces: Iterable[Piece], mark: str) -> list[Piece]:
    return [part for piece in pieces for part in (mark, piece)][1:]
