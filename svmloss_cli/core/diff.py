"""Two models on the same examples: how the loss changed, and whether that is more than chance."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Indexes, Vector, finite
from svmloss_cli.core.batch import picked
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.totals import Sum
from svmloss_cli.errors import UserError

NOISE = 1e-11  # of a loss: more than float rounding leaves, and less than any format shows


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Examples without their scores, so that many can be held."""

    ids: Sequence[str] | None
    positions: Indexes
    labels: Indexes
    predicted: Indexes
    losses: Vector
    sample_weights: Vector
    groups: Indexes

    def __len__(self) -> int:
        return len(self.losses)

    def __getitem__(self, rows: slice | Indexes) -> "Outcomes":
        ids, *arrays = vars(self).values()
        if ids is not None:
            ids = ids[rows] if isinstance(rows, slice) else picked(ids, rows)
        return Outcomes(ids, *(column[rows] for column in arrays))

    @property
    def are_correct(self) -> AnyArray:
        return np.asarray(self.predicted == self.labels)


def gather_outcomes(parts: Iterable[Outcomes]) -> Outcomes:
    """Joins the parts. It copies each part's ids at once, so that the part's text can be freed."""
    ids: list[str] = []
    columns = []
    for part in parts:
        own, *arrays = vars(part).values()
        ids += own or ()
        columns.append(arrays)
    return Outcomes(ids or None, *map(np.concatenate, zip(*columns, strict=True)))


@dataclass(frozen=True, eq=False)
class Pairs:
    """The same examples, row by row, under the old model and the new."""

    old: Outcomes
    new: Outcomes

    def __len__(self) -> int:
        return len(self.old)

    def __getitem__(self, rows: slice | Indexes) -> "Pairs":
        return Pairs(self.old[rows], self.new[rows])

    @property
    def ids(self) -> Sequence[str] | None:
        return self.old.ids or self.new.ids

    def id_of(self, row: int) -> str:
        return self.ids[row] if self.ids else str(self.old.positions[row])

    @cached_property
    def changes(self) -> Vector:
        """New minus old. Float noise is no change: enough of it would add up to a verdict."""
        changes = self.new.losses - self.old.losses
        changes[np.abs(changes) <= NOISE * self.old.losses] = 0
        return changes


def gather_pairs(parts: Sequence[Pairs]) -> Pairs:
    return Pairs(gather_outcomes(p.old for p in parts), gather_outcomes(p.new for p in parts))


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
    """The mean change in loss and its standard error, for each of some numbered groups.

        d_i  = new L_i - old L_i
        mean = Σ v_i d_i / Σ v_i
        SE²  = n / (n - 1) · Σ v_i² (d_i - mean)² / (Σ v_i)²

    n counts the examples whose sample weight v_i is above 0. With equal weights, SE is the sample
    standard deviation of the d_i, divided by √n.
    """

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


class Counts(NamedTuple):
    """How many examples there are of each kind."""

    old_correct: int = 0
    fixed: int = 0
    """Only the new model predicts these correctly."""
    broken: int = 0
    """Only the old model predicts these correctly."""
    lower: int = 0
    """These have a lower loss under the new model."""
    higher: int = 0

    @property
    def new_correct(self) -> int:
        return self.old_correct + self.fixed - self.broken

    def plus(self, pairs: Pairs) -> "Counts":
        was, is_now = pairs.old.are_correct, pairs.new.are_correct
        kinds = (was, is_now & ~was, was & ~is_now, pairs.changes < 0, pairs.changes > 0)
        return Counts(*(n + int(np.count_nonzero(k)) for n, k in zip(self, kinds, strict=True)))


class Comparison(NamedTuple):
    problem: Problem
    overall: Change
    counts: Counts
    worst: Pairs
    """Examples whose loss rose, the highest rise first; among equals, the earliest."""
    keys: Sequence[str]
    """What the examples are grouped by."""
    groups: Sequence[tuple[tuple[str, ...], Change]]


class Comparer:
    """Builds a `Comparison` from batches of pairs, which come in the order of the input."""

    def __init__(self, problem: Problem, keys: Sequence[str], most_kept: int) -> None:
        self._problem, self._keys, self._most_kept = problem, keys, most_kept
        self._overall, self._by_group, self._counts = Changes(), Changes(), Counts()
        self._candidates: list[Pairs] = []
        self._to_beat = 0.0

    def add(self, pairs: Pairs) -> None:
        self._overall.add(pairs)
        if self._keys:
            self._by_group.add(pairs, pairs.old.groups)
        self._counts = self._counts.plus(pairs)
        rows = np.flatnonzero(pairs.changes > self._to_beat)
        if len(rows) or not self._candidates:
            self._candidates.append(pairs[rows[self._ranking(pairs.changes[rows])]])
        if sum(map(len, self._candidates)) >= 2 * self._most_kept:
            self._candidates = [self._worst()]
            self._to_beat = self._candidates[0].changes[-1]

    def result(self, group_names: Sequence[tuple[str, ...]]) -> Comparison:
        settings = self._problem.settings
        [overall] = self._overall.each(settings)
        if overall.mean is None:
            raise UserError("every sample weight is 0, so there is no average.")
        by_group = self._by_group.each(settings) if self._keys else []
        groups = list(zip(group_names, by_group, strict=True))
        return Comparison(self._problem, overall, self._counts, self._worst(), self._keys, groups)

    def _worst(self) -> Pairs:
        candidates = gather_pairs(self._candidates)
        return candidates[self._ranking(candidates.changes)]

    def _ranking(self, changes: Vector) -> Indexes:
        return np.argsort(-changes, kind="stable")[: self._most_kept]
