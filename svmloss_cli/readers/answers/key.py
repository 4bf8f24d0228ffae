"""The answer key that `practice -o key.csv` wrote: it says which problem each student was given."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from svmloss_cli.messages import Notes, UserError
from svmloss_cli.readers.answers import students
from svmloss_cli.readers.answers.owners import StudentIndex
from svmloss_cli.readers.answers.rows import read_rows
from svmloss_cli.readers.answers.students import Student, listed
from svmloss_cli.readers.options import Task

TITLES = ("name", "seed", "answer")
DECIMALS = "decimals"


class Given(NamedTuple):
    """A row of the key."""

    student: Student
    seed: str
    answer: str
    decimals: str
    is_sure: bool = True
    """False if the name is the student's, but no address or number is."""


def read_key(path: str, task: Task) -> list[Given]:
    rows = read_rows(path, task, lambda row, _: tuple(map(str.lower, row.cells[:3])) == TITLES)
    if not rows.header or not rows.below:
        problem = "this is no answer key. Give the file that --roster and -o key.csv wrote."
        raise UserError(problem, rows.source)
    named = [(re.sub(r"^'(?=[-+=@])", "", row.cell(0)), row) for row in rows.below]
    found = students.students_in(named, rows, task.notes)
    [decimals] = students.titled(rows.header, DECIMALS) or [rows.widest]
    return [Given(own, row.cell(1), row.cell(2), row.cell(decimals)) for own, row in found]


def given_to(roster: Sequence[Student], key: Sequence[Given], notes: Notes) -> dict[Student, Given]:
    """The row of the key for each student who surely has one."""
    by_student = {row.student: row for row in key}
    index, found = StudentIndex(by_student, {}), {}
    claimed = {own for student in roster for own in index.with_id_of(student)}
    for student in roster:
        by_id, by_name = index.with_id_of(student), index.with_name_of(student)
        is_mixed_up = by_id and by_name and not by_id & by_name  # as after sorting some columns
        rows = [by_student[own] for own in index.candidates(student) if by_id or own not in claimed]
        if len({row.seed for row in rows}) == 1 and not is_mixed_up:
            is_sure = bool(by_id or not student.ids or not rows[0].student.ids)
            earlier = student if rows[1:] else rows[0].student
            found[student] = rows[0]._replace(student=earlier, is_sure=is_sure)
    if others := [student.name for student in roster if student not in found]:
        notes.warn(f"the key has no problem for {listed(others)}, so they get no mark.")
    return found
