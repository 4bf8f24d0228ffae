"""How often a result that is wrong for some other reason would match a slip all the same.

Each check asks one question: what share of the results near the user's would have matched
something as simple? The more slips are tried and the fewer digits are typed, the larger it is.
"""

import math
from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.judging.guess import MOST_DIGITS, Guess
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import sum_of

SAMPLE_ROWS = 100
MOST_BY_CHANCE = 1 / 10  # of a class's mistakes in arithmetic, the share that one slip may match


class Rarity(IntEnum):
    """How unusual an explanation is. A rarer one needs more evidence."""

    COMMON = 0
    RARE = 1
    TWO_AT_ONCE = 2


def is_seldom(share: float, rarity: Rarity) -> bool:
    """Whether a match that this share of wrong results would get by chance is worth naming."""
    return share <= (1 / 4, 1 / 12, 1 / 36)[rarity]


def is_too_frequent(matches: int, wrong_answers: int) -> bool:
    """Whether one slip matches more wrong answers than chance would in 1 class of 2,000.

    The chance is taken from Chernoff's bound, which is never too low.
    """
    share, others = matches / max(wrong_answers, 1), wrong_answers - matches
    if share <= MOST_BY_CHANCE:
        return False
    surprise = matches * math.log(share / MOST_BY_CHANCE)
    surprise += others * math.log((1 - share) / (1 - MOST_BY_CHANCE)) if others else 0
    return surprise > math.log(2000)


def common_unit(numbers: Matrix) -> float:
    """The largest of 1, 0.5, 0.25, 0.2… that divides all the numbers; 0 if they are too long."""
    fractions = numbers[np.isfinite(numbers)] % 1
    for decimals in range(MOST_DIGITS + 1):
        if (np.abs(fractions - fractions.round(decimals)) < 1e-9).all():
            scale = int(10**decimals)
            return math.gcd(scale, *map(int, np.unique(np.rint(fractions * scale)))) / scale
    return 0.0


def loss_spacings(problem: Problem, batch: Batch) -> list[float]:
    """How far apart the losses are that mistakes in arithmetic give, in a term or in R(W).

    With scores in tenths and 4 examples they are 0.025 apart, however many digits are typed.
    """
    settings, rows = problem.settings, slice(SAMPLE_ROWS)
    unit = common_unit(loss.violations(batch.values[rows], batch.labels[rows], settings))
    divisor = settings.divisor * sum_of(np.zeros(len(batch)), batch).denominator(settings)
    spacings = [loss.power(unit, settings) / divisor]
    if problem.weights is not None and settings.reg:
        unit = common_unit(problem.weights[rows])
        spacings.append(settings.reg * (unit * unit if settings.penalty == "l2" else unit))
    return spacings


def share_that_match(
    guess: Guess, right: float, spacings: Iterable[float], values: Iterable[float]
) -> float:
    """The share of the numbers near the guess that fit one of the values.

    "Near" is within the guess's distance from the right loss, or half of that loss if this is more.
    The numbers are spaced by the guess's last digit or, if steps of one of the `spacings` lead from
    the right loss to the guess, by the widest that does.

    Small mistakes are the most common, so a guess that is n steps from the right loss gets a share
    of at least 1 / (n + 1).
    """
    number, width = float(guess.number), guess.width
    centre, step = number, width
    for spacing in (spacing for spacing in sorted(spacings) if spacing > width):
        by_arithmetic = number - math.remainder(number - right, spacing)
        if guess.is_within(width / 2 + 1e-6 * spacing, by_arithmetic):
            centre, step = by_arithmetic, spacing
    reach = max(abs(number - right), abs(right) / 2)
    step = max(step, 1e-12 * reach) or 1.0
    matched = {0}
    for offset in (value - centre for value in values if abs(value - centre) <= reach):
        if abs(math.remainder(offset, step)) <= width / 2 + 1e-6 * step:
            matched.add(round(offset / step))
    steps_away = round(abs(centre - right) / step)
    return max(len(matched) / (2 * reach / step + 1), 1 / (steps_away + 1))
