"""From a table's columns to features: a 0 or 1 for each category, and the mean in each gap.

Until it is encoded, a batch has the columns of numbers as its values, with NaN for a gap, and it
carries the columns of categories as text.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import arrays
from svmloss_cli.core.arrays import Coded, Indexes, Matrix, Rows, Vector, finite
from svmloss_cli.core.batch import Batch
from svmloss_cli.extras import has_extra


class Encoding(NamedTuple):
    columns: Sequence[str]
    """The names of the table's columns, in their order. Without a header: x1, x2, …"""
    categories: dict[str, Sequence[str]]
    """The values of each column that holds categories."""
    means: Vector | None = None
    """What fills a gap in each of the other columns; None if a gap is an error."""
    has_header: bool = True

    @property
    def number_columns(self) -> list[str]:
        return [column for column in self.columns if column not in self.categories]

    @property
    def feature_names(self) -> list[str]:
        names = []
        for column in self.columns:
            if column in self.categories:
                names += [f"{column}={value}" for value in self.categories[column]]
            else:
                names.append(column)
        return names

    @property
    def width(self) -> int:
        return len(self.columns) + sum(len(values) - 1 for values in self.categories.values())

    def without(self, column: str) -> "Encoding":
        categories = {name: own for name, own in self.categories.items() if name != column}
        columns = [name for name in self.columns if name != column]
        return self._replace(columns=columns, categories=categories)

    def fitted(self, batches: Sequence[Batch]) -> "Encoding":
        """An encoding of the same columns, with the categories and means of these examples."""
        categories: dict[str, Sequence[str]] = {
            column: _in_order({text for batch in batches for text in batch.carried[column].texts})
            for column in self.categories
        }
        means = None if self.means is None else column_means([batch.values for batch in batches])
        return self._replace(categories=categories, means=means)

    def apply(self, batch: Batch) -> Batch:
        """The batch with features as its values."""
        numbers = batch.values if self.means is None else _filled(batch.values, self.means)
        if not self.categories:
            return batch.with_values(numbers)
        return batch.with_values(arrays.side_by_side(list(self._pieces(batch, numbers))))

    def apply_to_all(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """The batches as features. Without SciPy they are cut up first, to limit the memory."""
        for batch in batches:
            step = len(batch) if has_extra("scipy") else arrays.SMALL_CELLS // self.width + 1
            if step >= len(batch):
                yield self.apply(batch)
                continue
            for rows in np.split(np.arange(len(batch)), range(step, len(batch), step)):
                yield self.apply(batch.take(rows))

    def _pieces(self, batch: Batch, numbers: Rows) -> Iterator[Rows]:
        is_sparse, start = arrays.may_be_sparse(len(batch), self.width), 0
        for are_categories, columns in groupby(self.columns, self.categories.__contains__):
            if are_categories:
                for column in columns:
                    yield _one_hot(batch.carried[column], self.categories[column], is_sparse)
            else:
                end = start + len(list(columns))
                yield numbers[:, start:end]
                start = end


def _in_order(texts: set[str]) -> list[str]:
    """Numbers are sorted as numbers, so that 10 follows 9. An empty cell is no category."""
    values = sorted(texts - {""})
    are_numbers = all(re.fullmatch(r"-?\d+(\.\d+)?", value) for value in values)
    return sorted(values, key=float) if are_numbers else values


def _one_hot(column: Coded, values: Sequence[str], is_sparse: bool) -> Rows:
    place_of = {value: place for place, value in enumerate(values)}
    places = np.array([place_of.get(text, -1) for text in column.texts])[column.codes]
    if not is_sparse:
        return (places[:, None] == np.arange(len(values))).astype(np.uint8)
    is_known = places >= 0
    starts = np.append(0, is_known.cumsum())
    return arrays.from_entries(np.ones(starts[-1]), places[is_known], starts, len(values))


def _filled(numbers: Rows, means: Vector) -> Rows:
    if not arrays.is_sparse(numbers):
        gaps = np.isnan(numbers)
        return np.where(gaps, means, numbers) if gaps.any() else numbers
    filled = numbers.copy()
    filled.data = np.where(np.isnan(numbers.data), means[numbers.indices], numbers.data)
    return filled


def gap_counts(parts: Sequence[Rows]) -> Indexes:
    """How many numbers each column lacks."""
    columns = [arrays.cells_where(part, np.isnan)[1] for part in parts]
    return np.bincount(np.concatenate(columns), minlength=parts[0].shape[1])


def column_means(parts: Sequence[Rows]) -> Vector:
    """Each column's mean, leaving out its gaps. A column that is all gaps gets 0."""
    counts = np.maximum(sum(part.shape[0] for part in parts) - gap_counts(parts), 1)
    means = np.zeros(parts[0].shape[1])
    # The second round takes out the rounding, so that a constant column stays constant.
    for _ in range(2):
        means = means + sum(_sums_about(means, part) for part in parts) / counts
    return finite(means, "a column's mean")


def _sums_about(origin: Vector, numbers: Rows) -> Matrix:
    if not arrays.is_sparse(numbers):
        return np.asarray(np.nansum(numbers - origin, axis=0))
    count, width = numbers.shape
    shifted = np.nan_to_num(numbers.data - origin[numbers.indices])
    zeros = count - np.bincount(numbers.indices, minlength=width)
    return np.asarray(np.bincount(numbers.indices, shifted, width) - zeros * origin)
