"""Scores computed from `--features`, with `--weights` or `--model`."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from svmloss_cli.core.arrays import NamedMatrix
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import LinearModel, Problem
from svmloss_cli.load.examples import open_features
from svmloss_cli.load.options import ModelOptions
from svmloss_cli.messages import UserError, listing
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers.columns.spellings import order_of
from svmloss_cli.readers.dataset.features import ExpectedFeatures, read_features
from svmloss_cli.readers.dataset.stream import Input, Stream
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.parameters.matrices import read_matrix, without_bias
from svmloss_cli.readers.parameters.model_file import read_model
from svmloss_cli.readers.parameters.weights import align_weights


class SavedModel(NamedTuple):
    problem: Problem
    model: LinearModel
    path: str


def open_for_model(task: Task, options: ModelOptions) -> tuple[Input, SavedModel | NamedMatrix]:
    """Reads W first, since it says which columns of the features to look for."""
    if (path := options.model_file) is None:
        written = read_matrix("--weights", options.weights or "", task)
        names = [*(written.rows or ()), *(written.columns or ())]
        task = task._replace(feature_counts=without_bias(written).values.shape)
        return open_features(task, options.features, names), written
    problem, model = read_model(path)
    if (given := task.options.classes) is not None and list(given) != problem.classes:
        verb = "change" if order_of(given, problem.classes) is None else "reorder"
        listed = listing(problem.classes)
        raise UserError(f"its classes are {listed}, and --classes cannot {verb} them.", path)
    if model.encoding and model.encoding.categories:
        _refuse_typed_words(options.features)
    expected, weighted_by = ExpectedFeatures.by(model, path), problem.settings.sample_weight_column
    task = expected.applied_to(task)._replace(usual_sample_weight_column=weighted_by)
    opened = open_features(task, options.features, expected.columns or ())
    return opened, SavedModel(problem, model, path)


def computed_scores(
    stream: Stream, weights: SavedModel | NamedMatrix, options: ModelOptions
) -> tuple[Problem, Classes, Iterator[Batch]]:
    """The problem that the model sets, its classes, and batches of the scores that it computes."""
    reading = stream.reading
    classes: Classes | None
    if isinstance(weights, SavedModel):
        problem, model, owner = weights
        classes = Classes.named(problem.classes, owner)
    else:
        model, classes = align_weights(weights, options.bias, options.weights_layout, reading)
        problem = Problem([], binary=classes is None, model=model, weights=model.weights)
        owner = weights.source
    matcher = reading.class_matcher(classes) if classes else reading.binary_matcher()
    features = read_features(stream, ExpectedFeatures.by(model, owner), matcher)
    return problem, classes or reading.binary_classes(), ordered_map(model.apply, features)


def _refuse_typed_words(features: Sequence[str]) -> None:
    for text in (text for text in features if "," in text and not os.path.exists(text)):
        raise UserError("categories cannot be typed. Give the examples in a file or a pipe.", text)
