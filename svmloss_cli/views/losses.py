"""The table of examples that `svmloss` prints."""

from svmloss_cli.core.report import Report
from svmloss_cli.errors import counted
from svmloss_cli.render.document import Block, Column, Span, Table, Text
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.summary import by_class_table, summary

MOST_SCORE_COLUMNS = 10


def loss_document(report: Report, by_class: bool, precision: int | None) -> list[Block]:
    """The document of `loss`."""
    return [
        *([examples_table(report, precision)] if len(report.examples) else []),
        *([by_class_table(report.totals, precision)] if by_class else []),
        summary(report.totals, precision),
    ]


def examples_table(report: Report, precision: int | None) -> Table:
    """A row for each example that was kept."""
    problem, batch = report.problem, report.examples.batch
    losses, predicted = report.examples.losses, report.examples.predicted
    score_names = problem.score_names if len(problem.score_names) <= MOST_SCORE_COLUMNS else []
    weights = [] if batch.sample_weights is None else [batch.sample_weights]
    columns = [
        *map(Column, ("id", "label", "predicted")),
        *(Column(name, numeric=True, if_narrow="drop") for name in score_names),
        *(Column("weight", numeric=True) for _ in weights),
        Column("loss", numeric=True),
    ]
    rows: list[list[Text]] = []
    for row, (label, guess) in enumerate(zip(batch.labels, predicted, strict=True)):
        scores = enumerate(batch.values[row, : len(score_names)].tolist())
        true_column = -1 if problem.binary else label
        rows.append(
            [
                batch.id_of(row),
                Span(problem.classes[label], "true"),
                problem.classes[guess]
                if guess == label
                else Span(f"{problem.classes[guess]} ✗", "bad"),
                *(
                    Span(for_people(s, precision), "true" if k == true_column else "")
                    for k, s in scores
                ),
                *(for_people(weight[row], precision) for weight in weights),
                Span(for_people(losses[row], precision), "strong" if losses[row] else "good"),
            ]
        )
    return Table(columns, rows, more_examples(report))


def more_examples(report: Report) -> str:
    """How many examples are not shown, if any."""
    hidden = report.totals.count - len(report.examples)
    return f"… and {counted(hidden, 'other example')}" if hidden > 0 else ""
