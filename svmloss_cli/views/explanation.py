"""What `explain` says: the examples worked out, then the average and the penalty."""

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.breakdown import breakdowns
from svmloss_cli.core.report import Report
from svmloss_cli.core.settings import Settings
from svmloss_cli.render.document import Block, Equation, Paragraph
from svmloss_cli.views.chalk import Chalk, added, enclosed, grouped, squared
from svmloss_cli.views.example import worked
from svmloss_cli.views.losses import more_examples
from svmloss_cli.views.summary import by_class_table, setting_fields, summary, total_fields

MOST_WRITTEN_WEIGHTS = 24


def explanation(report: Report, by_class: bool, precision: int | None) -> list[Block]:
    problem, others = report.problem, more_examples(report)
    blocks: list[Block] = [
        worked(problem, e, precision) for e in breakdowns(problem, report.examples)
    ]
    if others and blocks:
        blocks.append(Paragraph(others, "faint"))
    if problem.weights is not None and problem.settings.reg:
        blocks.append(_regularizer(problem.weights, problem.settings, precision))
    blocks.append(average(report, precision))
    if by_class:
        blocks.append(by_class_table(report.totals, precision))
    return [*blocks, summary(report.totals, precision)]


def _regularizer(weights: Matrix, settings: Settings, precision: int | None) -> Equation:
    chalk = Chalk(precision)
    if weights.size <= MOST_WRITTEN_WEIGHTS:
        entries = map(chalk.datum, weights.ravel().tolist())
        chalk.line(*added([squared(w) if settings.penalty == "l2" else f"|{w}|" for w in entries]))
    chalk.line(chalk.result(loss.regularizer(weights, settings)))
    return chalk.equation("R(W)")


def average(report: Report, precision: int | None) -> Equation:
    problem, totals, chalk = report.problem, report.totals, Chalk(precision)
    settings, is_mean = problem.settings, problem.settings.reduction == "mean"

    def line(terms: list[str], divided: bool) -> None:
        pieces = added(terms)
        if divided:
            pieces = enclosed("", grouped(pieces), f" / {chalk.result(totals.sum.weight)}")
        if problem.weights is not None and settings.reg:
            size = chalk.result(loss.regularizer(problem.weights, settings))
            pieces.append(f"+ {chalk.setting(settings.reg)} × {size}")
        chalk.line(*pieces)

    if (everything := report.everything) is not None:
        terms = list(map(chalk.result, everything.losses.tolist()))
        if (weights := everything.batch.sample_weights) is not None:
            terms = [f"{chalk.datum(v)} × {term}" for v, term in zip(weights, terms, strict=True)]
        line(terms, is_mean)
    if totals.sum.weight != 1 or everything is None:
        line([chalk.result(totals.sum.loss)], is_mean)
    if settings.reg:
        chalk.line(chalk.result(totals.data_loss), f"+ {chalk.result(problem.reg_loss)}")
    chalk.line(chalk.result(totals.loss))
    return chalk.equation("L") if settings.reg else chalk.one_line("L")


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
    return setting_fields(problem) | listed | total_fields(report.totals, by_class)
