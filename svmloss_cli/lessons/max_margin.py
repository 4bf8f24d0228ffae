"""The lesson on the widest margin between two classes."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from svmloss_cli.core.solving.optimum import Optimum, optimum_of
from svmloss_cli.core.solving.problem import MarginProblem, Plane
from svmloss_cli.lessons.cases import Case, Step, ask, table, try_it
from svmloss_cli.render.document import Facts, Heading, Map, Math, Paragraph
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.sketches import sketch
from svmloss_cli.views.solving.answer import picture_of

CASE = Case(("-1", "1"), np.array([[1.0, 1], [2, 3], [0, 0], [4, 4]]), [0, 1, 0, 1])
WITH_STRAY = Case(CASE.classes, np.vstack([CASE.values, [1.5, 1]]), [*CASE.labels, 1])
LINES = {"x1 = 1.5": (2, 0, -3), "x2 = 2": (0, 1, -2), "x1 + 2x2 = 5.5": (2, 4, -11)}
COSTS = ("0.1", "0.5", "2", "10")


def _solved(case: Case, cost: str | None = None) -> Optimum:
    points = [list(map(Fraction, point)) for point in case.values.tolist()]
    signs = [1 if label else -1 for label in case.labels]
    optimum = optimum_of(MarginProblem(points, signs, Fraction(cost) if cost else None))
    assert isinstance(optimum, Optimum)
    return optimum


def _sketch(case: Case, optimum: Optimum) -> Map:
    return sketch(picture_of(optimum, case.batch()), case.classes)


def _line_row(name: str, problem: MarginProblem) -> tuple[str | float, ...]:
    """A line's row, with w and b scaled so that the nearest example has t(w·x + b) = 1."""
    *weights, bias = map(Fraction, LINES[name])
    nearest = min(problem.signed_scores(Plane(weights, bias)))
    plane = Plane([weight / nearest for weight in weights], bias / nearest)
    return Math(name), *map(float, plane.weights), float(plane.bias), plane.length, 2 / plane.length


def _cost_row(cost: str) -> tuple[float, ...]:
    problem, plane, *_ = _solved(WITH_STRAY, cost)
    wrong = sum(score < 0 for score in problem.signed_scores(plane))
    return float(cost), 2 / plane.length, float(sum(problem.slacks(plane))), wrong


def max_margin() -> Iterator[Step]:
    best = _solved(CASE)
    yield [
        Heading("The widest margin"),
        Paragraph(
            "Here are two classes, t = -1 and t = +1, and three of the many lines that separate "
            "them. A line's margin is the empty strip along it, which reaches to the nearest "
            "example. A wide margin leaves more room for new examples."
        ),
        CASE.points_table(),
        Facts([(f"Line {number}", Math(line)) for number, line in enumerate(LINES, 1)]),
        ask("Draw the points. Which of the three lines has the widest margin?"),
    ]
    yield [
        Paragraph(
            "Write a line as w·x + b = 0. An example's distance to it is t(w·x + b)/‖w‖, where "
            "‖w‖ is the length of w. Multiplying w and b by a number does not move the line, so "
            "choose the scale at which the nearest example has t(w·x + b) = 1. That example is "
            "then 1/‖w‖ away, and the margin is 2/‖w‖ wide."
        ),
        table(
            ("line", *map(Math, ("w1", "w2", "b", "‖w‖")), "margin width"),
            [_line_row(name, best.problem) for name in LINES],
        ),
        Paragraph(
            "So the widest margin has the smallest ‖w‖. The SVM minimises ½‖w‖², while every "
            "example keeps t(w·x + b) ≥ 1. No line does better than the third."
        ),
        _sketch(CASE, best),
        ask("Would the line move if you removed example 3, (0, 0), or example 4, (4, 4)?"),
    ]
    stray = ", ".join(map(for_people, WITH_STRAY.values[-1]))
    yield [
        Paragraph("No. Only examples 1 and 2 hold it in place. They are the support vectors."),
        ask(f"Now add an example of the class +1 at ({stray}). What happens to the margin?"),
    ]
    yield [
        Paragraph(
            f"It shrinks to {for_people(2 / _solved(WITH_STRAY).plane.length)}, because of one "
            "example. A soft margin lets an example fall short of t(w·x + b) = 1. What is missing "
            "is its slack ξ, which is its hinge loss. Each unit of slack costs C, so the SVM now "
            "minimises ½‖w‖² + C Σξ."
        ),
        ask("Does a larger C give a wider margin, or a narrower one?"),
    ]
    soft = _solved(WITH_STRAY, COSTS[1])
    yield [
        table(("C", "margin width", "Σξ", "misclassified"), list(map(_cost_row, COSTS))),
        Paragraph(
            "A narrower one. C trades width against slack: a small C accepts slack to get a wide "
            "margin. If a line separates the classes, a large enough C gives no slack at all, "
            f"which is the hard margin again. With C = {COSTS[1]}, there are {len(soft.support)} "
            "support vectors."
        ),
        _sketch(WITH_STRAY, soft),
    ]
    yield try_it(f"solve {CASE.arguments()}", f"solve -C {COSTS[1]} {WITH_STRAY.arguments()}")
