"""Which columns of a table hold the students' names, which rows are students, and who is who."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from svmloss_cli.messages import Notes, listing, quote
from svmloss_cli.readers.answers.rows import Rows
from svmloss_cli.readers.cells import refuse_uncomputed
from svmloss_cli.readers.columns.names import is_total
from svmloss_cli.readers.text.dialect import Line

# Titles as the course platforms and their users write them, the best first.
_OTHER_NAMES = (
    "student", "students", "names", "studentnames", "studentsname", "yourname", "yourfullname",
    "whatisyourname", "whatisyourfullname", "firstandlastname", "participant", "participants",
    "name2",
)  # fmt: skip
_IDS = (
    "studentid", "studentnumber", "studentno", "idnumber", "sisuserid", "sisloginid", "userid",
    "id", "username", "emailaddress", "email",
)  # fmt: skip
_OTHER_IDS = ("sisid", "loginid", "login", "netid", "matriculationnumber", "matrikelnummer")
_NEEDED_FOR_IMPORT = ("integrationid", "rootaccount", "section", "identifier")
_NO_STUDENT = r"(?i)points possible|(overall|group) average|(grand )?totals?[\W\d]*"
_NO_ID = ("", "-", "anonymous")  # the last is Microsoft Forms' word


class Student(NamedTuple):
    name: str
    ids: frozenset[str] = frozenset()
    """Student numbers and email addresses, as `id_key` spells them."""
    row: int = 0
    """The row's number if there is no id, so that two people of one name stay two."""


def listed(names: Iterable[str]) -> str:
    """The names in quotes, since a name may hold a comma."""
    return listing(list(map(quote, names)))


def _own_titles(rows: Rows) -> list[str]:
    """The header without Microsoft Forms' `ID`, which numbers the responses."""
    keys = list(map(_title_key, rows.header))
    is_forms = keys[:3] == ["id", "starttime", "completiontime"]
    return ["", *rows.header[1:]] if is_forms else list(rows.header)


def id_columns(rows: Rows) -> list[int]:
    """The columns of student numbers and email addresses."""
    keys = [re.sub("^(whatis)?your", "", _title_key(title)) for title in _own_titles(rows)]
    found = [column for column, key in enumerate(keys) if key in _IDS + _OTHER_IDS]
    if "id" in keys and {"0", "1"} & set(rows.column(keys.index("id"))):
        found.remove(keys.index("id"))  # it may just number the rows

    def has_addresses(column: int) -> bool:
        cells = [cell for cell in rows.column(column) if cell]
        return bool(cells) and all(re.fullmatch(r"[^@\s]+@[^@\s]+", cell) for cell in cells)

    if any(map(has_addresses, found)):
        return found
    return found + list(islice(filter(has_addresses, range(rows.widest)), 1))


def identifying_columns(rows: Rows) -> set[int]:
    """The columns by which a course platform knows a student. Canvas needs its `Section` too."""
    titles = (*_IDS, *_NEEDED_FOR_IMPORT, "firstname", "lastname", "surname")
    known = (column for column, title in enumerate(rows.header) if _title_key(title) in titles)
    return {*known, *usual_columns(rows.header), *id_columns(rows)}


def is_canvas(rows: Rows) -> bool:
    return all(titled(rows.header, title) for title in ("id", "section"))


def name_key(name: str) -> str:
    """A key that is equal for two spellings that differ only in letter case or spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def id_key(cell: str) -> str:
    """A key like `name_key`, which is also equal for 0071, 71 and 71.0, as spreadsheets need."""
    number = re.fullmatch(r"(\d{1,30})(\.0+)?", cell)
    return str(int(number[1])) if number else name_key(cell)


def _title_key(title: str) -> str:
    return re.sub(r"[\W_]", "", name_key(title))


def titled(header: Sequence[str], *titles: str) -> list[int]:
    """The column with the first of these titles that is there, if any. Punctuation is ignored."""
    own = list(map(_title_key, header))
    return [own.index(title) for title in map(_title_key, titles) if title and title in own][:1]


def has_cells(columns: Sequence[int], rows: Rows) -> bool:
    return any(cell not in _NO_ID for column in columns for cell in rows.column(column))


def filled(find: Callable[[Sequence[str]], list[int]], rows: Rows) -> list[int]:
    """What `find` finds in the header, passing over columns that are empty if others are not."""
    header = _own_titles(rows)
    while columns := find(header):
        if has_cells(columns, rows):
            return columns
        header = ["" if column in columns else title for column, title in enumerate(header)]
    return find(rows.header)


def name_columns(header: Sequence[str]) -> list[int]:
    """The whole name, or the given name and the family name.

    A name decides its student's problem, so what this finds in a header must never change.
    """
    given = titled(header, "firstname", "givenname")
    family = titled(header, "lastname", "familyname", "surname")
    if whole := titled(header, "fullname", "studentname"):
        return whole
    if given and family:
        return given + family
    name = titled(header, "name")  # beside only one of those, it is the other
    return given + name + family if name else []


def usual_columns(header: Sequence[str]) -> list[int]:
    """The name columns or, failing those, a column with another usual title for names or ids."""
    return name_columns(header) or titled(header, *_OTHER_NAMES, *_IDS)


def chosen_columns(header: Sequence[str], wanted: str | None) -> list[int]:
    """The column with this title or, for titles with commas between them, each of those."""
    if wanted and not unless_number(wanted):  # 10 is not Canvas's title 1.0
        header = [title if title.isdecimal() else "" for title in header]
    found = [titled(header, title) for title in (wanted or "").split(",")]
    return titled(header, wanted or "") or ([column for [column] in found] if all(found) else [])


def unless_number(wanted: str | None) -> str | None:
    """The title that was asked for, but not a number, which an id or an answer may equal."""
    return None if re.fullmatch(r"[\d, ]*", wanted or "") else wanted


def numbered_columns(wanted: str | None, width: int) -> list[int]:
    """The columns with these numbers, from 1, if they are numbers and the table is as wide."""
    columns = {str(column + 1): column for column in range(width)}
    numbers = [number.strip() for number in (wanted or "").split(",")]
    return [columns[number] for number in numbers] if set(numbers) <= set(columns) else []


def name_in(row: Line, columns: Sequence[int]) -> str:
    return " ".join(word for column in columns for word in row.cell(column).split())


def students_in(
    named: Sequence[tuple[str, Line]], rows: Rows, notes: Notes
) -> list[tuple[Student, Line]]:
    """The student of each row, without the rows that a gradebook adds, such as a total."""
    test_names = ["Student, Test"] * (len(rows.header) > 1) + ["Test Student"] * is_canvas(rows)

    def is_added(name: str, row: Line) -> bool:
        """Sum and Mean are names too, unless they stand at the end, beside other cells."""
        is_summary = row.number >= closing and len(row.cells) > 1 and is_total(name)
        is_for_tests = name in test_names or row.cell(0) in test_names
        return is_summary or is_for_tests or bool(re.fullmatch(_NO_STUDENT, name))

    def student(name: str, row: Line) -> Student:
        for cell in (name, *map(row.cell, columns)):
            refuse_uncomputed(cell, rows.place(row))
        ids = frozenset(id_key(row.cell(column)) for column in columns).difference(_NO_ID)
        return Student(name, ids, 0 if ids else row.number)

    ordinary = [
        row for name, row in named if not is_total(name) and not re.fullmatch(_NO_STUDENT, name)
    ]
    closing, columns = ordinary[-1].number if ordinary else 0, id_columns(rows)
    if skipped := [name for name, row in named if is_added(name, row)]:
        notes.note(f"{rows.source}: skipped what names no student: {listed(skipped)}.")
    return [(student(name, row), row) for name, row in named if not is_added(name, row)]
