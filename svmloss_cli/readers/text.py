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
    find_separator,
    split_lines,
    split_off_sep_line,
)
from svmloss_cli.readers.header import find_opening
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.source import Source, not_utf8
from svmloss_cli.readers.table import HEAD_ROWS, Chunk, Layout, Locate, Table, parse_rows

HEAD_BYTES = 1 << 16
FEWEST_HEAD_ROWS = 4  # however long they are


class TextTable(Table):
    def __init__(self, source: Source, options: InputOptions) -> None:
        self.source = source.name
        self.is_large_text = blocks.is_large(source)
        self._use_arrow = self.is_large_text and has_extra("fast")
        skip = options.skip_lines or 0
        lines = (block.from_line(skip + 1) for block in blocks.line_blocks(source))
        first, self.separator, head = _read_head(lines, Block(b"", self.source, skip + 1), options)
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
            shows_decimal_commas(chain.from_iterable(row.cells for row in rows))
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


def _read_head(
    rest: Iterator[Block], opening: Block, options: InputOptions
) -> tuple[Block, str, list[Line]]:
    """What has been read, the separator, and enough rows to decide the layout from."""
    size = HEAD_BYTES
    while True:
        while len(opening.data) <= size and (block := next(rest, None)):
            opening = opening._replace(data=opening.data + block.data)
        is_whole = len(opening.data) <= size
        part = opening._replace(data=opening.data[: opening.data.find(b"\n", size) + 1 or None])
        text, first_line = part.text(), part.first_line
        if "\0" in text:  # valid in UTF-8, but the mark of UTF-16 or of a binary file
            raise not_utf8(part.source, first_line + text.count("\n", 0, text.index("\0")))
        declared, text = split_off_sep_line(text)
        separator = options.delimiter or declared
        separator = separator or find_separator(
            text, options.decimal_comma, options.holds == "labels"
        )
        head = list(islice(split_lines(text, separator, first_line), HEAD_ROWS))
        if is_whole or len(head) > FEWEST_HEAD_ROWS or len(part.data) > blocks.LINE_LIMIT // 2:
            may_end_in_quotes = not is_whole and '"' in text and len(head) > 2
            return opening, separator, head[:-1] if may_end_in_quotes else head
        size = 3 * len(part.data)
