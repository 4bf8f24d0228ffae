"""The problem that asks for the line with the widest margin."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from svmloss_cli.core.pictures import margin_picture
from svmloss_cli.core.solving.attempt import TypedNumber, judge
from svmloss_cli.core.solving.optimum import Optimum, optimum_of
from svmloss_cli.core.solving.problem import MarginProblem, Names
from svmloss_cli.lessons.cases import Case, table
from svmloss_cli.practice.exercise import Answer, Mark
from svmloss_cli.practice.points import draw_examples
from svmloss_cli.practice.seeds import Dice
from svmloss_cli.render.document import Block, Equation, Facts, Paragraph, Span, Table
from svmloss_cli.views.matrices import numbered_features
from svmloss_cli.views.solving.answer import examples_table
from svmloss_cli.views.solving.sketch import sketch
from svmloss_cli.views.solving.verdict import line_finding
from svmloss_cli.views.solving.working import working_blocks
from svmloss_cli.views.solving.writing import decimal, vector

_NEXT_STEP = "To find the mistake, draw the points, or compare your steps with --solution."


class MarginExercise:
    answer_form = "W1,W2,B"

    def __init__(self, dice: Dice) -> None:
        points, signs = zip(*draw_examples(dice), strict=True)
        optimum = optimum_of(MarginProblem([list(map(Fraction, x)) for x in points], signs))
        assert isinstance(optimum, Optimum)
        self.optimum = optimum
        self.case = Case(("-1", "1"), np.array(points, float), [int(t > 0) for t in signs])
        self.names = Names(self.case.classes, [str(i + 1) for i in range(len(points))])

    def question(self) -> list[Paragraph | Equation | Table]:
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
        picture = margin_picture(optimum.plane.as_model(), self.case.batch(), optimum.support)
        examples = examples_table(optimum, self.names, precision)
        *weights, bias = (decimal(number, precision) for number in optimum.plane.numbers)
        return [
            sketch(picture, self.names.classes),
            *working_blocks(optimum, precision, examples),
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


def _rounded_at(typed: Sequence[TypedNumber], decimals: int) -> list[TypedNumber]:
    return [TypedNumber(value, Fraction(1, 2 * 10**decimals)) for value, _ in typed]
