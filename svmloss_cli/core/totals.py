"""Sums that are updated a batch at a time, so that memory does not grow with the input."""

from collections.abc import Iterable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes, Vector, finite
from svmloss_cli.core.batch import Batch, Scored, fused_pass
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.messages import UserError


class Sum(NamedTuple):
    """Σ v_i L_i, Σ v_i and N."""

    loss: float = 0.0
    sample_weight: float = 0.0
    examples: int = 0

    def plus(self, other: "Sum") -> "Sum":
        weight = self.sample_weight + other.sample_weight
        return Sum(self.loss + other.loss, weight, self.examples + other.examples)

    def denominator(self, settings: Settings) -> float:
        """What the sum of the losses is divided by."""
        finite(self.sample_weight, "the sum of the sample weights")
        if settings.reduction == "sum":
            return 1 / (settings.slack_cost or 1)
        if not self.sample_weight and not settings.divides_by_count:
            raise UserError("every sample weight is 0, so there is no average.")
        return self.examples if settings.divides_by_count else self.sample_weight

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
    scores, labels = batch.values, batch.labels
    if fused := fused_pass(scores, labels, settings):
        return sum_of(fused[0], batch)
    return sum_of(loss.example_losses(scores, labels, settings), batch)


def add_up(sums: Iterable[Sum]) -> Sum:
    return reduce(Sum.plus, sums, Sum())


def total_loss(problem: Problem, batch: Batch) -> float:
    """L, where the batch is the whole input."""
    return loss_sum(batch, problem.settings).total(problem)


class GroupTotals(NamedTuple):
    names: tuple[str, ...]
    examples: int
    loss: float | None
    accuracy: float | None


class Tally:
    """The count, loss and accuracy of numbered groups of examples."""

    def __init__(self, groups: int = 0) -> None:
        self._sums = np.zeros((4, groups))

    counts = property(lambda self: self._sums[0])
    correct = property(lambda self: self._sums[1])
    sample_weights = property(lambda self: self._sums[3])

    def add(self, scored: Scored, groups: Indexes) -> None:
        """`groups` has each example's group."""
        if (missing := int(groups.max()) + 1 - self._sums.shape[1]) > 0:
            self._sums = np.pad(self._sums, [(0, 0), (0, missing)])
        sample_weights = scored.batch.sample_weights
        losses = scored.losses if sample_weights is None else sample_weights * scored.losses
        count = partial(np.bincount, groups, minlength=self._sums.shape[1])
        examples, correct = count(), count(scored.predicted == scored.batch.labels)
        weights = examples if sample_weights is None else count(sample_weights)
        self._sums += [examples, correct, count(losses), weights]

    def rows(self, names: Iterable[tuple[str, ...]], settings: Settings) -> list[GroupTotals]:
        """Each group's loss has the weights and the reduction of the total, and no penalty."""
        found = []
        for name, (count, right, losses, weight) in zip(names, self._sums.T.tolist(), strict=True):
            own = Sum(losses, weight, int(count)).data_loss(settings) if weight else None
            found.append(GroupTotals(name, int(count), own, right / count if count else None))
        return found


class Totals:
    """The loss and the accuracy so far, overall and for each true class."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.sum, self.classes = problem, Sum(), Tally(len(problem.classes))

    def add(self, scored: Scored) -> None:
        self.sum = self.sum.plus(sum_of(scored.losses, scored.batch))
        self.classes.add(scored, scored.batch.labels)

    @property
    def count(self) -> int:
        return self.sum.examples

    @property
    def correct(self) -> int:
        return int(self.classes.correct.sum())

    @property
    def accuracy(self) -> float:
        return self.correct / self.count

    @property
    def data_loss(self) -> float:
        return self.sum.data_loss(self.problem.settings)

    @property
    def loss(self) -> float:
        return self.sum.total(self.problem)

    def by_class(self) -> list[GroupTotals]:
        """The totals of every class, including any that has no example."""
        return self.classes.rows(zip(self.problem.classes), self.problem.settings)
