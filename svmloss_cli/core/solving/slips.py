"""Common mistakes in finding the widest margin."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from svmloss_cli.core.solving.algebra import Point, dot
from svmloss_cli.core.solving.optimum import Optimum
from svmloss_cli.core.solving.problem import MarginProblem, Plane

SLIPS = {
    "sign": (
        "the two classes were swapped",
        "Multiply w and b by -1.",
    ),
    "bias-sign": (
        "b had the wrong sign",
        "Here the boundary is w·x + b = 0. Some books write w·x - b.",
    ),
    "nearest-pair": (
        "the nearest two examples of different classes were the only support vectors",
        "Check that every example has t(w·x + b) ≥ 1. If one does not, there are other support "
        "vectors.",
    ),
}
"""For each slip: the words that follow "You would get this answer if", and advice."""


def slipped_planes(optimum: Optimum) -> Iterator[tuple[str, Plane]]:
    problem, (weights, bias) = optimum.problem, optimum.plane
    yield "sign", Plane([-weight for weight in weights], -bias)
    yield "bias-sign", Plane(weights, -bias)
    if problem.cost is None and problem.has_bias:
        yield from (("nearest-pair", _halfway(*pair)) for pair in _nearest_pairs(problem))


def _nearest_pairs(problem: MarginProblem) -> list[tuple[Point, Point]]:
    """The pairs of a negative and a positive example that are closest together."""
    examples = list(zip(problem.points, problem.signs, strict=True))
    negatives, positives = ([x for x, t in examples if t == sign] for sign in (-1, 1))
    pairs = list(product(negatives, positives))
    squares = [dot(gap, gap) for gap in (_gap(*pair) for pair in pairs)]
    least = min(squares)
    return [pair for pair, square in zip(pairs, squares, strict=True) if square == least]


def _gap(start: Point, end: Point) -> list[Fraction]:
    return [b - a for a, b in zip(start, end, strict=True)]


def _halfway(negative: Point, positive: Point) -> Plane:
    """The answer if these were the only examples."""
    gap = _gap(negative, positive)
    weights = [2 * part / dot(gap, gap) for part in gap]
    return Plane(weights, 1 - dot(weights, positive))
