"""`svmloss demo`."""

import sys

import click

from svmloss_cli.cli.command import Ending, Section, command, flag
from svmloss_cli.cli.destination import destination
from svmloss_cli.cli.output import Output
from svmloss_cli.lessons import TOPICS, lesson_steps

TOPIC = click.Argument(
    ["topic"], type=click.Choice(list(TOPICS)), required=False, metavar="[TOPIC]"
)


@command(Section("Options", [TOPIC, flag("--pause", help="Wait for Enter between steps.")]))
def demo(topic: str | None, pause: bool) -> Ending:
    """A short lesson, computed live, with no file needed.

    The topics: basics (the default), margin, scaling, regularization, initial-loss, squared,
    weighted, training.

    Examples:
        svmloss demo
        svmloss demo scaling --pause
    """
    output = Output("table", None, destination(None))
    for index, step in enumerate(lesson_steps(topic)):
        if index and pause and output.to.is_terminal and sys.stdin.isatty():
            click.echo("(Enter) ", nl=False, err=True)
            sys.stdin.readline()
            click.echo("\x1b[A\x1b[K", err=True)  # the prompt's line becomes the blank one
        elif index:
            output.to.write("\n")
            pause = pause and bool(sys.stdin.readline())
        output.document(step)
    return Ending()
