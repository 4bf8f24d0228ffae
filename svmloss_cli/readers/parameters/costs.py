"""Costs and weights by class."""

import numpy as np

from svmloss_cli.core.arrays import Matrix, NamedMatrix, Vector
from svmloss_cli.core.settings import LossOption
from svmloss_cli.messages import UserError, counted, listing, located, quote
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.labels.matching import class_index
from svmloss_cli.readers.layouts.typed import is_typed, typed_list, typed_number, typed_table
from svmloss_cli.readers.options import MATRIX, Task
from svmloss_cli.readers.parameters.matrices import in_class_order, matrix_of, read_matrix


def read_per_pair(option: LossOption, argument: str, classes: Classes, task: Task) -> Matrix:
    """A row for each true class and a column for each rival, in class order."""
    what = option.key.replace("_", " ")
    matrix = read_matrix(option.flag, argument, task, classes.count)
    if matrix.values.shape != (classes.count, classes.count):
        raise UserError(
            f"the {what} is {matrix.size}, but {counted(classes.count, 'class')} need "
            f"{classes.count} × {classes.count}: a row for each true class, and a column for "
            "each rival.",
            matrix.source,
        )
    _check_not_negative(matrix.values, matrix.source)
    rows = in_class_order(matrix._replace(rows=matrix.rows or matrix.columns), classes)
    transposed = NamedMatrix(matrix.source, rows.T, matrix.columns or matrix.rows)
    values = in_class_order(transposed, classes).T
    if values.diagonal().any():
        task.notes.note(f"the {what}'s diagonal is not used: a class is not its own rival.")
    return values


def read_per_class(flag: str, text: str, classes: Classes, task: Task) -> Vector:
    """`1,2,3` in class order, or `frog=3` with the other classes at 1."""
    if "=" not in text or (is_typed(text) and "(" in text):
        table = typed_table(flag, [text], task.side_file(MATRIX))
        values = matrix_of(table, task.notes).values.ravel()
        if len(values) != classes.count:
            raise UserError(
                f"{counted(len(values), 'number')} for {counted(classes.count, 'class')} "
                f"({listing(classes.names)}). Give one for each, or name some, as in "
                f"{classes.names[-1]}=3.",
                flag,
            )
    else:
        with located(flag):
            values = _by_name(typed_list(flag, text), classes, task.options.label_base)
    _check_not_negative(values, flag)
    return values


def _by_name(items: list[str], classes: Classes, base: int | None) -> Vector:
    given: dict[int, float] = {}
    for item in items[0].split() if len(items) == 1 and items[0].count("=") > 1 else items:
        name, has_equals, number = item.rpartition("=")
        if not has_equals:
            raise UserError(f"{quote(item)} is not of the form class=number.")
        if (index := class_index(name.strip(), classes, base)) in given:
            raise UserError(f"{quote(name)} is named twice.")
        given[index] = typed_number(number)
    values = np.ones(classes.count)
    values[list(given)] = list(given.values())
    return values


def _check_not_negative(values: Matrix, source: str) -> None:
    if (values < 0).any():
        raise UserError(f"{values.min():g} is negative; costs and weights cannot be.", source)
