"""Arrays of three or more axes, in which every position is an example."""

import math
import os
from collections.abc import Mapping
from contextlib import closing

from svmloss_cli.errors import UserError
from svmloss_cli.notes import Notes
from svmloss_cli.readers.arrays import StoredArray
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.contents import Arrays, ParseOptions
from svmloss_cli.readers.formats import find_format
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.source import Source

Shape = tuple[int, ...]


def class_axis(scores: StoredArray, labels: Shape | None, reading: Reading) -> int:
    """-1 for (batch, time, classes), and 1 for (batch, classes, height, width)."""
    if reading.options.transpose is not None:
        return 1 if reading.options.transpose else -1
    if labels is None:
        return -1
    fitting = [axis for axis in (-1, 1) if has_shape(labels, position_shape(scores, axis))]
    if not fitting:
        raise UserError(
            f"the scores have the shape {scores.shape} and the labels {labels}. The labels need "
            "the shape of the scores without the axis of the classes, which is the last or the "
            "second.",
            scores.source,
        )
    if len(fitting) > 1:
        reading.notes.warn(
            f"{scores.source}: the classes could be the last axis of {scores.shape} or the second. "
            "Took the last. --transpose takes the second, and --no-transpose confirms the last.",
            [["--transpose"]],
        )
    return fitting[0]


def position_shape(scores: StoredArray, axis: int) -> Shape:
    """The shape without the axis of the classes."""
    return scores.shape[:-1] if axis == -1 else scores.shape[:1] + scores.shape[2:]


def has_shape(shape: Shape, positions: Shape) -> bool:
    """Whether it has a value for each position: flat, or in their shape but for axes of size 1."""
    own, wanted = ([size for size in sizes if size != 1] for sizes in (shape, positions))
    return own in (wanted, [math.prod(wanted)])


def shape_of_labels_file(reading: Reading) -> Shape | None:
    """None unless the labels are an array in a file that can be read twice."""
    path = reading.options.labels_file
    if path is None or not os.path.isfile(path):
        return None
    with closing(Source(path)) as source:
        found = find_format(source, reading.options.encoding)
        content = (
            found.parse(source, ParseOptions(Notes())) if found.module in ("npy", "npz") else None
        )
    return (
        shape_of_labels(content.named, reading, is_alone=True)
        if isinstance(content, Arrays)
        else None
    )


def shape_of_labels(
    arrays: Mapping[str, StoredArray], reading: Reading, is_alone: bool = False
) -> Shape | None:
    """That of the array which is named as the labels; or of the only one, in a file of labels."""
    given = reading.options.label_column
    found = [
        a for name, a in arrays.items() if (name == given if given else names.is_label_name(name))
    ]
    return next(
        (a.shape for a in found or (arrays.values() if is_alone and len(arrays) == 1 else ())), None
    )
