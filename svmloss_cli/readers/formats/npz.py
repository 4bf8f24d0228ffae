"""`.npz` archives: NumPy arrays by name."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from svmloss_cli.errors import UserError, quote
from svmloss_cli.readers.contents import Arrays, ParseOptions
from svmloss_cli.readers.formats.npy import NpyArray
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table


def parse(source: Source, options: ParseOptions) -> Arrays | Table:
    """Each array by its name, of which only the header is read for now; or one sparse matrix."""
    if source.extension != ".npz" and b".npy" not in source.peek(300):
        raise UserError("this is an archive. Unpack it, or save the table as CSV.", source.name)
    with _unzipping(source):
        archive = zipfile.ZipFile(source.file())
    if {"format.npy", "shape.npy", "data.npy"} <= set(archive.namelist()):
        from svmloss_cli.readers.formats.npz_sparse import parse_sparse

        return parse_sparse(source)
    members = (name for name in archive.namelist() if name.endswith(".npy"))
    return Arrays({name[:-4]: _Member(source, archive, name).array() for name in members})


class _Member:
    """A file inside the archive, whose damage shows only as it is read."""

    def __init__(self, source: Source, archive: zipfile.ZipFile, name: str) -> None:
        self._source, self._name = source, name
        self._in_memory: io.BytesIO | None = None
        with _unzipping(source):
            self._file = archive.open(name)
        source.checksummed.append(self.read)

    def array(self) -> NpyArray:
        return NpyArray(self, f"{self._source.name}, array {quote(self._name[:-4])}", self._rewind)

    def read(self, size: int) -> bytes:
        with _unzipping(self._source):
            return self._file.read(size)

    def _rewind(self) -> IO[bytes]:
        if self._in_memory is None:  # seeking in a compressed file reads it again
            with _unzipping(self._source):
                self._file.seek(0)
                self._in_memory = io.BytesIO(self._file.read())
        self._in_memory.seek(0)
        return self._in_memory


@contextmanager
def _unzipping(source: Source) -> Iterator[None]:
    try:
        with source.reading():
            yield
    except (zipfile.BadZipFile, RuntimeError, ValueError) as error:
        raise UserError(f"the archive is cut short or damaged ({error}).", source.name) from None
