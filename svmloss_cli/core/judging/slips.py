"""Common mistakes in computing the loss."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import attrgetter, is_
from typing import Any, NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes, Matrix
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.judging.conventions import BY_NAME, is_outside_0_1
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import LOSS_OPTIONS, Layer, Settings
from svmloss_cli.core.totals import Sum, sum_of

_AFTER_THE_SUM = {name for name, option in LOSS_OPTIONS.items() if option.layer is Layer.TOTAL}
_BEFORE_THE_SUM = attrgetter(*(name for name in Settings._fields if name not in _AFTER_THE_SUM))


class Calculation(NamedTuple):
    """A calculation of the loss, which may depart from the formula."""

    problem: Problem
    batch: Batch
    steps: loss.Steps = loss.DEFINITION

    def with_steps(self, **changes: Any) -> "Calculation":
        return self._replace(steps=self.steps._replace(**changes))

    def with_settings(self, **changes: Any) -> "Calculation":
        return self._replace(problem=self.problem.under(self.problem.settings._replace(**changes)))

    def with_data(self, **changes: Any) -> "Calculation":
        return self._replace(batch=replace(self.batch, **changes))

    def has_example_losses_of(self, other: "Calculation") -> bool:
        """Whether the two differ only in what follows the sum, such as the penalty."""
        if self.batch is not other.batch or self.steps is not other.steps:
            return False
        own, others = self.problem.settings, other.problem.settings
        return all(map(is_, _BEFORE_THE_SUM(own), _BEFORE_THE_SUM(others)))

    def loss_sum(self) -> Sum:
        """Σ v_i L_i and Σ v_i, with this calculation's slips."""
        settings, scores, labels = self.problem.settings, self.batch.values, self.batch.labels
        convention = BY_NAME[settings.convention]
        if not convention.can_be_applied:
            squashes = convention.squashes and is_outside_0_1(scores)
            return convention.loss_sum(self.batch, settings, squashes)
        sums = sum_of(loss.example_losses(scores, labels, settings, self.steps), self.batch)
        if self.steps.clamp is loss.clamp:
            return sums
        # Without max(0, ·) the terms can cancel, and leave only float noise.
        terms = loss.terms(scores, labels, settings, self.steps)
        noise = 1e-13 * float(np.abs(terms[np.isfinite(terms)]).sum())
        return sums._replace(loss=0.0) if abs(sums.loss) < noise else sums


def with_true_class(calculation: Calculation) -> Calculation:
    """The true class counts as its own rival, and s_y - s_y + Δ is Δ."""

    def violations(scores: Matrix, labels: Indexes, settings: Settings) -> Matrix:
        found = loss.violations(scores, labels, settings)
        if loss.compares_rivals(scores, settings):
            found[loss.true_cells(labels)] = settings.delta
        return found

    return calculation.with_steps(violations=violations)


def _transposed(calculation: Calculation) -> Calculation:
    model, batch = calculation.problem.model, calculation.batch
    if model and batch.features is not None and len(set(model.weights.shape)) == 1:
        return calculation.with_data(
            values=model._replace(weights=model.weights.T).scores(batch.features)
        )
    is_square = len(set(batch.values.shape)) == 1
    return calculation.with_data(values=batch.values.T) if is_square else calculation


def _labels_0_1(calculation: Calculation) -> Calculation:
    """With t = 0, a negative example's score drops out."""
    scores, labels = calculation.batch.values, calculation.batch.labels
    is_binary = loss.is_binary(scores)
    return calculation.with_data(values=scores * labels[:, None]) if is_binary else calculation


def _shifted_labels(shift: int, calculation: Calculation) -> Calculation:
    """Index -1 wraps round in Python. An index that is too high fails, and gives no number."""
    labels, count = calculation.batch.labels + shift, len(calculation.problem.classes)
    if calculation.problem.binary or labels.max() == count:
        return calculation
    return calculation.with_data(labels=labels % count)


def _sorted_classes(calculation: Calculation) -> Calculation:
    place_when_sorted = np.argsort(np.argsort(np.array(calculation.problem.classes)))
    return calculation.with_data(labels=place_when_sorted[calculation.batch.labels])


class Slip(NamedTuple):
    name: str
    condition: str
    """The words that follow "You would get this number if"."""
    advice: str
    make: Callable[[Calculation], Calculation]
    is_common: bool = True
    on_paper: bool = True
    """False if only a program can make it."""


SLIPS = (
    Slip(
        "true-class-included",
        "the sum included the true class",
        "The term j = y adds Δ to every example. Skip the true class.",
        with_true_class,
    ),
    Slip(
        "sum-not-mean",
        "the examples' losses were added up, not averaged",
        "Divide the sum by the number of examples, N.",
        lambda c: c.with_settings(reduction="sum"),
    ),
    Slip(
        "divided-by-rivals",
        "each example's terms were averaged",
        "Add the terms of an example. Do not divide by its K - 1 rivals.",
        lambda c: c.with_settings(divisor=len(c.problem.classes) - 1),
        is_common=False,
    ),
    Slip(
        "no-margin",
        "the margin Δ were left out",
        "Add Δ inside every max(0, ·).",
        lambda c: c.with_settings(delta=0.0),
    ),
    Slip(
        "no-clamp",
        "negative terms were added too",
        "Take max(0, ·) of each term first.",
        lambda c: c.with_steps(clamp=lambda violation: violation),
    ),
    Slip(
        "flipped-sign",
        "the scores had the wrong sign",
        "The difference is s_j - s_y: the rival minus the true class. With one score, subtract "
        "t·s from Δ.",
        lambda c: c.with_data(values=-c.batch.values),
    ),
    Slip(
        "squared",
        "each term were squared",
        "Leave the square out, or compare with --squared.",
        lambda c: c.with_settings(squared=True),
    ),
    Slip(
        "transposed",
        "rows and columns were swapped, in the scores or in W",
        "Check which of the two holds the classes.",
        _transposed,
        is_common=False,
    ),
    Slip(
        "labels-0-1",
        "the labels were 0 and 1",
        "The labels must be -1 and +1. From 0 and 1, use t = 2y - 1.",
        _labels_0_1,
    ),
    Slip(
        "half-lambda",
        "the penalty were ½λR(W)",
        "Some courses write it so. Drop the ½, or halve --reg.",
        lambda c: c.with_settings(reg=c.problem.settings.reg / 2),
    ),
    Slip(
        "no-penalty",
        "the penalty λR(W) were left out",
        "Add the penalty to the average, once.",
        lambda c: c.with_settings(reg=0.0),
    ),
    Slip(
        "labels-off-by-one",
        "every label were one class too low",
        "If your labels count from 0 already, do not subtract 1.",
        partial(_shifted_labels, -1),
        is_common=False,
        on_paper=False,
    ),
    Slip(
        "labels-off-by-one",
        "every label were one class too high",
        "If your labels count from 1, subtract 1 to get an index.",
        partial(_shifted_labels, 1),
        is_common=False,
        on_paper=False,
    ),
    Slip(
        "sorted-classes",
        "the labels were numbered in alphabetical order",
        "Number the labels in the order of the score columns.",
        _sorted_classes,
        is_common=False,
        on_paper=False,
    ),
)
