"""Labelled scores, with their columns and labels lined up with the classes."""

from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.batch import Batch
from svmloss_cli.readers.cells import whole_number
from svmloss_cli.readers.dataset.batches import read_batches
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.deciding.reading import Alignment, Part
from svmloss_cli.readers.labels.classes import Classes


def read_scores(stream: Stream) -> tuple[Classes, Iterator[Batch]]:
    """The classes, and batches of float64 scores in class order."""
    reading = stream.reading
    first = reading.first
    given = reading.binary_classes() if first.width == 1 else reading.given_classes()
    classes = given or Classes(first.width, first.table.source)
    reading.require_one_hot_width(classes)

    def align(part: Part) -> Alignment:
        aligned = reading.align_scores(classes, part)
        is_own_order = not (reading.label_names or part.roles.spelling or part.has_moving_keys)
        has_indexes = any(whole_number(label) is not None for label in reading.label_sample)
        if aligned.order is not None and is_own_order and has_indexes:
            reading.task.notes.note(
                "a label that is an index counts the score columns in its file's own order."
            )
        return aligned

    batches = read_batches(stream, align)
    return classes, (b.with_values(np.asarray(b.values, np.float64)) for b in batches)
