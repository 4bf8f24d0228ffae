"""The change of variables from the user's features to the optimiser's, and back to W and b."""

from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.arrays import Indexes, Matrix, Vector
from svmloss_cli.core.linear import LinearModel, Scaling
from svmloss_cli.core.sparse import Rows, is_sparse
from svmloss_cli.core.training.features import Features, Moments, SparseFeatures, is_wide

MOST_SOFTNESS = 1e6


class Coordinates:
    """Centred features, in units that make the loss about equally curved along all of them."""

    def __init__(
        self,
        parts: Sequence[Rows],
        moments: Moments,
        ridge: float,
        *,
        standardize: bool,
        has_bias: bool,
        has_l2: bool,
    ) -> None:
        mean, deviation = moments
        scale = np.where(deviation > 0, deviation, 1) if standardize else np.ones(len(mean))
        centre = mean if standardize or has_bias else np.zeros(len(mean))
        spread = np.hypot(deviation, mean - centre) / scale
        self._scaling = Scaling(mean, scale) if standardize else None
        self._has_bias, self._centre = has_bias, centre

        self._varying: Indexes | None = None
        self._axes: Matrix | None = None
        if is_sparse(parts[0]):
            # A word that no example has needs no weight.
            kept = self._varying = np.flatnonzero(spread)
            parts = [part[:, kept] for part in parts]
            centre, scale, spread = centre[kept], scale[kept], spread[kept]
        elif has_l2 and is_wide(parts):
            # Under L2 the best W lies in the span of the examples, so only its axes need weights.
            table = (np.concatenate(parts) - centre) / scale
            along, lengths, self._axes = np.linalg.svd(table, full_matrices=False)
            parts, spread = [along * lengths], lengths / np.sqrt(len(table))
            centre, scale = np.zeros(len(table)), np.ones(len(table))

        unit = np.sqrt(spread**2 + ridge)
        self.unit = np.where(unit > 0, unit, 1)
        self.ridge = np.where(spread > 0, ridge / self.unit**2, 1)
        self.softness = _softness(spread, ridge, parts) if has_l2 and is_sparse(parts[0]) else 1.0
        kind = SparseFeatures if is_sparse(parts[0]) else Features
        self.features: Features | SparseFeatures = kind(parts, centre, scale * self.unit)

    def weights(self, parameters: Matrix) -> Matrix:
        """W, perhaps in another basis, which is enough to compute its penalty."""
        return np.asarray(parameters[:-1] / self.unit[:, None])

    def model(self, parameters: Matrix, feature_names: Sequence[str] | None) -> LinearModel:
        weights, bias = self.weights(parameters).T, parameters[-1]
        centre: Vector = self.features.centre
        if self._axes is not None:
            weights, centre = weights @ self._axes, self._centre
        if self._varying is not None:
            of_varying, weights = weights, np.zeros((len(weights), len(self._centre)))
            weights[:, self._varying], centre = of_varying, self._centre
        if self._scaling is not None:
            centre = (centre - self._scaling.mean) / self._scaling.scale
        if self._has_bias:
            bias = bias - weights @ centre
        weights = np.ascontiguousarray(weights)
        return LinearModel(weights + 0.0, bias + 0.0, feature_names, self._scaling)


def _softness(spread: Vector, ridge: float, parts: Sequence[Rows]) -> float:
    """How wide the rounded kinks start, as a multiple of Δ.

    At this width, one example curves the loss as much as the penalty does. Standardised sparse rows
    are so long that, with narrower kinks, they would dwarf the penalty and stall the descent.
    """
    count = sum(part.shape[0] for part in parts)
    return float(np.clip(spread @ spread / (2 * count * ridge), 1, MOST_SOFTNESS))
