"""The answer of `solve`: w and b, the margin, and a row for each example."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from svmloss_cli.core.batch import Batch
from svmloss_cli.core.pictures import MarginPicture, margin_picture
from svmloss_cli.core.solving.active_set import Overlap
from svmloss_cli.core.solving.attempt import Attempt
from svmloss_cli.core.solving.optimum import Optimum
from svmloss_cli.core.solving.problem import (
    MarginProblem,
    Plane,
    ProblemNames,
    common_denominator,
    whole,
)
from svmloss_cli.messages import UserError, listing
from svmloss_cli.render import document as doc
from svmloss_cli.render.json_text import Verbatim
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.matrices import as_symbol, numbered_features
from svmloss_cli.views.solving import writing

MOST_COORDINATES = 3  # of a point that is written out
MOST_LISTED = 12
_TONES: dict[str, doc.Tone] = {
    "outside": "",
    "on": "good",
    "inside": "true",
    "misclassified": "bad",
}


def problem_blocks(problem: MarginProblem, names: ProblemNames) -> list[doc.Block]:
    return [doc.Heading(_kind(problem)), doc.Paragraph(_statement(problem, names))]


def answer_blocks(optimum: Optimum, names: ProblemNames, precision: int | None) -> list[doc.Block]:
    """w and b, the margin, and remarks on what is not unique."""
    plane = optimum.plane
    results = [
        result_equation("w", "", plane.weights, precision),
        result_equation("b", "", [plane.bias], precision),
    ]
    return [
        doc.Equations(results),
        _facts(optimum, names, precision),
        *map(doc.Paragraph, _remarks(optimum, names, precision)),
    ]


def picture_of(
    optimum: Optimum, examples: Batch, features: Sequence[str] | None = None
) -> MarginPicture:
    """The picture, with a ring round each support vector and each other example on the margin."""
    ringed = sorted({*optimum.support, *optimum.on_margin})
    picture = margin_picture(optimum.plane.as_model(features), examples, ringed)
    if ringed == optimum.support:
        return picture
    return picture._replace(ring_means="on or inside the margin")


def result_equation(
    symbol: str, subscript: str, values: Sequence[Fraction], precision: int | None
) -> doc.Equation:
    """A number or a vector in fractions, with its decimals beside it."""
    writer = writing.ExactWriter(precision)
    writer.answer(values)
    return writer.one_line(symbol, subscript)


def figure_title(optimum: Optimum) -> str:
    """The kind of margin, and its width."""
    width = optimum.plane.margin_width
    detail = "w = 0, so there is no boundary" if width is None else f"width {for_people(width)}"
    return f"{_kind(optimum.problem)}: {detail}"


def position(score: Fraction) -> str:
    """Where an example with this t(w·x + b) lies, in relation to the margin."""
    if score >= 1:
        return "on" if score == 1 else "outside"
    return "inside" if score >= 0 else "misclassified"


def plane_noun(problem: MarginProblem) -> str:
    """What a boundary is called, with this many features."""
    return {1: "threshold", 2: "line", 3: "plane"}.get(problem.feature_count, "hyperplane")


def examples_named(rows: Iterable[int], names: ProblemNames, most: int = MOST_LISTED) -> str:
    """The examples in words, as in "example 3" or "examples 1, 2"."""
    ids = [names.ids[i] for i in rows]
    return f"example{'s' * (len(ids) > 1)} {listing(ids, most)}"


def overlap_error(overlap: Overlap, problem: MarginProblem, names: ProblemNames) -> UserError:
    """The error for classes that overlap. It names examples that no boundary can separate."""
    rows = [i for i, alpha in enumerate(overlap.alphas) if alpha]
    culprits = examples_named(rows, names)
    is_one_point = len(rows) == 2 and problem.points[rows[0]] == problem.points[rows[1]]
    if is_one_point:
        cause = f": {culprits} are the same point, with different labels"
    elif len(rows) == 1:
        cause = f": {culprits} is at the origin"
    else:
        cause = f", not even for {culprits} alone" if len(rows) < len(problem.points) else ""
    kind = plane_noun(problem) + ("" if problem.has_bias else " with b = 0")
    return UserError(
        f"no {kind} separates the two classes{cause}. So there is no hard margin. For a soft "
        "margin, add -C and a number, such as -C 1."
    )


def _kind(problem: MarginProblem) -> str:
    return f"Soft margin, C = {writing.as_given(problem.cost)}" if problem.cost else "Hard margin"


def _statement(problem: MarginProblem, names: ProblemNames) -> str:
    task = (
        "Minimise ½‖w‖² + C Σξ, so that every example has t(w·x + b) ≥ 1 - ξ, with a slack ξ ≥ 0."
        if problem.cost
        else "Minimise ½‖w‖², so that every example has t(w·x + b) ≥ 1."
    )
    negative, positive = names.classes
    bias = "" if problem.has_bias else " The bias b is kept at 0."
    return f"{task} Here t is +1 for the class {positive}, and -1 for the class {negative}.{bias}"


def _facts(optimum: Optimum, names: ProblemNames, precision: int | None) -> doc.Facts:
    plane = optimum.plane
    geometry = [("Boundary", "none, since w = 0"), ("Margin width", "none, since w = 0")]
    if plane.margin_width:
        width = doc.Math(_width(plane, writing.decimal(plane.margin_width, precision)))
        geometry = [*_boundary(plane, names, precision), ("Margin width", width)]
    symbol = "½‖w‖² + C Σξ" if optimum.problem.cost else "½‖w‖²"
    objective = result_equation(symbol, "", [optimum.objective], precision)
    facts = [
        *geometry,
        ("Objective", doc.Math(objective.as_text())),
        ("Support vectors", examples_named(optimum.support, names, len(names.ids))),
    ]
    if others := [i for i in optimum.on_margin if not optimum.alphas[i]]:
        named = examples_named(others, names, len(others))
        facts.append(("Also on the margin", f"{named}, with α = 0"))
    return doc.Facts(facts)


def _boundary(plane: Plane, names: ProblemNames, precision: int | None) -> list[tuple[str, str]]:
    """w·x + b = 0, and the same in whole numbers, or solved for its only feature."""
    given = list(map(as_symbol, names.features or numbered_features(len(plane.weights))))
    features = [name if name.isidentifier() else f"[{name}]" for name in given]
    as_text = doc.Math if all(isinstance(name, doc.Math) for name in given) else str

    def equation(factors: Iterable[str], right: int = 0) -> str:
        pairs = zip(factors, [*features, ""], strict=False)
        terms = writing.summed(
            writing.times(factor, name) for factor, name in pairs if factor != "0"
        )
        return as_text(f"{' '.join(terms)} = {right}")

    simple = full = equation(writing.ExactWriter(precision).alike(plane.numbers))
    is_exact = all(map(writing.is_short, plane.numbers))
    if len(features) == 1:
        threshold = result_equation(features[0], "", [-plane.bias / plane.weights[0]], precision)
        simple = as_text(threshold.as_text())
    elif is_exact:
        integers = whole(plane.numbers, common_denominator(plane.numbers))
        *factors, constant = (number // math.gcd(*integers) for number in integers)
        simple = equation(map(str, factors), -constant)
    rows = [("Boundary" if is_exact else "Boundary, rounded", full)]
    return rows if simple == full else [*rows, ("Simplified", simple)]


def _width(plane: Plane, rounded: str) -> str:
    square = 4 / plane.squared_length
    exact, sign = writing.square_root(square), "=" if Fraction(rounded) ** 2 == square else "≈"
    middle = "" if exact in (None, rounded) else f" = {exact}"
    return f"2/‖w‖{middle} {sign} {rounded}"


def _remarks(optimum: Optimum, names: ProblemNames, precision: int | None) -> list[str]:
    plane, remarks = optimum.plane, []
    if not any(plane.weights):
        remarks.append(
            "Here no boundary does better than w = 0, which gives every point the same score, b."
        )
    if not optimum.has_unique_bias:
        low, high = (
            writing.ExactWriter(precision).exact(end, writing.LONG) for end in optimum.bias_range
        )
        remarks.append(
            f"b is not unique: every b from {low} to {high} gives the same objective. This is the "
            "middle of that range."
        )
    if not optimum.has_unique_alphas():
        sharing = examples_named(optimum.on_margin, names)
        remarks.append(
            f"The α are not unique: {sharing} are all on the margin, and other α for them give "
            "the same w and b. This is one choice. Another may have other support vectors."
        )
    return remarks


def given_table(problem: MarginProblem, names: ProblemNames) -> list[doc.TableBlock]:
    """The examples as they were given, if they are few and short enough to work with on paper."""
    cells = _given_cells(problem, names)
    is_small = len(names.ids) <= MOST_LISTED and problem.feature_count <= MOST_COORDINATES
    return [doc.TableBlock(list(cells), list(zip(*cells.values(), strict=True)))] * is_small


def _given_cells(
    problem: MarginProblem, names: ProblemNames
) -> dict[doc.Column, Sequence[doc.Text]]:
    numbering = [str(i + 1) for i in range(len(names.ids))]
    cells: dict[doc.Column, Sequence[doc.Text]] = {doc.Column("i", True): numbering}
    if list(names.ids) != numbering:
        cells[doc.Column("id")] = names.ids
    if problem.feature_count <= MOST_COORDINATES:
        points = [writing.vector(list(map(writing.as_given, point))) for point in problem.points]
        is_long = max(map(len, points)) > writing.SHORT + len("()")
        cells[doc.Column("x", if_narrow="drop" if is_long else "keep")] = points
    return cells | {doc.Column("t", True): [str(sign) for sign in problem.signs]}


def examples_table(optimum: Optimum, names: ProblemNames, precision: int | None) -> doc.TableBlock:
    """Where each example lies, with its α and ξ."""
    problem, plane = optimum.problem, optimum.plane
    scores, cells = problem.signed_scores(plane), _given_cells(problem, names)
    column = writing.ExactWriter(precision).alike
    cells[doc.Column("t(w·x + b)", True)] = column(scores)
    if any(plane.weights):
        distances = (plane.distance(score) or 0 for score in scores)
        cells[doc.Column("distance", True)] = [writing.decimal(d, precision) for d in distances]
    cells[doc.Column("α", True)] = column(optimum.alphas)
    if problem.cost:
        cells[doc.Column("ξ", True)] = column(problem.slacks(plane))
    cells[doc.Column("position")] = [doc.Span(p, _TONES[p]) for p in map(position, scores)]
    caption = (
        "The position says whether an example is outside, on or inside the margin, or "
        "misclassified. The distance is to the boundary. α is the example's Lagrange multiplier, "
        "and an example with α > 0 is a support vector."
    )
    table = doc.TableBlock(list(cells), list(zip(*cells.values(), strict=True)), caption)
    if all(map(writing.is_short, [*scores, *optimum.alphas])):
        return table
    return table._replace(
        caption=f"{caption} Long fractions are rounded.", hint="They are exact with -f json."
    )


def optimum_fields(optimum: Optimum, names: ProblemNames) -> dict[str, object]:
    """The JSON of `solve`. Each number is a float, and again a fraction under `exact`."""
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
