"""Labelled features, with their columns lined up with those of a model."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.batch import Batch
from svmloss_cli.errors import UserError, listing
from svmloss_cli.notes import Notes
from svmloss_cli.readers.columns.spellings import check_distinct, order_of
from svmloss_cli.readers.dataset.batches import read_batches
from svmloss_cli.readers.dataset.classes import class_matcher, given_classes
from svmloss_cli.readers.dataset.parts import Alignment, Part
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.labels.matching import ClassCollector, Matcher


def read_features(
    stream: Stream, names: Sequence[str] | None, width: int, owner: str, matcher: Matcher
) -> Iterator[Batch]:
    """Batches whose columns are the `owner`'s features, in its order."""
    notes = stream.dataset.reading.notes
    return read_batches(
        stream, lambda part: Alignment(_order(part, names, width, owner, notes), matcher)
    )


def _order(
    part: Part, names: Sequence[str] | None, width: int, owner: str, notes: Notes
) -> Indexes | None:
    own, source = part.names, part.table.source
    if part.table.declared.is_sparse and own:
        return _sparse_order(own, names, width, source, notes)
    if own is None or names is None:
        part.require_width(width, "feature", owner)
        return None
    check_distinct(own, "feature", source)
    if (order := order_of(own, names)) is None:
        raise UserError(
            f"its features ({listing(own)}) are not those of {owner} ({listing(names)}). "
            "--score-columns chooses the columns.",
            source,
        )
    return None if (order == np.arange(width)).all() else order


def _sparse_order(
    own: Sequence[str], names: Sequence[str] | None, width: int, source: str, notes: Notes
) -> Indexes | None:
    """By index where the model's features have indexes too, since a file may count from 0 or 1."""
    if not names or not all(map(str.isdecimal, names)):
        names = [str(int(own[0]) + place) for place in range(width)]
    if list(own) == list(names):
        return None
    if unknown := sorted(set(own) - set(names), key=int):
        notes.note(
            f"{source}: left out the features that the model has no weights for: "
            f"{listing(unknown)}."
        )
    place_of = {name: place for place, name in enumerate(own)}
    return np.array([place_of.get(name, -1) for name in names])


def read_training_set(
    stream: Stream, keep: Callable[[Iterator[Batch]], list[Batch]] = list
) -> tuple[Classes, Sequence[str] | None, list[Batch]]:
    """The classes, the features' names, and batches: joining those would double the memory."""
    dataset = stream.dataset
    first, classes, names = dataset.first, given_classes(dataset), dataset.first.names
    if classes is None and dataset.one_hot_width:
        classes = Classes(dataset.one_hot_width)
    collector = ClassCollector(dataset.label_sample, dataset.declared_labels)
    matcher = collector if classes is None else class_matcher(dataset, classes)

    def align(part: Part) -> Alignment:
        if names and first.table.declared.is_sparse and part.table.declared.is_sparse:
            names.extend(sorted(set(part.names or ()) - set(names), key=int))
        width, owner = len(names) if names else first.width, first.table.source
        return Alignment(_order(part, names, width, owner, dataset.reading.notes), matcher)

    batches = keep(read_batches(stream, align))
    width = batches[-1].values.shape[1]
    batches = [_widened(batch, width) for batch in batches]
    if classes is None:
        found, new_index = collector.in_sorted_order()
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
    missing = width - batch.values.shape[1]
    return batch.with_values(np.pad(batch.values, [(0, 0), (0, missing)])) if missing else batch
