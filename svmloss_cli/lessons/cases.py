"""The lessons' data: each case gives both the numbers and the arguments that reproduce them."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Matrix, Vector
from svmloss_cli.core.batch import Batch, batch_of
from svmloss_cli.core.evaluation.report import Report, report
from svmloss_cli.core.evaluation.selection import First
from svmloss_cli.core.linear import LinearModel
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.render.document import Block, Column, Commands, Paragraph, Table, Text
from svmloss_cli.render.numbers import for_people, for_programs

Step = list[Block]


def typed(values: Matrix | Vector) -> str:
    """The numbers as an argument on the command line."""
    rows = [",".join(map(for_programs, row)) for row in np.atleast_2d(values).tolist()]
    return rows[0] if len(rows) == 1 else '"{}"'.format("; ".join(rows))


class Case(NamedTuple):
    classes: Sequence[str]
    values: Matrix
    """Scores, or features if there is a model."""
    labels: Sequence[int]
    model: LinearModel | None = None

    def with_model(self, weights: Matrix, bias: Vector | None = None) -> "Case":
        bias = np.zeros(len(weights)) if bias is None else bias
        return self._replace(model=LinearModel(weights, bias))

    def problem(self, **settings: Any) -> Problem:
        weights = self.model.weights if self.model else None
        return Problem(self.classes, Settings(**settings), model=self.model, weights=weights)

    def batch(self) -> Batch:
        batch = batch_of(self.values, self.labels)
        return self.model.apply(batch) if self.model else batch

    def report(self, **settings: Any) -> Report:
        return report(self.problem(**settings), [self.batch()], First(math.inf))

    def predictions(self) -> str:
        return ", ".join(self.classes[index] for index in self.report().examples.predicted)

    def arguments(self) -> str:
        labels = ",".join(self.classes[label] for label in self.labels)
        names = f"-y {labels} --classes {','.join(self.classes)}"
        if self.model is None:
            return f"-s {typed(self.values)} {names}"
        bias = f" --bias {typed(self.model.bias)}" if self.model.bias.any() else ""
        return (
            f"--features {typed(self.values)} --weights {typed(self.model.weights)}{bias} {names}"
        )


ANIMALS = ("cat", "car", "frog")
LECTURE = Case(ANIMALS, np.array([[3.2, 5.1, -1.7], [1.3, 4.9, 2.0], [2.2, 2.5, -3.1]]), [0, 1, 2])

# Three points in the plane; a W that meets every margin on them, and one that does not.
POINTS = Case(ANIMALS, np.array([[2.0, 0.0], [0.0, 2.0], [-1.0, -1.0]]), [0, 1, 2])
GOOD_WEIGHTS = np.array([[1.0, 0.0], [0.0, 1.0], [-0.5, -0.5]])
POOR_WEIGHTS = np.array([[0.5, 1.0], [0.25, 0.5], [-0.5, 0.0]])


def table(titles: Sequence[str], rows: Sequence[Sequence[Text | float]]) -> Table:
    """A column is numeric where its first cell is a number."""
    columns = [
        Column(title, numeric=isinstance(cell, int | float))
        for title, cell in zip(titles, rows[0], strict=True)
    ]
    cells = [[for_people(c) if isinstance(c, int | float) else c for c in row] for row in rows]
    return Table(columns, cells)


def try_it(*arguments: str) -> Step:
    """A lesson's last step: commands that give its numbers."""
    return [Paragraph("Try it:", "strong"), Commands([f"svmloss {text}" for text in arguments])]
