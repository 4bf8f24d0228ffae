"""Text tables: comma, semicolon, tab, spaces or Markdown."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from svmloss_cli.errors import UserError, counted
from svmloss_cli.extras import has_extra
from svmloss_cli.notes import note
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers import blocks, text_numpy
from svmloss_cli.readers.blocks import Block
from svmloss_cli.readers.cells import shows_decimal_commas
from svmloss_cli.readers.dialect import (
    MARKDOWN,
    Line,
    declared_separator,
    find_separator,
    split_lines,
)
from svmloss_cli.readers.header import find_opening
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.source import Source, not_utf8
from svmloss_cli.readers.table import HEAD_ROWS, Chunk, Layout, Locate, Table, parse_rows

HEAD_BYTES = 1 << 16
HEAD_LINES = 4  # however long they are


class TextTable(Table):
    def __init__(self, source: Source, options: InputOptions) -> None:
        self.source = source.name
        self.is_large_text = blocks.is_large(source)
        self._use_arrow = self.is_large_text and has_extra("fast")
        skip = options.skip_lines or 0
        lines = (block.from_line(skip + 1) for block in blocks.line_blocks(source))
        first = _opening_block(lines, self.source, skip + 1)
        text = _head_text(first)
        if declared := declared_separator(text):
            first = first.from_line(first.first_line + declared[1])
            text = _head_text(first)
        self.separator = options.delimiter or (
            declared[0]
            if declared
            else find_separator(text, options.decimal_comma, options.holds == "labels")
        )
        head = list(islice(split_lines(text, self.separator, first.first_line), HEAD_ROWS))
        if len(head) > 2 and text.count('"') % 2:
            head.pop()  # the head may end inside a quoted cell
        titles, self.header, rows = find_opening(head, self.separator, options, self.source)
        if titles:
            span = " to ".join(map(str, sorted({titles[0].number, titles[-1].number})))
            note(f"{self.source}: skipped line {span} as a title.")

        self._first_row = self.header or next(iter(rows), Line(0, [], 0))
        self.width = len(self._first_row.cells)
        if not self.header:  # its last cell may be empty by mistake
            self.width = min(self._first_row.written, max((len(r.cells) for r in rows), default=0))
        self.written_width = max([self.width, *(row.written for row in rows[:1])])
        self.names = self.header.cells if self.header else [None] * self.width
        self.head = [self.cells_of(row) for row in rows]
        self.decimal_comma = options.decimal_comma or (
            "," in text and shows_decimal_commas(chain.from_iterable(r.cells for r in rows))
        )
        body = chain([first.from_line(rows[0].number)], lines) if rows else iter(())
        is_markdown = self.separator == MARKDOWN
        self._blocks = body if is_markdown else blocks.record_blocks(body, self.separator)

    def cells_of(self, line: Line) -> list[str]:
        if not len(line.cells) <= self.width <= line.written:
            found = line.written if line.written < self.width else len(line.cells)
            raise UserError(
                f"this row has {counted(found, 'cell')}, but line {self._first_row.number} has "
                f"{self.width}. Mend the row, or see --delimiter and --skip-lines.",
                self.place(f"line {line.number}", None),
            )
        return line.cells + [""] * (self.width - len(line.cells))

    def all_lines(self) -> list[Line]:
        return [line for block in self._blocks for line in self._lines_of(block)]

    def chunks(self, layout: Layout) -> Iterator[Chunk]:
        # NumPy's parser holds the interpreter's lock, so threads would only slow it.
        mapper = ordered_map if self._use_arrow else map
        return mapper(partial(self._parse, layout), self._blocks)

    def _parse(self, layout: Layout, block: Block) -> Chunk:
        """Try the parsers from the fastest to the one that takes everything, or says why not."""
        locate = self._locator(block)
        chunk = None
        if layout.values or b"``" not in block.data:
            if self._use_arrow:
                from svmloss_cli.readers import text_arrow

                chunk = text_arrow.parse(block, self._shape(), layout, locate)
            chunk = chunk or text_numpy.parse(block, self._shape(), layout, locate)
        if chunk is None:
            rows = [self.cells_of(line) for line in self._lines_of(block)]
            chunk = parse_rows(rows, layout, locate, self.decimal_comma)
        return chunk

    def _shape(self) -> text_numpy.Shape:
        return text_numpy.Shape(self.separator, self.width, self.written_width, self.decimal_comma)

    def _lines_of(self, block: Block) -> Iterator[Line]:
        return split_lines(block.text(), self.separator, block.first_line)

    def _locator(self, block: Block) -> Locate:
        def locate(row: int, column: int | None) -> str:
            line = next(islice(self._lines_of(block), row, None))
            return self.place(f"line {line.number}", column)

        return locate


def _opening_block(rest: Iterator[Block], source: str, first_line: int) -> Block:
    """Enough of the input to decide its layout from."""
    opening = Block(b"", source, first_line)
    for block in rest:
        opening = opening._replace(data=opening.data + block.data)
        if len(opening.data) >= HEAD_BYTES and opening.data.count(b"\n") >= HEAD_LINES:
            break
    return opening


def _head_text(block: Block) -> str:
    end = block.data.find(b"\n", HEAD_BYTES) + 1
    while 0 < end < len(block.data) and block.data.count(b"\n", 0, end) < HEAD_LINES:
        end = block.data.find(b"\n", end) + 1
    text = block._replace(data=block.data[: end or None]).text()
    if "\0" in text:  # valid in UTF-8, but the mark of UTF-16 or of a binary file
        raise not_utf8(block.source, block.first_line + text.count("\n", 0, text.index("\0")))
    return text
