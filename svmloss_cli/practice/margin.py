"""The problem that asks for the line with the widest margin.

A tidy line is drawn first, and then points that fit it. A seed must give the same problem in every
release, so no draw here may change.
"""

from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.solving.attempt import TypedNumber, judge
from svmloss_cli.core.solving.optimum import Optimum, optimum_of
from svmloss_cli.core.solving.problem import MarginProblem, ProblemNames
from svmloss_cli.lessons.cases import Case, table
from svmloss_cli.practice.exercise import Answer, Mark
from svmloss_cli.practice.seeds import Dice
from svmloss_cli.render.document import Block, Equation, Facts, Paragraph, Span, TableBlock
from svmloss_cli.views.matrices import numbered_features
from svmloss_cli.views.sketches import sketch
from svmloss_cli.views.solving.answer import picture_of
from svmloss_cli.views.solving.verdict import line_finding
from svmloss_cli.views.solving.working import working_steps
from svmloss_cli.views.solving.writing import decimal, vector

GridPoint = tuple[int, int]

EXAMPLES_OF_A_CLASS = 3
GRID = [(x1, x2) for x1 in range(-2, 7) for x2 in range(-2, 7)]
# Weights, biases and scores are in tenths, so that they are whole numbers.
ONE = 10
FURTHEST = 35  # t(w·x + b) of any example
SIZES_OF_WEIGHTS = ((10, 10), (5, 5), (5, 10), (4, 8), (2, 4), (2, 6))


class _Line(NamedTuple):
    w1: int
    w2: int
    bias: int

    def points(self, sign: int, lowest: int, highest: int) -> list[GridPoint]:
        """The points of the grid whose t(w·x + b) is in this range."""
        w1, w2, bias = self
        return [
            (x1, x2) for x1, x2 in GRID if lowest <= sign * (w1 * x1 + w2 * x2 + bias) <= highest
        ]

    def along(self, point: GridPoint) -> int:
        """The point's position along the line, in an arbitrary unit."""
        return self.w1 * point[1] - self.w2 * point[0]


def draw_examples(dice: Dice) -> list[tuple[GridPoint, int]]:
    """Points with their t. Two or three are support vectors; the rest are outside the margin."""
    while True:
        w1, w2 = (dice.one_of([-w, w]) for w in dice.shuffled(dice.one_of(SIZES_OF_WEIGHTS)))
        lone, sign = dice.one_of(GRID), dice.one_of([-1, 1])
        line = _Line(w1, w2, sign * ONE - w1 * lone[0] - w2 * lone[1])
        # With b near 0, a small mistake in arithmetic would look like the wrong sign.
        if abs(line.bias) < ONE or not (partners := _partners(line, lone, sign, dice)):
            continue
        examples = []
        for t, support in ((sign, [lone]), (-sign, partners)):
            outside = line.points(t, ONE + 1, FURTHEST)
            others = dice.some_of(outside, EXAMPLES_OF_A_CLASS - len(support))
            examples += [(point, t) for point in support + others]
        if len(examples) == 2 * EXAMPLES_OF_A_CLASS:
            return dice.shuffled(examples)


def _partners(line: _Line, lone: GridPoint, sign: int, dice: Dice) -> list[GridPoint]:
    """The other class's support vectors; none if the grid has no room for them.

    They are one point straight across the margin from `lone`, or one on each side of that place.
    Either way the line would move without any of them, so the α are unique.
    """
    offsets = {x: line.along(x) - line.along(lone) for x in line.points(-sign, ONE, ONE)}
    before = [x for x, offset in offsets.items() if offset < 0]
    across = [x for x, offset in offsets.items() if offset == 0]
    after = [x for x, offset in offsets.items() if offset > 0]
    if dice.whole(0, 1):
        return across
    return [dice.one_of(before), dice.one_of(after)] if before and after else []


_NEXT_STEP = "To find the mistake, draw the points, or compare your steps with --solution."


class MarginExercise:
    answer_form = "W1,W2,B"

    def __init__(self, dice: Dice) -> None:
        points, signs = zip(*draw_examples(dice), strict=True)
        optimum = optimum_of(MarginProblem([list(map(Fraction, x)) for x in points], signs))
        assert isinstance(optimum, Optimum)
        self.optimum = optimum
        self.case = Case(("-1", "1"), np.array(points, float), [int(t > 0) for t in signs])
        self.names = ProblemNames(self.case.classes, [str(i + 1) for i in range(len(points))])

    def question(self) -> list[Paragraph | Equation | TableBlock]:
        rows = zip(self.names.ids, self.optimum.problem.signs, self.case.values, strict=True)
        return [
            Paragraph(
                "Each example is a point x with a label t that is 1 or -1. Find the line with the "
                "widest margin between the two classes. Write it as w·x + b = 0, scaled so that "
                "the nearest examples have t(w·x + b) = 1. Give w1, w2 and b."
            ),
            table(
                ("example", "label t", *numbered_features(2)),
                [(name, sign, *point.tolist()) for name, sign, point in rows],
            ),
        ]

    def answer(self) -> list[float]:
        return list(map(float, self.optimum.plane.numbers))

    def arguments(self) -> list[str]:
        return ["solve", *self.case.words()]

    def solution(self, precision: int | None) -> list[Block]:
        optimum = self.optimum
        *weights, bias = (decimal(number, precision) for number in optimum.plane.numbers)
        return [
            sketch(picture_of(optimum, self.case.batch()), self.names.classes),
            *chain(*working_steps(optimum, self.names, precision)),
            Facts([("Answer", Span(f"w = {vector(weights)}, b = {bias}", "strong"))]),
        ]

    def mark(self, answer: Answer, decimals: int | None) -> Mark:
        """Judges as `solve --against` does, but does not reveal the widest margin."""
        typed = answer.line(feature_count=2)
        attempt = judge(self.optimum, typed if decimals is None else _rounded_at(typed, decimals))
        finding = line_finding(attempt, self.optimum, self.names, None, tells_best=False)
        if not attempt.ok and not attempt.slips:
            finding = finding._replace(remarks=[*finding.remarks, _NEXT_STEP])
        return Mark(finding, [[name] for name in attempt.slips], bool(attempt.slips))


def _rounded_at(typed: list[TypedNumber], decimals: int) -> list[TypedNumber]:
    """The same numbers, or the same equation, taken as rounded at these decimals."""
    return type(typed)(TypedNumber(value, Fraction(1, 2 * 10**decimals)) for value, _ in typed)
