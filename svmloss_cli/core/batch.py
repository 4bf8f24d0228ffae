"""Some examples held together, and their losses and predictions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from svmloss_cli.core import arrays, loss
from svmloss_cli.core.arrays import AnyArray, Coded, Indexes, Matrix, Vector
from svmloss_cli.core.settings import Settings
from svmloss_cli.scanner import has_scanner

FEWEST_SCORES = 1000  # with fewer, loading the compiled code takes longer than it saves
# Any other option, including one that is added later, is left to `loss.py`.
_KNOWN = {"delta", "squared", "class_weights"}  # these change L_i, and the rest only the total
_KNOWN |= {"sample_weight_column", "reduction", "reg", "penalty"}


def fused_pass(
    scores: Matrix, labels: Indexes, settings: Settings
) -> tuple[Vector, Indexes] | None:
    """L_i and the predicted class of every example, or None for anything unusual."""
    is_usual = _KNOWN.issuperset(settings.changed()) and not settings.floor_rivals
    if scores.size < FEWEST_SCORES or loss.is_binary(scores) or not is_usual or not has_scanner():
        return None
    from svmloss_cli.scanner import _scanner

    losses, predicted = np.empty(len(scores)), np.empty(len(scores), np.int64)
    rows, classes = np.require(scores, float, ["C", "A"]), np.require(labels, np.int64, ["C", "A"])
    if not _scanner.hinge(rows, classes, settings.delta, settings.squared, losses, predicted):
        return None
    if settings.class_weights is not None or settings.divisor != 1:
        losses *= loss.example_factors(labels, settings)
    return losses, predicted


@dataclass(frozen=True, eq=False)
class Batch:
    values: AnyArray
    """A row per example: its scores or, until a model is applied, its features, maybe sparse."""
    labels: Indexes
    positions: Indexes
    """Positions in the whole input, from 1."""
    ids: Sequence[str] | None = None
    sample_weights: Vector | None = None
    features: AnyArray | None = None
    """What a model computed the scores from."""
    carried: Mapping[str, Coded] = field(default_factory=dict)
    """Other columns of the input, by name."""

    def __len__(self) -> int:
        return len(self.labels)

    def id_of(self, row: int) -> str:
        return str(self.positions[row]) if self.ids is None else self.ids[row]

    def all_ids(self) -> list[str]:
        return list(map(str, self.positions.tolist()) if self.ids is None else self.ids)

    def sample_weights_or_ones(self) -> Vector:
        return np.ones(len(self)) if self.sample_weights is None else self.sample_weights

    def take(self, rows: Indexes) -> "Batch":
        return Batch(
            self.values[rows],
            self.labels[rows],
            self.positions[rows],
            None if self.ids is None else picked(self.ids, rows),
            None if self.sample_weights is None else self.sample_weights[rows],
            None if self.features is None else self.features[rows],
            {name: column.take(rows) for name, column in self.carried.items()},
        )

    def with_values(self, values: AnyArray) -> "Batch":
        return replace(self, values=values)


def picked(ids: Sequence[str], rows: Indexes) -> list[str]:
    """The ids of these rows."""
    listed = list(ids) if 8 * len(rows) > len(ids) else ids  # for many, decoding all is quicker
    return [listed[row] for row in rows.tolist()]


def batch_of(values: AnyArray, labels: Sequence[int] | Indexes) -> Batch:
    """A batch that is a whole input, so that its positions start at 1."""
    return Batch(values, np.asarray(labels), np.arange(1, len(labels) + 1))


def gather(batches: Iterable[Batch]) -> Batch:
    parts = list(batches)
    if len(parts) == 1:
        return parts[0]
    has_ids = any(part.ids is not None for part in parts)
    sample_weights = [part.sample_weights for part in parts if part.sample_weights is not None]
    features = [part.features for part in parts if part.features is not None]
    return Batch(
        arrays.stacked([part.values for part in parts]),
        np.concatenate([part.labels for part in parts]),
        np.concatenate([part.positions for part in parts]),
        [name for part in parts for name in part.all_ids()] if has_ids else None,
        np.concatenate(sample_weights) if sample_weights else None,
        arrays.stacked(features) if features else None,
        {
            name: arrays.encode([cell for part in parts for cell in part.carried[name].cells()])
            for name in parts[0].carried
        },
    )


@dataclass(frozen=True, eq=False)
class Scored:
    """A batch of scores, with each example's loss and predicted class."""

    batch: Batch
    losses: Vector
    predicted: Indexes
    computed: dict[str, AnyArray] = field(default_factory=dict)
    """The other columns that have been computed so far."""

    def __len__(self) -> int:
        return len(self.losses)

    def take(self, rows: Indexes) -> "Scored":
        return Scored(self.batch.take(rows), self.losses[rows], self.predicted[rows])


def score(batch: Batch, settings: Settings) -> Scored:
    scores, labels = batch.values, batch.labels
    losses, predicted = fused_pass(scores, labels, settings) or (
        loss.example_losses(scores, labels, settings),
        loss.predictions(scores),
    )
    return Scored(batch, arrays.finite(losses), predicted)


def gather_scored(parts: Sequence[Scored]) -> Scored:
    return Scored(
        gather(part.batch for part in parts),
        np.concatenate([part.losses for part in parts]),
        np.concatenate([part.predicted for part in parts]),
    )
