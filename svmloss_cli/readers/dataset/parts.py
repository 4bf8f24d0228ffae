"""The files of one data set, opened in turn, with a role for each column."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.errors import UserError, counted
from svmloss_cli.readers.arrays import InMemory, array_table
from svmloss_cli.readers.cells import is_fraction, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.proofs import corrected
from svmloss_cli.readers.columns.report import note_choices
from svmloss_cli.readers.columns.roles import Roles, assign_roles
from svmloss_cli.readers.labels.feed import LabelFeed
from svmloss_cli.readers.labels.matching import Matcher
from svmloss_cli.readers.labels.sources import open_labels
from svmloss_cli.readers.layouts import EmptyTableError, open_table
from svmloss_cli.readers.limits import check_classes
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.source import Source, size_of
from svmloss_cli.readers.table import Table, Wanted
from svmloss_cli.scanner import HOW_TO_BUILD, has_scanner


class Part(NamedTuple):
    """One file of the data set."""

    table: Table
    roles: Roles

    @property
    def width(self) -> int:
        return len(self.roles.values)

    @property
    def names(self) -> list[str] | None:
        """The names of the score or feature columns, if they have any."""
        found = [self.table.names[column] or "" for column in self.roles.values]
        return found if any(found) else None

    @property
    def has_moving_keys(self) -> bool:
        """Whether the records read so far have had their scores in more than one order."""
        own = set(self.names or ()) if self.table.key_orders else set()
        return len({tuple(filter(own.__contains__, keys)) for keys in self.table.key_orders}) > 1

    def require_width(self, wanted: int, noun: str, owner: str) -> None:
        """Refuses another number of scores or features than the `owner` has."""
        if self.width != wanted:
            problem = f"an example has {counted(self.width, noun)}, but {owner} has {wanted:,}."
            raise UserError(problem, self.table.source)


class Alignment(NamedTuple):
    """How a file's columns and labels map to those of the data set."""

    order: Indexes | None
    """Where each of the data set's columns is in the file; -1 for one that is all zeros."""
    matcher: Matcher


class Dataset:
    def __init__(
        self, reading: Reading, typed: Table | None = None, known: Collection[str] = ()
    ) -> None:
        """Reads `typed`, or else the options' files. Columns with a `known` name are data."""
        self.reading, self.options, self._known = reading, reading.options, known
        self._paths = list(self.options.files)
        self._source: Source | None = None
        self._bytes_done = 0
        sizes = [size_of(path) for path in self._paths]
        self.total_bytes = None if None in sizes else sum(filter(None, sizes))
        self.layouts: dict[tuple[str | None, ...], tuple[Part, Alignment]] = {}
        """The first file with each set of columns that has been read, for the checks."""
        self.ignored: Counter[str] = Counter()
        """How many examples have been left out, by their label."""
        table = typed or self._open_next(must_have_rows=True)
        assert table is not None
        self.feed = open_labels(reading, table)
        self.labels_file = self.feed.file if self.feed else None
        self.first = self._part(
            table if self._paths else _oriented(table, self.feed, reading), None
        )

    @property
    def label_sample(self) -> Sequence[str]:
        table, roles = self.first
        return self._labels_of(table, roles)

    def _labels_of(self, table: Table, roles: Roles) -> list[str]:
        """The first labels, without those that will be left out."""
        ignored = set(map(spelling_key, ("", names.PADDING_LABEL, *self.options.ignore_label)))
        labels = self.feed.sample if self.feed else table.sample(roles.label)
        return [label for label in labels if spelling_key(label) not in ignored]

    def restart_labels(self, part: Part) -> None:
        """Hands out the same labels again, for the examples of this file."""
        path = self.options.labels_file
        if path == "-" or (path and size_of(path) is None):
            raise UserError(
                "the labels ended with the first FILE, and a pipe cannot be read again. Save "
                "them in a file, so that every FILE can use them.",
                "--labels-file",
            )
        self.feed = open_labels(self.reading, part.table)

    @property
    def sample_weight_column(self) -> str | None:
        for table, roles in (self.first, (self.labels_file or self.first)[:2]):
            if roles.sample_weight is not None:
                return table.name_or_number(roles.sample_weight)
        return None

    @property
    def label_names(self) -> Sequence[str] | None:
        """What the labels 0, 1, 2… stand for, if their file says so."""
        table, roles = (self.labels_file or self.first)[:2]
        return (
            None
            if roles.label is None
            else table.declared.value_names.get(table.names[roles.label])
        )

    def bytes_read(self) -> int:
        """How far the reading has come, over all files."""
        return self._bytes_done + (self._source.bytes_read() if self._source else 0)

    def later_parts(self) -> Iterator[Part]:
        """The files after the first. Opening one closes the one before."""
        while table := self._open_next():
            part = self._part(table, self.first)
            if (part.roles.sample_weight is None) != (self.first.roles.sample_weight is None):
                problem = f"only one of this and {self.first.table.source} has sample weights."
                raise UserError(problem, part.table.source)
            yield part

    def _open_next(self, must_have_rows: bool = False) -> Table | None:
        """Programs that write Parquet in parts leave some of them empty."""
        while True:
            if self._source:
                self._bytes_done = self.bytes_read()
                self._source.close()
            if not self._paths:
                return None
            self._source = Source(self._paths.pop(0))
            try:
                return open_table(self._source, self.reading)
            except EmptyTableError:
                if self._source.extension != ".parquet" or (must_have_rows and not self._paths):
                    raise
                self.reading.notes.note(f"{self._source.name}: skipped, since it has no rows.")

    def _part(self, table: Table, first: Part | None) -> Part:
        reading, known, feed, file = self.reading, self._known, self.feed, self.labels_file
        if table.is_large_text and not has_scanner():
            reading.notes.note(f"large files are read much faster with the scanner. {HOW_TO_BUILD}")
        if file and file.key:
            reading = reading.with_options(id_column=file.key)
        if file and file.roles.carried:
            own = (n for n in self.options.carried_columns if n not in file.roles.carried)
            reading = reading.with_options(carried_columns=tuple(own))
        if file and file.roles.sample_weight is not None:
            reading = reading._replace(sample_weight_column=None)
        if reading.purpose == "scores":
            known = self.options.classes or table.classes or known
        roles = assign_roles(table, reading, feed.sample if feed else None, known)
        check_classes(len(roles.values), table.source)
        if roles.label is None and not feed and reading.needs_labels:
            raise _no_labels(table)
        if reading.purpose == "scores":
            roles = self._corrected(table, roles, first)
        elif booleans := set(filter(table.is_boolean, set(roles.values) - set(table.list_columns))):
            from svmloss_cli.readers.layouts.cells import with_booleans

            table = with_booleans(table, booleans)
        if not self.options.score_columns:
            note_choices(table, roles, reading)
        return Part(table, roles)

    def _corrected(self, table: Table, roles: Roles, first: Part | None) -> Roles:
        """The first file decides which columns are scores, so that all files agree."""
        options = self.options
        if first is not None:
            if table.names == first.table.names and set(first.roles.values) <= set(roles.values):
                return roles._replace(values=first.roles.values, spelling=first.roles.spelling)
            if first.width == len(roles.values):
                return corrected(table, roles, first.roles.spelling or (), is_chosen=True)
        labels = set(self._labels_of(table, roles))
        is_chosen = bool(options.score_columns) or len(options.classes or ()) == len(roles.values)
        return corrected(table, roles, labels, is_chosen)


def _oriented(table: Table, feed: LabelFeed | None, reading: Reading) -> Table:
    """A lone row with a label for each score is a column, and the other way round."""
    if not feed:
        return table
    if table.is_vector:
        turns = len(table.head) > 1 and feed.has_exactly(1)
    else:
        is_lone_row = len(table.head) == 1 and not table.has_names
        is_binary = reading.purpose == "scores" and len(table.names) > 1
        turns = is_lone_row and is_binary and feed.has_exactly(len(table.names))
        if turns and feed.looks_one_hot():
            reading.notes.warn(
                "read each score as a binary example, since each has a label. If the labels "
                "are one-hot, give the position of the 1 instead, counting from 0."
            )
    if not turns:
        return table
    chunks = list(table.unchecked_chunks(Wanted(table.columns)))
    for chunk in chunks:
        chunk.check(table.columns, masks=len(table.names))
    matrix = np.concatenate([chunk.numbers for chunk in chunks])
    return array_table(table.source, InMemory(matrix.T), {})._replace(classes=table.classes)


def _no_labels(table: Table) -> UserError:
    cause = "no column is known to hold the labels."
    for column, name in enumerate(table.names):
        fraction = next(filter(is_fraction, table.sample(column)), None) if name else None
        if fraction and name and names.is_label_name(name) and names.role_key(name) != "y":
            cause = (
                f"{table.title(column)} holds the fraction {fraction}, so it cannot be the labels."
            )
    return UserError(
        f"{cause} Name the column with --label-column, or give the labels with --labels (-y) or "
        "--labels-file.",
        table.source,
    )
