"""Intervals from random halves of the clusters: Hartigan's typical values.

The mean change is taken over each of many halves, and the interval leaves out the lowest and the
highest of those means. If changes up and down mirror each other, as for two models that were
trained alike, that is exact for any number of clusters and for outliers of any size.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from svmloss_cli.core.arrays import Indexes, Matrix, Vector, distinct_values
from svmloss_cli.core.clusters import Keys, keys_of_numbers

Interval = tuple[float, float]
HALVES = 1024
FEWEST_CLUSTERS = 6  # of fewer, more than 2.5% of the halves are empty
MOST_HELD, AT_A_TIME = 100_000, 100
_KEY_BITS = (45, 14, 12, 10, 8, 6)  # beside 45 bits, there is room for the number of a group


class ClusterSums:
    """Sums for each cluster of each group.

    Once there are too many to hold, clusters whose keys end alike are joined. A set of clusters is
    itself a cluster, so the interval stays valid.
    """

    def __init__(self) -> None:
        self._bits = _KEY_BITS[0]
        self._cells: list[Indexes] = []  # each is the number of a group, and then the end of a key
        self._sums: list[Matrix] = []
        self._gapless = 0  # the number of cells, once they are 0, 1, 2… and so need no search

    def add(self, keys: Keys, groups: Indexes | int, amounts: Sequence[Vector]) -> None:
        """`amounts` has a vector for each sum, with an entry for each example."""
        cells = self._cells_of(groups, keys.view(np.int64))
        if cells.max(initial=0) < self._gapless:
            for sums, own in zip(self._sums[0], amounts, strict=True):
                np.add.at(sums, cells, own)
            return
        self._cells.append(cells)
        self._sums.append(np.array(amounts))
        if sum(map(len, self._cells)) > 1.5 * max(MOST_HELD, len(self._cells[0])):
            self._add_up()

    def each(self, groups: int) -> Iterator[tuple[Indexes, Matrix]]:
        """Some groups that have equally many clusters, and their sums by group and by cluster."""
        self._add_up()
        starts = np.searchsorted(self._cells[0] >> self._bits, range(groups + 1))
        for size in np.unique(sizes := np.diff(starts)):
            alike = np.flatnonzero(sizes == size)
            for some in np.array_split(alike, len(alike) // AT_A_TIME + 1):
                yield some, self._sums[0][:, starts[some, None] + np.arange(size)]

    def _cells_of(self, groups: Indexes | int, keys: Indexes) -> Indexes:
        return np.asarray((groups << self._bits) | (keys & (2**self._bits - 1)))

    def _add_up(self) -> None:
        cells, places = distinct_values(np.concatenate(self._cells))
        while len(cells) > MOST_HELD and self._bits > _KEY_BITS[-1]:
            groups, self._bits = cells >> self._bits, _KEY_BITS[_KEY_BITS.index(self._bits) + 1]
            cells, joined = distinct_values(self._cells_of(groups, cells))
            places = joined[places]
        sums = [np.bincount(places, row) for row in np.hstack(self._sums)]
        self._cells, self._sums = [cells], [np.array(sums, float)]
        self._gapless = len(cells) if cells.max(initial=0) < len(cells) else 0


def intervals(changes: Matrix, weights: Matrix, level: float) -> Sequence[Interval | None]:
    """For each row of clusters, the interval of Σ changes / Σ weights; None for too few."""
    sums, (groups, clusters) = np.array([changes, weights]), changes.shape
    if clusters > HALVES:
        sums = np.pad(sums, [(0, 0), (0, 0), (0, -clusters % HALVES)])
        sums = sums.reshape(2, groups, -1, HALVES).sum(axis=2)
    halves = _halves()[:clusters]
    halves = halves[:, halves.any(axis=0)]
    # An empty half counts as infinitely far out, at both ends.
    if (left_out := int(HALVES * (1 - level) / 2) - (HALVES - halves.shape[1])) < 0:
        return [None] * groups
    order = np.lexsort(np.abs(sums))  # so that the clusters' names make no difference
    changes, weights = np.take_along_axis(sums, order[None], axis=2) @ halves
    means = changes / weights
    means.sort()
    return list(zip(means[:, left_out].tolist(), means[:, -1 - left_out].tolist(), strict=True))


@cache
def _halves() -> Matrix:
    """A row for each cluster, with a 1 for each half that it is in."""
    noise = keys_of_numbers(np.arange(1, HALVES**2 // 64 + 1)).astype("<u8")
    bits = np.unpackbits(noise.view(np.uint8)).reshape(HALVES, HALVES)
    bits[:10] = np.arange(HALVES) >> np.arange(10)[:, None] & 1  # ten clusters have no more halves
    bits[:, 0] = 0  # the method counts the empty half
    return bits.astype(float)
