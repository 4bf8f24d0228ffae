"""What the checks need to know of the whole input, gathered as the batches go by.

It depends on the order of the examples, and never on how they are cut into batches or files.
"""

from itertools import pairwise

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.features.sparse import as_dense

KEPT_CELLS, KEPT_ROWS, FEWEST_KEPT_OF_A_CLASS = 1 << 21, 2000, 4
# Predicting for every example would slow a large file. From each place on, every n-th has a turn.
TURNS = {0: 1, 5000: 37, 200_000: 373}


class Survey:
    def __init__(self, classes: int, has_scores: bool) -> None:
        self._has_scores = has_scores
        self.label_counts = np.zeros(classes, np.int64)
        self.count = 0
        self.kept: list[tuple[Matrix, Indexes]] = []
        """The scores and labels of each class's first examples, as files are often sorted."""
        self._quota = max(FEWEST_KEPT_OF_A_CLASS, KEPT_ROWS // classes)
        self._room = max(1, KEPT_CELLS // classes)
        self.outcomes = np.zeros((3, classes))
        """By class, for a sample: how often it is the label, the prediction, and both."""
        self.counters: Indexes | None = None
        """The features that have gone up by one in every row."""
        self._last_row: Matrix | None = None

    def add(self, batch: Batch) -> None:
        """Takes in the next batch."""
        counts = np.bincount(batch.labels, minlength=len(self.label_counts))
        if self._has_scores:
            self._keep(batch, counts)
            self._predict(batch)
        else:
            self._follow_counters(batch.values)
        self.label_counts += counts
        self.count += len(batch)

    def _keep(self, batch: Batch, counts: Indexes) -> None:
        if self._room and ((counts > 0) & (self.label_counts < self._quota)).any():
            order = np.argsort(batch.labels, kind="stable")
            offsets = self.label_counts - (counts.cumsum() - counts)
            earlier = np.arange(len(order)) + offsets[batch.labels[order]]  # of the same class
            rows = np.sort(order[earlier < self._quota])[: self._room]
            self.kept.append((batch.values[rows], batch.labels[rows]))
            self._room -= len(rows)

    def _predict(self, batch: Batch) -> None:
        rows = _turns(self.count, self.count + len(batch)) - self.count
        labels, predicted = batch.labels[rows], loss.predictions(batch.values[rows])
        right = labels[labels == predicted]
        for tally, found in zip(self.outcomes, (labels, predicted, right), strict=True):
            tally += np.bincount(found, minlength=len(tally))

    def _follow_counters(self, features: AnyArray) -> None:
        counters = np.arange(features.shape[1]) if self.counters is None else self.counters
        if features.shape[0] > 1:  # few columns get past two rows
            first, second = as_dense(features[:2])[:, counters].astype(np.float64)
            if self._last_row is not None:
                self._last_row = self._last_row[second - first == 1]
            counters = counters[second - first == 1]
        columns = as_dense(features[:, counters]).astype(np.float64)
        if self._last_row is not None:
            columns = np.vstack([self._last_row, columns])
        still = (np.diff(columns, axis=0) == 1).all(axis=0)
        self.counters, self._last_row = counters[still], columns[-1, still]


def _turns(first: int, end: int) -> Indexes:
    """Which of the examples in this range are predicted."""
    edges = [*(min(max(place, first), end) for place in TURNS), end]
    stretches = zip(pairwise(edges), TURNS.values(), strict=True)
    return np.concatenate([np.arange(a + -a % step, b, step) for (a, b), step in stretches])
