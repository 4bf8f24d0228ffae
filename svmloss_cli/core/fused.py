"""Losses and predictions in one compiled pass, where that gives just what `loss.py` defines."""

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes, Matrix, Vector
from svmloss_cli.core.settings import Settings
from svmloss_cli.scanner import has_scanner

FEWEST_SCORES = 1000  # with fewer, loading the compiled code takes longer than it saves
# Any other option, including one that is added later, is left to `loss.py`.
_KNOWN = {
    "delta",
    "squared",
    "class_weights",
    "sample_weight_column",
    "reduction",
    "reg",
    "penalty",
}


def fused_pass(
    scores: Matrix, labels: Indexes, settings: Settings
) -> tuple[Vector, Indexes] | None:
    """L_i and the predicted class of every example, or None for anything unusual."""
    is_usual = _KNOWN.issuperset(settings.changed()) and not settings.floor_rivals
    if scores.size < FEWEST_SCORES or loss.is_binary(scores) or not is_usual or not has_scanner():
        return None
    from svmloss_cli.scanner import _scanner

    losses, predicted = np.empty(len(scores)), np.empty(len(scores), np.int64)
    rows, classes = np.require(scores, None, ["C", "A"]), np.require(labels, np.int64, ["C", "A"])
    if not _scanner.hinge(rows, classes, settings.delta, settings.squared, losses, predicted):
        return None
    if settings.class_weights is not None or settings.divisor != 1:
        losses *= loss.example_factors(labels, settings)
    return losses, predicted
