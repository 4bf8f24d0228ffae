"""The lessons' data: each case gives both the numbers and the arguments that reproduce them."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Matrix, Vector
from svmloss_cli.core.batch import Batch, batch_of
from svmloss_cli.core.evaluation.report import First, Report, Scorer
from svmloss_cli.core.problem import LinearModel, Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.messages import to_paste
from svmloss_cli.render.document import Block, Column, Commands, Paragraph, TableBlock, Text
from svmloss_cli.render.numbers import for_people, for_programs
from svmloss_cli.views.matrices import model_table, numbered_features

Step = list[Block]


def typed(values: Matrix | Vector) -> str:
    """The numbers as one argument on the command line."""
    return "; ".join(",".join(map(for_programs, row)) for row in np.atleast_2d(values).tolist())


class Case(NamedTuple):
    classes: Sequence[str]
    values: Matrix
    """Scores, or features if there is a model."""
    labels: Sequence[int]
    model: LinearModel | None = None

    def with_model(self, weights: Matrix, bias: Vector | None = None) -> "Case":
        values = np.zeros(len(weights)) if bias is None else bias
        return self._replace(model=LinearModel(weights, values, has_bias=bias is not None))

    def problem(self, **settings: Any) -> Problem:
        weights = self.model.weights if self.model else None
        binary = self.values.shape[1] == 1 and self.model is None
        return Problem(self.classes, Settings(**settings), binary, self.model, weights)

    def batch(self) -> Batch:
        batch = batch_of(self.values, self.labels)
        return self.model.apply(batch) if self.model else batch

    def report(self, **settings: Any) -> Report:
        return Scorer(self.problem(**settings), [self.batch()]).report(First(math.inf))

    def predictions(self) -> str:
        return ", ".join(self.classes[index] for index in self.report().examples.predicted)

    def words(self) -> list[str]:
        """The arguments that give this case."""
        labels = ",".join(self.classes[label] for label in self.labels)
        names = ["-y", labels, "--classes", ",".join(self.classes)]
        if self.model is None:
            return ["-s", typed(self.values), *names]
        bias = ["--bias", typed(self.model.bias)] if self.model.bias.any() else []
        features, weights = typed(self.values), typed(self.model.weights)
        return ["--features", features, "--weights", weights, *bias, *names]

    def arguments(self) -> str:
        return to_paste(self.words())

    def tables(self) -> list[TableBlock]:
        """The examples with their scores or features, and the model if there is one."""
        if self.model:
            return [self.points_table(), self.weights_table("W")]
        if self.problem().binary:
            return [self._examples("label t", ["score s"])]
        return [self._examples("true class", self.classes)]

    def weights_table(self, title: str) -> TableBlock:
        assert self.model
        return model_table(title, self.model, self.classes)

    def points_table(self) -> TableBlock:
        return self._examples("true class", numbered_features(self.values.shape[1]))

    def _examples(self, label_title: str, titles: Sequence[str]) -> TableBlock:
        pairs = enumerate(zip(self.labels, self.values.tolist(), strict=True), 1)
        rows = [(str(number), self.classes[label], *values) for number, (label, values) in pairs]
        return table(("example", label_title, *titles), rows)


ANIMALS = ("cat", "car", "frog")
LECTURE = Case(ANIMALS, np.array([[3.2, 5.1, -1.7], [1.3, 4.9, 2.0], [2.2, 2.5, -3.1]]), [0, 1, 2])

# Three points in the plane; a W that meets every margin on them, and one that does not.
POINTS = Case(ANIMALS, np.array([[2.0, 0.0], [0.0, 2.0], [-1.0, -1.0]]), [0, 1, 2])
GOOD_WEIGHTS = np.array([[1.0, 0.0], [0.0, 1.0], [-0.5, -0.5]])
POOR_WEIGHTS = np.array([[0.5, 1.0], [0.25, 0.5], [-0.5, 0.0]])


def table(titles: Sequence[str], rows: Sequence[Sequence[Text | float]]) -> TableBlock:
    """A table of texts and numbers. A column is numeric if its first cell is a number."""
    columns = [
        Column(title, numeric=isinstance(cell, int | float))
        for title, cell in zip(titles, rows[0], strict=True)
    ]
    cells = [[for_people(c) if isinstance(c, int | float) else c for c in row] for row in rows]
    return TableBlock(columns, cells)


def ask(question: str) -> Paragraph:
    """A question. It should end its step, so that `--pause` waits before the answer."""
    return Paragraph(question, "strong")


def try_it(*arguments: str) -> Step:
    """A lesson's last step: commands that give its numbers."""
    return [Paragraph("Try it:", "strong"), Commands([f"svmloss {text}" for text in arguments])]
