"""The last touches to a binary model, so that its w and b are those found by hand."""

import math

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.linear import LinearModel
from svmloss_cli.core.minimum import minimum
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.training.outcome import measure
from svmloss_cli.core.training.trainer import TrainingSet

MOST_EXAMPLES = 10_000  # with more, the search for the range of b would take too long
DIGITS = 6


def bias_range(
    problem: Problem, model: LinearModel, examples: TrainingSet
) -> tuple[float, float] | None:
    """The lowest and highest b that give the same loss with this w, if they differ."""
    if len(examples.labels) > MOST_EXAMPLES:
        return None
    scores = np.concatenate([model.scores(part) for part in examples.parts]) - model.bias

    def data_loss(bias: float) -> float:
        losses = loss.example_losses(scores + bias, examples.labels, problem.settings)
        return float(losses @ examples.sample_weights)

    delta = abs(problem.settings.delta)
    reach = float(np.abs(scores).max() + abs(model.bias[0])) + delta + 1
    biases = np.array([-reach, model.bias[0], reach])
    low, high, _ = minimum(data_loss, biases, np.array(list(map(data_loss, biases))))
    return (low, high) if high - low > 1e-3 * delta and -reach < low and high < reach else None


def settled(
    problem: Problem, model: LinearModel, examples: TrainingSet, has_bias: bool
) -> LinearModel:
    """The model with b in the middle of its range, and with 1 for 0.99999999 if that is as good."""
    if has_bias and (ends := bias_range(problem, model, examples)):
        model = model._replace(bias=np.array([sum(ends) / 2]))
    largest = float(np.abs([*model.weights[0], *model.bias]).max()) or 1
    decimals = DIGITS - 1 - math.floor(math.log10(largest))
    rounded = model._replace(
        weights=model.weights.round(decimals) + 0.0, bias=model.bias.round(decimals) + 0.0
    )
    before, after = (measure(problem, own, examples.batches).loss for own in (model, rounded))
    return rounded if after <= before * (1 + 1e-14) else model
