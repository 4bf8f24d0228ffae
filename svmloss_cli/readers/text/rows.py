"""The rows of a text table, and how they are read once its header is known."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, compress, islice
from typing import NamedTuple
from zlib import crc32

import numpy as np

from svmloss_cli.messages import UserError, counted
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers.cells import (
    is_number,
    number_in,
    numbers_among,
    refuse_uncomputed,
    shows_decimal_commas,
)
from svmloss_cli.readers.limits import rows_in_head
from svmloss_cli.readers.table import Chunk, Table, Wanted, parse_rows
from svmloss_cli.readers.text import blocks, dialect
from svmloss_cli.readers.text.blocks import TextBlock
from svmloss_cli.scanner import has_scanner

MOST_SAMPLED = 256 << 20  # bytes


class TextRows(NamedTuple):
    """Lines of cells, before it is known which are titles, a header or data."""

    source: str
    separator: str
    head: Sequence[dialect.Line]
    opening: TextBlock
    """What has been read, which includes the head."""
    rest: Iterator[TextBlock]
    decimal_comma: bool
    is_large: bool
    is_live: bool = False
    has_formulas: bool = False
    """Whether it is a sheet with formulas that were never computed."""


class TextBody:
    """The text from its first data row on."""

    def __init__(
        self, text: TextRows, header: dialect.Line | None, rows: Sequence[dialect.Line]
    ) -> None:
        self.header, self._text, self.has_formulas = header, text, text.has_formulas
        rows = [row for row in rows if self._is_data(row)]
        for name in header.cells if header else ():
            refuse_uncomputed(name, text.source)
        self._first_row = header or next(iter(rows), dialect.Line(0, [], 0))
        width = len(self._first_row.cells)
        if not header:  # its last cell may be empty by mistake
            width = min(self._first_row.written, max((len(row.cells) for row in rows), default=0))
        written = max([width, *(row.written for row in rows[:1])])
        commas = text.decimal_comma or shows_decimal_commas(c for row in rows for c in row.cells)
        self.shape = dialect.RowShape(text.separator, width, written, commas)
        names, head = header.cells if header else [None] * width, list(map(self.cells_of, rows))
        self.table = Table(text.source, names, head, self._read, is_large_text=text.is_large)
        self._blocks = chain([text.opening.from_line(rows[0].number)], text.rest) if rows else ()

    def cells_of(self, line: dialect.Line) -> list[str]:
        """A cell for each column, or an error for a row of another width."""
        width = self.shape.width
        if not len(line.cells) <= width <= line.written:
            found = line.written if line.written < width else len(line.cells)
            raise UserError(
                f"this row has {counted(found, 'cell')}, but line {self._first_row.number} has "
                f"{width}. Keep only the table, as in cat,car,label and below it 3.2,5.1,cat, "
                "without sentences or code. Or see --delimiter and --skip-lines.",
                f"{self._text.source}, line {line.number}",
            )
        return line.cells + [""] * (width - len(line.cells))

    def all_lines(self) -> list[dialect.Line]:
        """Every row at once. The table's chunks cannot be read after this."""
        return [line for block in self._blocks for line in self._lines_of(block)]

    def with_fair_head(self) -> Table:
        """The table with a head from all over it, which has the same rows in any order."""
        rest, held, size = iter(self._blocks), [], 0
        while size < MOST_SAMPLED and (block := next(rest, None)):
            held.append(block)
            size += len(block.data)
        self._blocks = chain(held, rest)
        keys = [crc32(line) for block in held for line in block.data.splitlines()]
        if len(keys) <= len(self.table.head):
            return self.table
        step = -(-len(keys) // rows_in_head(self.shape.width))
        is_drawn = np.isin(np.arange(len(keys)), np.argsort(keys)[::step])
        lines = compress(chain.from_iterable(block.data.splitlines() for block in held), is_drawn)
        head = []
        for line in sorted(lines, key=crc32):
            with suppress(UserError):  # it may be part of a row, or damaged
                whole = held[0].with_data(line if line.count(b'"') % 2 == 0 else b"")
                head += [self.cells_of(row) for row in self._lines_of(whole)]
        return self.table._replace(head=head or self.table.head)

    def _read(self, table: Table, wanted: Wanted) -> Iterator[Chunk]:
        is_long = self._text.is_live or len(self._text.opening.data) >= blocks.QUICK_BYTES
        is_quick = is_long and dialect.can_separate(self.shape.separator)
        quickly = None
        if is_quick:
            from svmloss_cli.readers.text.quick import quick_parser

            quickly = quick_parser(self.shape, wanted)

        header = self.header.cells if self.header else []
        if header and wanted.numbers and not all(is_number(header[c]) for c in wanted.numbers):
            header = []  # a repeat of it stops a quick parser anyway

        def parse(block: TextBlock) -> Chunk:
            def locate(row: int, column: int | None) -> str:
                line = next(islice(self._lines_of(block), row, None))
                return table.place(f"line {line.number}", column)

            chunk = quickly(block, locate) if quickly and not self.has_formulas else None
            if chunk and _has_only_data(block, chunk, wanted, header):
                return chunk
            rows = [self.cells_of(line) for line in self._lines_of(block)]
            for column in [*wanted.categories, *wanted.texts] if self.has_formulas else ():
                for row in rows:
                    refuse_uncomputed(row[column], table.place("", column))
            return parse_rows(rows, wanted, locate, self.shape.decimal_comma)

        # NumPy's parser holds the interpreter's lock, so threads would only slow it.
        return (ordered_map if is_quick and has_scanner() else map)(parse, self._blocks)

    def _lines_of(self, block: TextBlock) -> Iterator[dialect.Line]:
        return filter(
            self._is_data, dialect.split_lines(block.text(), self._text.separator, block.first_line)
        )

    def _is_data(self, line: dialect.Line) -> bool:
        """False for a comment or the header again, as when files are joined with `cat`."""
        mark, *rest = line.cells
        if mark.partition(" ")[0] == "#" and (
            self._text.separator == dialect.SPACES or not any(numbers_among(rest))
        ):
            return False
        return not (self.header and dialect.repeats(line, self.header))


def _has_only_data(block: TextBlock, chunk: Chunk, wanted: Wanted, header: Sequence[str]) -> bool:
    """Whether a quick parser has not taken a header, a comment or a code fence for a row."""
    if header and wanted.numbers:
        numbers = [number_in(header[column]) for column in wanted.numbers]
        return not (chunk.numbers == numbers).all(axis=1).any()
    if wanted.numbers:
        return True
    texts = chunk.categories[0].texts
    has_header = header and header[wanted.categories[0]] in {y.lstrip("\ufeff") for y in texts}
    return all(texts) and not has_header and not re.search(rb"``|~~|#", block.data)
