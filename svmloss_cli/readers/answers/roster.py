"""The names of a class, for `practice --roster`."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

from svmloss_cli.errors import UserError, counted, listing, quote
from svmloss_cli.notes import Notes
from svmloss_cli.readers.answers import students
from svmloss_cli.readers.answers.rows import Rows, read_rows
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.text.dialect import SPACES, Line

MOST_NAMES = 5000
_NO_NAME = r"(?i)[@\d]|\b(e-?mail|id)\b"


def read_roster(
    path: str, reading: Reading, name_column: str | None, must_have_it: bool = True
) -> list[students.Student]:
    """The students, in order. Without a header, every line is one."""
    title = students.unless_number(name_column)

    def rank_header(row: Line, separator: str) -> int:
        if separator == SPACES:  # names have spaces in them
            return 0
        if students.chosen_columns(row.cells, title):
            return 3
        return 2 if students.name_columns(row.cells) else _has_usual_title(row)

    rows = _with_unknown_header(read_rows(path, reading, rank_header))
    width = max(len(cells) for cells in [rows.header, *(row.cells for row in rows.below)])
    columns = students.chosen_columns(rows.header, name_column)
    columns = columns or students.numbered_columns(name_column, width)
    if name_column and must_have_it and not columns:
        raise no_such_column("--name-column", name_column, rows)
    is_list = not columns and not rows.header
    if is_list or len(rows.header) == 1:
        _refuse_other_columns(rows)
        named = [(_whole_line(row, rows.separator), row) for row in rows.below]
    else:
        columns = columns or students.usual_columns(rows.header)
        if not columns:
            raise _several_columns(rows.header, rows.source)
        named = [(students.name_in(row, columns), row) for row in rows.below]
    named = students.only_students([pair for pair in named if pair[0]], rows.source, reading.notes)
    if len(rows.header) > 1:
        _warn_of_long_rows(named, rows, reading.notes)
    _check([name for name, _ in named], rows.source, reading.notes)
    return students.with_ids(named, rows.header)


def _with_unknown_header(rows: Rows) -> Rows:
    """A first row is a header if it has a word above a column of numbers or addresses."""
    if rows.header or len(rows.below) < 2 or re.search(r"[@\d]", "".join(rows.below[0].cells)):
        return rows
    first, *below = rows.below
    columns = range(len(first.cells)) if len(first.cells) > 1 else ()
    if any(all(re.search(r"@|^\d+$", row.cell(c)) for row in below) for c in columns):
        return rows._replace(header=first.cells, below=below, width=first.written)
    return rows


def _has_usual_title(row: Line) -> bool:
    """`Student, Test` is a name in the form `Family, Given`, but `Student, ID` is a header."""
    may_be_name = len(row.cells) == 2 and ", " in row.text and not re.search(_NO_NAME, row.text)
    return bool(students.usual_columns(row.cells)) and not may_be_name


def no_such_column(flag: str, wanted: str, rows: Rows) -> UserError:
    """The error for an option that names a column which is not there."""
    first = rows.header or next((row.cells for row in rows.below), ())
    has = f"; it has {listing(first)}" if first else ""
    problem = f"{flag} asks for {quote(wanted)}, but there is no such column{has}."
    return UserError(problem, rows.source)


def _whole_line(row: Line, separator: str) -> str:
    """In a table of one column, the comma in `Family, Given` separates nothing."""
    text = ",".join(row.cells)
    if len(row.cells) > 1 and len(separator) == 1 and row.text:  # with the spaces as written
        line = row.text.replace("\n", " ")
        text = separator.join(next(csv.reader([line], delimiter=separator))).rstrip(separator)
    return " ".join(text.split())


def _refuse_other_columns(rows: Rows) -> None:
    for row in () if rows.header else rows.below:
        is_one_name = len(row.cells) == 2 and rows.separator == ","
        if len(row.cells) > 1 and (not is_one_name or re.search(_NO_NAME, row.text)):
            raise _several_columns(row.cells, rows.source)


def _several_columns(cells: Sequence[str], source: str) -> UserError:
    problem = f'there are several columns ({listing(cells)}), but none is called "name".'
    return UserError(f"{problem} Choose the column of names with --name-column.", source)


def _warn_of_long_rows(named: list[tuple[str, Line]], rows: Rows, notes: Notes) -> None:
    long = [(name, row) for name, row in named if len(row.cells) > len(rows.header)]
    for name, row in long[:1]:
        others = f" So do {counted(len(long) - 1, 'other row')}." if len(long) > 1 else ""
        notes.warn(
            f"{rows.place(row)}: this row has more cells than the header, so {quote(name)} may "
            f"not be the whole name.{others} Put a name with a comma in quotes."
        )


def _check(names: list[str], source: str, notes: Notes) -> None:
    if not 0 < len(names) <= MOST_NAMES:
        problem = f"a roster needs 1 to {MOST_NAMES:,} names, but this has {len(names):,}."
        raise UserError(problem, source)
    notes.note(f"{source}: read {counted(len(names), 'name')}: {listing(list(map(quote, names)))}.")
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        notes.warn(f"people with the same name get the same problem: {listing(repeated)}.")
