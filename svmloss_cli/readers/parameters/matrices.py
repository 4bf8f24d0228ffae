"""A small matrix, typed or in a file, with whatever names its rows and columns have."""

from contextlib import closing
from itertools import chain

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Matrix, NamedMatrix, Vector
from svmloss_cli.messages import Notes, UserError, listing, quote
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.spellings import Names, numbering, order_of
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.layouts.find import open_table
from svmloss_cli.readers.layouts.typed import is_typed, typed_table
from svmloss_cli.readers.options import MATRIX, Task
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table, Wanted, present


def bias_columns(matrix: NamedMatrix) -> list[int]:
    """The columns that are named as a bias."""
    return [c for c, name in enumerate(matrix.columns or ()) if names.role_key(name) in names.BIAS]


def split_bias(matrix: NamedMatrix) -> tuple[NamedMatrix, Vector | None]:
    """The matrix without its column named `bias` or `intercept`, and that column."""
    if not (found := bias_columns(matrix)):
        return matrix, matrix.bias
    if len(found) > 1:
        raise UserError("more than one row or column is named as the bias.", matrix.source)
    kept = [name for column, name in enumerate(matrix.columns or ()) if column != found[0]]
    rest = matrix._replace(
        values=np.delete(matrix.values, found, axis=1), columns=_unless_numbering(kept)
    )
    return rest, matrix.values[:, found[0]]


def without_bias(matrix: NamedMatrix) -> NamedMatrix:
    """The matrix without a row or column that is named as the bias."""
    return split_bias(split_bias(matrix)[0].transposed())[0].transposed()


def read_matrix(flag: str, argument: str, task: Task, rows: int | None = None) -> NamedMatrix:
    """The matrix given to a flag. `rows`, if known, shows whether a row 0, 1, 2… is a header."""
    side = task.side_file(MATRIX)
    side = side if rows is None else side._replace(numbered_header=False)
    if is_typed(argument):
        return matrix_of(typed_table(flag, [argument], side), side.notes)
    with closing(Source(argument)) as source:
        matrix = matrix_of(open_table(source, side), side.notes)
    first, *rest = matrix.values
    is_numbered = matrix.columns is None and np.array_equal(first, np.arange(len(first)))
    return matrix._replace(values=np.array(rest)) if is_numbered and len(rest) == rows else matrix


def matrix_of(table: Table, notes: Notes) -> NamedMatrix:
    """A table's numbers, with the names of its rows and columns."""
    named, columns = _names_and_numbers(table, notes)
    chunks = list(table.chunks(Wanted(columns, texts=present(named))))
    values = np.concatenate([chunk.numbers for chunk in chunks]).astype(np.float64)
    rows = [name for chunk in chunks for name in chain(*chunk.texts)] or table.classes
    if rows and names.is_total(rows[-1]):
        advice = "Remove it, or move it up if it is not a total."
        raise UserError(f"the row {quote(rows[-1])} looks like a total. {advice}", table.source)
    titles = _unless_numbering(list(map(table.name, columns)))
    return NamedMatrix(table.source, values, _unless_numbering(rows), titles, table.bias)


def _names_and_numbers(table: Table, notes: Notes) -> tuple[int | None, list[int]]:
    """The column that names the rows, and the columns of the matrix."""
    others = [column for column in table.columns if column not in table.list_columns]
    named = next((column for column in others if _names_rows(table, column)), None)
    if remarks := [c for c in others if c != named and table.names[c] and table.is_text(c)]:
        notes.note(f"{table.source}: skipped {listing(list(map(table.title, remarks)))}.")
    if not (columns := sorted(set(table.columns) - {named, *remarks})):
        raise UserError("there are no numbers in it.", table.source)
    for column in set(others).intersection(columns) if table.list_columns else ():
        if names.role_key(table.name(column)) not in names.BIAS:
            raise UserError("this is neither the matrix nor its bias.", table.place("", column))
    return named, columns


def _names_rows(table: Table, column: int) -> bool:
    name = table.names[column]
    if name is None:
        return column == 0 and table.is_text(column)
    is_role = names.role_key(name) in (*names.ID, "class", "label", "feature", "true")
    if column and not table.list_columns and name:
        return is_role and table.is_text(column)
    return table.is_text(column) or (is_role and not table.has_fractions(column))


def _unless_numbering(found: Names | None) -> Names | None:
    """The names, unless they are just the 0, 1, 2… that pandas writes."""
    return found if found and any(found) and list(found) != numbering(len(found)) else None


def in_class_order(matrix: NamedMatrix, classes: Classes) -> Matrix:
    """The values, with rows that are named for classes put in class order."""
    if matrix.rows is None:
        return matrix.values
    if (order := classes.find(matrix.rows)) is None:
        advice = "" if classes.spellings else " Name the classes with --classes."
        problem = f"its names ({listing(matrix.rows)}) are not the classes"
        raise UserError(f"{problem} ({listing(classes.names)}).{advice}", matrix.source)
    return matrix.values[order]


def read_gradient(
    argument: str,
    right: NamedMatrix,
    task: Task,
    kept: AnyArray | None = None,
    flag: str = "--against",
    with_bias: NamedMatrix | None = None,
) -> Matrix:
    """A user's gradient, in the order of the right one's rows and columns where it names them.

    `kept` says which rows of the input are examples. A gradient may have rows for the others too.
    `with_bias` is the right one with the entries for b, which the user's may have too.
    """
    written = read_matrix(flag, argument, task, len(right.values))
    if with_bias:
        is_row = len(with_bias.values) > len(right.values)
        turned = _bias_last(written.transposed() if is_row else written).transposed()
        whole = _bias_last(turned) if is_row else _bias_last(turned).transposed()
        has_bias = whole.values.size > min(right.values.size, without_bias(written).values.size)
        return like_the_right_one(whole, with_bias if has_bias else right)
    theirs = without_bias(written)
    if theirs.values.shape != written.values.shape:
        task.notes.note(f"{written.source}: only the part for W is checked, not the bias.")
    if kept is not None and len(theirs.values) == len(kept) > len(right.values):
        if theirs.values[~kept].any():
            raise UserError("it is not 0 for the examples that are left out.", theirs.source)
        theirs = theirs._replace(values=theirs.values[kept], rows=None)
    return like_the_right_one(theirs, right)


def _bias_last(matrix: NamedMatrix) -> NamedMatrix:
    """The matrix with its bias, if it has one, as a last column named b."""
    rest, bias = split_bias(matrix)
    if bias is None:
        return matrix
    if len(bias) != len(rest.values):
        raise UserError("its bias must have one number for each class.", matrix.source)
    columns = [*rest.columns, "b"] if rest.columns else None
    return NamedMatrix(rest.source, np.column_stack([rest.values, bias]), rest.rows, columns)


def like_the_right_one(theirs: NamedMatrix, right: NamedMatrix) -> Matrix:
    """The values in the order of the right one's names. A size that cannot fit is an error."""
    shape = right.values.shape
    if sorted(theirs.values.shape) != sorted(shape):
        problem = f"yours is {theirs.size}, but {right.source} is {right.size}."
        raise UserError(problem, theirs.source)
    if 1 in shape:  # a vector has no way round
        theirs = theirs if theirs.values.shape == shape else theirs.transposed()
    values = theirs.values
    if theirs.rows and (order := order_of(theirs.rows, right.rows or ())) is not None:
        values = values[order]
    if theirs.columns and (order := order_of(theirs.columns, right.columns or ())) is not None:
        values = values[:, order]
    return values
