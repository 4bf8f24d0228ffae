"""What every kind of problem can do. The sheets and the marking need nothing else."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple, Protocol

from svmloss_cli.core.arrays import Matrix, NamedMatrix
from svmloss_cli.core.solving.attempt import TypedNumber
from svmloss_cli.render.document import Block, Equation, Paragraph, TableBlock
from svmloss_cli.views.verdicts.finding import Finding


class Answer(Protocol):
    """A student's answer. Reading it as the wrong kind of value raises a `UserError`."""

    def number(self) -> Decimal: ...

    def matrix(self, right: NamedMatrix) -> Matrix: ...

    def line(self, feature_count: int) -> list[TypedNumber]: ...


class Mark(NamedTuple):
    finding: Finding
    """The verdict for the student, which never gives the right answer away."""
    matches: Sequence[Sequence[str]] = ()
    """The sets of slips that give a wrong answer."""
    is_likely: bool = False
    more_fields: Mapping[str, object] = {}
    """JSON keys that only this kind has."""
    advice: Sequence[tuple[str, str]] = ()
    """For each slip that matches, also if it is not likely for this student alone."""


class Exercise(Protocol):
    @property
    def answer_form(self) -> str:
        """What follows --answer in the command that is suggested."""

    def question(self) -> list[Paragraph | Equation | TableBlock]: ...

    def solution(self, precision: int | None) -> list[Block]:
        """The worked solution, which ends with the answer."""

    def answer(self) -> object:
        """The right answer, as a JSON value."""

    def arguments(self) -> list[str]:
        """What follows `svmloss` to compute the answer."""

    def mark(self, answer: Answer, decimals: int | None) -> Mark:
        """Reads the answer and judges it: to these decimals, if the problem asks for them."""


def allowance_for(decimals: int) -> float:
    """How far rounding to these decimals may move a value. A half may be rounded either way."""
    return 0.5 * 10.0**-decimals + 1e-12
