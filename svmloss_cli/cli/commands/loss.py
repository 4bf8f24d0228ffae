"""`svmloss loss`, the default command."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from svmloss_cli.cli.command import Ending, command
from svmloss_cli.cli.expecting import EXPECT_OR_LIMIT, Expectation, Expected
from svmloss_cli.cli.options.sections import INPUT, LOSS_OR_LIBRARY, MODEL
from svmloss_cli.cli.options.showing import EVALUATION, SELECTION, Evaluation, Selection
from svmloss_cli.cli.output import Output, RowStream, open_figure, output_section
from svmloss_cli.cli.progress import followed, reading_fields
from svmloss_cli.core.batch import Batch, Scored
from svmloss_cli.core.evaluation.report import First, Report, Summaries, report
from svmloss_cli.core.totals import add_up, loss_sum
from svmloss_cli.errors import UserError
from svmloss_cli.load.options import Request
from svmloss_cli.load.scores import Loaded, in_batches, open_input
from svmloss_cli.notes import Notes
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

    If the header leaves a doubt, svmloss asks a question, with exit status 2. It never asks how
    to read the scores if you give --label-column, --score-columns and a flag such as --raw-scores.

    Examples:
        svmloss samples/lecture.csv --margin 2 --squared
        svmloss -s 3.2,5.1,-1.7 -y cat --classes cat,car,frog --expect 2.9
        svmloss samples/lecture.csv --worst 2 --show margin,rival -f csv
        svmloss samples/lecture.csv --by predicted --histogram --summary
        svmloss --features samples/points.csv --weights samples/weights.csv --reg 0.1
    """
    selection.check(output.format, bool(evaluation.keys))
    evaluation.check(output.format, selection)
    if (
        output.format in ("csv", "jsonl")
        and not evaluation.keys
        and expected == Expected(None, None)
    ):
        _refuse_options_of_the_total(request, output.format)
    figure = open_figure(evaluation.plot)
    request = evaluation.applied_to(request).with_inputs(checks_a_number=expected.has_answers)

    opened = open_input(request)  # 1. Open the table.
    reading = opened.input.decide()  # 2. Decide the reading.
    loaded = in_batches(opened, reading)  # 3. Read it in batches of scores.

    expectation = Expectation(
        expected,
        _watched(loaded, selection, output),
        request.loss,
        selection.example,
        output.precision,
    )
    problem, batches = expectation.loaded.problem, expectation.loaded.batches
    summaries = Summaries(problem, evaluation.keys, evaluation.histogram, evaluation.by_file)
    if output.is_for_people:
        picker = selection.picker(0 if evaluation.is_overview else MOST_SHOWN)
        scored = report(problem, batches, picker, summaries)  # 4. Score.
        blocks = _blocks(scored, summaries, selection, evaluation, output.precision, loaded.notes)
        blocks += expectation.blocks(scored.totals.loss, summaries.files)
        output.document(blocks)  # 5. Render.
    else:
        _write_for_programs(expectation, summaries, selection, evaluation.shown, output)

    if figure and summaries.margins:
        from svmloss_cli.render.figures import draw_margins

        figure.save(partial(draw_margins, summaries.margins.histogram()), loaded.notes)
    return expectation.ending(output)


def _refuse_options_of_the_total(request: Request, format: str) -> None:
    for name in ("reduction", "reg"):
        if name in request.loss.given:
            flag = "-C" if request.loss.slack_cost else f"--{name}"
            raise UserError(f"{flag} changes only the total, and -f {format} has none.")


def _watched(loaded: Loaded, selection: Selection, output: Output) -> Loaded:
    """The input with its progress bar and, for --by-file, a look at whether the files agree."""
    writes_rows = output.format in ("csv", "jsonl", "json") and not selection.picks_some
    loaded = followed(loaded, output, with_bar=not (writes_rows and output.to.is_terminal))
    if loaded.reading.options.by_file:
        return loaded._replace(batches=_noting_differences(loaded.batches, loaded.notes))
    return loaded


def _write_for_programs(
    expectation: Expectation,
    summaries: Summaries,
    selection: Selection,
    show: Sequence[str],
    output: Output,
) -> None:
    if output.format == "value":
        total = _total(expectation.loaded, summaries)
        expectation.judge(total)
        output.value(total)
    elif summaries.groups and output.format != "json":
        expectation.judge(_total(expectation.loaded, summaries), summaries.files)
        lines = group_lines(summaries.groups, output.format, output.precision, output.csv_cell)
        output.to.write(lines)
    else:
        _stream(expectation, summaries, selection, show, output)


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
        return fields | expectation.judge(summaries.totals.loss, summaries.files)

    stream.write(texts(), setting_fields(problem), closing)


def _blocks(
    found: Report,
    summaries: Summaries,
    selection: Selection,
    evaluation: Evaluation,
    precision: int | None,
    notes: Notes,
) -> list[Block]:
    show = evaluation.shown
    if not evaluation.is_overview:
        selection.note_the_rest(found, notes)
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


def _noting_differences(batches: Iterable[Batch], notes: Notes) -> Iterator[Batch]:
    """The same batches. After the last, a note says if the files' counts or ids differ."""
    counts: Counter[str] = Counter()
    fingerprints: Counter[str] = Counter()  # a sum of hashes needs no memory, and has no order
    for batch in batches:
        [file] = batch.carried["file"].texts
        counts[file] += len(batch)
        if batch.ids is not None:
            fingerprints[file] += sum(map(hash, batch.ids))
        yield batch
    for by_file, what in ((counts, "numbers of examples"), (fingerprints, "ids")):
        first, *others = list(by_file) or [""]
        if other := next((file for file in others if by_file[file] != by_file[first]), None):
            notes.note(
                f"{first} and {other} have different {what}, so their losses do not show which "
                "model is better. To compare two models example by example, use `svmloss diff`."
            )
            return
