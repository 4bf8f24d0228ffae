"""JSON Lines: a record, or a bare list of numbers, on each line."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from svmloss_cli.errors import UserError
from svmloss_cli.extras import has_extra
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers import blocks
from svmloss_cli.readers.blocks import Block
from svmloss_cli.readers.json_text import parse_json
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.records import shape_of
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import HEAD_ROWS, Chunk, Layout, Locate, Row, Table, parse_rows

HEAD_BYTES = 1 << 16


def is_json_lines(source: Source) -> bool:
    """Whether the first line is a whole JSON value, and more follows."""
    size = 1 << 12
    while True:
        data = source.peek(size)
        first, *rest = data.lstrip().replace(b"\r", b"\n").split(b"\n", 1)
        if (rest and rest[0].strip()) or len(data) < size or size > blocks.LINE_LIMIT:
            break
        size = min(8 * size, blocks.LINE_LIMIT + 1)
    if not rest or not rest[0].strip():
        return size > blocks.LINE_LIMIT and source.extension in (".jsonl", ".ndjson")
    try:
        json.loads(first)
    except (ValueError, RecursionError):
        return source.extension in (".jsonl", ".ndjson") and first.strip() not in (b"[", b"{")
    return True


class JsonLines(Table):
    def __init__(self, source: Source, options: InputOptions) -> None:
        self.source = source.name
        self.is_large_text = blocks.is_large(source)
        self._use_arrow = self.is_large_text and has_extra("fast")
        rest = blocks.line_blocks(source)
        opening: list[Block] = []
        for block in rest:
            opening.append(block)
            if sum(len(block.data) for block in opening) >= HEAD_BYTES:
                break
        self._blocks = chain(opening, rest)
        head = list(islice(chain.from_iterable(map(self._records, opening)), HEAD_ROWS))
        self._head_records = [record for _, record in head]
        self._shape = shape_of(self._head_records, options, self.source)
        self.names, self.block_name = self._shape.names, self._shape.container
        self.block = range(len(self._shape.entries))
        self.head = [self._row(line, record) for line, record in head]

    def chunks(self, layout: Layout) -> Iterator[Chunk]:
        if not self._use_arrow:
            return map(partial(self._parse_slowly, layout), self._blocks)
        from svmloss_cli.readers import json_template, records_arrow

        schema = records_arrow.json_schema(self._head_records, self._shape, layout)

        def parse(block: Block) -> Chunk:
            locate = self._locator(block)
            data, shape = block.valid_bytes(), self._shape
            chunk = json_template.parse(data, shape, layout, locate)
            chunk = chunk or records_arrow.parse_json_lines(data, schema, shape, layout, locate)
            return chunk or self._parse_slowly(layout, block)

        return ordered_map(parse, self._blocks)

    def _parse_slowly(self, layout: Layout, block: Block) -> Chunk:
        rows = [self._row(line, record) for line, record in self._records(block)]
        return parse_rows(rows, layout, self._locator(block))

    def _records(self, block: Block) -> Iterator[tuple[int, Any]]:
        for line, text in _filled_lines(block):
            value = parse_json(text, self.source, line)
            yield line, {"scores": value} if isinstance(value, list) else value

    def _row(self, line: int, record: object) -> Row:
        try:
            return self._shape.row(record)
        except UserError as error:
            raise error.at(self.place(f"line {line}", None)) from None

    def _locator(self, block: Block) -> Locate:
        def locate(row: int, column: int | None) -> str:
            line, _ = next(islice(_filled_lines(block), row, None))
            return self.place(f"line {line}", column)

        return locate


def _filled_lines(block: Block) -> Iterator[tuple[int, str]]:
    lines = enumerate(block.text().split("\n"), block.first_line)
    return ((number, text) for number, text in lines if text.strip())
