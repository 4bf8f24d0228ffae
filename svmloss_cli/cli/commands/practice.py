"""`svmloss practice`."""

import shlex
from collections.abc import Sequence

import click

from svmloss_cli.cli.command import Ending, Section, command, flag, option
from svmloss_cli.cli.options.values import Encoding, InputPath, NumberAsTyped
from svmloss_cli.cli.output import Output, output_section
from svmloss_cli.errors import UserError
from svmloss_cli.load.options import Request
from svmloss_cli.practice.exercise import Exercise, exercise_for
from svmloss_cli.practice.kinds import KINDS
from svmloss_cli.practice.seeds import new_seed, seed_for
from svmloss_cli.practice.sheet import mark_gradient, mark_loss, question_text, sheet
from svmloss_cli.readers.options import InputOptions, Reading
from svmloss_cli.readers.parameters.gradient import read_gradient
from svmloss_cli.readers.roster import read_roster
from svmloss_cli.render import json_text
from svmloss_cli.render.document import Block, Commands, Paragraph
from svmloss_cli.render.escaping import csv_cell
from svmloss_cli.views.verdicts.finding import Finding

# fmt: off
PROBLEM = Section("Problem", [
    click.Argument(["kind"], type=click.Choice(list(KINDS)), default="loss", metavar="[KIND]"),
    option("--seed", metavar="TEXT", help="Any text. The same text always gives the same problem."),
    option("--answer", type=InputPath(), metavar="NUMBER",
           help="Check your answer. For gradient, it is a matrix. Needs --seed."),
    flag("--solution", help="Add the worked solution."),
    option("--roster", type=InputPath(),
           help="A problem for each name in the file: one a line, or a column called name."),
    flag("--decimal-comma", help="The numbers of your gradient are written as 0,25."),
    option("--encoding", type=Encoding(), help="Of the roster, if it is not UTF-8."),
])
# fmt: on


@command(PROBLEM, output_section("csv"))
def practice(
    kind: str,
    seed: str | None,
    answer: str | None,
    solution: bool,
    roster: str | None,
    decimal_comma: bool,
    encoding: str | None,
    output: Output,
) -> Ending:
    """A small problem to solve on paper, and a check of your answer.

    The kinds: loss (the default), squared, weighted, linear, binary, gradient. A wrong answer
    gives exit status 1, and names the likely mistake. The formats csv and json hold the answers.

    Examples:
        svmloss practice
        svmloss practice linear --seed week3 --solution
        svmloss practice --roster samples/roster.csv --seed hw1 -o key.csv
    """
    if answer is not None and seed is None:
        raise UserError("--answer needs --seed, to know the problem. The seed is in its heading.")
    if answer is not None and (roster or output.format == "csv"):
        raise UserError("--answer checks one problem, so it cannot go with --roster or -f csv.")
    reading = Request(InputOptions(encoding=encoding, decimal_comma=decimal_comma)).reading()
    notes, chosen = reading.notes, new_seed() if seed is None else seed
    if roster:
        names = read_roster(roster, encoding, notes)
        if seed is None:
            notes.note(f"to get these problems again, as for the answer key, add --seed {chosen}.")
        people = [(name, exercise_for(kind, seed_for(chosen, name))) for name in names]
        _write_many(people, solution, output)
        return Ending(notes)

    exercise = exercise_for(kind, chosen)
    if output.format == "csv":
        _write_many([("", exercise)], solution, output)
        return Ending(notes)
    fields, blocks = _fields(exercise), sheet(exercise, "", solution, output.precision)
    if answer is None:
        is_on_screen = output.format == "table" and not output.to.path and not solution
        help_blocks = _how_to_answer(exercise) if is_on_screen else []
        output.result(lambda: fields, lambda: blocks + help_blocks)
        return Ending(notes)
    finding, verdict = _mark(exercise, answer, reading)
    if not finding.ok and not solution:
        del fields["answer"]
    output.result(lambda: fields | verdict, lambda: blocks + finding.blocks())
    return output.ending(notes, [finding])


def _fields(exercise: Exercise) -> dict[str, object]:
    return {
        "kind": exercise.kind,
        "seed": exercise.seed,
        "question": question_text(exercise),
        "answer": exercise.answer(),
        "args": exercise.arguments(),
    }


def _write_many(people: Sequence[tuple[str, Exercise]], solved: bool, output: Output) -> None:
    if output.format == "csv":
        output.to.write("name,seed,answer\n")
        for name, exercise in people:
            answer = json_text.on_one_line(exercise.answer(), output.precision)
            output.to.write(",".join(map(csv_cell, (name, exercise.seed, answer))) + "\n")
        return
    output.result(
        lambda: {"problems": [{"name": name} | _fields(exercise) for name, exercise in people]},
        lambda: [b for name, own in people for b in sheet(own, name, solved, output.precision)],
    )


def _how_to_answer(exercise: Exercise) -> list[Block]:
    again = shlex.join(["svmloss", "practice", exercise.kind, "--seed", exercise.seed])
    shape = '"ROW 1; ROW 2; ROW 3; ROW 4"' if exercise.asks_for_gradient else "NUMBER"
    return [
        Paragraph("Check your answer, or see the solution:"),
        Commands([f"{again} --answer {shape}", f"{again} --solution"]),
    ]


def _mark(exercise: Exercise, answer: str, reading: Reading) -> tuple[Finding, dict[str, object]]:
    if exercise.asks_for_gradient:
        return mark_gradient(
            exercise, lambda right: read_gradient(answer, right, reading, flag="--answer")
        )
    try:
        return mark_loss(exercise, NumberAsTyped().parse(answer))
    except UserError as error:
        raise error.at("--answer") from None
