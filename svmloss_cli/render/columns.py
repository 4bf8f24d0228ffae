"""Columns of text and numbers, written side by side as rows for programs."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.core.categories import Coded
from svmloss_cli.render.numbers import for_programs
from svmloss_cli.scanner import has_scanner

QUICK_FROM_ROWS = 20  # fewer are written before the scanner is imported


Piece = str | list[str] | Coded | AnyArray
"""The same text in every row; or a column of escaped texts, of floats or of integers."""


def joined_rows(pieces: Sequence[Piece], rows: int, precision: int | None) -> bytes:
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
