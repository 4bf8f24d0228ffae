"""Which columns of a table hold the students' names, which rows are students, and who is who."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from svmloss_cli.errors import listing, quote
from svmloss_cli.notes import Notes
from svmloss_cli.readers.columns.names import is_total
from svmloss_cli.readers.text.dialect import Line

# Titles as Canvas, Moodle, Google Forms and their users write them, the best first.
_OTHER_NAMES = (
    "student", "students", "names", "studentnames", "studentsname", "yourname", "yourfullname",
    "whatisyourname", "whatisyourfullname", "firstandlastname", "participant", "participants",
)  # fmt: skip
_IDS = (
    "studentid", "studentnumber", "studentno", "idnumber", "sisuserid", "sisloginid", "userid",
    "id", "username", "emailaddress", "email",
)  # fmt: skip
_NO_STUDENT = r"(?i)points possible|(overall|group) average|(grand )?totals?[\W\d]*"


SHORTEST_ID = 4  # 1, 2, 3… may just number the rows


class Student(NamedTuple):
    name: str
    ids: frozenset[str] = frozenset()
    """Student numbers and email addresses, as `name_key` spells them."""


def with_ids(named: Sequence[tuple[str, Line]], header: Sequence[str]) -> list[Student]:
    """The students, each with the ids in their row. A name may be an id too."""
    columns = [column for title in _IDS for column in titled(header, title)]

    def ids_in(cells: Sequence[str]) -> frozenset[str]:
        return frozenset(name_key(cell) for cell in cells if len(cell) >= SHORTEST_ID)

    return [Student(name, ids_in([name, *map(row.cell, columns)])) for name, row in named]


def name_key(name: str) -> str:
    """A key that is equal for two spellings that differ only in letter case or spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def titled(header: Sequence[str], *titles: str) -> list[int]:
    """The column with the first of these titles that is there, if any. Punctuation is ignored."""
    own = [re.sub(r"[\W_]", "", name_key(title)) for title in header]
    wanted = (re.sub(r"[\W_]", "", name_key(title)) for title in titles)
    return [own.index(title) for title in wanted if title and title in own][:1]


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


def only_students(
    named: Sequence[tuple[str, Line]], source: str, notes: Notes
) -> list[tuple[str, Line]]:
    """The named rows without those that a gradebook adds, such as a total."""

    def is_added(name: str, row: Line) -> bool:
        """Sum and Mean are names too, unless they stand at the end, beside other cells."""
        is_summary = row.number >= closing and len(row.cells) > 1 and is_total(name)
        return is_summary or bool(re.fullmatch(_NO_STUDENT, name))

    ordinary = [
        row for name, row in named if not is_total(name) and not re.fullmatch(_NO_STUDENT, name)
    ]
    closing = ordinary[-1].number if ordinary else 0
    if skipped := [quote(name) for name, row in named if is_added(name, row)]:
        notes.note(f"{source}: skipped {listing(skipped)}, which names no student.")
    return [(name, row) for name, row in named if not is_added(name, row)]


def _sorted_words(name: str) -> str:
    """A key that is equal for `O'Neil, Mary` and `Mary O'Neil`, with any kind of apostrophe."""
    words = (re.sub(r"\W", "", name_key(word)) for word in re.split(r"[\s,]+", name))
    return " ".join(sorted(filter(None, words)))


# The surest first. A student may have several keys of one kind.
_KEYS: Sequence[Callable[[Student], Iterable[str]]] = (
    lambda student: [student.name],
    lambda student: [name_key(student.name)],
    lambda student: student.ids,
    lambda student: filter(None, [_sorted_words(student.name)]),
)


class RosterIndex:
    """Finds the student of the roster that a row of answers belongs to."""

    def __init__(self, roster: Sequence[Student]) -> None:
        self._indexes: list[dict[str, set[Student]]] = [{} for _ in _KEYS]
        for keys_of, index in zip(_KEYS, self._indexes, strict=True):
            for student in roster:
                for key in keys_of(student):
                    index.setdefault(key, set()).add(student)

    def candidates(self, student: Student) -> set[Student]:
        """The students that a row may belong to. Each kind of key narrows the choice, if it can."""
        found: set[Student] = set()
        for keys_of, index in zip(_KEYS, self._indexes, strict=True):
            fitting = {own for key in keys_of(student) for own in index.get(key, ())}
            found = (found & fitting or found) if found else fitting
        return found
