"""Sums that fold over batches, so that memory stays flat."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Vector, finite
from svmloss_cli.core.batch import Batch, Scored
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.errors import UserError


class Sum(NamedTuple):
    """Σ v_i L_i, Σ v_i and N."""

    loss: float = 0.0
    weight: float = 0.0
    examples: int = 0

    def plus(self, other: "Sum") -> "Sum":
        """The sums of both."""
        return Sum(
            self.loss + other.loss, self.weight + other.weight, self.examples + other.examples
        )

    def denominator(self, settings: Settings) -> float:
        """What the sum of the losses is divided by."""
        finite(self.weight, "the sum of the sample weights")
        if settings.reduction == "sum":
            return 1.0
        if not self.weight and not settings.divides_by_count:
            raise UserError("every sample weight is 0, so there is no average.")
        return self.examples if settings.divides_by_count else self.weight

    def data_loss(self, settings: Settings) -> float:
        """L without the penalty."""
        return finite(self.loss / self.denominator(settings))

    def total(self, problem: Problem) -> float:
        """L."""
        return finite(self.data_loss(problem.settings) + problem.reg_loss)


def sum_of(losses: Vector, batch: Batch) -> Sum:
    """These losses and the batch's sample weights, added up."""
    if batch.sample_weights is None:
        return Sum(float(losses.sum()), float(len(losses)), len(losses))
    return Sum(float(losses @ batch.sample_weights), float(batch.sample_weights.sum()), len(losses))


def loss_sum(batch: Batch, settings: Settings) -> Sum:
    """The batch's losses and sample weights, added up."""
    return sum_of(loss.example_losses(batch.values, batch.labels, settings), batch)


def add_up(sums: Iterable[Sum]) -> Sum:
    """The sum over several batches."""
    total = Sum()
    for part in sums:
        total = total.plus(part)
    return total


def total_loss(problem: Problem, batch: Batch) -> float:
    """L, where the batch is the whole input."""
    return loss_sum(batch, problem.settings).total(problem)


class ClassTotals(NamedTuple):
    name: str
    examples: int
    loss: float | None
    accuracy: float | None


class Totals:
    """The loss and the accuracy so far, overall and for each true class."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.sum = Sum()
        self._counts, self._correct, self._losses, self.weight_by_class = np.zeros(
            (4, len(problem.classes))
        )

    def add(self, scored: Scored) -> None:
        labels, weights, size = scored.batch.labels, scored.batch.weights(), len(self._counts)
        self.sum = self.sum.plus(sum_of(scored.losses, scored.batch))
        self._counts += np.bincount(labels, minlength=size)
        self._correct += np.bincount(labels, scored.predicted == labels, size)
        self._losses += np.bincount(labels, weights * scored.losses, size)
        self.weight_by_class += np.bincount(labels, weights, size)

    @property
    def count(self) -> int:
        return int(self._counts.sum())

    @property
    def correct(self) -> int:
        return int(self._correct.sum())

    @property
    def accuracy(self) -> float:
        return self.correct / self.count

    @property
    def data_loss(self) -> float:
        return self.sum.data_loss(self.problem.settings)

    @property
    def loss(self) -> float:
        return self.sum.total(self.problem)

    def by_class(self) -> list[ClassTotals]:
        settings = self.problem.settings
        sums = map(Sum, self._losses.tolist(), self.weight_by_class.tolist(), self._counts.tolist())
        return [
            ClassTotals(
                name,
                int(count),
                part.data_loss(settings) if part.weight else None,
                correct / count if count else None,
            )
            for name, count, correct, part in zip(
                self.problem.classes, self._counts, self._correct.tolist(), sums, strict=True
            )
        ]
