"""`svmloss explain`."""

from decimal import Decimal

from svmloss_cli.cli.command import Ending, command
from svmloss_cli.cli.expecting import EXPECT, Expectation
from svmloss_cli.cli.loading import open_input, reading_fields
from svmloss_cli.cli.options.loss import LOSS_OR_LIBRARY
from svmloss_cli.cli.options.sections import INPUT, MODEL
from svmloss_cli.cli.options.selection import SELECTION, Selection
from svmloss_cli.cli.output import Output, output_section
from svmloss_cli.core.evaluation.report import report
from svmloss_cli.load.options import Request
from svmloss_cli.views.explanation import explanation, explanation_fields

MOST_SHOWN = 10


@command(INPUT, LOSS_OR_LIBRARY, SELECTION, EXPECT, output_section(), MODEL)
def explain(
    request: Request, selection: Selection, expect: Decimal | None, output: Output
) -> Ending:
    """How the loss is computed, step by step.

    Shows the first 10 examples. Each line follows from the one above; ≈ marks rounding.

    Examples:
        svmloss explain samples/lecture.csv
        svmloss explain samples/lecture.csv --example 3 --squared -f latex
        svmloss explain --features 1,2 --weights "1,0; 0,1; 1,1" --bias 0,0,.5 -y 0 --reg 0.1
    """
    selection.check(output.format)
    loaded = open_input(request, output)
    expectation = Expectation(expect, loaded, request.loss)
    found = report(loaded.problem, expectation.loaded.batches, selection.picker(MOST_SHOWN))
    selection.note_the_rest(found, loaded.notes)
    total, by_class = found.totals.loss, selection.by_class
    output.result(
        lambda: (
            explanation_fields(found, by_class)
            | reading_fields(loaded.stream)
            | expectation.judge(total)
        ),
        lambda: explanation(found, by_class, output.precision) + expectation.blocks(total),
    )
    return expectation.ending(output)
