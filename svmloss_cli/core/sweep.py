"""The loss as one quantity varies, while all others stay fixed."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Matrix, Vector, denoise, finite
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.minimum import Minimum, minimum
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import Sum, add_up, loss_sum
from svmloss_cli.messages import UserError
from svmloss_cli.parallel import ordered_map

SCORES_AT_ONCE = 1 << 18


class Quantity(NamedTuple):
    name: str
    current: float
    start: float
    stop: float
    loss_at: Callable[[float], float]


class Sweep(NamedTuple):
    name: str
    xs: Vector
    losses: Vector
    current: float
    current_loss: float
    loss_at: Callable[[float], float]

    def lowest(self) -> Minimum:
        """The true minimum within the range, which may lie between two points."""
        return minimum(self.loss_at, self.xs, self.losses)


def sweep(quantity: Quantity, start: float | None, stop: float | None, points: int) -> Sweep:
    """The loss at evenly spaced values. An end that is None is chosen to suit the quantity."""
    width = quantity.stop - quantity.start
    if start is None:
        start = quantity.start if stop is None or stop > quantity.start else stop - width
    if stop is None:
        stop = quantity.stop if quantity.stop > start else start + width
    xs = finite(np.linspace(start, stop, points), "the range")
    xs = denoise(xs, np.full(points, max(abs(start), abs(stop)))) + 0.0
    xs[[0, -1]] = start, stop
    losses = np.array([quantity.loss_at(x) for x in xs.tolist()])
    current, loss_at = quantity.current, quantity.loss_at
    return Sweep(quantity.name, xs, losses, current, loss_at(current), loss_at)


def _part(batch: Batch, rows: slice | AnyArray) -> Batch:
    """These rows, without the ids and features, which the loss does not need."""
    weights = None if batch.sample_weights is None else batch.sample_weights[rows]
    return Batch(batch.values[rows], batch.labels[rows], batch.positions[rows], None, weights)


def _total(
    problem: Problem, batch: Batch, change: Callable[[Matrix], Matrix] = np.asarray
) -> float:
    """L for changed scores. Parts that fit the processor's cache are several times quicker."""

    def sum_from(start: int) -> Sum:
        part = _part(batch, slice(start, start + rows))
        return loss_sum(part.with_values(change(part.values)), problem.settings)

    rows = max(1, SCORES_AT_ONCE // batch.values.shape[1])
    return add_up(ordered_map(sum_from, range(0, len(batch), rows))).total(problem)


def delta(problem: Problem, batch: Batch) -> Quantity:
    """The margin Δ. Its default range passes most kinks of the loss."""
    settings = problem.settings
    kinks = -loss.violations(batch.values, batch.labels, settings._replace(delta=0.0))
    kinks = kinks[np.isfinite(kinks) & (kinks > 0)]
    far = float(np.quantile(kinks, 0.9)) if len(kinks) else 0.0
    stop = _round_up(max(2 * abs(settings.delta), 1.25 * far) or 1)

    def loss_at(x: float) -> float:
        return _total(problem.under(settings._replace(delta=x)), batch)

    return Quantity("margin Δ", settings.delta, min(0, 2 * settings.delta), stop, loss_at)


def scale(problem: Problem, batch: Batch) -> Quantity:
    """A factor on W and b, or on the scores."""
    has_masks = not np.isfinite(batch.values).all()

    def loss_at(x: float) -> float:
        def scaled(scores: Matrix) -> Matrix:
            return np.where(np.isfinite(scores), x * scores, scores) if has_masks else x * scores

        weights = None if problem.weights is None else x * problem.weights
        return _total(problem._replace(weights=weights), batch, scaled)

    name = "scale of the scores" if problem.weights is None else "scale of W and b"
    return Quantity(name, 1.0, 0.0, 2.0, loss_at)


def reg(problem: Problem, batch: Batch) -> Quantity:
    """The strength of the penalty, λ."""
    settings, sums = problem.settings, loss_sum(batch, problem.settings)

    def loss_at(x: float) -> float:
        return sums.total(problem.under(settings._replace(reg=x)))

    return Quantity("penalty strength λ", settings.reg, 0.0, 2 * settings.reg or 1.0, loss_at)


def one_score(problem: Problem, batch: Batch, row: int, column: int) -> Quantity:
    """One example's score for one class. Its default range holds every kink that it can cross."""
    scores, delta, label = batch.values[row], problem.settings.delta, batch.labels[row]
    if not loss.compares_rivals(batch.values, problem.settings):
        kinks = np.array([-delta, delta])
    else:
        kinks = np.delete(scores, label) + delta if column == label else scores[[label]] - delta
    if not np.isfinite(scores[column]):
        raise UserError("that score is masked (-inf), so it cannot move.", "--cell")
    marks = np.append(kinks[np.isfinite(kinks)], scores[column])
    room = max(abs(delta), 0.25 * float(np.ptp(marks))) or 1.0
    unit = 10 ** np.floor(np.log10(finite(room, "the range")))
    start, stop = np.floor((marks.min() - room) / unit), np.ceil((marks.max() + room) / unit)

    own, others = _part(batch, slice(row, row + 1)), _part(batch, np.arange(len(batch)) != row)
    unmoved = loss_sum(others, problem.settings)

    def loss_at(x: float) -> float:
        moved = own.values.copy()
        moved[0, column] = x
        return unmoved.plus(loss_sum(own.with_values(moved), problem.settings)).total(problem)

    of = "score" if problem.binary else f"{problem.classes[column]} score"
    name = f"{of} of example {batch.id_of(row)}"
    return Quantity(name, float(scores[column]), float(start * unit), float(stop * unit), loss_at)


def _round_up(value: float) -> float:
    unit = 10 ** np.floor(np.log10(finite(value, "the range")))
    return float(np.ceil(value / unit) * unit)
