"""JSON: one document, or JSON Lines with a record or a bare list on each line."""

import json
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import islice, pairwise
from typing import Any

import numpy as np

from svmloss_cli.messages import UserError, quote
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers.formats.catalog import Document, ParseOptions
from svmloss_cli.readers.limits import CLASS_LIMIT, HEAD_ROWS, OTHER_COLUMNS, check_width
from svmloss_cli.readers.records import Records, RecordShape
from svmloss_cli.readers.source import Source, decode, size_of
from svmloss_cli.readers.table import Chunk, Table, Wanted, parse_rows
from svmloss_cli.readers.text import blocks
from svmloss_cli.readers.text.blocks import NumberedLine, TextBlock
from svmloss_cli.readers.text.quick import SlotKind, Slots, Template
from svmloss_cli.scanner import has_scanner

DOCUMENT_LIMIT = 256 << 20
MOST_RECORD_VALUES = 2 * (CLASS_LIMIT + OTHER_COLUMNS)  # a record may have a second list

_OF_LINES = (".jsonl", ".ndjson")
_ONE_LABEL = rb'"(?:label|target|y)"\s*:\s*[^\s\[{]'
_BETWEEN_RECORDS = rb"[}\]]\s*[\r\n](?=[{\[])"  # which no single value holds

Path = tuple[str | int | None, ...]
_BEFORE_ITEM = re.compile(r"\s*[\[,]\s*")
_BEFORE_MEMBER = re.compile(r'\s*[{,]\s*"(?:[^"\\]|\\.)*"\s*:\s*')
_QUICK_DECODER = json.JSONDecoder(strict=False)  # for text that is known to be valid


def parse(source: Source, options: ParseOptions) -> Document | Records:
    """Records if a whole value is followed by another on a new line, and else one document."""
    first = _first_of_several(source)
    if first is None:
        return Document(read_document(source))
    text = map(_not_too_wide, blocks.line_blocks(source))
    return _records(source, _one_to_a_line(text) if re.search(rb"[\r\n]", first) else text)


def read_document(source: Source) -> Any:
    """The whole source as one JSON value."""
    is_too_large = (size_of(source.path) or 0) > DOCUMENT_LIMIT
    if is_too_large or len(data := source.read(DOCUMENT_LIMIT + 1)) > DOCUMENT_LIMIT:
        raise UserError(
            f"a JSON document is limited to {DOCUMENT_LIMIT >> 20} MB. JSON Lines, with a record "
            "on each line, has no limit.",
            source.name,
        )
    is_flat = data.count(b"[") + data.count(b"{") <= 2
    if is_flat and (source.extension in _OF_LINES or re.search(_ONE_LABEL, data)):
        _check_values(data, source.name)  # it is one example, not a column of many
    return _value(decode(data, source.name), source.name)


def _first_of_several(source: Source) -> bytes | None:
    """The first record, if the source has several. It is empty if only the file's name says so."""
    size = 1 << 12
    while True:
        data = source.glance(size)
        if source.pauses_after(data) and data.count(b"[") + data.count(b"{") <= 2:
            return data.strip()  # one example, and more may follow
        line = re.match(rb"\s*([^\r\n]*)(\s*\S)?", data)
        assert line
        if line[2] and _is_valid(line[1], source.name):
            return line[1]
        # The first search only saves time, in a long document.
        end = re.search(rb"\n[{\[]", data) and re.search(_BETWEEN_RECORDS, data)
        if end and _is_valid(data[: end.end()], source.name):
            return data[: end.end()].strip()
        if len(source.peek(size)) < size or size > (
            blocks.LINE_LIMIT // 8 if line[2] else blocks.LINE_LIMIT
        ):
            break
        size = min(8 * size, blocks.LINE_LIMIT + 1)
    has_lines = line[1].strip() not in (b"[", b"{") if line[2] else len(data) > blocks.LINE_LIMIT
    return b"" if has_lines and source.extension in _OF_LINES else None


def _is_valid(data: bytes, source: str) -> bool:
    """Whether it is one whole value."""
    if data.count(b"[") + data.count(b"{") == data.count(b"]") + data.count(b"}"):
        _check_values(data, source)
    try:
        json.loads(data)
    except (ValueError, RecursionError):
        return False
    return True


def _not_too_wide(block: TextBlock) -> TextBlock:
    for line in block.lines_longer_than(2 * CLASS_LIMIT):
        _check_values(line, block.source)
    return block


def _check_values(record: bytes, source: str) -> None:
    """Refuses a record that is far too long before it is parsed, which takes 10 times its size."""
    if record.count(b",") > MOST_RECORD_VALUES:
        text = blocks.outside_quotes(record.replace(b"\\\\", b"").replace(b'\\"', b""))
        if (count := int(np.count_nonzero(text == ord(",")))) > MOST_RECORD_VALUES:
            check_width(count + 1, source)


def _one_to_a_line(text: Iterator[TextBlock]) -> Iterator[TextBlock]:
    """Puts each record of several lines on its first, with carriage returns for its line ends."""
    held: list[TextBlock] = []
    for block in text:
        held.append(block)
        if not re.search(rb"(?m)^[\[\]{}]", block.data):
            if sum(len(part.data) for part in held) > blocks.LINE_LIMIT:
                problem = f"the record is longer than the limit of {blocks.LINE_LIMIT >> 20} MB."
                raise UserError(problem, held[0].place())
            continue
        block = blocks.joined(held)
        ends = [0, *(end.end() for end in re.finditer(_BETWEEN_RECORDS, block.data))]
        last = block.data[ends[-1] :]
        if last.rstrip().endswith((b"}", b"]")) and _is_valid(last, block.source):
            ends.append(len(block.data))
        records = (block.data[start:end] for start, end in pairwise(ends))
        whole = block.with_data(b"".join(map(_on_one_line, records)))
        held = [block.from_line(block.first_line + whole.line_count)]
        if whole.data:
            yield _not_too_wide(whole)
    if held and (block := blocks.joined(held)).data:
        yield _not_too_wide(block.with_data(_on_one_line(block.data)))


def _on_one_line(lines: bytes) -> bytes:
    """Blank lines take the place of the joined ones, so that later lines keep their numbers."""
    record = lines.strip()
    above = lines[: len(lines) - len(lines.lstrip())].count(b"\n")
    return b"\n" * above + record.replace(b"\n", b"\r") + b"\n" * (lines.count(b"\n") - above)


def _records(source: Source, text: Iterator[TextBlock]) -> Records:
    is_large = blocks.is_large(source)
    opening, text = blocks.first_lines(text, _filled_lines, 1 if source.is_live else HEAD_ROWS)

    def records_of(lines: Iterable[NumberedLine]) -> Iterator[tuple[int, Any]]:
        return ((number, _value(line, source.name, number)) for number, line in lines)

    def read(shape: RecordShape, table: Table, wanted: Wanted) -> Iterator[Chunk]:
        size = sum(len(line) for _, line in opening)
        is_quick = (size >= blocks.QUICK_BYTES or source.is_live) and has_scanner()
        template = _template(opening[0][1], shape, wanted) if is_quick else None

        def parse(block: TextBlock) -> Chunk:
            locate = partial(_place, table, block)
            if template and (chunk := template.parse(block, locate)):
                return chunk
            rows = shape.rows(source.name, records_of(_filled_lines(block)), "line")
            return parse_rows(rows, wanted, locate)

        return (ordered_map if template else map)(parse, text)

    return Records(source.name, list(records_of(opening)), "line", read, is_large)


def _place(table: Table, block: TextBlock, row: int, column: int | None) -> str:
    line, _ = next(islice(_filled_lines(block), row, None))
    return table.place(f"line {line}", column)


def _filled_lines(block: TextBlock) -> Iterator[NumberedLine]:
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
        if line:
            error = json.JSONDecodeError(error.msg, text.replace("\r", "\n"), error.pos)
        found = error.doc[error.pos : error.pos + 20].partition("\n")[0]
        raise UserError(
            f"this is not valid JSON ({error.msg.removesuffix(' at')}, "
            f"at {quote(found) if found else 'the end'}).",
            f"{source}, line {(line or 1) + error.lineno - 1}, column {error.colno}",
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
