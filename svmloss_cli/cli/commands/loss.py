"""`svmloss loss`, the default command."""

from decimal import Decimal
from functools import partial

from svmloss_cli.cli.command import Ending, command
from svmloss_cli.cli.expecting import EXPECT, Expectation
from svmloss_cli.cli.loading import open_input
from svmloss_cli.cli.options.sections import INPUT, LOSS_OR_LIBRARY, MODEL
from svmloss_cli.cli.options.selection import SELECTION, Selection
from svmloss_cli.cli.output import Output, output_section
from svmloss_cli.cli.streaming import stream_examples
from svmloss_cli.core.report import report
from svmloss_cli.core.totals import add_up, loss_sum
from svmloss_cli.load.options import Request
from svmloss_cli.parallel import ordered_map
from svmloss_cli.render import RENDERERS
from svmloss_cli.views.losses import loss_document

MOST_SHOWN = 20
OUTPUT = output_section("value", "csv", "jsonl", *RENDERERS)


@command(INPUT, LOSS_OR_LIBRARY, SELECTION, EXPECT, OUTPUT, MODEL)
def loss(request: Request, selection: Selection, expect: Decimal | None, output: Output) -> Ending:
    """Each example's loss, and the average (the default).

    L_i = Σ max(0, s_j - s_y + Δ) over the rival classes j. FILE holds a row of scores for each
    example: CSV, JSON, NumPy and more. Several files are one data set, and - is standard input.

    Examples:
        svmloss samples/lecture.csv
        svmloss -s 3.2,5.1,-1.7 -y cat --classes cat,car,frog -f value
        svmloss samples/lecture.csv --squared --worst 1 -f json
        svmloss --features samples/points.csv --weights samples/weights.csv --reg 0.1
    """
    selection.check(output.format)
    is_streamed = output.format in ("csv", "jsonl", "json")
    fills_terminal = is_streamed and output.to.is_terminal and not selection.picks_some
    loaded = open_input(request, output, shows_progress=not fills_terminal)
    expectation = Expectation(expect, loaded, request.loss)
    problem, batches = loaded.problem, expectation.loaded.batches
    if output.format == "value":
        total = add_up(ordered_map(partial(loss_sum, settings=problem.settings), batches)).total(
            problem
        )
        expectation.judge(total)
        output.value(total)
    elif is_streamed:
        stream_examples(expectation, selection, output)
    else:
        found = report(problem, batches, selection.picker(MOST_SHOWN))
        selection.note_the_rest(found, loaded.notes)
        document = loss_document(found, selection.by_class, output.precision)
        output.document(document + expectation.blocks(found.totals.loss))
    return expectation.ending(output)
