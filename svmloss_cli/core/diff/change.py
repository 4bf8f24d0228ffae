"""The mean change in loss and its uncertainty, added up a batch at a time.

    d_i  = new L_i - old L_i
    mean = Σ v_i d_i / Σ v_i
    SE²  = n / (n - 1) · Σ v_i² (d_i - mean)² / (Σ v_i)²

n counts the examples whose sample weight v_i is above 0. With equal weights, SE is the sample
standard deviation of the d_i, divided by √n.
"""

import math
from typing import Literal, NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes, Vector, finite
from svmloss_cli.core.diff.pairs import Pairs
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.totals import Sum

STANDARD_ERRORS = 1.96  # on each side of the mean, for 95%
FEWEST_EXAMPLES = 30  # with fewer, the standard error is itself too uncertain

Verdict = Literal["better", "worse", "unclear"]


class Change(NamedTuple):
    """How the loss of some examples changed. With sample weights that are all 0, it is unknown."""

    examples: int
    old: float | None = None
    new: float | None = None
    mean: float | None = None
    standard_error: float | None = None
    """None for a single example."""
    effective_examples: int = 0
    """How many examples of equal weight would tell as much: (Σ v_i)² / Σ v_i²."""

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.mean is None or self.standard_error is None:
            return None
        reach = STANDARD_ERRORS * self.standard_error
        return self.mean - reach, self.mean + reach

    @property
    def trusted_interval(self) -> tuple[float, float] | None:
        """None if the examples are too few for it to mean what it says."""
        return self.interval if self.effective_examples >= FEWEST_EXAMPLES else None

    @property
    def verdict(self) -> Verdict:
        low, high = self.trusted_interval or (0, 0)
        return "better" if high < 0 else "worse" if low > 0 else "unclear"


class _Sums(NamedTuple):
    """Running sums, with an entry for each group. u_i is v_i, scaled so that u_i² fits a float."""

    examples: Vector
    counted: Vector  # n
    weight: Vector  # Σ v_i
    old: Vector  # Σ v_i · old L_i
    new: Vector  # Σ v_i · new L_i
    change: Vector  # Σ v_i d_i
    squares: Vector  # Σ u_i²
    centre: Vector  # the mean of the d_i, weighted by u_i²
    spread: Vector  # Σ u_i² (d_i - centre)². Sums of d_i² would cancel where all d_i are alike.

    def plus(self, other: "_Sums") -> "_Sums":
        added = _Sums(*map(np.add, self, other))
        gap, share = other.centre - self.centre, _ratio(other.squares, added.squares)
        return added._replace(
            centre=self.centre + share * gap, spread=added.spread + self.squares * share * gap**2
        )


class Changes:
    """The change so far in each of some numbered groups."""

    def __init__(self) -> None:
        self._sums = _Sums(*np.zeros((len(_Sums._fields), 1)))
        self._unit = 0.0

    def add(self, pairs: Pairs, groups: Indexes | None = None) -> None:
        """`groups` has each example's group. Without it, all are one group."""
        weights, changes = pairs.old.sample_weights, pairs.changes
        if groups is not None and (missing := groups.max() + 1 - len(self._sums.examples)) > 0:
            self._sums = _Sums(*(np.pad(sums, (0, missing)) for sums in self._sums))
        self._unit = self._unit or float(weights.max())

        def sums_of(amounts: Vector) -> Vector:
            if groups is None:
                return np.array([amounts.sum()])
            return np.bincount(groups, amounts, len(self._sums.examples)).astype(float)

        squares = np.square(weights / (self._unit or 1))
        summed_squares = sums_of(squares)
        centre = _ratio(sums_of(squares * changes), summed_squares)
        deviations = changes - (centre if groups is None else centre[groups])
        own = _Sums(
            sums_of(np.ones(len(pairs))),
            sums_of(np.sign(weights)),
            sums_of(weights),
            sums_of(weights * pairs.old.losses),
            sums_of(weights * pairs.new.losses),
            sums_of(weights * changes),
            summed_squares,
            centre,
            sums_of(squares * deviations**2),
        )
        self._sums = self._sums.plus(own)

    def each(self, settings: Settings) -> list[Change]:
        """Each group's change. Its losses follow --reduction, but its mean is always a mean."""
        return [self._change(settings, *sums) for sums in np.transpose(self._sums).tolist()]

    def _change(self, settings: Settings, *sums: float) -> Change:
        examples, counted, weight, old, new, change, squares, centre, spread = sums
        if not weight:
            return Change(int(examples))
        old, new = (Sum(own, weight, int(examples)).data_loss(settings) for own in (old, new))
        mean, units = change / weight, weight / self._unit
        if counted < 2 or not squares:
            return Change(int(examples), old, new, mean, None, 1)
        about_mean = spread + squares * (centre - mean) * (centre - mean)
        error = math.sqrt(counted / (counted - 1) * about_mean) / units
        error = finite(error, "the spread of the changes")
        return Change(int(examples), old, new, mean, error, round(units / squares * units))


def _ratio(parts: Vector, wholes: Vector) -> Vector:
    """parts / wholes, or 0 where the whole is 0."""
    return parts / np.where(wholes > 0, wholes, 1)
