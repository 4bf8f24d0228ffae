"""The data of the hinge problems, drawn again and again until a wrong answer can be diagnosed.

A seed must give the same problem in every release. So no draw, no test of a draw and no list of
slips here may change.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Indexes
from svmloss_cli.core.batch import batch_of
from svmloss_cli.core.judging.diagnosis import with_one_slip
from svmloss_cli.core.judging.slips import SLIPS, Calculation, Slip
from svmloss_cli.core.totals import total_loss
from svmloss_cli.lessons.cases import ANIMALS, Case
from svmloss_cli.practice.seeds import Cells, Dice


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


class Candidates(NamedTuple):
    """Many draws of a problem's data. The first axis of each array counts the draws."""

    values: AnyArray
    labels: AnyArray
    settings: Mapping[str, AnyArray] = {}
    """Those that differ from draw to draw."""
    common_settings: Mapping[str, Any] = {}
    model: tuple[AnyArray, AnyArray] | None = None
    """W and b."""
    classes: Sequence[str] = ANIMALS

    def one(self, index: int) -> Drawn:
        case = Case(self.classes, self.values[index], self.labels[index].tolist())
        if self.model:
            case = case.with_model(self.model[0][index], self.model[1][index])
        own = {name: values[index] for name, values in self.settings.items()}
        plain = {name: value if value.ndim else value.item() for name, value in own.items()}
        return case, {**self.common_settings, **plain}

    def together(self, indexes: Indexes) -> Calculation:
        """The examples of these draws as one batch of scores, with the common settings."""
        scores = self.values[indexes]
        if self.model:
            weights, bias = (part[indexes] for part in self.model)
            scores = scores @ weights.transpose(0, 2, 1) + bias[:, None]  # halves, so no noise
        case = Case(self.classes, scores.reshape(-1, scores.shape[2]), ())
        batch = batch_of(case.values, self.labels[indexes].ravel())
        return Calculation(case.problem(**self.common_settings), batch)


class Blueprint(NamedTuple):
    candidates: Callable[[Dice], Candidates]
    task: str
    formula: str
    """The formula of L_i."""
    slips: Sequence[Slip]
    """The slips that a student can make in it. Each must give a different number."""


def draw(blueprint: Blueprint, dice: Dice) -> Drawn:
    """The first candidate that makes a good problem. For `linear`, that is about one in seventy.

    The loss takes as long for one small problem as for a hundred, so many are tested at once.
    """
    while True:
        candidates = blueprint.candidates(dice)
        left = np.flatnonzero(_use_their_classes(candidates) & _have_varied_margins(candidates))
        if not len(left):
            continue
        averages, other_slips = _averages(candidates, left, blueprint.slips)
        for index, (average, *by_slips) in zip(left.tolist(), averages, strict=True):
            if not _are_apart(average, by_slips):  # a penalty would add the same to them all
                continue
            case, settings = candidates.one(index)
            right = Calculation(case.problem(**settings), case.batch())
            # The order does not change the outcome, but the last slips collide most often.
            others = (found.value for found in with_one_slip(right, other_slips[::-1]))
            known = np.add(by_slips, right.problem.reg_loss).tolist()
            if _are_apart(total_loss(right.problem, right.batch), chain(known, others)):
                return case, settings


def _use_their_classes(candidates: Candidates) -> AnyArray:
    """For each, whether no label repeats while a class goes unused."""
    labels = np.sort(candidates.labels)
    used = 1 + np.count_nonzero(np.diff(labels), axis=1)
    return np.asarray(used >= min(labels.shape[1], len(candidates.classes)))


def _have_varied_margins(candidates: Candidates) -> AnyArray:
    """For each, whether a margin is met, none is met exactly, and an example violates all."""
    problem, batch, _ = candidates.together(np.arange(len(candidates.labels)))
    violations = loss.violations(batch.values, batch.labels, problem.settings)
    if not problem.binary:
        violations = violations[loss.targets(batch.values, batch.labels) < 0]
    violations = violations.reshape(*candidates.labels.shape, -1)
    has_both = (violations.min(axis=(1, 2)) < 0) & (violations.min(axis=2).max(axis=1) > 0)
    return np.asarray(
        has_both & ((violations != 0) & (violations < LARGEST_VIOLATION)).all(axis=(1, 2))
    )


def _averages(
    candidates: Candidates, indexes: Indexes, slips: Sequence[Slip]
) -> tuple[list[list[float]], Sequence[Slip]]:
    """For each of these, its average loss and then those of some slips; and the other slips.

    The others need a draw's own costs or model, or come after the examples' losses.
    """
    right, has_costs = candidates.together(indexes), "class_costs" in candidates.settings
    calculations, others = [right], []
    for slip in slips:
        if has_costs or (slipped := slip.make(right)).has_example_losses_of(right):
            others.append(slip)
        else:
            calculations.append(slipped)
    losses = [
        loss.example_losses(batch.values, batch.labels, problem.settings, steps)
        * batch.sample_weights_or_ones()
        for problem, batch, steps in calculations
    ]
    return np.reshape(losses, (len(losses), len(indexes), -1)).mean(axis=2).T.tolist(), others


def _are_apart(answer: float, slipped: Iterable[float]) -> bool:
    """Whether each slip's loss is far from the answer, and from every other slip's."""
    least, seen = max(LEAST_GAP, LEAST_SHARE * answer), list[float]()
    for value in slipped:
        if abs(value - answer) < least or any(abs(value - other) < BETWEEN_SLIPS for other in seen):
            return False
        seen.append(value)
    return True


def _slips(*names: str) -> list[Slip]:
    return [slip for slip in PRACTICE_SLIPS if slip.name in names]


def _scores(dice: Dice, per_unit: int, **settings: Cells) -> Candidates:
    cells = Cells((4, 3), -2 * per_unit, 4 * per_unit), Cells((4,), 0, 2), *settings.values()
    scores, labels, *values = dice.arrays(16, *cells)
    return Candidates(
        scores / per_unit, labels.astype(int), dict(zip(settings, values, strict=True))
    )


def _linear(dice: Dice) -> Candidates:
    examples = Cells((2, 2), -2, 3), Cells((2,), 0, 2)
    model = Cells((3, 2), -2, 2), Cells((3,), -3, 3)
    features, labels, weights, bias, reg = dice.arrays(128, *examples, *model, Cells((), 1, 2))
    return Candidates(features, labels.astype(int), {"reg": reg / 10}, model=(weights, bias / 2))


def _binary(dice: Dice) -> Candidates:
    labels, scores = dice.arrays(16, Cells((5,), 0, 1), Cells((5, 1), -25, 25))
    return Candidates(scores / 10, labels.astype(int), classes=("-1", "1"))


_HINGE = "max(0, s_j - s_y + Δ)"
_IN_ANY = ("sum-not-mean", "no-margin", "no-clamp", "flipped-sign")
_WITH_RIVALS = (
    *_IN_ANY, "true-class-included", "divided-by-rivals", "labels-off-by-one", "sorted-classes",
    "worst-rival-only",
)  # fmt: skip
_IN_PENALTY = ("half-lambda", "no-penalty", "no-lambda", "bias-in-penalty", "weights-not-squared")
_SCORED = "A classifier gave each example a score for each class."

LOSS = Blueprint(
    partial(_scores, per_unit=10),
    f"{_SCORED} Find the average hinge loss L.",
    f"Σ_{{j≠y}} {_HINGE}",
    _slips(*_WITH_RIVALS, "squared"),
)
SQUARED = Blueprint(
    lambda dice: _scores(dice, per_unit=1)._replace(common_settings={"squared": True}),
    f"{_SCORED} Find the average squared hinge loss L.",
    f"Σ_{{j≠y}} {_HINGE}²",
    _slips(*_WITH_RIVALS, "not-squared", "squared-sum"),
)
WEIGHTED = Blueprint(
    partial(_scores, per_unit=2, class_costs=Cells((3,), 1, 4)),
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
    partial(_scores, per_unit=2),
    f"{_SCORED} L is the average hinge loss. Find its gradient ∂L/∂s: one number for each score.",
    f"Σ_{{j≠y}} {_HINGE}",
    (),  # gradient slips always differ, since some example violates two margins
)
