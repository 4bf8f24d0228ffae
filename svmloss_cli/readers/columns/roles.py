"""What each column of a table is for: label, id, sample weight, score, or nothing."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Coded, Vector, as_dense
from svmloss_cli.messages import UserError
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import columns_named
from svmloss_cli.readers.columns.spellings import numbering
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.table import Chunk, Table, Wanted, present


class Roles(NamedTuple):
    values: Sequence[int]
    """The scores, or the features."""
    label: int | None = None
    id: int | None = None
    sample_weight: int | None = None
    carried: Mapping[str, int] = {}
    """The columns that go along as text, by the names that the user gave."""
    one_hot: Sequence[int] = ()
    """In place of a label: a column for each class, which is 1 for the true class."""
    spelling: Sequence[str] | None = None
    """What the labels call each score, where the data shows that: `2` for `p2`."""
    watched: Mapping[str, int] = {}
    """Columns that are read only to ask about them, such as a second column of labels."""
    other_ids: Sequence[int] = ()
    """Likewise, the columns that are named like an id, and whose values may repeat."""
    unwanted: Collection[int] = ()
    """The columns of --skip-columns."""
    prediction: int | None = None
    """The column of --confidence-of."""
    categories: Collection[int] = ()
    """Those of the features that hold categories."""

    @property
    def _as_categories(self) -> list[int]:
        beside = [*self.carried.values(), *self.watched.values()]
        return present(self.label, *beside, self.prediction)

    @property
    def wanted(self) -> Wanted:
        beside = [*self.one_hot, *present(self.sample_weight)]
        numbers = [*self.values, *beside] if beside else self.values
        return Wanted(numbers, self._as_categories, [*present(self.id), *self.other_ids])

    def column_in(self, chunk: Chunk, column: int) -> Coded:
        return chunk.categories[self._as_categories.index(column)]

    def carried_in(self, chunk: Chunk) -> dict[str, Coded]:
        """The carried columns, and the watched ones."""
        columns = {**self.watched, **self.carried}
        return {name: self.column_in(chunk, column) for name, column in columns.items()}

    def values_in(self, chunk: Chunk) -> AnyArray:
        width = len(self.values)
        return chunk.numbers if chunk.numbers.shape[1] == width else chunk.numbers[:, :width]

    def labels_in(self, chunk: Chunk) -> Coded:
        """The label of a one-hot row is the position of its 1."""
        if self.label is not None:
            return chunk.categories[0]
        start, count = len(self.values), len(self.one_hot)
        bits = as_dense(chunk.numbers[:, start : start + count])
        fits = ((bits == 1).sum(axis=1) == 1) & ((bits != 0).sum(axis=1) == 1)
        if not fits.all():
            row = int(fits.argmin())
            problem = "a one-hot row has a single 1 among 0s, and this one does not."
            if not np.isin(bits[row], (0, 1)).all():
                problem += " If one column holds the labels, name it with --label-column."
            elif bits[row].any():
                problem = SEVERAL_LABELS
            raise UserError(problem, chunk.locate(row, None))
        return Coded(bits.argmax(axis=1), numbering(count))

    def sample_weights_in(self, chunk: Chunk) -> Vector | None:
        if self.sample_weight is None:
            return None
        weights = as_dense(chunk.numbers[:, -1:])[:, 0].astype(np.float64)
        for row in np.flatnonzero(weights < 0)[:1]:
            problem = f"the sample weight {weights[row]:g} is negative."
            raise UserError(problem, chunk.locate(int(row), self.sample_weight))
        return weights


SEVERAL_LABELS = (
    "an example has several labels, but this loss needs one true class for each example. A "
    "one-hot row has a single 1 among 0s."
)


def id_by_name(table: Table, free: Sequence[int], task: Task | None = None) -> int | None:
    """Which of these columns names the rows. One that never changes names the run, if anything."""
    if not table.has_names:
        return next((c for c in free[:1] if c == 0 and table.is_text(c)), None)
    index = [c for c in table.marked("index") if c in free and names.role_key(table.name(c))]
    named = columns_named(table, free, names.ID)
    named = [c for c in named if not table.has_fractions(c) and not table.is_blank(c)]
    old_ids = (task and task.options.old_ids) or ()
    enough = len(table.head) if task and task.needs_clusters else 2  # different values
    named.sort(key=lambda column: -min(len(set(table.sample(column))), enough))
    return next(iter([c for c in named if table.name(c) in old_ids[:1]] + index + named), None)


def other_labels(table: Table, roles: Roles) -> dict[str, int]:
    """The columns without a role that are named like labels too."""
    unused = {table.name(column): column for column in unasked_columns(table, roles)}
    named = {name: column for name, column in unused.items() if name and names.says_label(name)}
    return {name: c for name, c in named.items() if c not in table.marked("ignore", "partition")}


def unasked_columns(table: Table, roles: Roles) -> list[int]:
    """The columns that have no role, though the user did not ask to skip them."""
    return [column for column in skipped_columns(table, roles) if column not in roles.unwanted]


def skipped_columns(table: Table, roles: Roles) -> list[int]:
    """The columns that have no role, apart from empty ones without a name."""
    used = set(roles._replace(watched={}, other_ids=()).wanted.columns)
    unused = (column for column in table.columns if column not in used)
    return [column for column in unused if table.names[column] != "" or not table.is_blank(column)]


def column_fields(table: Table, roles: Roles) -> dict[str, object] | None:
    """The JSON key `columns`; None for a table without names. A list counts as one column."""

    def name(column: int) -> str:
        is_entry = column in table.list_columns and table.names[column] is None
        return table.list_name or "" if is_entry else table.name_or_number(column)

    if not table.list_name and not any(table.names[column] for column in roles.values):
        return None
    return {
        "label": None if roles.label is None else name(roles.label),
        "id": None if roles.id is None else name(roles.id),
        "scores": list(dict.fromkeys(map(name, roles.values))),
        "skipped": list(dict.fromkeys(map(name, skipped_columns(table, roles)))),
    }
