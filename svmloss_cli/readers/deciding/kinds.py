"""The kinds of number that a table can hold in place of scores, and how each becomes a score."""

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix
from svmloss_cli.readers.options import InputOptions

SLACK = 1e-6  # by which float32 arithmetic can leave a probability above 1


def certainty(options: InputOptions) -> int:
    """The number that stands for a probability of 1."""
    return 100 if options.from_percentages else 1


def as_scores(numbers: AnyArray, options: InputOptions, predicted: Indexes | None) -> AnyArray:
    """`predicted` is the class that each probability is for, with --confidence-of."""
    if options.lower_is_better:
        return 0 - np.asarray(numbers, np.float64)
    if not options.are_probabilities:
        return numbers
    own, least = (
        np.asarray(numbers, np.float64) / certainty(options),
        options.probability_floor or 0,
    )
    with np.errstate(divide="ignore"):  # a probability of 0 masks its class
        scores = np.log(np.maximum(own, least))
        if options.from_sigmoids or loss.is_binary(own):
            scores -= np.log(np.maximum(1 - own, least))
    return scores if predicted is None else np.where(predicted[:, None], scores, 0 - scores)


def conversion(options: InputOptions, is_binary: bool) -> str | None:
    """How the numbers became scores, as a result's settings say it."""
    if options.lower_is_better:
        return "each number negated"
    if not options.are_probabilities:
        return None
    words = f"scores = {'log(p / (1 - p))' if is_binary or options.from_sigmoids else 'log p'}"
    words += " from percentages" if options.from_percentages else ""
    words += " for the predicted class" if options.confidence_of is not None else ""
    floor = options.probability_floor
    return f"{words} with p at least {floor:g}" if floor else words


def impossible_rows(scores: Matrix, labels: Indexes) -> Indexes:
    """The rows whose true class is masked, so that their loss is infinite."""
    if loss.is_binary(scores):
        return np.flatnonzero(loss.targets(scores, labels) * scores == -np.inf)
    return np.flatnonzero(scores[loss.true_cells(labels)] == -np.inf)


def rounding_of(count: int) -> float:
    """How far from 1 the sum of so many probabilities may be, once each has been rounded."""
    return min(0.015 + count / 300, 0.35)
