"""A matrix with whatever names its rows and columns have."""

from collections.abc import Sequence
from typing import NamedTuple

from svmloss_cli.core.arrays import Matrix


class NamedMatrix(NamedTuple):
    source: str
    values: Matrix
    rows: Sequence[str] | None = None
    columns: Sequence[str] | None = None

    @property
    def size(self) -> str:
        return " × ".join(map(str, self.values.shape))

    def transposed(self) -> "NamedMatrix":
        return NamedMatrix(self.source, self.values.T, self.columns, self.rows)
