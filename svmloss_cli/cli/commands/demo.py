"""`svmloss demo`."""

from itertools import chain

import click

from svmloss_cli.cli.command import Ending, Section, command
from svmloss_cli.cli.output import PAUSE, Output, document_section
from svmloss_cli.lessons.topics import TOPICS, lesson_steps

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
        output.check_can_pause()
        output.in_steps(lesson_steps(topic))
    else:
        output.document(list(chain(*lesson_steps(topic))))
    return Ending()
