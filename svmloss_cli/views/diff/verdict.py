"""Whether the new model is better, in words, and what should be known beside that."""

from collections.abc import Iterator

from svmloss_cli.core.diff.change import FEWEST_EXAMPLES, STANDARD_ERRORS
from svmloss_cli.core.diff.comparison import Comparison
from svmloss_cli.errors import counted
from svmloss_cli.render.document import Tone
from svmloss_cli.render.numbers import for_people

TONES: dict[str, Tone] = {"better": "good", "worse": "bad", "unclear": ""}
_SCALE = "The hinge loss also depends on the scale of the scores, and accuracy does not."


def verdict_text(comparison: Comparison, precision: int | None) -> str:
    """One line that can stand alone."""
    overall, counts = comparison.overall, comparison.counts
    if not counts.lower and not counts.higher:
        return "Unclear: every example has the same loss under both models."
    mean, reach = overall.mean or 0, STANDARD_ERRORS * (overall.standard_error or 0)
    if overall.trusted_interval is None:
        return "Unclear: there are too few examples to tell which model is better."
    loss = "the loss" if _losses_are_means(comparison) else "the loss per example"
    amount = f"{for_people(abs(mean), precision)} ± {for_people(reach, precision)}"
    moved = f"{loss} {'fell' if mean < 0 else 'rose' if mean else 'changed'} by {amount}"
    return {
        "better": f"✓ The new model is better: {moved}.",
        "worse": f"✗ The new model is worse: {moved}.",
        "unclear": f"Unclear: {moved}, which could be chance.",
    }[overall.verdict]


def remarks(comparison: Comparison) -> Iterator[str]:
    """The notes on the result."""
    overall, counts = comparison.overall, comparison.counts
    if overall.trusted_interval is None:
        there = f"these files have {overall.examples:,}"
        if overall.examples >= FEWEST_EXAMPLES:
            alike = counted(overall.effective_examples, "example")
            there = f"with their sample weights, these tell only as much as {alike} of equal weight"
        yield f"a verdict needs at least {FEWEST_EXAMPLES} examples, and {there}."
    mean, gain = overall.mean or 0, counts.fixed - counts.broken
    if mean * gain > 0:
        way = "higher" if gain > 0 else "lower"
        yield (
            f"loss and accuracy point in opposite directions: the new model has a {way} loss, but "
            f"also a {way} accuracy. {_SCALE}"
        )
    elif overall.verdict != "unclear" and not counts.fixed and not counts.broken:
        yield f"both models predict the same examples correctly. {_SCALE}"


def _losses_are_means(comparison: Comparison) -> bool:
    """Whether the mean change is the new loss minus the old."""
    settings = comparison.problem.settings
    divides_otherwise = settings.divides_by_count and settings.sample_weight_column is not None
    return settings.reduction == "mean" and not divides_otherwise
