"""Training features that are mostly zeros. Centring would fill them in, so it stays implicit."""

from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Matrix, Vector, finite
from svmloss_cli.core.features.sparse import Sparse, as_sparse, stacked
from svmloss_cli.core.training.features import Moments
from svmloss_cli.parallel import ordered_map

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
    variance = finite(np.maximum(second - first**2, 0), "a feature's variance")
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
        self._shares = [self._scaled(stacked([parts[at] for at in group])) for group in groups]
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
            return np.asarray(
                self._shares[index].T @ right[self._rows[index] : self._rows[index + 1]]
            )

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
            rows = rows - as_sparse(np.ones((rows.shape[0], 1))) @ as_sparse(self._centred[None])
        rows.data = (rows.data / self._unit[rows.indices]).astype(self.dtype)
        return rows
