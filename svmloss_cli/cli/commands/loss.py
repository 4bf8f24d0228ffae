"""`svmloss loss`, the default command."""

from functools import partial

from svmloss_cli.cli.command import Ending, command
from svmloss_cli.cli.expecting import EXPECT_OR_LIMIT, Expectation, Expected
from svmloss_cli.cli.options.sections import INPUT, LOSS_OR_LIBRARY, MODEL
from svmloss_cli.cli.options.showing import EVALUATION, SELECTION, Evaluation, Selection
from svmloss_cli.cli.output import Output, RowStream, open_figure, output_section
from svmloss_cli.cli.progress import followed, reading_fields
from svmloss_cli.core.evaluation.report import Scorer
from svmloss_cli.load.options import Request
from svmloss_cli.load.scores import in_batches, open_input
from svmloss_cli.messages import Notes, UserError
from svmloss_cli.render.document import Block
from svmloss_cli.views import summary as view
from svmloss_cli.views.losses import example_columns, examples_table, histogram_blocks, loss_fields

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
    evaluation.check(output.format, selection)
    if output.format in ("csv", "jsonl") and not evaluation.keys and expected == (None,) * 3:
        _refuse_options_of_the_total(request, output.format)
    request = evaluation.applied_to(request).with_inputs(checks_a_number=expected.has_answers)
    writer = LossWriter(selection, evaluation, output)

    opened = open_input(request)  # 1. Open the table.
    reading = opened.input.decide()  # 2. Decide how it is read.
    loaded = in_batches(opened, reading)  # 3. Read it in batches, as they are needed.
    loaded = followed(loaded, output, writer.writes_rows)
    checks = Expectation(expected, loaded, request.loss, selection.example, output.precision)
    scorer = evaluation.scorer(checks.loaded)  # 4. Score each batch, and add it to the totals.
    writer.write(scorer, checks)  # 5. Render.
    return checks.ending(output)


def _refuse_options_of_the_total(request: Request, format: str) -> None:
    for name in filter(request.loss.given.__contains__, ("reduction", "reg")):
        flag = "-C" if request.loss.slack_cost else f"--{name}"
        raise UserError(f"{flag} changes only the total, and -f {format} has none.")


class LossWriter:
    """Takes from the scorer what the format has room for, and writes it."""

    def __init__(self, selection: Selection, evaluation: Evaluation, output: Output) -> None:
        self._selection, self._evaluation, self._output = selection, evaluation, output
        self._figure = open_figure(evaluation.plot)
        self.writes_rows = output.format in ("csv", "jsonl", "json") and not selection.picks_some

    def write(self, scorer: Scorer, checks: Expectation) -> None:
        output, notes = self._output, checks.loaded.notes
        if output.is_for_people:
            blocks = self._blocks(scorer, notes)
            output.document(blocks + checks.blocks(scorer.totals.loss, scorer.files))
        elif output.format == "value":
            checks.judge(total := scorer.total())
            output.value(total)
        elif scorer.groups and output.format != "json":
            checks.judge(scorer.total(), scorer.files)
            output.groups(scorer.groups.keys, view.group_figures(scorer.groups))
        else:
            self._stream(scorer, checks)
        if self._figure and scorer.margins:
            from svmloss_cli.render.figures import draw_margins

            self._figure.save(partial(draw_margins, scorer.margins.histogram()), notes)

    def _blocks(self, scorer: Scorer, notes: Notes) -> list[Block]:
        selection, show, precision = self._selection, self._evaluation.shown, self._output.precision
        found = scorer.report(selection.picker(0 if self._evaluation.is_overview else MOST_SHOWN))
        if not self._evaluation.is_overview:
            selection.note_the_rest(found, notes)
        blocks: list[Block] = [examples_table(found, precision, show)] if found.examples else []
        if groups := scorer.groups:
            most = None if selection.all else MOST_GROUPS
            blocks.append(view.group_table(groups.keys, groups.rows(), precision, most))
        if selection.by_class:
            blocks.append(view.by_class_table(found.totals, precision))
        if scorer.margins:
            blocks += histogram_blocks(scorer.margins.histogram(), precision)
        return [*blocks, view.summary(found.totals, precision)]

    def _stream(self, scorer: Scorer, checks: Expectation) -> None:
        selection, show, read = self._selection, self._evaluation.shown, checks.loaded.stream
        stream = RowStream(self._output, partial(example_columns, scorer.problem, show=show))

        def closing() -> dict[str, object]:
            fields = loss_fields(scorer, selection.by_class) | reading_fields(read)
            return fields | checks.judge(scorer.totals.loss, scorer.files)

        if selection.picks_some:
            texts = iter([stream.text_of(scorer.report(selection.picker(0)).examples)])
        else:
            texts = scorer.each(stream.text_of)
        stream.write(texts, view.setting_fields(scorer.problem), closing)
