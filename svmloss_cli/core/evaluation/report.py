"""The result of `loss` and `explain`: the totals, and the examples that were picked to show."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from svmloss_cli.core.arrays import Indexes, Vector
from svmloss_cli.core.batch import Batch, Scored, gather_scored, score
from svmloss_cli.core.evaluation.columns import TO_GROUP_BY, computed
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import Totals
from svmloss_cli.errors import UserError, counted, quote
from svmloss_cli.parallel import ordered_map

if TYPE_CHECKING:
    from svmloss_cli.core.evaluation.groups import Groups
    from svmloss_cli.core.evaluation.margins import Margins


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


MOST_WRITTEN_OUT = 12  # an average over more examples is written as its sum


class Summaries:
    """The running totals and, if they are asked for, the groups and the margins."""

    groups: "Groups | None" = None
    files: "Groups | None" = None
    margins: "Margins | None" = None

    def __init__(
        self,
        problem: Problem,
        by: Sequence[str] = (),
        with_margins: bool = False,
        by_file: bool = False,
    ) -> None:
        self.problem, self.totals = problem, Totals(problem)
        if by:
            from svmloss_cli.core.evaluation.groups import Groups

            self.groups = Groups(problem, by)
            self.files = Groups(problem, ["file"]) if by_file else None
        if with_margins:
            from svmloss_cli.core.evaluation.margins import Margins

            self.margins = Margins(problem.settings.delta)
        self._needed = [name for name in by if name in TO_GROUP_BY]
        self._needed += ["margin"] if with_margins else []

    def score(self, batch: Batch) -> Scored:
        """Scores a batch, and computes the columns that `add` needs. Any thread may call it."""
        scored = score(batch, self.problem.settings)
        for name in self._needed:
            computed(name, scored)
        return scored

    def add(self, scored: Scored) -> None:
        """Batches must be added in the order of the input."""
        for part in (self.totals, self.groups, self.files, self.margins):
            if part:
                part.add(scored)


class Report(NamedTuple):
    problem: Problem
    totals: Totals
    examples: Scored
    """The examples that the user asked to see."""
    everything: Scored | None
    """All examples, if they are few."""


def report(
    problem: Problem, batches: Iterable[Batch], picker: Picker, summaries: Summaries | None = None
) -> Report:
    """The totals of all batches, and the examples that the picker keeps."""
    summaries, opening = summaries or Summaries(problem), First(MOST_WRITTEN_OUT)
    totals = summaries.totals
    for scored in ordered_map(summaries.score, batches):
        summaries.add(scored)
        picker.offer(scored)
        if totals.count <= MOST_WRITTEN_OUT:
            opening.offer(scored)
    everything = opening.kept() if totals.count <= MOST_WRITTEN_OUT else None
    return Report(problem, totals, picker.kept(), everything)
