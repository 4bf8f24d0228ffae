"""Two models on the same examples: how the loss changed, and whether that is more than chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import add, attrgetter
from typing import Literal, NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes, Vector, finite
from svmloss_cli.core.batch import Scored, gather_scored
from svmloss_cli.core.clusters import KeyCount, Keys, keys_of_numbers
from svmloss_cli.core.evaluation.groups import Groups
from svmloss_cli.core.evaluation.halves import ClusterSums, Interval, intervals
from svmloss_cli.core.evaluation.report import Highest
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import GroupTotals, Sum, Tally, sum_of
from svmloss_cli.messages import UserError

LABEL = "label"  # the one key to group by that is no column
NOISE = 1e-11  # of a loss: more than float rounding leaves, and less than any format shows
LOSS_LEVEL, ACCURACY_LEVEL = 0.95, 0.99  # a second test must add few false alarms

Verdict = Literal["better", "worse", "mixed", "unclear"]


@dataclass(frozen=True, eq=False)
class Pairs:
    """The same examples, row by row, under the old model and the new."""

    old: Scored
    new: Scored

    def __len__(self) -> int:
        return len(self.old)

    def take(self, rows: Indexes) -> "Pairs":
        return Pairs(self.old.take(rows), self.new.take(rows))

    @property
    def ids(self) -> Sequence[str] | None:
        return self.old.batch.ids or self.new.batch.ids

    def id_of(self, row: int) -> str:
        return self.ids[row] if self.ids else self.old.batch.id_of(row)

    @cached_property
    def changes(self) -> Vector:
        """New minus old. Float noise is no change: enough of it would add up to a verdict."""
        changes = self.new.losses - self.old.losses
        changes[np.abs(changes) <= NOISE * self.old.losses] = 0
        return changes


class Change(NamedTuple):
    """How some examples changed. With sample weights that are all 0, nothing is known."""

    mean: float | None = None
    interval: Interval | None = None
    accuracy: float = 0.0
    """The new accuracy minus the old, among the examples whose weight is above 0."""
    accuracy_interval: Interval | None = None

    @property
    def loss_moved(self) -> int:
        """1 if the loss is clearly higher, -1 if it is clearly lower, and otherwise 0."""
        return _side(self.interval)

    @property
    def accuracy_moved(self) -> int:
        return _side(self.accuracy_interval)

    @property
    def verdict(self) -> Verdict:
        if self.loss_moved * self.accuracy_moved > 0:
            return "mixed"
        if self.loss_moved > 0 or self.accuracy_moved < 0:
            return "worse"
        return "better" if self.loss_moved < 0 else "unclear"


def _side(ends: Interval | None) -> int:
    low, high = ends or (0, 0)
    return (low > 0) - (high < 0)


def _changes(held: ClusterSums, groups: int = 1) -> list[Change]:
    """How each group changed."""
    found = [Change()] * groups
    for some, (changes, weights, gains, counts) in held.each(groups):
        if weights.size:
            means, accuracies = changes.sum(1) / weights.sum(1), gains.sum(1) / counts.sum(1)
            of_loss = zip(means.tolist(), intervals(changes, weights, LOSS_LEVEL), strict=True)
            of_accuracy = intervals(gains, counts, ACCURACY_LEVEL)
            for n, (mean, ends) in enumerate(of_loss):
                found[some[n]] = Change(finite(mean), ends, float(accuracies[n]), of_accuracy[n])
    return found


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
    weighted: int = 0
    """These have a sample weight above 0, and only these are judged."""

    @property
    def new_correct(self) -> int:
        return self.old_correct + self.fixed - self.broken


class GroupChange(NamedTuple):
    old: GroupTotals
    new: GroupTotals
    change: Change


class Comparison(NamedTuple):
    problem: Problem
    old: Sum
    new: Sum
    overall: Change
    one_by_one: Change
    """The same, if each example were a cluster."""
    clusters: int
    standard_error: float | None
    """None for a single cluster."""
    counts: Counts
    worst: Pairs
    """Examples whose loss rose, the highest rise first; among equals, the earliest."""
    keys: Sequence[str]
    """What the examples are grouped by."""
    groups: Sequence[GroupChange]

    def passes(self, tolerance: float) -> bool:
        """Whether the accuracy holds, and the loss is not clearly up by more than this share."""
        lowest_rise, _ = self.overall.interval or (math.inf, math.inf)
        allowed = tolerance * (self.old.loss / self.old.sample_weight)
        return self.overall.accuracy_moved >= 0 and lowest_rise <= allowed


class Comparer:
    """Builds a `Comparison` from batches of pairs, which come in the order of the input."""

    def __init__(self, problem: Problem, keys: Sequence[str], most_kept: int) -> None:
        self._problem = problem
        self._worst = Highest(most_kept, attrgetter("changes"), _gathered, above=0)
        self._old, self._new, self._counts = Sum(), Sum(), Counts()
        self._old_groups, self._new_groups = Groups(problem, keys, [LABEL]), Tally()
        self._overall, self._alone, self._by_group = ClusterSums(), ClusterSums(), ClusterSums()
        self._clusters = KeyCount()
        self._spreads: list[tuple[float, float, float]] = []
        self._unit = 0.0  # of the sample weights, so that their squares fit a float

    def add(self, pairs: Pairs, clusters: Keys | None, ids: Keys | None = None) -> None:
        """Without `clusters`, each example stands by itself. `ids` make its place irrelevant."""
        old, new, changes = pairs.old, pairs.new, pairs.changes
        self._old = self._old.plus(sum_of(old.losses, old.batch))
        self._new = self._new.plus(sum_of(new.losses, old.batch))
        weights = old.batch.sample_weights_or_ones()
        has_weight = weights > 0
        was, is_now = (own.predicted == own.batch.labels for own in (old, new))
        kinds = (was, is_now > was, was > is_now, changes < 0, changes > 0, has_weight)
        self._counts = Counts(*map(add, self._counts, map(int, map(np.count_nonzero, kinds))))

        self._unit = self._unit or float(weights.max())
        weights = np.maximum(weights / (self._unit or 1), 1e-300)
        gains = (is_now.view(np.int8) - was.view(np.int8)).astype(float)
        rows = slice(None) if has_weight.all() else has_weight
        amounts = [own[rows] for own in (weights * changes, weights, gains, np.ones(len(pairs)))]
        keys = (keys_of_numbers(old.batch.positions) if ids is None else ids)[rows]
        self._alone.add(keys, 0, amounts)
        if clusters is not None:
            self._overall.add(keys := clusters[rows], 0, amounts)
            self._clusters.add(keys)
        self._spreads.append(_spread(changes, weights))
        if self._old_groups.keys:
            groups = self._old_groups.add(old)
            self._new_groups.add(new, groups)
            self._by_group.add(keys, groups[rows], amounts)
        self._worst.offer(pairs)

    def result(self) -> Comparison:
        held = self._overall if self._clusters.seen else self._alone
        [overall], clusters = _changes(held), self._clusters.result() or self._counts.weighted
        if overall.mean is None:
            raise UserError("every sample weight is 0, so there is no average.")
        return Comparison(
            self._problem,
            self._old,
            self._new,
            overall,
            _changes(self._alone)[0] if self._clusters.seen else overall,
            clusters,
            self._standard_error(held, overall.mean, clusters) if clusters > 1 else None,
            self._counts,
            self._worst.kept(),
            self._old_groups.keys,
            self._groups() if self._old_groups.keys else [],
        )

    def _standard_error(self, held: ClusterSums, mean: float, clusters: int) -> float:
        """√( n / (n - 1) · Σ over the n clusters of (Σ v_i (d_i - mean))² ) / Σ v_i"""
        [(_, ([changes], [weights], _, _))] = held.each(1)
        if clusters < self._counts.weighted:
            clusters, spread = len(weights), np.square(changes - mean * weights).sum()
        else:  # each example is a cluster, so this is exact also where they were too many to hold
            squares, centres, spreads = np.transpose(self._spreads)
            spread = spreads.sum() + squares @ np.square(centres - mean)
        error = math.sqrt(clusters / (clusters - 1) * spread) / float(weights.sum())
        return finite(error, "the spread of the changes")

    def _groups(self) -> list[GroupChange]:
        old = self._old_groups.rows()
        new = self._new_groups.rows((group.names for group in old), self._problem.settings)
        return list(map(GroupChange, old, new, _changes(self._by_group, len(old))))


def _gathered(parts: Sequence[Pairs]) -> Pairs:
    return Pairs(gather_scored([p.old for p in parts]), gather_scored([p.new for p in parts]))


def _spread(changes: Vector, weights: Vector) -> tuple[float, float, float]:
    """Σ v_i², a centre, and Σ v_i² (d_i - centre)². Sums of d_i² would cancel if all are alike."""
    squares = np.square(weights)
    centre = squares @ changes / ((total := squares.sum()) or 1)
    return total, float(centre), float(squares @ np.square(changes - centre))
