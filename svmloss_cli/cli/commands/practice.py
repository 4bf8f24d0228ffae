"""`svmloss practice`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import click

from svmloss_cli.cli.command import Ending, Section, command, flag, option
from svmloss_cli.cli.destination import destination
from svmloss_cli.cli.options.course import COURSE, Course
from svmloss_cli.cli.options.values import InputPath
from svmloss_cli.cli.output import Output, output_section
from svmloss_cli.errors import UserError, to_paste
from svmloss_cli.practice.kinds import KINDS, Assignment, assign, sheet, sheet_fields
from svmloss_cli.practice.seeds import new_seed, seed_for
from svmloss_cli.readers.answers.typed import TypedAnswer
from svmloss_cli.readers.options import Task
from svmloss_cli.render import json_text
from svmloss_cli.render.document import Block, Commands, Paragraph
from svmloss_cli.render.numbers import for_programs


class Asked(NamedTuple):
    kind: str
    seed: str | None
    answer: str | None
    solution: bool
    decimals: int | None

    def assignment(self, seed: str) -> Assignment:
        return assign(self.kind, seed, self.decimals)


# fmt: off
PROBLEM = Section("Problem", [
    click.Argument(["kind"], type=click.Choice(list(KINDS)), default="loss", metavar="[KIND]"),
    option("--seed", metavar="TEXT", help="Any text. It always gives the same problem."),
    option("--answer", type=InputPath(), metavar="ANSWER", help="Check your answer. Needs --seed."),
    flag("--solution", help="Add the worked solution."),
    option("--decimals", type=click.IntRange(0, 6), metavar="N",
           help="Ask for an answer with N decimals."),
], "asked", Asked)
# fmt: on


@command(PROBLEM, COURSE, output_section("csv"))
def practice(asked: Asked, course: Course, output: Output) -> Ending:
    """A small problem to solve on paper, and a check of your answer.

    The kinds: loss (the default), squared, weighted, linear, binary, gradient, max-margin.

    A wrong answer gives exit status 1. If a common mistake is its likely cause, that is named.
    The formats csv and json hold the right answers.

    Examples:
        svmloss practice
        svmloss practice linear --seed week3 --solution
        svmloss practice linear --seed hw1 --roster samples/roster.csv -o key.csv
        svmloss practice linear --seed hw1 --answers samples/answers.csv
    """
    _check(asked, course, output)
    task, seed = course.task(), new_seed() if asked.seed is None else asked.seed
    if course.answers:
        _mark_class(asked, seed, course, task, output)
    elif roster := course.read_roster(task):
        names = [student.name for student in roster.students]
        if asked.seed is None:
            again = f"to get these problems again, as for the answer key, add --seed {seed}."
            task.notes.note(again)
        people = [(name, asked.assignment(seed_for(seed, name))) for name in names]
        _write_many(people, asked.solution, output)
    elif output.format == "csv":
        _write_many([("", asked.assignment(seed))], asked.solution, output)
    elif asked.answer is None:
        _write_one(asked.assignment(seed), asked.solution, output)
    else:
        answer = TypedAnswer(asked.answer, task, "--answer")
        return _mark_one(asked.assignment(seed), answer, asked.solution, output)
    return Ending(task.notes)


def _check(asked: Asked, course: Course, output: Output) -> None:
    course.check()
    has_answer = asked.answer is not None
    rules = (
        (
            asked.solution and not has_answer and not output.is_for_people,
            f"--solution does not apply to -f {output.format}, which has no working.",
        ),
        (
            course.decimal_comma and not has_answer and not course.answers,
            "--decimal-comma applies only to --answer and --answers.",
        ),
        (
            has_answer and asked.seed is None,
            "--answer needs --seed, to know the problem. The seed is in its heading.",
        ),
        (
            has_answer and (course.roster or course.answers or output.format == "csv"),
            "--answer checks one problem, so it cannot go with --roster, --answers or -f csv. "
            "To mark a class, use --answers alone.",
        ),
        (
            asked.kind in ("max-margin", "gradient") and asked.decimals == 0,
            f"--decimals 0 could round the whole answer of {asked.kind} to 0. Ask for 1 or more.",
        ),
        (
            course.answers and asked.seed is None,
            "--answers needs the --seed with which the problems were set.",
        ),
        (
            course.answers and asked.solution,
            "--answers cannot go with --solution. For the solutions, use --roster and --solution.",
        ),
    )
    for is_broken, message in rules:
        if is_broken:
            raise UserError(message)


def _write_one(assignment: Assignment, solved: bool, output: Output) -> None:
    blocks = sheet(assignment, "", solved, output.precision)
    if output.format == "table" and not output.to.path and not solved:
        blocks += _how_to_answer(assignment)
    output.result(lambda: sheet_fields(assignment), lambda: blocks)


def _how_to_answer(assignment: Assignment) -> list[Block]:
    again = to_paste(["svmloss", "practice", assignment.kind, "--seed", assignment.seed])
    again += "" if assignment.decimals is None else f" --decimals {assignment.decimals}"
    return [
        Paragraph("Check your answer, or see the solution:"),
        Commands([f"{again} --answer {assignment.exercise.answer_form}", f"{again} --solution"]),
    ]


def _write_many(people: Sequence[tuple[str, Assignment]], solved: bool, output: Output) -> None:
    if output.format == "csv":
        rows = (
            (name, own.seed, json_text.on_one_line(own.exercise.answer(), output.precision))
            for name, own in people
        )
        output.to.write(_as_csv([("name", "seed", "answer"), *rows], output))
        return
    output.result(
        lambda: {"problems": [{"name": name} | sheet_fields(own) for name, own in people]},
        lambda: [b for name, own in people for b in sheet(own, name, solved, output.precision)],
    )


def _as_csv(rows: Iterable[Sequence[str]], output: Output) -> str:
    return "".join(",".join(map(output.csv_cell, row)) + "\n" for row in rows)


def _mark_one(assignment: Assignment, answer: TypedAnswer, solved: bool, output: Output) -> Ending:
    try:
        mark = assignment.exercise.mark(answer, assignment.decimals)
    except UserError as error:
        raise error.at(error.place or "--answer") from None
    fields = sheet_fields(assignment)
    if not mark.finding.ok and not solved:
        del fields["answer"]
    verdict = {"ok": mark.finding.ok, "matches": mark.matches, "likely": mark.is_likely}
    output.result(
        lambda: {**fields, **verdict, **mark.more_fields},
        lambda: sheet(assignment, "", solved, output.precision) + mark.finding.blocks(),
    )
    return output.ending(answer.task.notes, [mark.finding])


def _mark_class(asked: Asked, seed: str, course: Course, task: Task, output: Output) -> None:
    from svmloss_cli.practice import marks
    from svmloss_cli.readers.answers.students import listed

    gradebook = None if course.gradebook is None else destination(course.gradebook)
    roster = course.read_roster(task)
    answers = course.handed_in(task, roster)
    alone = []
    for student, (text, may_be_anothers) in answers.items():
        answer = None if may_be_anothers else TypedAnswer(text, task)
        assignment = asked.assignment(seed_for(seed, student.name))
        alone.append(marks.marked(student.name, assignment, text, answer))
    students = marks.with_slips_of_the_class(alone)
    results = [student.result for student in students]
    if results.count("wrong") >= 5 and "right" not in results:
        task.notes.note(
            "no answer is right. Check that the kind, --seed and --roster are those with which "
            "the problems were set."
        )
    if gradebook and roster:
        full = for_programs(1 if course.points is None else course.points)
        points = dict(zip(answers, (own.points(full) for own in students), strict=True))
        gradebook.write(_as_csv(roster.gradebook(seed, full, points), output))
        if unread := [student.name for student in students if student.result == "unreadable"]:
            task.notes.note(f"{course.gradebook}: fill in the points of {listed(unread)}.")
    if output.format == "csv":
        cells = (student.cells(output.precision) for student in students)
        output.to.write(_as_csv([marks.CSV_TITLES, *cells], output))
        return
    output.result(
        lambda: marks.marks_fields(students) | {"warnings": task.notes.warnings},
        lambda: marks.marks_document(students, output.precision),
    )
