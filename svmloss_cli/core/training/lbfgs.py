"""L-BFGS directions, a preconditioner for them, and a line search."""

from collections import deque
from collections.abc import Callable

import numpy as np

from svmloss_cli.core.arrays import Matrix, Vector

MEMORY = 20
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
        values = np.maximum(values, 1e-12 if rows.dtype == np.float64 else 1e-5)
        self._directions = basis @ vectors
        self._rest = 0.0 if width <= FULL_RANK_UP_TO else 1 / min(values[0], 1)
        self._gains = (1 / values - self._rest)[:, None]

    def __call__(self, slopes: Matrix) -> Matrix:
        along = self._gains * (self._directions.T @ slopes)
        return np.asarray(self._rest * slopes + self._directions @ along)


class Directions:
    """Remembers recent steps, and turns a gradient into a Newton-like direction."""

    def __init__(self, precondition: Callable[[Matrix], Matrix]) -> None:
        self._precondition = precondition
        self._steps: deque[tuple[Matrix, Matrix, float]] = deque(maxlen=MEMORY)
        self._scale = 1.0

    def remember(self, step: Matrix, change: Matrix) -> None:
        curvature = float(np.vdot(step, change))
        size = float(np.vdot(change, self._precondition(change)))
        if curvature > 0 and size > 0:
            self._steps.append((step, change, curvature))
            self._scale = curvature / size

    def downhill(self, gradient: Matrix) -> Matrix:
        direction, amounts = -gradient, []
        for step, change, curvature in reversed(self._steps):
            amounts.append(np.vdot(step, direction) / curvature)
            direction -= amounts[-1] * change
        direction = self._scale * self._precondition(direction)
        for step, change, curvature in self._steps:
            direction += (amounts.pop() - np.vdot(change, direction) / curvature) * step
        return direction


def line_search(slope_at: Callable[[float], float], first_slope: float) -> None:
    """Calls `slope_at` along a convex line until the slope has flattened; the last call stands."""
    low, low_slope, high, high_slope = 0.0, first_slope, np.inf, 0.0
    length = 1.0
    for _ in range(40):
        slope = slope_at(length)
        if 0.7 * first_slope <= slope <= -0.1 * first_slope:
            return
        if slope < 0:
            low, low_slope = length, slope
        else:
            high, high_slope = length, slope
        if high == np.inf:
            length *= 3
        else:
            secant = low_slope / (low_slope - high_slope) if np.isfinite(high_slope) else 0
            length = low + (high - low) * min(max(secant, 0.1), 0.9)
    slope_at(low)
