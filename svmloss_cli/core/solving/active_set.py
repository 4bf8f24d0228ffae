"""The multipliers α, by an active-set method on the dual problem.

The dual maximises Σα - ½‖w‖², where w = Σαtx, Σαt = 0 and 0 ≤ α ≤ C. An example is *free* if its
α is strictly between those bounds. Each round takes the example that breaks its condition most,
and moves its α, while the free α move with it so that their examples stay on the margin.

An α that reaches a bound stops being free at once. So no step has length 0, the dual rises in every
round, and the method cannot cycle, however degenerate the points are.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from svmloss_cli.core.solving.problem import (
    MarginProblem,
    common_denominator,
    dot,
    solve_equations,
    whole,
)


class Overlap(NamedTuple):
    """Proof that no plane separates the classes: α ≥ 0, not all 0, with Σαtx = 0 and Σαt = 0."""

    alphas: Sequence[Fraction]


def best_alphas(problem: MarginProblem) -> list[Fraction] | Overlap:
    """The α that maximise the dual. The free examples' vectors (x, 1) are linearly independent."""
    search = _Search(problem)
    while worst := search.worst_example():
        if overlap := search.move(*worst):
            return overlap
    return [alpha * search.scale**2 for alpha in search.alphas]


class _Search:
    """The search runs on whole numbers: the points times `scale`, with α and C over scale²."""

    def __init__(self, problem: MarginProblem) -> None:
        self.scale = common_denominator(chain(*problem.points))
        self.points = [whole(point, self.scale) for point in problem.points]
        self.signs, self.has_bias = problem.signs, problem.has_bias
        self.cost = problem.cost and problem.cost / self.scale**2
        self.alphas = [Fraction(0)] * len(self.points)
        self.weights = [Fraction(0)] * problem.feature_count
        self.free: list[int] = []

    def worst_example(self) -> tuple[int, Fraction] | None:
        """The example that breaks its condition most, and its 1 - t(w·x + b)."""
        one = common_denominator(self.weights)
        weights = whole(self.weights, one)
        # The b that would put each example on the margin.
        wanted = [t * one - dot(weights, x) for t, x in zip(self.signs, self.points, strict=True)]
        if self.has_bias and not self.free:
            # One α cannot move alone, since Σαt = 0. Its partner is the one that needs b highest.
            floors = (i for i, sign in enumerate(self.signs) if self._can_move(i, sign))
            self.free = [max(floors, key=wanted.__getitem__)]
        bias = wanted[self.free[0]] if self.has_bias else 0
        gaps = [sign * (own - bias) for sign, own in zip(self.signs, wanted, strict=True)]
        broken = [i for i, gap in enumerate(gaps) if gap and self._can_move(i, gap)]
        if not broken:
            return None
        worst = max(broken, key=lambda i: abs(gaps[i]))
        return worst, Fraction(gaps[worst], one)

    def move(self, mover: int, gap: Fraction) -> Overlap | None:
        """Moves an α until its example is on the margin, or it reaches a bound."""
        way, gap = (1 if gap > 0 else -1), abs(gap)
        while True:
            rates = self._rates(mover, way)
            signed = [self.signs[i] * rate for i, rate in rates.items()]
            columns = zip(*(self.points[i] for i in rates), strict=True)
            weight_rates = [dot(signed, column) for column in columns]
            closing = Fraction(dot(weight_rates, weight_rates), abs(rates[mover]))  # the gap's rate
            limits = self._steps_to_bounds(rates) + ([gap / closing] if closing else [])
            if not limits:
                return Overlap([Fraction(rates.get(i, 0)) for i in range(len(self.points))])
            step = min(limits)
            for i, rate in rates.items():
                self.alphas[i] += step * rate
            self.weights = [w + step * r for w, r in zip(self.weights, weight_rates, strict=True)]
            gap -= step * closing
            self.free = list(filter(self._is_between_bounds, self.free))
            if not self._is_between_bounds(mover):
                return None
            if not gap or (self.has_bias and not self.free):  # then b is free to close the gap
                self.free.append(mover)
                return None

    def _rates(self, mover: int, way: int) -> dict[int, int]:
        """How fast each α must change, so that the free examples keep their scores and Σαt = 0."""
        rows = [[dot(self.points[i], self.points[j]) for j in self.free] for i in self.free]
        sides = [-dot(self.points[i], self.points[mover]) for i in self.free]
        if self.has_bias:
            rows = [*([*row, 1] for row in rows), [1] * len(self.free) + [0]]
            sides.append(-1)
        # The unknowns are the changes of αt, and of b, when the mover's αt rises by 1.
        changes, unit = solve_equations([[*r, side] for r, side in zip(rows, sides, strict=True)])
        turn = way * self.signs[mover]
        rates = {i: turn * self.signs[i] * changes[place] for place, i in enumerate(self.free)}
        return rates | {mover: way * unit}

    def _steps_to_bounds(self, rates: dict[int, int]) -> list[Fraction]:
        steps = [self.alphas[i] / -rate for i, rate in rates.items() if rate < 0]
        if self.cost:
            steps += [(self.cost - self.alphas[i]) / rate for i, rate in rates.items() if rate > 0]
        return steps

    def _can_move(self, example: int, way: int) -> bool:
        return self.alphas[example] != (self.cost if way > 0 else 0)

    def _is_between_bounds(self, example: int) -> bool:
        return self.alphas[example] not in (0, self.cost)
