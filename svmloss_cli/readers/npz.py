"""`.npz` archives: a matrix, and arrays with an item for each of its rows."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from svmloss_cli.errors import UserError, counted, listing, quote
from svmloss_cli.notes import note
from svmloss_cli.readers import names
from svmloss_cli.readers.arrays import ArrayTable, InMemory, RowSource, oriented
from svmloss_cli.readers.cells import as_text
from svmloss_cli.readers.npy import NpyArray
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.records import choose_container
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table


def open_npz(source: Source, options: InputOptions) -> Table:
    with _unzipping(source):
        archive = zipfile.ZipFile(source.file())
    arrays = {
        name.removesuffix(".npy"): _Member(source, archive, name).array()
        for name in archive.namelist()
        if name.endswith(".npy")
    }
    classes = arrays.pop("classes", None)
    name = _main_array(arrays, options, source.name)
    main = arrays.pop(name)
    matrix = oriented(main, options)
    if len(main.shape) == 1 and any(
        a.rows == 1 for n, a in arrays.items() if names.is_label_name(n)
    ):
        matrix = InMemory(matrix.take(matrix.rows).reshape(1, -1))

    beside: dict[str, RowSource] = {}
    for other, array in arrays.items():
        if (array.rows, array.width) == (matrix.rows, 1):
            beside[other] = array
        elif (
            options.holds == "matrix" or names.role_key(other) in names.LABEL + names.SAMPLE_WEIGHT
        ):
            raise UserError(
                f"{quote(other)} has the shape {array.shape}, but {quote(name)} has "
                f"{counted(matrix.rows, 'row')}, and needs one value for each.",
                source.name,
            )
        elif options.holds != "labels":
            note(f"{source.name}: skipped the array {quote(other)}.")
    table = ArrayTable(source.name, matrix, beside)
    table.block_name = name
    if classes is not None:
        table.classes = list(map(as_text, classes.take(classes.rows).ravel().tolist()))
    return table


def _main_array(arrays: dict[str, NpyArray], options: InputOptions, source: str) -> str:
    usual = names.CONTAINERS[options.holds] + tuple(options.score_columns or ())
    candidates = [
        name
        for name, array in arrays.items()
        if len(array.shape) > 1 or name in usual or len(arrays) == 1
    ]
    chosen = (
        candidates[0] if len(arrays) == 1 else choose_container(candidates, [], options, source)
    )
    if chosen is None:
        raise UserError(
            f"there is no array named {quote(usual[0])}, only: {listing(list(arrays)) or 'none'}.",
            source,
        )
    return chosen


class _Member:
    """A file inside the archive, whose damage shows only as it is read."""

    def __init__(self, source: Source, archive: zipfile.ZipFile, name: str) -> None:
        self._source, self._name = source, name
        self._in_memory: io.BytesIO | None = None
        with _unzipping(source):
            self._file = archive.open(name)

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
