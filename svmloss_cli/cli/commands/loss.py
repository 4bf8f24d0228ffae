"""`svmloss loss`, the default command."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from svmloss_cli.cli.command import Ending, command
from svmloss_cli.cli.expecting import EXPECT_OR_LIMIT, Expectation, Expected
from svmloss_cli.cli.loading import open_input, reading_fields
from svmloss_cli.cli.options.evaluation import EVALUATION, Evaluation
from svmloss_cli.cli.options.loss import LOSS_OR_LIBRARY
from svmloss_cli.cli.options.sections import INPUT, MODEL
from svmloss_cli.cli.options.selection import SELECTION, Selection
from svmloss_cli.cli.output import Output, RowStream, open_figure, output_section
from svmloss_cli.core.batch import Batch, Scored
from svmloss_cli.core.evaluation.report import First, Summaries, report
from svmloss_cli.core.totals import add_up, loss_sum
from svmloss_cli.load.options import Request
from svmloss_cli.load.scores import Loaded
from svmloss_cli.parallel import ordered_map
from svmloss_cli.render.document import Block
from svmloss_cli.views.losses import example_columns, examples_table, histogram_blocks, loss_fields
from svmloss_cli.views.summary import (
    by_class_table,
    group_lines,
    group_table,
    setting_fields,
    summary,
)

MOST_SHOWN, MOST_GROUPS = 20, 50
OUTPUT = output_section("value", "csv", "jsonl")


@command(INPUT, LOSS_OR_LIBRARY, SELECTION, EVALUATION, EXPECT_OR_LIMIT, OUTPUT, MODEL)
def loss(
    request: Request,
    selection: Selection,
    evaluation: Evaluation,
    expected: Expected,
    output: Output,
) -> Ending:
    """Each example's loss, and the average (the default).

    L_i = Σ max(0, s_j - s_y + Δ), where y is the true class and j runs over the other classes.

    FILE has a row of scores for each example: CSV, JSON, NumPy and more. Several files are one
    data set, and - is standard input.

    Examples:
        svmloss samples/lecture.csv --margin 2 --squared
        svmloss -s 3.2,5.1,-1.7 -y cat --classes cat,car,frog --expect 2.9
        svmloss samples/lecture.csv --worst 2 --show margin,rival -f csv
        svmloss samples/lecture.csv --by predicted --histogram --summary
        svmloss --features samples/points.csv --weights samples/weights.csv --reg 0.1
    """
    selection.check(output.format, bool(evaluation.keys))
    evaluation.check(output.format, selection)
    figure, is_streamed = open_figure(evaluation.plot), output.format in ("csv", "jsonl", "json")
    fills_terminal = is_streamed and output.to.is_terminal and not selection.picks_some
    request = evaluation.applied_to(request).with_inputs(checks_a_number=expected.has_answers)
    opened = open_input(request, output, shows_progress=not fills_terminal)
    if evaluation.by_file:
        from svmloss_cli.load.by_file import noting_differences

        opened = opened._replace(batches=noting_differences(opened.batches, opened.notes))
    expectation = Expectation(expected, opened, request.loss, selection.example, output.precision)
    loaded, summaries = (
        expectation.loaded,
        Summaries(opened.problem, evaluation.keys, evaluation.histogram),
    )

    if output.format == "value":
        total = _total(loaded, summaries)
        expectation.judge(total)
        output.value(total)
    elif summaries.groups and output.format in ("csv", "jsonl"):
        expectation.judge(_total(loaded, summaries))
        output.to.write(
            group_lines(summaries.groups, output.format, output.precision, output.csv_cell)
        )
    elif is_streamed:
        _stream(expectation, summaries, selection, evaluation.shown, output)
    else:
        blocks = _document(loaded, summaries, selection, evaluation.shown, output.precision)
        output.document(blocks + expectation.blocks(summaries.totals.loss))

    if figure and summaries.margins:
        from svmloss_cli.render.figures import draw_margins

        figure.save(partial(draw_margins, summaries.margins.histogram()), loaded.notes)
    return expectation.ending(output)


def _total(loaded: Loaded, summaries: Summaries) -> float:
    if summaries.groups or summaries.margins:
        return report(loaded.problem, loaded.batches, First(0), summaries).totals.loss
    sums = ordered_map(partial(loss_sum, settings=loaded.problem.settings), loaded.batches)
    return add_up(sums).total(loaded.problem)


def _stream(
    expectation: Expectation,
    summaries: Summaries,
    selection: Selection,
    show: Sequence[str],
    output: Output,
) -> None:
    loaded, problem = expectation.loaded, summaries.problem
    stream = RowStream[Scored](output, lambda scored: example_columns(problem, scored, show))

    def written(batch: Batch) -> tuple[Scored, tuple[str, bytes]]:
        scored = summaries.score(batch)
        return scored, stream.text_of(scored)

    def texts() -> Iterator[tuple[str, bytes]]:
        if selection.picks_some:
            yield stream.text_of(
                report(problem, loaded.batches, selection.picker(0), summaries).examples
            )
            return
        for scored, text in ordered_map(written, loaded.batches):
            summaries.add(scored)
            yield text

    def closing() -> dict[str, object]:
        fields = loss_fields(summaries, selection.by_class) | reading_fields(loaded.stream)
        return fields | expectation.judge(summaries.totals.loss)

    stream.write(texts(), setting_fields(problem), closing)


def _document(
    loaded: Loaded,
    summaries: Summaries,
    selection: Selection,
    show: Sequence[str],
    precision: int | None,
) -> list[Block]:
    """Beside groups or a histogram, examples are shown only on request."""
    is_overview = bool(summaries.groups or summaries.margins) and not show
    found = report(
        loaded.problem,
        loaded.batches,
        selection.picker(0 if is_overview else MOST_SHOWN),
        summaries,
    )
    if not is_overview:
        selection.note_the_rest(found, loaded.notes)
    blocks: list[Block] = [examples_table(found, precision, show)] if len(found.examples) else []
    if groups := summaries.groups:
        blocks.append(
            group_table(
                groups.keys, groups.rows(), precision, math.inf if selection.all else MOST_GROUPS
            )
        )
    if selection.by_class:
        blocks.append(by_class_table(found.totals, precision))
    if summaries.margins:
        blocks += histogram_blocks(summaries.margins.histogram(), precision)
    return [*blocks, summary(found.totals, precision)]
