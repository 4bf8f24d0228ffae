"""Checks that the scores are not probabilities."""

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.readers.checks.evidence import Doubt, Evidence

_SEEN_IN_ONE = (
    "every score lies between 0 and 1, as probabilities do. One score predicts the positive class "
    "if it is above 0, not above 0.5, so the accuracy and the loss may mislead."
)
_SEEN_IN_SEVERAL = (
    "the scores look like probabilities, which meet a margin of 1 only at 100%. The hinge loss is "
    "meant for raw scores (logits)."
)


def one_probability(evidence: Evidence) -> Doubt | None:
    """With enough examples, one column that stays between 0 and 1 is hardly a raw score."""
    return probabilities(evidence) if evidence.part.width == 1 and evidence.has_spread else None


def probabilities(evidence: Evidence) -> Doubt | None:
    """The hinge loss of probabilities is seldom what is wanted."""
    scores, is_one = evidence.sample.scores, evidence.part.width == 1
    if not look_like_probabilities(scores):
        return None
    seen = _SEEN_IN_ONE if is_one else _SEEN_IN_SEVERAL
    return Doubt(seen, [as_probabilities(scores)], ["--raw-scores"])


def look_like_probabilities(scores: Matrix) -> bool:
    """All lie between 0 and 1, and those of an example add up to 1 if it has several."""
    if scores.min() < 0 or scores.max() > 1:
        return False
    is_one = scores.shape[1] == 1
    return len(scores) > 1 if is_one else bool((np.abs(scores.sum(axis=1) - 1) < 0.02).all())


def as_probabilities(scores: Matrix) -> list[str]:
    """The arguments that read these numbers as probabilities."""
    is_ever_certain = scores.min() == 0 or scores.max() == 1
    return ["--from-probabilities", *(["--probability-floor", "1e-6"] if is_ever_certain else [])]
