"""`svmloss grad`."""

from svmloss_cli.commands.command import CHECK_FAILED, Section, command, flag, option
from svmloss_cli.commands.loading import load
from svmloss_cli.commands.options import INPUT, LOSS, MODEL, LossOptions, ModelOptions
from svmloss_cli.commands.output import Output, output_section
from svmloss_cli.commands.values import InputPath
from svmloss_cli.core.batch import Batch, gather
from svmloss_cli.core.gradient import Gradient, gradient
from svmloss_cli.core.gradient_checks import Verdict, judge, numeric_check
from svmloss_cli.core.problem import Problem
from svmloss_cli.notes import note
from svmloss_cli.readers.gradient import read_gradient
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.render.document import Block, Facts, Paragraph
from svmloss_cli.render.rows import number_rows
from svmloss_cli.views.gradient import as_written, gradient_document, gradient_fields, main_matrix
from svmloss_cli.views.gradient_checks import numeric_document, verdict_document

# fmt: off
CHECKS = Section("Gradient checks", [
    flag("--numeric", help="Check the gradient against central differences."),
    option("--against", type=InputPath(), metavar="G",
           help="Judge your own gradient, typed or in a file: for W if there is one."),
])
# fmt: on


@command(CHECKS, INPUT, MODEL, LOSS, output_section("csv"))
def grad(
    inputs: InputOptions,
    model: ModelOptions,
    loss_options: LossOptions,
    output: Output,
    numeric: bool,
    against: str | None,
) -> int:
    """The gradient, and whether yours is right.

    For the scores, or for W and b if they are given. At a kink the slope is taken as 0. The exit
    status is 1 if a check does not hold.

    Examples:
        svmloss grad samples/lecture.csv
        svmloss grad --features samples/points.csv --weights samples/weights.csv --reg 0.1 --numeric
        svmloss grad -s 3.2,5.1,-1.7 -y 0 --against -1,1,0
    """
    problem, batches, _ = load(inputs, model, loss_options)
    batch, precision = gather(batches), output.precision
    found = gradient(problem, batch)
    matrix = main_matrix(problem, batch, found)
    checks: list[Block] = []
    fields: dict[str, object] = {}
    ok = True
    if numeric:
        differences = numeric_check(problem, batch, found)
        checks += numeric_document(problem, batch, differences, precision)
        ok = fields["ok"] = differences.ok
    if against is not None:
        verdict = _judge(against, inputs, problem, batch, found)
        checks += verdict_document(verdict, matrix, precision)
        ok = fields["ok"] = ok and verdict.ok
        fields["slips"] = verdict.slips

    if output.format == "csv":
        output.to.write(number_rows(matrix.values.tolist(), precision))
        _note_verdicts(checks)
    else:
        output.result(
            lambda: gradient_fields(problem, batch, found) | fields,
            lambda: gradient_document(problem, batch, found, precision) + checks,
        )
    return 0 if ok else CHECK_FAILED


def _judge(
    argument: str, inputs: InputOptions, problem: Problem, batch: Batch, found: Gradient
) -> Verdict:
    linear = found.linear
    parts = (linear.d_data, linear.d_penalty) if linear else (found.d_scores, 0 * found.d_scores)
    d_data, d_penalty = (as_written(problem, batch, part) for part in parts)
    theirs = read_gradient(argument, d_data, inputs)
    return judge(theirs, d_data.values, d_penalty.values, found.denominator)


def _note_verdicts(checks: list[Block]) -> None:
    """The CSV is the bare matrix, so what the checks found goes to standard error."""
    for block in checks:
        if isinstance(block, Paragraph):
            note(block.text.removesuffix(" The worst:"))
        for _, advice in block.pairs if isinstance(block, Facts) else ():
            note(str(advice))
