"""`svmloss sweep`."""

from functools import partial

import click
import numpy as np

from svmloss_cli.cli.command import Ending, Section, command, option
from svmloss_cli.cli.options.sections import INPUT, LOSS, MODEL
from svmloss_cli.cli.options.values import Number
from svmloss_cli.cli.output import PLOT, Output, open_figure, output_section
from svmloss_cli.cli.progress import followed, reading_fields
from svmloss_cli.core import sweep as quantities
from svmloss_cli.core.batch import Batch, gather, score
from svmloss_cli.core.evaluation.report import Named
from svmloss_cli.load.options import Request
from svmloss_cli.load.scores import Loaded, load
from svmloss_cli.messages import UserError, located
from svmloss_cli.render.rows import number_rows
from svmloss_cli.views.sweep import sweep_document, sweep_fields

_WHOLE = {"margin": quantities.delta, "scale": quantities.scale, "reg": quantities.reg}

# fmt: off
SWEEP = Section("Sweep", [
    option("--over", type=click.Choice([*_WHOLE, "score"]), metavar="QUANTITY",
           help="What to vary: margin (the default), scale (of W and b, or of the scores), "
                "reg or score."),
    option("--cell", metavar="EXAMPLE,CLASS", help="The score to vary, such as 1,cat."),
    option("--from", "start", type=Number(), help="The first value."),
    option("--to", "stop", type=Number(), help="The last value."),
    option("--points", type=click.IntRange(2, 100_000), default=101, metavar="N",
           help="The number of values; 101 by default."),
    PLOT,
])
# fmt: on


@command(SWEEP, INPUT, LOSS, output_section("csv", has_text=False), MODEL)
def sweep(
    request: Request,
    output: Output,
    over: str | None,
    cell: str | None,
    start: float | None,
    stop: float | None,
    points: int,
    plot: str | None,
) -> Ending:
    """What the loss does as one quantity changes.

    Examples:
        svmloss sweep samples/lecture.csv --over score --cell 2,car
        svmloss sweep samples/lecture.csv --over margin --from 0 --to 2 --points 3 -f csv
        svmloss sweep --features samples/points.csv --weights samples/weights.csv --over reg
    """
    over = over or ("margin" if cell is None else "score")
    if (over == "score") != (cell is not None):
        raise UserError("--over score and --cell EXAMPLE,CLASS go together, as in --cell 1,cat.")
    if start is not None and start == stop:
        raise UserError("--from and --to are the same, so there is nothing to sweep.")
    figure = open_figure(plot)
    loaded = followed(load(request, sweeps_reg=over == "reg"), output)
    problem, batch = loaded.problem, gather(loaded.batches)
    if cell is None:
        quantity = _WHOLE[over](problem, batch)
    else:
        place = _find_cell(cell, loaded, batch)
        quantity = quantities.one_score(problem, batch, *place)
    found = quantities.sweep(quantity, start, stop, points)
    if over == "reg" and found.xs.min() < 0:
        raise UserError("λ cannot be negative. Keep --from and --to at 0 or above.")

    if figure:
        from svmloss_cli.render.figures import draw_sweep

        figure.save(partial(draw_sweep, found), loaded.notes)
    if output.format == "csv":
        pairs = np.column_stack([found.xs, found.losses])
        output.to.write(b"x,loss\n" + number_rows(pairs, output.precision))
    else:
        output.result(
            lambda: sweep_fields(problem, found) | reading_fields(loaded.stream),
            lambda: sweep_document(problem, found, output.precision),
        )
    return Ending(loaded.notes)


def _find_cell(cell: str, loaded: Loaded, batch: Batch) -> tuple[int, int]:
    problem = loaded.problem
    example, comma, name = (part.strip() for part in cell.rpartition(","))
    if not comma and not problem.binary:
        raise UserError("give the example and the class, as in 1,cat.", "--cell")
    picker = Named([example if comma else name])
    picker.offer(score(batch, problem.settings))
    with located("--cell"):
        row = int(np.searchsorted(batch.positions, picker.kept().batch.positions[0]))
        return row, 0 if problem.binary else loaded.class_called(name)
