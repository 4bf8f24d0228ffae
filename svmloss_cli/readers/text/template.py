"""A block read by the compiled scanner, where every line follows one template."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.core.categories import Coded
from svmloss_cli.readers.cells import as_category, as_text
from svmloss_cli.readers.table import Chunk, Locate, Wanted
from svmloss_cli.readers.text.blocks import TextBlock
from svmloss_cli.scanner import _scanner

Decode = Callable[[str, Callable[[object], str]], Iterable[str]]
"""From cells as they are written, with a NUL between each two, to their texts.

Its second argument spells a value that is not a string.
"""


class Kind(IntEnum):
    """As in scan.h."""

    NOTHING, CELL_NUMBER, CELL, FILLED_CELL, JSON_NUMBER, JSON_VALUE = range(6)


class Slots(NamedTuple):
    """The values of a line, in order."""

    kinds: Sequence[Kind]
    columns: Sequence[int | None]
    after: Sequence[bytes]
    """The literal text from each value to the next."""


class Template:
    def __init__(
        self,
        slots: Slots,
        wanted: Wanted,
        decode: Decode,
        separator: str = ",",
        point: str = ".",
    ) -> None:
        self._wanted, self._decode = wanted, decode
        self._numbers = _places(wanted.numbers)
        self._spans = _places([*wanted.categories, *wanted.texts])
        fields = (
            slots.kinds,
            [self._numbers.get(column, -1) for column in slots.columns],
            [self._spans.get(column, -1) for column in slots.columns],
            map(len, slots.after),
        )
        self._slots = np.column_stack([np.fromiter(field, np.int32) for field in fields])
        self._marks = b"".join(slots.after), separator.encode(), point.encode()

    def parse(self, block: TextBlock, locate: Locate) -> Chunk | None:
        """None where the block needs the careful reader."""
        data, room = block.valid_bytes(), max(1, block.line_count)
        numbers = np.empty((room, len(self._numbers)))
        spans = np.empty((len(self._spans), room, 2), np.int32)
        if (rows := _scanner.scan(data, self._slots, *self._marks, room, numbers, spans)) is None:
            return None
        cells = {c: _Cells(data, spans[at, :rows], self._decode) for c, at in self._spans.items()}
        categories = [cells[column].coded() for column in self._wanted.categories]
        return Chunk(numbers[:rows], categories, [cells[c] for c in self._wanted.texts], locate)


def _places(columns: Sequence[int]) -> dict[int | None, int]:
    return {column: place for place, column in enumerate(dict.fromkeys(columns))}


class _Cells(Sequence[str]):
    """A column that becomes Python strings only where one is asked for."""

    def __init__(self, data: bytes, spans: AnyArray, decode: Decode) -> None:
        self._data, self._spans, self._decode = data, spans, decode

    def __len__(self) -> int:
        return len(self._spans)

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return _Cells(self._data, self._spans[row], self._decode)
        start, end = self._spans[row].tolist()
        [text] = self._decode(self._data[start:end].decode(), as_text)
        return text

    def __iter__(self) -> Iterator[str]:
        joined = self._joined()
        return iter(self._decode(joined[1:].decode(), as_text) if joined else ())

    def __eq__(self, other: object) -> bool:
        """Cells that are written alike need not become strings to be compared."""
        if isinstance(other, _Cells) and self._as_written() == other._as_written():
            return True
        return isinstance(other, Sequence) and list(self) == list(other)

    def _as_written(self) -> tuple[Decode, bytes]:
        return self._decode, self._joined()

    def _joined(self) -> bytes:
        return _scanner.write_rows((b"\0", (self._data, self._spans)), len(self))

    def coded(self) -> Coded:
        codes = np.empty(len(self), np.int64)
        written = _scanner.distinct(self._data, self._spans, codes)
        return Coded(
            codes, list(self._decode(b"\0".join(written).decode(), as_category)) if written else []
        )
