"""The count, loss and accuracy for each value of one or more columns."""

from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.arrays import Coded, Indexes, distinct_values
from svmloss_cli.core.batch import Scored
from svmloss_cli.core.clusters import Keys, keys_of_column, keys_of_numbers
from svmloss_cli.core.evaluation.columns import TO_GROUP_BY, computed
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import GroupTotals, Tally
from svmloss_cli.messages import UserError

GROUP_LIMIT = 100_000


class GroupNumbers:
    """Numbers the groups from 0, in order of first appearance."""

    def __init__(self) -> None:
        self.names: list[tuple[str, ...]] = []
        self._keys, self._numbers = np.empty(0, np.uint64), np.empty(0, np.intp)  # sorted by key

    def of(self, columns: Sequence[Coded]) -> Indexes:
        """The group of each row of the next batch."""
        found, combined = distinct_values(columns[0].codes)
        for column in columns[1:]:
            found, combined = distinct_values(combined * len(column.texts) + column.codes)
        first_rows = np.full(len(found), len(combined))
        np.minimum.at(first_rows, combined, np.arange(len(combined)))
        keys: Keys = np.zeros(len(found), np.uint64)
        for column in columns:
            keys = keys_of_numbers(keys + keys_of_column(column)[first_rows])
        distinct, firsts = np.unique(keys, return_index=True)
        new = firsts[~np.isin(distinct, self._keys, assume_unique=True)]
        if len(new := new[np.argsort(first_rows[new])]):
            self.names += zip(*(c.take(first_rows[new]).cells() for c in columns), strict=True)
            every = np.append(self._keys, keys[new])
            numbers = np.append(self._numbers, range(len(self._numbers), len(every)))
            self._keys, self._numbers = np.sort(every), numbers[np.argsort(every)]
        if len(self.names) > GROUP_LIMIT:
            raise UserError(
                f"there are more than {GROUP_LIMIT:,} groups. Group by a column with fewer values, "
                "or use `loss --show` to write the column beside each example.",
                "--by",
            )
        return self._numbers[np.searchsorted(self._keys, keys)][combined]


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
