"""What `loss` says about the examples: their table or columns, and their margins."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Coded
from svmloss_cli.core.batch import Scored
from svmloss_cli.core.evaluation.columns import COMPUTED, column_names, computed
from svmloss_cli.core.evaluation.margins import Histogram
from svmloss_cli.core.evaluation.report import Report, Scorer
from svmloss_cli.core.problem import Problem
from svmloss_cli.messages import counted
from svmloss_cli.render import document as doc
from svmloss_cli.render.json_text import Verbatim
from svmloss_cli.render.numbers import as_typed, for_people, percent
from svmloss_cli.render.rows import DataColumn
from svmloss_cli.views.summary import group_fields, group_figures, total_fields

MOST_SCORE_COLUMNS = 10
LONGEST_BAR = 32


def loss_fields(scorer: Scorer, by_class: bool) -> dict[str, object]:
    """The JSON keys of `loss` that are known after the last example."""
    fields = total_fields(scorer.totals, by_class)
    if scorer.groups:
        fields["groups"] = group_fields(scorer.groups.keys, group_figures(scorer.groups))
    if scorer.margins:
        fields["margins"] = margin_fields(scorer.margins.histogram())
    return fields


def examples_table(
    report: Report, precision: int | None, show: Sequence[str] = ()
) -> doc.TableBlock:
    """A row for each example that was kept."""
    problem, examples, batch = report.problem, report.examples, report.examples.batch
    labels, losses = batch.labels.tolist(), examples.losses.tolist()
    true = [doc.Span(name, "true") for name in problem.classes]
    wrong = [doc.Span(f"{name} ✗", "bad") for name in problem.classes]
    guesses = zip(examples.predicted.tolist(), labels, strict=True)
    columns = [doc.Column("id"), doc.Column("label"), doc.Column("predicted")]
    cells: list[Sequence[doc.Text]] = [
        batch.all_ids(),
        [true[label] for label in labels],
        [problem.classes[guess] if guess == label else wrong[guess] for guess, label in guesses],
    ]

    if len(problem.score_names) <= MOST_SCORE_COLUMNS and "scores" not in show:
        for k, name in enumerate(problem.score_names):
            scores = zip(_written(batch.values[:, k], precision), labels, strict=True)
            own_label = None if problem.binary else k
            columns.append(doc.Column(name, numeric=True, if_narrow="drop"))
            cells.append([doc.Span(s, "true") if label == own_label else s for s, label in scores])
    if batch.sample_weights is not None:
        columns.append(doc.Column("weight", numeric=True))
        cells.append(_written(batch.sample_weights, precision))
    columns.append(doc.Column("loss", numeric=True))
    cells.append([doc.Span(for_people(n, precision), "strong" if n else "good") for n in losses])

    titles, shown = for_a_table(shown_columns(problem, examples, show), precision)
    return doc.TableBlock(
        columns + titles, list(zip(*cells, *shown, strict=True)), more_examples(report)
    )


def _written(numbers: AnyArray, precision: int | None) -> list[str]:
    return [for_people(number, precision) for number in numbers.tolist()]


def more_examples(report: Report) -> str:
    """A caption that says how many examples are not shown. It is empty if all are."""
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
    """The columns of `--show`. One that has the name of a standard column gets `input_` first."""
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
) -> tuple[list[doc.Column], list[list[str]]]:
    """The columns as a table's titles, and the cells under each title."""
    titles, cells = [], []
    for name, values, parts in columns:
        if isinstance(values, np.ndarray) and values.dtype.kind == "f":
            titles += doc.numeric_columns(*parts or [name])
            cells += [_written(part, precision) for part in values.reshape(len(values), -1).T]
        else:
            titles.append(doc.Column(name))
            cells.append(values.cells() if isinstance(values, Coded) else list(map(str, values)))
    return titles, cells


def histogram_blocks(histogram: Histogram, precision: int | None) -> list[doc.Block]:
    """A bar for each range of margins, and the three kinds of example."""
    negative, inside, met, edges, counts, delta = histogram
    decimals = 6 if precision is None else precision
    rows: list[Sequence[doc.Text]] = []
    for (start, stop), count in zip(pairwise(edges), counts, strict=True):
        bar = "█" * round(LONGEST_BAR * count / max(counts))
        if count and not bar:
            bar = "▏"
        tone: doc.Tone = "bad" if start < 0 else "" if start < delta else "good"
        marks = [name for at, name in ((0, "0"), (delta, f"Δ = {as_typed(delta)}")) if at == start]
        mark = f"◀ {', '.join(marks)}" if marks else ""
        ends = for_people(start, decimals), for_people(stop, decimals)
        rows.append([*ends, f"{count:,}", doc.Span(bar, tone), mark])
    columns = [
        *doc.numeric_columns("margin from", "up to", "examples"),
        doc.Column("", if_narrow="shrink"),
        doc.Column("", if_narrow="drop"),
    ]
    total = sum(counts)
    kinds = (
        ("Below 0", negative, "a rival has a higher score"),
        ("From 0 to Δ", inside, "no rival is higher, but the lead is less than Δ"),
        ("Δ or more", met, "the margin is met"),
    )
    return [
        doc.TableBlock(columns, rows),
        doc.Facts(
            [(name, f"{n:,} ({percent(n / total)}): {meaning}") for name, n, meaning in kinds]
        ),
    ]


def margin_fields(histogram: Histogram) -> dict[str, object]:
    counts = {name: getattr(histogram, name) for name in ("negative", "inside", "met")}
    return counts | {"edges": Verbatim(histogram.edges), "counts": histogram.counts}
