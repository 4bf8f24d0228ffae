"""Missing numbers among the features: refused with advice, left for the mean, or skipped."""

import numpy as np

from svmloss_cli.core.arrays import Indexes, cells_where
from svmloss_cli.messages import UserError, counted, listing
from svmloss_cli.readers.dataset.stream import ReadingTally
from svmloss_cli.readers.deciding.reading import Part
from svmloss_cli.readers.labels.feed import Labels
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.table import Chunk


def advice_on_gap(task: Task) -> str | None:
    """What would let a missing feature pass."""
    if task.preparation is None or task.preparation.missing:
        return None
    if task.preparation.is_training:
        return "--missing mean fills in the column's mean, and --missing skip leaves the row out."
    return "A model that is trained with --missing mean fills in the column's mean."


def complete_rows(
    chunk: Chunk, rows: Indexes | None, labels: Labels | None, part: Part, tally: ReadingTally
) -> Indexes | None:
    """Those of these rows, or of all, that lack no number. The others are counted."""
    found, places = cells_where(chunk.numbers if rows is None else chunk.numbers[rows], np.isnan)
    if not len(found):
        return rows
    tally.incomplete += len(np.unique(found))
    for place, count in zip(*np.unique(places, return_counts=True), strict=True):
        tally.gaps[part.table.title(part.roles.values[place])] += int(count)
    rows = np.arange(chunk.size) if rows is None else rows
    if labels:
        tally.incomplete_labels.update(labels.coded.take(rows[found]).cells())
    return np.delete(rows, found)


def tell_of_incomplete(tally: ReadingTally, rows: int, task: Task, source: str) -> None:
    """Once all `rows` have been read."""
    if not tally.incomplete:
        return
    where = listing([f"{count:,} in {title}" for title, count in tally.gaps.most_common()], 5)
    if tally.left_out == rows:
        raise UserError(
            f"every example has a missing number ({where}), so --missing skip leaves none. "
            "--skip-columns leaves a column out.",
            source,
        )
    examples = counted(tally.incomplete, "example")
    task.notes.note(f"{source}: left out {examples} with a missing number ({where}).")
