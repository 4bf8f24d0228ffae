"""The file that a course platform imports. A mark is written only where it is certain."""

import re
from collections.abc import Mapping

from svmloss_cli.messages import Notes, UserError, counted, quote
from svmloss_cli.practice.marks import StudentMark
from svmloss_cli.readers.answers.roster import Roster
from svmloss_cli.readers.answers.students import Student, identifying_columns, is_canvas, listed
from svmloss_cli.readers.answers.typed import is_empty
from svmloss_cli.readers.cells import is_number, to_number
from svmloss_cli.render.numbers import for_programs

POINTS_POSSIBLE = "Points Possible"
# Canvas takes a column with such a title for one of its own.
_DROPPED = (
    r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)"
    r"|^(Student|(Last|First)Name|(SIS User |SIS Login |Integration )?ID|Section|Root Account)$"
)


def check_title(roster: Roster, seed: str) -> None:
    if is_canvas(roster.table) and re.search(_DROPPED, seed):
        problem = f"Canvas would not import a column with the title {quote(seed)}."
        raise UserError(f"{problem} Choose another seed.", "--seed")


class Gradebook:
    def __init__(self, roster: Roster, seed: str, points: float | None) -> None:
        """The assignment is named like the seed. The roster may have it already."""
        check_title(roster, seed)
        self._roster, table = roster, roster.table
        self._kept = sorted({*roster.name_columns, *identifying_columns(table)})
        # As Canvas and Moodle write it: `hw1 (4711)`, `Quiz: hw1 (Real)`.
        name = re.escape(" ".join(seed.split()))
        title = rf"(?i)(\w+: )?{name}( \((\d+|Real|Percentage|Letter)\))?"
        found = [c for c, own in enumerate(table.header) if re.fullmatch(title, own)]
        if len(found := [column for column in found if column not in self._kept]) > 1:
            raise UserError(f"several columns are named {quote(seed)}. Keep one.", table.source)
        self._title = table.header[found[0]] if found else seed
        self._column = found[0] if found else table.widest
        self._possible = [r.cell(self._column) for r in table.below if r.cell(0) == POINTS_POSSIBLE]
        self._full = self._full_points(points, exists=bool(found))

    def _full_points(self, given: float | None, exists: bool) -> float:
        possible = next(map(to_number, filter(is_number, self._possible)), given)
        if exists and (possible == 0 or self._title.endswith(("(Percentage)", "(Letter)"))):
            problem = f"{quote(self._title)} is not given in points."
            raise UserError(f"{problem} Change that, and export the roster again.", self._source)
        if possible is None and exists:
            problem = f"it has {quote(self._title)} already, but not what that is worth."
            raise UserError(f"{problem} Give the full points with --points.", self._source)
        if given not in (None, possible):
            problem = f"{quote(self._title)} is worth {possible:g} there. Leave out --points."
            raise UserError(problem, self._source)
        return 1 if possible is None else possible

    @property
    def _source(self) -> str:
        return self._roster.table.source

    def rows(self, marks: Mapping[Student, StudentMark], notes: Notes) -> list[list[str]]:
        full, roster = for_programs(self._full), self._roster
        rows = [[*map(roster.title, self._kept), self._title]]
        rows += [[POINTS_POSSIBLE, *[""] * (len(self._kept) - 1), full] for _ in self._possible[:1]]
        changed, left = [], []
        for student, row in roster.rows.items():
            before = "" if is_empty(cell := row.cell(self._column)) else cell
            points = self._points(marks.get(student), before)
            after = before if points is None else for_programs(points)
            rows.append([*map(row.cell, self._kept), after])
            if points is None and before != "EX":
                left.append(student.name)
            elif points is not None and is_number(before) and to_number(before) != points:
                changed.append(student.name)
        if changed:
            count = counted(len(changed), "mark")
            notes.note(f"{count} in {quote(self._title)} will change: {listed(changed)}.")
        if self._column == roster.table.widest and roster.table.header[1:]:
            notes.note(f"the roster has no assignment {quote(self._title)}, so the column is new.")
        if names := ", ".join(map(quote, left)):
            notes.note(f"the gradebook has no new mark for {names}. Look at their rows yourself.")
        return rows

    def _points(self, mark: StudentMark | None, before: str) -> float | None:
        """None leaves the cell as it was."""
        if mark is None or (before and not is_number(before)):  # such as EX, for excused
            return None
        if mark.result == "right":
            return self._full
        is_zero = mark.result == "wrong" or (mark.result == "missing" and not before)
        return 0 if is_zero and not mark.is_in_doubt else None
