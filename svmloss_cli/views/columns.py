"""The columns that are written for each example, in any format."""

from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.batch import Scored
from svmloss_cli.core.categories import Coded
from svmloss_cli.core.problem import Problem
from svmloss_cli.render.document import Column
from svmloss_cli.render.numbers import for_people
from svmloss_cli.render.rows import DataColumn

COMPUTED_COLUMNS = ("margin", "rival", "scores")
_TAKEN = ("id", "label", "predicted", "loss")


def example_columns(
    problem: Problem, scored: Scored, show: Sequence[str], has_labels: bool = True
) -> list[DataColumn]:
    """Id, label, predicted class and loss, and then what --show names."""
    batch, classes = scored.batch, problem.classes
    columns = [
        DataColumn("id", batch.positions if batch.ids is None else batch.ids),
        DataColumn("label", Coded(batch.labels, classes)),
        DataColumn("predicted", Coded(scored.predicted, classes)),
        DataColumn("loss", scored.losses),
    ]
    return columns[:: 1 if has_labels else 2] + [
        _shown(problem, scored, name, has_labels) for name in show
    ]


def _shown(problem: Problem, scored: Scored, name: str, has_labels: bool) -> DataColumn:
    if name == "scores":
        prefix = "" if {*_TAKEN, *COMPUTED_COLUMNS}.isdisjoint(problem.score_names) else "score_"
        return DataColumn(name, scored.batch.values, [prefix + n for n in problem.score_names])
    if name == "margin" and has_labels:
        return DataColumn(name, scored.margins)
    if name == "rival" and has_labels:
        return DataColumn(name, Coded(scored.all_rivals(), problem.classes))
    is_taken = name in _TAKEN[:: 1 if has_labels else 2]
    return DataColumn(f"input_{name}" if is_taken else name, scored.batch.carried[name])


def for_a_table(
    columns: Sequence[DataColumn], precision: int | None
) -> tuple[list[Column], list[list[str]]]:
    """The titles, and the cells of each."""
    titles, cells = [], []
    for name, values, parts in columns:
        if isinstance(values, np.ndarray) and values.dtype.kind == "f":
            titles += [Column(title, numeric=True) for title in parts or [name]]
            numbers = values.reshape(len(values), -1).T.tolist()
            cells += [[for_people(number, precision) for number in part] for part in numbers]
        else:
            titles.append(Column(name))
            cells.append(values.cells() if isinstance(values, Coded) else list(map(str, values)))
    return titles, cells
