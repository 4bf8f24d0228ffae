"""The result of `diff`, of which every output format is a view."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes, Vector
from svmloss_cli.core.diff.change import Change, Changes
from svmloss_cli.core.diff.pairs import Pairs, gather_pairs
from svmloss_cli.core.problem import Problem
from svmloss_cli.errors import UserError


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
