"""The result of `loss` and `explain`, of which every output format is a view."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from svmloss_cli.core.batch import Batch, Scored, score
from svmloss_cli.core.evaluation.columns import TO_GROUP_BY, computed
from svmloss_cli.core.evaluation.selection import First, Picker
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import Totals
from svmloss_cli.parallel import ordered_map

if TYPE_CHECKING:
    from svmloss_cli.core.evaluation.groups import Groups
    from svmloss_cli.core.evaluation.margins import Margins

MOST_WRITTEN_OUT = 12  # an average over more examples is written as its sum


class Summaries:
    """The running totals and, if they are asked for, the groups and the margins."""

    groups: "Groups | None" = None
    margins: "Margins | None" = None

    def __init__(
        self, problem: Problem, by: Sequence[str] = (), with_margins: bool = False
    ) -> None:
        self.problem, self.totals = problem, Totals(problem)
        if by:
            from svmloss_cli.core.evaluation.groups import Groups

            self.groups = Groups(problem, by)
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
        for part in (self.totals, self.groups, self.margins):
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
