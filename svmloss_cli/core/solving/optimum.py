"""The best w and b, with the proof that they are the best."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from svmloss_cli.core.solving.active_set import Overlap, best_alphas
from svmloss_cli.core.solving.problem import MarginProblem, Plane, Point, dot, remainders
from svmloss_cli.messages import UserError

LARGEST_OBJECTIVE = 1e200  # below it, every number of the answer can be shown as a float


class BiasLimit(NamedTuple):
    bias: Fraction
    example: int
    """The example that is on the margin at this b."""


class Optimum(NamedTuple):
    problem: MarginProblem
    plane: Plane
    alphas: Sequence[Fraction]
    bias_limits: tuple[BiasLimit, BiasLimit] | None
    """The lowest and the highest b that are as good; None without a bias."""

    @property
    def objective(self) -> Fraction:
        return self.problem.objective(self.plane)

    @property
    def dual_objective(self) -> Fraction:
        return sum(self.alphas) - self.plane.squared_length / 2

    @property
    def support(self) -> list[int]:
        """The examples with α > 0."""
        return [i for i, alpha in enumerate(self.alphas) if alpha]

    @property
    def on_margin(self) -> list[int]:
        """The examples with t(w·x + b) = 1, whatever their α."""
        return [i for i, score in enumerate(self.problem.signed_scores(self.plane)) if score == 1]

    @property
    def free(self) -> list[int]:
        """The examples with 0 < α < C, which must be on the margin."""
        return [i for i in self.support if self.alphas[i] != self.problem.cost]

    @property
    def bias_range(self) -> tuple[Fraction, Fraction]:
        if self.bias_limits is None:
            return self.plane.bias, self.plane.bias
        return self.bias_limits[0].bias, self.bias_limits[1].bias

    @property
    def has_unique_bias(self) -> bool:
        low, high = self.bias_range
        return low == high

    def has_unique_alphas(self) -> bool:
        """Whether no other α give the same w.

        Only the α of examples on the margin could differ. Those at a bound can move one way only,
        and the free ones must make up for them. By Gordan's theorem, no such move exists exactly if
        what the free ones cannot make up for lies on one side of a plane through the origin.
        """
        problem, free = self.problem, self.free

        def effect(i: int) -> Point:
            """How Σαtx and Σαt change as this example's α leaves its bound."""
            way = problem.signs[i] * (-1 if self.alphas[i] else 1)
            return [way * number for number in (*problem.points[i], Fraction(problem.has_bias))]

        bound = [effect(i) for i in self.on_margin if i not in free]
        if not bound:
            return True
        left = remainders(bound, list(map(effect, free)))
        one_side = MarginProblem(left, [1] * len(left), has_bias=False)
        return not isinstance(best_alphas(one_side), Overlap)


def optimum_of(problem: MarginProblem) -> Optimum | Overlap:
    """The best plane, with b in the middle of its range, or proof that none separates."""
    alphas = best_alphas(problem)  # the checks below do not rely on this search
    if isinstance(alphas, Overlap):
        _require(_proves_overlap(problem, alphas.alphas))
        return alphas
    weights = problem.combination(alphas)
    limits = _bias_limits(problem, weights, alphas) if problem.has_bias else None
    bias = (limits[0].bias + limits[1].bias) / 2 if limits else Fraction(0)
    optimum = Optimum(problem, Plane(weights, bias), alphas, limits)
    _require(_is_optimal(optimum))
    if optimum.objective > LARGEST_OBJECTIVE:
        raise UserError("the margin is so thin that w is too large for a float. Try -C 1.")
    return optimum


def _bias_limits(
    problem: MarginProblem, weights: Point, alphas: Sequence[Fraction]
) -> tuple[BiasLimit, BiasLimit]:
    """An example with α < C may not be inside the margin, nor one with α > 0 outside."""
    floors: list[BiasLimit] = []
    ceilings: list[BiasLimit] = []
    for i, (point, sign) in enumerate(zip(problem.points, problem.signs, strict=True)):
        limit = BiasLimit(sign - dot(weights, point), i)
        if alphas[i] != problem.cost:
            (floors if sign > 0 else ceilings).append(limit)
        if alphas[i] != 0:
            (ceilings if sign > 0 else floors).append(limit)
    return max(floors), min(ceilings)


def _is_optimal(optimum: Optimum) -> bool:
    """The Karush-Kuhn-Tucker conditions. w = Σαtx holds already."""
    problem, plane, alphas, _ = optimum
    return (
        _are_allowed(problem, alphas)
        and all(
            (score <= 1 or alpha == 0) and (score >= 1 or alpha == problem.cost)
            for score, alpha in zip(problem.signed_scores(plane), alphas, strict=True)
        )
        and optimum.objective == optimum.dual_objective
    )


def _proves_overlap(problem: MarginProblem, alphas: Sequence[Fraction]) -> bool:
    is_ray = problem.cost is None and any(alphas) and _are_allowed(problem, alphas)
    return is_ray and not any(problem.combination(alphas))


def _are_allowed(problem: MarginProblem, alphas: Sequence[Fraction]) -> bool:
    are_in_bounds = min(alphas) >= 0 and (problem.cost is None or max(alphas) <= problem.cost)
    return are_in_bounds and not (problem.has_bias and problem.imbalance(alphas))


def _require(is_proved: bool) -> None:
    if not is_proved:
        raise RuntimeError("the answer of solve failed its exact check")
