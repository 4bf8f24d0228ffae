"""`svmloss check`."""

import sys

import click
import numpy as np

from svmloss_cli.commands.command import CHECK_FAILED, Section, command, option
from svmloss_cli.commands.loading import check_model_options, load, weights_for_penalty
from svmloss_cli.commands.loss_settings import resolve
from svmloss_cli.commands.options import INPUT, LOSS, MODEL, LossOptions, ModelOptions, flag_of
from svmloss_cli.commands.output import Output, output_section
from svmloss_cli.commands.values import Number
from svmloss_cli.core import initial
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.report import report
from svmloss_cli.core.selection import First
from svmloss_cli.core.settings import Settings
from svmloss_cli.errors import UserError, counted
from svmloss_cli.readers.class_names import Classes
from svmloss_cli.readers.limits import CLASS_LIMIT
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.views.initial import check_document, check_fields

# fmt: off
CHECK = Section("Check", [
    option("--num-classes", type=click.IntRange(2, CLASS_LIMIT), metavar="K",
           help="In place of a file of first-step scores."),
    option("--observed", type=Number(), help="The loss that your code gives at its first step."),
    option("--tolerance", type=Number(may_be_negative=False), default=0.1,
           help="Relative; 0.1 by default."),
])
# fmt: on


@command(CHECK, INPUT, LOSS, output_section("value"), MODEL)
def check(
    inputs: InputOptions,
    model: ModelOptions,
    loss_options: LossOptions,
    output: Output,
    num_classes: int | None,
    observed: float | None,
    tolerance: float,
) -> int:
    """Whether the loss before training is what it should be.

    With W near 0 all scores are equal, so K classes give a loss of K - 1. The exit status is 1
    if the observed loss is further off than the tolerance.

    Examples:
        svmloss check --num-classes 10 --observed 8.97
        svmloss check -s "0.001 -0.002 0.003; 0 0.002 -0.001" -y 0,1
        svmloss check --num-classes 3 --margin 2 --squared -f value
    """
    has_examples = inputs.files or inputs.scores or model.features
    needs_no_examples = (
        num_classes or observed is not None or (inputs.classes and sys.stdin.isatty())
    )
    if has_examples or not needs_no_examples:
        problem, batches, _ = load(inputs, model, loss_options)
        totals = report(problem, batches, First(0)).totals
        shares, observed = totals.class_weights, totals.loss if observed is None else observed
    else:
        problem = _without_examples(num_classes, inputs, model, loss_options)
        shares = np.ones(len(problem.classes))
    if num_classes not in (None, len(problem.classes)):
        classes = counted(len(problem.classes), "class")
        raise UserError(f"--num-classes is {num_classes}, but the input has {classes}.")

    found = initial.check(problem, shares, observed, tolerance)
    if output.format == "value":
        output.value(found.expected)
    else:
        output.result(
            lambda: check_fields(found), lambda: check_document(problem, found, output.precision)
        )
    return CHECK_FAILED if found.ok is False else 0


def _without_examples(
    count: int | None, inputs: InputOptions, model: ModelOptions, options: LossOptions
) -> Problem:
    check_model_options(inputs, model, options)
    bare = inputs._replace(classes=None, label_base=None, encoding=None)
    for name, value in bare._asdict().items():
        if value != getattr(InputOptions(), name):
            raise UserError(f"{flag_of(name)} applies only to scores: a FILE, - or -s.")
    if options.reduction == "sum" or options.sample_weight_column:
        raise UserError(
            "--reduction sum and sample weights need the examples. Give the scores, or divide "
            "the observed loss by their number."
        )
    classes = Classes(count or 0, inputs.classes)
    if classes.count < 2:
        raise UserError("give --num-classes, or the first-step scores as a FILE, - or -s.")
    settings = resolve(options, Settings(), classes, inputs)
    return Problem(classes.names, settings, weights=weights_for_penalty(model, inputs))
