"""JSON: one document, or JSON Lines with a record or a bare list on each line."""

import json
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from svmloss_cli.errors import UserError, quote
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers.formats.catalog import Document, ParseOptions
from svmloss_cli.readers.records import Records, RecordShape
from svmloss_cli.readers.source import Source, decode, size_of
from svmloss_cli.readers.table import HEAD_ROWS, Chunk, Table, Wanted, parse_rows
from svmloss_cli.readers.text import blocks
from svmloss_cli.readers.text.blocks import TextBlock
from svmloss_cli.readers.text.quick import SlotKind, Slots, Template
from svmloss_cli.scanner import has_scanner

DOCUMENT_LIMIT = 256 << 20

Path = tuple[str | int | None, ...]
_BEFORE_ITEM = re.compile(r"\s*[\[,]\s*")
_BEFORE_MEMBER = re.compile(r'\s*[{,]\s*"(?:[^"\\]|\\.)*"\s*:\s*')
_QUICK_DECODER = json.JSONDecoder(strict=False)  # for text that is known to be valid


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
    return _value(decode(data, source.name), source.name)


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
        return ((line, _value(text, source.name, line)) for line, text in _filled_lines(block))

    head = list(islice(chain.from_iterable(map(records_of, opening)), HEAD_ROWS))

    def read(shape: RecordShape, table: Table, wanted: Wanted) -> Iterator[Chunk]:
        template = None
        if sum(len(block.data) for block in opening) >= blocks.QUICK_BYTES and has_scanner():
            _, first_line = next(chain.from_iterable(map(_filled_lines, opening)))
            template = _template(first_line, shape, wanted)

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


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise UserError(f"the key {quote(key)} is repeated in one object.")
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)


def _value(text: str, source: str, line: int | None = None) -> Any:
    """The JSON value of a text. `line` is its number in the file, if it is one line."""
    place = source if line is None else f"{source}, line {line}"
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        found = text[error.pos : error.pos + 20].partition("\n")[0]
        raise UserError(
            f"this is not valid JSON ({error.msg.removesuffix(' at')}, "
            f"at {quote(found) if found else 'the end'}).",
            f"{source}, line {line or error.lineno}, column {error.colno}",
        ) from None
    except RecursionError:
        raise UserError("the JSON is nested too deeply to be a table.", place) from None
    except ValueError:
        raise UserError("a number has too many digits.", place) from None
    except UserError as error:
        raise error.at(place) from None


def _template(line: str, shape: RecordShape, wanted: Wanted) -> Template | None:
    """The template of a valid line, for files whose lines are all written in one way.

    It is None if the line lacks a wanted column.
    """
    start = len(line) - len(line.lstrip())
    in_list: Path = () if line[start] == "[" else (shape.container,)
    paths = [(*in_list, place if key is None else key) for place, key in enumerate(shape.entries)]
    column_at = {path: column for column, path in enumerate([*paths, *zip(shape.fields)])}
    try:
        values = list(_value_spans(line, start, (), in_list))
    except RecursionError:
        return None
    numeric, columns = set(wanted.numbers), [column_at.get(path) for path, _, _ in values]
    if not set(columns).issuperset(wanted.columns):
        return None
    kinds = [
        SlotKind.JSON_NUMBER if column in numeric else SlotKind.JSON_VALUE for column in columns
    ]
    ends, starts = [0, *(end for _, _, end in values)], [*(start for _, start, _ in values), None]
    after = [line[end:following].encode() for end, following in zip(ends, starts, strict=True)]
    after[-1] += b"\n"
    return Template(Slots([SlotKind.NOTHING, *kinds], [None, *columns], after), wanted, _texts)


def _value_spans(
    line: str, start: int, path: Path, in_list: Path
) -> Generator[tuple[Path, int, int], None, int]:
    """Where each value starts and ends. A list counts as one value, except that at `in_list`."""
    value, end = _QUICK_DECODER.raw_decode(line, start)
    if isinstance(value, dict) or (isinstance(value, list) and path == in_list):
        before = _BEFORE_MEMBER if isinstance(value, dict) else _BEFORE_ITEM
        for key in value if isinstance(value, dict) else range(len(value)):
            gap = before.match(line, start)
            start = yield from _value_spans(
                line, gap.end() if gap else start, (*path, key), in_list
            )
    else:
        yield path, start, end
    return end


def _texts(joined: str, spell: Callable[[object], str]) -> Iterable[str]:
    return map(spell, _QUICK_DECODER.decode("[{}]".format(joined.replace("\0", ","))))
