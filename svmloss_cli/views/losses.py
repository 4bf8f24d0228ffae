"""What `loss` says about the examples: their table or columns, and their margins."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from svmloss_cli.core.batch import Scored
from svmloss_cli.core.categories import Coded
from svmloss_cli.core.evaluation.columns import COMPUTED, column_names, computed
from svmloss_cli.core.evaluation.margins import Histogram
from svmloss_cli.core.evaluation.report import Report, Summaries
from svmloss_cli.core.problem import Problem
from svmloss_cli.errors import counted
from svmloss_cli.render.document import Block, Column, Facts, Span, Table, Text, Tone
from svmloss_cli.render.json_text import Verbatim
from svmloss_cli.render.numbers import as_typed, for_people, percent
from svmloss_cli.render.rows import DataColumn
from svmloss_cli.views.summary import group_fields, total_fields

MOST_SCORE_COLUMNS = 10
LONGEST_BAR = 32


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


def example_columns(
    problem: Problem, scored: Scored, show: Sequence[str], has_labels: bool = True
) -> list[DataColumn]:
    """The id and the standard columns, and then what --show names."""
    batch, standard = scored.batch, column_names(is_standard=True, has_labels=has_labels)
    return [
        DataColumn("id", batch.positions if batch.ids is None else batch.ids),
        *(_computed_column(problem, scored, name) for name in standard),
        *shown_columns(problem, scored, show, has_labels),
    ]


def shown_columns(
    problem: Problem, scored: Scored, show: Sequence[str], has_labels: bool = True
) -> list[DataColumn]:
    """What --show names. An input column gets another name if a standard one has its own."""
    taken = ["id", *column_names(is_standard=True, has_labels=has_labels)]
    return [
        _computed_column(problem, scored, name)
        if name in column_names(is_standard=False, has_labels=has_labels)
        else DataColumn(f"input_{name}" if name in taken else name, scored.batch.carried[name])
        for name in show
    ]


def _computed_column(problem: Problem, scored: Scored, name: str) -> DataColumn:
    values, holds = computed(name, scored), COMPUTED[name].holds
    if holds == "classes":
        return DataColumn(name, Coded(values, problem.classes))
    if holds == "numbers":
        return DataColumn(name, values)
    prefix = "" if {"id", *COMPUTED}.isdisjoint(problem.score_names) else "score_"
    return DataColumn(name, values, [prefix + title for title in problem.score_names])


def for_a_table(
    columns: Sequence[DataColumn], precision: int | None
) -> tuple[list[Column], list[list[str]]]:
    """The titles, and the cells of each."""
    titles, cells = [], []
    for name, values, parts in columns:
        if isinstance(values, np.ndarray) and values.dtype.kind == "f":
            titles += [Column(title, numeric=True) for title in parts or [name]]
            numbers = values.reshape(len(values), -1).T.tolist()
            cells += [[for_people(number, precision) for number in part] for part in numbers]
        else:
            titles.append(Column(name))
            cells.append(values.cells() if isinstance(values, Coded) else list(map(str, values)))
    return titles, cells


def histogram_blocks(histogram: Histogram, precision: int | None) -> list[Block]:
    """A bar for each range of margins, and the three kinds of example."""
    negative, inside, met, edges, counts, delta = histogram
    decimals = 6 if precision is None else precision
    rows: list[Sequence[Text]] = []
    for (start, stop), count in zip(pairwise(edges), counts, strict=True):
        bar = "█" * round(LONGEST_BAR * count / max(counts))
        if count and not bar:
            bar = "▏"
        tone: Tone = "bad" if start < 0 else "" if start < delta else "good"
        marks = [name for at, name in ((0, "0"), (delta, f"Δ = {as_typed(delta)}")) if at == start]
        mark = f"◀ {', '.join(marks)}" if marks else ""
        rows.append(
            [
                for_people(start, decimals),
                for_people(stop, decimals),
                f"{count:,}",
                Span(bar, tone),
                mark,
            ]
        )
    columns = [
        *(Column(title, numeric=True) for title in ("margin from", "up to", "examples")),
        Column(""),
        Column(""),
    ]
    total = sum(counts)
    kinds = (
        ("Below 0", negative, "a rival has a higher score"),
        ("From 0 to Δ", inside, "no rival is higher, but the lead is less than Δ"),
        ("Δ or more", met, "the margin is met"),
    )
    return [
        Table(columns, rows),
        Facts([(name, f"{n:,} ({percent(n / total)}): {meaning}") for name, n, meaning in kinds]),
    ]


def margin_fields(histogram: Histogram) -> dict[str, object]:
    """The JSON key `margins`."""
    counts = {name: getattr(histogram, name) for name in ("negative", "inside", "met")}
    return counts | {"edges": Verbatim(histogram.edges), "counts": histogram.counts}
