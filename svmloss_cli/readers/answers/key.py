"""The answer key that `practice -o key.csv` wrote: it says which problem each student was given."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from svmloss_cli.errors import UserError
from svmloss_cli.notes import Notes
from svmloss_cli.readers.answers import students
from svmloss_cli.readers.answers.owners import StudentIndex
from svmloss_cli.readers.answers.rows import read_rows
from svmloss_cli.readers.answers.students import Student, listed
from svmloss_cli.readers.options import Task

TITLES = ("name", "seed", "answer")


class Given(NamedTuple):
    """A row of the key."""

    student: Student
    seed: str
    answer: str


def read_key(path: str, task: Task) -> list[Given]:
    rows = read_rows(path, task, lambda row, _: tuple(row.cells[:3]) == TITLES)
    if not rows.header or not rows.below:
        problem = "this is no answer key. Give the file that --roster and -o key.csv wrote."
        raise UserError(problem, rows.source)
    named = [(re.sub(r"^'(?=[-+=@])", "", row.cell(0)), row) for row in rows.below]
    found = students.students_in(named, rows, task.notes)
    return [Given(student, row.cell(1), row.cell(2)) for student, row in found]


def given_to(roster: Sequence[Student], key: Sequence[Given], notes: Notes) -> dict[Student, Given]:
    """The row of the key for each student who surely has one."""
    by_student = {row.student: row for row in key}
    index, found = StudentIndex(by_student, {}), {}
    claimed = index.claimed(roster)
    for student in roster:
        taken = set() if index.with_id_of(student) else claimed
        rows = [by_student[own] for own in index.candidates(student) - taken]
        if len({row.seed for row in rows}) == 1:
            found[student] = rows[0] if len(rows) == 1 else rows[0]._replace(student=student)
    if others := [student.name for student in roster if student not in found]:
        notes.warn(f"the key has no problem for {listed(others)}, so they get no mark.")
    return found
