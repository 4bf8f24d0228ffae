"""`svmloss train`."""

import math
from functools import partial
from typing import Any

import click

from svmloss_cli.cli.command import Ending, Section, command, flag, option
from svmloss_cli.cli.destination import destination
from svmloss_cli.cli.figure import PLOT, open_figure
from svmloss_cli.cli.loading import reading_fields
from svmloss_cli.cli.options.sections import INPUT, LOSS
from svmloss_cli.cli.options.values import InputPath
from svmloss_cli.cli.output import Output, output_section
from svmloss_cli.cli.progress import Bar, open_bar
from svmloss_cli.core import pictures
from svmloss_cli.core.batch import Batch, gather
from svmloss_cli.core.linear import LinearModel
from svmloss_cli.core.training.outcome import Outcome, measure
from svmloss_cli.core.training.trainer import Plan, Trainer
from svmloss_cli.errors import UserError, counted
from svmloss_cli.load.examples import open_dataset
from svmloss_cli.load.options import Request
from svmloss_cli.load.training import load_training
from svmloss_cli.readers.parameters.model_file import model_json
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.training import training_document, training_fields

# fmt: off
FILES = Section("Results", [
    option("--test", type=InputPath(), multiple=True, help="Held-out examples to measure."),
    option("--test-labels-file", type=InputPath(), help="Their labels, if they have none."),
    option("--save", type=click.Path(readable=False), metavar="FILE",
           help="Write the model, for --model in other commands."),
    flag("--watch", help="Draw the decision regions live, for two features."),
    PLOT,
])

PLAN = Section("Training", [
    flag("--no-bias", help="Keep b at 0."),
    flag("--no-standardize", help="Leave the features as they are."),
    option("--max-iter", type=click.IntRange(0), default=Plan().max_iter, metavar="N",
           help=f"The most steps; {Plan().max_iter:,} by default."),
    option("--seed", type=click.IntRange(0), default=0, metavar="N", help="0 by default."),
], "plan", Plan)
# fmt: on


@command(FILES, PLAN, LOSS, INPUT, output_section("value"))
def train(
    request: Request,
    output: Output,
    plan: Plan,
    test: tuple[str, ...],
    test_labels_file: str | None,
    save: str | None,
    watch: bool,
    plot: str | None,
) -> Ending:
    """The W and b that minimise the loss.

    Here FILE and -s hold features, not scores: a table, a NumPy array or CIFAR-10 batches.
    --reg is 0.01 by default. There is no step size to tune.

    Examples:
        svmloss train samples/points.csv --watch
        svmloss train samples/points.csv --reg 0.1 --save model.json
        svmloss explain --model model.json --features samples/points.csv --worst 1
    """
    if test_labels_file and not test:
        raise UserError("--test-labels-file applies only with --test.")
    if watch and (output.format != "table" or output.to.path):
        raise UserError("--watch draws on the screen, so it cannot go with -f or -o.")
    figure, model_file = open_figure(plot), None if save is None else destination(save)
    dataset = open_dataset(request.reading("features"))
    notes = dataset.reading.notes
    if watch and dataset.first.width != 2:
        raise UserError(f"--watch draws two features, but there are {dataset.first.width:,}.")
    problem, feature_names, batches, held_out = load_training(
        dataset, request.loss, test, test_labels_file
    )

    trainer = Trainer(problem, batches, plan, feature_names)
    if watch:
        from svmloss_cli.cli.watch import watch_training

        watch_training(trainer, gather(batches), problem.classes, output)
    else:
        _train_with_bar(trainer, open_bar(not request.inputs.quiet))
    model = trainer.model()
    totals = measure(problem, model, batches)
    tested = None if held_out is None else measure(problem, model, held_out)
    outcome = Outcome(totals, tested, trainer.history, trainer.converged)
    if not outcome.converged:
        steps = counted(len(outcome.history) - 1, "step")
        notes.warn(f"stopped after {steps}, before converging. Raise --max-iter for a lower loss.")

    if model_file:
        model_file.write(model_json(problem, model))
    if figure:
        figure.save(partial(_draw, outcome, model, batches), notes)
    if output.format == "value":
        if tested:
            notes.note(f"the accuracy on --test is {for_people(tested.accuracy)}.")
        output.value(totals.loss)
    else:
        output.result(
            lambda: training_fields(outcome) | reading_fields(dataset),
            lambda: training_document(outcome, output.precision),
        )
    return Ending(notes)


def _train_with_bar(trainer: Trainer, bar: Bar) -> None:
    for _ in trainer.steps():
        bar.update(f"step {len(trainer.history) - 1:,}, loss {for_people(trainer.history[-1])}")
    bar.close()


def _draw(outcome: Outcome, model: LinearModel, batches: list[Batch], figure: Any) -> None:
    from svmloss_cli.render.figures.training import draw_training

    count, width = model.weights.shape
    regions = pictures.regions(model, gather(batches), 900, 700) if width == 2 else None
    is_images = width == math.prod(pictures.CIFAR_SHAPE) and count <= 12
    templates = pictures.templates(model) if is_images else None
    draw_training(outcome.history, outcome.totals.problem.classes, regions, templates, figure)
