"""A question about the reading: as an error, or as a choice for a user at a terminal."""

import sys

import click

from svmloss_cli.cli.process import say
from svmloss_cli.errors import Question, to_paste
from svmloss_cli.render.escaping import printable


def ask(question: Question) -> list[str] | None:
    """Shows the question, and returns the flags that the user picks, if there is one to ask."""
    can_pick = question.can_run_again and sys.stdin.isatty() and sys.stderr.isatty()
    opening = question.opening if can_pick else f"Error: {question}"
    for line in (opening, "", *question.offer_lines()):
        say(printable(line))
    if not can_pick:
        return None
    numbers = [str(number) for number in range(1, len(question.offers) + 1)]
    while True:
        say(f"\nWhich do you mean? Type {'/'.join(numbers)}, or just Enter to stop: ", end="")
        try:
            answer = sys.stdin.readline().strip().removesuffix(".")
        except KeyboardInterrupt:
            raise click.Abort from None
        if not answer:
            return None
        if answer in numbers:
            flags = list(question.offers[int(answer) - 1].flags)
            say(printable(f"Next time, add: {to_paste(flags)}") + "\n")
            return flags
