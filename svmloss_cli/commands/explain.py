"""`svmloss explain`."""

from svmloss_cli.commands.command import command
from svmloss_cli.commands.loading import load
from svmloss_cli.commands.options import INPUT, LOSS_OR_LIBRARY, MODEL, LossOptions, ModelOptions
from svmloss_cli.commands.output import Output, output_section
from svmloss_cli.commands.selection import SELECTION, Selection
from svmloss_cli.core.report import report
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.views.explanation import explanation, explanation_fields

MOST_SHOWN = 10


@command(INPUT, LOSS_OR_LIBRARY, SELECTION, output_section("markdown", "latex"), MODEL)
def explain(
    inputs: InputOptions,
    model: ModelOptions,
    loss_options: LossOptions,
    selection: Selection,
    output: Output,
) -> None:
    """How the loss comes about, step by step.

    Shows the first 10 examples. Each line follows from the one above; ≈ marks rounding.

    Examples:
        svmloss explain samples/lecture.csv
        svmloss explain samples/lecture.csv --example 3 --squared -f latex
        svmloss explain --features 1,2 --weights "1,0; 0,1; 1,1" --bias 0,0,.5 -y 0 --reg 0.1
    """
    selection.check(output.format)
    problem, batches, _ = load(inputs, model, loss_options)
    found = report(problem, batches, selection.keeper(MOST_SHOWN))
    selection.note_the_rest(found)
    output.result(
        lambda: explanation_fields(found, selection.by_class),
        lambda: explanation(found, selection.by_class, output.precision),
    )
