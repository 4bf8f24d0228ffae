"""The JSON of `solve`."""

from collections.abc import Callable
from fractions import Fraction

from svmloss_cli.core.solving.attempt import Attempt
from svmloss_cli.core.solving.optimum import Optimum
from svmloss_cli.core.solving.problem import Names
from svmloss_cli.render.json_text import Verbatim
from svmloss_cli.views.solving.answer import position


def optimum_fields(optimum: Optimum, names: Names) -> dict[str, object]:
    """Each number as a float, and again under `exact` as the text of a fraction."""
    problem, plane = optimum.problem, optimum.plane
    scores = problem.signed_scores(plane)
    return {
        "classes": list(names.classes),
        "C": problem.cost and Verbatim(float(problem.cost)),
        **_numbers(optimum, float),
        "margin_width": plane.margin_width,
        "support": [names.ids[i] for i in optimum.support],
        "unique": {"bias": optimum.has_unique_bias, "alphas": optimum.has_unique_alphas()},
        "exact": _numbers(optimum, str),
        "examples": [
            {
                "id": name,
                "label": names.of_class(sign),
                "signed_score": float(score),
                "distance": plane.distance(score),
                "position": position(score),
            }
            for name, sign, score in zip(names.ids, problem.signs, scores, strict=True)
        ],
    }


def _numbers(optimum: Optimum, write: Callable[[Fraction], object]) -> dict[str, object]:
    return {
        "weights": list(map(write, optimum.plane.weights)),
        "bias": write(optimum.plane.bias),
        "bias_range": list(map(write, optimum.bias_range)),
        "objective": write(optimum.objective),
        "alphas": list(map(write, optimum.alphas)),
        "slacks": list(map(write, optimum.problem.slacks(optimum.plane))),
    }


def attempt_fields(attempt: Attempt) -> dict[str, object]:
    """What --against adds."""
    return {
        "ok": attempt.ok,
        "against": {
            "scale": attempt.scale and float(attempt.scale),
            "reversed": attempt.is_reversed,
            "separates": not attempt.misplaced,
            "margin_width": attempt.margin_width,
            "slips": attempt.slips,
        },
    }
