"""A user's own gradient, for `grad --against`."""

from svmloss_cli.core.arrays import AnyArray, Matrix
from svmloss_cli.core.matrix import NamedMatrix
from svmloss_cli.errors import UserError
from svmloss_cli.readers.columns.spellings import order_of
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.parameters.matrices import read_matrix, without_bias


def read_gradient(
    argument: str,
    right: NamedMatrix,
    reading: Reading,
    kept: AnyArray | None = None,
    flag: str = "--against",
) -> Matrix:
    """Its rows and columns are put in the order of the right one's, where they have its names.

    `kept` says which rows of the input are examples. A gradient may have rows for the others too.
    """
    written = read_matrix(flag, argument, reading, len(right.values))
    theirs = without_bias(written)
    if theirs.values.shape != written.values.shape:
        reading.notes.note(f"{written.source}: only the part for W is checked, not the bias.")
    if kept is not None and len(theirs.values) == len(kept) > len(right.values):
        if theirs.values[~kept].any():
            raise UserError("it is not 0 for the examples that are left out.", theirs.source)
        theirs = theirs._replace(values=theirs.values[kept], rows=None)
    return like_the_right_one(theirs, right)


def like_the_right_one(theirs: NamedMatrix, right: NamedMatrix) -> Matrix:
    """In the order of the right one's names. A size that cannot be its transpose is an error."""
    shape = right.values.shape
    if sorted(theirs.values.shape) != sorted(shape):
        raise UserError(
            f"yours is {theirs.size}, but {right.source} is {right.size}.", theirs.source
        )
    if 1 in shape:  # a vector has no way round
        theirs = theirs if theirs.values.shape == shape else theirs.transposed()
    values = theirs.values
    if theirs.rows and (order := order_of(theirs.rows, right.rows or ())) is not None:
        values = values[order]
    if theirs.columns and (order := order_of(theirs.columns, right.columns or ())) is not None:
        values = values[:, order]
    return values
