"""What a linear model looks like: its regions of the plane, its margin, or its rows as images."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes, Matrix, Vector
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import LinearModel
from svmloss_cli.core.settings import Settings

CIFAR_SHAPE = (3, 32, 32)
THINNEST = 1 / 25  # share of a picture's width that is still easy to see
FURTHEST_LINE = 10  # in widths of the points: to show one further off would leave them tiny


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
    names = model.feature_names or ("x1", "x2")
    return Regions(predicted, shortfall, (left, right, bottom, top), points, examples.labels, names)


class MarginPicture(NamedTuple):
    """A binary model of one or two features. With one, the points lie on the horizontal axis."""

    points: Matrix
    labels: Indexes
    support: list[int]
    """The rows that get a ring."""
    boundary: Vector
    """w1, w2 and b."""
    margin: float
    """The margin lines are where w·x + b is this, or minus this."""
    axis_names: Sequence[str]
    own_line: Vector | None = None
    """A user's own w1, w2 and b."""
    ring_means: str = "support vector"

    @property
    def margin_lines(self) -> list[Vector]:
        return [self.boundary - [0, 0, level] for level in (-self.margin, self.margin)]

    def with_own_line(self, model: LinearModel) -> "MarginPicture":
        return self._replace(own_line=_in_the_plane(model))

    def view(self, aspect: float) -> "View":
        """A frame for the points and part of each line, `aspect` times as wide as it is high."""
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        has_equal_axes = self._suits_equal_axes(high - low)
        units = np.full(2, max(high - low) or 1) if has_equal_axes else (high - low) / [aspect, 1]
        centre = (low + high) / 2
        for line in [*self.margin_lines, *([] if self.own_line is None else [self.own_line])]:
            normal, score = line[:2] * units, line[:2] @ centre + line[2]
            if abs(score) < FURTHEST_LINE * np.hypot(*normal):
                nearest = centre - score * normal / (normal @ normal) * units
                low, high = np.minimum(low, nearest), np.maximum(high, nearest)
        shape, centre = units * [aspect, 1], (low + high) / 2
        sizes = np.maximum(high - low, 1e-12 * abs(centre))  # so that the edges differ as floats
        reach = 0.62 * shape * max(1 / aspect, *(sizes / shape))  # with room at each edge
        (left, bottom), (right, top) = centre - reach, centre + reach
        return View(left, right, bottom, top, has_equal_axes)

    def _suits_equal_axes(self, spreads: Vector) -> bool:
        """False if equal axes would squeeze both the points and the margin into a thin strip."""
        thinnest = THINNEST * spreads.max()
        has_thin_margin = 2 * abs(self.margin) < thinnest * np.hypot(*self.boundary[:2])
        return not (has_thin_margin and 0 < spreads.min() < thinnest)


class View(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float
    has_equal_axes: bool


def margin_picture(
    model: LinearModel, examples: Batch, support: list[int], margin: float = 1
) -> MarginPicture:
    width = examples.values.shape[1]
    points = np.pad(examples.values.astype(np.float64), [(0, 0), (0, 2 - width)])
    names = model.feature_names or ("x1", "x2")[:width]
    return MarginPicture(points, examples.labels, support, _in_the_plane(model), margin, names)


def trained_margin(model: LinearModel, settings: Settings, examples: Batch) -> MarginPicture:
    """The picture of a trained binary model, with its support vectors."""
    from svmloss_cli.core.training.outcome import support_rows

    support = support_rows(model, settings, examples).tolist()
    return margin_picture(model, examples, support, settings.delta)


def _in_the_plane(model: LinearModel) -> Vector:
    model = model.without_scaling()
    weights = model.weights[0]
    return np.concatenate([weights, np.zeros(2 - len(weights)), model.bias])


def templates(model: LinearModel) -> Matrix:
    """Each row of W as a colour image in [0, 1]; shape (classes, 32, 32, 3)."""
    images = model.weights.reshape(-1, *CIFAR_SHAPE).transpose(0, 2, 3, 1)
    reach = np.quantile(np.abs(images), 0.995, axis=(1, 2, 3), keepdims=True)
    return np.asarray(np.clip(0.5 + images / np.where(reach > 0, 2 * reach, 1), 0, 1))
