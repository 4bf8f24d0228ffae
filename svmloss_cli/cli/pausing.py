"""`--pause`: a document in steps, with a wait before each."""

import sys
from collections.abc import Iterable, Sequence

import click

from svmloss_cli.cli.command import flag
from svmloss_cli.cli.output import Output
from svmloss_cli.errors import UserError
from svmloss_cli.render.document import Block

PAUSE = flag("--pause", help="Stop at each question. Enter shows the answer.")


def refuse_unless_on_screen(output: Output) -> None:
    """A file, or a format for one, has nobody to wait for."""
    if output.format != "table" or output.to.path:
        raise UserError("--pause is for the screen, so it cannot go with -f or -o.")


def show_in_steps(steps: Iterable[Sequence[Block]], output: Output) -> None:
    """Waits for a line of standard input between the steps."""
    for index, step in enumerate(steps):
        if index and output.to.is_terminal and sys.stdin.isatty():
            click.echo("(Enter) ", nl=False, err=True)
            sys.stdin.readline()
            click.echo("\x1b[A\x1b[K", err=True)  # the prompt's line becomes the blank one
        elif index:
            output.to.write("\n")
            sys.stdin.readline()
        output.document(step)
