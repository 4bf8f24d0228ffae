"""The first stage of reading: what the head of the input decides."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.readers.arrays import InMemory, array_table
from svmloss_cli.readers.dataset.parts import Part, first_labels, part_of
from svmloss_cli.readers.labels.feed import LabelFeed, LabelsApart, LabelsFile
from svmloss_cli.readers.options import InputOptions, Reading
from svmloss_cli.readers.table import Declared, Table, Wanted


class Dataset(NamedTuple):
    """What was decided. It stays the same however much is read."""

    reading: Reading
    first: Part
    labels_apart: LabelsApart | None
    known: Collection[str]
    """The names of columns that are data, whatever else those names suggest."""

    @property
    def options(self) -> InputOptions:
        return self.reading.options

    @property
    def labels_file(self) -> LabelsFile | None:
        return self.labels_apart.file if self.labels_apart else None

    @property
    def one_hot_width(self) -> int | None:
        """For labels that are one-hot rows without a header."""
        return self.labels_apart.one_hot_width if self.labels_apart else None

    @property
    def label_sample(self) -> Sequence[str]:
        return first_labels(self.first, self.labels_apart, self.options)

    @property
    def label_names(self) -> Sequence[str] | None:
        """What the labels 0, 1, 2… stand for, if their file says so."""
        return self._of_label_column(lambda declared: declared.value_names)

    @property
    def declared_labels(self) -> Sequence[str]:
        """Those that their file lists."""
        return self._of_label_column(lambda declared: declared.nominal) or ()

    def _of_label_column(
        self, by_column: Callable[[Declared], Mapping[str | None, Sequence[str]]]
    ) -> Sequence[str] | None:
        table, roles = (self.labels_file or self.first)[:2]
        return (
            None if roles.label is None else by_column(table.declared).get(table.names[roles.label])
        )

    @property
    def sample_weight_column(self) -> str | None:
        for table, roles in (self.first, (self.labels_file or self.first)[:2]):
            if roles.sample_weight is not None:
                return table.name_or_number(roles.sample_weight)
        return None


def decide(
    table: Table, feed: LabelFeed | None, reading: Reading, known: Collection[str], is_alone: bool
) -> Dataset:
    """From the first rows of the first file, which may be the only one, and the first labels."""
    if is_alone:
        table = _oriented(table, feed, reading)
    apart = feed.apart if feed else None
    return Dataset(reading, part_of(table, reading, apart, known), apart, known)


def _oriented(table: Table, feed: LabelFeed | None, reading: Reading) -> Table:
    """A lone row with a label for each score is a column, and the other way round."""
    if not feed:
        return table
    if table.is_vector:
        turns = len(table.head) > 1 and feed.has_exactly(1)
    else:
        is_lone_row = len(table.head) == 1 and not table.has_names
        is_binary = reading.purpose.columns_are_classes and len(table.names) > 1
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
