"""The gradient compared with differences of the loss."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import ROUNDING, Matrix, finite
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.gradient import Gradient
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import loss_sum

STEP = 1e-5
RELATIVE_ERROR = 1e-6
MOST_PROBES = 200


class Probe(NamedTuple):
    """One coordinate: its analytic slope, and the slopes of the loss just left and right of it."""

    parameter: str
    row: int
    column: int
    analytic: float
    left: float
    right: float
    noise: float

    @property
    def central(self) -> float:
        return (self.left + self.right) / 2

    @property
    def error(self) -> float:
        return abs(self.analytic - self.central)

    @property
    def slack(self) -> float:
        return self.noise + RELATIVE_ERROR * max(abs(self.left), abs(self.right))

    @property
    def ok(self) -> bool:
        """L is convex, so even at a kink a true slope lies between the one-sided ones."""
        return self.left - self.slack <= self.analytic <= self.right + self.slack

    @property
    def at_kink(self) -> bool:
        return self.ok and self.error > self.slack


class NumericCheck(NamedTuple):
    probes: Sequence[Probe]
    coordinates: int

    @property
    def ok(self) -> bool:
        return all(probe.ok for probe in self.probes)


def numeric_check(problem: Problem, batch: Batch, found: Gradient) -> NumericCheck:
    """Probes a sample of the scores, or of W and b if there is a model."""
    if found.linear is None:
        return NumericCheck(list(_score_probes(problem, batch, found)), found.d_scores.size)
    size = found.linear.d_weights.size + found.linear.d_bias.size
    return NumericCheck(list(_model_probes(problem, batch, found)), size)


def _sample(shape: tuple[int, ...]) -> list[list[int]]:
    size = int(np.prod(shape))
    chosen = np.random.default_rng(0).choice(size, min(size, MOST_PROBES), replace=False)
    return [
        [*map(int, cell)] for cell in zip(*np.unravel_index(np.sort(chosen), shape), strict=True)
    ]


def _slopes(
    moved: Callable[[float], float], step: float, reach: float
) -> tuple[float, float, float]:
    """Left slope, right slope, and how far rounding can move them.

    `reach` is the size of the numbers whose last places can get into the loss.
    """
    below, here, above = (finite(moved(change)) for change in (-step, 0.0, step))
    noise = 8 * ROUNDING * (max(abs(below), abs(above)) + reach) / step
    return (here - below) / step, (above - here) / step, noise


def _score_probes(problem: Problem, batch: Batch, found: Gradient) -> Iterator[Probe]:
    def moved(example: Batch, column: int, change: float) -> float:
        scores = example.values.copy()
        scores[0, column] += change
        return loss_sum(example.with_values(scores), problem.settings).loss / found.denominator

    for row, column in _sample(found.d_scores.shape):
        example = batch.take(np.array([row]))  # no other example's loss moves
        size = float(np.abs(example.values[np.isfinite(example.values)]).max())
        reach = size * float(np.abs(found.d_scores[row]).sum())
        slopes = _slopes(partial(moved, example, column), STEP * max(1, 1e-4 * size), reach)
        yield Probe("s", row, column, float(found.d_scores[row, column]), *slopes)


def _model_probes(problem: Problem, batch: Batch, found: Gradient) -> Iterator[Probe]:
    model, settings, features = problem.model, problem.settings, batch.features
    assert model and found.linear and features is not None
    size = float(np.abs(batch.values).max())
    reach = size * float(np.abs(found.d_scores).sum())

    def moved(row: int, x: Matrix, weight: float | None, change: float) -> float:
        scores = batch.values.copy()
        scores[:, row] += change * x
        data_loss = loss_sum(batch.with_values(scores), settings).data_loss(settings)
        return data_loss + loss.penalty(
            None if weight is None else np.array([weight + change]), settings
        )

    def slopes(row: int, x: Matrix, weight: float | None) -> tuple[float, float, float]:
        step = STEP * max(1, 1e-4 * size) / max(1, float(np.abs(x).max()))
        return _slopes(partial(moved, row, x, weight), step, reach)

    for row, column in _sample(model.weights.shape):
        analytic, weight = found.linear.d_weights[row, column], model.weights[row, column]
        x = model.input_column(features, column)
        yield Probe("W", row, column, float(analytic), *slopes(row, x, float(weight)))
    for [row] in _sample(model.bias.shape):
        ones = np.ones(len(batch))
        yield Probe("b", row, 0, float(found.linear.d_bias[row]), *slopes(row, ones, None))
