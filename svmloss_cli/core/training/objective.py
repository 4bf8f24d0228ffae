"""The smoothed loss as a function of the parameters, and a search along a line of them."""

from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.training.features import Features
from svmloss_cli.core.training.smoothing import SmoothDataLoss, SmoothPenalty
from svmloss_cli.core.training.sparse import SparseFeatures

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
