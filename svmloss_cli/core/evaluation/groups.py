"""The count, loss and accuracy for each value of one or more columns."""

from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.arrays import Coded, Indexes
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
        self._keys: Keys = np.empty(0, np.uint64)  # sorted
        self._numbers: Indexes = np.empty(0, np.intp)  # of each key

    def of(self, columns: Sequence[Coded]) -> Indexes:
        """The group of each row of the next batch."""
        keys = keys_of_column(columns[0])
        for column in columns[1:]:
            keys = keys_of_numbers(keys) + keys_of_column(column)
        places = np.searchsorted(self._keys, keys)
        is_new = self._keys.take(places, mode="clip") != keys if self.names else places == 0
        if not len(new := np.flatnonzero(is_new)):
            return self._numbers[places]
        rows = np.sort(new[np.unique(keys[new], return_index=True)[1]])
        self.names += zip(*(column.take(rows).cells() for column in columns), strict=True)
        every = np.append(self._keys, keys[rows])
        order = np.argsort(every, kind="stable")  # which is quick where most are in order
        numbers = np.append(self._numbers, range(len(self._numbers), len(every)))
        self._keys, self._numbers = every[order], numbers[order]
        if len(self.names) > GROUP_LIMIT:
            raise UserError(
                f"there are more than {GROUP_LIMIT:,} groups. Group by a column with fewer values, "
                "or use `loss --show` to write the column beside each example.",
                "--by",
            )
        return self._numbers[np.searchsorted(self._keys, keys)]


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
