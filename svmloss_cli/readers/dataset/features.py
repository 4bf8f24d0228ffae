"""Labelled features, with their columns lined up with those of a model."""

from collections.abc import Iterator, Sequence

import numpy as np

from svmloss_cli.core.batch import Batch
from svmloss_cli.errors import UserError, listing
from svmloss_cli.readers.columns.spellings import check_distinct, order_of
from svmloss_cli.readers.dataset.batches import Alignment, read_batches
from svmloss_cli.readers.dataset.classes import class_matcher, given_classes
from svmloss_cli.readers.dataset.parts import Dataset, Part
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.labels.matching import ClassCollector, Matcher


def read_features(
    dataset: Dataset, names: Sequence[str] | None, width: int, owner: str, matcher: Matcher
) -> Iterator[Batch]:
    """Batches whose columns are the `owner`'s features, in its order."""

    def align(part: Part) -> Alignment:
        own = part.names
        if own is None or names is None:
            part.require_width(width, "feature", owner)
            return Alignment(None, matcher)
        check_distinct(own, "feature", part.table.source)
        if (order := order_of(own, names)) is None:
            raise UserError(
                f"its features ({listing(own)}) are not those of {owner} ({listing(names)}). "
                "--score-columns chooses the columns.",
                part.table.source,
            )
        return Alignment(None if (order == np.arange(width)).all() else order, matcher)

    return read_batches(dataset, align)


def read_training_set(dataset: Dataset) -> tuple[Classes, list[Batch]]:
    """The batches stay apart, and in their own type: joining them would double the memory."""
    first, classes = dataset.first, given_classes(dataset)
    if classes is None and dataset.feed and dataset.feed.one_hot_positions:
        classes = Classes(dataset.feed.one_hot_positions)
    collector = ClassCollector()
    matcher = collector if classes is None else class_matcher(dataset, classes)
    batches = list(read_features(dataset, first.names, first.width, first.table.source, matcher))
    if classes is None:
        names, new_index = collector.in_sorted_order()
        classes = Classes.named(names, first.table.source)
        for batch in batches:
            batch.labels[:] = new_index[batch.labels]
    if classes.count < 2:
        raise UserError(
            f"training needs two classes or more, but there is only {listing(classes.names)}. "
            "--classes can name others.",
            first.table.source,
        )
    return classes, batches
