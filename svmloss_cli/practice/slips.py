"""Slips that are likely on paper, beside those that any check of a loss knows."""

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.judging.slips import SLIPS, Attempt, Slip


def _without_bias(attempt: Attempt) -> Attempt:
    model, features = attempt.problem.model, attempt.batch.features
    if model is None or features is None:
        return attempt
    return attempt.with_data(values=features @ model.weights.T)  # whole numbers, so no noise


def _bias_in_penalty(attempt: Attempt) -> Attempt:
    if (model := attempt.problem.model) is None:
        return attempt
    weights = np.column_stack([model.weights, model.bias])
    return attempt._replace(problem=attempt.problem._replace(weights=weights))


def _squared_sum(attempt: Attempt) -> Attempt:
    """Each example's plain loss, weighted by itself."""
    if not attempt.problem.settings.squared:
        return attempt
    plain, batch = attempt.with_settings(squared=False, divides_by_count=True), attempt.batch
    losses = loss.example_losses(batch.values, batch.labels, plain.problem.settings)
    return plain.with_data(sample_weights=losses)


def _without_signs(attempt: Attempt) -> Attempt:
    positive = np.ones_like(attempt.batch.labels)
    return attempt.with_data(labels=positive) if attempt.problem.binary else attempt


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
        lambda a: a.with_settings(formulation="worst-rival"),
        is_common=False,
    ),
    Slip(
        "not-squared",
        "the terms were not squared",
        "Square each max(0, ·) before you add them.",
        lambda a: a.with_settings(squared=False),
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
        lambda a: a.with_settings(class_costs=None),
    ),
    Slip(
        "true-class-cost",
        "each term had the cost of the true class",
        "Use the cost of the wrong class j.",
        lambda a: a.with_settings(class_costs=None, class_weights=a.problem.settings.class_costs),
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
        lambda a: a.with_settings(reg=float(a.problem.settings.reg > 0)),
    ),
    Slip(
        "weights-not-squared",
        "R(W) added the sizes of the weights",
        "Add the squares of the weights.",
        lambda a: a.with_settings(penalty="l1"),
        is_common=False,
    ),
    Slip("no-label", "t were left out", "Multiply each score by its label.", _without_signs),
)
