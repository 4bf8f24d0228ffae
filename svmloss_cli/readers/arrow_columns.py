"""Arrow's columns as arrays. A batch that is irregular is declined, and read record by record."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.core.categories import Coded
from svmloss_cli.readers.records import RecordShape
from svmloss_cli.readers.table import Chunk, Locate, Wanted


class _IrregularError(Exception):
    pass


def to_chunk(
    batch: pa.RecordBatch, shape: RecordShape, wanted: Wanted, locate: Locate
) -> Chunk | None:
    """The wanted columns of a batch."""

    def column(index: int) -> pa.Array:
        if index >= len(shape.entries):
            return _complete(plain(batch.column(shape.names[index])))
        if not shape.is_keyed:
            raise _IrregularError
        return _complete(_complete(batch.column(shape.container)).field(shape.entries[index]))

    try:
        listed = 0 if shape.is_keyed else len(shape.entries)
        parts, loose = [np.empty((len(batch), 0))], wanted.numbers
        if listed and list(loose[:listed]) == list(range(listed)):
            parts, loose = (
                [_list_matrix(plain(batch.column(shape.container)), listed)],
                loose[listed:],
            )
        parts += [_floats(column(index))[:, None] for index in loose]
        categories = [_coded(_texts(column(index))) for index in wanted.categories]
        texts = [_Texts(_texts(column(index))) for index in wanted.texts]
    except (_IrregularError, pa.ArrowException):
        return None
    numbers = np.concatenate(parts, axis=1)
    return Chunk(numbers, categories, texts, locate) if not np.isnan(numbers).any() else None


def plain(array: pa.Array) -> pa.Array:
    """What an extension type, such as a tensor of fixed shape, is stored as."""
    return array.storage if isinstance(array, pa.ExtensionArray) else array


def _complete(array: pa.Array) -> pa.Array:
    if array.null_count:
        raise _IrregularError
    return array


def _floats(array: pa.Array) -> AnyArray:
    if not pa.types.is_floating(array.type) and not pa.types.is_integer(array.type):
        raise _IrregularError
    return _to_numpy(array if array.type == pa.float64() else array.cast(pa.float64()))


def _list_matrix(lists: pa.Array, width: int) -> AnyArray:
    if (_to_numpy(_complete(lists).value_lengths()) != width).any():
        raise _IrregularError
    return _floats(_complete(lists.flatten())).reshape(len(lists), width)


def _texts(array: pa.Array) -> pa.Array:
    if pa.types.is_floating(array.type):  # Arrow and Python spell floats differently
        raise _IrregularError
    return array.cast(pa.string())


def _to_numpy(array: pa.Array) -> AnyArray:
    """A view of floats or signed integers. PyArrow's own conversion imports pandas."""
    kind, size = "f" if pa.types.is_floating(array.type) else "i", array.type.bit_width // 8
    return np.frombuffer(array.buffers()[1], f"{kind}{size}", len(array), array.offset * size)


def _coded(texts: pa.Array) -> Coded:
    encoded = texts.dictionary_encode()
    return Coded(_to_numpy(encoded.indices), list(_Texts(encoded.dictionary)))


class _Texts(Sequence[str]):
    """A column that becomes Python strings only where one is asked for."""

    def __init__(self, array: pa.Array) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return _Texts(self._array[row])
        return self._array[row].as_py().strip()

    def __iter__(self) -> Iterator[str]:
        return map(str.strip, self._array.to_pylist())
