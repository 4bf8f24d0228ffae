"""Arithmetic as on a board. The sign is = where lines are exactly equal, and ≈ after rounding."""

import math
from collections.abc import Iterable, Sequence

from svmloss_cli.core.settings import Settings
from svmloss_cli.render.document import Equation, EquationLine
from svmloss_cli.render.numbers import as_typed, for_people, is_short


class EquationWriter:
    """Writes the lines of one equation, and notices which of them hold a rounded number."""

    def __init__(self, precision: int | None) -> None:
        self._precision = precision
        self._lines: list[tuple[Sequence[str], bool]] = []
        self._rounded = False

    def result(self, value: float) -> str:
        """A computed number, whose last few digits are float noise and not rounding."""
        text = for_people(value, self._precision)
        noise = max(min(1e-12 * abs(value), 1e-10), 2 * math.ulp(value) if abs(value) < 1e9 else 0)
        self._rounded |= abs(float(text) - value) > noise
        return text

    def datum(self, value: float, in_full: bool = False) -> str:
        """A number from the input."""
        text = as_typed(value) if in_full else for_people(value, self._precision)
        self._rounded |= float(text) != value
        return text

    def setting(self, value: float) -> str:
        return self.datum(value, in_full=is_short(value))

    def vector(self, values: Iterable[float]) -> str:
        return "[" + ", ".join(map(self.result, values)) + "]"

    def line(self, *pieces: str) -> None:
        if self._lines and self._lines[-1][0] == pieces:
            self._rounded |= self._lines.pop()[1]
        self._lines.append((pieces, self._rounded))
        self._rounded = False

    def equation(self, symbol: str, subscript: str = "") -> Equation:
        lines, before = [], False
        for pieces, rounded in self._lines:
            lines.append(EquationLine("≈" if rounded or before else "=", pieces))
            before = rounded
        return Equation(symbol, subscript, lines)

    def one_line(self, symbol: str, subscript: str = "") -> Equation:
        """The same equation, with each line following the last as far as there is room."""
        first, *rest = self.equation(symbol, subscript).lines
        tail = [piece for sign, (start, *others) in rest for piece in (f"{sign} {start}", *others)]
        return Equation(symbol, subscript, [EquationLine(first.sign, [*first.pieces, *tail])])


def operand(number: str) -> str:
    """The number as it stands after an operator: in brackets if it is negative."""
    return f"({number})" if number.startswith("-") else number


def squared(number: str) -> str:
    return f"({number})²" if set(number) & set("-e/") else f"{number}²"


def plus(number: str) -> str:
    """The number as it is added: "+ 2" or "- 2"."""
    return f"- {number[1:]}" if number.startswith("-") else f"+ {number}"


def added(terms: Sequence[str]) -> list[str]:
    """The pieces of a sum."""
    return [terms[0], *(f"+ {operand(term) if ' ' not in term else term}" for term in terms[1:])]


def largest(terms: Sequence[str]) -> list[str]:
    """The pieces of max(…)."""
    if len(terms) == 1:
        return list(terms)
    return enclosed("max(", [*(f"{term}," for term in terms[:-1]), terms[-1]], ")")


def enclosed(before: str, pieces: Sequence[str], after: str) -> list[str]:
    """The pieces with text before the first and after the last."""
    found = [before + pieces[0], *pieces[1:]]
    return [*found[:-1], found[-1] + after]


def reduced(
    pieces: Sequence[str], settings: Settings, count: float, writer: EquationWriter
) -> list[str]:
    """The pieces of a sum over examples: times C, divided by their count, or as they are."""
    if settings.slack_cost:
        factor, is_one = f"{writer.setting(settings.slack_cost)} × ", len(pieces) == 1
        return enclosed(factor, [operand(pieces[0])] if is_one else grouped(pieces), "")
    if settings.reduction == "mean":
        return enclosed("", grouped(pieces), f" / {writer.result(count)}")
    return list(pieces)


def grouped(pieces: Sequence[str]) -> list[str]:
    """The pieces, in brackets if they are a sum, so that they can be multiplied or divided."""
    return enclosed("(", pieces, ")") if len(pieces) > 1 else list(pieces)
