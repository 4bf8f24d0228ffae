"""The table of examples that `svmloss` prints."""

from collections.abc import Sequence

from svmloss_cli.core.evaluation.report import Report, Summaries
from svmloss_cli.errors import counted
from svmloss_cli.render.document import Column, Span, Table, Text
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.columns import for_a_table, shown_columns
from svmloss_cli.views.groups import group_fields
from svmloss_cli.views.margins import margin_fields
from svmloss_cli.views.summary import total_fields

MOST_SCORE_COLUMNS = 10


def loss_fields(summaries: Summaries, by_class: bool) -> dict[str, object]:
    """The JSON keys of `loss` that are known after the last example."""
    fields = total_fields(summaries.totals, by_class)
    if summaries.groups:
        fields["groups"] = group_fields(summaries.groups)
    if summaries.margins:
        fields["margins"] = margin_fields(summaries.margins.histogram())
    return fields


def examples_table(report: Report, precision: int | None, show: Sequence[str] = ()) -> Table:
    """A row for each example that was kept."""
    problem, batch = report.problem, report.examples.batch
    losses, predicted = report.examples.losses.tolist(), report.examples.predicted.tolist()
    score_names = problem.score_names if len(problem.score_names) <= MOST_SCORE_COLUMNS else []
    score_names = [] if "scores" in show else score_names
    titles, more = for_a_table(shown_columns(problem, report.examples, show), precision)
    sample_weights = [] if batch.sample_weights is None else [batch.sample_weights]
    columns = [
        *map(Column, ("id", "label", "predicted")),
        *(Column(name, numeric=True, if_narrow="drop") for name in score_names),
        *(Column("weight", numeric=True) for _ in sample_weights),
        Column("loss", numeric=True),
        *titles,
    ]
    rows: list[list[Text]] = []
    for row, (label, guess) in enumerate(zip(batch.labels.tolist(), predicted, strict=True)):
        scores = [for_people(s, precision) for s in batch.values[row, : len(score_names)].tolist()]
        true_column = -1 if problem.binary else label
        rows.append(
            [
                batch.id_of(row),
                Span(problem.classes[label], "true"),
                problem.classes[guess]
                if guess == label
                else Span(f"{problem.classes[guess]} ✗", "bad"),
                *(
                    Span(text, "true") if k == true_column else text
                    for k, text in enumerate(scores)
                ),
                *(for_people(column[row], precision) for column in sample_weights),
                Span(for_people(losses[row], precision), "strong" if losses[row] else "good"),
                *(cells[row] for cells in more),
            ]
        )
    return Table(columns, rows, more_examples(report))


def more_examples(report: Report) -> str:
    """How many examples are not shown, if any."""
    hidden = report.totals.count - len(report.examples)
    return f"… and {counted(hidden, 'other example')}" if hidden > 0 else ""
