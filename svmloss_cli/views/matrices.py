"""Scores, W and their gradients as tables."""

import re
from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.arrays import Matrix, NamedMatrix, Vector
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import LinearModel, Problem
from svmloss_cli.render.document import Block, Column, Facts, Math, TableBlock, numeric_columns
from svmloss_cli.render.numbers import for_people

MOST_ROWS, MOST_COLUMNS = 20, 10


def numbered_features(count: int) -> list[str]:
    """What features without names are called: x1, x2…"""
    return [Math(f"x{number}") for number in range(1, count + 1)]


def as_symbol(feature: str) -> str:
    """A feature's name. One such as X_1 or x2 is math, with a subscript."""
    return Math(feature) if re.fullmatch(r"[xX]_?[0-9]+", feature) else feature


def feature_names(model: LinearModel) -> list[str]:
    """The model's names for its features or, if it has none, x1, x2…"""
    return list(map(as_symbol, model.feature_names or numbered_features(model.weights.shape[1])))


def weights_symbol(problem: Problem) -> str:
    """A binary problem has one vector w, where the others have a matrix W."""
    return "w" if problem.binary else "W"


def as_written(problem: Problem, batch: Batch, values: Matrix, title: str = "∂L/∂") -> NamedMatrix:
    """Values for the scores, for W, or for W and b, named and laid out as the user wrote W."""
    model = problem.model
    if model is None:
        return NamedMatrix(f"{title}s", values, batch.all_ids(), problem.score_names)
    rows = [""] if problem.binary else problem.classes
    classes = model.in_written_order(np.array(rows, dtype=object)).tolist()
    names = [*feature_names(model), "b"][: values.shape[1]]
    matrix = NamedMatrix(
        title + weights_symbol(problem), model.in_written_order(values), classes, names
    )
    return matrix.transposed() if model.features_by_classes else matrix


def matrix_table(matrix: NamedMatrix, precision: int | None) -> TableBlock:
    """The whole matrix, or its top left corner."""
    corner = matrix.values[:MOST_ROWS, :MOST_COLUMNS]
    titles = (matrix.columns or ())[:MOST_COLUMNS]
    rows = [
        [name, *(for_people(value, precision) for value in values)]
        for name, values in zip(matrix.rows or (), corner.tolist(), strict=False)
    ]
    is_cut = corner.shape != matrix.values.shape
    caption = [f"… a corner of {matrix.size}.", "-f csv or -f json gives it all."] if is_cut else []
    columns = [Column(matrix.source), *numeric_columns(*titles)]
    return TableBlock(columns, rows, *caption)


def model_table(
    title: str, model: LinearModel, classes: Sequence[str], precision: int | None = None
) -> TableBlock:
    """W, with b beside it if there is one."""
    values, names = model.weights, feature_names(model)
    if model.has_bias:
        values, names = np.column_stack([values, model.bias]), [*names, "b"]
    return matrix_table(NamedMatrix(title, values, classes, names), precision)


def bias_block(problem: Problem, title: str, values: Vector, precision: int | None) -> Block:
    """A value for each class or, in a binary problem, the one value."""
    if problem.binary:
        return Facts([(title, for_people(values[0], precision))])
    return matrix_table(NamedMatrix("class", values[:, None], problem.classes, [title]), precision)
