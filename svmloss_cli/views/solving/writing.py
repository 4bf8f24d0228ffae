"""Exact numbers and sums, as on a board: fractions while they are short, and then decimals."""

import math
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from svmloss_cli.core.solving.problem import Point
from svmloss_cli.render.numbers import as_typed, for_people
from svmloss_cli.views.arithmetic import EquationWriter, plus

# The most characters of a fraction: within a table or a sum, and as a result on its own.
SHORT, LONG = 9, 25
_LARGEST_ROOT = 10**6


def decimal(value: Fraction | float, precision: int | None) -> str:
    """The number as a decimal. A small one keeps four digits, since it may multiply a large one."""
    is_small = precision is None and 0 < abs(float(value)) < 0.1
    return f"{float(value):.4g}" if is_small else for_people(float(value), precision)


def is_short(value: Fraction, most: int = SHORT) -> bool:
    """Whether it is easy to read as a fraction."""
    return len(str(abs(value))) <= most


def as_given(value: Fraction) -> str:
    """A number of the input: a decimal, unless only a fraction is exact."""
    text = as_typed(float(value))
    return str(value) if Fraction(text) != value and is_short(value) else text


def square_root(value: Fraction) -> str | None:
    """The root in its simplest form, as in "2√5/5"; None if that is too long to help."""
    inside, outside = value.numerator * value.denominator, 1
    if inside > _LARGEST_ROOT:
        return None
    for factor in range(2, math.isqrt(inside) + 1):
        while inside % factor**2 == 0:
            inside, outside = inside // factor**2, outside * factor
    top, bottom = Fraction(outside, value.denominator).as_integer_ratio()
    root = str(top) if inside == 1 else f"{top if top > 1 else ''}√{inside}"
    return root if bottom == 1 else f"{root}/{bottom}"


def times(factor: str, name: str) -> str:
    """The product, as in "w_1", "-2w_1" or "2/5·w_1". Without a name, it is the factor alone."""
    if not name:
        return factor
    if factor in ("1", "-1"):
        return factor[:-1] + name
    is_plain = factor.lstrip("-").isdecimal() and re.fullmatch(r"[αwxXyz]_?\d*|\(.*", name)
    return f"{factor}{name}" if is_plain else f"{factor}·{name}"


def summed(terms: Iterable[str]) -> list[str]:
    """The pieces of a sum, with "- 2" for "+ -2"."""
    first, *rest = list(terms) or ["0"]
    return [first, *map(plus, rest)]


def vector(parts: Sequence[str]) -> str:
    """The parts as in "(1, 2)". One part alone has no brackets."""
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


class ExactWriter(EquationWriter):
    """Writes an equation in fractions. One that is too long is rounded, and the sign is ≈."""

    def exact(self, value: Fraction, most: int = SHORT) -> str:
        return str(value) if is_short(value, most) else self.decimal(value)

    def alike(self, values: Point) -> list[str]:
        """The values, all as fractions or, if one is too long, all as decimals."""
        return list(map(self.exact if all(map(is_short, values)) else self.decimal, values))

    def decimal(self, value: Fraction) -> str:
        text = decimal(value, self._precision)
        self._rounded |= Fraction(text) != value
        return text

    def given(self, value: Fraction) -> str:
        """A number made from the input: a decimal if that is short and exact, or a fraction."""
        text = as_given(value)
        return text if len(text) <= SHORT and Fraction(text) == value else self.exact(value)

    def point(self, point: Point) -> str:
        return vector(list(map(self.given, point)))

    def linear(self, terms: Iterable[tuple[Fraction, str]]) -> list[str]:
        """The pieces of a sum of given factors times names. A term that is 0 is left out."""
        return summed(times(self.given(factor), name) for factor, name in terms if factor)

    def answer(self, values: Point) -> None:
        """A number or a vector: a line of fractions, and a line of decimals if that differs."""
        if all(is_short(value, LONG) for value in values):
            self._vector_line([self.exact(value, LONG) for value in values])
        self._vector_line(list(map(self.decimal, values)))

    def _vector_line(self, parts: Sequence[str]) -> None:
        whole = vector(parts)
        self.line(*([whole] if len(parts) <= 3 else whole.split(" ")))
