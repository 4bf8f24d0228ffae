"""A trained model as homework asks for it: W and b for the features as given."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.linear import LinearModel
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.training.binary import bias_range
from svmloss_cli.core.training.trainer import TrainingSet

# These two are shares of Δ. They are needed because training leaves W's last digits inexact.
NO_EFFECT = 1e-7
ON_THE_MARGIN = 1e-3


class Solution(NamedTuple):
    model: LinearModel
    margin_width: float | None = None
    """2Δ/‖w‖ in a binary problem, unless w is 0."""
    support: Sequence[str] | None = None
    """In a binary problem, the ids of the examples that are on or inside the margin."""
    bias_range: tuple[float, float] | None = None
    """In a binary problem, if other values of b are as good."""


def solution_of(
    problem: Problem, trained: LinearModel, examples: TrainingSet, has_bias: bool
) -> Solution:
    """The model as it is shown. A weight that is too small to move any score becomes 0."""
    model, delta = trained.without_scaling(), problem.settings.delta
    mean, deviation = examples.moments
    effects = np.abs(model.weights) * np.hypot(mean, deviation)
    model = model._replace(
        weights=np.where(effects < NO_EFFECT * delta, 0, model.weights),
        bias=np.where(np.abs(model.bias) < NO_EFFECT * delta, 0, model.bias),
    )
    if not problem.binary:
        return Solution(model)
    support = []
    for batch in examples.batches:
        support += batch.take(support_rows(trained, problem.settings, batch)).all_ids()
    length = float(np.linalg.norm(model.weights))
    ends = bias_range(problem, model, examples) if has_bias else None
    return Solution(model, 2 * delta / length if length else None, support, ends)


def support_rows(model: LinearModel, settings: Settings, batch: Batch) -> Indexes:
    """The examples that are on or inside the margin of a binary model."""
    violations = loss.violations(model.scores(batch.values), batch.labels, settings)
    return np.flatnonzero(violations[:, 0] >= -ON_THE_MARGIN * abs(settings.delta))
