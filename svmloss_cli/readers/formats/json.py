"""JSON: one document, or JSON Lines with a record or a bare list on each line."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from svmloss_cli.errors import UserError
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers.contents import Document, ParseOptions
from svmloss_cli.readers.grid import parse_rows
from svmloss_cli.readers.records import Records, RecordShape
from svmloss_cli.readers.source import Source, decode, size_of
from svmloss_cli.readers.table import HEAD_ROWS, Chunk, Table, Wanted
from svmloss_cli.readers.text import blocks
from svmloss_cli.readers.text.blocks import TextBlock
from svmloss_cli.readers.text.json_values import parse_json
from svmloss_cli.scanner import has_scanner

DOCUMENT_LIMIT = 256 << 20


def parse(source: Source, options: ParseOptions) -> Document | Records:
    """JSON Lines if the first line is a whole value and more follows, else a document."""
    if _is_json_lines(source):
        return _records(source)
    return Document(read_document(source))


def read_document(source: Source) -> Any:
    """The whole source as one JSON value."""
    is_too_large = (size_of(source.path) or 0) > DOCUMENT_LIMIT
    if is_too_large or len(data := source.read(DOCUMENT_LIMIT + 1)) > DOCUMENT_LIMIT:
        raise UserError(
            f"a JSON document is limited to {DOCUMENT_LIMIT >> 20} MB. JSON Lines, with a record "
            "on each line, has no limit.",
            source.name,
        )
    return parse_json(decode(data, source.name), source.name)


def _is_json_lines(source: Source) -> bool:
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


def _records(source: Source) -> Records:
    is_large, rest, opening = blocks.is_large(source), blocks.line_blocks(source), []
    for block in rest:
        opening.append(block)
        if sum(len(block.data) for block in opening) >= blocks.HEAD_BYTES:
            break

    def records_of(block: TextBlock) -> Iterator[tuple[int, Any]]:
        return ((line, parse_json(text, source.name, line)) for line, text in _filled_lines(block))

    head = list(islice(chain.from_iterable(map(records_of, opening)), HEAD_ROWS))

    def read(shape: RecordShape, table: Table, wanted: Wanted) -> Iterator[Chunk]:
        template = None
        if sum(len(block.data) for block in opening) >= blocks.QUICK_BYTES and has_scanner():
            from svmloss_cli.readers.text.json_template import record_template

            _, first_line = next(chain.from_iterable(map(_filled_lines, opening)))
            template = record_template(first_line, shape, wanted)

        def parse(block: TextBlock) -> Chunk:
            locate = partial(_place, table, block)
            if template and (chunk := template.parse(block, locate)):
                return chunk
            return parse_rows(shape.rows(source.name, records_of(block), "line"), wanted, locate)

        return (ordered_map if template else map)(parse, chain(opening, rest))

    return Records(source.name, head, "line", read, is_large)


def _place(table: Table, block: TextBlock, row: int, column: int | None) -> str:
    line, _ = next(islice(_filled_lines(block), row, None))
    return table.place(f"line {line}", column)


def _filled_lines(block: TextBlock) -> Iterator[tuple[int, str]]:
    lines = enumerate(block.text().split("\n"), block.first_line)
    return ((number, text) for number, text in lines if text.strip())
