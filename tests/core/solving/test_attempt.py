from fractions import Fraction

import pytest

from svmloss_cli.core.solving.attempt import TypedNumber, judge
from svmloss_cli.core.solving.optimum import optimum_of
from svmloss_cli.core.solving.problem import MarginProblem

POINTS = [[Fraction(x), Fraction(0)] for x in (-1, 0, 4, 5)]
OPTIMUM = optimum_of(MarginProblem(POINTS, [-1, -1, 1, 1]))


@pytest.mark.parametrize(
    ("line", "misplaced", "margin_width"),
    [
        ((1, 0, -1), [], 2),
        ((-1, 0, 1), [], 2),
        ((1, 0, 0), [1], None),
        ((1, 0, -4), [2], None),
        ((1, 0, -5), [2, 3], None),
        ((0, 1, 0), [0, 1, 2, 3], None),
    ],
)
def test_a_line_through_an_example_does_not_separate_the_classes(line, misplaced, margin_width):
    found = judge(OPTIMUM, [TypedNumber(Fraction(number)) for number in line])
    assert (found.ok, found.misplaced, found.margin_width) == (False, misplaced, margin_width)
