"""`svmloss practice`."""

import click

from svmloss_cli.cli.command import Ending, Section, command, flag, option
from svmloss_cli.cli.options.course import COURSE, Course
from svmloss_cli.cli.options.values import InputPath
from svmloss_cli.cli.output import Output, output_section
from svmloss_cli.messages import UserError, refuse_if, to_paste
from svmloss_cli.practice.kinds import KINDS, Asked, Assignment, sheet, sheet_fields
from svmloss_cli.practice.seeds import new_seed
from svmloss_cli.readers.answers.typed import TypedAnswer
from svmloss_cli.render import json_text
from svmloss_cli.render.document import Block, Commands, Paragraph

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
    if course.answers or course.roster:
        from svmloss_cli.cli.whole_class import mark_class, set_for_class

        (mark_class if course.answers else set_for_class)(asked, seed, course, task, output)
    elif output.format == "csv":
        answer = json_text.on_one_line(asked.assignment(seed).exercise.answer(), output.precision)
        output.to.write(output.csv([("name", "seed", "answer"), ("", seed, answer)]))
    elif asked.answer is None:
        _write_one(asked.assignment(seed), asked.solution, output)
    else:
        typed = TypedAnswer(asked.answer, task, "--answer")
        return _mark_one(asked.assignment(seed), typed, asked.solution, output)
    return Ending(task.notes)


def _check(asked: Asked, course: Course, output: Output) -> None:
    course.check()
    if asked.answer is None:
        if asked.solution and not output.is_for_people:
            raise UserError(f"-f {output.format} has no working, so --solution does not apply.")
        is_idle = course.decimal_comma and not course.answers
        refuse_if(is_idle, "--decimal-comma applies only to --answer and --answers.")
    else:
        refuse_if(asked.seed is None, "--answer needs the --seed in the problem's heading.")
        refuse_if(
            course.roster or course.answers or output.format == "csv",
            "--answer checks one problem, so it cannot go with --roster, --answers or -f csv. "
            "To mark a class, use --answers alone.",
        )
    if asked.kind in ("max-margin", "gradient") and asked.decimals == 0:
        raise UserError(f"--decimals 0 could round the whole answer of {asked.kind} to 0.")
    if course.answers:
        refuse_if(asked.seed is None, "--answers needs the --seed that set the problems.")
        refuse_if(asked.solution, "--answers cannot go with --solution. Use --roster for that.")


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
