"""What `explain` says: the examples worked out, then the average and the penalty."""

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.breakdown import breakdowns
from svmloss_cli.core.evaluation.report import Report
from svmloss_cli.core.settings import Settings
from svmloss_cli.render.document import Block, Equation, Facts, Paragraph
from svmloss_cli.views.arithmetic import EquationWriter, added, enclosed, grouped, squared
from svmloss_cli.views.example import question, worked
from svmloss_cli.views.losses import more_examples
from svmloss_cli.views.summary import (
    by_class_table,
    context_facts,
    loss_facts,
    setting_fields,
    total_fields,
)

MOST_WRITTEN_WEIGHTS = 24


def explanation(report: Report, by_class: bool, precision: int | None) -> list[Block]:
    """The document of `explain`. It ends with the loss."""
    totals = report.totals
    classes = [by_class_table(totals, precision)] if by_class else []
    facts = Facts([*context_facts(totals), *loss_facts(totals, precision)])
    return [*working(report, precision), *classes, facts]


def working(report: Report, precision: int | None) -> list[Block]:
    """Each example, the penalty, and L."""
    problem, others = report.problem, more_examples(report)
    blocks: list[Block] = [
        worked(problem, e, precision) for e in breakdowns(problem, report.examples)
    ]
    if others and blocks:
        blocks.append(Paragraph(others, "faint"))
    if problem.weights is not None and problem.settings.reg:
        blocks.append(_regularizer(problem.weights, problem.settings, precision))
    return [*blocks, average(report, precision)]


def questions(report: Report, precision: int | None) -> list[list[Block]]:
    """What `--pause` asks before the answer for each example, and before the total."""
    examples = breakdowns(report.problem, report.examples)
    asked = [question(report.problem, example, precision) for example in examples]
    return [*asked, [Paragraph("What is the loss L of all examples together?", "strong")]]


def _regularizer(weights: Matrix, settings: Settings, precision: int | None) -> Equation:
    writer = EquationWriter(precision)
    if weights.size <= MOST_WRITTEN_WEIGHTS:
        entries = map(writer.datum, weights.ravel().tolist())
        writer.line(*added([squared(w) if settings.penalty == "l2" else f"|{w}|" for w in entries]))
    writer.line(writer.result(loss.regularizer(weights, settings)))
    return writer.equation("R(W)")


def average(report: Report, precision: int | None) -> Equation:
    """From the examples' losses and the penalty to L."""
    problem, totals, writer = report.problem, report.totals, EquationWriter(precision)
    settings, is_mean = problem.settings, problem.settings.reduction == "mean"

    def line(terms: list[str], divided: bool) -> None:
        pieces = added(terms)
        if divided:
            pieces = enclosed(
                "", grouped(pieces), f" / {writer.result(totals.sum.denominator(settings))}"
            )
        if problem.weights is not None and settings.reg:
            size = writer.result(loss.regularizer(problem.weights, settings))
            pieces.append(f"+ {writer.setting(settings.reg)} × {size}")
        writer.line(*pieces)

    if (everything := report.everything) is not None:
        terms = list(map(writer.result, everything.losses.tolist()))
        if (sample_weights := everything.batch.sample_weights) is not None:
            pairs = zip(sample_weights, terms, strict=True)
            terms = [f"{writer.datum(v)} × {term}" for v, term in pairs]
        line(terms, is_mean)
    if totals.count > 1 or totals.sum.sample_weight != 1 or everything is None:
        line([writer.result(totals.sum.loss)], is_mean)
    if settings.reg:
        writer.line(writer.result(totals.data_loss), f"+ {writer.result(problem.reg_loss)}")
    writer.line(writer.result(totals.loss))
    return writer.equation("L") if settings.reg else writer.one_line("L")


def explanation_fields(report: Report, by_class: bool) -> dict[str, object]:
    """The JSON of `explain`."""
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
    return setting_fields(problem) | listed | total_fields(report.totals, by_class)
