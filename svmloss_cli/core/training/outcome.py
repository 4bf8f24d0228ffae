"""A trained model, measured by the same code as any other."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from svmloss_cli.core.batch import Batch, score
from svmloss_cli.core.linear import LinearModel
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import Totals
from svmloss_cli.parallel import ordered_map


class Outcome(NamedTuple):
    totals: Totals
    test: Totals | None
    history: Sequence[float]
    converged: bool
    model: LinearModel


def best_on_test(outcomes: Sequence[Outcome]) -> Outcome:
    """The highest held-out accuracy; among equals, the lowest held-out loss."""
    return min(outcomes, key=lambda o: (-o.test.correct, o.test.data_loss) if o.test else (0, 0.0))


def measure(problem: Problem, model: LinearModel, batches: Iterable[Batch]) -> Totals:
    """The model's loss and accuracy on batches of features."""
    totals = Totals(problem._replace(model=model, weights=model.weights))
    for scored in ordered_map(lambda batch: score(model.apply(batch), problem.settings), batches):
        totals.add(scored)
    return totals
