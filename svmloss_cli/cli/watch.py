"""`train --watch`: a picture of the model, drawn again as it learns."""

import os
import time
from collections.abc import Sequence

from rich.live import Live
from rich.segment import SegmentLines

from svmloss_cli.cli.output import Output
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.pictures import regions
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.training.trainer import Trainer
from svmloss_cli.render.document import Block
from svmloss_cli.views.sketches import OTHER_COLUMNS, OTHER_LINES, frame

FRAME_SECONDS = 0.4
MOST_FRAMES = 25
FEWEST_ROWS, ENOUGH_ROWS, MOST_ROWS = 5, 12, 18


class Watcher:
    def __init__(self, trainer: Trainer, problem: Problem, examples: Batch, output: Output) -> None:
        self._trainer, self._problem, self._examples = trainer, problem, examples
        self._output, self._terminal = output, output.terminal()

    def train(self) -> None:
        """Trains to the end. On a terminal that can redraw, it shows the first steps."""
        steps, history = self._trainer.steps(), self._trainer.history
        console = self._terminal.console
        if console.is_interactive and not _is_in_notebook():
            with Live(console=console, auto_refresh=False, transient=True) as live:
                for _ in range(MOST_FRAMES):
                    lines = self._terminal.lines(self._picture(self._room([])))
                    live.update(SegmentLines(lines, new_lines=True), refresh=True)
                    time.sleep(FRAME_SECONDS)
                    shown = history[-1]
                    # A step that gains next to nothing moves no line on the screen.
                    if not any(shown - history[-1] > 0.002 * shown + 1e-4 for _ in steps):
                        break
        for _ in steps:
            pass

    def finish(self, optional: Sequence[Block], summary: Block) -> None:
        """Writes the last picture and the summary on one screen, and `optional` if that fits."""
        below = [*optional, summary]
        below = below if self._room(below) >= ENOUGH_ROWS else [summary]
        self._output.document([*self._picture(self._room(below)), *below])

    def _room(self, below: Sequence[Block]) -> int:
        """How many rows a picture can have above these blocks and the shell's prompt."""
        taken = len(list(self._terminal.lines(below))) + bool(below)
        return min(max(self._terminal.height - OTHER_LINES - taken - 1, FEWEST_ROWS), MOST_ROWS)

    def _picture(self, rows: int) -> list[Block]:
        columns = min(max(self._terminal.width - OTHER_COLUMNS, 16), 64)
        model, problem = self._trainer.model(), self._problem
        found = regions(model, problem.settings, self._examples, columns, rows)
        return frame(found, problem.classes, self._trainer.history, self._output.precision)


def _is_in_notebook() -> bool:
    """Jupyter runs a command in a terminal of its own, which cannot move the cursor up."""
    return "JPY_PARENT_PID" in os.environ or "_inline" in os.environ.get("MPLBACKEND", "")
