"""`svmloss check`."""

import click
import numpy as np

from svmloss_cli.cli.command import Ending, Section, command, option
from svmloss_cli.cli.options.sections import INPUT, LOSS, MODEL
from svmloss_cli.cli.options.values import Number
from svmloss_cli.cli.output import Output, output_section
from svmloss_cli.cli.progress import followed, reading_fields
from svmloss_cli.core.evaluation.report import First, Scorer
from svmloss_cli.core.judging import initial
from svmloss_cli.load import options
from svmloss_cli.load.scores import load, load_without_examples
from svmloss_cli.messages import UserError, counted
from svmloss_cli.readers.limits import CLASS_LIMIT
from svmloss_cli.views.verdicts.initial import check_document, check_fields

# fmt: off
CHECK = Section("Check", [
    option("--num-classes", type=click.IntRange(2, CLASS_LIMIT), metavar="K",
           help="The number of classes, if you give no scores."),
    option("--observed", type=Number(), help="The loss that your code gives at its first step."),
    option("--tolerance", type=Number(may_be_negative=False),
           help="The allowed relative difference; 0.1 (10%) by default."),
])
# fmt: on


@command(CHECK, INPUT, LOSS, output_section("value"), MODEL)
def check(
    request: options.Request,
    output: Output,
    num_classes: int | None,
    observed: float | None,
    tolerance: float | None,
) -> Ending:
    """Whether the loss before training is what it should be.

    With W near 0 all scores are equal, so K classes give a loss of K - 1. The exit status is 1
    if the observed loss differs from that by more than the tolerance.

    Examples:
        svmloss check --num-classes 10 --observed 8.97
        svmloss check -s "0.001 -0.002 0.003; 0 0.002 -0.001" -y 0,1
        svmloss check --num-classes 3 --margin 2 --squared -f value
    """
    if tolerance and tolerance > 1e6:
        raise UserError("it is a share of the expected loss, as 0.1 is for 10%.", "--tolerance")
    inputs = request.inputs
    has_examples = inputs.files or inputs.typed_rows or request.model.features
    needs_none = num_classes or observed is not None or (inputs.classes and not inputs.has_pipe)
    if has_examples or not needs_none:
        loaded = followed(load(request, may_be_untrained=True), output)
        problem, notes = loaded.problem, loaded.notes
        totals = Scorer(problem, loaded.batches).report(First(0)).totals
        read = reading_fields(loaded.stream)
        shares, observed = (
            totals.classes.sample_weights,
            totals.loss if observed is None else observed,
        )
    elif tolerance is not None and observed is None:
        raise UserError("--tolerance applies only with --observed, or with scores.")
    else:
        problem, notes = load_without_examples(request, num_classes)
        shares = np.ones(len(problem.classes))
        read = {"ignored": 0, "columns": None, "warnings": []}
    if num_classes not in (None, len(problem.classes)):
        classes = counted(len(problem.classes), "class")
        raise UserError(f"--num-classes is {num_classes}, but the input has {classes}.")

    found = initial.check(problem, shares, observed, 0.1 if tolerance is None else tolerance)
    if output.format == "value":
        output.value(found.expected)
    else:
        output.result(
            lambda: check_fields(found) | read,
            lambda: check_document(problem, found, output.precision),
        )
    return Ending(notes, found.ok is not False)
