"""What `--against` says about a user's own line."""

from fractions import Fraction

from svmloss_cli.core.solving.attempt import Attempt
from svmloss_cli.core.solving.optimum import Optimum
from svmloss_cli.core.solving.problem import Names
from svmloss_cli.views.solving.answer import examples_named, plane_noun
from svmloss_cli.views.solving.writing import decimal
from svmloss_cli.views.verdicts.finding import Finding

NEAR = Fraction(1, 20)  # a miss by this share may come from rounding


def line_finding(
    attempt: Attempt, optimum: Optimum, names: Names, precision: int | None
) -> Finding:
    """It never gives the right w and b away."""
    noun, scale = plane_noun(optimum.problem), attempt.scale
    if attempt.ok and scale == 1:
        return Finding(True, "✓ Your w and b are right.")
    if attempt.ok and scale:
        return Finding(
            True,
            f"✓ Your {noun} is right.",
            remark=f"Your w and b are {decimal(scale, None)} times the textbook's, which are "
            "scaled so that the nearest examples have t(w·x + b) = 1. The margin width is 2/‖w‖ "
            "only at that scale.",
        )
    sentences = [_fault(attempt, optimum, names), _separation(attempt, optimum, names, precision)]
    if optimum.problem.cost and (optimum.problem.has_bias or not attempt.plane.bias):
        own, best = optimum.problem.objective(attempt.plane), optimum.objective
        sentences.append(
            f"Its objective is {decimal(own, precision)}, and the lowest is "
            f"{decimal(best, precision)}."
        )
    if scale is None and _is_near(attempt, optimum):
        sentences.append("If you rounded your numbers, give more digits, or fractions.")
    remark = " ".join(filter(None, sentences))
    return Finding(False, f"✗ Your {noun} is not the answer.", remark=remark)


def _fault(attempt: Attempt, optimum: Optimum, names: Names) -> str:
    if attempt.plane.bias and not optimum.problem.has_bias:
        return "Its b is not 0."
    if attempt.scale is None:
        return ""
    if attempt.scale < 0:
        return (
            "It is in the right place, but its signs are reversed: w·x + b must be positive for "
            f"the class {names.classes[1]}."
        )
    return (
        f"It is in the right place, but your w and b are {decimal(attempt.scale, None)} times the "
        "right ones. With a soft margin, the scale matters."
    )


def _separation(attempt: Attempt, optimum: Optimum, names: Names, precision: int | None) -> str:
    if not any(attempt.plane.weights):
        return "With w = 0 there is no boundary, so it does not separate the classes."
    if attempt.scale and attempt.scale < 0:
        return ""
    if attempt.margin_width is None:
        verb = "are" if len(attempt.misplaced) > 1 else "is"
        return (
            f"It does not separate the classes: {examples_named(attempt.misplaced, names)} {verb} "
            "on it or on the wrong side."
        )
    found = (
        f"It separates the classes, with a margin {decimal(attempt.margin_width, precision)} wide "
        "(twice the distance to the nearest example)."
    )
    widest = optimum.plane.margin_width
    if optimum.problem.cost or widest is None:
        return found
    return f"{found} The widest margin is {decimal(widest, precision)}."


def _is_near(attempt: Attempt, optimum: Optimum) -> bool:
    if optimum.problem.cost:
        return optimum.problem.objective(attempt.plane) <= (1 + NEAR) * optimum.objective
    return (attempt.margin_width or 0) >= (1 - NEAR) * (optimum.plane.margin_width or 0)
