"""Between Arrow and NumPy by way of buffers. PyArrow's own conversions import pandas."""

from collections.abc import Iterator, Sequence
from typing import overload

import numpy as np
import pyarrow as pa

# What pyarrow.compute exports, less the tenth of a second that it takes to write docstrings.
from pyarrow import _compute

from svmloss_cli.core.arrays import AnyArray


def compute(function: str, *arrays: pa.Array) -> pa.Array:
    """One of Arrow's functions, by name."""
    return _compute.call_function(function, arrays)


def convert(array: pa.Array, to: pa.DataType) -> pa.Array:
    """The array cast to another type."""
    return _compute.call_function("cast", [array], _compute.CastOptions(to))


def to_numpy(array: pa.Array) -> AnyArray:
    """A view of floats or signed integers. The place of a null holds anything."""
    kind = "f" if pa.types.is_floating(array.type) else "i"
    size = array.type.bit_width // 8
    return np.frombuffer(array.buffers()[1], f"{kind}{size}", len(array), array.offset * size)


def from_numpy(values: AnyArray) -> pa.Array:
    """The values as an Arrow array."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else values
    buffers = [None, pa.py_buffer(np.ascontiguousarray(data))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def from_strings(texts: Sequence[str]) -> pa.Array:
    """The texts as an Arrow array."""
    encoded = [text.encode(errors="backslashreplace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


class ArrowTexts(Sequence[str]):
    """A column of ids that becomes Python strings only where one is asked for."""

    def __init__(self, array: pa.Array) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        if isinstance(index, slice):
            return ArrowTexts(self.array[index])
        return str(self.array[index].as_py()).strip()

    def __iter__(self) -> Iterator[str]:
        return map(str.strip, self.array.to_pylist())
