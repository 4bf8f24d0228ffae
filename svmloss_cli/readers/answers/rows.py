"""A small table about people, as rows of text. A damaged row does not affect the others."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import NamedTuple

from svmloss_cli.errors import UserError
from svmloss_cli.readers.layouts.find import parsed, table_in
from svmloss_cli.readers.layouts.header import find_header
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.purpose import Purpose
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table, Wanted
from svmloss_cli.readers.text.dialect import MARKDOWN, Line, RankHeader, split_lines
from svmloss_cli.readers.text.rows import TextRows

MOST_BYTES, MOST_ROWS = 5_000_000, 50_000
STUDENTS = Purpose("names", "names", (), values_are_text=True)


class Rows(NamedTuple):
    source: str
    separator: str
    header: Sequence[str]
    """Empty if none was found."""
    below: Sequence[Line]
    width: int
    """How many cells a row should have, with the empty ones at its end."""

    @property
    def widest(self) -> int:
        return max(map(len, [self.header, *(row.cells for row in self.below)]))

    def column(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.below]

    def place(self, row: Line) -> str:
        return f"{self.source}, {'line' if row.text else 'row'} {row.number}"


def read_rows(path: str, task: Task, rank_header: RankHeader) -> Rows:
    task = task._replace(purpose=STUDENTS)
    with closing(Source(path)) as source:
        content = parsed(source, task, rank_header)
        if not isinstance(content, TextRows):
            return _of_table(table_in(content, source.name, task))
        content = content._replace(head=list(_lines(content)))
    found, below = find_header(content, task, rank_header)
    header = found or Line(0, [], 0)
    # Some programs end every row with a separator, but not the header.
    strays = min((row.written - max(header.written, len(row.cells)) for row in below), default=0)
    width = header.written + max(strays, 0)
    return Rows(content.source, content.separator, header.cells, below, width)


def _too_large(source: str) -> UserError:
    limits = f"{MOST_ROWS:,} rows and {MOST_BYTES:,} bytes"
    return UserError(f"a table of students can have at most {limits}.", source)


def _lines(content: TextRows) -> Iterator[Line]:
    """Every row. A cell runs over several lines only if every quote of its row is in its place."""
    number, text = content.head[0].number if content.head else 1, ""
    for block in chain([content.opening.from_line(number)], content.rest):
        text += block.text()
        if len(text) > MOST_BYTES or len(re.findall(r"\w.*", text)) > MOST_ROWS:
            raise _too_large(content.source)
    mark = re.escape("|" if content.separator == MARKDOWN else content.separator)
    cell = rf'(?: *"[^"]*(?:""[^"]*)*" *|[^"{mark}\n]*)'
    for record in re.findall(rf"{cell}(?:{mark}{cell})*\n|.*\n", text):
        if not record.startswith("# "):
            for line in split_lines(record, content.separator, number):
                yield line._replace(text=record.strip())
        number += record.count("\n")


def _of_table(table: Table) -> Rows:
    """The rows of a format that names its columns itself."""
    rows: list[Line] = []
    for chunk in table.chunks(Wanted(categories=table.columns)):
        cells = zip(*(column.cells() for column in chunk.categories), strict=True)
        numbered = enumerate(cells, len(rows) + 1)
        rows += [Line(number, list(row), len(row)) for number, row in numbered if any(row)]
        if len(rows) > MOST_ROWS:
            raise _too_large(table.source)
    header = [name or "" for name in table.names] if table.has_names else []
    return Rows(table.source, "", header, rows, len(table.columns))
