"""From the input, model and loss options to a problem and its batches of scores."""

import sys
from collections.abc import Collection, Iterator
from typing import NamedTuple

from svmloss_cli.commands.command import NoInputError
from svmloss_cli.commands.loss_settings import resolve, with_convention
from svmloss_cli.commands.options import LossOptions, ModelOptions
from svmloss_cli.commands.progress import with_progress
from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.errors import UserError
from svmloss_cli.readers.class_names import Classes
from svmloss_cli.readers.examples import read_scores
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.shards import Shards
from svmloss_cli.readers.typed import is_typed, typed_table


class Loaded(NamedTuple):
    problem: Problem
    batches: Iterator[Batch]
    classes: Classes


def load(
    inputs: InputOptions,
    model: ModelOptions,
    options: LossOptions,
    *,
    show_progress: bool = True,
    sweeps_reg: bool = False,
) -> Loaded:
    check_model_options(inputs, model, options, sweeps_reg)
    inputs = inputs._replace(sample_weight_column=options.sample_weight_column)
    if model.features:
        from svmloss_cli.commands.linear_loading import load_linear

        shards, (problem, batches, classes) = load_linear(inputs, model)
    else:
        shards = open_shards(inputs)
        classes, batches = read_scores(shards)
        weights = weights_for_penalty(model, inputs)
        problem = Problem([], Settings(), shards.first.width == 1, weights=weights)
    problem = problem._replace(
        classes=classes.names,
        settings=resolve(options, problem.settings, classes, inputs),
        sample_weight_column=shards.sample_weight_column,
    )
    problem = with_convention(problem, options)
    return Loaded(problem, with_progress(batches, shards, show_progress), classes)


def open_shards(inputs: InputOptions, known: Collection[str] = (), flag: str = "-s") -> Shards:
    if inputs.labels and inputs.labels_file:
        raise UserError("-y and --labels-file cannot go together.")
    if inputs.labels and inputs.label_column:
        raise UserError("-y and --label-column cannot go together.")
    if not inputs.scores:
        if not inputs.files and sys.stdin.isatty():
            raise NoInputError
        return Shards(inputs._replace(files=inputs.files or ("-",)), known=known)
    if inputs.files:
        raise UserError(
            f"{inputs.files[0]} is taken for a file, and cannot go with {flag}. If it is part of "
            "the typed numbers, put quotes round them all."
        )
    inputs.refuse_text_options(flag)
    return Shards(inputs, typed_table(flag, inputs.scores, inputs))


def open_features(
    inputs: InputOptions, features: tuple[str, ...], known: Collection[str]
) -> Shards:
    typed = tuple(filter(is_typed, features))
    files = tuple(argument for argument in features if argument not in typed)
    inputs = inputs._replace(holds="features", files=files, scores=typed)
    return open_shards(inputs, known, "--features")


def weights_for_penalty(model: ModelOptions, inputs: InputOptions) -> Matrix | None:
    if model.weights is None:
        return None
    from svmloss_cli.readers.weights import read_penalised_weights

    return read_penalised_weights(model.weights, inputs)


def check_model_options(
    inputs: InputOptions, model: ModelOptions, options: LossOptions, sweeps_reg: bool = False
) -> None:
    has_weights, is_saved = model.weights is not None, model.model_file is not None
    has_features, has_reg = bool(model.features), options.reg is not None or sweeps_reg
    shapes_weights = model.bias is not None or model.weights_layout is not None
    rules = (
        (
            has_features and (inputs.files or inputs.scores),
            "--features computes the scores, so it cannot go with FILE or -s. Repeat --features "
            "for more files, and put quotes round typed numbers.",
        ),
        (
            is_saved and (has_weights or shapes_weights),
            "--model holds W and b, so it cannot go with --weights, --bias or --weights-layout.",
        ),
        (is_saved and not has_features, "--model needs --features FILE to compute scores from."),
        (
            has_features and not has_weights and not is_saved,
            "--features needs --weights or --model.",
        ),
        (
            shapes_weights and not has_features,
            "--bias and --weights-layout apply only to --features with --weights.",
        ),
        (
            has_weights and not has_features and not has_reg,
            "beside scores, --weights is the matrix W and serves only --reg. To weight classes, "
            "use --class-costs (rival classes) or --class-weights (true classes).",
        ),
        (
            has_reg and not has_weights and not is_saved,
            "the penalty λR(W) of --reg needs W. Give it with --weights.",
        ),
        (options.penalty and not has_reg and not is_saved, "--penalty applies only with --reg."),
    )
    for is_broken, message in rules:
        if is_broken:
            raise UserError(message)
