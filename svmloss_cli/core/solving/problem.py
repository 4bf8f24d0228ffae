"""The problem of the widest margin, and the exact algebra that it is worked with."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple, TypeVar

import numpy as np

from svmloss_cli.core.problem import LinearModel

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


class Plane(NamedTuple):
    """w·x + b = 0: a line if there are two features, and a point if there is one."""

    weights: Point
    bias: Fraction

    @property
    def numbers(self) -> list[Fraction]:
        """w, then b."""
        return [*self.weights, self.bias]

    @property
    def squared_length(self) -> Fraction:
        return dot(self.weights, self.weights)

    @property
    def length(self) -> float:
        return math.hypot(*self.weights)

    @property
    def margin_width(self) -> float | None:
        """2/‖w‖, unless w is 0."""
        return 2 / self.length if self.length else None

    def distance(self, score: Fraction) -> float | None:
        """How far a point with this score is from the plane; None if w is 0."""
        return abs(score) / self.length if self.length else None

    def as_model(self, feature_names: Sequence[str] | None = None) -> LinearModel:
        weights, bias = np.array([self.weights], float), np.array([self.bias], float)
        return LinearModel(weights, bias, feature_names)


class MarginProblem(NamedTuple):
    points: Sequence[Point]
    signs: Sequence[int]
    """t: +1 or -1. Both occur."""
    cost: Fraction | None = None
    """C, which is above 0; None for the hard margin."""
    has_bias: bool = True

    @property
    def feature_count(self) -> int:
        return len(self.points[0])

    def signed_scores(self, plane: Plane) -> list[Fraction]:
        """t(w·x + b) for each example."""
        pairs = zip(self.signs, self.points, strict=True)
        return [sign * (dot(plane.weights, point) + plane.bias) for sign, point in pairs]

    def slacks(self, plane: Plane) -> list[Fraction]:
        """ξ for each example."""
        return [max(Fraction(0), 1 - score) for score in self.signed_scores(plane)]

    def objective(self, plane: Plane) -> Fraction:
        """½‖w‖², plus CΣξ for a soft margin."""
        return plane.squared_length / 2 + (self.cost or 0) * sum(self.slacks(plane))

    def combination(self, alphas: Sequence[Fraction]) -> list[Fraction]:
        """Σαtx."""
        signed = [sign * alpha for sign, alpha in zip(self.signs, alphas, strict=True)]
        return [dot(signed, column) for column in zip(*self.points, strict=True)]

    def imbalance(self, alphas: Sequence[Fraction]) -> Fraction:
        """Σαt."""
        return dot(map(Fraction, self.signs), alphas)


class ProblemNames(NamedTuple):
    """What the user calls the parts of a problem."""

    classes: Sequence[str]
    """The negative class, then the positive one."""
    ids: Sequence[str]
    features: Sequence[str] | None = None

    def of_class(self, sign: int) -> str:
        return self.classes[sign > 0]
