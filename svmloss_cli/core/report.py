"""The result of `loss` and `explain`, of which every output format is a view."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from svmloss_cli.core.batch import Batch, Scored, score
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.selection import First, Picker
from svmloss_cli.core.totals import Totals
from svmloss_cli.parallel import ordered_map

MOST_WRITTEN_OUT = 12  # an average over more examples is written as its sum


class Report(NamedTuple):
    problem: Problem
    totals: Totals
    examples: Scored
    """Those that were asked for."""
    everything: Scored | None
    """All examples, if they are few."""


def report(problem: Problem, batches: Iterable[Batch], picker: Picker) -> Report:
    """The totals of all batches, and the examples that the picker keeps."""
    totals, opening = Totals(problem), First(MOST_WRITTEN_OUT)
    for scored in ordered_map(partial(score, settings=problem.settings), batches):
        totals.add(scored)
        picker.offer(scored)
        if totals.count <= MOST_WRITTEN_OUT:
            opening.offer(scored)
    everything = opening.kept() if totals.count <= MOST_WRITTEN_OUT else None
    return Report(problem, totals, picker.kept(), everything)
