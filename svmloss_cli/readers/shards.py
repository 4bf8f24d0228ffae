"""The files of one data set, read in turn as batches of labelled examples."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes, Vector
from svmloss_cli.core.batch import Batch
from svmloss_cli.errors import UserError, counted, listing, quote
from svmloss_cli.notes import note, warn
from svmloss_cli.readers import names
from svmloss_cli.readers.cells import TextForNumberError, is_fraction, spelling_key
from svmloss_cli.readers.columns import assign_roles
from svmloss_cli.readers.formats import open_table
from svmloss_cli.readers.labels import Labels, open_labels
from svmloss_cli.readers.limits import check_classes
from svmloss_cli.readers.matching import Matcher
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.source import Source, size_of
from svmloss_cli.readers.table import Chunk, Layout, Table

_TRANSPOSE = " If the classes run down the rows, pass --transpose."


class Shard(NamedTuple):
    table: Table
    layout: Layout

    @property
    def width(self) -> int:
        return len(self.layout.values)

    @property
    def names(self) -> list[str] | None:
        """The names of the score or feature columns, if they have any."""
        found = [self.table.names[column] or "" for column in self.layout.values]
        return found if any(found) else None

    def sample(self, column: int | None) -> list[str]:
        return [] if column is None else list(self.table.sample(column))


class Fit(NamedTuple):
    """How a shard's columns and labels map to those of the data set."""

    order: Indexes | None
    matcher: Matcher


class Shards:
    def __init__(
        self, options: InputOptions, typed: Table | None = None, known: Collection[str] = ()
    ) -> None:
        """Reads `typed`, or else the options' files. Columns with a `known` name are data."""
        self.options, self._known = options, known
        self._paths = list(options.files)
        self._source: Source | None = None
        self._bytes_done = 0
        sizes = [size_of(path) for path in self._paths]
        self.total_bytes = None if None in sizes else sum(filter(None, sizes))
        table = typed or self._open_next()
        self.feed = open_labels(options, table)
        self.first = self._shard(table if self._paths else self._oriented(table))

    @property
    def label_sample(self) -> Sequence[str]:
        return self.feed.sample if self.feed else self.first.sample(self.first.layout.label)

    @property
    def sample_weight_column(self) -> str | None:
        column = self.first.layout.weight
        return None if column is None else self.first.table.names[column] or str(column + 1)

    def bytes_read(self) -> int:
        return self._bytes_done + (self._source.bytes_read() if self._source else 0)

    def batches(self, first_fit: Fit, fit: Callable[[Shard], Fit]) -> Iterator[Batch]:
        count = 0
        matchers: dict[Matcher, None] = {}
        chunks = self._chunks(first_fit, fit)
        for layout, (order, matcher), chunk in chunks:
            size = len(chunk.numbers)
            labels = self._labels(chunk, layout)
            if self.feed and len(labels.coded.codes) < size:
                count += size + sum(len(later.numbers) for _, _, later in chunks)
                break
            values, weights = chunk.values_and_weights(layout)
            _check_weights(weights, chunk.locator(layout.weight))
            matchers[matcher] = None
            yield Batch(
                values if order is None else values[:, order],
                matcher.encode(labels.coded, labels.locate),
                np.arange(count + 1, count + size + 1),
                chunk.ids,
                weights,
            )
            count += size
        if self.feed and (labelled := self.feed.count()) != count:
            counts = f"{counted(labelled, 'label')} for {counted(count, 'example')}."
            raise UserError(counts + self._count_hint(labelled, count), self.feed.source)
        _note_positions({p for matcher in matchers for p in matcher.positions_used}, self.options)

    def hint(self, shard: Shard) -> Callable[[str], str]:
        """What in a shard's layout may explain a label that fits no class."""

        def hint(label: str) -> str:
            table, layout = shard
            row_names = shard.sample(0) if table.is_text(0) and not table.block else []
            keys = list(map(spelling_key, row_names))
            has_row = spelling_key(label) in keys and len(set(keys)) == len(keys) > 1
            if has_row and (layout.label != 0 or names.role_key(table.names[0] or "") == "class"):
                return "" if self.options.transpose else _TRANSPOSE
            used = {*layout.values, layout.label, layout.weight}
            unused = (name for c, name in enumerate(table.names) if name and c not in used)
            skipped = [quote(n) for n in unused if names.role_key(n) in names.ANY_EXTRAS]
            return f" If {listing(skipped)} is a class, pass --score-columns." if skipped else ""

        return hint

    def _count_hint(self, labelled: int, count: int) -> str:
        options, hint = self.options, ""
        if labelled == self.first.width and not options.transpose and options.holds == "scores":
            hint += _TRANSPOSE
        if labelled == count + 1 and options.labels_file:
            hint += ' If the first label is a header, change it to "label".'
        if labelled == count - 1 and options.files and not self.first.table.has_names:
            hint += " If the first example is a header, pass --header."
        return hint

    def _open_next(self) -> Table:
        if self._source:
            self._bytes_done = self.bytes_read()
            self._source.close()
        self._source = Source(self._paths.pop(0))
        return open_table(self._source, self.options)

    def _oriented(self, table: Table) -> Table:
        """A lone row with a label for each score is a column, and the other way round."""
        if not self.feed:
            return table
        if table.is_vector:
            turns = len(table.head) > 1 and self.feed.has_exactly(1)
        else:
            is_lone_row = len(table.head) == 1 and not table.has_names
            is_binary = self.options.holds == "scores" and len(table.names) > 1
            turns = is_lone_row and is_binary and self.feed.has_exactly(len(table.names))
            if turns and self.feed.looks_one_hot():
                warn(
                    "read each score as a binary example, since each has a label. If the labels "
                    "are one-hot, give the position of the 1 instead, counting from 0."
                )
        if not turns:
            return table
        from svmloss_cli.readers.arrays import ArrayTable, InMemory

        chunks = table.chunks(Layout(range(len(table.names))))
        turned = ArrayTable(table.source, InMemory(np.concatenate([c.numbers for c in chunks]).T))
        turned.classes = table.classes
        return turned

    def _shard(self, table: Table) -> Shard:
        options, known = self.options, self._known
        if options.holds == "scores":
            known = options.classes or table.classes or known
        if self.feed and self.feed.key:
            options = options._replace(id_column=self.feed.key)
        layout = assign_roles(table, options, self.feed.sample if self.feed else None, known)
        check_classes(len(layout.values), table.source)
        if layout.label is None and not self.feed:
            raise _no_labels(table)
        return Shard(table, layout)

    def _chunks(
        self, fitted: Fit, fit: Callable[[Shard], Fit]
    ) -> Iterator[tuple[Layout, Fit, Chunk]]:
        shard = self.first
        while True:
            yield from ((shard.layout, fitted, chunk) for chunk in self._chunks_of(shard))
            if not self._paths:
                break
            shard = self._shard(self._open_next())
            if (shard.layout.weight is None) != (self.first.layout.weight is None):
                raise UserError(
                    f"only one of this and {self.first.table.source} has sample weights.",
                    shard.table.source,
                )
            fitted = fit(shard)
        if self._source:
            self._source.close()

    def _chunks_of(self, shard: Shard) -> Iterator[Chunk]:
        try:
            for chunk in shard.table.chunks(shard.layout):
                if len(chunk.numbers):
                    self._refuse_total_row(chunk)
                    yield chunk
        except TextForNumberError as error:
            mend = (
                f"If the column holds no {self.options.holds}, leave it out with --score-columns."
            )
            raise error if shard.table.block else UserError(f"{error} {mend}") from None

    def _labels(self, chunk: Chunk, layout: Layout) -> Labels:
        if self.feed:
            return self.feed.take(len(chunk.numbers), chunk.ids)
        assert chunk.labels is not None
        return Labels(chunk.labels, chunk.locator(layout.label))

    def _refuse_total_row(self, chunk: Chunk) -> None:
        last = len(chunk.numbers) - 1
        if chunk.ids and not self.options.id_column and names.is_total(chunk.ids[last]):
            raise UserError(
                f"the row {quote(chunk.ids[last])} looks like a total. Remove it, or pass "
                "--id-column if it is an example.",
                chunk.locate(last, None),
            )


def _no_labels(table: Table) -> UserError:
    cause = "no column is known to hold the labels."
    for column, name in enumerate(table.names):
        fraction = next(filter(is_fraction, table.sample(column)), None) if name else None
        if fraction and name and names.is_label_name(name) and names.role_key(name) != "y":
            cause = f"{table.title(column)} holds the fraction {fraction}, so it is no label."
    return UserError(
        f"{cause} Name the column with --label-column, or give the labels with --labels (-y) or "
        "--labels-file.",
        table.source,
    )


def _check_weights(weights: Vector | None, locate: Callable[[int], str]) -> None:
    if weights is not None and (weights < 0).any():
        row = int((weights < 0).argmax())
        raise UserError(f"the sample weight {weights[row]:g} is negative.", locate(row))


def _note_positions(positions: set[int], options: InputOptions) -> None:
    if positions and 0 not in positions:
        label = min(positions)
        ordinals = {1: "second", 2: "third", 3: "fourth", 4: "fifth"}
        what = "score" if options.holds == "scores" else "class"
        where = (
            f"the {ordinals[label]} {what}" if label in ordinals else f"{what} number {label + 1}"
        )
        note(
            f"labels count from 0, so label {label} is {where}. If yours count from 1, pass "
            "--label-base 1."
        )
