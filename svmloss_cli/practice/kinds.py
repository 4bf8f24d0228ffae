"""The kinds of problem.

A seed must give the same problem in every release. So no draw and no list of slips here may
change, though a new kind may be added.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from svmloss_cli.lessons.cases import ANIMALS, Case
from svmloss_cli.practice.seeds import Dice

Drawn = tuple[Case, Mapping[str, Any]]
"""The data, and the settings that are not the default."""


class Kind(NamedTuple):
    draw: Callable[[Dice], Drawn]
    task: str
    formula: str
    """Of L_i."""
    slips: Sequence[str]
    """Those that can be made in it. Each must give a number of its own."""


def _scores(dice: Dice, examples: int, per_unit: int) -> Case:
    scores = dice.matrix(examples, 3, -2 * per_unit, 4 * per_unit) / per_unit
    return Case(ANIMALS, scores, [dice.whole(0, 2) for _ in range(examples)])


def _weighted(dice: Dice) -> Drawn:
    return _scores(dice, 4, 2), {"class_costs": dice.matrix(1, 3, 1, 4)[0]}


def _linear(dice: Dice) -> Drawn:
    case = Case(ANIMALS, dice.matrix(2, 2, -2, 3), [dice.whole(0, 2), dice.whole(0, 2)])
    case = case.with_model(dice.matrix(3, 2, -2, 2), dice.matrix(1, 3, -3, 3)[0] / 2)
    return case, {"reg": dice.whole(1, 2) / 10}


def _binary(dice: Dice) -> Drawn:
    labels = [dice.whole(0, 1) for _ in range(5)]
    return Case(("-1", "1"), dice.matrix(5, 1, -25, 25) / 10, labels), {}


_HINGE = "max(0, s_j - s_y + Δ)"
_IN_ANY = ("sum-not-mean", "no-margin", "no-clamp", "flipped-sign")
_WITH_RIVALS = (
    *_IN_ANY,
    "true-class-included",
    "divided-by-rivals",
    "labels-off-by-one",
    "sorted-classes",
    "worst-rival-only",
)
_IN_PENALTY = ("half-lambda", "no-penalty", "no-lambda", "bias-in-penalty", "weights-not-squared")
_SCORED = "A classifier gave each example a score for each class."

KINDS = {
    "loss": Kind(
        lambda dice: (_scores(dice, 4, 10), {}),
        f"{_SCORED} Find the average hinge loss L.",
        f"Σ_{{j≠y}} {_HINGE}",
        (*_WITH_RIVALS, "squared"),
    ),
    "squared": Kind(
        lambda dice: (_scores(dice, 4, 1), {"squared": True}),
        f"{_SCORED} Find the average squared hinge loss L.",
        f"Σ_{{j≠y}} {_HINGE}²",
        (*_WITH_RIVALS, "not-squared", "squared-sum"),
    ),
    "weighted": Kind(
        _weighted,
        f"{_SCORED} Each wrong class j has its own cost. Find the average weighted hinge loss L.",
        f"Σ_{{j≠y}} c_j × {_HINGE}",
        (*_WITH_RIVALS, "squared", "no-costs", "true-class-cost"),
    ),
    "linear": Kind(
        _linear,
        "A linear classifier computes the scores s = Wx + b. Find L: the average hinge loss plus "
        "λR(W), where R(W) is the sum of the squares of the entries of W.",
        f"Σ_{{j≠y}} {_HINGE}",
        (*_WITH_RIVALS, "squared", "no-bias", *_IN_PENALTY),
    ),
    "binary": Kind(
        _binary,
        "Each example has one score s, and a label t that is 1 or -1. Find the average hinge "
        "loss L.",
        "max(0, Δ - t·s)",
        (*_IN_ANY, "squared", "labels-0-1", "no-label"),
    ),
    "gradient": Kind(
        lambda dice: (_scores(dice, 4, 2), {}),
        f"{_SCORED} L is the average hinge loss. Find its gradient ∂L/∂s: one number for each "
        "score.",
        f"Σ_{{j≠y}} {_HINGE}",
        (),  # its slips differ once an example has two violations, as one in any problem has
    ),
}
