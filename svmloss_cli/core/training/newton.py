"""Newton's method: few and exact steps, where the parameters are few enough to afford them."""

from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.training.objective import Objective, Point

MOST_PARAMETERS = 1000
MOST_CURVATURES = 10_000_000  # one for each example and pair of classes


def is_affordable(objective: Objective, classes: int) -> bool:
    """Whether the Hessian is small enough to build and solve at every step."""
    features = objective.features
    is_narrow = (features.width + 1) * classes <= MOST_PARAMETERS
    return is_narrow and not features.is_large and features.count * classes**2 <= MOST_CURVATURES


class Newton:
    tolerance = 1e-6

    def __init__(self, objective: Objective, delta: float) -> None:
        self._objective, self._delta = objective, delta
        rows = objective.features.sample(objective.features.count)
        self._rows = np.column_stack([rows, np.full(len(rows), float(objective.has_bias))])

    def descend(self, point: Point) -> Iterator[tuple[Point, float]]:
        """Each new point, and a generous guess at how much further the value can fall."""
        while True:
            gradient = self._objective.gradient(point)
            direction = self._downhill(point, gradient)
            slope = float(np.vdot(gradient, direction))
            start, point = point, self._objective.search(point, direction, slope, flat=0.1)
            yield point, -10 * slope if point.value < start.value else 0.0

    def _downhill(self, point: Point, gradient: Matrix) -> Matrix:
        if not gradient.any():
            return gradient
        hessian = self._hessian(point)
        # The hinge is straight in most directions. Damping keeps a step there within reach.
        reach = self._delta + np.linalg.norm(point.parameters)
        damping = max(np.linalg.norm(gradient) / reach, 1e-14 * hessian.diagonal().max())
        hessian[np.diag_indices_from(hessian)] += damping
        return -np.linalg.solve(hessian, gradient.ravel()).reshape(gradient.shape)

    def _hessian(self, point: Point) -> Matrix:
        width, classes = point.parameters.shape
        hessian = np.zeros((width, classes, width, classes))
        for k, curvatures in enumerate(self._objective.data.curvatures(point.scores)):
            curved = np.flatnonzero(curvatures.any(axis=1))
            rows = self._rows[curved]
            hessian[:, k] = np.tensordot(rows.T, rows[:, :, None] * curvatures[curved, None], 1)
        square = hessian.reshape(width * classes, -1)
        of_weights = np.arange((width - 1) * classes)
        of_penalty = self._objective.penalty.curvatures(point.parameters[:-1])
        square[of_weights, of_weights] += of_penalty.ravel()
        return square
