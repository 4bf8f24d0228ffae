"""A class's answers, for `practice --answers`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from svmloss_cli.errors import Offer, Question, UserError, listing, quote
from svmloss_cli.notes import Notes
from svmloss_cli.readers.answers import students
from svmloss_cli.readers.answers.attempts import Attempts
from svmloss_cli.readers.answers.owners import as_a_roster, whose
from svmloss_cli.readers.answers.roster import MOST_NAMES, no_such_column, split_name
from svmloss_cli.readers.answers.rows import Rows, read_rows
from svmloss_cli.readers.answers.students import Student, listed
from svmloss_cli.readers.answers.typed import is_empty
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.text.dialect import SPACES, Line

_ANSWER_TITLES = ("answer", "answers", "youranswer", "response")
_QUESTION = r"\d+:\s|(?i:response[\W_]*\d+$)"  # of a quiz in Canvas, and in Moodle
MOST_OFFERS = 4


class AnswerColumns(NamedTuple):
    """The columns that the user chose with --name-column and --answer-column."""

    name: str | None
    answer: str | None

    def of_answer(self, header: Sequence[str]) -> list[int]:
        if self.answer:
            return students.chosen_columns(header, self.answer)
        one = students.titled(header, *_ANSWER_TITLES) or _questions(header)[:1]
        return one or students.chosen_columns(header, "w1,w2,b")

    def of_name(self, header: Sequence[str]) -> list[int]:
        return students.chosen_columns(header, self.name) or students.usual_columns(header)


def _questions(header: Sequence[str]) -> list[int]:
    return [column for column, title in enumerate(header) if re.match(_QUESTION, title)]


class HandedIn(NamedTuple):
    text: str = ""
    may_be_anothers: bool = False
    """Whether the row fits another student as well."""


def read_answers(
    path: str, task: Task, chosen: AnswerColumns, roster: Sequence[Student] | None
) -> dict[Student, HandedIn]:
    """The answer that counts for each student. With a roster, its names count, and its order."""
    titles = AnswerColumns(*map(students.unless_number, chosen))

    def rank_header(row: Line, separator: str) -> int:
        has_answer, has_name = bool(titles.of_answer(row.cells)), bool(titles.of_name(row.cells))
        if separator == SPACES:  # the last resort, since names have spaces in them
            return has_answer and has_name
        return 3 * has_answer + 2 * has_name

    rows, notes = read_rows(path, task, rank_header), task.notes
    name_columns, answer_columns = _columns(rows, chosen, has_roster=roster is not None)
    below, first = rows.below, answer_columns[0]
    if not rows.header and below and not re.search(r"\d|^$", below[0].cell(first)):
        notes.note(f"{rows.place(below[0])}: skipped as the header.")
        below = below[1:]
    named = [(students.name_in(row, name_columns), row) for row in below]
    _refuse_split_names(named, name_columns[-1], first, rows)
    given = students.students_in(named, rows, notes)
    nameless = {row.number for own, row in given if not own.name and not (roster and own.ids)}
    if lost := [str(row.number) for row in below if row.number in nameless and row.cell(first)]:
        notes.warn(f"{rows.source}: an answer without a name is not marked: row {listing(lost)}.")
    given = [(student, row) for student, row in given if row.number not in nameless]
    everyone = roster or as_a_roster([student for student, _ in given])
    if not 0 < len(everyone) <= MOST_NAMES:
        problem = f"a class needs 1 to {MOST_NAMES:,} students, but this has {len(everyone):,}."
        raise UserError(problem, rows.source)
    own_rows, shared_rows = whose(given, everyone, rows, notes)
    found = dict.fromkeys(everyone, HandedIn())
    for student, row in shared_rows.items():
        found[student] = HandedIn(_answer_in(row, answer_columns, rows), may_be_anothers=True)
    return found | _counting(own_rows, answer_columns, rows, notes)


def _columns(rows: Rows, chosen: AnswerColumns, has_roster: bool) -> tuple[list[int], list[int]]:
    """The columns of the name, and the columns of the answer."""
    header = rows.header
    width = len(header) or rows.widest
    answer = students.filled(chosen.of_answer, rows) or students.numbered_columns(
        chosen.answer, width
    )
    if not answer and chosen.answer:
        raise no_such_column("--answer-column", chosen.answer, rows)
    if not answer:
        has = f" It has {listed(header)}." if header else ""
        problem = f'no column is called "answer".{has} Choose the column with --answer-column.'
        raise UserError(problem, rows.source)
    if not chosen.answer and len(questions := _questions(header)) > 1 and answer[0] in questions:
        titles = [" ".join(header[column].split()) for column in questions[:MOST_OFFERS]]
        offers = [Offer(f"The answers are in {quote(t)}.", answer_column=t) for t in titles]
        raise Question(rows.source, f"the quiz has {len(questions)} questions. Which one?", offers)
    name = students.chosen_columns(header, chosen.name) or students.numbered_columns(
        chosen.name, width
    )
    if not name and chosen.name and not has_roster:  # else it may be the roster's column
        raise no_such_column("--name-column", chosen.name, rows)
    name = name or students.filled(students.usual_columns, rows)
    name = name or ([1 - answer[0]] if width == 2 else [])
    if has_roster and not students.has_cells(name, rows):
        name = [c for c in students.id_columns(rows) if students.has_cells([c], rows)][:1] or name
    if not name or (students.has_cells(answer, rows) and not students.has_cells(name, rows)):
        problem = 'no column called "name" has names. Choose their column with --name-column.'
        raise UserError(problem, rows.source)
    return name, answer


def _refuse_split_names(
    named: Sequence[tuple[str, Line]], name_column: int, answer_column: int, rows: Rows
) -> None:
    """`Lee, Ann` without quotes moves the answer to the next cell."""
    for name, row in named if rows.header and name_column < answer_column else ():
        rest = row.cell(name_column + 1)
        may_go_on = f"{row.cell(name_column)}, {rest}" in row.text and not re.search(r"[\d@]", rest)
        if row.written > rows.width and rows.separator == "," and rest and may_go_on:
            raise split_name(name, row, rows)


def _answer_in(row: Line, columns: Sequence[int], rows: Rows) -> str:
    """A row's answer. One such as 2,85, written without quotes, may run over several cells."""
    column, *others = columns
    # Moodle's apostrophe only keeps a spreadsheet from running the answer as a formula.
    row = row._replace(cells=[re.sub(r"^'\s*(?=[-+=@])", "", cell) for cell in row.cells])
    if others:
        return "; ".join(filter(None, map(row.cell, columns)))
    spilled = max(row.written - rows.width, 0) if rows.header else 0
    if column < rows.width - 1 and not re.match(r"[-−\d]|[wb]\w* *=", row.cell(column + 1)):
        spilled = 0  # a later cell has spilled
    cells = filter(None, row.cells[column : column + spilled + 1])
    return (rows.separator if len(rows.separator) == 1 else " ").join(cells)


def _counting(
    own_rows: Mapping[Student, Sequence[Line]], columns: Sequence[int], rows: Rows, notes: Notes
) -> dict[Student, HandedIn]:
    """Each student's answer, in the row that counts."""
    attempts, by_rule, found, lost = Attempts(rows), defaultdict(list), {}, []
    for student, own in own_rows.items():
        row, rule = attempts.counting(own)
        found[student] = HandedIn(text := _answer_in(row, columns, rows))
        if len(own) > 1:
            by_rule[rule].append(student.name)
        if is_empty(text) and not all(is_empty(_answer_in(row, columns, rows)) for row in own):
            lost.append(student.name)
    for rule, names in by_rule.items():
        notes.note(f"{rows.source}: of several rows, {rule} counts for {listed(names)}.")
    if lost:
        notes.warn(
            f"{rows.source}: the row that counts for {listed(lost)} is empty, so an earlier answer "
            "is not marked. Delete the empty row to have it marked."
        )
    return found
