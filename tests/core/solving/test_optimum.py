"""The solver against the definitions, in fractions, with no code of the solver's."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from unittest.mock import patch

import pytest

from svmloss_cli.core.solving import optimum
from svmloss_cli.core.solving.active_set import Overlap
from svmloss_cli.core.solving.optimum import optimum_of
from svmloss_cli.core.solving.problem import MarginProblem

COSTS = [None, None, Fraction(1, 10), Fraction(1, 2), Fraction(1), Fraction(50)]


def problems(seed, count, most_examples):
    """On a grid this small, most have repeated points or several on one line."""
    chance = random.Random(seed)
    for _ in range(count):
        width, reach = chance.randint(1, 3), chance.randint(1, 3)
        signs = [1, -1, *chance.choices([1, -1], k=chance.randint(0, most_examples - 2))]
        shift = chance.choice([0, 0, 1, 2])
        points = [
            [Fraction(chance.randint(-reach, reach) + shift * t * (k == 0)) for k in range(width)]
            for t in signs
        ]
        yield MarginProblem(points, signs, chance.choice(COSTS), chance.random() < 0.8)


def inner(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def columns(problem):
    """Each example's t·x, and its t if there is a bias."""
    pairs = zip(problem.signs, problem.points, strict=True)
    return [[t * x for x in point] + [Fraction(t)] * problem.has_bias for t, point in pairs]


def combined(vectors, factors):
    return [inner(row, factors) for row in zip(*vectors, strict=True)]


def scores(problem, w, b):
    return [t * (inner(w, x) + b) for t, x in zip(problem.signs, problem.points, strict=True)]


def primal(problem, w, b):
    return inner(w, w) / 2 + (problem.cost or 0) * sum(max(0, 1 - s) for s in scores(problem, w, b))


def test_every_answer_meets_the_optimality_conditions():
    seen = Counter()
    for problem in problems(seed=0, count=1000, most_examples=12):
        found = optimum_of(problem)
        sums = combined(columns(problem), found.alphas)
        assert min(found.alphas) >= 0
        if isinstance(found, Overlap):
            assert problem.cost is None and any(found.alphas) and not any(sums)
            seen["overlap"] += 1
            continue
        (w, b), cost = found.plane, problem.cost
        assert sums == [*w, *[0] * problem.has_bias]
        assert problem.has_bias or b == 0
        margins = scores(problem, w, b)
        for margin, alpha in zip(margins, found.alphas, strict=True):
            assert cost is None or alpha <= cost
            assert margin == 1 or alpha == (0 if margin > 1 else cost)
        assert found.objective == primal(problem, w, b) == sum(found.alphas) - inner(w, w) / 2
        seen["hard" if cost is None else "soft"] += 1
        seen["w = 0"] += not any(w)
        seen["crowded margin"] += margins.count(1) > len(w) + 1
    assert len(seen) == 5 and min(seen.values()) > 30, seen


def test_the_range_of_b_is_all_that_is_as_good():
    ranges, nudge = 0, Fraction(1, 10**9)
    for problem in problems(seed=1, count=400, most_examples=6):
        if problem.cost and problem.has_bias:
            found = optimum_of(problem)
            (w, b), (low, high) = found.plane, found.bias_range
            assert b == (low + high) / 2 and found.has_unique_bias == (low == high)
            assert primal(problem, w, low) == primal(problem, w, high) == found.objective
            assert primal(problem, w, low - nudge) > found.objective
            assert primal(problem, w, high + nudge) > found.objective
            ranges += low < high
    assert ranges > 20


def only_solution(vectors, target):
    """The factors that combine the vectors into the target, if there is just one such list."""
    rows = [list(row) for row in zip(*vectors, target, strict=True)]
    for k in range(len(vectors)):
        if (at := next((r for r in range(k, len(rows)) if rows[r][k]), None)) is None:
            return None
        pivot = rows.pop(at)
        pivot = [value / pivot[k] for value in pivot]
        rows = [[a - row[k] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows.insert(k, pivot)
    return None if any(row[-1] for row in rows[len(vectors) :]) else [row[-1] for row in rows]


def corners(problem, w, b):
    """Every corner of the set of best α, by trying which α are off their bounds."""
    vectors, margins = columns(problem), scores(problem, w, b)
    cost = problem.cost or Fraction(10**9)
    bounds = [[0] if m > 1 else [cost] if m < 1 else [0, cost] for m in margins]
    on_margin = [i for i, margin in enumerate(margins) if margin == 1]
    for size in range(len(vectors[0]) + 1):
        for free in combinations(on_margin, size):
            for fixed in product(*([0] if i in free else own for i, own in enumerate(bounds))):
                sums = zip([*w, 0], combined(vectors, fixed), strict=False)
                rest = only_solution([vectors[i] for i in free], [a - b for a, b in sums])
                if rest is not None and all(0 <= alpha <= cost for alpha in rest):
                    yield tuple(
                        rest[free.index(i)] if i in free else a for i, a in enumerate(fixed)
                    )


def test_the_alphas_are_called_unique_only_if_they_are():
    seen = Counter()
    for problem in problems(seed=2, count=400, most_examples=6):
        if not isinstance(found := optimum_of(problem), Overlap):
            others = set(corners(problem, *found.plane)) - {tuple(found.alphas)}
            assert found.has_unique_alphas() == (not others), problem
            has_spare = scores(problem, *found.plane).count(1) > len(found.free)
            seen[not others, has_spare] += 1
    assert seen[False, True] > 20 and seen[True, True] > 20, seen


@pytest.mark.parametrize(
    "wrong",
    [[0, 0, 0], [1, 1, 0], [3, 2, 0], [Fraction(2, 9), 0, Fraction(2, 9)], Overlap([1, 1, 0])],
)
def test_a_wrong_result_of_the_search_is_never_returned(wrong):
    problem = MarginProblem([[Fraction(x)] for x in (0, 1, 3)], [-1, 1, 1])
    with patch.object(optimum, "best_alphas", lambda _: wrong), pytest.raises(RuntimeError):
        optimum_of(problem)
