from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from exact import cases
from hypothesis import given

from svmloss_cli.core.batch import batch_of
from svmloss_cli.core.gradient import gradient
from svmloss_cli.core.judging.gradients import numeric_check
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings

STEP = Decimal("1e-12")


def moved(numbers, cell, change):
    first, *rest = cell
    return [
        (moved(item, rest, change) if rest else item + change) if index == first else item
        for index, item in enumerate(numbers)
    ]


@given(cases())
def test_lies_between_the_exact_slopes_on_either_side(case):
    found, here = gradient(*case.in_floats()), case.loss()
    analytic = {"values": found.d_scores}
    if found.linear:
        analytic = {"weights": found.linear.d_weights, "bias": found.linear.d_bias}
    for field, slopes in analytic.items():
        for cell, slope in np.ndenumerate(slopes):
            below, above = (
                case._replace(**{field: moved(getattr(case, field), cell, change)}).loss()
                for change in (-STEP, STEP)
            )
            assert (here - below) / Fraction(STEP) - 1e-7 <= slope
            assert slope <= (above - here) / Fraction(STEP) + 1e-7


@given(cases())
def test_the_numeric_check_passes_a_right_gradient(case):
    problem, batch = case.in_floats()
    assert numeric_check(problem, batch, gradient(problem, batch)).ok


@given(cases())
def test_the_numeric_check_fails_a_wrong_gradient(case):
    problem, batch = case.in_floats()
    found = gradient(problem, batch)
    probe = numeric_check(problem, batch, found).probes[0]
    slopes = found.linear.d_weights if found.linear else found.d_scores
    slopes[probe.row, probe.column] = probe.right + 1e-3 * max(1, abs(probe.right))
    assert not numeric_check(problem, batch, found).ok


@pytest.mark.parametrize("formulation", ["all-rivals", "worst-rival", "one-vs-all"])
def test_the_slope_at_a_kink_is_zero(formulation):
    scores = [1.0, -1.0] if formulation == "one-vs-all" else [2.0, 1.0]
    problem = Problem("ab", Settings(formulation=formulation))
    assert gradient(problem, batch_of(np.array([scores]), [0])).d_scores.tolist() == [[0, 0]]
