"""The two optimisers: Newton's method for a small problem, and L-BFGS for any other."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from svmloss_cli.core.arrays import Matrix, Vector
from svmloss_cli.core.training.features import LARGE_CELLS, SparseFeatures
from svmloss_cli.core.training.objective import Objective, Point

MOST_PARAMETERS = 1000
MOST_CURVATURES = 10_000_000  # one for each example and pair of classes


def newton_for(objective: Objective, classes: int, delta: float, has_l1: bool) -> "Newton | None":
    """Newton's method, or None if its equations are too many to solve at every step."""
    features = objective.features
    is_large = features.is_large or features.count * features.width > LARGE_CELLS
    if is_large or features.count * classes**2 > MOST_CURVATURES:
        return None
    if (features.width + 1) * classes <= MOST_PARAMETERS:
        return Newton(objective, delta)
    # Under L2, `Coordinates` has already made a wide problem as narrow as it is tall.
    if has_l1 and features.count * classes <= MOST_PARAMETERS:
        return WideNewton(objective, delta)
    return None


class Newton:
    """Damped Newton steps, which are few but costly."""

    tolerance = 1e-6

    def __init__(self, objective: Objective, delta: float) -> None:
        self._objective, self._delta = objective, delta
        rows = objective.features.sample(objective.features.count)
        self._rows = np.column_stack([rows, np.full(len(rows), float(objective.has_bias))])

    def descend(self, point: Point) -> Iterator[tuple[Point, float]]:
        """Each new point, and a generous guess at how much further the value can fall."""
        while True:
            gradient = self._objective.gradient(point)
            direction = self._downhill(point, gradient) if gradient.any() else gradient
            slope = float(np.vdot(gradient, direction))
            start, point = point, self._objective.search(point, direction, slope, flat=0.1)
            yield point, -10 * slope if point.value < start.value else 0.0

    def _downhill(self, point: Point, gradient: Matrix) -> Matrix:
        hessian = self._hessian(point)
        hessian[np.diag_indices_from(hessian)] += self._damping(point, gradient, hessian.diagonal())
        return -np.linalg.solve(hessian, gradient.ravel()).reshape(gradient.shape)

    def _damping(self, point: Point, gradient: Matrix, diagonal: Matrix) -> float:
        """The hinge is straight in most directions. Damping keeps a step there within reach."""
        reach = self._delta + np.linalg.norm(point.parameters)
        return float(max(np.linalg.norm(gradient) / reach, 1e-14 * diagonal.max()))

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


class WideNewton(Newton):
    """Newton steps from equations with an unknown for each score instead of each weight.

    The Hessian is D + AᵀA. D is diagonal: the penalty and the damping. A has a row for each
    direction in which an example's loss is curved. By Woodbury's identity, the step for a gradient
    g is D⁻¹(Aᵀu - g), where (I + AD⁻¹Aᵀ)u = AD⁻¹g.
    """

    def _downhill(self, point: Point, gradient: Matrix) -> Matrix:
        by_example = np.stack(list(self._objective.data.curvatures(point.scores)), axis=2)
        diagonal = np.zeros(gradient.shape)
        diagonal[:-1] = self._objective.penalty.curvatures(point.parameters[:-1])
        of_data = np.square(self._rows).T @ by_example.diagonal(axis1=1, axis2=2)
        diagonal += self._damping(point, gradient, diagonal + of_data)

        # A row of A is the outer product of an example's features and one of these roots.
        curvatures, directions = np.linalg.eigh(by_example)
        examples, which = np.nonzero(curvatures > 1e-12 * curvatures.max())
        roots = directions[examples, :, which] * np.sqrt(curvatures[examples, which, None])
        system = np.eye(len(examples))
        for of_class, root in zip(diagonal.T, roots.T, strict=True):
            products = (self._rows / of_class) @ self._rows.T
            system += products[np.ix_(examples, examples)] * np.outer(root, root)
        wanted = ((self._rows @ (gradient / diagonal))[examples] * roots).sum(axis=1)
        pulls = np.linalg.solve(system, wanted)[:, None] * roots
        return np.asarray((self._rows[examples].T @ pulls - gradient) / diagonal)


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
