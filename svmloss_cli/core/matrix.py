"""A matrix with whatever names its rows and columns have."""

from collections.abc import Sequence
from typing import NamedTuple

from svmloss_cli.core.arrays import Matrix, Vector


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
