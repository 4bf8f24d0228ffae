"""The data of the hinge problems, drawn again and again until a wrong answer can be diagnosed.

A seed must give the same problem in every release. So no draw, no test of a draw and no list of
slips here may change.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.judging.diagnosis import with_one_slip
from svmloss_cli.core.judging.slips import SLIPS, Calculation, Slip
from svmloss_cli.core.totals import total_loss
from svmloss_cli.lessons.cases import ANIMALS, Case
from svmloss_cli.practice.seeds import Dice


def _without_bias(calculation: Calculation) -> Calculation:
    model, features = calculation.problem.model, calculation.batch.features
    if model is None or features is None:
        return calculation
    return calculation.with_data(values=features @ model.weights.T)  # whole numbers, so no noise


def _bias_in_penalty(calculation: Calculation) -> Calculation:
    if (model := calculation.problem.model) is None:
        return calculation
    weights = np.column_stack([model.weights, model.bias])
    return calculation._replace(problem=calculation.problem._replace(weights=weights))


def _squared_sum(calculation: Calculation) -> Calculation:
    """Each example's plain loss, weighted by itself."""
    if not calculation.problem.settings.squared:
        return calculation
    plain, batch = (
        calculation.with_settings(squared=False, divides_by_count=True),
        calculation.batch,
    )
    losses = loss.example_losses(batch.values, batch.labels, plain.problem.settings)
    return plain.with_data(sample_weights=losses)


def _without_signs(calculation: Calculation) -> Calculation:
    positive = np.ones_like(calculation.batch.labels)
    return calculation.with_data(labels=positive) if calculation.problem.binary else calculation


# The usual advice for these names options that `practice` does not have.
_OWN_ADVICE = {
    "squared": "This problem has no square.",
    "half-lambda": "Some courses write it so. This problem has no ½.",
}

PRACTICE_SLIPS = (
    *(slip._replace(advice=_OWN_ADVICE.get(slip.name, slip.advice)) for slip in SLIPS),
    Slip(
        "worst-rival-only",
        "only the largest term of each example counted",
        "Add the terms of all wrong classes.",
        lambda c: c.with_settings(formulation="worst-rival"),
        is_common=False,
    ),
    Slip(
        "not-squared",
        "the terms were not squared",
        "Square each max(0, ·) before you add them.",
        lambda c: c.with_settings(squared=False),
    ),
    Slip(
        "squared-sum",
        "each example's sum were squared",
        "Square each term, then add.",
        _squared_sum,
        is_common=False,
    ),
    Slip(
        "no-costs",
        "the costs were left out",
        "Multiply each term by the cost of its class j.",
        lambda c: c.with_settings(class_costs=None),
    ),
    Slip(
        "true-class-cost",
        "each term had the cost of the true class",
        "Use the cost of the wrong class j.",
        lambda c: c.with_settings(class_costs=None, class_weights=c.problem.settings.class_costs),
    ),
    Slip("no-bias", "b were left out", "The scores are s = Wx + b.", _without_bias),
    Slip(
        "bias-in-penalty",
        "R(W) included b",
        "Only W belongs in R(W).",
        _bias_in_penalty,
        is_common=False,
    ),
    Slip(
        "no-lambda",
        "R(W) were added without λ",
        "Multiply R(W) by λ.",
        lambda c: c.with_settings(reg=float(c.problem.settings.reg > 0)),
    ),
    Slip(
        "weights-not-squared",
        "R(W) added the sizes of the weights",
        "Add the squares of the weights.",
        lambda c: c.with_settings(penalty="l1"),
        is_common=False,
    ),
    Slip("no-label", "t were left out", "Multiply each score by its label.", _without_signs),
)


# A slip this far from the answer is wrong also when rounded to one decimal, or to within 1%. No
# draw comes near these odd limits, so the last bit of a float never decides.
LEAST_GAP, LEAST_SHARE, BETWEEN_SLIPS = 0.1013, 0.021317, 0.0113
LARGEST_VIOLATION = 6.01

Drawn = tuple[Case, Mapping[str, Any]]
"""The data, and the settings that are not the default."""


class Blueprint(NamedTuple):
    candidate: Callable[[Dice], Drawn]
    task: str
    formula: str
    """The formula of L_i."""
    slips: Sequence[Slip]
    """The slips that a student can make in it. Each must give a different number."""


def draw(blueprint: Blueprint, dice: Dice) -> Drawn:
    """The first candidate that makes a good problem. For `linear`, that is about one in sixty."""
    while True:
        case, settings = blueprint.candidate(dice)
        if len(set(case.labels)) < min(len(case.labels), len(case.classes)):
            continue  # a label repeats while a class goes unused
        right = Calculation(case.problem(**settings), case.batch())
        if _has_varied_margins(right) and _tells_slips_apart(right, blueprint.slips):
            return case, settings


def _has_varied_margins(right: Calculation) -> bool:
    """Whether some margin is met, none is met exactly, and some example violates all of its own."""
    scores, labels = right.batch.values, right.batch.labels
    examples = loss.violations(scores, labels, right.problem.settings).tolist()
    if not right.problem.binary:
        for example, label in zip(examples, labels.tolist(), strict=True):
            del example[label]
    every = [violation for example in examples for violation in example]
    has_both = min(every) < 0 and any(min(example) > 0 for example in examples)
    return has_both and all(every) and max(every) < LARGEST_VIOLATION


def _tells_slips_apart(right: Calculation, slips: Sequence[Slip]) -> bool:
    """Whether each slip gives a loss that is far from the answer, and from every other slip's."""
    answer, seen = total_loss(right.problem, right.batch), list[float]()
    # The order does not change the outcome, but the last slips are the likeliest to collide.
    for value in (found.value for found in with_one_slip(right, slips[::-1])):
        is_near_answer = abs(value - answer) < max(LEAST_GAP, LEAST_SHARE * answer)
        if is_near_answer or any(abs(value - other) < BETWEEN_SLIPS for other in seen):
            return False
        seen.append(value)
    return True


def _slips(*names: str) -> list[Slip]:
    return [slip for slip in PRACTICE_SLIPS if slip.name in names]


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

LOSS = Blueprint(
    lambda dice: (_scores(dice, 4, 10), {}),
    f"{_SCORED} Find the average hinge loss L.",
    f"Σ_{{j≠y}} {_HINGE}",
    _slips(*_WITH_RIVALS, "squared"),
)
SQUARED = Blueprint(
    lambda dice: (_scores(dice, 4, 1), {"squared": True}),
    f"{_SCORED} Find the average squared hinge loss L.",
    f"Σ_{{j≠y}} {_HINGE}²",
    _slips(*_WITH_RIVALS, "not-squared", "squared-sum"),
)
WEIGHTED = Blueprint(
    _weighted,
    f"{_SCORED} Each wrong class j has its own cost. Find the average weighted hinge loss L.",
    f"Σ_{{j≠y}} c_j × {_HINGE}",
    _slips(*_WITH_RIVALS, "squared", "no-costs", "true-class-cost"),
)
LINEAR = Blueprint(
    _linear,
    "A linear classifier computes the scores s = Wx + b. Find L: the average hinge loss plus "
    "λR(W), where R(W) is the sum of the squares of the entries of W.",
    f"Σ_{{j≠y}} {_HINGE}",
    _slips(*_WITH_RIVALS, "squared", "no-bias", *_IN_PENALTY),
)
BINARY = Blueprint(
    _binary,
    "Each example has one score s, and a label t that is 1 or -1. Find the average hinge loss L.",
    "max(0, Δ - t·s)",
    _slips(*_IN_ANY, "squared", "labels-0-1", "no-label"),
)
GRADIENT = Blueprint(
    lambda dice: (_scores(dice, 4, 2), {}),
    f"{_SCORED} L is the average hinge loss. Find its gradient ∂L/∂s: one number for each score.",
    f"Σ_{{j≠y}} {_HINGE}",
    (),  # gradient slips always differ, since some example violates two margins
)
