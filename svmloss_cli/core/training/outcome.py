"""Measuring a trained model: on its own examples, on test examples, and by cross-validation."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.batch import Batch, Scored, score
from svmloss_cli.core.linear import LinearModel
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.totals import Totals
from svmloss_cli.core.training.preparation import Recipe, encoded, prepare
from svmloss_cli.core.training.trainer import TrainingSet
from svmloss_cli.errors import UserError, quote, to_paste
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


class Fold(NamedTuple):
    training: Sequence[Batch]
    held_out: Sequence[Batch]


def fold_numbers(labels: Indexes, classes: Sequence[str], folds: int, seed: int) -> Indexes:
    """Each example's fold. A class is shuffled and dealt out, so every fold gets its share."""
    sizes = zip(np.bincount(labels).tolist(), classes, strict=False)
    fewest, rarest = min((size, name) for size, name in sizes if size)
    if fewest < folds:
        flags = to_paste(["--ignore-label", rarest])
        remedy = f"Use --folds {fewest}" if fewest > 1 else "Add more"
        raise UserError(
            f"--folds {folds} needs {folds:,} examples of each class, but {quote(rarest)} has only "
            f"{fewest:,}. {remedy}, or leave the class out with {flags}."
        )
    draw = random.Random(seed).random  # unlike NumPy's, this stream is promised not to change
    dealt = np.lexsort((np.array([draw() for _ in labels]), labels))
    numbers = np.empty(len(labels), np.intp)
    numbers[dealt] = np.arange(len(labels)) % folds
    return numbers


def folds_of(batches: Sequence[Batch], numbers: Indexes) -> Iterator[Fold]:
    """`numbers` has each example's fold."""
    by_batch = np.split(numbers, np.cumsum(list(map(len, batches)))[:-1])

    def examples_in(is_wanted: Indexes) -> list[Batch]:
        rows = (np.flatnonzero(is_wanted[own]) for own in by_batch)
        return [batch.take(own) for batch, own in zip(batches, rows, strict=True) if len(own)]

    every = np.arange(numbers.max() + 1)
    for number in every:
        yield Fold(examples_in(every != number), examples_in(every == number))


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
