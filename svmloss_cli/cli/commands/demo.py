"""`svmloss demo`."""

import sys
from itertools import chain

import click

from svmloss_cli.cli.command import Ending, Section, command, flag
from svmloss_cli.cli.output import Output, document_section
from svmloss_cli.errors import UserError
from svmloss_cli.lessons import TOPICS, lesson_steps

TOPIC = click.Argument(
    ["topic"], type=click.Choice(list(TOPICS)), required=False, metavar="[TOPIC]"
)


PAUSE = flag("--pause", help="Stop at each question, and show the answer after Enter.")


@command(Section("Options", [TOPIC, PAUSE]), document_section())
def demo(topic: str | None, pause: bool, output: Output) -> Ending:
    """A short lesson. It needs no file.

    The topics: basics (the default), margin, scaling, regularization, initial-loss, squared,
    weighted, softmax, training.

    Examples:
        svmloss demo
        svmloss demo scaling --pause
        svmloss demo softmax -o handout.md
    """
    if not pause:
        output.document(list(chain(*lesson_steps(topic))))
        return Ending()
    if output.format != "table" or output.to.path:
        raise UserError("--pause is for the screen, so it cannot go with -f or -o.")
    for index, step in enumerate(lesson_steps(topic)):
        if index and output.to.is_terminal and sys.stdin.isatty():
            click.echo("(Enter) ", nl=False, err=True)
            sys.stdin.readline()
            click.echo("\x1b[A\x1b[K", err=True)  # the prompt's line becomes the blank one
        elif index:
            output.to.write("\n")
            sys.stdin.readline()
        output.document(step)
    return Ending()
