"""Labelled scores, with their columns and labels lined up with the classes."""

from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.batch import Batch
from svmloss_cli.errors import UserError
from svmloss_cli.readers.cells import whole_number
from svmloss_cli.readers.columns.spellings import order_of
from svmloss_cli.readers.dataset.batches import read_batches
from svmloss_cli.readers.dataset.classes import binary_classes, class_matcher, given_classes
from svmloss_cli.readers.dataset.parts import Alignment, Part
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.options import InputOptions


def read_scores(stream: Stream, keeps_float32: bool = False) -> tuple[Classes, Iterator[Batch]]:
    """The classes, and batches of float64 scores in class order."""
    dataset = stream.dataset
    first, notes = dataset.first, dataset.reading.notes
    if first.width == 1:
        classes, matcher = binary_classes(dataset)

        def align(part: Part) -> Alignment:
            part.require_width(1, "score", first.table.source)
            return Alignment(None, matcher)
    else:
        classes = given_classes(dataset) or Classes(first.width, origin=first.table.source)

        def align(part: Part) -> Alignment:
            if (own := part.names or part.table.classes) is not None:
                part.require_width(len(own), "score", 'its "classes"')
            order = classes.line_up(own, part.width, part.table.source, part.roles.spelling)
            # An index then counts the classes as they are listed, since the file has no own order.
            if dataset.label_names or (dataset.options.classes and part.has_moving_keys):
                return Alignment(order, class_matcher(dataset, classes, part))
            if (
                order is not None
                and not part.roles.spelling
                and any(whole_number(y) is not None for y in dataset.label_sample)
            ):
                notes.note(
                    "a label that is an index counts the score columns in its file's own order."
                )
            return Alignment(order, class_matcher(dataset, classes, part, order))

        _refuse_classes_down_the_rows(first, dataset.options)
    if dataset.options.from_probabilities:
        formula = "log(p / (1 - p))" if first.width == 1 else "log p"
        notes.note(f"each probability p became the score {formula}.")
    kinds = (np.float32, np.float64) if keeps_float32 else (np.float64,)
    return classes, (
        batch if batch.values.dtype in kinds else batch.with_values(batch.values.astype(np.float64))
        for batch in read_batches(stream, align)
    )


def _refuse_classes_down_the_rows(first: Part, options: InputOptions) -> None:
    if options.classes is None or options.id_column or options.transpose is not None:
        return
    names_rows = order_of(list(first.table.sample(first.roles.id)), options.classes) is not None
    if names_rows and Classes.named(options.classes).find(first.names or []) is None:
        raise UserError(
            "--classes names its rows, not its columns. Pass --transpose, or --id-column if "
            "each row is an example.",
            first.table.source,
        )
    if len(first.table.head) == len(options.classes) > first.width:
        raise UserError(
            f"--classes has {len(options.classes)} names, but there are {first.width} columns of "
            "scores. If each row is a class, pass --transpose. Otherwise choose the columns with "
            "--score-columns.",
            first.table.source,
        )
