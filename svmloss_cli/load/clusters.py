"""Which examples go together: by `--cluster`, or by an array's shape."""

import math
from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.clusters import Keys, keys_of_column, keys_of_numbers
from svmloss_cli.core.training.folds import copies_among, count_of, joined, numbered
from svmloss_cli.core.training.preparation import Recipe
from svmloss_cli.load.options import Request
from svmloss_cli.messages import UserError, counted, quote
from svmloss_cli.readers.deciding.reading import Reading

NONE = "none"


def with_cluster(request: Request, column: str | None) -> Request:
    """The request, with what `--cluster` says."""
    carried = () if column is None or column == NONE else (column,)
    return request.with_inputs(
        cluster=column, carried_columns=request.inputs.carried_columns + carried
    )


class Clusters:
    def __init__(self, *datasets: Reading) -> None:
        """Several data sets hold the same examples."""
        self._column = datasets[0].options.cluster
        shapes = (reading.first.table.position_shape for reading in datasets)
        self._in_a_row = next((math.prod(shape[1:]) for shape in shapes if shape), None)

    def keys(self, batch: Batch) -> Keys | None:
        """Each example's cluster; None if each stands by itself."""
        if self._column is not None:
            return None if self._column == NONE else keys_of_column(batch.carried[self._column])
        if self._in_a_row:
            return keys_of_numbers((batch.positions - 1) // self._in_a_row)
        return None

    @property
    def in_common(self) -> str:
        """What the examples of a cluster have."""
        if self._column is not None:
            return f"the same {quote(self._column)}"
        return "the same place on the array's first axis"


def clusters_for_folds(
    reading: Reading, recipe: Recipe, batches: Sequence[Batch], folds: int
) -> Indexes | None:
    """The number of each example's cluster, in which its exact copies are too."""
    if reading.options.cluster == NONE:
        return None
    clusters, notes = _given(reading, batches, folds), reading.task.notes
    copies = copies_among(batches, list(recipe.encoding.categories) if recipe.encoding else [])
    if copies is None or count_of(copies) < max(folds, 2 * len(recipe.problem.classes)):
        return clusters  # so few different rows are a list of the cases, and no sample
    both = joined(clusters, copies)
    largest, allowed = (np.bincount(own).max() for own in (both, clusters))
    is_one_lump = largest > max(len(both) / 2, 2 * allowed) and count_of(clusters) < len(clusters)
    if count_of(both) < folds or is_one_lump:
        notes.warn(
            "so many clusters have a row in common that copies cannot stay in one fold. The "
            "cross-validated figures may be too good."
        )
        return clusters
    if count_of(both) < count_of(clusters):
        repeats = counted(len(copies) - count_of(copies), "example")
        notes.note(
            f"the features of {repeats} are an exact copy of an earlier row's. Copies were kept "
            "in one fold; --cluster none splits them."
        )
    return both


def _given(reading: Reading, batches: Sequence[Batch], folds: int) -> Indexes:
    rule, size = Clusters(reading), sum(map(len, batches))
    keys = [own for batch in batches if (own := rule.keys(batch)) is not None]
    clusters = numbered(np.concatenate(keys)) if len(keys) == len(batches) else np.arange(size)
    if (count := count_of(clusters)) < min(folds, size):
        raise UserError(
            f"--folds {folds} needs {folds:,} clusters of examples with {rule.in_common}, but "
            f"there are too few: {count:,}. Use fewer folds or, if those examples have nothing to "
            "do with each other, --cluster none."
        )
    if count < size and reading.options.cluster is None:
        reading.task.notes.note(
            f"examples with {rule.in_common} were kept in one fold; --cluster none splits them."
        )
    return clusters
