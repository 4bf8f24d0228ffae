"""Slips that are likely on paper, beside those that any check of a loss knows."""

from svmloss_cli.core.checks.slips import SLIPS, Attempt, Slip


def _without_bias(attempt: Attempt) -> Attempt:
    model, features = attempt.problem.model, attempt.batch.features
    if model is None or features is None:
        return attempt
    return attempt.with_data(values=model._replace(bias=0 * model.bias).scores(features))


PRACTICE_SLIPS = (
    *SLIPS,
    Slip(
        "not-squared",
        "The terms are not squared. Square each max(0, ·) before you add them.",
        lambda a: a.with_settings(squared=False),
    ),
    Slip(
        "no-costs",
        "The costs are missing. Multiply each term by the cost of its class j.",
        lambda a: a.with_settings(class_costs=None),
    ),
    Slip("no-bias", "b is missing. The scores are s = Wx + b.", _without_bias),
)
