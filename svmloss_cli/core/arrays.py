"""The kinds of array in use: dense, sparse, and text held as codes. SciPy is imported only here."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from svmloss_cli.extras import has_extra, require_extra
from svmloss_cli.messages import UserError

# `numpy.typing` has a shorter way to say this, but is slow to import.
Matrix: TypeAlias = np.ndarray[Any, np.dtype[np.floating[Any]]]
Vector: TypeAlias = Matrix
Indexes: TypeAlias = np.ndarray[Any, np.dtype[np.integer[Any]]]
AnyArray: TypeAlias = np.ndarray[Any, np.dtype[Any]]

Numbers = TypeVar("Numbers", float, Matrix)

ROUNDING = 4 * 2.0**-52  # a few units in the last place, relative
_POWERS = np.array([float(10**n) for n in range(23)])  # those that a float holds exactly
_DECADES = np.array([float(f"1e{n}") for n in range(-8, 14)])


def denoise(values: Matrix, magnitudes: Matrix) -> Matrix:
    """The values without float noise. Each is a sum of numbers of about its magnitude.

    A value moves to the nearest decimal of 14 digits, but only if float rounding explains the
    distance: 1.3 - 2.3 + 1 becomes 0, and a true 1.5e-09 stays.
    """
    power = _POWERS[22 - np.searchsorted(_DECADES, magnitudes, "right")]
    decimal = np.rint(values * power) / power
    return np.where(np.abs(decimal - values) <= ROUNDING * magnitudes, decimal, values)


def finite(values: Numbers, what: str = "the loss") -> Numbers:
    """The values, or an error that says what overflowed."""
    if not (math.isfinite(values) if isinstance(values, float) else np.isfinite(values).all()):
        raise UserError(f"{what} is too large for a float (over 1.8e308). Scale the input down.")
    return values


class NamedMatrix(NamedTuple):
    """A matrix, with the names of its rows and columns if it has any."""

    source: str
    values: Matrix
    rows: Sequence[str] | None = None
    columns: Sequence[str] | None = None
    bias: Vector | None = None
    """A bias that the file stores apart from the matrix."""

    @property
    def size(self) -> str:
        return " × ".join(map(str, self.values.shape))

    def transposed(self) -> "NamedMatrix":
        return self._replace(values=self.values.T, rows=self.columns, columns=self.rows)


Sparse: TypeAlias = Any  # a scipy.sparse.csr_array
Rows: TypeAlias = Any  # a `Sparse`, or a NumPy matrix

SMALL_CELLS = 2_000_000  # a table of fewer is quick as it is, and spares the import of SciPy
MOST_FILLED = 0.2  # of the cells; beyond this, dense products are the quicker


def _scipy() -> Any:
    return require_extra("scipy", "sparse data")


def is_sparse(rows: Rows) -> bool:
    return not isinstance(rows, np.ndarray)


def may_be_sparse(count: int, width: int) -> bool:
    """Whether a table of this size can gain from leaving out its zeros."""
    return count * width > SMALL_CELLS and has_extra("scipy")


def is_best_sparse(parts: Sequence[Rows]) -> bool:
    """Whether these rows, taken together, are many and mostly zeros."""
    count, width = sum(part.shape[0] for part in parts), parts[0].shape[1]
    return may_be_sparse(count, width) and is_mostly_zeros(parts)


def held_values(rows: Rows) -> AnyArray:
    """The values that are stored: all of a dense matrix, and the entries of a sparse one."""
    return np.asarray(rows.data if is_sparse(rows) else rows)


def is_mostly_zeros(parts: Sequence[Rows]) -> bool:
    room = MOST_FILLED * sum(part.shape[0] for part in parts) * parts[0].shape[1]
    filled = accumulate(np.count_nonzero(held_values(part)) for part in parts)
    return all(count <= room for count in filled)


def as_dense(rows: Rows) -> AnyArray:
    return np.asarray(rows.toarray() if is_sparse(rows) else rows)


def as_sparse(rows: Rows) -> Sparse:
    return _scipy().csr_array(rows, dtype=np.float64)


def from_entries(values: Vector, columns: Indexes, starts: Indexes, width: int) -> Sparse:
    """A sparse matrix whose row i has the entries from `starts[i]` up to `starts[i + 1]`."""
    index_type = np.int32 if len(values) < 2**31 else np.int64
    indexes = (np.asarray(given, index_type) for given in (columns, starts))
    return _scipy().csr_array((values, *indexes), shape=(len(starts) - 1, width))


def rearranged(rows: Rows, order: Indexes) -> Rows:
    """The rows with their columns in this order, where -1 stands for a column of zeros."""
    is_there = order >= 0
    if is_there.all():
        return rows[:, order]
    if not is_sparse(rows) and not may_be_sparse(len(rows), len(order)):
        return np.where(is_there, rows[:, order], 0)
    kept = as_sparse(rows)[:, order[is_there]]
    return from_entries(kept.data, np.flatnonzero(is_there)[kept.indices], kept.indptr, len(order))


def cells_where(rows: Rows, test: Callable[[AnyArray], AnyArray]) -> tuple[Indexes, Indexes]:
    """The row and column of each value that passes the test. The test must be false for 0."""
    if not is_sparse(rows):
        found_rows, columns = np.nonzero(test(rows))
        return found_rows, columns
    places = np.flatnonzero(test(rows.data))
    return np.searchsorted(rows.indptr, places, "right") - 1, rows.indices[places]


def stacked(parts: Sequence[Rows]) -> Rows:
    """The parts one below the other. The result is sparse if any part is."""
    if not any(map(is_sparse, parts)):
        return np.concatenate(parts)
    return as_sparse(_scipy().vstack(list(map(as_sparse, parts)), format="csr"))


def side_by_side(parts: Sequence[Rows]) -> Rows:
    """The parts one beside the other. The result is sparse if any part is."""
    if not any(map(is_sparse, parts)):
        return np.hstack(parts)
    return as_sparse(_scipy().hstack(list(map(as_sparse, parts)), format="csr"))


class Coded(NamedTuple):
    """A column of text, as indexes into its distinct texts."""

    codes: Indexes
    texts: Sequence[str]

    def cells(self) -> list[str]:
        return [self.texts[code] for code in self.codes.tolist()]

    def take(self, rows: Indexes) -> "Coded":
        """These rows, with only the texts that they have."""
        occurring, codes = distinct_values(self.codes[rows])
        return Coded(codes, [self.texts[code] for code in occurring.tolist()])


def encode(cells: Sequence[str]) -> Coded:
    """The cells as categories, in order of first appearance."""
    index = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    codes = np.fromiter(map(index.__getitem__, cells), np.intp, len(cells))
    return Coded(codes, [cell.strip() for cell in index])


def distinct_values(values: AnyArray) -> tuple[AnyArray, Indexes]:
    """The distinct values in order, and each value's index among them."""
    if values.dtype.kind in "iu" and len(values):
        low, high = int(values.min()), int(values.max())
        if high - low < 8 * len(values) and high < 2**62:
            shifted = values.astype(np.intp) - low  # counting is quicker than sorting
            found = np.flatnonzero(places := np.bincount(shifted))
            places[found] = np.arange(len(found))
            return found + low, places[shifted]
    distinct, places = np.unique(values, return_inverse=True)
    return distinct, places
