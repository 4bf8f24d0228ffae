"""Whether a gradient is a subgradient: one of the many that are right where L has a kink.

Each term has a slope on either side of its kink, and any mix of the two is right. So is any mix of
rivals that are equally the worst. One mix must explain all cells at once, so it is not enough to
check each cell's range. Accelerated projected gradient descent looks for that mix. It ends with a
proof either way: a mix that fits, or a direction in which no mix reaches far enough.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.gradient import ROWS_AT_ONCE, Gradient, weighted
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.messages import UserError

GRACE = 0.01  # of a cell's allowance: the search nears a mix on the very edge, but never reaches it
MOST_ROUNDS, MOST_WORK = 100_000, 2e9  # the work is the rounds times the numbers in each
TIE = 1e-12  # terms that differ by this share differ by float noise


class _Sides(NamedTuple):
    """What each side of each term adds to the gradient; examples × scores × 2."""

    own: Matrix
    """To the term's own score."""
    true: Matrix
    """To the true class's score."""
    counts: AnyArray
    """Whether it can be in a mix. The shares along the last axis of this array add up to 1."""
    labels: Indexes

    @property
    def even(self) -> Matrix:
        return np.asarray(self.counts / self.counts.sum(axis=2, keepdims=True))

    def mixed(self, shares: Matrix) -> Matrix:
        """The gradient for the scores."""
        shares = shares.reshape(self.own.shape)
        found: Matrix = (shares * self.own).sum(axis=2)
        found[loss.true_cells(self.labels)] += (shares * self.true).sum(axis=(1, 2))
        return found

    def along(self, direction: Matrix) -> Matrix:
        """How far each side goes in this direction."""
        of_true = direction[loss.true_cells(self.labels)][:, None, None]
        found: Matrix = self.own * direction[:, :, None] + self.true * of_true
        return found.reshape(self.counts.shape)


def _sides(batch: Batch, settings: Settings, denominator: float) -> _Sides:
    scores, labels = batch.values, batch.labels
    violations, targets = loss.violations(scores, labels, settings), loss.targets(scores, labels)
    factors = loss.costs(scores, labels, settings) * loss.example_factors(labels, settings)[:, None]
    left = loss.hinge_slope(violations, settings)
    right = loss.hinge_slope(violations, settings, from_right=True)
    counts = np.ones((*scores.shape, 2), bool)
    if loss.takes_worst(scores, settings):  # the true class's term, which is 0, is the flat side
        terms, left = loss.terms(scores, labels, settings), right
        is_worst = terms >= (1 - TIE) * terms.max(axis=1, keepdims=True)
        counts = is_worst.repeat(2, axis=1)[:, None, :]
    slopes = np.dstack([weighted(side * factors, batch) / denominator for side in (left, right)])
    if not loss.compares_rivals(scores, settings):
        return _Sides(-targets[:, :, None] * slopes, 0 * slopes, counts, 0 * labels)
    slopes[loss.true_cells(labels)] = 0
    moves = np.dstack([scores > 0, scores >= 0]) if settings.floor_rivals else True
    return _Sides(slopes * moves, -slopes, counts, labels)


def _rows_at_a_kink(batch: Batch, settings: Settings, found: Gradient) -> Iterator[Indexes]:
    """The examples where an even mix of the sides is not our gradient."""
    for rows in np.array_split(np.arange(len(batch)), len(batch) // ROWS_AT_ONCE + 1):
        sides = _sides(batch.take(rows), settings, found.denominator)
        is_ours = np.isclose(sides.mixed(sides.even), found.d_scores[rows], rtol=1e-9, atol=0)
        yield rows[~is_ours.all(axis=1)]


class Kinks:
    """The examples whose gradient is not unique, and the weights at the kink of |W|."""

    def __init__(self, problem: Problem, batch: Batch, found: Gradient) -> None:
        self._problem, self._batch, self._found = problem, batch, found
        model, settings = problem.model, problem.settings
        self._rows = np.concatenate(list(_rows_at_a_kink(batch, settings, found)))
        self._room = np.zeros(found.d_data.shape)  # how far the penalty's slope may be from 0
        if model and settings.penalty == "l1":
            self._room[model.weights == 0] = settings.reg

    def __bool__(self) -> bool:
        return bool(len(self._rows) or self._room.any())

    def allow(self, change: Matrix, allowed: Matrix) -> bool:
        """Whether ours plus this change is a subgradient, if each cell may be off by `allowed`.

        The cells are those of the scores, of W, or of W with b as its last column.
        """
        rows, model, inputs = self._rows, self._problem.model, None
        for_bias = [(0, 0), (0, len(change.T) - len(self._room.T))]
        change, reach = change / allowed, 1 + np.pad(self._room, for_bias) / allowed
        if not len(rows):
            return bool((abs(change) <= reach).all())
        examples = self._batch.take(rows)
        if model and examples.features is not None:
            inputs = np.pad(model.inputs(examples.features), for_bias, constant_values=1)
        elif (abs(np.delete(change, rows, axis=0)) > 1).any():
            return False
        else:
            change, allowed, reach = change[rows], allowed[rows], reach[rows]
        sides = _sides(examples, self._problem.settings, self._found.denominator)
        chain = _Chain(sides, inputs, allowed)
        return _has_mix(chain, chain.cells(self._found.d_scores[rows]) + change, reach)


class _Chain(NamedTuple):
    """The chain rule from a mix to the gradient's cells, in units of their allowances, and back."""

    sides: _Sides
    inputs: Matrix | None
    units: Matrix

    def cells(self, d_scores: Matrix) -> Matrix:
        return (d_scores if self.inputs is None else d_scores.T @ self.inputs) / self.units

    def forward(self, shares: Matrix) -> Matrix:
        return self.cells(self.sides.mixed(shares))

    def back(self, cells: Matrix) -> Matrix:
        cells = cells / self.units
        return self.sides.along(cells if self.inputs is None else self.inputs @ cells.T)

    def safe_rates(self) -> Matrix:
        """For each mix, a step that cannot overshoot, by Gershgorin's bound on the curvature."""
        own, true, counts, _ = self.sides
        # A term with one slope is a constant, which adds no curvature.
        varies = (own[..., :1] != own[..., 1:]) | (counts.shape != own.shape)
        sizes = self._replace(
            sides=self.sides._replace(own=abs(own) * varies, true=abs(true) * varies),
            inputs=None if self.inputs is None else abs(self.inputs),
        )
        curvature = (sizes.back(sizes.forward(counts)) * counts).max(axis=2, keepdims=True)
        return np.asarray(1 / np.where(curvature > 0, curvature, np.inf))


def _has_mix(chain: _Chain, wanted: Matrix, reach: Matrix) -> bool:
    counts, rates = chain.sides.counts, chain.safe_rates()
    shares = ahead = chain.sides.even
    run = 0  # rounds since the momentum last pointed uphill
    for _ in range(min(MOST_ROUNDS, int(MOST_WORK / (counts.size + wanted.size)))):
        gap = wanted - chain.forward(ahead)
        miss = gap - gap.clip(-reach, reach)
        pull = chain.back(miss)
        furthest = np.where(counts, pull, -np.inf).max(axis=2, keepdims=True)
        if abs(miss).max() > GRACE / 2 and 2 * (ahead * (furthest - pull)).sum() < (miss**2).sum():
            return False
        new = _nearest_shares(np.where(counts, ahead + rates * (pull - furthest), -2))
        if (abs(wanted - chain.forward(new)) <= reach + GRACE).all():
            return True
        run = run + 1 if (pull * (new - shares)).sum() >= 0 else 0
        shares, ahead = new, new + run / (run + 3) * (new - shares)
    raise UserError(
        "the loss has too many kinks here to tell whether your gradient is one of the right ones. "
        "Check it with weights or scores that are a little different."
    )


def _nearest_shares(values: Matrix) -> Matrix:
    """The nearest numbers that are not negative and add up to 1 along the last axis."""
    sums = np.sort(values, axis=2)[..., ::-1].cumsum(axis=2)
    level = ((sums - 1) / np.arange(1, values.shape[2] + 1)).max(axis=2, keepdims=True)
    return np.asarray(np.maximum(values - level, 0))
