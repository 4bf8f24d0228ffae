"""Parquet files, read a batch at a time."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from svmloss_cli.core.arrays import AnyArray, Coded
from svmloss_cli.messages import UserError, unreadable
from svmloss_cli.readers.formats.catalog import ParseOptions
from svmloss_cli.readers.limits import rows_in_head, rows_per_chunk
from svmloss_cli.readers.records import Records, RecordShape
from svmloss_cli.readers.source import FolderColumns, Source
from svmloss_cli.readers.table import Chunk, Declared, Locate, Mark, Table, Wanted, parse_rows

_UNNAMED_INDEX = "__index_level_0__"  # as pandas calls one whose values it stores

Index = Mapping[str | None, range | None]
"""The columns of a pandas index, each with its range if the file does not hold its values."""


def parse(source: Source, options: ParseOptions) -> Records:
    """Each row as a record. Regular batches skip the records, and go straight to arrays."""
    with _reading(source):
        # The default read-ahead makes memory grow with the rows.
        file = pq.ParquetFile(
            source.file(), pre_buffer=False, buffer_size=1 << 16, page_checksum_verification=True
        )
        if len(set(fields := file.schema_arrow.names)) < len(fields):
            raise UserError("a column name is repeated.", source.name)
        index = _index_of(file)
        constants = {name: value for name, value in source.in_folder.items() if name not in fields}
        batches = partial(_batches, file, index, constants)
        cells = [value for record in _first_records(batches, 1) for value in record.values()]
        width = sum(len(cell) if isinstance(cell, list | dict) else 1 for cell in cells)
        head = list(enumerate(_first_records(batches, rows_in_head(width)), 1))

    def read(shape: RecordShape, table: Table, wanted: Wanted) -> Iterator[Chunk]:
        first = 1
        with _reading(source):
            keys = [shape.container] * len(shape.entries) + list(shape.fields)
            needed = {keys[column] for column in wanted.columns}
            columns = [name for name in fields if name in needed or name == shape.container]
            size = rows_per_chunk(len(table.names))
            for batch in batches(size, columns):
                locate = table.counting_from(first)
                yield _regular_chunk(batch, shape, wanted, locate) or parse_rows(
                    shape.rows(source.name, enumerate(_records(batch), first)), wanted, locate
                )
                first += len(batch)

    marks: dict[str | None, Mark] = dict.fromkeys(constants, "partition")
    declared = Declared(marks | dict.fromkeys(index, "index"), _class_names(file))
    return Records(source.name, head, "row", read, declared=declared)


def _index_of(file: pq.ParquetFile) -> Index:
    index: dict[str | None, range | None] = {}
    with suppress(ValueError, LookupError, TypeError):
        for column in json.loads(file.schema_arrow.metadata[b"pandas"])["index_columns"]:
            if isinstance(column, str):
                index[column] = None
                continue
            ids = range(column["start"], column["stop"], column["step"])
            name = _UNNAMED_INDEX if column["name"] is None else str(column["name"])
            only_counts = name == _UNNAMED_INDEX and ids == range(len(ids))
            # The metadata stays as it was when another program drops or adds rows.
            fits = len(ids) == file.metadata.num_rows and name not in file.schema_arrow.names
            if fits and not only_counts:
                index[name] = ids
    return index


def _class_names(file: pq.ParquetFile) -> Mapping[str | None, list[str]]:
    """The class names of each column, where Hugging Face's datasets have stored them."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        info = json.loads(file.schema_arrow.metadata[b"huggingface"])["info"]
        features = info["features"].items()
        return {key: list(map(str, about["names"])) for key, about in features if "names" in about}
    return {}


def _batches(
    file: pq.ParquetFile,
    index: Index,
    constants: FolderColumns,
    size: int,
    columns: list[str] | None = None,
) -> Iterator[pa.RecordBatch]:
    """The file's batches, with columns added for a pandas index that is a range, and constants."""
    done = 0
    for batch in file.iter_batches(size, columns=columns, use_threads=False):
        for name, ids in index.items():
            if ids is not None:
                own = ids[done : done + len(batch)]
                data = pa.py_buffer(np.arange(own.start, own.stop, own.step, dtype=np.int64))
                column = pa.Array.from_buffers(pa.int64(), len(own), [None, data])
                batch = batch.append_column(name, column)
        for name, text in constants.items():
            batch = batch.append_column(name, pa.repeat(_typed(text), len(batch)))
        done += len(batch)
        yield batch


def _typed(text: str | None) -> int | date | str | None:
    """The value in a folder's name, as the table had it."""
    if text and re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        with suppress(ValueError):
            return date.fromisoformat(text)
    return int(text) if text and re.fullmatch(r"0|-?[1-9]\d{0,17}", text) else text


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    try:
        yield
    except MemoryError:  # Arrow's own is an `ArrowException` too
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise unreadable("Parquet", error, source.name) from None


def _first_records(batches: Callable[[int], Iterator[pa.RecordBatch]], count: int) -> list[Any]:
    """The records that decide the columns' roles. A word before each time marks it as text."""
    return next((_records(batch, before_times="time ") for batch in batches(count)), [])


def _records(batch: pa.RecordBatch, before_times: str = "") -> list[Any]:
    columns = (_values(column, before_times) for column in batch.columns)
    return [dict(zip(batch.schema.names, row, strict=True)) for row in zip(*columns, strict=True)]


def _values(column: pa.Array, before_times: str) -> list[Any]:
    """Times become text, since Python's dates cannot hold every time."""
    if pa.types.is_temporal(column.type):
        zone = "Z" if _lacks_its_zone(column) else ""
        times = (column.cast(pa.timestamp(column.type.unit)) if zone else column).cast(pa.string())
        return [before_times + (time + zone if time else "") for time in times.to_pylist()]
    if re.search(r"timestamp\[|duration\[|time64\[", str(column.type)):
        return ["nested times"] * len(column)
    return list(_storage(column).to_pylist())


def _lacks_its_zone(column: pa.Array) -> bool:
    """On Windows, Arrow has no table of time zones, so such times are written in UTC."""
    return sys.platform == "win32" and bool(getattr(column.type, "tz", None))


class _IrregularError(Exception):
    pass


def _regular_chunk(
    batch: pa.RecordBatch, shape: RecordShape, wanted: Wanted, locate: Locate
) -> Chunk | None:
    """The wanted columns of a batch, or None if it must be read record by record."""

    def column(index: int) -> pa.Array:
        if index >= len(shape.entries):
            return _complete(_storage(batch.column(shape.names[index])))
        if not shape.is_keyed:
            raise _IrregularError
        return _complete(_complete(batch.column(shape.container)).field(shape.entries[index]))

    try:
        listed = 0 if shape.is_keyed else len(shape.entries)
        parts, loose = [np.empty((len(batch), 0))], wanted.numbers
        if listed and list(loose[:listed]) == list(range(listed)):
            lists = _storage(batch.column(shape.container))
            parts, loose = [_list_matrix(lists, listed)], loose[listed:]
        parts += [_floats(column(index))[:, None] for index in loose]
        categories = [_coded(_texts(column(index))) for index in wanted.categories]
        texts = [_Texts(_texts(column(index))) for index in wanted.texts]
    except (_IrregularError, pa.ArrowException):
        return None
    numbers = np.concatenate(parts, axis=1)
    return Chunk(numbers, categories, texts, locate) if not np.isnan(numbers).any() else None


def _storage(array: pa.Array) -> pa.Array:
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
    # Arrow and Python spell floats differently.
    if pa.types.is_floating(array.type) or _lacks_its_zone(array):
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
