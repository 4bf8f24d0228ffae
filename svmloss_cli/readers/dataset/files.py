"""The files of the input, opened one at a time."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from svmloss_cli.messages import Notes, UserError
from svmloss_cli.readers.layouts.find import EmptyTableError, open_table
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.source import FolderColumns, Source, size_of
from svmloss_cli.readers.table import Table


class Files:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._paths = [
            (*part, given) for given in task.options.files for part in files_in(given, task.notes)
        ]
        self._source: Source | None = None
        self._bytes_done = 0
        sizes = [size_of(path) for path, _, _ in self._paths]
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
        names_in: dict[str, Sequence[str | None]] = {}  # the parts of a folder are one table
        while self._paths:
            path, columns, given = self._paths.pop(0)
            source = self._source = Source(path, in_folder=columns)
            source.is_live = source.is_pipe and self._task.options.say_everything
            try:
                table = open_table(source, self._task)
            except EmptyTableError:
                # Programs that write Parquet in parts leave some of them empty.
                is_part = source.extension == ".parquet" or path != given
                if not is_part or not (names_in or self._paths):
                    raise
                self._task.notes.note(f"{source.name}: skipped, since it has no rows.")
            else:
                yield table.in_order_of(names_in.setdefault(given, table.names))
            self._bytes_done = self.bytes_read()
            source.close()
            self._source = None


def files_in(path: str, notes: Notes) -> list[tuple[str, FolderColumns]]:
    """The parts of a folder, or else the file itself."""
    if not os.path.isdir(path):
        return [(path, {})]
    from svmloss_cli.readers.folders import parts_of

    return parts_of(path, notes)
