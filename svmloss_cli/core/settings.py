"""Everything but the data that decides the loss.

A loss option is declared here and nowhere else. Its flag, its JSON key, its words in the summary
and its place in the model file follow from `LOSS_OPTIONS`.
"""

from collections.abc import Mapping
from enum import Enum, IntEnum
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Matrix, Vector


class ValueKind(Enum):
    """The kind of value. It decides how the option is typed, checked, written and stored."""

    NUMBER = "a number"
    AMOUNT = "a number that is not negative"
    SWITCH = "on or off"
    CHOICE = "one of some words"
    PER_CLASS = "an amount for each class"
    PER_PAIR = "an amount for each true class and rival"
    COLUMN = "a column of the input"


class Layer(IntEnum):
    """The layers of the formula, from the inside out. The summary names them in this order."""

    TERM, LIBRARY, FACTORS, TOTAL = range(4)


class LossOption(NamedTuple):
    key: str
    """In JSON and in the model file. With hyphens, it is the flag."""
    kind: ValueKind
    layer: Layer
    summary: str
    """Its words in the summary, where `{key}` stands for an option's value."""
    help: str
    metavar: str | None = None
    choices: Mapping[str, str] = {}
    """Each word that it takes, and how the summary writes it."""
    other_flags: tuple[str, ...] = ()
    always_told: bool = False
    """Whether the summary names it at its default too."""
    replaces: str | None = None
    """The key of another option that sets the same thing, so that only one may be given."""
    first_format: int = 1
    """The first version of the model file that has it. A new option needs a new version."""

    @property
    def flag(self) -> str:
        return "--" + self.key.replace("_", "-")


# fmt: off
class Settings(NamedTuple):
    delta: Annotated[float, LossOption(
        "margin", ValueKind.NUMBER, Layer.TERM, "margin {margin}",
        help="1 by default.", metavar="Δ", other_flags=("--delta",), always_told=True,
    )] = 1.0
    squared: Annotated[bool, LossOption(
        "squared", ValueKind.SWITCH, Layer.TERM, "squared",
        help="Square each hinge.",
    )] = False
    formulation: Annotated[Literal["all-rivals", "worst-rival", "one-vs-all"], LossOption(
        "formulation", ValueKind.CHOICE, Layer.TERM, "{formulation}",
        help="all-rivals (the default), worst-rival or one-vs-all.", metavar="NAME",
        choices={name: name for name in ("all-rivals", "worst-rival", "one-vs-all")},
        always_told=True,
    )] = "all-rivals"
    reduction: Annotated[Literal["mean", "sum"], LossOption(
        "reduction", ValueKind.CHOICE, Layer.TOTAL, "{reduction}",
        help="How to combine the examples; mean by default.", metavar="mean|sum",
        choices={"mean": "averaged", "sum": "summed"},
    )] = "mean"
    reg: Annotated[float, LossOption(
        "reg", ValueKind.AMOUNT, Layer.TOTAL, "{penalty} penalty with λ = {reg}",
        help="Add λR(W).", metavar="λ", other_flags=("--lambda",),
    )] = 0.0
    penalty: Annotated[Literal["l2", "l1"], LossOption(
        "penalty", ValueKind.CHOICE, Layer.TOTAL, "",  # it is named with λ
        help="R(W): ΣW² (the default) or Σ|W|.", metavar="l2|l1", choices={"l2": "L2", "l1": "L1"},
    )] = "l2"
    class_costs: Annotated[Vector | None, LossOption(
        "class_costs", ValueKind.PER_CLASS, Layer.FACTORS, "class costs {class_costs}",
        help="A cost for each rival (wrong) class: 1,2,3 or frog=3.", metavar="COSTS",
        replaces="cost_matrix",
    )] = None
    cost_matrix: Annotated[Matrix | None, LossOption(
        "cost_matrix", ValueKind.PER_PAIR, Layer.FACTORS, "cost matrix {cost_matrix}",
        help="A row for each true class, a column for each rival.", metavar="C",
        replaces="class_costs",
    )] = None
    class_weights: Annotated[Vector | None, LossOption(
        "class_weights", ValueKind.PER_CLASS, Layer.FACTORS, "class weights {class_weights}",
        help="A weight for each true class: 1,2,3, frog=3 or, in train, balanced.",
        metavar="WEIGHTS",
    )] = None
    sample_weight_column: Annotated[str | None, LossOption(
        "sample_weight_column", ValueKind.COLUMN, Layer.FACTORS, "sample weights",
        help="Weights of the examples in the mean.", metavar="COLUMN",
    )] = None

    slack_cost: float | None = None
    """The C of ½‖W‖² + C Σ L_i. It comes with `TEXTBOOK`, and no model file holds it."""

    # No option sets these: they are how libraries depart from the formula.
    convention: str = "classroom"
    divisor: int = 1
    floor_rivals: bool = False
    divides_by_count: bool = False
    """Whether the mean divides by N even where there are sample weights."""

    @property
    def has_costs(self) -> bool:
        return self.class_costs is not None or self.cost_matrix is not None

    def plain(self, name: str) -> Any:
        """An option's value, with lists in place of arrays."""
        value = getattr(self, name)
        return value.tolist() if isinstance(value, np.ndarray) else value

    def changed(self) -> list[str]:
        """The options that are not at their defaults."""
        return [name for name in LOSS_OPTIONS if self.plain(name) != self._field_defaults[name]]

    def by_key(self) -> dict[str, object]:
        """Every option, as JSON has it."""
        return {option.key: self.plain(name) for name, option in LOSS_OPTIONS.items()}
# fmt: on


LOSS_OPTIONS: dict[str, LossOption] = {
    name: annotation.__metadata__[0]
    for name, annotation in Settings.__annotations__.items()
    if hasattr(annotation, "__metadata__")
}
"""By their names in `Settings`."""

TEXTBOOK = {"reduction": "sum", "reg": 0.5, "penalty": "l2"}
"""The options that give ½‖W‖² + Σ L_i."""
