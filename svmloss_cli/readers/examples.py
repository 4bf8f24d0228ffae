"""Labelled scores or features, with their columns and labels lined up with the classes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes, Matrix
from svmloss_cli.core.batch import Batch
from svmloss_cli.errors import UserError, counted, listing
from svmloss_cli.notes import note
from svmloss_cli.readers.cells import whole_number
from svmloss_cli.readers.class_names import Classes, Names, check_distinct, order_of
from svmloss_cli.readers.matching import (
    BinaryMatcher,
    ClassMatcher,
    Discoverer,
    Matcher,
    binary_names,
)
from svmloss_cli.readers.shards import Fit, Shard, Shards


class Examples(NamedTuple):
    classes: Classes
    batches: Iterator[Batch]


def read_scores(shards: Shards) -> Examples:
    first = shards.first
    if first.width == 1:
        classes, matcher = binary_classes(shards)

        def fit(shard: Shard) -> Fit:
            _check_width(shard, 1, "score", first.table.source)
            return Fit(None, matcher)
    else:
        classes = given_classes(shards) or Classes(first.width, origin=first.table.source)

        def fit(shard: Shard) -> Fit:
            own = shard.names or shard.table.classes
            if own is not None and len(own) != shard.width:
                _check_width(shard, len(own), "score", 'its "classes"')
            order = classes.line_up(own, shard.width, shard.table.source)
            if order is not None and any(whole_number(y) is not None for y in shards.label_sample):
                note("a label that is an index counts the score columns in its file's own order.")
            return Fit(order, _class_matcher(shards, shard, classes, order))

        _refuse_classes_down_the_rows(shards)
    return Examples(classes, _as_scores(shards.batches(fit(first), fit)))


def given_classes(shards: Shards) -> Classes | None:
    if shards.options.classes is not None:
        return Classes(0, shards.options.classes)
    table = shards.first.table
    return None if table.classes is None else Classes(0, table.classes, table.source)


def binary_classes(shards: Shards) -> tuple[Classes, Matcher]:
    given, base = given_classes(shards), _label_base(shards, 2)
    if given is not None and given.count != 2:
        raise UserError(
            f"one score an example is the binary case, but {counted(given.count, 'class')} are "
            f"named ({listing(given.names)}). If they run down the rows, pass --transpose.",
            shards.first.table.source,
        )
    matcher = BinaryMatcher(given.names if given else None, base)
    return given or Classes(2, binary_names(shards.label_sample, base)), matcher


def read_features(
    shards: Shards, names: Names | None, width: int, owner: str, matcher: Matcher
) -> Iterator[Batch]:
    """Batches whose columns are the `owner`'s features, in its order."""

    def fit(shard: Shard) -> Fit:
        own = shard.names
        if own is None or names is None:
            _check_width(shard, width, "feature", owner)
            return Fit(None, matcher)
        check_distinct(own, "feature", shard.table.source)
        if (order := order_of(own, names)) is None:
            raise UserError(
                f"its features ({listing(own)}) are not those of {owner} ({listing(names)}). "
                "--score-columns chooses the columns.",
                shard.table.source,
            )
        return Fit(None if (order == np.arange(width)).all() else order, matcher)

    return shards.batches(fit(shards.first), fit)


def feature_matcher(shards: Shards, classes: Classes) -> Matcher:
    return _class_matcher(shards, shards.first, classes, None)


def read_training_set(shards: Shards) -> tuple[Classes, list[Batch]]:
    """The batches stay apart, and in their own type: joining them would double the memory."""
    first, classes = shards.first, given_classes(shards)
    if classes is None and shards.feed and shards.feed.one_hot_positions:
        classes = Classes(shards.feed.one_hot_positions)
    discoverer = Discoverer()
    matcher = discoverer if classes is None else feature_matcher(shards, classes)
    batches = list(read_features(shards, first.names, first.width, first.table.source, matcher))
    if classes is None:
        names, new_index = discoverer.in_sorted_order()
        classes = Classes(0, names, first.table.source)
        for batch in batches:
            batch.labels[:] = new_index[batch.labels]
    if classes.count < 2:
        raise UserError(
            f"training needs two classes or more, but there is only {listing(classes.names)}. "
            "--classes can name others.",
            first.table.source,
        )
    return classes, batches


def _class_matcher(
    shards: Shards, shard: Shard, classes: Classes, order: Indexes | None
) -> Matcher:
    return ClassMatcher(classes, _label_base(shards, classes.count), order, shards.hint(shard))


def _label_base(shards: Shards, class_count: int) -> int | None:
    if shards.feed is None or (width := shards.feed.one_hot_positions) is None:
        return shards.options.label_base
    if width != class_count:
        raise UserError(
            f"its one-hot rows have {width:,} entries, but there are {class_count:,} classes.",
            shards.feed.source,
        )
    return 0


def _check_width(shard: Shard, wanted: int, noun: str, owner: str) -> None:
    if shard.width != wanted:
        raise UserError(
            f"an example has {counted(shard.width, noun)}, but {owner} has {wanted:,}.",
            shard.table.source,
        )


def _refuse_classes_down_the_rows(shards: Shards) -> None:
    first, options = shards.first, shards.options
    if options.classes is None or options.id_column or options.transpose:
        return
    names_rows = order_of(first.sample(first.layout.id), options.classes) is not None
    if names_rows and Classes(0, options.classes).find(first.names or []) is None:
        raise UserError(
            "--classes names its rows, not its columns. Pass --transpose, or --id-column if "
            "each row is an example.",
            first.table.source,
        )


def _as_scores(batches: Iterator[Batch]) -> Iterator[Batch]:
    for index, batch in enumerate(batches):
        scores = np.asarray(batch.values, dtype=np.float64)
        if index == 0 and _look_like_probabilities(scores):
            note(
                "the scores look like probabilities, which never meet a margin of 1 short of "
                "certainty. The hinge loss is meant for raw scores (logits)."
            )
        yield batch.with_values(scores)


def _look_like_probabilities(scores: Matrix) -> bool:
    if scores.min() < 0 or scores.max() > 1:
        return False
    if scores.shape[1] == 1:
        return len(scores) > 1
    return bool((np.abs(scores.sum(axis=1) - 1) < 0.02).all())
