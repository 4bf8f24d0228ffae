"""What the optimisers minimise: the loss with its kinks rounded off, so that it is smooth.

A kink is a maximum over slopes: max(0, v) is the largest a·v for a in [0, 1], |w| the largest
a·w for a in [-1, 1], and the worst term the largest Σ a_j·term_j for a in the simplex. Taking
μ/2·(a - α)² off inside that maximum rounds the kink over a width μ. When α is the slope at the
true minimum, the rounded function has that same minimum whatever μ is. So `tighten` moves α to
the current slopes as it narrows μ: the method of multipliers.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes, Matrix, Vector
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.training.features import Features, SparseFeatures


class Smoothed(NamedTuple):
    value: float
    slopes: Matrix


class Kink(ABC):
    def __init__(self, width: float | Vector) -> None:
        self._width = width
        self._anchor: float | Matrix = 0.0

    @abstractmethod
    def _project(self, slopes: Matrix) -> Matrix:
        """The nearest slopes that the kink allows."""

    @abstractmethod
    def bend(self, slopes: Matrix, change: Matrix) -> Matrix:
        """How fast these slopes move as the inputs change."""

    def at(self, inputs: Matrix) -> tuple[Matrix, Matrix]:
        """The rounded maximum's parts, and its slopes."""
        slopes = self._project(self._anchor + inputs / self._width)
        return slopes * inputs - self._width / 2 * (slopes - self._anchor) ** 2, slopes

    def tighten(self, inputs: Matrix, factor: float) -> None:
        _, self._anchor = self.at(inputs)
        self._width = self._width * factor


class Corner(Kink):
    """The kink of max(0, v) or |w|: each input has its own slope, from `lowest` to 1."""

    def __init__(self, width: float, lowest: float) -> None:
        super().__init__(width)
        self._lowest = lowest

    def _project(self, slopes: Matrix) -> Matrix:
        return np.asarray(np.clip(slopes, self._lowest, 1))

    def bend(self, slopes: Matrix, change: Matrix) -> Matrix:
        return np.asarray(((self._lowest < slopes) & (slopes < 1)) * change / self._width)


class Maximum(Kink):
    """The kink of a row's maximum: the slopes are not negative, and add up to 1 in each row."""

    def _project(self, slopes: Matrix) -> Matrix:
        slopes = slopes - slopes.max(axis=1, keepdims=True)
        descending = -np.sort(-slopes, axis=1)
        shifts = (descending.cumsum(axis=1) - 1) / np.arange(1, slopes.shape[1] + 1)
        return np.asarray(np.maximum(slopes - shifts.max(axis=1, keepdims=True), 0))

    def bend(self, slopes: Matrix, change: Matrix) -> Matrix:
        shared = change.mean(axis=1, keepdims=True, where=slopes > 0)
        return np.asarray((slopes > 0) * (change - shared) / self._width)


class SmoothDataLoss:
    def __init__(
        self, labels: Indexes, shares: Vector, classes: int, settings: Settings, softness: float = 1
    ) -> None:
        """The kinks start `softness` times as wide as the margin."""
        self._labels, self._settings = labels, settings
        zeros = np.zeros((len(labels), classes))
        self._factors: Matrix = (shares * loss.example_factors(labels, settings))[:, None]
        costs = loss.costs(zeros, labels, settings)
        self._takes_worst = loss.takes_worst(zeros, settings)
        self._has_kink = loss.has_kink(settings)
        if self._takes_worst:  # the costs decide which term is the worst, so they go inside
            self._costs: Matrix = costs
            width = softness * np.maximum(costs.mean(axis=1, keepdims=True), 1e-300)
            self._kink: Kink = Maximum(width * loss.power(settings.delta, settings))
        else:
            self._factors = self._factors * costs
            self._kink = Corner(softness * settings.delta, lowest=0)

    def at(self, scores: Matrix) -> Smoothed:
        """The value, and its slopes by score."""
        settings = self._settings
        violations = self._violations(scores)
        if not self._has_kink and not self._takes_worst:  # smooth as it is
            parts, slopes = loss.hinge(violations, settings), loss.hinge_slope(violations, settings)
        else:
            parts, slopes = self._kink.at(self._kink_inputs(violations))
        if self._takes_worst:
            inner = 1 if self._has_kink else loss.hinge_slope(violations, settings)
            slopes = slopes * self._costs * inner
        by_score = loss.score_slopes(slopes * self._factors, self._labels, settings)
        return Smoothed(float((parts * self._factors).sum()), by_score)

    def curvatures(self, scores: Matrix) -> Iterator[Matrix]:
        """For each class in turn, how fast the slopes by score move with that class's score."""
        settings, labels, violations = self._settings, self._labels, self._violations(scores)
        _, slopes = self._kink.at(self._kink_inputs(violations))
        of_square = loss.hinge_curvature(violations, settings)
        inner = 1 if self._has_kink else loss.hinge_slope(violations, settings)
        for nudge in np.eye(scores.shape[1]):
            if loss.compares_rivals(scores, settings):
                change = nudge - nudge[labels, None]
            else:
                change = -loss.targets(scores, labels) * nudge
            if self._takes_worst:
                bent = inner * self._kink.bend(slopes, self._costs * inner * change)
                bent = self._costs * (bent + slopes * of_square * change)
            else:
                bent = self._kink.bend(slopes, change) if self._has_kink else of_square * change
            yield loss.score_slopes(bent * self._factors, labels, settings)

    def tighten(self, scores: Matrix, factor: float) -> None:
        self._kink.tighten(self._kink_inputs(self._violations(scores)), factor)

    def _violations(self, scores: Matrix) -> Matrix:
        violations = loss.violations(scores, self._labels, self._settings)
        if self._takes_worst:  # the true class stands for the 0 in max(0, ·)
            violations[loss.true_cells(self._labels)] = 0
        return violations

    def _kink_inputs(self, violations: Matrix) -> Matrix:
        if not self._takes_worst:
            return violations
        terms = violations if self._has_kink else loss.hinge(violations, self._settings)
        return self._costs * terms


class SmoothPenalty:
    """λR(W) in terms of V = W·unit, the weights on the scaled features."""

    def __init__(self, unit: Vector, settings: Settings) -> None:
        self._unit, self._settings = unit[:, None], settings
        self._kink = Corner(settings.delta, lowest=-1)
        self._l2_curvatures = 2 * settings.reg / self._unit**2

    def at(self, scaled: Matrix) -> Smoothed:
        if self._settings.penalty == "l2":
            slopes = self._l2_curvatures * scaled
            return Smoothed(float(np.vdot(slopes, scaled)) / 2, slopes)
        parts, slopes = self._kink.at(scaled)
        strengths = self._settings.reg / self._unit
        return Smoothed(float((strengths * parts).sum()), strengths * slopes)

    def curvatures(self, scaled: Matrix) -> Matrix:
        if self._settings.penalty == "l2":
            return np.broadcast_to(self._l2_curvatures, scaled.shape)
        return self._kink.bend(self._kink.at(scaled)[1], self._settings.reg / self._unit)

    def tighten(self, scaled: Matrix, factor: float) -> None:
        self._kink.tighten(scaled, factor)


MOST_TRIALS = 60


class Point(NamedTuple):
    parameters: Matrix
    """(features + 1) × classes: the weights on the scaled features, then the bias."""
    scores: Matrix
    value: float
    by_score: Matrix
    by_weight: Matrix


class Objective(NamedTuple):
    features: Features | SparseFeatures
    data: SmoothDataLoss
    penalty: SmoothPenalty
    has_bias: bool

    def at(self, parameters: Matrix, scores: Matrix) -> Point:
        data, penalty = self.data.at(scores), self.penalty.at(parameters[:-1])
        return Point(parameters, scores, data.value + penalty.value, data.slopes, penalty.slopes)

    def gradient(self, point: Point) -> Matrix:
        for_weights = self.features.transposed_times(point.by_score) + point.by_weight
        return np.vstack([for_weights, point.by_score.sum(axis=0) * self.has_bias])

    def tighten(self, point: Point, factor: float) -> Point:
        self.data.tighten(point.scores, factor)
        self.penalty.tighten(point.parameters[:-1], factor)
        return self.at(point.parameters, point.scores)

    def search(self, start: Point, direction: Matrix, first_slope: float, flat: float) -> Point:
        """A line search, which stops where the slope has flattened to `flat` times the first.

        Scores are linear in the parameters, so the search touches the features only once.
        """
        if not first_slope < 0:
            return start
        change = self.features.times(direction[:-1]) + direction[-1]
        low, low_slope, high, high_slope = 0.0, first_slope, np.inf, 0.0
        length, lowest = 1.0, start
        for _ in range(MOST_TRIALS):
            point = self.at(start.parameters + length * direction, start.scores + length * change)
            slope = float(
                np.vdot(point.by_score, change) + np.vdot(point.by_weight, direction[:-1])
            )
            if flat * first_slope <= slope <= -0.1 * first_slope and point.value <= start.value:
                return point
            if slope < 0:
                low, low_slope, lowest = length, slope, point
            else:
                high, high_slope = length, slope
            if high == np.inf:
                length *= 3
            else:
                secant = low_slope / (low_slope - high_slope) if np.isfinite(high_slope) else 0
                length = low + (high - low) * min(max(secant, 0.1), 0.5)
        return lowest
