"""The examples on which readings are tried: the first rows, and a survey of the whole input.

The first rows have every column. The survey has only the columns that are being read, but it has
examples of every class, also in a file that is sorted. Neither depends on the size of a batch.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix, Vector
from svmloss_cli.core.categories import Coded
from svmloss_cli.readers.cells import as_category, spelling_key
from svmloss_cli.readers.deciding.reading import Alignment, Reading, decide
from svmloss_cli.readers.deciding.statistics import PLENTY
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.labels.feed import is_one_hot
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.source import size_of
from svmloss_cli.readers.table import HEAD_ROWS, Table, grid

KEPT_CELLS, KEPT_ROWS, FEWEST_KEPT_OF_A_CLASS = 1 << 21, 2000, 4


class Examples(NamedTuple):
    """Some examples, as one reading takes them."""

    reading: Reading
    numbers: Callable[[Sequence[int]], Matrix]
    """The cells of some columns, with NaN for what is no number."""
    labels: Sequence[str] | None
    """None if there are none, or if they came from a pipe that cannot be read in another way."""
    shares: Vector | None = None
    """How many examples each one stands for."""


class Survey:
    """What the files with one set of columns have shown so far."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.count, self.is_complete = reading, 0, False
        self.masked = 0
        """How many examples count, though their attention mask is 0."""
        self.is_matched_by_id = False
        """Whether the labels stood in another order than the examples."""
        self.labels_apart: list[str] = []
        """The labels of the first rows, if they are not in the table."""
        self.labels: dict[str, int] = {}
        """Every label so far, numbered in order of appearance."""
        self._counts = np.zeros(0, np.intp)
        self._kept: list[tuple[AnyArray, Indexes, Indexes]] = []  # numbers, labels, positions
        classes = max(2, reading.first.width)
        self._quota = max(FEWEST_KEPT_OF_A_CLASS, KEPT_ROWS // classes)
        self._room = reading.task.purpose.columns_are_classes * max(1, KEPT_CELLS // classes)
        self._first = min(HEAD_ROWS, self._room // 2)

    @cached_property
    def lined_up(self) -> tuple[Classes, Alignment]:
        """It is kept, since it takes a while for very many classes."""
        return self.reading.lined_up()

    def add(self, numbers: AnyArray, rows: Indexes | None, labels: Coded | None) -> None:
        """Takes in these rows of a chunk, or all. The first rows are kept, and each class's."""
        codes, texts = labels or (np.zeros(numbers.shape[0], np.intp), [""])
        own = np.array([self.labels.setdefault(text, len(self.labels)) for text in texts], np.intp)
        before = np.append(self._counts, np.zeros(len(self.labels) - len(self._counts), np.intp))
        is_wanted = self.count < self._first or (before[own] < self._quota).any()
        # The counts then only weight a question's figures, so every 16th label is enough.
        step = 16 if self.count > 100 * HEAD_ROWS and not is_wanted else 1
        added = step * np.bincount(own[codes[::step]], minlength=len(before))
        if self._room and is_wanted:
            found = own[codes]
            order = np.argsort(found, kind="stable")
            earlier = np.arange(len(order)) + (before - added.cumsum() + added)[found[order]]
            is_kept = (earlier < self._quota) | (self.count + order < self._first)
            new = np.sort(order[is_kept])[: self._room]
            self._kept.append(
                (numbers[new if rows is None else rows[new]], found[new], self.count + new)
            )
            self._room -= len(new)
        self._counts, self.count = before + added, self.count + len(codes)

    @property
    def has_kept(self) -> bool:
        return bool(self._kept)

    @property
    def is_sorted(self) -> bool:
        """Whether the first rows have their labels in long runs, and so are no fair sample."""
        if not self._kept or not any(self.labels) or self.count < PLENTY:
            return False
        labels = np.concatenate([own[positions < HEAD_ROWS] for _, own, positions in self._kept])
        changes = np.count_nonzero(np.diff(labels))
        return bool(changes < max(len(labels) / 20, 2 * len(set(labels.tolist()))))

    def kept(self, task: Task | None = None) -> Examples:
        """Until the input ends, these are only its first rows, if those are a fair sample."""
        if self._kept[1:]:
            numbers, labels, positions = map(np.concatenate, zip(*self._kept, strict=True))
            self._kept = [(numbers, labels, positions)]
        [(numbers, labels, positions)] = self._kept
        is_all = self.is_complete or self.is_sorted
        if not is_all:
            numbers, labels = numbers[positions < HEAD_ROWS], labels[positions < HEAD_ROWS]
        roles, texts = self.reading.first.roles, list(self.labels)
        place_of = {column: place for place, column in enumerate(roles.wanted.numbers)}

        def cells(columns: Sequence[int]) -> Matrix:
            if columns is roles.values and len(columns) == numbers.shape[1]:
                return np.asarray(numbers, np.float64)
            if not place_of.keys() >= set(columns):
                return np.full((len(numbers), len(columns)), np.nan)
            return np.asarray(numbers.take([place_of[c] for c in columns], axis=1), np.float64)

        _, first, apart, known = self.reading
        return Examples(
            self.reading if task is None else decide(first.table, task, apart, known),
            cells,
            [texts[code] for code in labels.tolist()] if any(texts) else None,
            self._counts[labels] / np.bincount(labels)[labels] if is_all else None,
        )

    def first_rows(self, task: Task | None = None) -> Examples:
        reading, labels = self.reading, self.labels_apart
        if task is not None:
            reading, labels = self._read_again(task)
        table, roles = reading.first
        if roles.one_hot:
            labels = [_position_of_the_1([row[c] for c in roles.one_hot]) for row in table.head]
        elif roles.label is not None:
            labels = [as_category(row[roles.label]) for row in table.head]
        has_labels = reading.task.needs_labels and len(labels) >= len(table.head)
        return Examples(
            reading, table.numbers_in, labels[: len(table.head)] if has_labels else None
        )

    def _read_again(self, task: Task) -> tuple[Reading, list[str]]:
        _, (table, roles), apart, known = self.reading
        options, before = task.options, self.reading.options
        if options.transpose and not before.transpose:
            table = _turned(table, roles.values)
        path = options.labels_file
        if apart is None or path == "-" or (path and size_of(path) is None):
            same = ("label_column", "labels_in_order", "transpose")
            are_same = all(getattr(options, name) == getattr(before, name) for name in same)
            return decide(table, task, apart, known), self.labels_apart if are_same else []
        from svmloss_cli.readers.labels.sources import open_labels

        feed = open_labels(task, table)
        reading = decide(table, task, feed.apart, known)
        ids = list(table.sample(reading.first.roles.id)) or None
        return reading, feed.take(len(table.head), ids).coded.cells()


def _position_of_the_1(row: Sequence[object]) -> str:
    keys = [spelling_key(as_category(cell)) for cell in row]
    return str([key in ("1", "true") for key in keys].index(True)) if is_one_hot(keys) else ""


def _turned(table: Table, columns: Sequence[int]) -> Table:
    rows = [[row[column] for row in table.head] for column in columns]
    return grid(table.source, list(table.sample(0)), rows)
