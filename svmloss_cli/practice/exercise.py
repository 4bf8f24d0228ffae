"""What every kind of problem can do. The sheets and the marking need nothing else."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple, Protocol

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.matrix import NamedMatrix
from svmloss_cli.core.solving.attempt import TypedNumber
from svmloss_cli.render.document import Block, Equation, Paragraph, Table
from svmloss_cli.views.verdicts.finding import Finding


class Answer(Protocol):
    """A student's text. Each way of reading it raises a `UserError` if it does not fit."""

    def is_empty(self) -> bool: ...

    def number(self) -> Decimal: ...

    def matrix(self, right: NamedMatrix) -> Matrix: ...

    def line(self, feature_count: int) -> list[TypedNumber]: ...


class Mark(NamedTuple):
    finding: Finding
    """It never gives the right answer away."""
    matches: Sequence[Sequence[str]] = ()
    """The sets of slips that give a wrong answer."""
    is_likely: bool = False
    more_fields: Mapping[str, object] = {}
    """JSON keys that only this kind has."""


class Exercise(Protocol):
    @property
    def answer_form(self) -> str:
        """What follows --answer in the command that is suggested."""

    def question(self) -> list[Paragraph | Equation | Table]: ...

    def solution(self, precision: int | None) -> list[Block]:
        """It ends with the answer."""

    def answer(self) -> object:
        """As JSON has it."""

    def arguments(self) -> list[str]:
        """What follows `svmloss` to compute the answer."""

    def mark(self, answer: Answer, decimals: int | None) -> Mark:
        """Reads the answer and judges it: to these decimals, if the problem asks for them."""


def allowance_for(decimals: int) -> float:
    """Half a unit of that place. A value exactly halfway may be rounded either way."""
    return 0.5 * 10.0**-decimals + 1e-12
