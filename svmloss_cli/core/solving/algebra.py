"""Linear algebra without rounding. It works on whole numbers where it can, which is far quicker."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import mul
from typing import TypeVar

Point = Sequence[Fraction]
Exact = TypeVar("Exact", int, Fraction)


def dot(left: Iterable[Exact], right: Iterable[Exact]) -> Exact:
    product: Exact = sum(map(mul, left, right))
    return product


def common_denominator(numbers: Iterable[Fraction]) -> int:
    return math.lcm(*(number.denominator for number in numbers))


def whole(numbers: Iterable[Fraction], denominator: int) -> list[int]:
    """The numbers times a common denominator of theirs."""
    return [number.numerator * (denominator // number.denominator) for number in numbers]


def solve_equations(equations: Sequence[Sequence[int]]) -> tuple[list[int], int]:
    """The one solution, as numerators and their denominator. A row ends with its right side.

    This is Bareiss's elimination, in which every division is exact.
    """
    rest, triangle, pivot = [list(row) for row in equations], [], 1
    while rest:
        top = rest.pop(next(index for index, row in enumerate(rest) if row[0]))
        rest = [
            [(top[0] * row[k] - row[0] * top[k]) // pivot for k in range(1, len(top))]
            for row in rest
        ]
        triangle.append(top)
        pivot = top[0]
    denominator = abs(pivot)
    numerators: list[int] = []
    for first, *others, right in reversed(triangle):
        numerators.insert(0, (right * denominator - dot(others, numerators)) // first)
    return numerators, denominator


def remainders(vectors: Sequence[Point], basis: Sequence[Point]) -> list[Point]:
    """What is left of each vector after elimination by the basis: 0 if it is in their span."""
    rows = [*basis, *vectors]
    for _ in basis:
        top, *rows = rows
        column = next(index for index, number in enumerate(top) if number)
        unit = [number / top[column] for number in top]
        rows = [[a - row[column] * b for a, b in zip(row, unit, strict=True)] for row in rows]
    return rows
