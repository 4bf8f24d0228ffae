"""The loss before training, when all scores are about equal."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes, Vector
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.judging.chance import Rarity, is_seldom
from svmloss_cli.core.judging.slips import Calculation, with_true_class
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import add_up

TOO_LARGE = "too-large"
CAUSES = {
    "true-class-included": ("the sum included the true class", "Skip the term j = y."),
    "pytorch": (
        "each example's loss were divided by K",
        "PyTorch's MultiMarginLoss does that. It is no mistake: multiply by K to compare.",
    ),
    "worst-rival": (
        "only the worst rival counted",
        "scikit-learn does that. If you want it, pass --formulation worst-rival.",
    ),
    "cross-entropy": (
        "your code used the softmax loss",
        "That loss starts at ln K. Check which loss your code calls.",
    ),
}
"""For each cause: the words that follow "You would get this number if", and advice."""


class InitialCheck(NamedTuple):
    expected: float
    tolerance: float
    observed: float | None = None
    ok: bool | None = None
    hint: str | None = None
    hint_value: float | None = None
    is_likely: bool = False
    """Whether chance would seldom have come as close to a cause."""


def check(
    problem: Problem, class_shares: Vector, observed: float | None, tolerance: float
) -> InitialCheck:
    """Judges an initial loss. `class_shares` has the total sample weight of each true class."""
    labels, shares = _representatives(problem, class_shares)

    def zero_scores() -> list[Batch]:
        zeros = np.broadcast_to(0.0, (len(labels), len(problem.score_names)))
        step = max(1, 2**20 // zeros.shape[1])
        parts = (slice(start, start + step) for start in range(0, len(labels), step))
        return [Batch(zeros[p], labels[p], labels[p] + 1, None, shares[p]) for p in parts]

    def loss_with(slip: Callable[[Calculation], Calculation]) -> float:
        calculations = (slip(Calculation(problem, batch)) for batch in zero_scores())
        return add_up(calculation.loss_sum() for calculation in calculations).total(problem)

    expected = loss_with(lambda calculation: calculation)
    if observed is None:
        return InitialCheck(expected, tolerance)

    def distance(value: float) -> float:
        return abs(observed - value)

    def is_near(value: float) -> bool:
        return distance(value) <= tolerance * value * (1 + 1e-9) + 1e-12 * value

    examples = float(shares.sum()) if problem.settings.reduction == "sum" else 1
    causes = {
        "true-class-included": loss_with(with_true_class),
        "pytorch": loss_with(lambda c: c.with_settings(divisor=len(problem.score_names))),
        "worst-rival": loss_with(lambda c: c.with_settings(formulation="worst-rival")),
        "cross-entropy": examples * math.log(len(problem.classes)) + problem.reg_loss,
    }
    nearest = min(causes, key=lambda name: distance(causes[name]))
    found = InitialCheck(expected, tolerance, observed, is_near(expected))
    if is_near(causes[nearest]) and distance(causes[nearest]) < distance(expected):
        share = _share_as_close(observed, distance(causes[nearest]), set(causes.values()))
        is_likely = not found.ok and is_seldom(share, Rarity.COMMON)
        return found._replace(hint=nearest, hint_value=causes[nearest], is_likely=is_likely)
    return found._replace(hint=TOO_LARGE) if observed > 2 * expected else found


def _share_as_close(observed: float, distance: float, causes: Collection[float]) -> float:
    """Of the losses within 50% of the observed one, the share that are this close to a cause."""
    near = sum(abs(value - observed) <= observed / 2 for value in causes)
    return 2 * distance * max(near, 1) / observed if observed > 0 else 1.0


def _representatives(problem: Problem, class_shares: Vector) -> tuple[Indexes, Vector]:
    """One class for each group that the options treat alike, so that a million stay quick."""
    settings = problem.settings
    if settings.cost_matrix is not None:
        return np.arange(len(class_shares)), class_shares
    ones = np.ones(len(class_shares))
    traits = [ones if v is None else v for v in (settings.class_costs, settings.class_weights)]
    _, labels, group = np.unique(traits[0] + 1j * traits[1], return_index=True, return_inverse=True)
    return labels, np.bincount(group, class_shares).astype(float)
