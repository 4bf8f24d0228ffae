"""One sparse matrix, as `scipy.sparse.save_npz` writes it."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from svmloss_cli.core.features.sparse import Sparse, as_sparse
from svmloss_cli.errors import UserError
from svmloss_cli.extras import require_extra
from svmloss_cli.readers.limits import check_classes
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.sparse import Entries, places_of, sparse_chunks
from svmloss_cli.readers.table import CHUNK_CELLS, Chunk, Declared, Table, Wanted, rows_in_head

ROW_LIMIT = 100_000_000  # a few bytes can claim any number of empty rows


def parse_sparse(source: Source) -> Table:
    """Its columns have no names."""
    require_extra("scipy", f"{source.name}: reading a sparse matrix")
    matrix = _matrix(source)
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


def _matrix(source: Source) -> Sparse:
    from scipy.sparse import load_npz

    file = source.file()
    try:
        file.seek(0)
        matrix = load_npz(file)
        if hasattr(matrix, "check_format"):  # SciPy's compiled loops trust the indexes
            matrix.check_format(full_check=True)
        count, width = matrix.shape
    except Exception as error:  # SciPy raises errors of many types for damaged bytes
        problem = f"this is not a sparse matrix of SciPy's, or it is damaged ({error})."
        raise UserError(problem, source.name) from None
    check_classes(width, source.name)
    if count > ROW_LIMIT:
        raise UserError(f"it has {count:,} rows, over the limit of {ROW_LIMIT:,}.", source.name)
    if matrix.dtype.kind not in "biuf":
        raise UserError(f"the matrix holds {matrix.dtype}. Save real numbers.", source.name)
    matrix = as_sparse(matrix.astype(np.float64))
    matrix.sum_duplicates()
    return matrix
