"""The gradient of L, for the scores and, by the chain rule, for W and b."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Matrix, Vector, denoise, finite
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.totals import loss_sum
from svmloss_cli.messages import UserError

ROWS_AT_ONCE = 1024  # limits the memory that converting pixels to float64 takes
CELLS_AT_ONCE = 1 << 22  # limits the memory that filling in sparse rows takes


class LinearGradient(NamedTuple):
    d_data: Matrix
    """∂/∂W of the data loss; classes × features."""
    d_penalty: Matrix
    d_weights: Matrix
    d_bias: Vector


class Gradient(NamedTuple):
    loss: float
    d_examples: Matrix
    """∂L_i/∂s for each example."""
    denominator: float
    d_scores: Matrix
    linear: LinearGradient | None

    @property
    def d_data(self) -> Matrix:
        """The data loss's gradient: for W if there is one, and else for the scores."""
        return self.linear.d_data if self.linear else self.d_scores


def gradient(problem: Problem, batch: Batch) -> Gradient:
    """The gradient of L, where the batch is the whole input."""
    return from_slopes(problem, batch, example_slopes(batch, problem.settings))


def example_slopes(batch: Batch, settings: Settings) -> Matrix:
    """∂L_i/∂s for each example."""
    scores, labels = batch.values, batch.labels
    d_examples = loss.score_slopes(loss.term_slopes(scores, labels, settings), labels, settings)
    if settings.floor_rivals:  # a rival's score that is raised to 0 no longer matters
        d_examples[(scores <= 0) & (loss.targets(scores, labels) < 0)] = 0
    return d_examples


def from_slopes(problem: Problem, batch: Batch, d_examples: Matrix) -> Gradient:
    """The gradient of L by the chain rule, given ∂L_i/∂s for each example."""
    sums, d_examples = loss_sum(batch, problem.settings), finite(d_examples, "the gradient") + 0.0
    divisor = sums.denominator(problem.settings)
    d_scores = divided(weighted(d_examples, batch), divisor)
    return Gradient(
        sums.total(problem), d_examples, divisor, d_scores, _linear(problem, batch, d_scores)
    )


def weighted(d_examples: Matrix, batch: Batch) -> Matrix:
    """v_i ∂L_i/∂s."""
    return d_examples * batch.sample_weights_or_ones()[:, None]


def divided(weighted_slopes: Matrix, divisor: float) -> Matrix:
    """∂L/∂s."""
    return finite(weighted_slopes / divisor, "the gradient") + 0.0


def _linear(problem: Problem, batch: Batch, d_scores: Matrix) -> LinearGradient | None:
    model = problem.model
    if model is None or batch.features is None:
        return None
    d_data, magnitudes = np.zeros((2, *model.weights.shape))
    step = min(ROWS_AT_ONCE, CELLS_AT_ONCE // model.weights.shape[1] + 1)
    for start in range(0, len(batch), step):
        rows = slice(start, start + step)
        x = model.inputs(batch.features[rows])
        d_data += d_scores[rows].T @ x
        magnitudes += np.abs(d_scores[rows]).T @ np.abs(x)
    d_penalty = loss.penalty_slopes(model.weights, problem.settings)
    d_weights = finite(d_data + d_penalty, "the gradient")
    return LinearGradient(
        denoise(d_data, magnitudes) + 0.0,  # adding 0 turns -0 into 0
        d_penalty + 0.0,
        denoise(d_weights, magnitudes + np.abs(d_penalty)) + 0.0,
        denoise(d_scores.sum(axis=0), np.abs(d_scores).sum(axis=0)) + 0.0,
    )


class Descent(NamedTuple):
    """The problem, its scores and its loss after one step of gradient descent."""

    rate: float
    problem: Problem
    batch: Batch
    loss: float


def descend(problem: Problem, batch: Batch, rate: float) -> Iterator[Descent]:
    """One step of gradient descent after another, without end."""
    for number in count(1):
        found = gradient(problem, batch)
        try:
            descent = _step(problem, batch, found, rate)
        except UserError:
            raise UserError(
                f"at step {number:,}, the numbers are too large for a float. Use a smaller --step."
            ) from None
        yield descent
        problem, batch = descent.problem, descent.batch


def _step(problem: Problem, batch: Batch, found: Gradient, rate: float) -> Descent:
    """Moves W and b against their gradient or, if there is no model, the scores."""

    def moved(values: Matrix, slopes: Matrix) -> Matrix:
        change = finite(rate * slopes, "the step")
        known = np.where(np.isfinite(values), values, 0)  # a masked score stays at -inf
        new = denoise(finite(known - change, "the step"), np.abs(known) + np.abs(change))
        return np.where(np.isfinite(values), new + 0.0, values)

    if problem.model and found.linear:
        model = problem.model
        model = model._replace(
            weights=moved(model.weights, found.linear.d_weights),
            bias=moved(model.bias, found.linear.d_bias) if model.has_bias else model.bias,
        )
        problem = problem._replace(model=model, weights=model.weights)
        assert batch.features is not None
        batch = model.apply(batch.with_values(batch.features))
    else:
        batch = batch.with_values(moved(batch.values, found.d_scores))
    return Descent(rate, problem, batch, loss_sum(batch, problem.settings).total(problem))
