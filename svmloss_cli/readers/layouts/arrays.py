"""Arrays as a table: a matrix, and the arrays with an item for each of its rows.

In scores of three or more axes, every position (a word of a text, a pixel) is an example.
"""

import math
import os
from collections.abc import Mapping
from contextlib import closing
from itertools import filterfalse

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.messages import Notes, Offer, Question, UserError, counted, listing, quote
from svmloss_cli.readers.arrays import InMemory, Positions, RowSource, StoredArray, array_table
from svmloss_cli.readers.cells import as_text
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.formats.catalog import Arrays, ParseOptions, find_format
from svmloss_cli.readers.layouts.records import choose_container
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table

Shape = tuple[int, ...]


def arrays_table(source: str, named: Mapping[str, StoredArray], task: Task) -> Table:
    """The table of a file that holds one array, or several by name."""
    if list(named) == [""]:
        lone = named[""]
        matrix, positions = _oriented(lone, {}, task)
        table = array_table(source, matrix, {})._replace(position_shape=positions)
        return table._replace(is_vector=len(lone.shape) < 2 and not task.options.transpose)
    arrays = dict(named)
    classes = arrays.pop("classes", None)
    name = _main_array(arrays, task, source)
    main = arrays.pop(name)
    matrix, positions = _oriented(main, arrays, task)
    if len(main.shape) == 1 and any(arrays[n].rows == 1 for n in filter(names.says_label, arrays)):
        matrix = InMemory(matrix.take(matrix.rows).reshape(1, -1))

    beside, bias = _beside(arrays, matrix.rows, positions), None
    if task.purpose.may_have_bias:
        beside = {n: a for n, a in beside.items() if names.role_key(n) in names.BIAS}
        named_b = [n for n in arrays if names.role_key(n) in ("b", *names.BIAS) and n not in beside]
        bias = _whole(arrays.pop(named_b[0])).astype(np.float64) if named_b else None
    for other in filterfalse(beside.__contains__, arrays):
        if names.role_key(other) in names.LABEL + names.SAMPLE_WEIGHT:
            arrays[other].peek(1)  # which says so, if it cannot be read at all
            problem = f"{quote(other)} has the shape {arrays[other].shape}, but {quote(name)} has"
            rows = counted(matrix.rows, "row")
            raise UserError(f"{problem} {rows}, and needs one value for each.", source)
        if not task.purpose.values_are_text:
            task.notes.note(f"{source}: skipped the array {quote(other)}.")
    listed = None if classes is None else list(map(as_text, _whole(classes).tolist()))
    return array_table(source, matrix, beside)._replace(
        list_name=name, classes=listed, position_shape=positions, bias=bias
    )


def _beside(arrays: dict[str, StoredArray], rows: int, axes: Shape | None) -> dict[str, RowSource]:
    """The arrays that have an item for each example."""
    plain = {name: array for name, array in arrays.items() if array.is_plain}
    flat: dict[str, RowSource] = {n: a for n, a in plain.items() if (a.rows, a.width) == (rows, 1)}
    shaped = {n: a for n, a in plain.items() if axes and _has_shape(a.shape, axes)}
    return flat | {name: Positions(array, None) for name, array in shaped.items()}


def _whole(array: StoredArray) -> AnyArray:
    return array.take(array.rows).ravel()


def _oriented(
    array: StoredArray, others: Mapping[str, StoredArray], task: Task
) -> tuple[RowSource, Shape | None]:
    """The array with a row for each example, and the shape of those if they had several axes."""
    if len(array.shape) > 2 and task.purpose.more_axes == "positions":
        labels = _shape_of_labels_file(task) or _shape_of_labels(others, task)
        axis = _class_axis(array, labels, task)
        return Positions(array, axis), _position_shape(array, axis)
    if task.position_shape and _has_shape(array.shape, task.position_shape):
        return Positions(array, None), task.position_shape
    if len(array.shape) > 2 and task.purpose.more_axes == "refused":
        raise UserError(f"the array has the shape {array.shape}, with too many axes.", array.source)
    return InMemory(array.take(array.rows).T) if task.options.transpose else array, None


def _main_array(arrays: Mapping[str, StoredArray], task: Task, source: str) -> str:
    if len(arrays) == 1:
        return next(iter(arrays))
    usual = task.purpose.list_names + tuple(task.options.score_columns or ())
    candidates = [n for n, a in arrays.items() if len(a.shape) > 1 or {n, n.casefold()} & {*usual}]
    deepest = [name for name in candidates if len(arrays[name].shape) > 2]
    if len(deepest) == 1 and task.purpose.more_axes == "positions" and not {*usual} & {*candidates}:
        candidates = deepest
    chosen = choose_container(candidates, [], task, source)
    if chosen is None and task.purpose.has_examples:  # one score an example is a flat array
        flat = [name for name, own in arrays.items() if own.rows > 1 and not names.says_label(name)]
        chosen = choose_container(flat, [], task, source)
    if chosen is None:
        found = listing(list(arrays)) or "none"
        raise UserError(f"there is no array named {quote(usual[0])}, only: {found}.", source)
    return chosen


def _class_axis(scores: StoredArray, labels: Shape | None, task: Task) -> int:
    """-1 for (batch, time, classes), and 1 for (batch, classes, height, width)."""
    if task.options.transpose is not None:
        return 1 if task.options.transpose else -1
    if labels is None:
        return -1
    fitting = [axis for axis in (-1, 1) if _has_shape(labels, _position_shape(scores, axis))]
    if not fitting:
        raise UserError(
            f"the scores have the shape {scores.shape} and the labels {labels}. The labels need "
            "the shape of the scores without the axis of the classes, which is the last or the "
            "second.",
            scores.source,
        )
    if len(fitting) > 1:
        last, second = Offer("The last.", transpose=False), Offer("The second.", transpose=True)
        question = f"the scores have the shape {scores.shape}. Which axis has the classes?"
        raise Question(scores.source, question, [last, second])
    return fitting[0]


def _position_shape(scores: StoredArray, axis: int) -> Shape:
    """The shape of the scores without the axis of the classes."""
    return scores.shape[:-1] if axis == -1 else scores.shape[:1] + scores.shape[2:]


def _has_shape(shape: Shape, positions: Shape) -> bool:
    """Whether an array has a value for each position, flat or not. Axes of size 1 do not count."""
    own, wanted = ([size for size in sizes if size != 1] for sizes in (shape, positions))
    return own in (wanted, [math.prod(wanted)])


def _shape_of_labels_file(task: Task) -> Shape | None:
    """The shape of the labels file, if it is an array that can be read twice."""
    path = task.options.labels_file
    if path is None or not os.path.isfile(path):
        return None
    with closing(Source(path)) as source:
        found = find_format(source, task.options.encoding)
        if found.module not in ("npy", "npz"):
            return None
        content = found.parse(source, ParseOptions(Notes()))
    arrays = content.named if isinstance(content, Arrays) else {}
    only = [array.shape for array in arrays.values() if len(arrays) == 1]
    return _shape_of_labels(arrays, task) or next(iter(only), None)


def _shape_of_labels(arrays: Mapping[str, StoredArray], task: Task) -> Shape | None:
    """The shape of the array that is named as the labels."""
    given = task.options.label_column
    found = (name for name in arrays if (name == given if given else names.says_label(name)))
    return next((arrays[name].shape for name in found), None)
