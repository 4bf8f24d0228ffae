"""Which fold each example is in. A model must not be tested on a twin of what it has seen."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes, Vector, distinct_values, held_values
from svmloss_cli.core.batch import Batch, gather
from svmloss_cli.core.clusters import Keys, keys_of_column, keys_of_numbers
from svmloss_cli.messages import UserError, quote, to_paste

BEYOND_CHANCE = 3  # times as many pairs of equal rows as independent features would give
SAMPLE_ROWS = 1000


class Fold(NamedTuple):
    training: Sequence[Batch]
    held_out: Sequence[Batch]


def folds_of(batches: Sequence[Batch], numbers: Indexes) -> Iterator[Fold]:
    """`numbers` has each example's fold."""
    by_batch = np.split(numbers, np.cumsum(list(map(len, batches)))[:-1])

    def examples_in(is_wanted: Indexes) -> list[Batch]:
        rows = (np.flatnonzero(is_wanted[own]) for own in by_batch)
        return [batch.take(own) for batch, own in zip(batches, rows, strict=True) if len(own)]

    every = np.arange(numbers.max() + 1)
    for number in every:
        yield Fold(examples_in(every != number), examples_in(every == number))


def fold_numbers(
    labels: Indexes, classes: Sequence[str], folds: int, seed: int, clusters: Indexes | None = None
) -> Indexes:
    """Each example's fold. Every fold gets its share of each class, as far as clusters allow."""
    sizes = zip(np.bincount(labels).tolist(), classes, strict=False)
    fewest, rarest = min((size, name) for size, name in sizes if size)
    if fewest < folds:
        flags = to_paste(["--ignore-label", rarest])
        remedy = f"Use --folds {fewest}" if fewest > 1 else "Add more"
        raise UserError(
            f"--folds {folds} needs {folds:,} examples of each class, but {quote(rarest)} has only "
            f"{fewest:,}. {remedy}, or leave the class out with {flags}."
        )
    draw = random.Random(seed).random  # unlike NumPy's, this stream is promised not to change
    draws = np.array([draw() for _ in labels])
    if clusters is not None and count_of(clusters) < len(labels):
        return _dealt_whole(labels, clusters, folds, draws)
    numbers = np.empty(len(labels), np.intp)
    numbers[np.lexsort((draws, labels))] = np.arange(len(labels)) % folds
    return numbers


def _dealt_whole(labels: Indexes, clusters: Indexes, folds: int, draws: Vector) -> Indexes:
    """From the largest down, each cluster goes to the fold that has the least of its classes."""
    sizes, in_class = np.bincount(clusters), np.bincount(labels)
    members = np.split(labels[np.argsort(clusters)], sizes.cumsum()[:-1])
    counts, numbers = np.zeros((folds, len(in_class))), np.empty(len(sizes), np.intp)
    for cluster in np.lexsort((draws[: len(sizes)], -sizes)).tolist():
        own = np.bincount(members[cluster], minlength=len(in_class))
        crowding = (counts * own / in_class.clip(1) ** 2).sum(axis=1)
        numbers[cluster] = fold = np.lexsort((counts.sum(axis=1), crowding))[0]
        counts[fold] += own
    return numbers[clusters]


def numbered(keys: Keys) -> Indexes:
    """Each example's cluster, from 0."""
    return distinct_values(keys)[1]


def count_of(clusters: Indexes) -> int:
    return int(clusters.max()) + 1


def joined(first: Indexes, second: Indexes) -> Indexes:
    """The smallest clusters that keep together all that either of these does."""
    lowest = first
    while True:
        before = lowest
        for clusters in (second, first):
            least = np.full(count_of(clusters), len(first))
            np.minimum.at(least, clusters, lowest)
            lowest = least[clusters]
        lowest = least[lowest]  # a short cut along a chain of clusters
        if (lowest == before).all():
            return numbered(lowest)


def copies_among(batches: Sequence[Batch], categories: Sequence[str]) -> Indexes | None:
    """Clusters of rows with the same features; None unless there are more than are bound to be."""
    keys = []
    for batch in batches:
        rows, _, cells = _cells(batch, categories)
        keys.append(np.zeros(len(batch), np.uint64))
        np.add.at(keys[-1], rows, cells)
    copies = numbered(np.concatenate(keys))
    equal_pairs = _pairs(np.bincount(copies)).sum() / _pairs(np.array(len(copies)))
    if not equal_pairs or equal_pairs <= BEYOND_CHANCE * _chance_of_a_pair(batches, categories):
        return None
    return copies


def _chance_of_a_pair(batches: Sequence[Batch], categories: Sequence[str]) -> float:
    """How likely two rows would be equal, if the features had nothing to do with each other."""
    starts = np.cumsum([0, *map(len, batches)])
    chosen = np.sort(np.argsort(keys_of_numbers(np.arange(starts[-1])))[:SAMPLE_ROWS])
    parts = np.split(chosen, np.searchsorted(chosen, starts[1:-1]))
    sample = gather(b.take(rows - at) for b, rows, at in zip(batches, parts, starts, strict=False))
    _, columns, cells = _cells(sample, categories)
    _, firsts, counts = np.unique(cells, return_index=True, return_counts=True)
    zeros = len(sample) - np.bincount(columns)
    alike = np.bincount(columns[firsts], _pairs(counts)) + _pairs(zeros)
    return float(np.prod(alike / _pairs(np.array(len(sample)))))


def _pairs(counts: Indexes) -> Indexes:
    return counts * (counts - 1) // 2


def _cells(batch: Batch, categories: Sequence[str]) -> tuple[Indexes, Indexes, Keys]:
    """The row, the column and a key of each cell that is not 0."""
    rows, columns = batch.values.nonzero()
    held = held_values(batch.values)
    bits = np.nan_to_num(held[held != 0].astype(float), nan=np.inf).view(np.uint64)
    for column, name in enumerate(categories, batch.values.shape[1]):
        rows = np.append(rows, np.arange(len(batch)))
        columns = np.append(columns, np.full(len(batch), column))
        bits = np.append(bits, keys_of_column(batch.carried[name]))
    return rows, columns, keys_of_numbers(bits + keys_of_numbers(columns + 1))
