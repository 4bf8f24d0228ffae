"""A question about the reading: as an error, or as a choice for a user at a terminal."""

import shutil
import sys
import textwrap

import click

from svmloss_cli.cli.destination import say
from svmloss_cli.messages import Question, to_paste
from svmloss_cli.render.escaping import printable

MOST_OFFERED = 4


def ask(question: Question) -> list[str] | None:
    """Shows the question, and returns the flags that the user picks, if there is one to ask."""
    offers = question.offers[:MOST_OFFERED]
    if question.is_settled and question.can_run_again:
        return offers[0].flags
    can_pick = question.can_run_again and sys.stdin.isatty() and sys.stderr.isatty()
    _say_wrapped(str(question) if can_pick else f"Error: {question}")
    say("")
    for number, offer in enumerate(offers, 1):
        _say_wrapped(f"{number}. {offer.words}", indent="   ")
        say(printable(f"   {to_paste(offer.flags)}"))  # on one line, so that it can be copied
    say("")
    request = "" if can_pick else "To answer, add the flags of your choice to the command."
    if closing := f"{request} {question.otherwise}".strip():
        _say_wrapped(closing)
    if not can_pick:
        return None
    answers = {str(number): offer for number, offer in enumerate(offers, 1)}
    prompt = f"Type {'/'.join(answers)}" if offers[1:] else "If that is right, type y"
    answers |= {} if offers[1:] else {"y": offers[0], "yes": offers[0]}
    while True:
        say(f"{prompt}, or just Enter to stop: ", end="")
        try:
            answer = sys.stdin.readline().strip().removesuffix(".").lower()
        except KeyboardInterrupt:
            raise click.Abort from None
        if answer in ("", "n", "no"):
            return None
        if answer in answers:
            say(printable(f"Next time, add: {to_paste(answers[answer].flags)}") + "\n")
            return answers[answer].flags


def _say_wrapped(text: str, indent: str = "") -> None:
    """The terminal itself would break a line in the middle of a word or a flag."""
    width = shutil.get_terminal_size().columns - 1
    lines = textwrap.TextWrapper(max(width, 20), subsequent_indent=indent)
    lines.break_long_words = lines.break_on_hyphens = False
    say(lines.fill(printable(text)))
