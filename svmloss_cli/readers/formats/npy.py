"""One array in NumPy's format, read in runs of rows. Nothing is ever unpickled."""

import math
import tokenize
import warnings
from collections.abc import Callable
from typing import IO, Any, Protocol

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.messages import UserError
from svmloss_cli.readers.arrays import StoredArray
from svmloss_cli.readers.formats.catalog import Arrays, ParseOptions
from svmloss_cli.readers.source import Source

COLUMN_MAJOR_BYTES = 16 << 20


def parse(source: Source, options: ParseOptions) -> Arrays:
    """The file's one array, which has no name."""
    return Arrays({"": NpyArray(source, source.name, source.file)})


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class NpyArray(StoredArray):
    def __init__(self, stream: Readable, source: str, rewind: Callable[[], IO[bytes]]) -> None:
        """`rewind` gives a stream that can seek, for an array that is stored column by column."""
        self.source, self._stream, self._rewind = source, stream, rewind
        try:
            self.shape, self._column_major, self.dtype = _read_header(stream)
        except (ValueError, TypeError, SyntaxError, tokenize.TokenError) as error:
            raise UserError(f"this is not a valid .npy array ({error}).", source) from None
        self.is_plain = self.dtype.kind in "biufUS"
        if min(self.shape, default=0) < 0:
            raise UserError("this is not a valid .npy array (a negative size).", source)
        self.rows = self.shape[0] if self.shape else 1
        self.width = math.prod(self.shape[1:])
        self._done = 0
        self._ahead = np.empty((0, self.width), self.dtype)

    def peek(self, count: int) -> AnyArray:
        """The next rows, flattened; shape (count or fewer, width)."""
        if self.dtype.hasobject:
            raise UserError(
                "the array holds Python objects, which are never unpickled. Save numbers as "
                "np.array(array.tolist(), dtype=float), and names as array.astype(str).",
                self.source,
            )
        if not self.is_plain:
            raise UserError(f"the array holds {self.dtype}. Save real numbers.", self.source)
        count = min(count, len(self._ahead) + self.rows - self._done)
        if count > len(self._ahead):
            more = self._read_rows(count - len(self._ahead))
            self._ahead = np.concatenate([self._ahead, more]) if len(self._ahead) else more
        return self._ahead[:count]

    def _read_rows(self, count: int) -> AnyArray:
        if self._column_major and self.width > 1:
            rows = self._read_across_columns(count)
        else:
            rows = self._read(count * self.width).reshape(count, self.width)
        self._done += len(rows)
        if self._done == self.rows and self._stream.read(1):
            problem = "there is more data after the array, so the file may have several arrays."
            raise UserError(f"{problem} Save only one.", self.source)
        return rows

    def _read_across_columns(self, least: int) -> AnyArray:
        size = self.dtype.itemsize
        count = min(max(least, COLUMN_MAJOR_BYTES // (size * self.width)), self.rows - self._done)
        self._stream = file = self._rewind()
        _read_header(file)
        start, columns = file.tell(), []
        for column in range(self.width):
            file.seek(start + (column * self.rows + self._done) * size)
            columns.append(self._read(count))
        return np.stack(columns).reshape(*self.shape[:0:-1], count).T.reshape(count, self.width)

    def _read(self, count: int) -> AnyArray:
        data = self._stream.read(count * self.dtype.itemsize)
        if len(data) < count * self.dtype.itemsize or not self.dtype.itemsize:
            raise UserError("the array is cut short.", self.source)
        return np.frombuffer(data, self.dtype)


def _read_header(stream: Any) -> "tuple[tuple[int, ...], bool, np.dtype[np.generic]]":
    npy = np.lib.format
    is_first_version = npy.read_magic(stream) == (1, 0)
    read = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # NumPy's advice to save an old file anew
        return read(stream)
