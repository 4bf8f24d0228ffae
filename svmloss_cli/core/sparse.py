"""Features that are mostly zeros, held as SciPy's compressed rows. SciPy is imported only here."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Indexes, Vector
from svmloss_cli.extras import has_extra, require_extra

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
