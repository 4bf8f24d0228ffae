"""Records through Arrow. Whatever is irregular returns None, to be read one by one."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from svmloss_cli.arrow import ArrowTexts, to_numpy
from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.readers.arrow.spans import coded
from svmloss_cli.readers.records import RecordShape
from svmloss_cli.readers.table import Chunk, Locate, Wanted
from svmloss_cli.readers.text.blocks import LINE_END

_DEEPEST = 8


class _IrregularError(Exception):
    pass


def json_schema(head: Sequence[object], shape: RecordShape, wanted: Wanted) -> pa.Schema:
    """The types that the first records have. Scores are floats, though those may be whole."""
    numeric = {shape.names[column] for column in wanted.numbers if column >= len(shape.entries)}
    records = [record for record in head if isinstance(record, dict)]
    types = {key: _type_of([record.get(key) for record in records]) for key in shape.fields}
    types |= {key: pa.float64() for key in types if key in numeric}
    if shape.container is not None:
        keyed = pa.struct([(key, pa.float64()) for key in shape.entries if key is not None])
        types[shape.container] = keyed if shape.is_keyed else pa.list_(pa.float64())
    return pa.schema(list(types.items()))


def _type_of(values: Sequence[object], depth: int = 0) -> pa.DataType:
    kinds = {type(value) for value in values if value is not None}
    if kinds == {list} and depth < _DEEPEST:
        items = [item for value in values if isinstance(value, list) for item in value]
        return pa.list_(_type_of(items, depth + 1))
    if kinds == {dict} and depth < _DEEPEST:
        objects = [value for value in values if isinstance(value, dict)]
        keys = list(dict.fromkeys(key for value in objects for key in value))[:100]
        return pa.struct([(k, _type_of([o.get(k) for o in objects], depth + 1)) for k in keys])
    if float in kinds:
        return pa.float64()
    return pa.int64() if int in kinds else pa.bool_() if bool in kinds else pa.string()


def parse_json_lines(
    data: bytes, schema: pa.Schema, shape: RecordShape, wanted: Wanted, locate: Locate
) -> Chunk | None:
    """A block of records of this schema."""
    from pyarrow import json

    # Arrow takes records however they are spread over lines, and a bare null upsets it.
    text = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(text == LINE_END)
    starts = np.append(0, ends[:-1] + 1)
    if (text[starts] != ord("{")).any() or (text[ends - 1] != ord("}")).any():
        return None
    try:
        table = json.read_json(
            pa.py_buffer(data),
            json.ReadOptions(use_threads=False, block_size=len(data) + 1),
            json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error"),
        )
    except pa.ArrowException:
        return None
    if len(table) != len(ends):
        return None
    return to_chunk(table.combine_chunks().to_batches()[0], shape, wanted, locate)


def to_chunk(
    batch: pa.RecordBatch, shape: RecordShape, wanted: Wanted, locate: Locate
) -> Chunk | None:
    """The wanted columns of a batch."""

    def column(index: int) -> pa.Array:
        if index >= len(shape.entries):
            return _complete(batch.column(shape.names[index]))
        if not shape.is_keyed:
            raise _IrregularError
        return _complete(_complete(batch.column(shape.container)).field(shape.entries[index]))

    try:
        listed = 0 if shape.is_keyed else len(shape.entries)
        parts, loose = [np.empty((len(batch), 0))], wanted.numbers
        if listed and list(loose[:listed]) == list(range(listed)):
            parts, loose = [_list_matrix(batch.column(shape.container), listed)], loose[listed:]
        parts += [_floats(column(index))[:, None] for index in loose]
        categories = [coded(_texts(column(index))) for index in wanted.categories]
        texts = [ArrowTexts(_texts(column(index))) for index in wanted.texts]
    except (_IrregularError, pa.ArrowException):
        return None
    numbers = np.concatenate(parts, axis=1)
    return Chunk(numbers, categories, texts, locate) if np.isfinite(numbers).all() else None


def _complete(array: pa.Array) -> pa.Array:
    if array.null_count:
        raise _IrregularError
    return array


def _floats(array: pa.Array) -> AnyArray:
    if not pa.types.is_floating(array.type) and not pa.types.is_integer(array.type):
        raise _IrregularError
    return to_numpy(array if array.type == pa.float64() else array.cast(pa.float64()))


def _list_matrix(lists: pa.Array, width: int) -> AnyArray:
    if (to_numpy(_complete(lists).value_lengths()) != width).any():
        raise _IrregularError
    return _floats(_complete(lists.flatten())).reshape(len(lists), width)


def _texts(array: pa.Array) -> pa.Array:
    if pa.types.is_floating(array.type):  # Arrow and Python spell floats differently
        raise _IrregularError
    return array.cast(pa.string())
