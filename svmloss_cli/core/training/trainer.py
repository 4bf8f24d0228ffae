"""The training loop: L-BFGS on a smoothed loss that is tightened whenever progress stalls."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Matrix, finite
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.linear import LinearModel, Scaling
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import denominator
from svmloss_cli.core.training.features import Features, moments
from svmloss_cli.core.training.lbfgs import Directions, Preconditioner, line_search
from svmloss_cli.core.training.smoothing import SmoothDataLoss, SmoothPenalty

TOLERANCE = 1e-5
LARGE_TOLERANCE = 3e-3
STALL_STEPS = 5
NEGLIGIBLE = 1e-12  # of the initial loss
PRECONDITIONER_ROWS = 4000


class Plan(NamedTuple):
    max_iter: int = 10_000
    seed: int = 0
    no_bias: bool = False
    no_standardize: bool = False


class _Point(NamedTuple):
    parameters: Matrix
    """(features + 1) × classes: the weights on the scaled features, then the bias."""
    scores: Matrix
    value: float
    by_score: Matrix
    by_weight: Matrix


class Trainer:
    def __init__(
        self,
        problem: Problem,
        batches: Sequence[Batch],
        plan: Plan,
        feature_names: Sequence[str] | None = None,
    ) -> None:
        self._problem, self._plan, self._feature_names = problem, plan, feature_names
        settings, parts = problem.settings, [batch.values for batch in batches]
        self._labels = np.concatenate([batch.labels for batch in batches])
        weights = np.concatenate([batch.weights() for batch in batches])
        self._shares = weights / denominator(float(weights.sum()), settings)
        self._zeros = np.zeros((len(self._labels), len(problem.classes)))

        mean, deviation = moments(parts)
        scale = np.ones(len(mean)) if plan.no_standardize else np.where(deviation > 0, deviation, 1)
        self._scaling = None if plan.no_standardize else Scaling(mean, scale)
        centre = np.zeros(len(mean)) if plan.no_standardize and plan.no_bias else mean
        spread = np.hypot(deviation, mean - centre) / scale

        # Each feature's unit makes the loss about equally curved along all of them.
        self.history = [self._data_loss(self._zeros)]
        typical = self.history[0] / (len(problem.classes) - 1) / (settings.margin**2 or 1)
        ridge = 2 * settings.reg / (typical or 1) if settings.penalty == "l2" else 0.0
        unit = np.sqrt(spread**2 + ridge)
        self._unit = np.where(unit > 0, unit, 1)
        self._ridge = np.where(spread > 0, ridge / self._unit**2, 1)
        self._features = Features(parts, centre, scale * self._unit)

        self._best: Matrix = np.zeros((len(mean) + 1, len(problem.classes)))
        self.converged = False

    def steps(self) -> Iterator[None]:
        """Trains, pausing after each step. `history` and `model` follow the best point so far."""
        if not self.history[0]:
            self.converged = True
            return
        settings, features = self._problem.settings, self._features
        self._data = SmoothDataLoss(self._labels, self._shares, self._zeros.shape[1], settings)
        self._penalty = SmoothPenalty(self._unit, settings)
        directions = self._directions()
        tolerance = LARGE_TOLERANCE if features.is_large else TOLERANCE
        point = self._at(self._best, self._zeros)
        gradient = self._gradient(point)
        stage = [point.value]
        settled = np.inf

        while len(self.history) <= self._plan.max_iter:
            moved = self._step(point, gradient, directions.downhill(gradient))
            new_gradient = self._gradient(moved)
            directions.remember(moved.parameters - point.parameters, new_gradient - gradient)
            point, gradient = moved, new_gradient
            stage.append(point.value)
            true = self._record(point)
            yield

            gap = abs(true - point.value)
            if self.history[-1] <= NEGLIGIBLE * self.history[0]:
                self.converged = True
                return
            if len(stage) <= STALL_STEPS:
                continue
            if stage[-1 - STALL_STEPS] - point.value > 0.02 * max(gap, tolerance * true):
                continue
            if max(gap, abs(settled - point.value)) <= tolerance * true:
                self.converged = True
                return
            settled = point.value
            self._data.tighten(point.scores, 0.5)
            self._penalty.tighten(point.parameters[:-1], 0.5)
            point = self._at(point.parameters, point.scores)
            gradient = self._gradient(point)
            stage = [point.value]

    def model(self) -> LinearModel:
        weights, bias = (self._best[:-1] / self._unit[:, None]).T, self._best[-1]
        centre = self._features.centre
        offset = (
            centre if self._scaling is None else (centre - self._scaling.mean) / self._scaling.scale
        )
        bias = bias if self._plan.no_bias else bias - weights @ offset
        return LinearModel(
            np.ascontiguousarray(weights) + 0.0, bias + 0.0, self._feature_names, self._scaling
        )

    def _directions(self) -> Directions:
        rows = self._features.sample(PRECONDITIONER_ROWS if self._features.is_large else 10**9)
        for_weights = Preconditioner(rows, self._ridge, self._plan.seed)
        return Directions(lambda slopes: np.vstack([for_weights(slopes[:-1]), slopes[-1:]]))

    def _data_loss(self, scores: Matrix) -> float:
        losses = loss.example_losses(scores, self._labels, self._problem.settings)
        return finite(float(losses @ self._shares))

    def _record(self, point: _Point) -> float:
        true = self._data_loss(point.scores) + self._penalty.true_value(point.parameters[:-1])
        if true < self.history[-1]:
            self._best = point.parameters
        self.history.append(min(true, self.history[-1]))
        return true

    def _at(self, parameters: Matrix, scores: Matrix) -> _Point:
        data, penalty = self._data.at(scores), self._penalty.at(parameters[:-1])
        return _Point(parameters, scores, data.value + penalty.value, data.slopes, penalty.slopes)

    def _gradient(self, point: _Point) -> Matrix:
        for_weights = self._features.transposed_times(point.by_score) + point.by_weight
        return np.vstack([for_weights, point.by_score.sum(axis=0) * (not self._plan.no_bias)])

    def _step(self, start: _Point, gradient: Matrix, direction: Matrix) -> _Point:
        """Scores are linear in the parameters, so the search never touches the features again."""
        first_slope = float(np.vdot(gradient, direction))
        if not first_slope < 0:
            return start
        score_change = self._features.times(direction[:-1]) + direction[-1]
        point = start

        def slope_at(length: float) -> float:
            nonlocal point
            point = self._at(
                start.parameters + length * direction, start.scores + length * score_change
            )
            return float(
                np.vdot(point.by_score, score_change) + np.vdot(point.by_weight, direction[:-1])
            )

        line_search(slope_at, first_slope)
        return point
