"""`svmloss grad`."""

from itertools import islice

import click
import numpy as np

from svmloss_cli.cli.command import Ending, Section, command, flag, option
from svmloss_cli.cli.destination import writing
from svmloss_cli.cli.options.sections import INPUT, LOSS_OR_LIBRARY, MODEL
from svmloss_cli.cli.options.values import InputPath, Number
from svmloss_cli.cli.output import Output, output_section
from svmloss_cli.cli.progress import followed, reading_fields
from svmloss_cli.core.arrays import Matrix, NamedMatrix
from svmloss_cli.core.batch import Batch, gather
from svmloss_cli.core.gradient import Gradient, descend, divided, example_slopes, gradient, weighted
from svmloss_cli.core.judging.gradients import GradientVerdict, judge, numeric_check
from svmloss_cli.core.totals import Sum, loss_sum
from svmloss_cli.load.options import Request
from svmloss_cli.load.scores import Loaded, load
from svmloss_cli.messages import UserError
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers.parameters.matrices import read_gradient
from svmloss_cli.render.document import Block
from svmloss_cli.render.numbers import for_people
from svmloss_cli.render.rows import number_rows
from svmloss_cli.views import gradient as view
from svmloss_cli.views.matrices import as_written
from svmloss_cli.views.verdicts.finding import Finding
from svmloss_cli.views.verdicts.gradient import numeric_finding, verdict_finding

MOST_STEPS = 10_000
HELD_IN_MEMORY = 16 << 20  # bytes

# fmt: off
CHECKS = Section("Gradient checks", [
    flag("--numeric", help="Compare the gradient with an estimate from small changes of the loss."),
    option("--against", type=InputPath(), metavar="G",
           help="Check your own gradient, typed or in a file. With W, it is for W, or W and b."),
])

STEP = Section("Gradient descent", [
    option("--step", type=Number(may_be_negative=False), metavar="RATE",
           help="Take a step with this learning rate."),
    option("--steps", type=click.IntRange(1, MOST_STEPS), metavar="N",
           help="Take N such steps, with a row for each."),
])
# fmt: on


@command(CHECKS, STEP, INPUT, MODEL, LOSS_OR_LIBRARY, output_section("csv", has_text=False))
def grad(
    request: Request,
    output: Output,
    numeric: bool,
    against: str | None,
    step: float | None,
    steps: int | None,
) -> Ending:
    """The gradient, and whether yours is right.

    It is for the scores, or for W and b if they are given. Where a margin is met exactly, the
    slope is taken as 0. The exit status is 1 if a check fails.

    Examples:
        svmloss grad samples/lecture.csv
        svmloss grad --features samples/points.csv --weights samples/weights.csv --reg 0.1 --numeric
        svmloss grad -s 3.2,5.1,-1.7 -y 0 --against -1,1,0
        svmloss grad samples/lecture.csv --step 0.3 --steps 3
    """
    if steps and step is None:
        raise UserError("--steps needs the learning rate. Add --step RATE.")
    loaded = followed(load(request), output)
    is_only_the_gradient = not numeric and against is None and step is None
    if output.format == "csv" and is_only_the_gradient and not loaded.problem.model:
        _write_in_parts(loaded, output)
        return Ending(loaded.notes)
    problem, batch, precision = loaded.problem, gather(loaded.batches), output.precision
    found = gradient(problem, batch)
    matrix = view.main_matrix(problem, batch, found)
    findings: list[Finding] = []
    if numeric:
        estimate = numeric_check(problem, batch, found)
        findings.append(numeric_finding(problem, batch, estimate, precision))
    diagnosed: dict[str, object] = {}
    if against is not None:
        verdict, right = _judge(against, loaded, batch, found)
        findings.append(verdict_finding(verdict, right, precision))
        diagnosed = {"slips": verdict.slips, "likely": verdict.is_likely}
    ok = all(finding.ok for finding in findings)
    checked = {"ok": ok} if findings else {}
    path = None if step is None else view.path_of(islice(descend(problem, batch, step), steps or 1))

    def fields() -> dict[str, object]:
        stepped = view.descent_fields(path) if path else {}
        own = view.gradient_fields(problem, batch, found) | stepped
        return own | reading_fields(loaded.stream) | checked | diagnosed

    def blocks() -> list[Block]:
        return [
            *view.gradient_document(problem, batch, found, precision),
            *(view.descent_blocks(path, found.loss, precision) if path else []),
            *(block for finding in findings for block in finding.blocks()),
        ]

    if output.format == "csv":
        if path:
            matrix, after = view.moved_matrix(path.last), for_people(path.last.loss, precision)
            loaded.notes.note(f"the rows hold the {matrix.source}. The new loss is {after}.")
        output.to.write(number_rows(matrix.values, precision))
    else:
        output.result(fields, blocks)
    return output.ending(loaded.notes, findings)


def _write_in_parts(loaded: Loaded, output: Output) -> None:
    """Each row is divided by the count of all, so the rows wait in a file until that is known."""
    from tempfile import SpooledTemporaryFile

    problem, total, count = loaded.problem, Sum(), 0

    def slopes(batch: Batch) -> tuple[Matrix, Sum]:
        own = weighted(example_slopes(batch, problem.settings), batch)
        return own, loss_sum(batch, problem.settings)

    def text_of(part: Matrix) -> bytes:
        return number_rows(divided(part, total.denominator(problem.settings)), output.precision)

    with writing("a temporary file"), SpooledTemporaryFile(HELD_IN_MEMORY) as waiting:
        for part, sums in ordered_map(slopes, loaded.batches):
            np.save(waiting, part)
            total, count = total.plus(sums), count + 1
        total.total(problem)  # which refuses an overflow before any row is written
        waiting.seek(0)
        for text in ordered_map(text_of, (np.load(waiting) for _ in range(count))):
            output.to.write(text)


def _judge(
    argument: str, loaded: Loaded, batch: Batch, found: Gradient
) -> tuple[GradientVerdict, NamedMatrix]:
    """The verdict, and the right gradient in the size of the user's."""
    problem, model, with_bias = loaded.problem, loaded.problem.model, None
    right = view.main_matrix(problem, batch, found)
    if model and model.has_bias and found.linear:
        values = np.column_stack([found.linear.d_weights, found.linear.d_bias])
        with_bias = as_written(problem, batch, values)._replace(source=f"{right.source} with ∂L/∂b")
    # A gradient for the scores may have rows for the examples that were left out too.
    rows = np.arange(1, len(batch) + loaded.ignored + 1)
    kept = None if model else np.isin(rows, batch.positions)
    theirs = read_gradient(argument, right, loaded.reading.task, kept, with_bias=with_bias)
    verdict = judge(
        theirs, problem, batch, found, lambda values: as_written(problem, batch, values).values
    )
    return verdict, with_bias if with_bias and theirs.size > right.values.size else right
