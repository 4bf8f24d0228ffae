"""`svmloss practice` for a whole class: setting the problems, and marking the answers."""

from collections.abc import Sequence

from svmloss_cli.cli.destination import destination
from svmloss_cli.cli.options.course import Course
from svmloss_cli.cli.output import Output
from svmloss_cli.errors import UserError, quote
from svmloss_cli.practice import marks
from svmloss_cli.practice.gradebook import Gradebook, check_title
from svmloss_cli.practice.kinds import Asked, sheet, sheet_fields
from svmloss_cli.practice.seeds import seed_for
from svmloss_cli.readers.answers.key import TITLES, Given, given_to, read_key
from svmloss_cli.readers.answers.owners import StudentIndex
from svmloss_cli.readers.answers.students import id_columns
from svmloss_cli.readers.answers.typed import TypedAnswer
from svmloss_cli.readers.options import Task
from svmloss_cli.render import json_text

KEY_ROWS_CHECKED = 5


def set_for_class(asked: Asked, seed: str, course: Course, task: Task, output: Output) -> None:
    roster, precision = course.read_roster(task), output.precision
    assert roster
    check_title(roster, seed)
    if asked.seed is None:
        task.notes.note(f"to get these problems again, as for the answer key, add --seed {seed}.")
    people = [(own.name, asked.assignment(seed_for(seed, own.name))) for own in roster.rows]
    if output.format == "csv":
        ids, rows = id_columns(roster.table), []
        for (name, own), row in zip(people, roster.rows.values(), strict=True):
            answer = json_text.on_one_line(own.exercise.answer(), precision)
            rows.append([name, own.seed, answer, *map(row.cell, ids)])
        output.to.write(output.csv([[*TITLES, *map(roster.title, ids)], *rows]))
    else:
        output.result(
            lambda: {"problems": [{"name": name} | sheet_fields(own) for name, own in people]},
            lambda: [
                b for name, own in people for b in sheet(own, name, asked.solution, precision)
            ],
        )


def mark_class(asked: Asked, seed: str, course: Course, task: Task, output: Output) -> None:
    to_gradebook = None if course.gradebook is None else destination(course.gradebook)
    roster = course.read_roster(task)
    gradebook = Gradebook(roster, seed, course.points) if to_gradebook and roster else None
    key = _checked(read_key(course.key, task), asked, task) if course.key else []
    everyone = list(roster.rows) if roster else [row.student for row in key]
    given = given_to(everyone, key, task.notes) if key else {}
    index = StudentIndex(everyone, {student: row.student for student, row in given.items()})
    papers = {
        own: marks.Paper(own.name, given[own].seed if key else seed_for(seed, own.name), answer)
        for own, answer in course.handed_in(task, index if everyone else None).items()
        if own in given or not key
    }
    found = marks.mark_all(asked.kind, asked.decimals, task, list(papers.values()))
    results = [student.result for student in found]
    if results.count("wrong") >= 5 and "right" not in results and not key:
        task.notes.note(
            "no answer is right. Check that the kind, --seed and --roster are those with which "
            "the problems were set."
        )
    if to_gradebook and gradebook:
        by_student = dict(zip(papers, found, strict=True))
        to_gradebook.write(output.csv(gradebook.rows(by_student, task.notes)))
    if output.format == "csv":
        cells = (student.cells(output.precision) for student in found)
        output.to.write(output.csv([marks.CSV_TITLES, *cells]))
    else:
        output.result(
            lambda: marks.marks_fields(found) | {"warnings": task.notes.warnings},
            lambda: marks.marks_document(found, output.precision),
        )


def _checked(key: Sequence[Given], asked: Asked, task: Task) -> Sequence[Given]:
    """Refuses the key of another seed, or of another kind of problem."""
    if not any(row.seed == seed_for(asked.seed or "", row.student.name) for row in key):
        raise UserError(f"it was not written with the seed {quote(asked.seed or '')}.", "--key")
    for student, seed, answer in key[:KEY_ROWS_CHECKED]:
        try:
            is_right = (
                asked.assignment(seed).exercise.mark(TypedAnswer(answer, task), None).finding.ok
            )
        except UserError:
            is_right = False
        if not is_right:
            problem = f"its answer for {quote(student.name)} is not that of the kind {asked.kind}."
            raise UserError(f"{problem} Give the kind with which the problems were set.", "--key")
    return key
