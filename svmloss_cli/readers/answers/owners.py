"""Whose answer a row is: an address or a student number decides, and else the name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from svmloss_cli.errors import counted, quote, suggestion
from svmloss_cli.notes import Notes
from svmloss_cli.readers.answers.rows import Rows
from svmloss_cli.readers.answers.students import Student, id_key, listed, name_key
from svmloss_cli.readers.text.dialect import Line

MOST_STRANGERS_TOLD = 10


def _sorted_words(name: str) -> str:
    """A key that is equal for `O'Neil, Mary` and `Mary O'Neil`, with any kind of apostrophe."""
    words = (re.sub(r"\W", "", name_key(word)) for word in re.split(r"[\s,]+", name))
    return " ".join(sorted(filter(None, words)))


class _RosterIndex:
    """Finds the student of the roster that a row of answers belongs to."""

    def __init__(self, roster: Iterable[Student]) -> None:
        self._by_id, self._by_name, self._by_words = (
            defaultdict[str, set[Student]](set) for _ in range(3)
        )
        for student in roster:
            self._by_name[student.name].add(student)
            self._by_words[_sorted_words(student.name)].add(student)
            for key in (*student.ids, id_key(student.name)):  # a name may be an id too
                self._by_id[key].add(student)

    def with_id_of(self, row: Student) -> set[Student]:
        return {student for key in row.ids for student in self._by_id[key]}

    def with_name_of(self, row: Student) -> set[Student]:
        """Those whose name is spelled most like the row's."""
        words = _sorted_words(row.name)
        alike = self._by_words[words] if words else set()
        return self._by_name[row.name] or self._by_id[id_key(row.name)] or alike

    def candidates(self, row: Student) -> set[Student]:
        """The ids decide. Where they leave a choice, or fit nobody, the name does."""
        by_id, by_name = self.with_id_of(row), self.with_name_of(row)
        return (by_id & by_name) or by_id or by_name


def as_a_roster(given: Sequence[Student]) -> list[Student]:
    """Everyone who answered. Two of one name are one student, unless their ids all differ."""
    found, ids_by_name = [], dict[str, set[str]]()
    for student in given:
        known = ids_by_name.get(student.name)
        if known is None or (known and student.ids and known.isdisjoint(student.ids)):
            found.append(student)
            ids_by_name.setdefault(student.name, set()).update(student.ids)
    return found


def whose(
    given: Sequence[tuple[Student, Line]], roster: Sequence[Student], rows: Rows, notes: Notes
) -> tuple[dict[Student, list[Line]], dict[Student, Line]]:
    """The rows that are surely a student's own, and for some a row that fits others too."""
    index = _RosterIndex(roster)
    own_rows, shared_rows = defaultdict[Student, list[Line]](list), dict[Student, Line]()
    fits = [(student, row, index.candidates(student)) for student, row in given]
    known_by_id = {own for student, _, found in fits if index.with_id_of(student) for own in found}
    strangers, renamed = [], []
    for student, row, found in fits:
        place, name = rows.place(row), quote(student.name)
        if not found:
            strangers.append(student.name or min(student.ids))
        elif student.ids and not index.with_id_of(student) and found <= known_by_id:
            notes.warn(
                f"{place}: this row is not marked. Its address or number is not in the roster, "
                f"and {name} has another row with the right one."
            )
        elif len(found) > 1:
            shared_rows |= dict.fromkeys(found, row)
            notes.warn(
                f"{place}: {name} fits {len(found)} students, so this row is not marked. Give "
                'it and the roster an "email" or a "student id".'
            )
        else:
            [own] = found
            own_rows[own].append(row)
            if name_key(student.name) == name_key(own.name):
                continue
            if (namesakes := index.with_name_of(student)) and own not in namesakes:
                notes.warn(
                    f"{place}: the name is {name}, but the address or number is that of "
                    f"{quote(own.name)}. The row counts for {quote(own.name)}."
                )
            elif not (namesakes and index.with_id_of(student)):
                renamed.append(f"{name} as {quote(own.name)}")
    if renamed:
        took = ", ".join(renamed[:5]) + (" and others" if len(renamed) > 5 else "")
        notes.note(f"{rows.source}: by the id or the words of the name, took {took}.")
    waiting = sorted({student.name for student in roster if student not in own_rows})
    _warn_of_strangers(list(dict.fromkeys(strangers)), waiting, rows.source, notes)
    return own_rows, shared_rows


def _warn_of_strangers(
    strangers: Sequence[str], waiting: Sequence[str], source: str, notes: Notes
) -> None:
    for name in strangers[:MOST_STRANGERS_TOLD]:
        near = suggestion(name, waiting)
        notes.warn(f"{source}: {quote(name)} is not in the roster, and is not marked.{near}")
    if others := strangers[MOST_STRANGERS_TOLD:]:
        notes.warn(
            f"{source}: the same holds for {counted(len(others), 'other name')}: {listed(others)}."
        )
