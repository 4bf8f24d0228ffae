"""The gradient of L, for the scores and, by the chain rule, for W and b."""

from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Matrix, Vector, denoise, finite
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import denominator, total_loss

ROWS_AT_ONCE = 1024  # images become float64 a part at a time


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


def gradient(problem: Problem, batch: Batch) -> Gradient:
    """The gradient of L, where the batch is the whole input."""
    settings = problem.settings
    total = total_loss(problem, batch)
    slopes = loss.term_slopes(batch.values, batch.labels, settings)
    d_examples = finite(loss.score_slopes(slopes, batch.labels, settings), "the gradient") + 0.0
    divisor = denominator(float(batch.weights().sum()), settings)
    d_scores = finite(d_examples * batch.weights()[:, None] / divisor, "the gradient") + 0.0
    return Gradient(total, d_examples, divisor, d_scores, _linear(problem, batch, d_scores))


def _linear(problem: Problem, batch: Batch, d_scores: Matrix) -> LinearGradient | None:
    model = problem.model
    if model is None or batch.features is None:
        return None
    d_data, magnitudes = np.zeros((2, *model.weights.shape))
    for start in range(0, len(batch), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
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
