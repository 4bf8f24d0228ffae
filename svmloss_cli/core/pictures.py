"""What a linear model looks like: its regions of the plane, or its rows as images."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes, Matrix
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.linear import LinearModel
from svmloss_cli.core.settings import Settings

CIFAR_SHAPE = (3, 32, 32)


class Regions(NamedTuple):
    predicted: Indexes
    """The class of each cell of a grid, top row first."""
    shortfall: Matrix
    """How far that class is from meeting all its margins there. It is 0 on a margin line."""
    extent: tuple[float, float, float, float]
    """Left, right, bottom, top."""
    points: Matrix
    labels: Indexes
    axis_names: Sequence[str]


def regions(
    model: LinearModel, settings: Settings, examples: Batch, columns: int, rows: int
) -> Regions:
    """The predicted class on a grid round the examples, which have two features."""
    points = examples.values.astype(np.float64)
    low, high = points.min(axis=0), points.max(axis=0)
    room = np.where(high > low, 0.1 * (high - low), np.maximum(np.abs(high), 1))
    (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
    xs = left + (np.arange(columns) + 0.5) / columns * (right - left)
    ys = top - (np.arange(rows) + 0.5) / rows * (top - bottom)
    cells = np.stack(np.meshgrid(xs, ys), axis=-1)
    if settings.formulation == "all-rivals":  # so that the true class has no violation of 0
        settings = settings._replace(formulation="worst-rival")
    predicted, shortfall = np.empty((rows, columns), np.intp), np.empty((rows, columns))
    for row, scores in enumerate(map(model.scores, cells)):
        predicted[row] = loss.predictions(scores)
        shortfall[row] = loss.violations(scores, predicted[row], settings).max(axis=1)
    names = model.feature_names or ("feature 1", "feature 2")
    return Regions(predicted, shortfall, (left, right, bottom, top), points, examples.labels, names)


def templates(model: LinearModel) -> Matrix:
    """Each row of W as a colour image in [0, 1]; shape (classes, 32, 32, 3)."""
    images = model.weights.reshape(-1, *CIFAR_SHAPE).transpose(0, 2, 3, 1)
    reach = np.quantile(np.abs(images), 0.995, axis=(1, 2, 3), keepdims=True)
    return np.asarray(np.clip(0.5 + images / np.where(reach > 0, 2 * reach, 1), 0, 1))
