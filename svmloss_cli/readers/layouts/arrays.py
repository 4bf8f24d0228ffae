"""NumPy arrays as a table: a matrix, and the arrays with an item for each of its rows."""

from collections.abc import Mapping

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.errors import UserError, counted, listing, quote
from svmloss_cli.readers.arrays import InMemory, Positions, RowSource, StoredArray, array_table
from svmloss_cli.readers.cells import as_text
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.layouts.positions import (
    Shape,
    class_axis,
    has_shape,
    position_shape,
    shape_of_labels,
    shape_of_labels_file,
)
from svmloss_cli.readers.layouts.records import choose_container
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.table import Table


def arrays_table(source: str, named: Mapping[str, StoredArray], reading: Reading) -> Table:
    """The table of a file that holds one array, or several by name."""
    if len(named) == 1 and (lone := named.get("")):
        matrix, positions = _oriented(lone, {}, reading)
        table = array_table(source, matrix, {})._replace(position_shape=positions)
        return table._replace(is_vector=len(lone.shape) < 2 and not reading.options.transpose)
    arrays = dict(named)
    classes = arrays.pop("classes", None)
    name = _main_array(arrays, reading, source)
    main = arrays.pop(name)
    matrix, positions = _oriented(main, arrays, reading)
    has_one_label = any(a.rows == 1 for n, a in arrays.items() if names.is_label_name(n))
    if len(main.shape) == 1 and has_one_label:
        matrix = InMemory(matrix.take(matrix.rows).reshape(1, -1))

    plain = {n: a for n, a in arrays.items() if a.is_plain}
    beside: dict[str, RowSource] = {
        n: a for n, a in plain.items() if (a.rows, a.width) == (matrix.rows, 1)
    }
    if positions:
        beside |= {n: Positions(a, None) for n, a in plain.items() if has_shape(a.shape, positions)}
    bias = None
    if reading.purpose.may_have_bias:
        beside = {n: a for n, a in beside.items() if names.role_key(n) in names.BIAS}
        named_b = [n for n in arrays if names.role_key(n) in ("b", *names.BIAS) and n not in beside]
        bias = _whole(arrays.pop(named_b[0])).astype(np.float64) if named_b else None
    for other in (other for other in arrays if other not in beside):
        is_needed = names.role_key(other) in names.LABEL + names.SAMPLE_WEIGHT
        if is_needed:
            arrays[other].peek(1)  # which says so, if it cannot be read at all
            raise UserError(
                f"{quote(other)} has the shape {arrays[other].shape}, but {quote(name)} has "
                f"{counted(matrix.rows, 'row')}, and needs one value for each.",
                source,
            )
        if not reading.purpose.values_are_text:
            reading.notes.note(f"{source}: skipped the array {quote(other)}.")
    listed = None if classes is None else list(map(as_text, _whole(classes).tolist()))
    return array_table(source, matrix, beside)._replace(
        list_name=name, classes=listed, position_shape=positions, bias=bias
    )


def _whole(array: StoredArray) -> AnyArray:
    return array.take(array.rows).ravel()


def _oriented(
    array: StoredArray, others: Mapping[str, StoredArray], reading: Reading
) -> tuple[RowSource, Shape | None]:
    """The array with a row for each example, and the shape of those if they had several axes."""
    if len(array.shape) > 2 and reading.purpose.more_axes == "positions":
        labels = shape_of_labels_file(reading) or shape_of_labels(others, reading)
        axis = class_axis(array, labels, reading)
        return Positions(array, axis), position_shape(array, axis)
    if reading.position_shape and has_shape(array.shape, reading.position_shape):
        return Positions(array, None), reading.position_shape
    if len(array.shape) > 2 and reading.purpose.more_axes == "refused":
        raise UserError(f"the array has the shape {array.shape}, with too many axes.", array.source)
    return InMemory(array.take(array.rows).T) if reading.options.transpose else array, None


def _main_array(arrays: Mapping[str, StoredArray], reading: Reading, source: str) -> str:
    if len(arrays) == 1:
        return next(iter(arrays))
    usual = reading.purpose.list_names + tuple(reading.options.score_columns or ())
    candidates = [
        name
        for name, array in arrays.items()
        if len(array.shape) > 1 or name in usual or name.casefold() in usual
    ]
    deepest = [name for name in candidates if len(arrays[name].shape) > 2]
    candidates = (
        deepest
        if len(deepest) == 1
        and reading.purpose.more_axes == "positions"
        and not set(usual) & set(candidates)
        else candidates
    )
    if (chosen := choose_container(candidates, [], reading, source)) is None:
        raise UserError(
            f"there is no array named {quote(usual[0])}, only: {listing(list(arrays)) or 'none'}.",
            source,
        )
    return chosen
