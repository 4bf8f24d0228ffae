"""How each example fared under one model, and under two."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Indexes, Vector

NOISE = 1e-11  # of a loss: more than float rounding leaves, and less than any format shows


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Examples without their scores, so that many can be held."""

    ids: AnyArray
    """Strings or, for examples that have no ids, their positions."""
    positions: Indexes
    labels: Indexes
    predicted: Indexes
    losses: Vector
    sample_weights: Vector
    groups: Indexes

    def __len__(self) -> int:
        return len(self.losses)

    def __getitem__(self, rows: slice | Indexes) -> "Outcomes":
        return Outcomes(*(column[rows] for column in vars(self).values()))

    @property
    def has_ids(self) -> bool:
        return bool(self.ids.dtype == object)

    @property
    def are_correct(self) -> AnyArray:
        return np.asarray(self.predicted == self.labels)


def gather_outcomes(parts: Sequence[Outcomes]) -> Outcomes:
    """The parts as one."""
    columns = zip(*(vars(part).values() for part in parts), strict=True)
    return Outcomes(*map(np.concatenate, columns))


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
    def ids(self) -> AnyArray:
        return self.old.ids if self.old.has_ids else self.new.ids

    @cached_property
    def changes(self) -> Vector:
        """New minus old. Float noise is no change: enough of it would add up to a verdict."""
        changes = self.new.losses - self.old.losses
        changes[np.abs(changes) <= NOISE * self.old.losses] = 0
        return changes


def gather_pairs(parts: Sequence[Pairs]) -> Pairs:
    """The parts as one."""
    return Pairs(gather_outcomes([p.old for p in parts]), gather_outcomes([p.new for p in parts]))
