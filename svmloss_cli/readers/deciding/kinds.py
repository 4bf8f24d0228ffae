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
        if loss.is_binary(own):
            scores -= np.log(np.maximum(1 - own, least))
    return scores if predicted is None else np.where(predicted[:, None], scores, 0 - scores)


def conversion(options: InputOptions, is_binary: bool) -> str | None:
    """How the numbers became scores, as a result's settings say it."""
    if options.lower_is_better:
        return "each number negated"
    if not options.are_probabilities:
        return None
    words = f"scores = {'log(p / (1 - p))' if is_binary else 'log p'}"
    words += " from percentages" if options.from_percentages else ""
    words += " for the predicted class" if options.confidence_of is not None else ""
    floor = options.probability_floor
    return f"{words} with p at least {floor:g}" if floor else words


def impossible_rows(scores: Matrix, labels: Indexes) -> Indexes:
    """The rows whose true class is masked, so that their loss is infinite."""
    if loss.is_binary(scores):
        return np.flatnonzero(loss.targets(scores, labels) * scores == -np.inf)
    return np.flatnonzero(scores[loss.true_cells(labels)] == -np.inf)


def decimals_of(numbers: Matrix, most: int) -> int:
    """How many decimals the numbers were rounded to, or else `most`."""
    return next((d for d in range(most) if np.array_equal(numbers.round(d), numbers)), most)


def add_up_to(total: int, numbers: Matrix) -> bool:
    """Whether each row adds up to this total, as nearly as its rounding allows."""
    if not ((numbers >= 0) & (numbers <= total)).all():
        return False
    rounding = min(0.51 * numbers.shape[1] * 10.0 ** -decimals_of(numbers, 5), 0.03 * total)
    return bool((np.abs(numbers.sum(axis=1) - total) <= rounding).all())


def apparent_certainty(numbers: Matrix) -> int | None:
    """1 for numbers that look like probabilities, 100 for percentages, and else None."""
    if numbers.min() < 0:
        return None
    for total in (1, 100):
        if numbers.max() <= total * (1 + SLACK):
            errors = numbers.sum(axis=1) / total - 1
            # With many classes and few decimals, rounding can move a sum far.
            rounding = 0.5 * numbers.shape[1] * 10.0 ** -decimals_of(numbers, 5) / total
            is_rounded = len(numbers) > 1 and abs(errors.mean()) < 0.1 and (numbers % 1).any()
            most = max(0.02, min(rounding, 0.35) * is_rounded)
            if loss.is_binary(numbers) or np.abs(errors).max() < most or add_up_to(total, numbers):
                return total
    return None
