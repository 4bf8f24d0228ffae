"""The files of the input, opened one at a time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from svmloss_cli.errors import UserError
from svmloss_cli.readers.layouts.find import EmptyTableError, open_table
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.source import FolderColumns, Source, size_of
from svmloss_cli.readers.table import Table


class Files:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._paths = [part for path in task.options.files for part in _parts_of(path, task)]
        self._source: Source | None = None
        self._bytes_done = 0
        sizes = [size_of(path) for path, _ in self._paths]
        self.total_bytes = None if None in sizes else sum(filter(None, sizes))

    @property
    def has_more(self) -> bool:
        return bool(self._paths)

    def bytes_read(self) -> int:
        """How far the reading has come, over all files."""
        return self._bytes_done + (self._source.bytes_read() if self._source else 0)

    @contextmanager
    def damage_first(self) -> Iterator[None]:
        """An error gives way to one that says that the open file is damaged, if it is."""
        try:
            yield
        except UserError:
            if self._source:
                self._source.refuse_if_damaged()
            raise

    def tables(self) -> Iterator[Table]:
        """At least one. Opening each closes the one before."""
        has_rows = False
        while self._paths:
            path, columns = self._paths.pop(0)
            source = self._source = Source(path, in_folder=columns)
            try:
                table = open_table(source, self._task)
            except EmptyTableError:
                # Programs that write Parquet in parts leave some of them empty.
                is_part = source.extension == ".parquet" or path not in self._task.options.files
                if not is_part or not (has_rows or self._paths):
                    raise
                self._task.notes.note(f"{source.name}: skipped, since it has no rows.")
            else:
                has_rows = True
                yield table
            self._bytes_done = self.bytes_read()
            source.close()
            self._source = None


def _parts_of(path: str, task: Task) -> list[tuple[str, FolderColumns]]:
    if not os.path.isdir(path):
        return [(path, {})]
    from svmloss_cli.readers.folders import parts_of

    return parts_of(path, task.notes)
