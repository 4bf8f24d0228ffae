"""`svmloss practice` for a whole class: setting the problems, and marking the answers."""

from collections.abc import Sequence

from svmloss_cli.cli.destination import destination
from svmloss_cli.cli.options.course import Course
from svmloss_cli.cli.output import Output
from svmloss_cli.messages import UserError, quote
from svmloss_cli.practice import marks
from svmloss_cli.practice.gradebook import Gradebook, check_title
from svmloss_cli.practice.kinds import Asked, sheet, sheet_fields
from svmloss_cli.practice.seeds import seed_for
from svmloss_cli.readers.answers.key import DECIMALS, TITLES, Given, given_to, read_key
from svmloss_cli.readers.answers.owners import StudentIndex
from svmloss_cli.readers.answers.roster import Roster
from svmloss_cli.readers.answers.students import Student, id_columns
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
        more = {} if asked.decimals is None else {DECIMALS: str(asked.decimals)}
        for (name, own), row in zip(people, roster.rows.values(), strict=True):
            answer = json_text.on_one_line(own.exercise.answer(), precision)
            rows.append([name, own.seed, answer, *map(row.cell, ids), *more.values()])
        output.to.write(output.csv([[*TITLES, *map(roster.title, ids), *more], *rows]))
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
    papers = _papers(asked, seed, course, task, roster)
    found = marks.mark_all(asked.kind, asked.decimals, task, list(papers.values()))
    results = [student.result for student in found]
    if results.count("wrong") >= 5 and "right" not in results and not course.key:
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


def _papers(
    asked: Asked, seed: str, course: Course, task: Task, roster: Roster | None
) -> dict[Student, marks.Paper]:
    """Each student's problem and answer. The key, if there is one, says which problem it was."""
    key = _checked(read_key(course.key, task), asked, task) if course.key else []
    everyone = list(roster.rows) if roster else [row.student for row in key]
    given = given_to(everyone, key, task.notes) if key else {}
    earlier = {student: row.student for student, row in given.items()}
    # The rows of those who have left are theirs too, though they get no mark.
    left = {row.student for row in key if row.student.ids} - set(earlier.values())
    in_use = {known for student in everyone for known in student.ids}
    gone = [student for student in left if in_use.isdisjoint(student.ids)]
    papers, index = {}, StudentIndex(everyone + gone, earlier) if everyone else None
    for own, answer in course.handed_in(task, index).items():
        if not key:
            papers[own] = marks.Paper(own.name, seed_for(seed, own.name), answer)
        elif row := given.get(own):
            doubted = answer._replace(is_in_doubt=answer.is_in_doubt or not row.is_sure)
            papers[own] = marks.Paper(own.name, row.seed, doubted)
    return papers


def _checked(key: Sequence[Given], asked: Asked, task: Task) -> Sequence[Given]:
    """Refuses the key of another seed, or of another kind of problem."""
    if not any(row.seed == seed_for(asked.seed or "", row.student.name) for row in key):
        raise UserError(f"it was not written with the seed {quote(asked.seed or '')}.", "--key")
    for student, seed, answer, decimals, _ in key[:KEY_ROWS_CHECKED]:
        if decimals and decimals != str(asked.decimals):
            raise UserError(f"the problems were set with --decimals {decimals}. Add that.", "--key")
        try:
            mark = asked.assignment(seed).exercise.mark(TypedAnswer(answer, task), None)
            is_right = mark.finding.ok
        except UserError:
            is_right = False
        if not is_right:
            problem = f"its answer for {quote(student.name)} is not that of the kind {asked.kind}."
            raise UserError(f"{problem} Check the kind, and that the key is unchanged.", "--key")
    return key
