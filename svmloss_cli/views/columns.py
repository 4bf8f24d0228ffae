"""The columns that are written for each example, in any format."""

from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.batch import Scored
from svmloss_cli.core.categories import Coded
from svmloss_cli.core.evaluation.columns import COMPUTED, column_names, computed
from svmloss_cli.core.problem import Problem
from svmloss_cli.render.document import Column
from svmloss_cli.render.numbers import for_people
from svmloss_cli.render.rows import DataColumn


def example_columns(
    problem: Problem, scored: Scored, show: Sequence[str], has_labels: bool = True
) -> list[DataColumn]:
    """The id and the standard columns, and then what --show names."""
    batch, standard = scored.batch, column_names(is_standard=True, has_labels=has_labels)
    return [
        DataColumn("id", batch.positions if batch.ids is None else batch.ids),
        *(_computed_column(problem, scored, name) for name in standard),
        *shown_columns(problem, scored, show, has_labels),
    ]


def shown_columns(
    problem: Problem, scored: Scored, show: Sequence[str], has_labels: bool = True
) -> list[DataColumn]:
    """What --show names. An input column gets another name if a standard one has its own."""
    taken = ["id", *column_names(is_standard=True, has_labels=has_labels)]
    return [
        _computed_column(problem, scored, name)
        if name in column_names(is_standard=False, has_labels=has_labels)
        else DataColumn(f"input_{name}" if name in taken else name, scored.batch.carried[name])
        for name in show
    ]


def _computed_column(problem: Problem, scored: Scored, name: str) -> DataColumn:
    values, holds = computed(name, scored), COMPUTED[name].holds
    if holds == "classes":
        return DataColumn(name, Coded(values, problem.classes))
    if holds == "numbers":
        return DataColumn(name, values)
    prefix = "" if {"id", *COMPUTED}.isdisjoint(problem.score_names) else "score_"
    return DataColumn(name, values, [prefix + title for title in problem.score_names])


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
