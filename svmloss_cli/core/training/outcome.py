"""A trained model, measured by the same code as any other."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from svmloss_cli.core.batch import Batch, Scored, score
from svmloss_cli.core.linear import LinearModel
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.totals import Totals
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
