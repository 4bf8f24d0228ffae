"""Whether a user's own w and b are the answer, and which slip gives them if they are not."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from svmloss_cli.core.solving.optimum import Optimum
from svmloss_cli.core.solving.problem import MarginProblem, Plane, Point, dot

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


# A multiple may be off by this share of its largest weight. Without such a limit, 0.4, 0.8, -2.1
# would pass for 0.4, 0.8, -2.2: it is what 0.96 times that rounds to.
ROUGHEST_MULTIPLE = Fraction(1, 100)


class TypedNumber(NamedTuple):
    value: Fraction
    rounding: Fraction = Fraction(0)
    """How far off it may be, given the digits that were typed."""


class TypedEquation(list[TypedNumber]):
    """w and b from an equation: its left side minus its right."""


class Attempt(NamedTuple):
    plane: Plane
    scale: Fraction | None
    """What multiple of the answer it is, if any: 1 for the answer itself."""
    ok: bool
    is_reversed: bool
    """Whether it has each class on the other's side."""
    misplaced: Sequence[int]
    """The examples that keep it from separating the classes: on the wrong side, or on it."""
    margin_width: float | None
    """Twice the distance to the nearest example, if it separates the classes."""
    slips: Sequence[str]
    """The slips that give this plane, if it is wrong."""
    is_line_only: bool
    """Whether it is an equation, which claims no scale. With a hard margin, it claims no side."""


def judge(optimum: Optimum, typed: Sequence[TypedNumber]) -> Attempt:
    """Judges w and then b. With the hard margin, any positive multiple of the answer is right."""
    is_line_only = isinstance(typed, TypedEquation)
    may_turn = is_line_only and optimum.problem.cost is None
    if may_turn and dot(optimum.plane.weights, (number.value for number in typed)) < 0:
        typed = [TypedNumber(-value, rounding) for value, rounding in typed]
    *weights, bias = (number.value for number in typed)
    plane, problem = Plane(weights, bias), optimum.problem
    is_the_answer = _is_the_answer(optimum, typed)
    scale = Fraction(1) if is_the_answer else _scale(optimum.plane, typed)
    ok = is_the_answer or _is_allowed(scale, problem) or (is_line_only and (scale or 0) > 0)
    scores = problem.signed_scores(plane)
    is_reversed = max(scores) < 0 or (scale is not None and scale < 0)
    scores = [-score if is_reversed else score for score in scores]
    misplaced = [i for i, score in enumerate(scores) if score <= 0]
    width = None if misplaced else plane.distance(2 * min(scores))
    slips = [] if ok else _slips(optimum, typed)
    return Attempt(plane, scale, ok, is_reversed, misplaced, width, slips, is_line_only)


def _is_allowed(scale: Fraction | None, problem: MarginProblem) -> bool:
    return scale is not None and (scale > 0 if problem.cost is None else scale == 1)


def _slips(optimum: Optimum, typed: Sequence[TypedNumber]) -> list[str]:
    """The slips that give all of the user's numbers, which chance seldom does."""
    names = (
        name
        for name, plane in slipped_planes(optimum)
        if [number.value for number in typed] == plane.numbers
        or _is_allowed(_scale(plane, typed), optimum.problem)
    )
    return list(dict.fromkeys(names))


def _is_the_answer(optimum: Optimum, typed: Sequence[TypedNumber]) -> bool:
    if any(optimum.plane.weights) and not any(number.value for number in typed[:-1]):
        return False  # w rounded to nothing
    ranges = [*((weight, weight) for weight in optimum.plane.weights), optimum.bias_range]
    return all(
        low - rounding <= value <= high + rounding
        for (value, rounding), (low, high) in zip(typed, ranges, strict=True)
    )


def _scale(best: Plane, typed: Sequence[TypedNumber]) -> Fraction | None:
    weights = [number.value for number in typed[:-1]]
    if not any(weights) or weights == list(best.weights):  # the right w leaves no scale to choose
        return None
    roughest = ROUGHEST_MULTIPLE * max(map(abs, weights))
    ranges = []
    for (value, rounding), right in zip(typed, best.numbers, strict=True):
        room = min(rounding, roughest)
        if right:
            ranges.append(sorted([(value - room) / right, (value + room) / right]))
        elif abs(value) > room:
            return None
    low, high = max(low for low, _ in ranges), min(high for _, high in ranges)
    return _plainest(low, high) if low <= high else None


def _plainest(low: Fraction, high: Fraction) -> Fraction:
    """The number in this range with the fewest decimals."""
    middle = (low + high) / 2
    rounded = (round(middle, decimals) for decimals in range(17))
    return next((number for number in rounded if low <= number <= high), middle)
