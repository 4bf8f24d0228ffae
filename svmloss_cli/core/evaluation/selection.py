"""Which examples to keep as the batches go by."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from svmloss_cli.core.arrays import Indexes, Vector
from svmloss_cli.core.batch import Scored, gather_scored
from svmloss_cli.errors import UserError, counted, quote


class Picker(Protocol):
    def offer(self, scored: Scored) -> None: ...

    def kept(self) -> Scored: ...


class First:
    def __init__(self, most: float) -> None:
        self._room = most
        self._parts: list[Scored] = []

    def offer(self, scored: Scored) -> None:
        if self._room > 0 or not self._parts:
            rows = np.arange(int(min(len(scored), self._room)))
            self._parts.append(scored.take(rows))
            self._room -= len(rows)

    def kept(self) -> Scored:
        return gather_scored(self._parts)


class Worst:
    """The highest losses, highest first; among equals, the earliest."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._parts: list[Scored] = []
        self._to_beat = -np.inf

    def offer(self, scored: Scored) -> None:
        rows = np.flatnonzero(scored.losses > self._to_beat)
        if len(rows):
            self._parts.append(scored.take(rows[self._ranking(scored.losses[rows])]))
        if sum(map(len, self._parts)) >= 2 * self._most:
            self._parts = [self.kept()]
            self._to_beat = self._parts[0].losses[-1]

    def kept(self) -> Scored:
        candidates = gather_scored(self._parts)
        return candidates.take(self._ranking(candidates.losses))

    def _ranking(self, losses: Vector) -> Indexes:
        return np.argsort(-losses, kind="stable")[: self._most]


class Named:
    """The examples with these ids or, failing that, at these positions from 1."""

    def __init__(self, names: Sequence[str]) -> None:
        self._by_id: dict[str, list[Scored]] = {name: [] for name in names}
        self._by_position: dict[str, list[Scored]] = {name: [] for name in names}
        self._count = 0

    def offer(self, scored: Scored) -> None:
        ids = np.array(list(scored.batch.ids or ()), dtype=object)
        self._count += len(scored)
        for name in self._by_id:
            position = int(name) if name.isdecimal() and len(name) < 18 else 0
            for found, hits in (
                (self._by_id, ids == name),
                (self._by_position, scored.batch.positions == position),
            ):
                if np.any(hits):
                    found[name].append(scored.take(np.flatnonzero(hits)))

    def kept(self) -> Scored:
        parts: list[Scored] = []
        for name, with_id in self._by_id.items():
            if not (found := with_id or self._by_position[name]):
                raise UserError(
                    f"no example has the id {quote(name)}, and it is no position among "
                    f"{counted(self._count, 'example')}, which count from 1."
                )
            parts += found
        return gather_scored(parts)
