"""A class's answers, for `practice --answers`."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from svmloss_cli.errors import UserError, counted, listing, quote, suggestion
from svmloss_cli.notes import Notes
from svmloss_cli.readers.answers import students
from svmloss_cli.readers.answers.roster import MOST_NAMES, no_such_column
from svmloss_cli.readers.answers.rows import Rows, read_rows
from svmloss_cli.readers.answers.students import RosterIndex, Student
from svmloss_cli.readers.answers.typed import is_empty
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.text.dialect import SPACES, Line

# The last is Moodle's, for a quiz with one question.
_ANSWER_TITLES = ("answer", "answers", "youranswer", "response", "response1")
MOST_STRANGERS_TOLD = 10


class AnswerColumns(NamedTuple):
    """The columns that the user chose with --name-column and --answer-column."""

    name: str | None
    answer: str | None

    def of_answer(self, header: Sequence[str]) -> list[int]:
        if self.answer:
            return students.chosen_columns(header, self.answer)
        one = students.titled(header, *_ANSWER_TITLES)
        return one or students.chosen_columns(header, "w1,w2,b")

    def of_name(self, header: Sequence[str]) -> list[int]:
        return students.chosen_columns(header, self.name) or students.usual_columns(header)


def read_answers(
    path: str, reading: Reading, chosen: AnswerColumns, roster: Sequence[Student] | None
) -> dict[Student, str]:
    """Each student's last answer. With a roster, its names count, and its order."""
    titles = AnswerColumns(*map(students.unless_number, chosen))

    def rank_header(row: Line, separator: str) -> int:
        has_answer, has_name = bool(titles.of_answer(row.cells)), bool(titles.of_name(row.cells))
        if separator == SPACES:  # the last resort, since names have spaces in them
            return has_answer and has_name
        return 3 * has_answer + 2 * has_name

    rows, notes = read_rows(path, reading, rank_header), reading.notes
    name_columns, answer_columns = _columns(rows, chosen, has_roster=roster is not None)
    below, first = rows.below, answer_columns[0]
    if not rows.header and below and not re.search(r"\d|^$", below[0].cell(first)):
        notes.note(f"{rows.place(below[0])}: skipped as the header.")
        below = below[1:]
    named = [(students.name_in(row, name_columns), row) for row in below]
    if nameless := [str(row.number) for name, row in named if not name and row.cell(first)]:
        notes.warn(
            f"{rows.source}: an answer without a name is not marked: row {listing(nameless)}."
        )
    named = students.only_students([pair for pair in named if pair[0]], rows.source, notes)
    texts = [_answer_in(row, answer_columns, rows) for _, row in named]
    if roster is None:
        answers = [(Student(name), text) for (name, _), text in zip(named, texts, strict=True)]
    else:
        given = zip(students.with_ids(named, rows.header), texts, strict=True)
        answers = _as_in_roster(list(given), roster, rows.source, notes)
    _tell_of_repeats(answers, rows.source, notes)
    found = dict.fromkeys(roster or (), "") | dict(answers)
    if not 0 < len(found) <= MOST_NAMES:
        problem = f"a class needs 1 to {MOST_NAMES:,} students, but this has {len(found):,}."
        raise UserError(problem, rows.source)
    return found


def _columns(rows: Rows, chosen: AnswerColumns, has_roster: bool) -> tuple[list[int], list[int]]:
    """The columns of the name, and the columns of the answer."""
    header = rows.header
    width = len(header) or max((len(row.cells) for row in rows.below), default=0)
    answer = chosen.of_answer(header) or students.numbered_columns(chosen.answer, width)
    if not answer and chosen.answer:
        raise no_such_column("--answer-column", chosen.answer, rows)
    if not answer:
        has = f" It has {listing(header)}." if header else ""
        problem = f'no column is called "answer".{has} Choose the column with --answer-column.'
        raise UserError(problem, rows.source)
    name = students.chosen_columns(header, chosen.name) or students.numbered_columns(
        chosen.name, width
    )
    if not name and chosen.name and not has_roster:  # else it may be the roster's column
        raise no_such_column("--name-column", chosen.name, rows)
    name = name or students.usual_columns(header) or ([1 - answer[0]] if width == 2 else [])
    if not name:
        problem = 'no column is called "name". Choose the column of names with --name-column.'
        raise UserError(problem, rows.source)
    return name, answer


def _answer_in(row: Line, columns: Sequence[int], rows: Rows) -> str:
    """A row's answer. One such as 2,85, written without quotes, may run over several cells."""
    column, *others = columns
    if others:
        return "; ".join(filter(None, map(row.cell, columns)))
    spilled = max(row.written - rows.width, 0) if rows.header else 0
    if column < rows.width - 1 and not re.match(r"[-−\d]|[wb]\w* *=", row.cell(column + 1)):
        spilled = 0  # a later cell has spilled
    cells = filter(None, row.cells[column : column + spilled + 1])
    return (rows.separator if len(rows.separator) == 1 else " ").join(cells)


def _as_in_roster(
    answers: Sequence[tuple[Student, str]], roster: Sequence[Student], source: str, notes: Notes
) -> list[tuple[Student, str]]:
    """The answers of the roster's students, under the names that decided their problems."""
    index, known, strangers, renamed = RosterIndex(roster), [], [], []
    for student, answer in answers:
        fitting = index.candidates(student)
        if len(fitting) == 1:
            known.append((own := fitting.pop(), answer))
            if students.name_key(own.name) != students.name_key(student.name):
                renamed.append(f"{quote(student.name)} as {quote(own.name)}")
        elif fitting:
            notes.warn(
                f"{source}: {quote(student.name)} fits {len(fitting)} students of the roster, and "
                'is not marked. Give both files a column called "email" or "student id".'
            )
        else:
            strangers.append(student.name)
    if renamed:
        notes.note(f"{source}: by the id or the words of the name, took {listing(renamed, 5)}.")
    waiting = sorted({student.name for student in set(roster) - dict(known).keys()})
    _warn_of_strangers(list(dict.fromkeys(strangers)), waiting, source, notes)
    return known


def _warn_of_strangers(
    strangers: Sequence[str], waiting: Sequence[str], source: str, notes: Notes
) -> None:
    for name in strangers[:MOST_STRANGERS_TOLD]:
        near = suggestion(name, waiting)
        notes.warn(f"{source}: {quote(name)} is not in the roster, and is not marked.{near}")
    if others := strangers[MOST_STRANGERS_TOLD:]:
        notes.warn(
            f"{source}: the same holds for {counted(len(others), 'other name')}: {listing(others)}."
        )


def _tell_of_repeats(answers: Sequence[tuple[Student, str]], source: str, notes: Notes) -> None:
    times, last = Counter(student for student, _ in answers), dict(answers)
    if repeated := [student.name for student in last if times[student] > 1]:
        notes.note(f"{source}: the last of several rows counts for {listing(repeated)}.")
    answered = {student for student, text in answers if not is_empty(text)}
    if lost := [own.name for own in last if own in answered and is_empty(last[own])]:
        notes.warn(
            f"{source}: the last row of {listing(lost)} is empty, so an earlier answer is not "
            "marked. Delete the empty row to have it marked."
        )
