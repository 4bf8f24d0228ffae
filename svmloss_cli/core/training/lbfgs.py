"""Preconditioned L-BFGS: many cheap steps, for any size."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.arrays import Matrix, Vector
from svmloss_cli.core.training.objective import Objective, Point
from svmloss_cli.core.training.sparse import SparseFeatures

MEMORY, SHORT_MEMORY = 20, 5
STALL_STEPS = 5
PRECONDITIONER_ROWS = 4000
FULL_RANK_UP_TO = 400
LOW_RANK = 120


class Preconditioner:
    """(ZᵀZ/N + diag(ridge))⁻¹, given that the sum has ones on its diagonal.

    Beyond a few hundred features only the leading directions are found, by random projection,
    and the rest are taken to be as curved as the last of those.
    """

    def __init__(self, rows: Matrix, ridge: Vector, seed: int) -> None:
        count, width = rows.shape
        if width <= FULL_RANK_UP_TO:
            basis = np.eye(width, dtype=rows.dtype)
        else:
            noise = np.random.default_rng(seed).standard_normal((count, LOW_RANK))
            basis = np.linalg.qr(rows.T @ noise.astype(rows.dtype))[0]
        projected = (rows @ basis).astype(np.float64)
        curvature = projected.T @ projected / count + (basis.T * ridge) @ basis
        values, vectors = np.linalg.eigh(curvature)
        # A direction in which the features do not vary holds only rounding noise.
        values[values < (1e-12 if rows.dtype == np.float64 else 1e-7)] = 1
        self._directions = basis @ vectors
        self._rest = 0.0 if width <= FULL_RANK_UP_TO else 1 / min(values.min(), 1)
        self._gains = (1 / values - self._rest)[:, None]

    def __call__(self, slopes: Matrix) -> Matrix:
        along = self._gains * (self._directions.T @ slopes)
        return np.asarray(self._rest * slopes + self._directions @ along)


class Lbfgs:
    """Preconditioned L-BFGS: many cheap steps, which suit a problem of any size."""

    def __init__(self, objective: Objective, ridge: Vector, seed: int) -> None:
        features = objective.features
        self.tolerance, self._patience = (3e-3, 0.03) if features.is_large else (1e-4, 0.25)
        self._objective, self._for_weights = objective, None
        is_text = isinstance(features, SparseFeatures) and features.width > FULL_RANK_UP_TO
        if not is_text:
            rows = features.sample(PRECONDITIONER_ROWS if features.is_large else features.count)
            self._for_weights = Preconditioner(rows, ridge, seed)
        memory = SHORT_MEMORY if is_text else MEMORY
        self._steps: deque[tuple[Matrix, Matrix, float]] = deque(maxlen=memory)
        self._scale, self._taken = 1.0, 0

    def descend(self, point: Point) -> Iterator[tuple[Point, float]]:
        """Each new point, and a generous guess at how much further the value can fall."""
        # The more steps a problem has needed, the longer a stall must last to be believed.
        window = max(STALL_STEPS, int(self._patience * self._taken))
        gradient, values = self._objective.gradient(point), [np.inf] * (window - 1)
        while True:
            values.append(point.value)
            self._taken += 1
            direction = self._downhill(gradient)
            slope = float(np.vdot(gradient, direction))
            start, point = point, self._objective.search(point, direction, slope, flat=0.7)
            yield point, 50 * (values[-window] - point.value)
            before, gradient = gradient, self._objective.gradient(point)
            self._remember(point.parameters - start.parameters, gradient - before)

    def _precondition(self, slopes: Matrix) -> Matrix:
        if self._for_weights is None:
            return slopes
        return np.vstack([self._for_weights(slopes[:-1]), slopes[-1:]])

    def _remember(self, step: Matrix, change: Matrix) -> None:
        curvature = float(np.vdot(step, change))
        size = float(np.vdot(change, self._precondition(change)))
        if curvature > 0 and size > 0:
            self._steps.append((step, change, curvature))
            self._scale = curvature / size

    def _downhill(self, gradient: Matrix) -> Matrix:
        direction, amounts = -gradient, []
        for step, change, curvature in reversed(self._steps):
            amounts.append(np.vdot(step, direction) / curvature)
            direction -= amounts[-1] * change
        direction = self._scale * self._precondition(direction)
        for step, change, curvature in self._steps:
            direction += (amounts.pop() - np.vdot(change, direction) / curvature) * step
        return direction
