"""A trained model: how well it does, and its W, b and margin as homework asks for them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.batch import Batch, Scored, score
from svmloss_cli.core.minimum import minimum
from svmloss_cli.core.problem import LinearModel, Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.totals import Totals
from svmloss_cli.core.training.folds import Fold
from svmloss_cli.core.training.preparation import Recipe, encoded, prepare
from svmloss_cli.core.training.trainer import TrainingSet
from svmloss_cli.parallel import ordered_map


class Outcome(NamedTuple):
    totals: Totals
    test: Totals | None
    history: Sequence[float]
    converged: bool
    model: LinearModel
    folds: Totals | None = None
    """The totals of the held-out examples of all the folds."""


def best_held_out(outcomes: Sequence[Outcome]) -> Outcome:
    """The outcome with the best accuracy in the folds, or else the test; then the lowest loss."""

    def badness(outcome: Outcome) -> tuple[int, float]:
        held_out = outcome.folds or outcome.test
        return (-held_out.correct, held_out.data_loss) if held_out else (0, 0.0)

    return min(outcomes, key=badness)


def scored_by(model: LinearModel, settings: Settings, batches: Iterable[Batch]) -> Iterator[Scored]:
    """Each batch of features, with its losses and predictions."""
    return ordered_map(lambda batch: score(model.apply(batch), settings), batches)


def measure(problem: Problem, model: LinearModel, batches: Iterable[Batch]) -> Totals:
    """The model's loss and accuracy on batches of features."""
    totals = Totals(problem._replace(model=model, weights=model.weights))
    for scored in scored_by(model, problem.settings, batches):
        totals.add(scored)
    return totals


def only_prediction(outcome: Outcome, batches: Iterable[Batch]) -> int | None:
    """The class that the model predicts for all of its training examples, if there is one."""
    correct = outcome.totals.classes.correct
    if np.count_nonzero(correct) != 1:
        return None
    scored = scored_by(outcome.model, outcome.totals.problem.settings, batches)
    only = int(correct.argmax())
    return only if all((own.predicted == only).all() for own in scored) else None


def cross_validate(
    recipe: Recipe, folds: Iterator[Fold], fit: Callable[[Problem, TrainingSet], LinearModel]
) -> list[Totals]:
    """For each λ, the totals over all the held-out examples."""
    totals = [Totals(recipe.problem) for _ in range(len(recipe.strengths) or 1)]
    for fold in folds:
        problems, examples = prepare(recipe, fold.training)
        held_out = encoded(examples.encoding, fold.held_out)
        for problem, total in zip(problems, totals, strict=True):
            for scored in scored_by(fit(problem, examples), problem.settings, held_out):
                total.add(scored)
    return totals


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


# These two are shares of Δ. They are needed because training leaves W's last digits inexact.
NO_EFFECT = 1e-7
ON_THE_MARGIN = 1e-3


class Solution(NamedTuple):
    model: LinearModel
    margin_width: float | None = None
    """2Δ/‖w‖ in a binary problem, unless w is 0."""
    support: Sequence[str] | None = None
    """In a binary problem, the ids of the examples that are on or inside the margin."""
    bias_range: tuple[float, float] | None = None
    """In a binary problem, if other values of b are as good."""


def solution_of(
    problem: Problem, trained: LinearModel, examples: TrainingSet, has_bias: bool
) -> Solution:
    """The model as it is shown. A weight that is too small to move any score becomes 0."""
    model, delta = trained.without_scaling(), problem.settings.delta
    mean, deviation = examples.moments
    effects = np.abs(model.weights) * np.hypot(mean, deviation)
    model = model._replace(
        weights=np.where(effects < NO_EFFECT * delta, 0, model.weights),
        bias=np.where(np.abs(model.bias) < NO_EFFECT * delta, 0, model.bias),
    )
    if not problem.binary:
        return Solution(model)
    support = []
    for batch in examples.batches:
        support += batch.take(support_rows(trained, problem.settings, batch)).all_ids()
    length = float(np.linalg.norm(model.weights))
    ends = bias_range(problem, model, examples) if has_bias else None
    return Solution(model, 2 * delta / length if length else None, support, ends)


def support_rows(model: LinearModel, settings: Settings, batch: Batch) -> Indexes:
    """The examples that are on or inside the margin of a binary model."""
    violations = loss.violations(model.scores(batch.values), batch.labels, settings)
    return np.flatnonzero(violations[:, 0] >= -ON_THE_MARGIN * abs(settings.delta))
