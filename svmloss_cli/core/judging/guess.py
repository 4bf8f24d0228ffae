"""Numbers as a user typed them, and the values that they can stand for."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.batch import Scored

MOST_DIGITS = 6  # float32 gives no more
WHOLE_NUMBER_SLACK = 0.01
_EDGE = 1 + 1e-9  # a value exactly halfway may be rounded either way


@dataclass(frozen=True)
class Guess:
    number: Decimal
    whole_slack: float = WHOLE_NUMBER_SLACK
    """How far a value may be from a whole number, as a share of the value."""

    @property
    def is_whole(self) -> bool:
        return int(self.number.as_tuple().exponent) >= 0

    @cached_property
    def unit(self) -> float:
        """The place value of the last digit: 0.01 for 5.27."""
        place = max(int(self.number.as_tuple().exponent), self.number.adjusted() - MOST_DIGITS + 1)
        return 10.0 ** min(place, 308)

    @property
    def width(self) -> float:
        """The width of the range of values that the number may stand for."""
        allowed = 2 * max(self.whole_slack, WHOLE_NUMBER_SLACK) * abs(float(self.number))
        return min(self.unit, allowed) if self.is_whole else self.unit

    def is_rounding_of(self, value: float) -> bool:
        """Whether the value, rounded to the digits that were typed, is the number."""
        return self.is_within(self.unit / 2, value)

    def fits(self, value: float) -> bool:
        """Whether the number is the value rounded. A whole number must also be within its slack."""
        if not self.is_rounding_of(value):
            return False
        return not self.is_whole or self.is_within(self.whole_slack * abs(value), value)

    def is_within(self, distance: float, value: float) -> bool:
        return bool(abs(value - float(self.number)) <= distance * _EDGE)


FLOAT32_NOISE = 1e-6


def wrong_rows(theirs: Sequence[Decimal], scored: Scored) -> Indexes:
    """The examples whose number does not fit their loss.

    A number with many digits comes from a program. In float32, a small difference of large scores
    has fewer right digits than are printed, so there the size of the scores sets the allowance.
    """
    scores, losses = scored.batch.values, scored.losses
    sizes = np.abs(np.where(np.isfinite(scores), scores, 0)).max(axis=1) + 1
    noise = FLOAT32_NOISE * sizes * np.maximum(losses, 1)

    def fits(number: Decimal, right: float, allowed: float) -> bool:
        guess, (_, digits, exponent) = Guess(number), number.as_tuple()
        is_computed = max(len(digits), -int(exponent)) > MOST_DIGITS
        return (is_computed and guess.is_within(allowed, right)) or guess.fits(right)

    return np.flatnonzero([not fit for fit in map(fits, theirs, losses.tolist(), noise.tolist())])
