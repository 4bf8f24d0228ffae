"""`train --watch`."""

import time
from collections.abc import Sequence

from rich.console import Console
from rich.live import Live
from rich.text import Text

from svmloss_cli.cli.output import Output
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.pictures import regions
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.training.trainer import Trainer
from svmloss_cli.render import terminal
from svmloss_cli.render.document import Block
from svmloss_cli.render.terminal.screen import can_redraw, screen_of
from svmloss_cli.views.regions import OTHER_COLUMNS, OTHER_LINES, frame

FRAME_SECONDS = 0.4
MOST_FRAMES = 25
FEWEST_ROWS, ENOUGH_ROWS, MOST_ROWS = 5, 12, 18


class Watcher:
    def __init__(self, trainer: Trainer, problem: Problem, examples: Batch, output: Output) -> None:
        self._trainer, self._problem, self._examples = trainer, problem, examples
        self._output, self._screen = output, screen_of(output.to.is_terminal)

    def train(self) -> None:
        """Draws the steps, where each picture can replace the one before."""
        steps, history = self._trainer.steps(), self._trainer.history
        if self._screen.is_terminal and can_redraw():
            console = Console(force_terminal=True)
            with Live(console=console, auto_refresh=False, transient=True) as live:
                for _ in range(MOST_FRAMES):
                    text = terminal.render(self._picture(self._room([])), True).rstrip("\n")
                    live.update(Text.from_ansi(text, no_wrap=True), refresh=True)
                    time.sleep(FRAME_SECONDS)
                    shown = history[-1]
                    # A step that gains next to nothing moves no line on the screen.
                    if not any(shown - history[-1] > 0.002 * shown + 1e-4 for _ in steps):
                        break
        for _ in steps:
            pass

    def finish(self, optional: Sequence[Block], summary: Block) -> None:
        """The last picture and the summary on one screen, and the rest if there is room."""
        below = [*optional, summary]
        below = below if self._room(below) >= ENOUGH_ROWS else [summary]
        self._output.document([*self._picture(self._room(below)), *below])

    def _room(self, below: Sequence[Block]) -> int:
        """The rows of a picture above these blocks and the prompt."""
        taken = terminal.render(below, False).count("\n") + bool(below)
        return min(max(self._screen.height - OTHER_LINES - taken - 1, FEWEST_ROWS), MOST_ROWS)

    def _picture(self, rows: int) -> list[Block]:
        columns = min(max(self._screen.width - OTHER_COLUMNS, 16), 64)
        model, problem = self._trainer.model(), self._problem
        found = regions(model, problem.settings, self._examples, columns, rows)
        return frame(found, problem.classes, self._trainer.history, self._output.precision)
