"""`train --watch`."""

import time
from collections.abc import Sequence

from rich.console import Console
from rich.live import Live
from rich.text import Text

from svmloss_cli.cli.output import Output
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.pictures import regions
from svmloss_cli.core.training.trainer import Trainer
from svmloss_cli.render import terminal
from svmloss_cli.render.document import Block
from svmloss_cli.render.terminal.screen import screen_of
from svmloss_cli.views.training import frame

FRAME_SECONDS = 0.4
MOST_FRAMES = 25
_LEGEND_WIDTH, _OTHER_LINES = 24, 7


def watch_training(
    trainer: Trainer, examples: Batch, classes: Sequence[str], output: Output
) -> None:
    """In a pipe, only the last frame is printed."""
    screen = screen_of(output.to.is_terminal)
    columns = min(max(screen.width - _LEGEND_WIDTH, 16), 64)
    rows = min(max(screen.height - _OTHER_LINES, 6), 18)

    def picture() -> list[Block]:
        found = regions(trainer.model(), examples, columns, rows)
        return frame(found, classes, trainer.history, output.precision)

    steps = trainer.steps()
    if output.to.is_terminal:
        with Live(console=Console(force_terminal=True), auto_refresh=False, transient=True) as live:
            for _ in range(MOST_FRAMES):
                live.update(
                    Text.from_ansi(terminal.render(picture(), True), no_wrap=True), refresh=True
                )
                time.sleep(FRAME_SECONDS)
                shown = trainer.history[-1]
                # A step that gains next to nothing moves no line on the screen.
                if not any(shown - trainer.history[-1] > 0.002 * shown + 1e-4 for _ in steps):
                    break
    for _ in steps:
        pass
    output.document(picture())
    output.to.write("\n")
