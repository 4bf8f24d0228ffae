"""What the checks need to know of the whole input, gathered as the batches go by.

It depends on the examples' positions, and never on how they are cut into batches or files.
"""

from functools import cached_property

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix
from svmloss_cli.core.batch import Batch

KEPT_CELLS = 1 << 20
MOST_KEPT_OF_A_CLASS = 50
ALL_PREDICTED_UP_TO, THEN_EVERY = 5000, 37  # predicting for every example would slow a large file


class Survey:
    def __init__(self, classes: int, has_scores: bool) -> None:
        self._has_scores = has_scores
        self.label_counts = np.zeros(classes, np.int64)
        self._kept: list[Matrix] = []
        self._room: int | None = None
        self.outcomes = np.zeros((3, classes))
        """By class, for a sample: how often it is the label, the prediction, and both."""
        self.counters: Indexes | None = None
        """The features that have gone up by one in every row."""
        self._last_row: Matrix | None = None

    @property
    def count(self) -> int:
        return int(self.label_counts.sum())

    @cached_property
    def scores(self) -> Matrix:
        """Those of the first few examples of each class, since files are often sorted by class."""
        return np.concatenate(self._kept)

    def add(self, batch: Batch) -> None:
        """Takes in the next batch."""
        counts = np.bincount(batch.labels, minlength=len(self.label_counts))
        if self._has_scores:
            self._keep(batch, counts)
            self._predict(batch)
        else:
            self._follow_counters(batch.values)
        self.label_counts += counts

    def _keep(self, batch: Batch, counts: Indexes) -> None:
        width = batch.values.shape[1]
        quota = min(MOST_KEPT_OF_A_CLASS, max(1, KEPT_CELLS // width**2))
        room = max(1, KEPT_CELLS // width) if self._room is None else self._room
        if room and ((counts > 0) & (self.label_counts < quota)).any():
            order = np.argsort(batch.labels, kind="stable")
            labels = batch.labels[order]
            earlier = (
                np.arange(len(order))
                - (counts.cumsum() - counts)[labels]
                + self.label_counts[labels]
            )
            rows = np.sort(order[earlier < quota])[:room]
            self._kept.append(batch.values[rows])
            self._room = room - len(rows)

    def _predict(self, batch: Batch) -> None:
        positions, classes = batch.positions, len(self.label_counts)
        is_due = positions // THEN_EVERY * THEN_EVERY == positions  # % is several times slower
        rows = np.flatnonzero((positions <= ALL_PREDICTED_UP_TO) | is_due)
        labels, predicted = batch.labels[rows], loss.predictions(batch.values[rows])
        for tally, found in zip(
            self.outcomes, (labels, predicted, labels[labels == predicted]), strict=True
        ):
            tally += np.bincount(found, minlength=classes)

    def _follow_counters(self, features: AnyArray) -> None:
        counters = np.arange(features.shape[1]) if self.counters is None else self.counters
        columns = features[:, counters].astype(np.float64)
        if self._last_row is not None:
            columns = np.vstack([self._last_row, columns])
        still = (np.diff(columns, axis=0) == 1).all(axis=0)
        self.counters, self._last_row = counters[still], columns[-1, still]
