"""How the reading of an input shows: as a progress bar, and as keys of the JSON."""

import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from svmloss_cli.cli.output import Output
from svmloss_cli.core.batch import Batch
from svmloss_cli.load.scores import Loaded
from svmloss_cli.readers.columns.roles import column_fields
from svmloss_cli.readers.dataset.stream import Stream

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE_SECONDS = 1.0


class Bar:
    def __init__(self, wanted: bool = True) -> None:
        self._wanted = wanted and sys.stderr.isatty()
        self._started = time.monotonic()
        self._progress: Progress | None = None

    @property
    def _has_lasted(self) -> bool:
        return time.monotonic() - self._started > PATIENCE_SECONDS

    def update(self, text: str, done: float = 0, total: float | None = None) -> None:
        if self._progress is None and self._wanted and self._has_lasted:
            self._progress = _start()
        if self._progress is not None:
            [task] = self._progress.task_ids
            self._progress.update(task, description=text, completed=done, total=total)

    def close(self) -> None:
        if self._progress is not None:
            self._progress.stop()


def _start() -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(30),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar


def open_bar(wanted: bool = True) -> Bar:
    """A bar that goes when the command ends, even by an error."""
    bar = Bar(wanted)
    click.get_current_context().call_on_close(bar.close)
    return bar


def followed(loaded: Loaded, output: Output, writes_rows: bool = False) -> Loaded:
    """The input with a progress bar, and with its classes numbered for this output."""

    def batches() -> Iterator[Batch]:
        is_in_the_way = writes_rows and output.to.is_terminal
        bar, files = open_bar(not loaded.notes.quiet and not is_in_the_way), loaded.stream.files
        for batch in loaded.batches:
            bar.update(f"{batch.positions[-1]:,} examples", files.bytes_read(), files.total_bytes)
            yield batch
        bar.close()

    numbered = loaded.for_people() if output.is_for_people else loaded
    return numbered._replace(batches=batches())


def reading_fields(stream: Stream) -> dict[str, object]:
    """The JSON keys that say how the input was read. They are complete once all of it has been."""
    return {
        "ignored": stream.tally.left_out,
        "columns": column_fields(*stream.reading.first),
        "warnings": stream.reading.task.notes.warnings,
        "suggestions": stream.reading.task.notes.suggestions,
    }
