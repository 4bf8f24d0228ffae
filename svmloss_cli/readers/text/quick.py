"""The quick parsers, which read a whole block at once and decline any that they are not sure of.

The compiled scanner reads lines that all follow one template. Without it, `numpy.loadtxt` reads.
"""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Coded, encode
from svmloss_cli.readers.cells import as_category, as_text
from svmloss_cli.readers.table import Chunk, Locate, Wanted
from svmloss_cli.readers.text.blocks import TextBlock, paired_quotes
from svmloss_cli.readers.text.dialect import SPACES, RowShape
from svmloss_cli.scanner import has_scanner

QuickParser = Callable[[TextBlock, Locate], Chunk | None]
Decode = Callable[[str, Callable[[object], str]], Iterable[str]]
"""From cells as they are written, with a NUL between each two, to their texts.

Its second argument spells a value that is not a string.
"""


def quick_parser(shape: RowShape, wanted: Wanted) -> QuickParser:
    """A function that reads a block of a text table at once, or declines it with None."""
    return _scanning(shape, wanted) if has_scanner() else partial(_with_loadtxt, shape, wanted)


class SlotKind(IntEnum):
    """What a value of a line must be. scan.h has the same list."""

    NOTHING, CELL_NUMBER, CELL, FILLED_CELL, JSON_NUMBER, JSON_VALUE = range(6)


class Slots(NamedTuple):
    """The values of a line, in order."""

    kinds: Sequence[SlotKind]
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
        """The block's rows, or None if it needs the careful reader."""
        from svmloss_cli.scanner import _scanner

        data, shortest_row = block.valid_bytes(), len(self._marks[0])
        room = max(1, min(block.line_count, len(data) // shortest_row + 1))  # lines may be blank
        numbers = np.empty((room, len(self._numbers)))
        spans = np.empty((len(self._spans), room, 2), np.int32)
        if (rows := _scanner.scan(data, self._slots, *self._marks, room, numbers, spans)) is None:
            return None
        cells = {
            c: ScannedCells(data, spans[at, :rows], self._decode) for c, at in self._spans.items()
        }
        categories = [cells[column].coded() for column in self._wanted.categories]
        texts, least = [cells[c] for c in self._wanted.texts], numbers[:rows].min(initial=0)
        return Chunk(numbers[:rows], categories, texts, locate, is_finite=least > -np.inf)


def _places(columns: Sequence[int]) -> dict[int | None, int]:
    return {column: place for place, column in enumerate(dict.fromkeys(columns))}


class ScannedCells(Sequence[str]):
    """A column that becomes Python strings only where one is asked for."""

    def __init__(self, data: bytes, spans: AnyArray, decode: Decode) -> None:
        self.data, self.spans, self._decode = data, spans, decode
        self.keys: AnyArray | None = None
        """Those of `keys_of_ids`, which keeps them here."""

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            part = ScannedCells(self.data, self.spans[row], self._decode)
            part.keys = None if self.keys is None else self.keys[row]
            return part
        start, end = self.spans[row].tolist()
        [text] = self._decode(self.data[start:end].decode(), as_text)
        return text

    def __iter__(self) -> Iterator[str]:
        joined = self.joined()
        return iter(self._decode(joined[1:].decode(), as_text) if joined else ())

    def __eq__(self, other: object) -> bool:
        """Cells that are written alike need not become strings to be compared."""
        if isinstance(other, ScannedCells) and self._as_written() == other._as_written():
            return True
        return isinstance(other, Sequence) and list(self) == list(other)

    def _as_written(self) -> tuple[Decode, bytes]:
        return self._decode, self.joined()

    def joined(self) -> bytes:
        from svmloss_cli.scanner import _scanner

        return _scanner.write_rows((b"\0", (self.data, self.spans)), len(self))

    def coded(self) -> Coded:
        from svmloss_cli.scanner import _scanner

        codes = np.empty(len(self), np.int64)
        written = _scanner.distinct(self.data, self.spans, codes)
        return Coded(
            codes, list(self._decode(b"\0".join(written).decode(), as_category)) if written else []
        )


def _scanning(shape: RowShape, wanted: Wanted) -> QuickParser:
    separator, numeric = shape.separator, set(wanted.numbers)
    number = SlotKind.CELL_NUMBER
    other = (
        SlotKind.FILLED_CELL if separator == SPACES else SlotKind.CELL
    )  # spaces leave none empty
    kinds = [number if column in numeric else other for column in range(shape.width)]
    kinds += [SlotKind.NOTHING] * (shape.written_width - shape.width)
    slots = Slots(kinds, range(len(kinds)), [separator.encode()] * (len(kinds) - 1) + [b"\n"])
    template = Template(slots, wanted, _unquoted, separator, "," if shape.decimal_comma else ".")

    def parse(block: TextBlock, locate: Locate) -> Chunk | None:
        if separator == SPACES and _has_other_spaces(block):
            return None
        chunk = template.parse(block, locate)
        # Where spaces separate, those beside a quoted line end are dropped.
        if chunk and separator == SPACES and b'"' in block.data:
            return chunk if len(chunk.numbers) == block.line_count else None
        return chunk

    return parse


def _has_other_spaces(block: TextBlock) -> bool:
    if block.data.isascii():
        return any(space in block.data for space in b"\t\v\f\x1c\x1d\x1e\x1f")
    return bool(re.search(r"[^\S \n]", block.text()))


def _unquoted(joined: str, _: object) -> Iterable[str]:
    cells = joined.split("\0")
    if '"' in joined:
        bare = (cell.lstrip(" ") for cell in cells)
        cells = [cell[1:-1].replace('""', '"') if cell[:1] == '"' else cell for cell in bare]
    return map(str.strip, cells)


def _with_loadtxt(
    shape: RowShape, wanted: Wanted, block: TextBlock, locate: Locate
) -> Chunk | None:
    has_quotes, numeric = b'"' in block.data, set(wanted.numbers)
    if shape.decimal_comma or not numeric.isdisjoint([*wanted.categories, *wanted.texts]):
        return None
    if block.data.isspace() or b"\0" in block.data:
        return None
    if has_quotes and paired_quotes(block.data, shape.separator) is None:
        return None
    fields = _fields(shape.written_width, numeric)
    try:
        rows = np.loadtxt(
            io.StringIO(block.text()) if has_quotes else block.text().split("\n"),
            dtype=fields,
            delimiter=None if shape.separator == SPACES else shape.separator,
            quotechar='"',
            comments=None,
            ndmin=1,
        )
    except ValueError:
        return None
    runs = [rows[field[0]] for field in fields if field[1] == "f8"]
    numbers = np.concatenate(runs, axis=1) if runs else np.empty((len(rows), 0))
    if list(wanted.numbers) != (in_file := sorted(numeric)):
        numbers = numbers[:, np.searchsorted(in_file, wanted.numbers)]
    categories = [encode(rows[str(column)].tolist()) for column in wanted.categories]
    has_overhang = any(any(rows[str(c)]) for c in range(shape.width, shape.written_width))
    if has_overhang or not np.isfinite(numbers).all():
        return None
    texts = [list(map(str.strip, rows[str(column)].tolist())) for column in wanted.texts]
    return Chunk(numbers, categories, texts, locate, is_finite=True)


def _fields(width: int, numeric: set[int]) -> list[tuple[Any, ...]]:
    """A field for each run of numbers and for each other cell, so that a ragged row cannot pass."""
    fields: list[tuple[Any, ...]] = []
    for is_numeric, group in groupby(range(width), numeric.__contains__):
        run = list(group)
        fields += [(str(run[0]), "f8", (len(run),))] if is_numeric else [(str(c), "O") for c in run]
    return fields
