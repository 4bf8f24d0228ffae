"""Parquet files, read a batch at a time."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from svmloss_cli.errors import UserError
from svmloss_cli.readers.arrow_columns import plain, to_chunk
from svmloss_cli.readers.contents import ParseOptions
from svmloss_cli.readers.grid import parse_rows
from svmloss_cli.readers.records import Records, RecordShape
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Chunk, Declared, Table, Wanted, rows_in_head, rows_per_chunk


def parse(source: Source, options: ParseOptions) -> Records:
    """Each row as a record. Regular batches skip the records, and go straight to arrays."""
    with _reading(source):
        # The default read-ahead makes memory grow with the rows.
        file = pq.ParquetFile(source.file(), pre_buffer=False, buffer_size=1 << 16)
        if len(set(fields := file.schema_arrow.names)) < len(fields):
            raise UserError("a column name is repeated.", source.name)
        cells = [value for record in _first_records(file, 1) for value in record.values()]
        width = sum(len(cell) if isinstance(cell, list | dict) else 1 for cell in cells)
        head = list(enumerate(_first_records(file, rows_in_head(width)), 1))

    def read(shape: RecordShape, table: Table, wanted: Wanted) -> Iterator[Chunk]:
        first = 1
        with _reading(source):
            needed = {
                shape.container if c < len(shape.entries) else shape.names[c]
                for c in chain(*wanted)
            }
            columns = [name for name in fields if name in needed or name == shape.container]
            size = rows_per_chunk(len(table.names))
            for batch in file.iter_batches(size, columns=columns, use_threads=False):
                locate = table.counting_from(first)
                yield to_chunk(batch, shape, wanted, locate) or parse_rows(
                    shape.rows(source.name, enumerate(_records(batch), first)), wanted, locate
                )
                first += len(batch)

    return Records(
        source.name, head, "row", read, declared=_declared(file.schema_arrow.metadata or {})
    )


def _declared(metadata: Mapping[bytes, bytes]) -> Declared:
    """The index that pandas notes, and the class names that Hugging Face's datasets do."""
    declared = Declared()
    with suppress(ValueError, LookupError, TypeError):
        index = json.loads(metadata[b"pandas"])["index_columns"]
        declared = Declared({name: "index" for name in index if isinstance(name, str)})
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        features = json.loads(metadata[b"huggingface"])["info"]["features"].items()
        names = {key: list(map(str, about["names"])) for key, about in features if "names" in about}
        declared = declared._replace(value_names=names)
    return declared


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError) as error:
        problem = f"the Parquet file is cut short or damaged ({str(error).splitlines()[0]})"
        raise UserError(problem, source.name) from None


def _first_records(file: pq.ParquetFile, count: int) -> list[Any]:
    """These decide the columns' roles, so a word before each time shows that it is no number."""
    batches = file.iter_batches(count, use_threads=False)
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
