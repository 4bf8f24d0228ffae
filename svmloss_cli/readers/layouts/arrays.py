"""NumPy arrays as a table: a matrix, and the arrays with an item for each of its rows."""

from collections.abc import Mapping

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.errors import UserError, counted, listing, quote
from svmloss_cli.readers.arrays import InMemory, RowSource, StoredArray, array_table
from svmloss_cli.readers.cells import as_text
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.layouts.records import choose_container
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.table import Table


def arrays_table(source: str, named: Mapping[str, StoredArray], reading: Reading) -> Table:
    """The table of a file that holds one array, or several by name."""
    if len(named) == 1 and (lone := named.get("")):
        table = array_table(source, _oriented(lone, reading), {})
        return table._replace(is_vector=len(lone.shape) < 2 and not reading.options.transpose)
    arrays = dict(named)
    classes = arrays.pop("classes", None)
    name = _main_array(arrays, reading, source)
    main = arrays.pop(name)
    matrix = _oriented(main, reading)
    has_one_label = any(a.rows == 1 for n, a in arrays.items() if names.is_label_name(n))
    if len(main.shape) == 1 and has_one_label:
        matrix = InMemory(matrix.take(matrix.rows).reshape(1, -1))

    beside = {
        n: a for n, a in arrays.items() if (a.rows, a.width) == (matrix.rows, 1) and a.is_plain
    }
    bias = None
    if reading.purpose == "matrix":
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
        if reading.purpose != "labels":
            reading.notes.note(f"{source}: skipped the array {quote(other)}.")
    listed = None if classes is None else list(map(as_text, _whole(classes).tolist()))
    return array_table(source, matrix, beside)._replace(list_name=name, classes=listed, bias=bias)


def _whole(array: StoredArray) -> AnyArray:
    return array.take(array.rows).ravel()


def _oriented(array: StoredArray, reading: Reading) -> RowSource:
    if len(array.shape) > 2 and reading.purpose != "features":
        raise UserError(
            f"the array has the shape {array.shape}. Reshape it to a row for each example.",
            array.source,
        )
    return InMemory(array.take(array.rows).T) if reading.options.transpose else array


def _main_array(arrays: Mapping[str, StoredArray], reading: Reading, source: str) -> str:
    if len(arrays) == 1:
        return next(iter(arrays))
    usual = names.CONTAINERS[reading.purpose] + tuple(reading.options.score_columns or ())
    candidates = [name for name, array in arrays.items() if len(array.shape) > 1 or name in usual]
    if (chosen := choose_container(candidates, [], reading, source)) is None:
        raise UserError(
            f"there is no array named {quote(usual[0])}, only: {listing(list(arrays)) or 'none'}.",
            source,
        )
    return chosen
