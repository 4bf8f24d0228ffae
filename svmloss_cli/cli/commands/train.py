"""`svmloss train`."""

import math
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from svmloss_cli.cli.command import Ending, Section, command, flag, option
from svmloss_cli.cli.destination import destination
from svmloss_cli.cli.figure import PLOT, open_figure
from svmloss_cli.cli.loading import reading_fields
from svmloss_cli.cli.options.loss import LOSS
from svmloss_cli.cli.options.sections import INPUT
from svmloss_cli.cli.options.values import InputPath, Number
from svmloss_cli.cli.output import Output, output_section
from svmloss_cli.cli.progress import Bar, open_bar
from svmloss_cli.core import pictures
from svmloss_cli.core.batch import Batch, gather
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.training.binary import settled
from svmloss_cli.core.training.outcome import Outcome, best_held_out, measure
from svmloss_cli.core.training.solution import solution_of
from svmloss_cli.core.training.trainer import Plan, Trainer
from svmloss_cli.errors import UserError, counted
from svmloss_cli.load.examples import open_examples, open_features
from svmloss_cli.load.options import Request
from svmloss_cli.load.training import TrainingData, load_training
from svmloss_cli.notes import Notes
from svmloss_cli.readers.cells import is_number
from svmloss_cli.readers.layouts.typed import typed_words
from svmloss_cli.readers.parameters.model_file import model_json
from svmloss_cli.readers.purpose import FEATURES
from svmloss_cli.render.numbers import as_typed, for_people
from svmloss_cli.views.training import (
    candidates_blocks,
    candidates_fields,
    solution_blocks,
    training_facts,
    training_fields,
)

# fmt: off
FILES = Section("Results", [
    option("--test", type=InputPath(), multiple=True, help="Examples to test on, not to train on."),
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


# fmt: off
MODEL = Section("Model", [
    option("--features", type=InputPath(), multiple=True, metavar="X",
           help="The same as FILE or -s."),
    flag("--binary", help="The textbook SVM for two classes: one w and one b."),
    option("--reg", "--lambda", metavar="λ",
           help="0.01 by default. Several, as in 0.01,0.1,1, are compared on --test."),
])
# fmt: on
LOSS_BUT_REG = LOSS._replace(options=[p for p in LOSS.options if p.name != "reg"])


@command(MODEL, FILES, PLAN, LOSS_BUT_REG, INPUT, output_section("value"))
def train(
    request: Request,
    output: Output,
    plan: Plan,
    test: tuple[str, ...],
    test_labels_file: str | None,
    save: str | None,
    watch: bool,
    plot: str | None,
    reg: str | None,
    binary: bool,
    features: tuple[str, ...],
) -> Ending:
    """The W and b that minimise the loss.

    Here FILE and -s hold features, not scores: a table, a NumPy array or CIFAR-10 batches.
    There is no learning rate to choose.

    Examples:
        svmloss train samples/points.csv --watch
        svmloss train samples/points.csv --reg 0.1 --save model.json
        svmloss explain --model model.json --features samples/points.csv --worst 1
        svmloss train -s "1,1; 2,3; 0,0" -y -1,1,-1 --binary --no-standardize --reg 0.001
    """
    if test_labels_file and not test:
        raise UserError("--test-labels-file applies only with --test.")
    strengths = _strengths(reg, bool(test), request.inputs.decimal_comma)
    if watch and len(strengths) > 1:
        raise UserError("--watch draws one model, so it takes one value of --reg.")
    if watch and (output.format != "table" or output.to.path):
        raise UserError("--watch draws on the screen, so it cannot go with -f or -o.")
    figure, model_file = open_figure(plot), None if save is None else destination(save)
    if features and (request.inputs.files or request.inputs.typed_rows):
        raise UserError("give the features once: as FILE, with -s or with --features.")
    reading = request.reading(FEATURES)
    stream = open_features(reading, features, ()) if features else open_examples(reading)
    dataset, notes = stream.dataset, reading.notes
    if watch and dataset.first.width != 2:
        raise UserError(f"--watch draws two features, but there are {dataset.first.width:,}.")
    data = load_training(stream, request.loss, test, test_labels_file, binary)

    candidates, watcher = [], None
    for strength in strengths or [data.problem.settings.reg]:
        problem = data.problem.under(data.problem.settings._replace(reg=strength))
        trainer = Trainer(problem, data.examples, plan)
        if watch:
            from svmloss_cli.cli.watch import Watcher

            watcher = Watcher(trainer, problem, gather(data.examples.batches), output)
            watcher.train()
        else:
            _train_with_bar(trainer, open_bar(not notes.quiet))
        candidates.append(_outcome(trainer, problem, data, plan, notes))
    outcome, precision = best_held_out(candidates), output.precision
    solution = solution_of(data.problem, outcome.model, data.examples, not plan.no_bias)

    if model_file:
        model_file.write(model_json(outcome.totals.problem, outcome.model))
    if figure:
        figure.save(partial(_draw, outcome, data.examples.batches), notes)
    parameters = solution_blocks(outcome, solution, precision)
    summary = training_facts(outcome, solution, precision)
    if watcher:
        watcher.finish(parameters, summary)
    elif output.format == "value":
        _note_the_test(outcome, len(candidates) > 1, notes)
        output.value(outcome.totals.loss)
    else:
        more = candidates_fields(candidates) | reading_fields(stream)
        output.result(
            lambda: training_fields(outcome, solution) | more,
            lambda: [*candidates_blocks(candidates, outcome, precision), *parameters, summary],
        )
    return Ending(notes)


def _note_the_test(outcome: Outcome, was_chosen: bool, notes: Notes) -> None:
    if outcome.test:
        strength = as_typed(outcome.totals.problem.settings.reg)
        chosen = f", with λ = {strength} chosen on it" if was_chosen else ""
        notes.note(f"the accuracy on --test is {for_people(outcome.test.accuracy)}{chosen}.")


def _strengths(text: str | None, has_test: bool, decimal_comma: bool) -> list[float]:
    """The values of λ. `0,5` alone is one number with a decimal comma, and so is `1,05`."""
    if text is None:
        return []
    is_one = is_number(text) and (
        decimal_comma or re.search(r",0\d", text) or (text.startswith("0,") and not has_test)
    )
    try:
        found = [
            Number(may_be_negative=False).parse(item)
            for item in ([text] if is_one else typed_words("", text))
        ]
    except UserError as error:
        raise error.at("--reg") from None
    if len(found) > 1 and not has_test:
        raise UserError("several values of --reg need --test FILE, to choose among them.")
    return list(dict.fromkeys(found))


def _outcome(
    trainer: Trainer, problem: Problem, data: TrainingData, plan: Plan, notes: Notes
) -> Outcome:
    if not trainer.converged:
        steps, strength = counted(len(trainer.history) - 1, "step"), as_typed(problem.settings.reg)
        notes.warn(
            f"with λ = {strength}, training stopped after {steps}, before the loss stopped "
            "falling. Raise --max-iter."
        )
    model, batches = trainer.model(), data.examples.batches
    if problem.binary and trainer.converged:
        model = settled(problem, model, data.examples, not plan.no_bias)
    if problem.binary and not problem.settings.reg:
        notes.note(
            "with λ = 0, many w can have the same loss, and this one may not have the widest "
            "margin. For a hard margin, use a small λ, such as 0.0001."
        )
    tested = None if data.held_out is None else measure(problem, model, data.held_out)
    return Outcome(
        measure(problem, model, batches), tested, trainer.history, trainer.converged, model
    )


def _train_with_bar(trainer: Trainer, bar: Bar) -> None:
    for _ in trainer.steps():
        bar.update(f"step {len(trainer.history) - 1:,}, loss {for_people(trainer.history[-1])}")
    bar.close()


def _draw(outcome: Outcome, batches: Sequence[Batch], figure: Any) -> None:
    from svmloss_cli.render.figures.training import draw_training

    model, problem = outcome.model, outcome.totals.problem
    count, width = model.weights.shape
    regions: pictures.Regions | pictures.MarginPicture | None = None
    if problem.binary and width <= 2:
        regions = pictures.trained_margin(model, problem.settings, gather(batches))
    elif width == 2:
        regions = pictures.regions(model, problem.settings, gather(batches), 900, 700)
    is_images = width == math.prod(pictures.CIFAR_SHAPE) and count <= 12
    templates = pictures.templates(model) if is_images else None
    names = problem.classes[-count:] if is_images else problem.classes  # w is the positive class's
    draw_training(outcome.history, names, regions, templates, figure)
