"""All that the loss depends on apart from the examples: classes, settings and model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from svmloss_cli.core import arrays, loss
from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix, Rows, Vector
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.settings import Settings

if TYPE_CHECKING:
    from svmloss_cli.core.encoding import Encoding


class Scaling(NamedTuple):
    """Standardisation: W acts on (x - mean) / scale."""

    mean: Vector
    scale: Vector


class LinearModel(NamedTuple):
    weights: Matrix
    """Classes × features; one row in the binary case."""
    bias: Vector
    feature_names: Sequence[str] | None = None
    scaling: Scaling | None = None

    # How the user wrote W, so that its gradient can be written the same way.
    features_by_classes: bool = False
    written_order: Indexes | None = None
    has_bias: bool = True
    """False if the user gave none. Then `bias` is zeros, and a step does not move it."""

    encoding: "Encoding | None" = None
    """How a table's columns become the features, if they are not the features already."""

    def without_scaling(self) -> "LinearModel":
        """The W and b that give the same scores from the features as they are."""
        if self.scaling is None:
            return self
        weights = self.weights / self.scaling.scale
        bias = self.bias - weights @ self.scaling.mean
        return self._replace(weights=weights, bias=bias, scaling=None)

    def inputs(self, features: Rows) -> Matrix:
        """The x that W acts on."""
        x = np.asarray(arrays.as_dense(features), dtype=np.float64)
        return x if self.scaling is None else (x - self.scaling.mean) / self.scaling.scale

    def input_column(self, features: Rows, column: int) -> Vector:
        x = np.asarray(arrays.as_dense(features[:, [column]])[:, 0], dtype=np.float64)
        if self.scaling is None:
            return x
        return np.asarray((x - self.scaling.mean[column]) / self.scaling.scale[column])

    def scores(self, features: Rows) -> Matrix:
        if arrays.is_sparse(features) and self.scaling:  # standardising would fill it in
            return self.without_scaling().scores(features)
        x = features if arrays.is_sparse(features) else self.inputs(features)
        scores = arrays.finite(x @ self.weights.T + self.bias, "a score")
        magnitudes = arrays.finite(abs(x) @ np.abs(self.weights).T + np.abs(self.bias), "a score")
        return arrays.denoise(scores, magnitudes)

    def apply(self, batch: Batch) -> Batch:
        return replace(batch, values=self.scores(batch.values), features=batch.values)

    def in_written_order(self, by_class: AnyArray) -> AnyArray:
        return by_class if self.written_order is None else by_class[self.written_order]


class Problem(NamedTuple):
    classes: Sequence[str]
    settings: Settings = Settings()
    binary: bool = False
    model: LinearModel | None = None
    """What computes the scores, if they are not given."""
    weights: Matrix | None = None
    """The W in λR(W): the model's, or one given beside the scores."""
    conversion: str | None = None
    """How the input's numbers became scores, in words."""

    @property
    def score_names(self) -> Sequence[str]:
        return ["score"] if self.binary else self.classes

    @property
    def reg_loss(self) -> float:
        return loss.penalty(self.weights, self.settings)

    def under(self, settings: Settings) -> "Problem":
        return self._replace(settings=settings)
