"""The training loop: descend on a smoothed loss, and tighten it whenever progress stalls."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Matrix, as_dense, as_sparse, finite, is_best_sparse
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.encoding import Encoding
from svmloss_cli.core.problem import LinearModel, Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.totals import Sum
from svmloss_cli.core.training.features import Coordinates, moments, sparse_moments
from svmloss_cli.core.training.objective import Objective, Point, SmoothDataLoss, SmoothPenalty
from svmloss_cli.core.training.optimisers import Lbfgs, Newton, newton_for
from svmloss_cli.messages import UserError

NEGLIGIBLE = 1e-12  # of the initial loss
POLISHING_STEPS = 60


class Plan(NamedTuple):
    max_iter: int = 10_000
    seed: int = 0
    no_bias: bool = False
    no_standardize: bool = False


class TrainingSet:
    """The examples, with what is worked out once however many models are trained on them."""

    def __init__(
        self,
        batches: Sequence[Batch],
        feature_names: Sequence[str] | None = None,
        encoding: Encoding | None = None,
    ) -> None:
        """The batches hold features. If an encoding made them, the model is to repeat it."""
        self.batches, self.feature_names, self.encoding = batches, feature_names, encoding
        parts = [batch.values for batch in batches]
        is_sparse = is_best_sparse(parts)
        self.parts = list(map(as_sparse if is_sparse else as_dense, parts))
        self.labels = np.concatenate([batch.labels for batch in batches])
        self.sample_weights = np.concatenate([batch.sample_weights_or_ones() for batch in batches])
        self.moments = sparse_moments(self.parts) if is_sparse else moments(self.parts)

    @property
    def width(self) -> int:
        return int(self.parts[0].shape[1])

    def denominator(self, settings: Settings) -> float:
        """What the sum of their losses is divided by."""
        return Sum(0, float(self.sample_weights.sum()), len(self.labels)).denominator(settings)


def _check_sizes(settings: Settings) -> None:
    """The trainer multiplies and squares these, which must neither overflow nor vanish."""
    for name, size in (("the margin", settings.delta), ("λ", settings.reg)):
        if size and not 1e-50 <= abs(size) <= 1e50:
            raise UserError(f"{name} is {size:g}, but training needs 0, or 1e-50 to 1e+50.")


class Trainer:
    def __init__(self, problem: Problem, examples: TrainingSet, plan: Plan) -> None:
        self.problem, self._plan, self.examples = problem, plan, examples
        settings, self._labels = problem.settings, examples.labels
        _check_sizes(settings)
        self._shares = examples.sample_weights / examples.denominator(settings)
        self._zeros = np.zeros((len(self._labels), len(problem.score_names)))

        self.history = [self._data_loss(self._zeros)]
        typical = self.history[0] / (len(problem.classes) - 1) / (settings.delta**2 or 1)
        self._coordinates = Coordinates(
            examples.parts,
            examples.moments,
            ridge=2 * settings.reg / (typical or 1),
            standardize=not plan.no_standardize,
            has_bias=not plan.no_bias,
            has_l2=settings.reg > 0 and settings.penalty == "l2",
        )
        self._best: Matrix = np.zeros((len(self._coordinates.unit) + 1, self._zeros.shape[1]))
        self.converged = False

    def steps(self) -> Iterator[None]:
        """Trains, pausing after each step. `history` and `model` follow the best point so far."""
        if not self.history[0]:
            self.converged = True
            return
        settings, classes = self.problem.settings, self._zeros.shape[1]
        softness = self._coordinates.softness
        data = SmoothDataLoss(self._labels, self._shares, classes, settings, softness)
        penalty = SmoothPenalty(self._coordinates.unit, settings)
        objective = Objective(self._coordinates.features, data, penalty, not self._plan.no_bias)
        has_l1 = settings.reg > 0 and settings.penalty == "l1"
        newton = newton_for(objective, classes, settings.delta, has_l1)
        method = newton or Lbfgs(objective, self._coordinates.ridge, self._plan.seed)

        point, settled, last_gap = objective.at(self._best, self._zeros), np.inf, np.inf
        descent = method.descend(point)
        while not self.converged and len(self.history) <= self._plan.max_iter:
            point, to_gain = next(descent)
            true = self._record(point, may_stretch=softness > 1)
            self.converged = true <= NEGLIGIBLE * self.history[0]
            gap, allowed = true - point.value, method.tolerance * true
            if to_gain <= max(gap, allowed):
                self.converged |= max(gap, abs(settled - point.value)) <= allowed
                # A narrow kink is hard to descend, so it narrows only if the gap is slow to close.
                is_closing = gap <= max(last_gap / 4, allowed)
                descent = method.descend(objective.tighten(point, 1 if is_closing else 0.5))
                settled, last_gap = point.value, gap
            if self.converged and self.problem.binary and isinstance(method, Newton):
                point = self._polished(objective, method, point)
            if self.converged:
                self._clear_the_margins(objective, point)
            yield

    def model(self) -> LinearModel:
        model = self._coordinates.model(self._best, self.examples.feature_names)
        return model._replace(encoding=self.examples.encoding)

    def _polished(self, objective: Objective, method: Newton, point: Point) -> Point:
        """Takes more steps, since a loss that is right to 6 digits gives only 3 digits of w."""
        best, lowest = point, self._true_loss(point)
        for _ in range(POLISHING_STEPS):
            point, to_gain = next(method.descend(point))
            if (true := self._true_loss(point)) <= lowest:
                best, lowest = point, true
            if to_gain <= 1e-14 * true:
                if true - point.value <= 1e-15 * true:
                    break
                point = objective.tighten(point, 0.5)
        if lowest <= self.history[-1]:
            self._best, self.history[-1] = best.parameters, lowest
        return best

    def _clear_the_margins(self, objective: Objective, point: Point) -> None:
        """Enlarges W and b a little, if that turns a data loss such as 1e-08 into 0."""
        if self.problem.binary and self._data_loss(point.scores) == 0:
            return
        for stretch in (1 + 1e-7, 1 + 1e-6, 1 + 1e-5, 2):
            if not self._data_loss(stretch * point.scores):
                larger = objective.at(stretch * point.parameters, stretch * point.scores)
                if (true := self._true_loss(larger)) <= 1.0001 * self.history[-1]:
                    self._best, self.history[-1] = larger.parameters, min(true, self.history[-1])
                return

    def _data_loss(self, scores: Matrix) -> float:
        losses = loss.example_losses(scores, self._labels, self.problem.settings)
        return finite(float(losses @ self._shares))

    def _true_loss(self, point: Point) -> float:
        weights = self._coordinates.weights(point.parameters)
        return self._data_loss(point.scores) + loss.penalty(weights, self.problem.settings)

    def _record(self, point: Point, may_stretch: bool) -> float:
        """Keeps the point if it is the best so far, and returns its true loss."""
        true = self._true_loss(point)
        larger = self._meeting_the_margins(point) if may_stretch else None
        if larger and (of_larger := self._true_loss(larger)) < true:
            point, true = larger, of_larger
        if true < self.history[-1]:
            self._best = point.parameters
        self.history.append(min(true, self.history[-1]))
        return true

    def _meeting_the_margins(self, point: Point) -> Point | None:
        """The least multiple of W and b that has no data loss, if they separate the classes.

        Under a weak penalty, that costs far less than the margins that a wide kink just misses.
        """
        settings = self.problem.settings
        worst = float(loss.violations(point.scores, self._labels, settings).max())
        if not 0 < worst < settings.delta:
            return None
        stretch = (1 + 1e-5) * settings.delta / (settings.delta - worst)
        return point._replace(parameters=stretch * point.parameters, scores=stretch * point.scores)
