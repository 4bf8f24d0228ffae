"""How each example fared under one model, and under two."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Indexes, Vector
from svmloss_cli.core.batch import picked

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
