"""`.npz` archives: NumPy arrays by name, or one matrix as `scipy.sparse.save_npz` writes it."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import IO

import numpy as np

from svmloss_cli.core.arrays import Sparse, as_sparse
from svmloss_cli.extras import require_extra
from svmloss_cli.messages import UserError, quote, unreadable
from svmloss_cli.readers.formats.catalog import Arrays, ParseOptions
from svmloss_cli.readers.formats.npy import NpyArray
from svmloss_cli.readers.limits import CHUNK_CELLS, check_classes, rows_in_head
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.sparse import Entries, check_indexes, places_of, sparse_chunks
from svmloss_cli.readers.table import Chunk, Declared, Table, Wanted

ROW_LIMIT = 100_000_000  # a few bytes can claim any number of empty rows


def parse(source: Source, options: ParseOptions) -> Arrays | Table:
    """Each array by its name, of which only the header is read for now; or one sparse matrix."""
    if source.extension != ".npz" and b".npy" not in source.peek(300):
        raise UserError("this is an archive. Unpack it, or save the table as CSV.", source.name)
    with _unzipping(source):
        archive = zipfile.ZipFile(source.file())
    if {"format.npy", "shape.npy", "data.npy"} <= set(archive.namelist()):
        return _sparse_table(source)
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
        raise unreadable("an .npz archive", error, source.name) from None


def _sparse_table(source: Source) -> Table:
    require_extra("scipy", f"{source.name}: reading a sparse matrix")
    matrix = _sparse_matrix(source)
    entries, (count, width) = Entries(matrix.data, matrix.indices, matrix.indptr), matrix.shape

    def read(table: Table, wanted: Wanted) -> Iterator[Chunk]:
        places, step = places_of(wanted.numbers, width), count * CHUNK_CELLS // (matrix.nnz + count)
        for first, end in pairwise([*range(0, count, step + 1), count]):
            own, locate = entries.between(first, end), table.counting_from(first + 1)
            texts_in = partial(own.texts_in, width=width)
            yield from sparse_chunks(own.moved(places), texts_in, wanted, locate)

    head = entries.between(0, rows_in_head(width)).dense(width).tolist()
    declared = Declared(omits_zeros=True)
    return Table(source.name, [None] * width, head, read, range(width), declared=declared)


def _sparse_matrix(source: Source) -> Sparse:
    from scipy.sparse import load_npz

    file = source.file()
    try:
        file.seek(0)
        matrix = load_npz(file)
        check_indexes(matrix)
        count, width = matrix.shape
    except (Warning, MemoryError):
        raise
    except Exception as error:  # SciPy raises errors of many types for bytes that it cannot read
        raise unreadable("a sparse matrix of SciPy's", error, source.name) from None
    check_classes(width, source.name)
    if count > ROW_LIMIT:
        raise UserError(f"it has {count:,} rows, over the limit of {ROW_LIMIT:,}.", source.name)
    if matrix.dtype.kind not in "biuf":
        raise UserError(f"the matrix holds {matrix.dtype}. Save real numbers.", source.name)
    matrix = as_sparse(matrix.astype(np.float64))
    matrix.sum_duplicates()
    return matrix
