"""Columns of text, held as codes so that no Python string is made for each row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Indexes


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
