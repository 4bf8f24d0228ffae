"""Parquet files, read a batch at a time."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from svmloss_cli.errors import UserError
from svmloss_cli.readers.arrow_columns import plain, to_chunk
from svmloss_cli.readers.contents import ParseOptions
from svmloss_cli.readers.grid import parse_rows
from svmloss_cli.readers.records import Records, RecordShape
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Chunk, Declared, Table, Wanted, rows_in_head, rows_per_chunk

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
        cells = [value for record in _first_records(file, index, 1) for value in record.values()]
        width = sum(len(cell) if isinstance(cell, list | dict) else 1 for cell in cells)
        head = list(enumerate(_first_records(file, index, rows_in_head(width)), 1))

    def read(shape: RecordShape, table: Table, wanted: Wanted) -> Iterator[Chunk]:
        first = 1
        with _reading(source):
            needed = {
                shape.container if c < len(shape.entries) else shape.names[c]
                for c in wanted.columns
            }
            columns = [name for name in fields if name in needed or name == shape.container]
            size = rows_per_chunk(len(table.names))
            for batch in _batches(file, index, size, columns):
                locate = table.counting_from(first)
                yield to_chunk(batch, shape, wanted, locate) or parse_rows(
                    shape.rows(source.name, enumerate(_records(batch), first)), wanted, locate
                )
                first += len(batch)

    declared = Declared(dict.fromkeys(index, "index"), _class_names(file))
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
    """As Hugging Face's datasets note them, by column."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        features = json.loads(file.schema_arrow.metadata[b"huggingface"])["info"][
            "features"
        ].items()
        return {key: list(map(str, about["names"])) for key, about in features if "names" in about}
    return {}


def _batches(
    file: pq.ParquetFile, index: Index, size: int, columns: list[str] | None = None
) -> Iterator[pa.RecordBatch]:
    """With a column for an index that is a range."""
    done = 0
    for batch in file.iter_batches(size, columns=columns, use_threads=False):
        for name, ids in index.items():
            if ids is not None:
                own = ids[done : done + len(batch)]
                data = pa.py_buffer(np.arange(own.start, own.stop, own.step, dtype=np.int64))
                column = pa.Array.from_buffers(pa.int64(), len(own), [None, data])
                batch = batch.append_column(name, column)
        done += len(batch)
        yield batch


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError) as error:
        problem = f"the Parquet file is cut short or damaged ({str(error).splitlines()[0]})"
        raise UserError(problem, source.name) from None


def _first_records(file: pq.ParquetFile, index: Index, count: int) -> list[Any]:
    """These decide the columns' roles, so a word before each time shows that it is no number."""
    batches = _batches(file, index, count)
    return next((_records(batch, before_times="time ") for batch in batches), [])


def _records(batch: pa.RecordBatch, before_times: str = "") -> list[Any]:
    columns = (_values(column, before_times) for column in batch.columns)
    return [dict(zip(batch.schema.names, row, strict=True)) for row in zip(*columns, strict=True)]


def _values(column: pa.Array, before_times: str) -> list[Any]:
    """Times become text, since Python's dates cannot hold every time."""
    if pa.types.is_temporal(column.type):
        return [before_times + (time or "") for time in column.cast(pa.string()).to_pylist()]
    if re.search(r"timestamp\[|duration\[|time64\[", str(column.type)):
        return ["nested times"] * len(column)
    return list(plain(column).to_pylist())
