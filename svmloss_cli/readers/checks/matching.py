"""Does another way to match the labels with the columns predict clearly better?"""

import math
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.readers.checks.sample import Sample
from svmloss_cli.readers.columns.proofs import FEWEST_FOR_SPREAD

MOST_SHIFTS = 100
MOST_PAIRED = 100  # classes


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
        return np.asarray(self.labels[sample.scores[:, self.columns].argmax(axis=1)])

    def applied_to(self, sample: Sample) -> Sample:
        return sample._replace(labels=self.columns[np.searchsorted(self.labels, sample.labels)])


def best_matching(sample: Sample) -> Matching:
    """The present one, unless another is clearly better. A simple one goes before a reordering."""
    labels = np.unique(sample.labels)
    best = Matching(labels, labels)
    if len(labels) < 2 or len(sample.labels) < FEWEST_FOR_SPREAD:
        return best
    room = min(sample.scores.shape[1] - 1 - labels[-1], MOST_SHIFTS * 10 // max(len(labels), 10))
    shifts = [Matching(labels, labels + by) for by in range(-min(labels[0], 1), room + 1)]
    shifted = max(shifts, key=lambda found: (found.predictions(sample) == sample.labels).sum())
    if sample.is_clearly_better(shifted.predictions(sample), best.predictions(sample)):
        best = shifted
    if sample.is_clearly_better(_held_out_predictions(sample, labels), best.predictions(sample)):
        best = _learned(sample, labels)
    return best


def _held_out_predictions(sample: Sample, labels: Indexes) -> Indexes:
    """Each half by the other half's matching, so that the search itself gains nothing."""
    predicted = np.empty_like(sample.labels)
    by_class = np.argsort(sample.labels, kind="stable")
    halves = by_class[::2], by_class[1::2]
    for taught, tested in (halves, halves[::-1]):
        predicted[tested] = _learned(sample.take(taught), labels).predictions(sample.take(tested))
    return predicted


def _learned(sample: Sample, labels: Indexes) -> Matching:
    """Each label gets the column that rises most with it, the surest label first."""
    scores = sample.scores - sample.scores.mean(axis=0)
    rises = np.zeros((len(labels), scores.shape[1]))
    np.add.at(rises, np.searchsorted(labels, sample.labels), scores / (scores.std(axis=0) + 1e-300))
    rises /= np.maximum(np.bincount(sample.labels, minlength=labels[-1] + 1)[labels], 1)[:, None]
    columns = np.empty_like(labels)
    for row in np.argsort(-rises.max(axis=1), kind="stable").tolist():
        columns[row] = rises[row].argmax()
        rises[:, columns[row]] = -np.inf
    return Matching(labels, columns)


def votes(sample: Sample) -> Indexes | None:
    """The predictions if each column is for a pair of classes, and above 0 for the first."""
    scores = sample.scores
    classes = round((2 * scores.shape[1]) ** 0.5 + 0.5)
    is_possible = max(2, sample.labels.max()) < classes <= MOST_PAIRED
    if not is_possible or scores.shape[1] != math.comb(classes, 2):
        return None
    first, second = np.eye(classes)[np.array(np.triu_indices(classes, 1))]
    return np.asarray((np.sign(scores) @ (first - second)).argmax(axis=1))
