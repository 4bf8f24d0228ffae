"""A user's loss for every example, compared with the right ones."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.batch import Scored
from svmloss_cli.core.judging.guess import MOST_DIGITS, Guess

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
