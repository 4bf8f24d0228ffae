"""A class's answers, for `practice --answers`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from svmloss_cli.messages import Notes, Offer, Question, UserError, listing, quote
from svmloss_cli.readers.answers import students
from svmloss_cli.readers.answers.attempts import OPEN_ORDER, Attempts
from svmloss_cli.readers.answers.owners import Owners, StudentIndex, as_a_roster
from svmloss_cli.readers.answers.roster import MOST_NAMES, no_such_column, split_name
from svmloss_cli.readers.answers.rows import Rows, read_rows
from svmloss_cli.readers.answers.students import Student, listed
from svmloss_cli.readers.answers.typed import is_empty
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.text.dialect import SPACES, Line

_ANSWER_TITLES = ("answer", "answers", "youranswer", "response")
_QUESTION = r"\d+:\s|(?i:response[\W_]*\d+$)"  # of a quiz in Canvas, and in Moodle
_OF_THE_PLATFORM = (
    r"(?i)^(points|feedback|total|score|grade|earned|item|section|number ?of|overall|attempt)|\]$"
)
LONGEST_TITLE = 50  # in a flag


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
    is_in_doubt: bool = False
    """Whether another row may hold the answer that the student meant."""


def read_answers(
    path: str, task: Task, chosen: AnswerColumns, roster: StudentIndex | None
) -> dict[Student, HandedIn]:
    """The answer that counts for each student. With a roster, its names count, and its order."""
    titles = AnswerColumns(*map(students.unless_number, chosen))

    def rank_header(row: Line, separator: str) -> int:
        has_answer, has_name = bool(titles.of_answer(row.cells)), bool(titles.of_name(row.cells))
        if separator == SPACES:  # the last resort, since names have spaces in them
            return has_answer and has_name
        return 3 * has_answer + 2 * has_name

    rows, notes = read_rows(path, task, rank_header), task.notes
    answer_columns = _answer_columns(rows, chosen)
    name_columns = _name_columns(rows, chosen.name, answer_columns, has_roster=roster is not None)
    if not rows.below:
        raise UserError("there are no answers in it.", rows.source)
    first = answer_columns[0]
    below = _without_an_unknown_header(rows, first, notes)
    named = [(students.name_in(row, name_columns), row) for row in below]
    _refuse_split_names(named, name_columns[-1], first, rows)
    given = students.students_in(named, rows, notes)
    nameless = {row.number for own, row in given if not own.name and not (roster and own.ids)}
    if lost := [str(row.number) for row in below if row.number in nameless and row.cell(first)]:
        notes.warn(f"{rows.source}: an answer without a name is not marked: row {listing(lost)}.")
    given = [(student, row) for student, row in given if row.number not in nameless]
    index = roster or StudentIndex(as_a_roster([student for student, _ in given]), {})
    if not 0 < (count := len(index.students)) <= MOST_NAMES:
        problem = f"a class needs 1 to {MOST_NAMES:,} students, but this has {count:,}."
        raise UserError(problem, rows.source)
    owners = Owners(index, rows, notes)
    owners.add(given, has_nameless_rows=bool(lost))
    found = dict.fromkeys(index.students, HandedIn())
    for student, row in owners.shared_rows.items():
        found[student] = HandedIn(_answer_in(row, answer_columns, rows), may_be_anothers=True)
    found |= _counting(owners.own_rows, answer_columns, rows, notes)
    return found | {own: found[own]._replace(is_in_doubt=True) for own in owners.in_doubt}


def _without_an_unknown_header(rows: Rows, answer: int, notes: Notes) -> Sequence[Line]:
    if rows.header or not rows.below or re.search(r"\d|^$", rows.below[0].cell(answer)):
        return rows.below
    notes.note(f"{rows.place(rows.below[0])}: skipped as the header.")
    return rows.below[1:]


def _answer_columns(rows: Rows, chosen: AnswerColumns) -> list[int]:
    found, questions = students.filled(chosen.of_answer, rows), _questions(rows.header)
    if chosen.answer:
        if not (found := found or students.numbered_columns(chosen.answer, rows.widest)):
            raise no_such_column("--answer-column", chosen.answer, rows)
    elif not found:
        raise _which_answers(rows, _likely_answers(rows), 'no column is called "answer".')
    elif len(questions) > 1 and found[0] in questions:
        raise _which_answers(rows, questions, f"the quiz has {len(questions)} questions.")
    return found


def _likely_answers(rows: Rows) -> list[int]:
    """A form gives its column the whole question as a title."""

    def unlikeliness(column: int) -> tuple[bool, bool, int]:
        title = rows.header[column] if column < len(rows.header) else ""
        numbers = [cell for cell in rows.column(column) if re.search(r"\d", cell)]
        has_answers = not all(re.search(r"@|\d:\d\d", cell) for cell in numbers)
        return not has_answers, bool(re.search(_OF_THE_PLATFORM, title)), -len(title)

    others = set(range(rows.widest)) - students.identifying_columns(rows)
    ranked = sorted(others, key=unlikeliness)
    return [c for c in ranked if unlikeliness(c)[:2] == unlikeliness(ranked[0])[:2]]


def _which_answers(rows: Rows, columns: Sequence[int], reason: str) -> UserError:
    offers, advice = [], "--answer-column takes any title, or a number from 1."
    for column in columns:
        title = " ".join("".join(rows.header[column : column + 1]).split())
        is_short = len(title) < LONGEST_TITLE and students.titled(rows.header, title) == [column]
        words = f"They are in column {quote(title) if title else column + 1}."
        offers.append(Offer(words, answer_column=title if is_short else str(column + 1)))
    if not offers:
        return UserError(f"{reason} {advice}", rows.source)
    return Question(rows.source, f"{reason} Which column has the answers?", offers, advice)


def _name_columns(rows: Rows, given: str | None, answer: list[int], has_roster: bool) -> list[int]:
    width = len(rows.header) or rows.widest
    name = students.chosen_columns(rows.header, given) or students.numbered_columns(given, width)
    if not name and given and not has_roster:  # else it may be the roster's column
        raise no_such_column("--name-column", given, rows)
    name = name or students.filled(students.usual_columns, rows)
    name = name or ([1 - answer[0]] if width == 2 else [])
    if has_roster and not students.has_cells(name, rows):
        name = [c for c in students.id_columns(rows) if students.has_cells([c], rows)][:1] or name
    if not name or (students.has_cells(answer, rows) and not students.has_cells(name, rows)):
        problem = 'no column called "name" has names. Choose their column with --name-column.'
        raise UserError(problem, rows.source)
    return name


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
    # Without Moodle's apostrophe before a sign, and the marks that Canvas puts round an essay.
    row = row._replace(cells=[re.sub(r"^'\s*(?=[-+=@])|</?p>|\\[()]", "", c) for c in row.cells])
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
        text, every = _answer_in(row, columns, rows), {_answer_in(r, columns, rows) for r in own}
        is_hidden = is_empty(text) and not all(map(is_empty, every))
        is_open = rule.endswith(OPEN_ORDER) and len(every) > 1
        found[student] = HandedIn(text, is_in_doubt=is_hidden or is_open)
        if len(own) > 1:
            by_rule[rule].append(student.name)
        lost += [student.name] * is_hidden
    for rule, names in by_rule.items():
        notes.note(f"{rows.source}: of several rows, {rule} counts for {listed(names)}.")
    if lost:
        notes.warn(
            f"{rows.source}: the row that counts for {listed(lost)} is empty, so an earlier answer "
            "is not marked. Delete the empty row to have it marked."
        )
    return found
