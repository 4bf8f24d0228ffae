"""`svmloss demo`."""

from itertools import chain

import click

from svmloss_cli.cli.command import Ending, Section, command
from svmloss_cli.cli.output import Output, document_section
from svmloss_cli.cli.pausing import PAUSE, refuse_unless_on_screen, show_in_steps
from svmloss_cli.lessons import TOPICS, lesson_steps

TOPIC = click.Argument(
    ["topic"], type=click.Choice(list(TOPICS)), required=False, metavar="[TOPIC]"
)


@command(Section("Options", [TOPIC, PAUSE]), document_section())
def demo(topic: str | None, pause: bool, output: Output) -> Ending:
    """A short lesson. It needs no file.

    The topics: basics (the default), margin, scaling, regularization, initial-loss, squared,
    weighted, softmax, training, max-margin.

    Examples:
        svmloss demo
        svmloss demo scaling --pause
        svmloss demo softmax -o handout.md
    """
    if pause:
        refuse_unless_on_screen(output)
        show_in_steps(lesson_steps(topic), output)
    else:
        output.document(list(chain(*lesson_steps(topic))))
    return Ending()
