"""`svmloss train`."""

import math
import re
from collections.abc import Sequence
from functools import partial
from itertools import chain, repeat
from typing import Any, NamedTuple

import click

from svmloss_cli.cli.command import Ending, Section, command, flag, option
from svmloss_cli.cli.destination import destination
from svmloss_cli.cli.fitting import Fitter
from svmloss_cli.cli.options.sections import FEATURES_INPUT, LOSS
from svmloss_cli.cli.options.values import ColumnName, InputPath, Names, Number
from svmloss_cli.cli.output import PLOT, Output, open_figure, output_section
from svmloss_cli.cli.progress import reading_fields
from svmloss_cli.core import pictures
from svmloss_cli.core.batch import Batch, gather
from svmloss_cli.core.training.outcome import Outcome, best_held_out, solution_of
from svmloss_cli.core.training.preparation import prepare
from svmloss_cli.core.training.trainer import Plan
from svmloss_cli.load.clusters import clusters_for_folds, with_cluster
from svmloss_cli.load.examples import open_examples, open_features
from svmloss_cli.load.options import Request
from svmloss_cli.load.training import load_training
from svmloss_cli.messages import Notes, UserError, located, refuse_if
from svmloss_cli.readers.cells import is_number
from svmloss_cli.readers.layouts.typed import typed_words
from svmloss_cli.readers.options import AUTO, FEATURES, Preparation
from svmloss_cli.readers.parameters.model_file import model_json
from svmloss_cli.render.numbers import as_typed, for_people
from svmloss_cli.views import training as view


class Results(NamedTuple):
    folds: int | None
    cluster: str | None
    test: tuple[str, ...]
    test_labels_file: str | None
    save: str | None
    watch: bool
    plot: str | None

    def check(self, preparation: Preparation, strengths: Sequence[float], output: Output) -> None:
        refuse_if(self.test_labels_file and not self.test, "--test-labels-file needs --test.")
        if self.cluster is not None and not self.folds and AUTO not in preparation.categorical:
            raise UserError("--cluster applies only with --folds or --categorical auto.")
        if self.watch:
            refuse_if(strengths[1:], "--watch draws one model, so it takes one value of --reg.")
            if output.format != "table" or output.to.path:
                raise UserError("--watch draws on the screen, so it cannot go with -f or -o.")


class Model(NamedTuple):
    features: tuple[str, ...]
    binary: bool
    reg: str | None
    cost: float | None

    def check(self, request: Request) -> None:
        given, inputs = request.loss.given, request.inputs
        if self.features and inputs.files + inputs.typed_rows:
            raise UserError("give the features once: as FILE, with -s or with --features.")
        if self.binary and "formulation" in given:
            raise UserError("--formulation does not apply to --binary, where all are the same.")
        if self.cost is not None:
            refuse_if(self.reg, "-C and --reg cannot go together: -C sets λ to 1/(2CN).")
            refuse_if(not self.binary, "-C is for two classes. Add --binary, or use --reg.")
            is_l1 = given.get("penalty") == "l1"
            refuse_if(is_l1, "-C goes with the L2 penalty, ½‖w‖². With --penalty l1, use --reg.")
            refuse_if(not self.cost, "-C must be above 0.")


# fmt: off
FILES = Section("Results", [
    option("--folds", type=click.IntRange(2), metavar="N",
           help="Cross-validate: hold out each of N parts of the examples in turn."),
    option("--cluster", type=ColumnName(["none"]), metavar="COLUMN",
           help="Keep examples with the same value, such as one patient's, in one fold."),
    option("--test", type=InputPath(), multiple=True, help="Examples to test on, not to train on."),
    option("--test-labels-file", type=InputPath(), help="Their labels, if they have none."),
    option("--save", type=click.Path(readable=False), metavar="FILE",
           help="Write the model, for --model in other commands."),
    flag("--watch", help="Draw the decision regions live, for two features."),
    PLOT,
], "results", Results)

PREPARATION = Section("Categories and gaps", [
    option("--categorical", type=Names(False, [AUTO]), multiple=True, metavar="COLUMNS",
           help="A feature of 0 or 1 for each value. auto takes text and nominal columns."),
    option("--missing", type=click.Choice(["mean", "skip"]), metavar="mean|skip",
           help="Fill in the column's mean, or leave the example out."),
], "preparation", lambda categorical, missing: Preparation(tuple(chain(*categorical)), missing))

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
           help="0.01 by default. Several, as in 0.01,0.1,1, are compared by --folds or --test."),
    option("-C", "cost", type=Number(may_be_negative=False), metavar="NUMBER",
           help="With --binary: minimise ½‖w‖² + C·Σ hinge, without standardising."),
], "wanted", Model)
# fmt: on


@command(
    MODEL, FILES, PREPARATION, PLAN, LOSS.without("reg"), FEATURES_INPUT, output_section("value")
)
def train(
    request: Request,
    output: Output,
    plan: Plan,
    preparation: Preparation,
    results: Results,
    wanted: Model,
) -> Ending:
    """The W and b that minimise the loss.

    Here FILE and -s hold features, not scores: a table, an array, sparse data or CIFAR-10 files.
    There is no learning rate to choose.

    Examples:
        svmloss train samples/points.csv --watch
        svmloss train samples/points.csv --reg 0.1 --save model.json
        svmloss explain --model model.json --features samples/points.csv --worst 1
        svmloss train samples/parcels.csv --categorical auto --missing mean --folds 5
        svmloss train -s "1,1; 2,3; 0,0" -y -1,1,-1 --binary -C 1
    """
    (folds, cluster, test, test_labels_file, save, watch, plot), cost = results, wanted.cost
    strengths = _strengths(wanted.reg, bool(test or folds), request.inputs.decimal_comma)
    wanted.check(request)
    results.check(preparation, strengths, output)
    figure, model_file = open_figure(plot), None if save is None else destination(save)
    task = with_cluster(request, cluster).task(FEATURES)._replace(is_binary=wanted.binary)
    task, notes = task._replace(preparation=preparation, needs_clusters=bool(folds)), task.notes
    opened = open_features(task, wanted.features, ()) if wanted.features else open_examples(task)
    stream = opened.stream()
    if watch and not stream.reading.first.roles.categories:
        _check_watched(stream.reading.first.width)
    data = load_training(stream, request.loss, test, test_labels_file, wanted.binary)
    recipe = data.recipe._replace(strengths=strengths, cost=cost)
    problems, examples = prepare(recipe, data.batches)
    fitter = Fitter(plan._replace(no_standardize=True) if cost else plan, notes)
    if stream.reading.first.table.declared.omits_zeros:
        fitter.advise_on_words(problems[0], examples, bool(wanted.reg or cost))
    if watch:
        _check_watched(examples.width)
    in_folds = None
    if folds:
        clusters = clusters_for_folds(stream.reading, recipe, data.batches, folds)
        in_folds = fitter.cross_validate(recipe, data.batches, folds, clusters)
    candidates = [
        fitter.fit(problem, examples, data.held_out, output if watch else None)._replace(folds=own)
        for problem, own in zip(problems, in_folds or repeat(None), strict=False)
    ]
    outcome = best_held_out(candidates)
    fitter.note_one_class(outcome, examples)
    if model_file:
        model_file.write(model_json(outcome.totals.problem, outcome.model))
    if figure:
        figure.save(partial(_draw, outcome, examples.batches), notes)
    solution = solution_of(outcome.totals.problem, outcome.model, examples, not plan.no_bias)
    parameters = view.solution_blocks(outcome, solution, output.precision)
    summary = view.training_facts(outcome, solution, output.precision)
    if fitter.watcher:
        fitter.watcher.finish(parameters, summary)
    elif output.format == "value":
        _note_held_out(outcome, len(candidates) > 1, notes)
        output.value(outcome.totals.loss)
    else:
        more = view.candidates_fields(candidates) | reading_fields(stream)
        table = view.candidates_blocks(candidates, outcome, output.precision)
        fields = partial(view.training_fields, outcome, solution)
        output.result(lambda: fields() | more, lambda: [*table, *parameters, summary])
    return Ending(notes)


def _check_watched(features: int) -> None:
    if features != 2:
        raise UserError(f"--watch draws two features, but there are {features:,}.")


def _note_held_out(outcome: Outcome, was_chosen: bool, notes: Notes) -> None:
    strength = as_typed(outcome.totals.problem.settings.reg)
    chosen = f", with λ = {strength} chosen on it" if was_chosen else ""
    if outcome.folds:
        notes.note(f"the cross-validated accuracy is {for_people(outcome.folds.accuracy)}{chosen}.")
        chosen = ""
    if outcome.test:
        notes.note(f"the accuracy on --test is {for_people(outcome.test.accuracy)}{chosen}.")


def _strengths(text: str | None, can_choose: bool, decimal_comma: bool) -> list[float]:
    """The values of λ. `0,5` alone is one number with a decimal comma, and so is `1,05`."""
    if text is None:
        return []
    is_one = is_number(text) and (
        decimal_comma or re.search(r",0\d", text) or (text.startswith("0,") and not can_choose)
    )
    with located("--reg"):
        found = [
            Number(may_be_negative=False).parse(item)
            for item in ([text] if is_one else typed_words("", text))
        ]
    if len(found) > 1 and not can_choose:
        raise UserError("several values of --reg need --folds N or --test FILE, to choose one.")
    return list(dict.fromkeys(found))


def _draw(outcome: Outcome, batches: Sequence[Batch], figure: Any) -> None:
    from svmloss_cli.render.figures import draw_training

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
