"""The count, loss and accuracy for each value of one or more columns."""

from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.batch import Scored
from svmloss_cli.core.categories import Coded, distinct_values
from svmloss_cli.core.evaluation.columns import TO_GROUP_BY, computed
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import GroupTotals, Tally
from svmloss_cli.errors import UserError

GROUP_LIMIT = 100_000


class GroupNumbers:
    """Numbers the groups from 0, in order of first appearance."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, ...], int] = {}

    @property
    def names(self) -> list[tuple[str, ...]]:
        return list(self._numbers)

    def of(self, columns: Sequence[Coded]) -> Indexes:
        """The group of each row of the next batch."""
        found, combined = distinct_values(columns[0].codes)
        for column in columns[1:]:
            found, combined = distinct_values(combined * len(column.texts) + column.codes)
        first_rows = np.full(len(found), len(combined))
        np.minimum.at(first_rows, combined, np.arange(len(combined)))
        numbers = np.empty(len(found), np.intp)
        for place in np.argsort(first_rows).tolist():
            names = tuple(column.texts[column.codes[first_rows[place]]] for column in columns)
            numbers[place] = self._numbers.setdefault(names, len(self._numbers))
        if len(self._numbers) > GROUP_LIMIT:
            raise UserError(
                f"there are more than {GROUP_LIMIT:,} groups. Group by a column with fewer values, "
                "or use `loss --show` to write the column beside each example.",
                "--by",
            )
        return numbers[combined]


class Groups:
    def __init__(
        self, problem: Problem, keys: Sequence[str], computed: Sequence[str] = TO_GROUP_BY
    ) -> None:
        """A key is a carried column, unless it is among the `computed`."""
        self._problem, self.keys, self._tally = problem, keys, Tally()
        self._numbers, self._computed = GroupNumbers(), computed

    def add(self, scored: Scored) -> Indexes:
        """Takes in a batch, and returns each example's group."""
        groups = self._numbers.of([self._column(scored, key) for key in self.keys])
        self._tally.add(scored, groups)
        return groups

    def rows(self) -> list[GroupTotals]:
        """The groups, in order of first appearance."""
        return self._tally.rows(self._numbers.names, self._problem.settings)

    def _column(self, scored: Scored, key: str) -> Coded:
        if key in self._computed:
            return Coded(computed(key, scored), self._problem.classes)
        return scored.batch.carried[key]
