"""The names of a class, for `practice --roster`."""

import csv
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from svmloss_cli.messages import Notes, UserError, counted, quote
from svmloss_cli.readers.answers import students
from svmloss_cli.readers.answers.rows import Rows, read_rows
from svmloss_cli.readers.answers.students import Student, listed
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.text.dialect import SPACES, Line

MOST_NAMES = 5000
_NO_NAME = r"(?i)[@\d]|\b(e-?mail|id)\b"


class Roster(NamedTuple):
    table: Rows
    name_columns: Sequence[int]
    rows: Mapping[Student, Line]

    def title(self, column: int) -> str:
        usual = "name" if column in self.name_columns else "email"
        return self.table.header[column] if column < len(self.table.header) else usual


def read_roster(
    path: str, task: Task, name_column: str | None, must_have_it: bool = True
) -> Roster:
    """The students, in order. Without a header, every line is one."""
    title = students.unless_number(name_column)

    def rank_header(row: Line, separator: str) -> int:
        if separator == SPACES:  # names have spaces in them
            return 0
        if students.chosen_columns(row.cells, title):
            return 3
        return 2 if students.name_columns(row.cells) else _has_usual_title(row)

    rows = _with_unknown_header(read_rows(path, task, rank_header))
    columns = students.chosen_columns(rows.header, name_column)
    columns = columns or students.numbered_columns(name_column, rows.widest)
    if name_column and must_have_it and not columns:
        raise no_such_column("--name-column", name_column, rows)
    if (not columns and not rows.header) or len(rows.header) == 1:
        _refuse_other_columns(rows)
        whole = (row._replace(cells=[_whole_line(row, rows.separator)]) for row in rows.below)
        rows, columns = rows._replace(below=list(whole)), [0]
    columns = columns or students.filled(students.usual_columns, rows)
    if not columns:
        raise _several_columns(rows.header, rows.source)
    named = [(name, row) for row in rows.below if (name := students.name_in(row, columns))]
    found = students.students_in(named, rows, task.notes)
    _refuse_long_rows(found, rows)
    _check([student for student, _ in found], rows.source, task.notes)
    return Roster(rows, columns, dict(found))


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
    has = f"; it has {listed(first)}" if first else ""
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
    problem = f'there are several columns ({listed(cells)}), but none is called "name".'
    advice = "Choose the column of names with --name-column, or put a name with commas in quotes."
    return UserError(f"{problem} {advice}", source)


def _refuse_long_rows(found: Sequence[tuple[Student, Line]], rows: Rows) -> None:
    for student, row in found if rows.header and rows.separator == "," else ():
        if len(row.cells) > rows.width:
            raise split_name(student.name, row, rows)


def split_name(name: str, row: Line, rows: Rows) -> UserError:
    """The error for a row in which a comma may have cut the name in two."""
    problem = (
        f"this row has more cells than the header, so {quote(name)} may not be the whole name."
    )
    return UserError(f"{problem} Put a cell that holds a comma in quotes.", rows.place(row))


def _check(found: Sequence[Student], source: str, notes: Notes) -> None:
    names = [student.name for student in found]
    if not 0 < len(names) <= MOST_NAMES:
        problem = f"a roster needs 1 to {MOST_NAMES:,} names, but this has {len(names):,}."
        raise UserError(problem, source)
    notes.note(f"{source}: read {counted(len(names), 'name')}: {listed(names)}.")
    if repeated := {name: times for name, times in Counter(names).items() if times > 1}:
        are_told_apart = len(set(found)) == len(found) and all(
            student.ids for student in found if student.name in repeated
        )
        tell = notes.note if are_told_apart else notes.warn
        tell(f"people with the same name get the same problem: {listed(repeated)}.")
