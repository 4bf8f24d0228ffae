"""A sample of the scores, and the statistics by which two readings of it are compared."""

from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix, Vector

CLEARLY = 3.5  # standard deviations
LEAST_GAIN = 0.1  # of the sample


class Sample(NamedTuple):
    scores: Matrix
    """In the file's own order of columns. A masked class has the lowest score of the sample."""
    labels: Indexes
    """The column of each true class."""
    shares: Vector
    """How many examples each row stands for."""

    def take(self, rows: AnyArray) -> "Sample":
        return Sample(self.scores[rows], self.labels[rows], self.shares[rows])

    def loss(self, columns: Indexes) -> float:
        """The usual loss, if only these columns were classes."""
        true = self.scores[loss.true_cells(self.labels)]
        terms = loss.clamp(self.scores[:, columns] - true[:, None] + 1)
        return float(np.average(terms.sum(axis=1) - 1, weights=self.shares))

    def accuracy(self, predicted: Indexes) -> str:
        """As a message gives it."""
        return f"{np.average(predicted == self.labels, weights=self.shares):.0%}"

    def is_clearly_better(self, other: Indexes, present: Indexes) -> bool:
        """Of two predictions. Only the examples that just one of them gets right tell anything."""
        lead = (other == self.labels).astype(int) - (present == self.labels)
        needed = max(CLEARLY * np.sqrt(np.abs(lead).sum()), LEAST_GAIN * len(lead))
        return bool(lead.sum() > needed) and self.has_skill(other)

    def has_skill(self, predicted: Indexes) -> bool:
        """Always to predict the commonest class is often right too, but only by chance."""
        counts = np.bincount(self.labels, minlength=predicted.max() + 1)
        by_chance = counts[predicted].sum() / len(predicted)
        return bool((predicted == self.labels).sum() - by_chance > LEAST_GAIN * len(predicted))


def separation(values: Vector, is_in: AnyArray) -> tuple[float, float]:
    """How often one of the group is above one of the others, less ½; and how much chance gives."""
    own, others = values[is_in], np.sort(values[~is_in])
    below = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
    pairs = len(own) * len(others)
    return float(below.sum() / (2 * pairs) - 0.5), float(np.sqrt((len(values) + 1) / (12 * pairs)))
