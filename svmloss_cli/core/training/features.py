"""The features, centred and scaled to suit the optimiser, and the way back to W and b."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import arrays
from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix, Rows, Sparse, Vector
from svmloss_cli.core.problem import LinearModel, Scaling
from svmloss_cli.parallel import ordered_map

LARGE_CELLS = 2_000_000  # beyond this, float32 halves the time and its precision is plenty
MEMORY_BYTES = 800_000_000  # for the features as read and a converted copy, together
PART_CELLS = 1 << 18


class Moments(NamedTuple):
    mean: Vector
    deviation: Vector


def moments(parts: Sequence[AnyArray]) -> Moments:
    """Each feature's mean and standard deviation."""
    origin = parts[0][0].astype(np.float64)  # so that a constant feature's deviation is exactly 0

    def sums(part: AnyArray) -> Matrix:
        shifted = part - origin
        return np.array([shifted.sum(axis=0), np.einsum("ij,ij->j", shifted, shifted)])

    first, second = sum(ordered_map(sums, _cut(parts)), np.zeros(1)) / sum(map(len, parts))
    variance = arrays.finite(np.maximum(second - first**2, 0), "a feature's variance")
    return Moments(origin + first, np.sqrt(variance))


def is_wide(parts: Sequence[AnyArray]) -> bool:
    """Whether features outnumber examples, in a table that is small enough to factorise."""
    count, width = sum(map(len, parts)), parts[0].shape[1]
    return bool(count < width and count * width <= LARGE_CELLS)


def _cut(parts: Sequence[AnyArray]) -> list[AnyArray]:
    step = max(16, PART_CELLS // parts[0].shape[1])
    return [part[start : start + step] for part in parts for start in range(0, len(part), step)]


class Features:
    """Z = (X - centre) / unit, in parts that threads share and the processor's cache holds."""

    def __init__(self, parts: Sequence[AnyArray], centre: Vector, unit: Vector) -> None:
        self.count, self.width = sum(map(len, parts)), parts[0].shape[1]
        self.is_large = self.count * self.width > LARGE_CELLS
        self.dtype = np.dtype(np.float32 if self.is_large else np.float64)
        working = np.result_type(parts[0].dtype, self.dtype)
        self._centre, self._factor = centre.astype(working), (1 / unit).astype(working)
        self.centre = self._centre.astype(np.float64)
        self._parts = _cut(parts)
        self._rows = np.cumsum([0, *map(len, self._parts)]).tolist()
        copy_bytes = self.count * self.width * self.dtype.itemsize
        self._converted = False
        if sum(part.nbytes for part in parts) + copy_bytes <= MEMORY_BYTES:
            self._parts = list(ordered_map(self._part, range(len(self._parts))))
            self._converted = True
        self._shares = np.array_split(range(len(self._parts)), min(len(self._parts), 4))

    def times(self, matrix: Matrix) -> Matrix:
        """Z @ matrix."""
        right = np.ascontiguousarray(matrix, dtype=self.dtype)

        def products(share: AnyArray) -> list[Matrix]:
            return [self._part(index) @ right for index in share]

        found = [product for share in ordered_map(products, self._shares) for product in share]
        return np.concatenate(found, dtype=np.float64)

    def transposed_times(self, matrix: Matrix) -> Matrix:
        """Zᵀ @ matrix."""
        left = np.ascontiguousarray(matrix, dtype=self.dtype)

        def product(share: AnyArray) -> Matrix:
            total = np.zeros((left.shape[1], self.width), self.dtype)
            for index in share:
                total += left[self._rows[index] : self._rows[index + 1]].T @ self._part(index)
            return total

        return sum(ordered_map(product, self._shares), np.zeros(1)).T

    def sample(self, most: int) -> Matrix:
        """About `most` evenly spaced rows of Z."""
        step = -(-self.count // most)
        return np.concatenate(
            [self._part(index)[::step].copy() for index in range(len(self._parts))]
        )

    def _part(self, index: int) -> Matrix:
        if self._converted:
            return self._parts[index]
        shifted = self._parts[index] - self._centre
        shifted *= self._factor
        return np.asarray(shifted, dtype=self.dtype)


LARGE_ENTRIES = 500_000  # beyond this, float32 halves the time and its precision is plenty
MOST_SHARES = 4


def sparse_moments(parts: Sequence[Sparse]) -> Moments:
    """`moments` for sparse rows."""
    count, width = sum(part.shape[0] for part in parts), parts[0].shape[1]
    origin = parts[0][:1].toarray()[0]

    def sums(part: Sparse) -> Matrix:
        shifted = part.data - origin[part.indices]
        return np.array(
            [np.bincount(part.indices, of, width) for of in (None, shifted, shifted**2)]
        )

    filled, first, second = sum(ordered_map(sums, parts), np.zeros(1))
    zeros = count - filled
    first, second = (first - zeros * origin) / count, (second + zeros * origin**2) / count
    variance = arrays.finite(np.maximum(second - first**2, 0), "a feature's variance")
    return Moments(origin + first, np.sqrt(variance))


class SparseFeatures:
    """`Features` for sparse X. Centring would fill in the zeros, so centre / unit is kept apart."""

    def __init__(self, parts: Sequence[Sparse], centre: Vector, unit: Vector) -> None:
        self.count, self.width = sum(part.shape[0] for part in parts), parts[0].shape[1]
        entries = sum(part.nnz for part in parts)
        self.is_large = entries > LARGE_ENTRIES
        self.dtype = np.dtype(np.float32 if self.is_large else np.float64)
        self.centre, self._unit = centre, unit
        # Taking off a shift that is far above the spread would cancel the digits that matter.
        # Such a column, like a year, has few zeros, so it costs little to centre it here.
        self._centred = np.where(np.abs(centre) > 2 * unit, centre, 0)
        self._shift = ((centre - self._centred) / unit).astype(self.dtype)
        count = min(len(parts), MOST_SHARES) if self.is_large else 1
        groups = np.array_split(range(len(parts)), count)
        self._shares = [
            self._scaled(arrays.stacked([parts[at] for at in group])) for group in groups
        ]
        self._rows = np.cumsum([0, *(share.shape[0] for share in self._shares)]).tolist()

    def times(self, matrix: Matrix) -> Matrix:
        """Z @ matrix."""
        right = np.ascontiguousarray(matrix, dtype=self.dtype)
        products = list(ordered_map(lambda share: share @ right, self._shares))
        return np.asarray(np.concatenate(products, dtype=np.float64) - self._shift @ right)

    def transposed_times(self, matrix: Matrix) -> Matrix:
        """Zᵀ @ matrix."""
        right = np.ascontiguousarray(matrix, dtype=self.dtype)

        def product(index: int) -> AnyArray:
            start, end = self._rows[index : index + 2]
            return np.asarray(self._shares[index].T @ right[start:end])

        total = np.outer(-self._shift, matrix.sum(axis=0).astype(self.dtype))
        for found in ordered_map(product, range(len(self._shares))):
            total += found
        return total

    def sample(self, most: int) -> Matrix:
        """About `most` evenly spaced rows of Z."""
        step = -(-self.count // most)
        return np.concatenate([share[::step].toarray() - self._shift for share in self._shares])

    def _scaled(self, rows: Sparse) -> Sparse:
        if self._centred.any():
            rows = rows - arrays.as_sparse(np.ones((rows.shape[0], 1))) @ arrays.as_sparse(
                self._centred[None]
            )
        rows.data = (rows.data / self._unit[rows.indices]).astype(self.dtype)
        return rows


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
        if arrays.is_sparse(parts[0]):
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
        self.softness = (
            _softness(spread, ridge, parts) if has_l2 and arrays.is_sparse(parts[0]) else 1.0
        )
        kind = SparseFeatures if arrays.is_sparse(parts[0]) else Features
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
