"""How a loss option is described: its kind, its flag, its help and its summary."""

from collections.abc import Mapping
from enum import Enum, IntEnum
from typing import NamedTuple


class Kind(Enum):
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
    kind: Kind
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
