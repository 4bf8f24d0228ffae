"""svmlight and LIBSVM data: `target index:value …` on each line, where an absent value is 0."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.messages import UserError, quote
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers.formats.catalog import ParseOptions
from svmloss_cli.readers.limits import CLASS_LIMIT, check_width, rows_in_head
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.sparse import Entries, check_cells, places_of, sparse_chunks
from svmloss_cli.readers.table import Chunk, Declared, Row, Table, Wanted
from svmloss_cli.readers.text import blocks
from svmloss_cli.readers.text.blocks import TextBlock
from svmloss_cli.readers.text.dialect import RowShape
from svmloss_cli.readers.text.quick import quick_parser
from svmloss_cli.scanner import has_scanner

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_PAIR = re.compile(rf"(\d{{1,18}}):({_NUMBER}|[-+]?(?i:nan))", re.ASCII)


class _Examples(NamedTuple):
    lines: Sequence[int]
    targets: list[str]
    entries: Entries
    """Its columns are the indexes, as written."""


def parse(source: Source, options: ParseOptions) -> Table:
    """A column for each index, named by it. The file is read whole, to learn the highest."""
    is_large, parts = blocks.is_large(source), deque[_Examples]()
    count, first, last = 0, int(options.index_base != 0), 1
    examples_in = partial(_examples, has_values=not options.wants_text)
    for part in (ordered_map if has_scanner() else map)(examples_in, blocks.line_blocks(source)):
        indexes = part.entries.columns
        first, last = int(indexes.min(initial=first)), int(indexes.max(initial=last))
        count += len(part.lines)
        if options.index_base == 1 and not first:
            line = part.lines[part.entries.row_of(int(indexes.argmin()))]
            problem = "there is an index 0, so --index-base cannot be 1."
            raise UserError(problem, f"{source.name}, line {line}")
        if indexes.max(initial=0) - first >= CLASS_LIMIT:
            line = part.lines[part.entries.row_of(int(indexes.argmax()))]
            raise UserError(
                f"with the index {last}, there would be more features than the limit of "
                f"{CLASS_LIMIT:,}. Number the features that occur from 1, without gaps.",
                f"{source.name}, line {line}",
            )
        check_cells(count * (last - first + 1), source.name, options.notes)
        if part.lines:
            parts.append(part._replace(entries=part.entries._replace(columns=indexes.astype("i4"))))
    width = last - first + 1
    for part in parts:
        part.entries.columns[:] -= first

    def texts_in(part: _Examples, column: int) -> list[str]:
        return part.targets if column == width else part.entries.texts_in(column, width)

    def read(table: Table, wanted: Wanted) -> Iterator[Chunk]:
        if width in wanted.numbers:
            raise UserError("the first number of a line is the label, not a feature.", source.name)
        places = places_of(wanted.numbers, width)
        while parts:  # each is let go once it has been handed on
            part = parts.popleft()
            numbers, locate = part.entries.moved(places), table.at_lines(part.lines)
            yield from sparse_chunks(numbers, partial(texts_in, part), wanted, locate)

    names = [*map(str, range(first, last + 1)), "label"]
    head = list(islice(chain.from_iterable(_rows(p, width) for p in parts), rows_in_head(width)))
    declared = Declared(is_sparse=True, omits_zeros=True)
    return Table(
        source.name, names, head, read, range(width), is_large_text=is_large, declared=declared
    )


def _rows(part: _Examples, width: int) -> Iterator[Row]:
    for row, target in enumerate(part.targets):
        yield [*part.entries.between(row, row + 1).dense(width)[0].tolist(), target]


def _examples(block: TextBlock, has_values: bool) -> _Examples:
    for long in block.lines_longer_than(2 * CLASS_LIMIT):
        check_width(long.partition(b"#")[0].count(b":"), block.source)
    lines, targets, pairs = [], [], []
    for number, line in block.numbered_lines():
        if words := line.partition("#")[0].split(None, 1):
            lines.append(number)
            targets.append(words[0])
            pairs.append(words[1] if has_values and len(words) > 1 else "")
    are_numbers = all(re.fullmatch(_NUMBER, target) for target in set(targets))
    entries = _quickly(pairs, block) if are_numbers else None
    places = (f"{block.source}, line {number}" for number in lines)
    return _Examples(lines, targets, entries or _carefully(targets, pairs, places))


def _quickly(pairs: Sequence[str], block: TextBlock) -> Entries | None:
    """Reads the pairs as a table of two columns, one pair to a line; None if unsure."""
    data = " ".join(["", *pairs, ""]).encode().replace(b"\t", b" ")
    data = re.sub(rb" qid:\d+(?= )", b"", data) if b"q" in data else data
    starts = np.cumsum([0, *(own.count(":") - own.count("qid:") for own in pairs)])
    # With the digits gone, a colon follows a space only if its index was a plain whole number.
    signs = data.translate(None, b"0123456789")
    is_plain = signs.count(b" :") == starts[-1] and not signs.translate(None, b" :.+-eE")
    if not is_plain or not starts[-1] or len(data) < blocks.QUICK_BYTES:
        return None
    read = quick_parser(RowShape(":", 2, 2, False), Wanted([0, 1]))
    chunk = read(block.with_data(data.replace(b" ", b"\n")), lambda row, column: "")
    if not chunk or len(chunk.numbers) != starts[-1] or chunk.numbers[:, 0].max() > CLASS_LIMIT:
        return None
    indexes = chunk.numbers[:, 0].astype(np.int64)
    is_repeated = _has_repeats(indexes, starts)
    return None if is_repeated else Entries(chunk.numbers[:, 1].copy(), indexes, starts)


def _has_repeats(indexes: Indexes, starts: Indexes) -> bool:
    cells = indexes + np.repeat(np.arange(len(starts) - 1) * (CLASS_LIMIT + 1), np.diff(starts))
    return not (np.diff(cells) > 0).all() and not np.diff(np.sort(cells)).all()


def _carefully(targets: Sequence[str], pairs: Sequence[str], places: Iterator[str]) -> Entries:
    rows = list(map(_row, targets, pairs, places))
    return Entries(
        np.fromiter(chain.from_iterable(row.values() for row in rows), np.float64),
        np.fromiter(chain.from_iterable(rows), np.int64),
        np.cumsum([0, *map(len, rows)]),
    )


def _row(target: str, text: str, place: str) -> dict[int, float]:
    if not re.fullmatch(_NUMBER, target):
        raise UserError(f"the line starts with {quote(target)}, not with one number.", place)
    found: dict[int, float] = {}
    for pair in (word[0] for word in re.finditer(r"\S+", text)):
        if pair.startswith("qid:"):
            continue
        if not (match := _PAIR.fullmatch(pair)):
            raise UserError(f"{quote(pair)} is not of the form index:number.", place)
        if int(match[1]) in found:
            raise UserError("an index is repeated.", place)
        found[int(match[1])] = float(match[2])
    return found
