"""A small table about people, as rows of text. A damaged row does not affect the others."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

from svmloss_cli.messages import UserError
from svmloss_cli.readers.formats.catalog import DELIMITED, find_format
from svmloss_cli.readers.layouts.find import parsed, table_in
from svmloss_cli.readers.layouts.header import without_title
from svmloss_cli.readers.options import Purpose, Task
from svmloss_cli.readers.source import Source, not_utf8
from svmloss_cli.readers.table import Table, Wanted
from svmloss_cli.readers.text import dialect
from svmloss_cli.readers.text.blocks import TextBlock, line_blocks
from svmloss_cli.readers.text.rows import TextRows

MOST_BYTES, MOST_ROWS = 5_000_000, 50_000
MOST_TITLE_LINES = 10
STUDENTS = Purpose("names", "names", (), values_are_text=True)

RankHeader = Callable[[dialect.Line, str], int]
"""How sure it is that a line, split at a separator, is the header; 0 if it is not."""


class Rows(NamedTuple):
    source: str
    separator: str
    header: Sequence[str]
    """Empty if none was found."""
    below: Sequence[dialect.Line]
    width: int
    """How many cells a row should have, with the empty ones at its end."""

    @property
    def widest(self) -> int:
        return max(map(len, [self.header, *(row.cells for row in self.below)]))

    def column(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.below]

    def place(self, row: dialect.Line) -> str:
        return f"{self.source}, {'line' if row.text else 'row'} {row.number}"


def read_rows(path: str, task: Task, rank: RankHeader) -> Rows:
    task = task._replace(purpose=STUDENTS)
    with closing(Source(path)) as source:
        found, name = find_format(source, task.options.encoding), source.name
        if found is DELIMITED and task.options.sheet is None:
            declared, text = dialect.split_off_sep_line(_text_of(line_blocks(source), name))
            separator = dialect.dialect_of(declared, text) if declared else _separator(text, rank)
        elif isinstance(content := parsed(source, task, found), TextRows):
            name, separator = content.source, content.separator
            text = _text_of(chain([content.opening], content.rest), name)
        else:
            return _of_table(table_in(content, name, task))
    lines = list(_lines(text, separator))
    if (header := _best_header(lines, separator, rank)) is None:
        return Rows(name, separator, [], lines, 0)
    _, *below = without_title(lines, lines.index(header), task, name)
    below = [row for row in below if not dialect.repeats(row, header)]
    # Some programs end every row with a separator, but not the header.
    strays = min((row.written - max(header.written, len(row.cells)) for row in below), default=0)
    return Rows(name, separator, header.cells, below, header.written + max(strays, 0))


def _separator(text: str, rank: RankHeader) -> str:
    """The mark that gives the best header, or else the most common one."""

    def fit(mark: str) -> tuple[int, int, int]:
        header = _best_header(_lines(text, mark), mark, rank)
        count = (
            0 if mark == dialect.SPACES else text.count("|" if mark == dialect.MARKDOWN else mark)
        )
        return (rank(header, mark), header.written, count) if header else (0, 0, count)

    return max(
        [",", *(dialect.dialect_of(mark, text) for mark in "|\t;" if mark in text), dialect.SPACES],
        key=fit,
    )


def _best_header(
    lines: Iterable[dialect.Line], separator: str, rank: RankHeader
) -> dialect.Line | None:
    """The first line of the highest rank. Among equals, more cells win."""
    headers = [line for line in islice(lines, MOST_TITLE_LINES) if rank(line, separator)]
    return max(headers, key=lambda line: (rank(line, separator), len(line.cells)), default=None)


def _too_large(source: str) -> UserError:
    limits = f"{MOST_ROWS:,} rows and {MOST_BYTES:,} bytes"
    return UserError(f"a table of students can have at most {limits}.", source)


def _text_of(blocks: Iterable[TextBlock], source: str) -> str:
    text = ""
    for block in blocks:
        text += block.text()
        if len(text) > MOST_BYTES or len(re.findall(r"\w.*", text)) > MOST_ROWS:
            raise _too_large(source)
    if "\0" in text:  # the mark of UTF-16
        raise not_utf8(source, 1 + text.count("\n", 0, text.index("\0")))
    return text


def _lines(text: str, separator: str) -> Iterator[dialect.Line]:
    """Every row. A cell runs over several lines only if every quote of its row is in its place."""
    number, mark = 1, re.escape("|" if separator == dialect.MARKDOWN else separator)
    cell = rf'(?: *"[^"]*(?:""[^"]*)*" *|[^"{mark}\n]*)'
    for record in map(itemgetter(0), re.finditer(rf"# .*\n|{cell}(?:{mark}{cell})*\n|.*\n", text)):
        if record.strip() and not record.startswith("# "):
            for line in dialect.split_lines(record, separator, number):
                yield line._replace(text=record.strip())
        number += record.count("\n")


def _of_table(table: Table) -> Rows:
    """The rows of a format that names its columns itself."""
    rows: list[dialect.Line] = []
    for chunk in table.chunks(Wanted(categories=table.columns)):
        cells = zip(*(column.cells() for column in chunk.categories), strict=True)
        numbered = enumerate(cells, len(rows) + 1)
        rows += [dialect.Line(number, list(row), len(row)) for number, row in numbered if any(row)]
        if len(rows) > MOST_ROWS:
            raise _too_large(table.source)
    header = [name or "" for name in table.names] if table.has_names else []
    return Rows(table.source, "", header, rows, len(table.columns))
