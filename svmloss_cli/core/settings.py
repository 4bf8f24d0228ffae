"""Everything but the data that decides the loss."""

from typing import Literal, NamedTuple

from svmloss_cli.core.arrays import Matrix, Vector

Formulation = Literal["all-rivals", "worst-rival", "one-vs-all"]
Reduction = Literal["mean", "sum"]
Penalty = Literal["l2", "l1"]


class Settings(NamedTuple):
    margin: float = 1.0
    squared: bool = False
    formulation: Formulation = "all-rivals"
    reduction: Reduction = "mean"
    reg: float = 0.0
    penalty: Penalty = "l2"
    class_costs: Vector | None = None
    cost_matrix: Matrix | None = None
    class_weights: Vector | None = None

    # No option sets these: they are how libraries depart from the formula.
    convention: str = "classroom"
    divisor: int = 1
    floor_rivals: bool = False
    divides_by_count: bool = False
    """Whether the mean divides by N even where there are sample weights."""

    @property
    def has_costs(self) -> bool:
        return self.class_costs is not None or self.cost_matrix is not None
