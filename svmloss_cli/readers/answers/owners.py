"""Whose answer a row is: an address or a student number decides, and else the name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from svmloss_cli.messages import Notes, counted, quote, suggestion
from svmloss_cli.readers.answers.rows import Rows
from svmloss_cli.readers.answers.students import Student, id_key, listed
from svmloss_cli.readers.text.dialect import Line

MOST_TOLD = 10  # rows without an owner


def _sorted_words(name: str) -> str:
    """A key that is equal for `O'Neil, Zoë-Ann` and `Zoe Ann O'Neil`."""
    words = re.split(r"[\s,-]+", unicodedata.normalize("NFKD", name.casefold()))
    return " ".join(sorted(filter(None, (re.sub(r"\W", "", word) for word in words))))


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
        logins = {key.partition("@")[0] for key in row.ids}  # Canvas knows only those
        found = ({own for key in keys for own in self._by_id[key]} for keys in (row.ids, logins))
        return next(filter(None, found), set())

    def resembling(self, row: Student) -> set[Student]:
        """Those whose name or id the row may have misspelled."""
        pairs = [(_sorted_words(row.name[:100]), self._by_words, 0.7)]
        pairs += [(key[:100], self._by_id, 0.85) for key in row.ids]
        near = (known[n] for key, known, at in pairs for n in get_close_matches(key, known, 3, at))
        return set[Student]().union(*near)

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


class Owners:
    """Sorts the rows of answers by student, and warns of each row that leaves a doubt."""

    def __init__(self, index: StudentIndex, rows: Rows, notes: Notes) -> None:
        self._index, self._rows, self._notes = index, rows, notes
        self.own_rows = defaultdict[Student, list[Line]](list)
        self.shared_rows: dict[Student, Line] = {}
        """For some students, a row that fits others too."""
        self.in_doubt: set[Student] = set()
        """Those who may have an answer that does not count for them."""
        self._strangers: list[Student] = []
        self._unsure: list[Student] = []
        """The rows that may be anyone's."""

    def add(self, given: Sequence[tuple[Student, Line]], has_nameless_rows: bool) -> None:
        index, source = self._index, self._rows.source
        claimed = {own for by, _ in given if index.with_id_of(by) for own in index.candidates(by)}
        for student, row in given:
            self._add(student, row, claimed)
        waiting, unsure = set(index.students) - self.own_rows.keys(), self._unsure + self._strangers
        if unsure or has_nameless_rows:
            self.in_doubt |= waiting
        resembling = map(index.resembling, unsure)  # the row may be their second attempt
        self.in_doubt.update(*[index.students] if len(unsure) > MOST_TOLD else resembling)
        names = list(dict.fromkeys(row.name or min(row.ids) for row in self._strangers))
        for name in names[:MOST_TOLD]:
            near = suggestion(name, sorted(student.name for student in waiting))
            self._notes.warn(f"{source}: {quote(name)} is not in the roster, so not marked.{near}")
        if others := names[MOST_TOLD:]:
            count = counted(len(others), "other name")
            self._notes.warn(f"{source}: the same holds for {count}: {listed(others)}.")

    def _add(self, student: Student, row: Line, claimed: set[Student]) -> None:
        found, has_id = self._index.candidates(student), self._index.with_id_of(student)
        place, name, warn = self._rows.place(row), quote(student.name), self._notes.warn
        if not found:
            self._strangers.append(student)
        elif student.ids and not has_id and found <= claimed:
            self._unsure.append(student)
            warn(
                f"{place}: this row is not marked. Its address or number is not in the roster, "
                f"and {name} has another row with the right one."
            )
        elif len(found) > 1:
            self.in_doubt |= found
            self.shared_rows |= dict.fromkeys(found, row)
            warn(
                f"{place}: {name} fits {len(found)} students, so this row is not marked. Give "
                'it an "email" or a "student id" that the roster has.'
            )
        else:
            [own], namesakes = found, self._index.with_name_of(student)
            self.own_rows[own].append(row)
            if own not in namesakes and re.fullmatch(r"[^\d@]+", student.name):
                self._misnamed(own, student, place, namesakes)

    def _misnamed(self, own: Student, row: Student, place: str, others: set[Student]) -> None:
        fact = f"{place}: the name is {quote(row.name)}, but the address or number is that of"
        fact += f" {quote(own.name)}. The row counts for {quote(own.name)}."
        (self._notes.warn if others else self._notes.note)(fact)  # it may be a nickname
        if others or self._index.resembling(row._replace(ids=frozenset())) != {own}:
            self.in_doubt |= {own, *others}
            self._unsure += [] if others else [row]
