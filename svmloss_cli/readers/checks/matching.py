"""Does another way to match the labels with the columns predict clearly better?"""

import math
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.readers.checks.sample import Sample
from svmloss_cli.readers.columns.proofs import FEWEST_FOR_SPREAD

MOST_SHIFTS = 100
MANY_CLASSES = 100


class Matching(NamedTuple):
    labels: Indexes
    """The positions that occur as labels, in order."""
    columns: Indexes
    """The column that each of them stands for."""

    @property
    def shift(self) -> int | None:
        """How far every label has moved, if all have moved alike."""
        moves = self.columns - self.labels
        return int(moves[0]) if (moves == moves[0]).all() else None

    def predictions(self, sample: Sample) -> Indexes:
        """As labels. The columns that it does not use have no say."""
        label_of_column = np.full(sample.scores.shape[1], -1)
        label_of_column[self.columns] = self.labels
        found: Indexes = label_of_column[sample.scores.argmax(axis=1)]
        if (is_unused := found < 0).any():  # to pick columns is slow, so only these rows do
            found[is_unused] = self.labels[sample.scores[is_unused][:, self.columns].argmax(axis=1)]
        return found

    def applied_to(self, sample: Sample) -> Sample:
        return sample._replace(labels=self.columns[np.searchsorted(self.labels, sample.labels)])


def best_matching(sample: Sample) -> Matching:
    """The present one, unless another is clearly better. A simple one goes before a reordering."""
    labels = np.flatnonzero(np.bincount(sample.labels))  # np.unique has a slow import
    best = Matching(labels, labels)
    if len(labels) < 2 or len(sample.labels) < FEWEST_FOR_SPREAD:
        return best
    room = min(sample.scores.shape[1] - 1 - labels[-1], MOST_SHIFTS * 10 // max(len(labels), 10))
    shifts = [Matching(labels, labels + by) for by in range(-min(labels[0], 1), room + 1)]
    shifted = max(shifts, key=lambda found: (found.predictions(sample) == sample.labels).sum())
    if sample.is_clearly_better(shifted.predictions(sample), best.predictions(sample)):
        best = shifted
    so_far = best.predictions(sample)
    # Among many classes, columns in another order leave no skill, and the search takes long.
    if len(labels) > MANY_CLASSES and sample.has_skill(so_far):
        return best
    is_better = sample.is_clearly_better(_held_out_predictions(sample, labels), so_far)
    return _learned(sample, labels) if is_better else best


def _held_out_predictions(sample: Sample, labels: Indexes) -> Indexes:
    """Each half by the other half's matching, so that the search itself gains nothing."""
    predicted = np.empty_like(sample.labels)
    by_class = np.argsort(sample.labels, kind="stable")
    halves = [(rows, sample.take(rows)) for rows in (by_class[::2], by_class[1::2])]
    for (_, taught), (rows, tested) in (halves, halves[::-1]):
        predicted[rows] = _learned(taught, labels).predictions(tested)
    return predicted


def _learned(sample: Sample, labels: Indexes) -> Matching:
    """Each label gets the column that rises most with it, the surest label first."""
    scores, rises = sample.scores, np.zeros((len(labels), sample.scores.shape[1]))
    usual = scores.mean(axis=0)
    for row, label in enumerate(labels.tolist()):
        if len(own := scores[sample.labels == label]):
            rises[row] = own.sum(axis=0) / len(own) - usual
    rises /= scores.std(axis=0) + 1e-300
    columns, if_taken = np.empty_like(labels), np.zeros(scores.shape[1])
    for row in np.argsort(-rises.max(axis=1), kind="stable").tolist():
        columns[row] = (rises[row] + if_taken).argmax()
        if_taken[columns[row]] = -np.inf
    return Matching(labels, columns)


def votes(sample: Sample) -> Indexes | None:
    """The predictions if each column is for a pair of classes, and above 0 for the first."""
    scores = sample.scores
    classes = round((2 * scores.shape[1]) ** 0.5 + 0.5)
    is_possible = max(2, sample.labels.max()) < classes <= MANY_CLASSES
    if not is_possible or scores.shape[1] != math.comb(classes, 2):
        return None
    first, second = np.eye(classes)[np.array(np.triu_indices(classes, 1))]
    return np.asarray((np.sign(scores) @ (first - second)).argmax(axis=1))
