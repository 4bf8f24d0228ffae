"""The result of `loss` and `explain`: the totals, and the examples that were picked to show."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from svmloss_cli.core.arrays import Indexes, Vector
from svmloss_cli.core.batch import Batch, Scored, gather_scored, score
from svmloss_cli.core.evaluation.columns import TO_GROUP_BY, computed
from svmloss_cli.core.evaluation.groups import Groups
from svmloss_cli.core.evaluation.margins import Margins
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import Totals, add_up, loss_sum
from svmloss_cli.messages import UserError, counted, quote
from svmloss_cli.parallel import Result, ordered_map


class _HasRows(Protocol):
    def __len__(self) -> int: ...

    def take(self: "Rows", rows: Indexes) -> "Rows": ...


Rows = TypeVar("Rows", bound=_HasRows)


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


class Highest(Generic[Rows]):
    """Keeps the rows with the highest values, highest first; among equals, the earliest."""

    def __init__(
        self,
        most: int,
        value: Callable[[Rows], Vector],
        gather: Callable[[list[Rows]], Rows],
        above: float = -np.inf,
    ) -> None:
        self._most, self._value, self._gather, self._to_beat = most, value, gather, above
        self._parts: list[Rows] = []

    def offer(self, rows: Rows) -> None:
        values = self._value(rows)
        if len(higher := np.flatnonzero(values > self._to_beat)) or not self._parts:
            self._parts.append(rows.take(higher[self._ranking(values[higher])]))
        if sum(map(len, self._parts)) >= 2 * self._most:
            self._parts = [self.kept()]
            self._to_beat = self._value(self._parts[0])[-1]

    def kept(self) -> Rows:
        candidates = self._gather(self._parts)
        return candidates.take(self._ranking(self._value(candidates)))

    def _ranking(self, values: Vector) -> Indexes:
        return np.argsort(-values, kind="stable")[: self._most]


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


Picker = First | Highest[Scored] | Named
MOST_WRITTEN_OUT = 12  # an average over more examples is written as its sum


class Report(NamedTuple):
    problem: Problem
    totals: Totals
    examples: Scored
    """The examples that the user asked to see."""
    everything: Scored | None
    """All examples, if they are few."""


class Scorer:
    """Scores the batches, and keeps the totals. It keeps groups and margins if they are wanted."""

    def __init__(
        self, problem: Problem, rows: Iterable[Batch], by: Sequence[str] = (), margins: bool = False
    ) -> None:
        self.problem, self._batches, self.totals = problem, rows, Totals(problem)
        self.groups = Groups(problem, by) if by else None
        self.files: Groups | None = None
        self.margins = Margins(problem.settings.delta) if margins else None
        self._needed = [name for name in by if name in TO_GROUP_BY] + ["margin"] * margins

    def each(self, work: Callable[[Scored], Result]) -> Iterator[Result]:
        """What `work` makes of each batch. It runs on other threads, like the scoring."""

        def scored_with_result(batch: Batch) -> tuple[Scored, Result]:
            scored = score(batch, self.problem.settings)
            for name in self._needed:
                computed(name, scored)
            return scored, work(scored)

        for scored, result in ordered_map(scored_with_result, self._batches):
            for part in (self.totals, self.groups, self.files, self.margins):
                if part:
                    part.add(scored)
            yield result

    def report(self, picker: Picker) -> Report:
        """The totals of all batches, and the examples that the picker keeps."""
        opening = First(MOST_WRITTEN_OUT)
        for scored in self.each(lambda scored: scored):
            picker.offer(scored)
            opening.offer(scored)
        everything = opening.kept() if self.totals.count <= MOST_WRITTEN_OUT else None
        return Report(self.problem, self.totals, picker.kept(), everything)

    def total(self) -> float:
        """L, by the quickest way."""
        if self.groups or self.margins:
            return self.report(First(0)).totals.loss
        sums = ordered_map(partial(loss_sum, settings=self.problem.settings), self._batches)
        return add_up(sums).total(self.problem)
