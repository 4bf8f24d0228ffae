"""What `explain` says: each example worked out, then the penalty and the average."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Matrix, NamedMatrix
from svmloss_cli.core.breakdown import Breakdown, Term, breakdowns
from svmloss_cli.core.evaluation.report import Report
from svmloss_cli.core.problem import LinearModel, Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.messages import counted
from svmloss_cli.render import document as doc
from svmloss_cli.render.numbers import as_typed, for_people
from svmloss_cli.views import summary
from svmloss_cli.views.arithmetic import (
    EquationWriter,
    added,
    enclosed,
    grouped,
    largest,
    operand,
    plus,
    reduced,
    squared,
)
from svmloss_cli.views.losses import more_examples
from svmloss_cli.views.matrices import feature_names, matrix_table, model_table, weights_symbol

MOST_WRITTEN_WEIGHTS = 24
MOST_UNFOLDED_TERMS = 5
MOST_UNFOLDED_ROWS = 12
MOST_VIOLATIONS = 20
MOST_SCORE_STEPS = 6  # features, and classes


def explanation(report: Report, by_class: bool, precision: int | None) -> list[doc.Block]:
    """The working, and then the totals, which end with the loss."""
    totals = report.totals
    classes = [summary.by_class_table(totals, precision)] if by_class else []
    facts = doc.Facts([*summary.context_facts(totals), *summary.loss_facts(totals, precision)])
    return [*working(report, precision), *classes, facts]


def working(report: Report, precision: int | None) -> list[doc.Block]:
    """The arithmetic of each example, of the penalty and of L."""
    problem, others = report.problem, more_examples(report)
    blocks: list[doc.Block] = [
        worked(problem, e, precision) for e in breakdowns(problem, report.examples)
    ]
    if others and blocks:
        blocks.append(doc.Paragraph(others, "faint"))
    if problem.weights is not None and problem.settings.reg:
        blocks.append(_regularizer(problem.weights, problem.settings, precision))
    return [*blocks, average(report, precision)]


def questions(report: Report, precision: int | None) -> list[list[doc.Block]]:
    """What `--pause` asks before the answer for each example, and before the total."""
    examples = breakdowns(report.problem, report.examples)
    asked = [question(report.problem, example, precision) for example in examples]
    return [*asked, [doc.Paragraph("What is the loss L of all examples together?", "strong")]]


def _regularizer(weights: Matrix, settings: Settings, precision: int | None) -> doc.Equation:
    writer = EquationWriter(precision)
    if weights.size <= MOST_WRITTEN_WEIGHTS:
        entries = map(writer.datum, weights.ravel().tolist())
        writer.line(*added([squared(w) if settings.penalty == "l2" else f"|{w}|" for w in entries]))
    writer.line(writer.result(loss.regularizer(weights, settings)))
    return writer.equation("R(W)")


def average(report: Report, precision: int | None) -> doc.Equation:
    """The equation that gives L from the examples' losses and the penalty."""
    problem, totals, writer = report.problem, report.totals, EquationWriter(precision)
    settings, count = problem.settings, totals.sum.denominator(problem.settings)

    def line(terms: list[str]) -> None:
        pieces = reduced(added(terms), settings, count, writer)
        if problem.weights is not None and settings.reg:
            size = writer.result(loss.regularizer(problem.weights, settings))
            pieces.append(f"+ {writer.setting(settings.reg)} × {size}")
        writer.line(*pieces)

    if (everything := report.everything) is not None:
        terms = list(map(writer.result, everything.losses.tolist()))
        if (sample_weights := everything.batch.sample_weights) is not None:
            pairs = zip(sample_weights, terms, strict=True)
            terms = [f"{writer.datum(v)} × {term}" for v, term in pairs]
        line(terms)
    if totals.count > 1 or totals.sum.sample_weight != 1 or everything is None:
        line([writer.result(totals.sum.loss)])
    if settings.reg:
        writer.line(writer.result(totals.data_loss), f"+ {writer.result(problem.reg_loss)}")
    writer.line(writer.result(totals.loss))
    return writer.equation("L") if settings.reg else writer.one_line("L")


def explanation_fields(report: Report, by_class: bool) -> dict[str, object]:
    problem = report.problem
    examples = [
        {
            "id": example.id,
            "label": problem.classes[example.label],
            "predicted": problem.classes[example.predicted],
            "loss": example.loss,
            "terms": [
                {
                    "class": problem.classes[1 - example.label if problem.binary else term.column],
                    "score": term.score,
                    "violation": term.violation,
                    "loss": term.loss,
                }
                for term in example.terms
            ],
        }
        for example in breakdowns(problem, report.examples)
    ]
    listed = {"examples": examples} if examples else {}
    return summary.setting_fields(problem) | listed | summary.total_fields(report.totals, by_class)


class Folded(NamedTuple):
    shown: Sequence[Term]
    smaller: Sequence[Term]
    """The violations that are too many to show, and are written as one number."""
    zeros: int


def folded(terms: Sequence[Term], most: int) -> Folded:
    if len(terms) <= most:
        return Folded(terms, [], 0)
    violated = sorted((t for t in terms if t.violation > 0), key=lambda term: -term.loss)
    shown = sorted(violated[:MOST_VIOLATIONS])
    return Folded(shown, violated[MOST_VIOLATIONS:], len(terms) - len(violated))


def worked(problem: Problem, example: Breakdown, precision: int | None) -> doc.Worked:
    """The example's scores, table and arithmetic."""
    true, predicted = problem.classes[example.label], problem.classes[example.predicted]
    heading = doc.Heading(f"Example {example.id}:", f"true class {true}, predicted {predicted}")
    # Rounded scores would seem to meet a margin that they miss by a hair.
    in_full = precision is None and any(0 < t.violation < 5e-5 for t in example.terms)
    table = _table(problem, example, precision, in_full)
    equation = _arithmetic(problem, example, precision, in_full)
    return doc.Worked(heading, _score_steps(problem, example, precision), table, equation)


def question(problem: Problem, example: Breakdown, precision: int | None) -> list[doc.Block]:
    """Asks for the example's loss, and shows only what is given."""
    names, values, title = problem.score_names, example.scores, "score"
    model, features = problem.model, example.features
    given: list[doc.Block] = []
    if model and features is not None and _shows_score_steps(model) and not model.scaling:
        names, values, title = feature_names(model), features, "feature"
        given = [model_table(weights_symbol(problem), model, problem.score_names, precision)]
    row = matrix_table(NamedMatrix("", values[None, :], [title], names), precision)
    if hidden := len(names) - len(row.columns) + 1:
        row = row._replace(caption=f"… and {counted(hidden, 'other score')}")
    true = problem.classes[example.label]
    asked = f"Example {example.id} has the true class {true}. What is its loss?"
    return [*given, row, doc.Paragraph(asked, "strong")]


def _shows_score_steps(model: LinearModel) -> bool:
    return bool(max(model.weights.shape) <= MOST_SCORE_STEPS)


def _table(
    problem: Problem, example: Breakdown, precision: int | None, in_full: bool
) -> doc.TableBlock:
    def score(value: float) -> str:
        return as_typed(value) if in_full else for_people(value, precision)

    costs, rows = ["cost"] * problem.settings.has_costs, dict[int, list[doc.Text]]()
    if example.compares_rivals:
        cells = (problem.classes[example.label], score(example.scores[example.label]))
        blanks = [""] * (2 + len(costs))
        rows[example.label] = [doc.Span(cell, "true") for cell in (*cells, *blanks, "◀ true class")]
    worst = max(example.terms, key=lambda term: term.loss)
    for term in folded(example.terms, MOST_UNFOLDED_ROWS).shown:
        is_true = problem.binary or term.column == example.label
        status = "✗ violated" if term.violation > 0 else "✓ met"
        status += ", worst" if example.takes_worst and term is worst and term.loss else ""
        status += " ◀ true class" if is_true and not problem.binary else ""
        tone: doc.Tone = "bad" if term.violation > 0 else "good"
        name = problem.classes[example.label if problem.binary else term.column]
        row: list[doc.Text] = [doc.Span(name, "true" if is_true else ""), score(term.score)]
        row += [for_people(term.violation, precision), *[as_typed(term.cost)] * len(costs)]
        row += [doc.Span(text, tone) for text in (for_people(term.loss, precision), status)]
        rows[term.column] = row
    inside = "s_j - s_y + Δ" if example.compares_rivals else "Δ - t·s"
    numbers = doc.numeric_columns("score", inside, *costs, "term")
    columns = [doc.Column("class"), *numbers, doc.Column("margin")]
    return doc.TableBlock(
        columns, [rows[column] for column in sorted(rows)], _caption(example.terms)
    )


def _caption(terms: Sequence[Term]) -> str:
    """What the table leaves out, or else what the arithmetic below it joins."""
    _, smaller, zeros = folded(terms, MOST_UNFOLDED_ROWS)
    joined = smaller and f"{counted(len(smaller), 'smaller violation')}, written as one number"
    met = zeros and f"{counted(zeros, 'class')} meeting the margin"
    if joined or met:
        return "… and " + "; ".join(str(part) for part in (joined, met) if part)
    zeros = folded(terms, MOST_UNFOLDED_TERMS).zeros
    return f"The {zeros} terms that are 0 are written as one." if zeros > 1 else ""


def _arithmetic(
    problem: Problem, example: Breakdown, precision: int | None, in_full: bool
) -> doc.Equation:
    settings, writer = problem.settings, EquationWriter(precision)
    shown, smaller, zeros = folded(example.terms, MOST_UNFOLDED_TERMS)

    def inside(term: Term) -> str:
        score, delta = writer.datum(term.score, in_full), writer.setting(settings.delta)
        if example.compares_rivals:
            true = operand(writer.datum(example.scores[example.label], in_full))
            rival = f"max(0, {score})" if settings.floor_rivals else score
            return f"{rival} - {true} {plus(delta)}"
        return f"{delta} - {operand(f'{term.target:g}')} × {operand(score)}"

    def costed(term: Term, hinge: str) -> str:
        return f"{writer.setting(term.cost)} × {hinge}" if settings.has_costs else hinge

    def scaled(pieces: Sequence[str], is_sum: bool) -> list[str]:
        weight = example.class_weight
        factor = "" if weight is None else f"{writer.setting(weight)} × "
        divisor = f" / {settings.divisor}" if settings.divisor > 1 else ""
        return enclosed(factor, grouped(pieces) if is_sum and factor + divisor else pieces, divisor)

    def line(write: Callable[[Term], str]) -> None:
        terms = list(map(write, shown))
        if smaller:
            combine = max if example.takes_worst else sum
            terms.append(writer.result(combine([term.loss for term in smaller])))
        if zeros:
            terms.append(f"{zeros} × 0" if zeros > 1 and not example.takes_worst else "0")
        pieces = largest(terms) if example.takes_worst else added(terms)
        writer.line(*scaled(pieces, is_sum=not example.takes_worst))

    power = "²" if settings.squared else ""
    line(lambda term: costed(term, f"max(0, {inside(term)}){power}"))
    line(lambda term: costed(term, f"max(0, {writer.result(term.violation)}){power}"))
    if settings.squared:
        line(lambda term: costed(term, squared(writer.result(term.clamped))))
    line(lambda term: costed(term, writer.result(term.hinge)))
    line(lambda term: writer.result(term.loss))
    writer.line(*scaled([writer.result(example.combined)], is_sum=False))
    writer.line(writer.result(example.loss))
    return writer.equation("L", str(example.number))


def _score_steps(problem: Problem, example: Breakdown, precision: int | None) -> list[doc.Equation]:
    """The arithmetic of s = Wx + b, if W is small enough to follow."""
    model, features = problem.model, example.features
    if model is None or features is None or not _shows_score_steps(model):
        return []
    steps, x = [], model.inputs(features).tolist()
    for index, (mean, scale) in enumerate(zip(*(model.scaling or ((), ())), strict=True)):
        writer = EquationWriter(precision)
        shifted = f"{writer.datum(float(features[index]))} - {operand(writer.datum(mean))}"
        writer.line(f"({shifted}) / {writer.datum(scale)}")
        writer.line(writer.result(x[index]))
        steps.append(writer.one_line(f"x{index + 1}"))
    for row, name in enumerate(problem.score_names):
        writer = EquationWriter(precision)
        products = [
            f"{operand(writer.datum(weight))} × {operand(writer.datum(value))}"
            for weight, value in zip(model.weights[row].tolist(), x, strict=True)
        ]
        bias = [plus(writer.datum(model.bias[row]))] if model.bias.any() else []
        writer.line(*added(products), *bias)
        writer.line(writer.result(example.scores[row]))
        steps.append(writer.one_line("s", "" if problem.binary else name))
    return steps
