"""Whose answer a row is: an address or a student number decides, and else the name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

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


class StudentIndex:
    """Finds the students that a row of another file may be about."""

    def __init__(self, students: Iterable[Student], earlier: Mapping[Student, Student]) -> None:
        """A student is also known by the name and the ids that they had `earlier`."""
        self._by_id, self._by_name, self._by_words = (
            defaultdict[str, set[Student]](set) for _ in range(3)
        )
        self.students = list(students)
        for student in self.students:
            for name, ids, _ in (student, earlier.get(student, student)):
                self._by_name[name].add(student)
                self._by_words[_sorted_words(name)].add(student)
                for key in (*ids, id_key(name)):  # a name may be an id too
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

    def claimed(self, rows: Iterable[Student]) -> set[Student]:
        """Those that an id in one of these rows points to."""
        return {student for row in rows if self.with_id_of(row) for student in self.candidates(row)}


def as_a_roster(given: Sequence[Student]) -> list[Student]:
    """Everyone who answered. Two of one name are one student, unless their ids all differ."""
    found, ids_by_name = [], dict[str, set[str]]()
    for student in given:
        known = ids_by_name.get(student.name)
        if known is None or (known and student.ids and known.isdisjoint(student.ids)):
            found.append(student)
            ids_by_name.setdefault(student.name, set()).update(student.ids)
    return found


class Owners:
    """Sorts the rows of answers by student, and warns of each row that leaves a doubt."""

    def __init__(self, index: StudentIndex, rows: Rows, notes: Notes) -> None:
        self._index, self._rows, self._notes = index, rows, notes
        self.own_rows = defaultdict[Student, list[Line]](list)
        self.shared_rows: dict[Student, Line] = {}
        """For some students, a row that fits others too."""
        self.in_doubt: set[Student] = set()
        """Those who may have an answer that does not count for them."""
        self._strangers: list[str] = []
        self._renamed: list[str] = []

    def add(self, given: Sequence[tuple[Student, Line]]) -> None:
        claimed = self._index.claimed(student for student, _ in given)
        for student, row in given:
            self._add(student, row, claimed)
        if self._renamed:
            took = ", ".join(self._renamed[:5]) + " and others" * (len(self._renamed) > 5)
            self._notes.note(f"{self._rows.source}: by the id or the name's words, took {took}.")
        self._tell_of_strangers(list(dict.fromkeys(self._strangers)))

    def doubt_the_waiting(self) -> None:
        """A row without an owner may be that of anyone who has no row."""
        self.in_doubt.update(set(self._index.students) - self.own_rows.keys())

    def _add(self, student: Student, row: Line, claimed: set[Student]) -> None:
        found, has_id = self._index.candidates(student), self._index.with_id_of(student)
        place, name, warn = self._rows.place(row), quote(student.name), self._notes.warn
        if not found:
            self._strangers.append(student.name or min(student.ids))
        elif student.ids and not has_id and found <= claimed:
            self.in_doubt |= found
            self._strangers.append("")
            warn(
                f"{place}: this row is not marked. Its address or number is not in the roster, "
                f"and {name} has another row with the right one."
            )
        elif len(found) > 1:
            self.in_doubt |= found
            self.shared_rows |= dict.fromkeys(found, row)
            warn(
                f"{place}: {name} fits {len(found)} students, so this row is not marked. Give "
                'it and the roster an "email" or a "student id".'
            )
        else:
            [own], namesakes = found, self._index.with_name_of(student)
            self.own_rows[own].append(row)
            if namesakes and own not in namesakes:
                self.in_doubt |= {own, *namesakes}
                warn(
                    f"{place}: the name is {name}, but the address or number is that of "
                    f"{quote(own.name)}. The row counts for {quote(own.name)}."
                )
            elif name_key(student.name) != name_key(own.name) and not (namesakes and has_id):
                self._renamed.append(f"{name} as {quote(own.name)}")

    def _tell_of_strangers(self, strangers: list[str]) -> None:
        source, everyone = self._rows.source, self._index.students
        if strangers:
            self.doubt_the_waiting()
        strangers, names = list(filter(None, strangers)), {own.name.casefold() for own in everyone}
        waiting = sorted({student.name for student in everyone if student not in self.own_rows})
        for name in strangers[:MOST_STRANGERS_TOLD]:
            near = suggestion(name, waiting)
            self._notes.warn(
                f"{source}: {quote(name)} is not in the roster, and is not marked.{near}"
            )
            alike = get_close_matches(name.casefold()[:100], names)  # it may be a second attempt
            self.in_doubt.update(own for own in everyone if own.name.casefold() in alike)
        if others := strangers[MOST_STRANGERS_TOLD:]:
            self.in_doubt.update(everyone)
            count = counted(len(others), "other name")
            self._notes.warn(f"{source}: the same holds for {count}: {listed(others)}.")
