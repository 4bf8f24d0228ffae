"""What is computed from the training examples alone, before W: features, weights and λ."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes, Vector, finite
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.encoding import Encoding
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.training.trainer import TrainingSet


class Recipe(NamedTuple):
    problem: Problem
    feature_names: Sequence[str] | None = None
    encoding: Encoding | None = None
    """Which columns to encode. Its categories and means are fitted to each training set."""
    is_balanced: bool = False
    strengths: Sequence[float] = ()
    """The values of λ to try, in place of the problem's own."""
    cost: float | None = None
    """The C of ½‖w‖² + C·Σ hinge, in place of λ."""


def prepare(recipe: Recipe, batches: Sequence[Batch]) -> tuple[list[Problem], TrainingSet]:
    """A problem for each λ, and the examples as features."""
    encoding = recipe.encoding and recipe.encoding.fitted(batches)
    names = encoding.feature_names if encoding and encoding.categories else recipe.feature_names
    examples = TrainingSet(encoded(encoding, batches), names, encoding)
    problem, settings = recipe.problem, recipe.problem.settings
    if recipe.is_balanced:
        class_weights = balanced_weights(examples.labels, len(problem.classes))
        settings = settings._replace(class_weights=class_weights)
    strengths = recipe.strengths or [settings.reg]
    if recipe.cost is not None:
        strengths = [finite(1 / (2 * recipe.cost * examples.denominator(settings)), "1/C")]
    return [problem.under(settings._replace(reg=reg)) for reg in strengths], examples


def encoded(encoding: Encoding | None, batches: Sequence[Batch]) -> Sequence[Batch]:
    return batches if encoding is None else list(encoding.apply_to_all(batches))


def balanced_weights(labels: Indexes, classes: int) -> Vector:
    """N / (K·N_y), so that every class weighs the same in all. A class with no example gets 1."""
    counts = np.bincount(labels, minlength=classes)
    return np.divide(len(labels), classes * counts, out=np.ones(classes), where=counts > 0)
