"""The types of array in use, and guards against float noise and overflow."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from svmloss_cli.errors import UserError

# `numpy.typing` has a shorter way to say this, but is slow to import.
Matrix: TypeAlias = np.ndarray[Any, np.dtype[np.floating[Any]]]
Vector: TypeAlias = Matrix
Indexes: TypeAlias = np.ndarray[Any, np.dtype[np.integer[Any]]]
AnyArray: TypeAlias = np.ndarray[Any, np.dtype[Any]]

Numbers = TypeVar("Numbers", float, Matrix)

ROUNDING = 4 * 2.0**-52  # a few units in the last place, relative
_POWERS = np.array([float(10**n) for n in range(23)])  # those that a float holds exactly
_DECADES = np.array([float(f"1e{n}") for n in range(-8, 14)])


def denoise(values: Matrix, magnitudes: Matrix) -> Matrix:
    """The values without float noise. Each is a sum of numbers of about its magnitude.

    A value moves to the nearest decimal of 14 digits, but only if float rounding explains the
    distance: 1.3 - 2.3 + 1 becomes 0, and a true 1.5e-09 stays.
    """
    power = _POWERS[22 - np.searchsorted(_DECADES, magnitudes, "right")]
    decimal = np.rint(values * power) / power
    return np.where(np.abs(decimal - values) <= ROUNDING * magnitudes, decimal, values)


def finite(values: Numbers, what: str = "the loss") -> Numbers:
    """The values, or an error that says what overflowed."""
    if not (math.isfinite(values) if isinstance(values, float) else np.isfinite(values).all()):
        raise UserError(f"{what} is too large for a float (over 1.8e308). Scale the input down.")
    return values


class NamedMatrix(NamedTuple):
    """A matrix, with the names of its rows and columns if it has any."""

    source: str
    values: Matrix
    rows: Sequence[str] | None = None
    columns: Sequence[str] | None = None
    bias: Vector | None = None
    """A bias that the file stores apart from the matrix."""

    @property
    def size(self) -> str:
        return " × ".join(map(str, self.values.shape))

    def transposed(self) -> "NamedMatrix":
        return self._replace(values=self.values.T, rows=self.columns, columns=self.rows)
