"""A small table about people, as rows of text. A damaged row does not affect the others."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import NamedTuple

from svmloss_cli.errors import UserError
from svmloss_cli.readers.layouts import parsed, table_in
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.purpose import Purpose
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table, Wanted
from svmloss_cli.readers.text.dialect import MARKDOWN, SPACES, split_lines, split_off_sep_line
from svmloss_cli.readers.text.rows import TextRows

MOST_BYTES, MOST_ROWS = 5_000_000, 50_000
MOST_TITLE_LINES = 10
STUDENTS = Purpose("names", "names", (), values_are_text=True)

HeaderTest = Callable[["Row"], object]


class Row(NamedTuple):
    number: int
    cells: Sequence[str]
    """Without the empty ones at its end."""
    text: str = ""
    """As it was written."""
    empty_at_end: int = 0

    @property
    def width(self) -> int:
        """How many cells were written."""
        return len(self.cells) + self.empty_at_end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Rows(NamedTuple):
    source: str
    separator: str
    header: Sequence[str]
    """Empty if none was found."""
    below: Sequence[Row]
    width: int
    """How many cells a row should have, with the empty ones at its end."""

    def place(self, row: Row) -> str:
        return f"{self.source}, {'line' if row.text else 'row'} {row.number}"


def read_rows(
    path: str, reading: Reading, header_tests: Sequence[HeaderTest], spaces_separate: bool = False
) -> Rows:
    """The rows below the header: the first row that passes a test, taking the tests in order.

    Names and answers need not look like numbers, so here the header also shows the separator.
    Spaces are tried last, and only if that is asked for, since names have them too.
    """
    reading = reading._replace(purpose=STUDENTS)
    with closing(Source(path)) as source:
        content = parsed(source, reading)
        if not isinstance(content, TextRows):
            return _of_table(table_in(content, source.name, reading))
        declared, text = split_off_sep_line(_whole_text(content))
    usual = [declared] if declared else sorted(",;\t", key=text.count, reverse=True)
    bars = [mark for mark in ("|", MARKDOWN) if mark == content.separator]
    found = _find_header(text, [*usual, *bars], header_tests)
    if not found and spaces_separate:
        found = _find_header(text, [SPACES], header_tests[:1])
    separator, header = found or (MARKDOWN if MARKDOWN in bars else usual[0], Row(0, ()))
    rows = list(_rows(text, separator))
    if titles := [row.number for row in rows if row.number < header.number]:
        span = " to ".join(map(str, sorted({titles[0], titles[-1]})))
        reading.notes.note(f"{content.source}: skipped line {span} as a title.")
    below = [row for row in rows if row.number > header.number and row.cells != header.cells]
    # Some programs end every row with a separator, but not the header.
    strays = min((min(row.width - header.width, row.empty_at_end) for row in below), default=0)
    return Rows(content.source, separator, header.cells, below, header.width + max(strays, 0))


def _find_header(
    text: str, separators: Sequence[str], tests: Sequence[HeaderTest]
) -> tuple[str, Row] | None:
    """The separator and the header. Of several that pass a test, the one with the most cells."""
    first = [
        (mark, row) for mark in separators for row in islice(_rows(text, mark), MOST_TITLE_LINES)
    ]
    for test in tests:
        if passing := [(mark, row) for mark, row in first if test(row)]:
            return max(passing, key=lambda found: len(found[1].cells))
    return None


def _too_large(source: str) -> UserError:
    limits = f"{MOST_ROWS:,} rows and {MOST_BYTES:,} bytes"
    return UserError(f"a table of students can have at most {limits}.", source)


def _whole_text(content: TextRows) -> str:
    """With a blank line for each that the format has skipped, so that lines keep their numbers."""
    text = "\n" * (content.opening.first_line - 1)
    for block in chain([content.opening], content.rest):
        text += block.text()
        if len(text) > MOST_BYTES or len(re.findall(r"\w.*", text)) > MOST_ROWS:
            raise _too_large(content.source)
    return text


def _rows(text: str, separator: str) -> Iterator[Row]:
    """A cell runs over several lines only if every quote of its row is in its place."""
    mark = re.escape("|" if separator == MARKDOWN else separator)
    cell = rf'(?: *"[^"]*(?:""[^"]*)*" *|[^"{mark}\n]*)'
    number = 1
    for record in re.findall(rf"{cell}(?:{mark}{cell})*\n|.*\n", text):
        if not record.startswith("# "):
            for _, cells, written in split_lines(record, separator):
                yield Row(number, cells, record.strip(), written - len(cells))
        number += record.count("\n")


def _of_table(table: Table) -> Rows:
    """For a format that names its columns itself."""
    rows: list[Row] = []
    for chunk in table.chunks(Wanted(categories=table.columns)):
        cells = zip(*(column.cells() for column in chunk.categories), strict=True)
        rows += [Row(number, row) for number, row in enumerate(cells, len(rows) + 1) if any(row)]
        if len(rows) > MOST_ROWS:
            raise _too_large(table.source)
    header = [name or "" for name in table.names] if table.has_names else []
    return Rows(table.source, "", header, rows, len(table.columns))
