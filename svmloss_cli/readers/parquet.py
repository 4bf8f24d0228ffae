"""Parquet files, read a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from svmloss_cli.errors import UserError
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.records import shape_of
from svmloss_cli.readers.records_arrow import to_chunk
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import (
    HEAD_ROWS,
    Chunk,
    Layout,
    Row,
    Table,
    parse_rows,
    rows_per_chunk,
)


class ParquetTable(Table):
    def __init__(self, source: Source, options: InputOptions) -> None:
        self.source = source.name
        with self._reading():
            # The default read-ahead makes memory grow with the rows.
            self._file = pq.ParquetFile(source.file(), pre_buffer=False, buffer_size=1 << 16)
            fields = self._file.schema_arrow.names
            if len(set(fields)) < len(fields):
                raise UserError("a column name is repeated.", self.source)
            width = shape_of(self._first_records(1), options, self.source).names
            head = self._first_records(min(HEAD_ROWS, rows_per_chunk(len(width)) // 8 + 2))
        self._shape = shape_of(head, options, self.source)
        self.names, self.block_name = self._shape.names, self._shape.container
        self.block = range(len(self._shape.entries))
        self.head = self._rows(head, 1)

    def chunks(self, layout: Layout) -> Iterator[Chunk]:
        first = 1
        with self._reading():
            for batch in self._batches(rows_per_chunk(len(self.names)) * 2):
                locate = self.counting_from(first)
                chunk = to_chunk(batch, self._shape, layout, locate)
                yield chunk or parse_rows(self._rows(_records(batch), first), layout, locate)
                first += len(batch)

    def _batches(self, size: int) -> Iterator[pa.RecordBatch]:
        yield from self._file.iter_batches(size, use_threads=False)

    def _first_records(self, count: int) -> list[Any]:
        return next(map(_records, self._batches(count)), [])

    def _rows(self, records: list[Any], first: int) -> list[Row]:
        rows = []
        for number, record in enumerate(records, first):
            try:
                rows.append(self._shape.row(record))
            except UserError as error:
                raise error.at(self.place(f"row {number}", None)) from None
        return rows

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError) as error:
            problem = f"the Parquet file is cut short or damaged ({str(error).splitlines()[0]})"
            raise UserError(problem, self.source) from None


def _records(batch: pa.RecordBatch) -> list[Any]:
    # Python's dates cannot hold every time, and a time is never a score.
    columns = [
        [f"time {time}" for time in column.cast(pa.string()).to_pylist()]
        if pa.types.is_temporal(column.type)
        else column.to_pylist()
        for column in batch.columns
    ]
    return [dict(zip(batch.schema.names, row, strict=True)) for row in zip(*columns, strict=True)]
