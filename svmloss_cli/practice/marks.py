"""The marks of a whole class."""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Literal, NamedTuple, get_args

import numpy as np

from svmloss_cli.core.judging.chance import is_too_frequent
from svmloss_cli.messages import UserError, counted
from svmloss_cli.parallel import WORKERS
from svmloss_cli.practice.exercise import Mark
from svmloss_cli.practice.kinds import assign
from svmloss_cli.readers.answers.handed_in import HandedIn
from svmloss_cli.readers.answers.typed import TypedAnswer, is_empty
from svmloss_cli.readers.options import Task
from svmloss_cli.render import document as doc
from svmloss_cli.render import json_text
from svmloss_cli.render.numbers import DECIMALS

Result = Literal["right", "wrong", "missing", "unreadable"]
MANY = 300  # students, who take longer to mark than a process takes to start
MOST_SLIPS_SHOWN, LONGEST_ANSWER_SHOWN = 5, 120
CSV_TITLES = ("name", "answer", "correct", "result", "slip")
_TONES: dict[Result, doc.Tone] = {
    "right": "good",
    "wrong": "bad",
    "missing": "faint",
    "unreadable": "strong",
}


class StudentMark(NamedTuple):
    name: str
    seed: str
    answer: str
    correct: object
    result: Result
    mark: Mark | None = None
    is_in_doubt: bool = False
    """Whether the student may have meant another answer."""

    @property
    def slips(self) -> list[str]:
        """The likely causes of a wrong answer. If there are several, any one of them gives it."""
        matches = self.mark.matches if self.mark and self.mark.is_likely else ()
        return [" with ".join(names) for names in matches]

    def cells(self, precision: int | None) -> list[str]:
        """The student's row, in the order of `CSV_TITLES`."""
        correct = json_text.on_one_line(self.correct, precision)
        return [self.name, self.answer, correct, self.result, " or ".join(self.slips)]


class Paper(NamedTuple):
    """One student's problem and answer."""

    name: str
    seed: str
    handed_in: HandedIn


def mark_all(
    kind: str, decimals: int | None, task: Task, papers: Sequence[Paper]
) -> list[StudentMark]:
    """Python's threads take turns, so a large class is marked in several processes."""
    mark = partial(_marked, kind, decimals, task)
    if len(papers) < MANY or WORKERS == 1:
        return with_slips_of_the_class(map(mark, papers))
    with ProcessPoolExecutor(WORKERS, initializer=np.seterr, initargs=("ignore",)) as pool:
        return with_slips_of_the_class(pool.map(mark, papers, chunksize=25))


def _marked(kind: str, decimals: int | None, task: Task, paper: Paper) -> StudentMark:
    """An answer that cannot be read is marked so, with no error."""
    name, seed, (text, may_be_anothers, is_in_doubt) = paper
    exercise = assign(kind, seed).exercise
    student = StudentMark(name, seed, text, exercise.answer(), "unreadable", None, is_in_doubt)
    if may_be_anothers:
        return student
    if is_empty(text):
        return student._replace(result="missing")
    try:
        mark = exercise.mark(TypedAnswer(text, task), decimals)
    except UserError:
        return student
    return student._replace(result="right" if mark.finding.ok else "wrong", mark=mark)


def with_slips_of_the_class(marked_alone: Iterable[StudentMark]) -> list[StudentMark]:
    """The marks, with a slip that is too frequent to be chance made likely wherever it matches."""
    students = list(marked_alone)
    wrong = {n: own.mark for n, own in enumerate(students) if own.mark and own.result == "wrong"}
    frequency = Counter(tuple(names) for mark in wrong.values() for names in mark.matches)
    for slips, _ in frequency.most_common():
        matching = {n: mark for n, mark in wrong.items() if slips in map(tuple, mark.matches)}
        unexplained = sum(not mark.is_likely for n, mark in wrong.items() if n not in matching)
        if is_too_frequent(len(matching), len(matching) + unexplained):
            for n, mark in matching.items():
                matches = sorted(mark.matches, key=lambda names: tuple(names) != slips)
                likely = mark._replace(matches=matches, is_likely=True)
                students[n] = students[n]._replace(mark=likely)
                del wrong[n]
    return students


def _totals(students: Sequence[StudentMark]) -> dict[str, int]:
    counts = Counter(student.result for student in students)
    return {result: counts[result] for result in get_args(Result)}


def _common_slips(students: Sequence[StudentMark]) -> list[tuple[str, int]]:
    """How often each slip is a likely cause, counting only each student's closest match."""
    marks = (student.mark for student in students if student.mark and student.mark.is_likely)
    return Counter(name for mark in marks for name in mark.matches[0]).most_common()


def marks_fields(students: Sequence[StudentMark]) -> dict[str, object]:
    """The JSON of `practice --answers`."""
    marks = [
        {
            "name": student.name,
            "seed": student.seed,
            "answer": student.answer,
            "correct": student.correct,
            "result": student.result,
            "matches": student.mark.matches if student.mark else [],
            "likely": bool(student.slips),
        }
        for student in students
    ]
    common = [{"slip": name, "count": count} for name, count in _common_slips(students)]
    return {"marks": marks, **_totals(students), "common_slips": common}


def marks_document(students: Sequence[StudentMark], precision: int | None) -> list[doc.Block]:
    """A row for each student, the totals, and the most common slips."""

    def row(student: StudentMark) -> list[doc.Text]:
        name, answer, correct, _, slip = student.cells(DECIMALS if precision is None else precision)
        answer = " ".join(answer.split())
        if len(answer) > LONGEST_ANSWER_SHOWN:
            answer = answer[:LONGEST_ANSWER_SHOWN] + "…"
        return [name, answer, correct, doc.Span(student.result, _TONES[student.result]), slip]

    are_numbers = all(isinstance(student.correct, float) for student in students)
    columns = [
        *map(doc.Column, ("name", "answer")),
        doc.Column("correct", numeric=are_numbers),
        *map(doc.Column, ("result", "likely slip")),
    ]
    of_all = f"of {counted(len(students), 'student')}"
    totals = [(result.capitalize(), f"{n:,} {of_all}") for result, n in _totals(students).items()]
    table = doc.TableBlock(columns, list(map(row, students)))
    return [table, doc.Facts(totals), *_slips_blocks(students)]


def _slips_blocks(students: Sequence[StudentMark]) -> list[doc.Block]:
    marks = [student.mark for student in students if student.mark and not student.mark.finding.ok]
    advice = {name: text for mark in marks for name, text in (*mark.advice, *mark.finding.slips)}
    rows = [[name, f"{n:,}", advice.get(name, "")] for name, n in _common_slips(students)]
    blocks: list[doc.Block] = []
    if rows:
        columns = [doc.Column("slip"), doc.Column("students", numeric=True), doc.Column("advice")]
        blocks += [
            doc.Heading("Most common likely slips"),
            doc.TableBlock(columns, rows[:MOST_SLIPS_SHOWN]),
        ]
    if unexplained := sum(not mark.is_likely for mark in marks):
        answers = counted(unexplained, "wrong answer")
        blocks.append(doc.Paragraph(f"For {answers}, no known slip is a likely cause."))
    return blocks
