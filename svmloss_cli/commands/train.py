"""`svmloss train`."""

import click

from svmloss_cli.commands.command import Section, command, flag, option
from svmloss_cli.commands.destination import destination
from svmloss_cli.commands.figure import PLOT, FigureFile, open_figure
from svmloss_cli.commands.loading import open_shards
from svmloss_cli.commands.loss_settings import resolve
from svmloss_cli.commands.options import INPUT, LOSS, LossOptions
from svmloss_cli.commands.output import Output, output_section
from svmloss_cli.commands.progress import open_bar
from svmloss_cli.commands.values import InputPath
from svmloss_cli.core import pictures
from svmloss_cli.core.batch import Batch, gather
from svmloss_cli.core.linear import LinearModel
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.training.outcome import Outcome, measure
from svmloss_cli.core.training.trainer import Plan, Trainer
from svmloss_cli.errors import UserError, counted
from svmloss_cli.model_file import model_json
from svmloss_cli.notes import note, warn
from svmloss_cli.readers.class_names import Classes
from svmloss_cli.readers.examples import feature_matcher, read_features, read_training_set
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.shards import Shards
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.training import training_document, training_fields

DEFAULTS = Settings(reg=0.01)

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
    inputs: InputOptions,
    loss_options: LossOptions,
    output: Output,
    plan: Plan,
    test: tuple[str, ...],
    test_labels_file: str | None,
    save: str | None,
    watch: bool,
    plot: str | None,
) -> None:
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
    inputs = inputs._replace(
        holds="features", sample_weight_column=loss_options.sample_weight_column
    )
    shards = open_shards(inputs)
    if watch and shards.first.width != 2:
        raise UserError(f"--watch draws two features, but there are {shards.first.width:,}.")
    classes, batches = read_training_set(shards)
    held_out = _read_test_set(test, test_labels_file, shards, classes) if test else None
    settings = resolve(loss_options, DEFAULTS, classes, inputs)
    problem = Problem(classes.names, settings, sample_weight_column=shards.sample_weight_column)

    trainer = Trainer(problem, batches, plan, shards.first.names)
    if watch:
        from svmloss_cli.commands.watch import watch_training

        watch_training(trainer, gather(batches), problem.classes, output)
    else:
        _train_with_bar(trainer)
    model = trainer.model()
    totals = measure(problem, model, batches)
    tested = None if held_out is None else measure(problem, model, held_out)
    outcome = Outcome(totals, tested, trainer.history, trainer.converged)
    if not outcome.converged:
        steps = counted(len(outcome.history) - 1, "step")
        warn(f"stopped after {steps}, before converging. Raise --max-iter for a lower loss.")

    if model_file:
        model_file.write(model_json(problem, model))
    if figure:
        _plot(figure, outcome, model, batches)
    if output.format == "value":
        if tested:
            note(f"the accuracy on --test is {for_people(tested.accuracy)}.")
        output.value(totals.loss)
    else:
        output.result(
            lambda: training_fields(outcome), lambda: training_document(outcome, output.precision)
        )


def _read_test_set(
    files: tuple[str, ...], labels_file: str | None, training: Shards, classes: Classes
) -> list[Batch]:
    first = training.first
    options = training.options._replace(
        files=files,
        scores=(),
        labels=(),
        labels_file=labels_file,
        sample_weight_column=None,
        usual_weight_column=training.sample_weight_column,
    )
    shards = open_shards(options, first.names or ())
    matcher = feature_matcher(shards, classes)
    return list(read_features(shards, first.names, first.width, first.table.source, matcher))


def _train_with_bar(trainer: Trainer) -> None:
    bar = open_bar()
    for _ in trainer.steps():
        bar.update(f"step {len(trainer.history) - 1:,}, loss {for_people(trainer.history[-1])}")
    bar.close()


def _plot(figure: FigureFile, outcome: Outcome, model: LinearModel, batches: list[Batch]) -> None:
    from svmloss_cli.render.figures import training_figure

    count, width = model.weights.shape
    regions = pictures.regions(model, gather(batches), 900, 700) if width == 2 else None
    templates = pictures.templates(model) if width == 3072 and count <= 12 else None
    classes = outcome.totals.problem.classes
    figure.to.write(training_figure(outcome.history, classes, regions, templates, figure.kind))
