"""Measuring a trained model: on its own examples, on test examples, and by cross-validation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.batch import Batch, Scored, score
from svmloss_cli.core.linear import LinearModel
from svmloss_cli.core.problem import Problem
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
