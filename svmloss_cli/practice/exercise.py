"""One problem: drawn again and again until a wrong answer to it can be diagnosed."""

from collections.abc import Mapping
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.gradient import gradient
from svmloss_cli.core.judging.diagnosis import with_slips
from svmloss_cli.core.judging.slips import Attempt, Slip
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import LOSS_OPTIONS
from svmloss_cli.lessons.cases import Case, typed
from svmloss_cli.practice.kinds import KINDS
from svmloss_cli.practice.seeds import Dice
from svmloss_cli.practice.slips import PRACTICE_SLIPS

# A slip this far from the answer is wrong also when rounded to one decimal, or to within 1%. No
# draw comes near these odd limits, so the last bit of a float never decides.
LEAST_GAP, LEAST_SHARE, BETWEEN_SLIPS = 0.1013, 0.021317, 0.0113
LARGEST_VIOLATION = 6.01


class Exercise(NamedTuple):
    kind: str
    seed: str
    case: Case
    settings: Mapping[str, Any]

    @property
    def problem(self) -> Problem:
        return self.case.problem(**self.settings)

    @property
    def asks_for_gradient(self) -> bool:
        return self.kind == "gradient"

    @property
    def slips(self) -> list[Slip]:
        return [slip for slip in PRACTICE_SLIPS if slip.name in KINDS[self.kind].slips]

    def answer(self) -> Any:
        """The loss, or the rows of the gradient."""
        found = gradient(self.problem, self.case.batch())
        return found.d_scores.tolist() if self.asks_for_gradient else found.loss

    def arguments(self) -> list[str]:
        """What follows `svmloss` to compute the answer."""
        words = ["grad" if self.asks_for_gradient else "loss", *self.case.words()]
        for name, value in self.settings.items():
            flag = LOSS_OPTIONS[name].flag
            words += [flag] if value is True else [flag, typed(np.atleast_1d(value))]
        return words


def exercise_for(kind: str, seed: str) -> Exercise:
    """The same for the same kind and seed."""
    dice = Dice(kind, seed)
    drawn = (Exercise(kind, seed, *KINDS[kind].draw(dice)) for _ in count())
    return next(found for found in drawn if _teaches(found) and _tells_slips_apart(found))


def _teaches(exercise: Exercise) -> bool:
    """It has met and violated margins, none met exactly, and an example with all violated."""
    problem, batch = exercise.problem, exercise.case.batch()
    violations = loss.violations(batch.values, batch.labels, problem.settings)
    if not problem.binary:
        violations = violations[loss.targets(batch.values, batch.labels) < 0].reshape(-1, 2)
    has_both = violations.min() < 0 and (violations > 0).all(axis=1).any()
    is_varied = len(set(exercise.case.labels)) == min(len(batch), len(problem.classes))
    is_short = violations.max() < LARGEST_VIOLATION
    return bool(has_both and violations.all() and is_varied and is_short)


def _tells_slips_apart(exercise: Exercise) -> bool:
    attempt = Attempt(exercise.problem, exercise.case.batch())
    right, seen = attempt.loss_sum().total(attempt.problem), list[float]()
    for found in (found for slip in exercise.slips for found in with_slips(attempt, 1, [slip])):
        is_near_right = abs(found.value - right) < max(LEAST_GAP, LEAST_SHARE * right)
        if is_near_right or any(abs(found.value - other) < BETWEEN_SLIPS for other in seen):
            return False
        seen.append(found.value)
    return True
