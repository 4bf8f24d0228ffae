"""The result of `loss` and `explain`, of which every output format is a view."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from svmloss_cli.core.batch import Batch, Scored, score
from svmloss_cli.core.evaluation.columns import TO_GROUP_BY, computed
from svmloss_cli.core.evaluation.groups import Groups
from svmloss_cli.core.evaluation.margins import Margins
from svmloss_cli.core.evaluation.selection import First, Picker
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import Totals
from svmloss_cli.parallel import ordered_map

MOST_WRITTEN_OUT = 12  # an average over more examples is written as its sum


class Summaries:
    """All that is added up as the examples go by."""

    def __init__(
        self, problem: Problem, by: Sequence[str] = (), with_margins: bool = False
    ) -> None:
        self.problem, self.totals = problem, Totals(problem)
        self.groups = Groups(problem, by) if by else None
        self.margins = Margins(problem.settings.delta) if with_margins else None
        self._needed = [name for name in by if name in TO_GROUP_BY]
        self._needed += ["margin"] if with_margins else []

    def score(self, batch: Batch) -> Scored:
        """The part of the work that any thread can do."""
        scored = score(batch, self.problem.settings)
        for name in self._needed:
            computed(name, scored)
        return scored

    def add(self, scored: Scored) -> None:
        """Takes in the next batch, in order."""
        for part in (self.totals, self.groups, self.margins):
            if part:
                part.add(scored)


class Report(NamedTuple):
    problem: Problem
    totals: Totals
    examples: Scored
    """Those that were asked for."""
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
