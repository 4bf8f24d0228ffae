"""What `--against` says about a user's own line."""

from collections.abc import Iterator
from fractions import Fraction

from svmloss_cli.core.solving.attempt import SLIPS, Attempt
from svmloss_cli.core.solving.optimum import Optimum
from svmloss_cli.core.solving.problem import ProblemNames
from svmloss_cli.views.solving.answer import examples_named, plane_noun
from svmloss_cli.views.solving.writing import decimal
from svmloss_cli.views.verdicts.finding import Finding, would_get

NEAR = Fraction(1, 20)  # a miss by this share may come from rounding


def line_finding(
    attempt: Attempt,
    optimum: Optimum,
    names: ProblemNames,
    precision: int | None,
    tells_best: bool = True,
) -> Finding:
    """The verdict, which never gives w and b away. `tells_best` adds how good the best is."""
    noun, scale = plane_noun(optimum.problem), attempt.scale
    if attempt.ok and attempt.misplaced and optimum.problem.cost is None:
        remark = f"But it is rounded too far to use. {_separation(attempt, names, precision)}"
        return Finding(
            True, f"✓ Your {noun} is right to the digits that you gave.", remarks=[remark]
        )
    if attempt.ok and attempt.is_line_only:
        return Finding(True, f"✓ Your {noun} is right.")
    if attempt.ok and scale == 1:
        return Finding(True, "✓ Your w and b are right.")
    if attempt.ok and scale:
        remark = (
            f"Your w and b are {decimal(scale, None)} times the textbook's, which are scaled so "
            "that the nearest examples have t(w·x + b) = 1. The margin width is 2/‖w‖ only at that "
            "scale."
        )
        return Finding(True, f"✓ Your {noun} is right.", remarks=[remark])
    verdict = f"✗ Your {'w and b are' if scale else f'{noun} is'} not the answer."
    if attempt.slips:
        verdict += " " + would_get("answer", [[SLIPS[name][0]] for name in attempt.slips])
    sentences = [*_faults(attempt, optimum, names), _separation(attempt, names, precision)]
    if tells_best:
        sentences.append(_comparison(attempt, optimum, precision))
    elif attempt.margin_width and not scale:
        sentences.append(f"Another {noun} has a wider margin.")
    if scale is None and not attempt.slips and _is_near(attempt, optimum):
        sentences.append("If you rounded your numbers, give more digits, or fractions.")
    advice = [(name, SLIPS[name][1]) for name in attempt.slips]
    return Finding(False, verdict, slips=advice, remarks=[" ".join(filter(None, sentences))])


def _faults(attempt: Attempt, optimum: Optimum, names: ProblemNames) -> Iterator[str]:
    if _has_forbidden_bias(attempt, optimum):
        yield "Its b must be 0."
    if attempt.scale:
        yield f"Your {plane_noun(optimum.problem)} is in the right place."
    if attempt.is_reversed:
        yield f"Its signs are reversed: w·x + b must be positive for the class {names.classes[1]}."
    elif attempt.scale:
        yield (
            f"But your w and b are {decimal(attempt.scale, None)} times the right ones, and with "
            "a soft margin the scale matters."
        )


def _has_forbidden_bias(attempt: Attempt, optimum: Optimum) -> bool:
    return bool(attempt.plane.bias) and not optimum.problem.has_bias


def _separation(attempt: Attempt, names: ProblemNames, precision: int | None) -> str:
    if not any(attempt.plane.weights):
        return "With w = 0 there is no boundary, so it does not separate the classes."
    if attempt.margin_width is None:
        verb = "are" if len(attempt.misplaced) > 1 else "is"
        return (
            f"It does not separate the classes: {examples_named(attempt.misplaced, names)} {verb} "
            "on it or on the wrong side."
        )
    return (
        "It separates the classes, with a margin of width "
        f"{decimal(attempt.margin_width, precision)} (twice the distance to the nearest example)."
    )


def _comparison(attempt: Attempt, optimum: Optimum, precision: int | None) -> str:
    if _has_forbidden_bias(attempt, optimum):
        return ""
    if optimum.problem.cost is None:
        widest = decimal(2 / optimum.plane.length, precision)
        return "" if attempt.scale else f"The widest margin has width {widest}."
    own, width = optimum.problem.objective(attempt.plane), attempt.plane.margin_width
    soft = f"Its soft margin, 2/‖w‖, has width {decimal(width, precision)}. " if width else ""
    return (
        f"{soft}Its objective is {decimal(own, precision)}, and the lowest is "
        f"{decimal(optimum.objective, precision)}."
    )


def _is_near(attempt: Attempt, optimum: Optimum) -> bool:
    if attempt.is_reversed or _has_forbidden_bias(attempt, optimum):
        return False
    if optimum.problem.cost:
        return optimum.problem.objective(attempt.plane) <= (1 + NEAR) * optimum.objective
    return (attempt.margin_width or 0) >= (1 - NEAR) * 2 / optimum.plane.length
