"""What the formats share that list only the values that are not 0."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from svmloss_cli.core import arrays
from svmloss_cli.core.arrays import Indexes, Matrix, Vector, encode
from svmloss_cli.extras import has_extra, how_to_install
from svmloss_cli.messages import Notes, UserError
from svmloss_cli.readers.limits import rows_per_chunk
from svmloss_cli.readers.table import Chunk, Locate, Wanted

CELL_LIMIT = 500_000_000  # without SciPy, which lets the zeros stay out


class Entries(NamedTuple):
    """Row i has the values from `starts[i]` up to `starts[i + 1]`, each in another column."""

    values: Vector
    columns: Indexes
    starts: Indexes

    @property
    def rows(self) -> int:
        return len(self.starts) - 1

    def row_of(self, entry: int) -> int:
        return int(np.searchsorted(self.starts, entry, "right")) - 1

    def between(self, first: int, end: int) -> "Entries":
        """The rows from `first` up to `end`."""
        starts = self.starts[first : end + 1]
        own = slice(starts[0], starts[-1])
        return Entries(self.values[own], self.columns[own], starts - starts[0])

    def moved(self, places: Indexes) -> "Entries":
        """The entries with column c moved to `places[c]`, or left out where that is -1."""
        columns = places[self.columns]
        if (is_kept := columns >= 0).all():
            return self._replace(columns=columns)
        starts = np.append(0, is_kept.cumsum())[self.starts]
        return Entries(self.values[is_kept], columns[is_kept], starts)

    def dense(self, width: int) -> Matrix:
        matrix = np.zeros((self.rows, width))
        matrix[np.repeat(np.arange(self.rows), np.diff(self.starts)), self.columns] = self.values
        return matrix

    def texts_in(self, column: int, width: int) -> list[str]:
        """One column, as a text table would hold it."""
        numbers = self.moved(places_of([column], width)).dense(1)[:, 0].tolist()
        return ["" if np.isnan(number) else str(number) for number in numbers]


def places_of(columns: Sequence[int], width: int) -> Indexes:
    """For each column of a table, its place among these, or -1."""
    places = np.full(width, -1, np.int32)
    places[list(columns)] = range(len(columns))
    return places


def sparse_chunks(
    numbers: Entries, texts_in: Callable[[int], list[str]], wanted: Wanted, locate: Locate
) -> Iterator[Chunk]:
    """Sparse rows as chunks. `numbers` has the wanted columns; `texts_in` gives any as text."""
    width = len(wanted.numbers)
    is_sparse = wanted.may_be_sparse and arrays.may_be_sparse(numbers.rows, width)
    step = numbers.rows if is_sparse else rows_per_chunk(width)
    categories, texts = list(map(texts_in, wanted.categories)), list(map(texts_in, wanted.texts))

    def chunk_from(start: int) -> Chunk:
        own = numbers.between(start, start + step)
        return Chunk(
            arrays.from_entries(*own, width) if is_sparse else own.dense(width),
            [encode(cells[start : start + step]) for cells in categories],
            [cells[start : start + step] for cells in texts],
            lambda row, column: locate(start + row, column),
        )

    return map(chunk_from, range(0, numbers.rows, step))


def check_indexes(matrix: Any) -> None:
    """Raises `ValueError` for a damaged matrix of SciPy's, whose compiled loops would crash."""
    if hasattr(matrix, "indptr"):
        matrix.check_format(full_check=True)
        if (np.diff(matrix.indptr) < 0).any():  # SciPy leaves this out if there are no values
            raise ValueError("its indexes are out of order")


def check_cells(cells: int, source: str, notes: Notes) -> None:
    """Notes that without SciPy the zeros are filled in, and refuses to fill in too many."""
    if cells <= arrays.SMALL_CELLS or has_extra("scipy"):
        return
    advice = f"With the scipy extra, the zeros are left out. {how_to_install('scipy')}"
    if cells > CELL_LIMIT:
        raise UserError(
            f"with the zeros filled in, it would be over the limit of {CELL_LIMIT // 10**6} "
            f"million cells. {advice}",
            source,
        )
    notes.note(f"{source}: its zeros are filled in, which takes time and memory. {advice}")
