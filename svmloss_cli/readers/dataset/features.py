"""Labelled features, with their columns lined up with those of a model."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes, rearranged
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.encoding import Encoding
from svmloss_cli.core.problem import LinearModel
from svmloss_cli.messages import Offer, Question, UserError, listing
from svmloss_cli.readers.columns.spellings import order_of, spellings_of
from svmloss_cli.readers.dataset import preparing
from svmloss_cli.readers.dataset.batches import read_batches
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.deciding.reading import Alignment, Part
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.labels.matching import ClassCollector, Matcher
from svmloss_cli.readers.options import AUTO, Preparation, Task

_OTHER_ROLES = "Name the other columns with --label-column, --id-column or --skip-columns."


class ExpectedFeatures(NamedTuple):
    """The features that a model or a training file has, and that other examples must have too."""

    names: Sequence[str] | None
    width: int
    owner: str
    encoding: Encoding | None = None
    """If there is one, a file has its columns instead."""

    @staticmethod
    def by(model: LinearModel, owner: str) -> "ExpectedFeatures":
        return ExpectedFeatures(model.feature_names, model.weights.shape[1], owner, model.encoding)

    @property
    def columns(self) -> Sequence[str] | None:
        """The names to look for in a file."""
        if self.encoding is None:
            return self.names
        return self.encoding.columns if self.encoding.has_header else None

    @property
    def column_count(self) -> int:
        return len(self.encoding.columns) if self.encoding else self.width

    def applied_to(self, task: Task) -> Task:
        """The task of finding these columns."""
        encoding = self.encoding
        preparation = (task.preparation or Preparation(is_training=False))._replace(
            categorical=(AUTO,) if encoding and encoding.categories else (), encoding=encoding
        )
        if encoding and encoding.means is not None:
            preparation = preparation._replace(missing="mean")
        return task._replace(
            model_features=self.columns, feature_counts=[self.column_count], preparation=preparation
        )


def read_features(stream: Stream, expected: ExpectedFeatures, matcher: Matcher) -> Iterator[Batch]:
    """Batches whose columns are the expected features, in their order."""
    task, encoding = stream.reading.task, expected.encoding
    places = (
        {name: encoding.columns.index(name) for name in encoding.categories} if encoding else {}
    )

    def align(part: Part) -> Alignment:
        order = _order(part, expected.columns, expected.column_count, expected.owner, task)
        return Alignment(order, matcher, places)

    batches = read_batches(stream, align)
    if encoding is None:
        return batches
    return encoding.apply_to_all(preparing.noting_new_values(batches, encoding, task.notes))


def _order(
    part: Part, names: Sequence[str] | None, width: int, owner: str, task: Task
) -> Indexes | None:
    own, source = part.names, part.table.source
    if part.table.declared.is_sparse and own:
        return _sparse_order(own, names, width, source, task)
    if own is None or names is None:
        try:
            part.require_width(width, "feature", owner)
        except UserError as error:
            has_more = len(part.table.names) > width
            raise error.with_advice(_OTHER_ROLES) if has_more else error from None
        return None
    if (order := order_of(own, names)) is None:
        raise UserError(
            f"its features ({listing(own)}) are not those of {owner} ({listing(names)}). "
            "--score-columns chooses the columns.",
            source,
        )
    return None if (order == np.arange(width)).all() else order


def _sparse_order(
    own: Sequence[str], names: Sequence[str] | None, width: int, source: str, task: Task
) -> Indexes | None:
    """By index where the model's features have indexes too, since a file may count from 0 or 1."""
    base, has_indexes = task.options.index_base, names and all(map(str.isdecimal, names))
    if names and has_indexes and base == 0 and "0" not in names:
        raise UserError(
            "--index-base 0 does not apply, because the model knows its features by their "
            f"indexes, from {names[0]}.",
            source,
        )
    if not has_indexes and base is None and own[0] == "1" and len(own) < width:
        raise Question(
            source,
            f"its indexes run from 1 to {own[-1]}, and the model has {width:,} features. Which "
            "index has the first feature?",
            [
                Offer("The index 1, as in LIBSVM.", index_base=1),
                Offer("The index 0, as in scikit-learn.", index_base=0),
            ],
        )
    if not names or not has_indexes or (base == 1 and names[0] == "0"):
        names = [str(int(own[0]) + place) for place in range(width)]
    if list(own) == list(names):
        return None
    if unknown := sorted(set(own) - set(names), key=int):
        task.notes.note(
            f"{source}: left out the features that the model has no weights for: "
            f"{listing(unknown)}."
        )
    place_of = {name: place for place, name in enumerate(own)}
    return np.array([place_of.get(name, -1) for name in names])


def read_training_set(
    stream: Stream, keep: Callable[[Iterator[Batch]], list[Batch]] = list
) -> tuple[Classes, Sequence[str] | None, list[Batch]]:
    """The classes, the columns' names, and batches: joining those would double the memory."""
    reading = stream.reading
    first, classes, names = reading.first, reading.given_classes(), reading.first.names
    if classes is None and reading.one_hot_width:
        own = list(map(first.table.name_or_number, first.roles.one_hot))
        classes = Classes.named(spellings_of(own)[0]) if own else Classes(reading.one_hot_width)
    if classes is None and reading.options.label_base is not None:
        raise UserError("the labels name the classes here, so --label-base needs --classes.")
    collector = ClassCollector(reading.label_sample, reading.declared_labels)
    matcher = collector if classes is None else reading.class_matcher(classes)
    places = preparing.category_places(first)

    def align(part: Part) -> Alignment:
        if names and first.table.declared.is_sparse and part.table.declared.is_sparse:
            names.extend(sorted(set(part.names or ()) - set(names), key=int))
        width, owner = len(names) if names else first.width, first.table.source
        return Alignment(_order(part, names, width, owner, reading.task), matcher, places)

    batches = keep(
        preparing.with_one_spelling(read_batches(stream, align), first, reading.task.notes)
    )
    width = batches[-1].values.shape[1]
    batches = [_widened(batch, width) for batch in batches]
    if classes is None:
        found, new_index = collector.in_sorted_order(reading.task.is_binary)
        classes = Classes.named(found, first.table.source)
        for batch in batches:
            batch.labels[:] = new_index[batch.labels]
    if classes.count < 2:
        raise UserError(
            f"training needs two classes or more, but there is only {listing(classes.names)}. "
            "--classes can name others.",
            first.table.source,
        )
    return classes, names, batches


def _widened(batch: Batch, width: int) -> Batch:
    """With zeros for the features that only a later sparse file has."""
    if (own := batch.values.shape[1]) == width:
        return batch
    return batch.with_values(
        rearranged(batch.values, np.array([*range(own), *[-1] * (width - own)]))
    )
