"""Common mistakes in computing the loss, and which of them give a user's number."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.checks.conventions import CLASSROOM
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import Sum, sum_of
from svmloss_cli.errors import UserError

MOST_DIGITS = 6  # float32 gives no more


class Attempt(NamedTuple):
    """A calculation of the loss, which may depart from the formula."""

    problem: Problem
    batch: Batch
    counts_true_class: bool = False
    clamps: bool = True

    def with_settings(self, **changes: Any) -> "Attempt":
        """The same attempt under other settings."""
        return self._replace(problem=self.problem.under(self.problem.settings._replace(**changes)))

    def with_scores(self, scores: Any) -> "Attempt":
        return self._replace(batch=self.batch.with_values(scores))

    def loss_sum(self) -> Sum:
        """Σ v_i L_i and Σ v_i, as this attempt finds them."""
        settings, scores, labels = self.problem.settings, self.batch.values, self.batch.labels
        found = loss.violations(scores, labels, settings)
        if self.counts_true_class and loss.compares_rivals(scores, settings):
            found[loss.true_cells(labels)] = settings.margin
        found = np.maximum(found, 0) if self.clamps else found
        terms = found ** (1 + settings.squared) * loss.costs(scores, labels, settings)
        losses = loss.combine(terms, settings) * loss.example_factors(labels, settings)
        return sum_of(losses, self.batch)


def _transposed(attempt: Attempt) -> Attempt:
    model, batch = attempt.problem.model, attempt.batch
    if model and batch.features is not None and len(set(model.weights.shape)) == 1:
        return attempt.with_scores(model._replace(weights=model.weights.T).scores(batch.features))
    return attempt.with_scores(batch.values.T) if len(set(batch.values.shape)) == 1 else attempt


def _labels_0_1(attempt: Attempt) -> Attempt:
    """With t = 0, a negative example's score drops out."""
    scores, labels = attempt.batch.values, attempt.batch.labels
    return attempt.with_scores(scores * labels[:, None]) if loss.is_binary(scores) else attempt


class Slip(NamedTuple):
    name: str
    advice: str
    make: Callable[[Attempt], Attempt]


SLIPS = (
    Slip(
        "true-class-included",
        "The sum includes j = y, which adds Δ to every example. Skip the true class.",
        lambda a: a._replace(counts_true_class=True),
    ),
    Slip(
        "sum-not-mean",
        "The examples' losses are added up, not averaged. Divide by their number, N.",
        lambda a: a.with_settings(reduction="sum"),
    ),
    Slip(
        "divided-by-rivals",
        "Each example's terms are averaged over its K - 1 rivals. Add them up.",
        lambda a: a.with_settings(divisor=len(a.problem.classes) - 1),
    ),
    Slip(
        "no-margin",
        "Δ is missing. Each term is max(0, s_j - s_y + Δ).",
        lambda a: a.with_settings(margin=0.0),
    ),
    Slip(
        "no-clamp",
        "Negative terms are added too. Take max(0, ·) of each term first.",
        lambda a: a._replace(clamps=False),
    ),
    Slip(
        "flipped-sign",
        "The difference is s_y - s_j. It should be s_j - s_y: the rival less the true class.",
        lambda a: a.with_scores(-a.batch.values),
    ),
    Slip(
        "squared",
        "Each term is squared. Leave the square out, or compare with --squared.",
        lambda a: a.with_settings(squared=True),
    ),
    Slip(
        "transposed",
        "Rows and columns are swapped, in the scores or in W. Check which axis holds the classes.",
        _transposed,
    ),
    Slip(
        "labels-0-1",
        "The labels go in as 0 and 1. They must be -1 and +1: use t = 2y - 1.",
        _labels_0_1,
    ),
    Slip(
        "half-lambda",
        "The penalty is ½λR(W), as some courses write it. Drop the ½, or halve --reg.",
        lambda a: a.with_settings(reg=a.problem.settings.reg / 2),
    ),
    Slip(
        "no-penalty",
        "λR(W) is missing. Add it to the average, once.",
        lambda a: a.with_settings(reg=0.0),
    ),
)


class Explanation(NamedTuple):
    names: Sequence[str]
    value: float


class Diagnosis(NamedTuple):
    number: Decimal
    matches: Sequence[Explanation]
    nearest: Explanation


def diagnose(
    number: Decimal, conventions: Mapping[str, float], problem: Problem, batch: Batch
) -> Diagnosis:
    """The simplest explanations of a number: the formula, a library or a slip, or two slips."""
    last_digit = max(int(number.as_tuple().exponent), number.adjusted() - MOST_DIGITS + 1)
    tolerance = 0.5 * 10.0**last_digit * (1 + 1e-9)

    def distance(explanation: Explanation) -> float:
        return abs(explanation.value - float(number))

    tried = [Explanation([name], value) for name, value in conventions.items()]
    is_right = abs(conventions[CLASSROOM] - float(number)) <= tolerance
    for size in () if is_right else (1, 2):
        tried += _with_slips(Attempt(problem, batch), size)
        if distance(min(tried, key=distance)) <= tolerance:
            break
    matches = [explanation for explanation in tried if distance(explanation) <= tolerance]
    return Diagnosis(number, matches, min(tried, key=distance))


def _with_slips(right: Attempt, size: int) -> list[Explanation]:
    found = []
    for slips in combinations(SLIPS, size):
        attempt = right
        try:
            for slip in slips:
                attempt = slip.make(attempt)
            value = attempt.loss_sum().total(attempt.problem)
            found.append(Explanation([slip.name for slip in slips], value))
        except UserError:
            continue  # this slip overflows, so it gave the user no number
    return found
