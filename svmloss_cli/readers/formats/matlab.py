"""MATLAB's `.mat` files: arrays by name."""

import warnings
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.messages import UserError, quote, unreadable
from svmloss_cli.readers.arrays import StoredArray
from svmloss_cli.readers.formats.catalog import Arrays, ParseOptions
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.sparse import check_indexes


def parse(source: Source, options: ParseOptions) -> Arrays:
    file = source.file()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            variables = scipy.io.loadmat(file)
        for matrix in filter(scipy.sparse.issparse, variables.values()):
            check_indexes(matrix)
    except NotImplementedError:
        problem = "a version 7.3 file is not read. In MATLAB, save it again with the option -v7."
        raise UserError(problem, source.name) from None
    except MemoryError:
        raise
    except Exception as error:  # SciPy raises errors of many types for bytes that it cannot read
        raise unreadable("a MATLAB file", error, source.name) from None
    return Arrays(
        {
            name: _Variable(value, f"{source.name}, array {quote(name)}")
            for name, value in variables.items()
            if not name.startswith("__")
        }
    )


class _Variable(StoredArray):
    def __init__(self, value: Any, source: str) -> None:
        self.source, self._is_sparse = source, scipy.sparse.issparse(value)
        array: Any = value.tocsr() if self._is_sparse else _from_cells(value)
        if not self._is_sparse and array.ndim == 2 and 1 in array.shape:  # MATLAB has no vectors
            array = array.ravel()
        self.shape: tuple[int, ...] = array.shape
        self.rows, self.width = self.shape[0], int(np.prod(self.shape[1:]))
        self.is_plain = array.dtype.kind in "biufU"
        self._array, self._done = array, 0

    def peek(self, count: int) -> AnyArray:
        if not self.is_plain:
            raise UserError("this is not an array of real numbers or of names.", self.source)
        rows = self._array[self._done : self._done + count]
        return np.asarray(rows.toarray() if self._is_sparse else rows).reshape(-1, self.width or 1)

    def take(self, count: int) -> AnyArray:
        rows = self.peek(count)
        self._done += len(rows)
        return rows


def _from_cells(value: AnyArray) -> AnyArray:
    """A cell array of names, as an array of text. Any other array stays as it is."""
    if value.dtype != object or not all(np.size(cell) == 1 for cell in value.flat):
        return value
    return np.array([np.ravel(cell)[0] for cell in value.flat]).reshape(value.shape)
