"""Examples as rows of CSV or JSON, a batch at a time."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Coded
from svmloss_cli.render.escaping import Escape, escape_all, json_string
from svmloss_cli.render.numbers import for_programs
from svmloss_cli.scanner import has_scanner

QUICK_FROM_ROWS = 20  # fewer are written before the scanner is imported
Piece = str | list[str] | Coded | AnyArray
"""A part of each row: one text for all rows, or a column of escaped texts or of numbers."""


class DataColumn(NamedTuple):
    name: str
    values: Coded | Sequence[str] | AnyArray
    """Texts; integers, which are written as texts; or floats."""
    parts: Sequence[str] = ()
    """Where the floats are a matrix, the name of each of its columns."""


def csv_header(columns: Sequence[DataColumn], csv_cell: Escape) -> str:
    return (
        ",".join(csv_cell(title) for name, _, parts in columns for title in parts or [name]) + "\n"
    )


def csv_rows(
    columns: Sequence[DataColumn], rows: int, precision: int | None, csv_cell: Escape
) -> bytes:
    cells = (cell for column in columns for cell in _cells(column, csv_cell))
    return _joined_rows([*_with_between(cells, ","), "\n"], rows, precision)


def json_rows(
    columns: Sequence[DataColumn],
    rows: int,
    precision: int | None,
    before: str = "",
    after: str = "\n",
) -> bytes:
    pieces: list[Piece] = []
    for index, column in enumerate(columns):
        is_number = isinstance(column.values, np.ndarray) and column.values.dtype.kind == "f"
        opening, closing = "[]" if column.parts else ("", "") if is_number else '""'
        cells = (_with_nulls(cell, precision) for cell in _cells(column, _in_json_quotes))
        start = ", " if index else before + "{"
        key = f"{start}{json_string(column.name)}: {opening}"
        pieces += [key, *_with_between(cells, ", "), closing]
    return _joined_rows([*pieces, "}" + after], rows, precision)


def number_rows(matrix: AnyArray, precision: int | None) -> bytes:
    """A bare matrix as CSV."""
    return _joined_rows([*_with_between(matrix.T, ","), "\n"], len(matrix), precision)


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
    """The column with `null` for each masked score, since JSON has no infinity."""
    if not isinstance(cell, np.ndarray) or np.isfinite(cell).all():
        return cell
    return [for_programs(n, precision) if math.isfinite(n) else "null" for n in cell.tolist()]


def _with_between(pieces: Iterable[Piece], mark: str) -> list[Piece]:
    return [part for piece in pieces for part in (mark, piece)][1:]


def _joined_rows(pieces: Sequence[Piece], rows: int, precision: int | None) -> bytes:
    """Each row's pieces, one after the other."""
    if precision is None and rows >= QUICK_FROM_ROWS and has_scanner():
        from svmloss_cli.scanner import _scanner

        return _scanner.write_rows(tuple(map(_for_scanner, pieces)), rows)
    columns = (_as_texts(piece, rows, precision) for piece in pieces)
    return "".join(chain.from_iterable(zip(*columns, strict=True))).encode()


def _as_texts(piece: Piece, rows: int, precision: int | None) -> Iterable[str]:
    if isinstance(piece, str):
        return [piece] * rows
    if isinstance(piece, Coded):
        return piece.cells()
    if isinstance(piece, list):
        return piece
    return map(
        partial(for_programs, precision=precision) if piece.dtype.kind == "f" else str,
        piece.tolist(),
    )


def _for_scanner(piece: Piece) -> "bytes | tuple[bytes, AnyArray] | AnyArray":
    if isinstance(piece, str):
        return piece.encode()
    if isinstance(piece, list):
        return _packed(piece)
    if not isinstance(piece, Coded):
        return np.ascontiguousarray(piece, np.float64 if piece.dtype.kind == "f" else np.int64)
    data, spans = _packed(piece.texts)
    return data, spans.take(piece.codes, axis=0)


def _packed(texts: Sequence[str]) -> tuple[bytes, AnyArray]:
    """The texts as one string of bytes, and where each is. Escaped text holds no NUL."""
    data = "\0".join([*texts, ""]).encode()
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == 0)
    return data, np.column_stack([np.append(0, ends[:-1] + 1), ends]).astype(np.int32)
