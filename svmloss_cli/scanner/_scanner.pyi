"""Each function releases the interpreter's lock, and raises ValueError if sizes do not fit."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_Spans: TypeAlias = NDArray[np.int32]  # the last axis holds a start and an end in the data

def scan(
    data: bytes,
    slots: NDArray[np.int32],
    literals: bytes,
    separator: bytes,
    point: bytes,
    room: int,
    numbers: NDArray[np.float64],
    spans: _Spans,
    /,
) -> int | None:
    """Reads lines by a template, and returns how many; None if one does not fit it.

    A slot is a kind of value, its column in `numbers` (room × any) and in `spans` (any × room × 2)
    or -1, and how many bytes of `literals` follow it.
    """

def count_lines(data: bytes, /) -> int:
    """How many line feeds there are."""

def distinct(data: bytes, spans: _Spans, codes: NDArray[np.int64], /) -> list[bytes]:
    """The distinct texts, in order of first appearance. `codes` gets each span's place in them."""

def write_rows(
    pieces: tuple[bytes | tuple[bytes, _Spans] | NDArray[np.float64] | NDArray[np.int64], ...],
    rows: int,
    /,
) -> bytes:
    """Each row's pieces, joined. Floats get 10 significant digits, as Python writes them."""

def hinge(
    scores: NDArray[np.float64],
    labels: NDArray[np.int64],
    delta: float,
    is_squared: bool,
    losses: NDArray[np.float64],
    predicted: NDArray[np.int64],
    /,
) -> bool:
    """Fills in each row's sum of terms and first highest class; False if a sum is not finite."""
