"""Scores computed from `--features`, with `--weights` or `--model`."""

import os
from collections.abc import Iterator, Sequence

from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import Problem
from svmloss_cli.errors import UserError, listing
from svmloss_cli.load.examples import open_features
from svmloss_cli.load.options import ModelOptions
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers.columns.spellings import order_of
from svmloss_cli.readers.dataset.features import Expected, read_features
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.parameters.matrices import read_matrix, without_bias
from svmloss_cli.readers.parameters.model_file import read_model
from svmloss_cli.readers.parameters.weights import align_weights


def load_linear(
    reading: Reading, options: ModelOptions
) -> tuple[Problem, Iterator[Batch], Classes, Stream]:
    """The problem that the model sets, and batches of the scores that it computes."""
    classes: Classes | None
    if (owner := options.model_file) is not None:
        problem, model = read_model(owner)
        classes, given = Classes.named(problem.classes, owner), reading.options.classes
        if given is not None and list(given) != problem.classes:
            verb = "change" if order_of(given, problem.classes) is None else "reorder"
            listed = listing(problem.classes)
            raise UserError(f"its classes are {listed}, and --classes cannot {verb} them.", owner)
        if model.encoding and model.encoding.categories:
            _refuse_typed_words(options.features)
        expected = Expected.by(model, owner)
        reading = expected.applied_to(reading)._replace(
            usual_sample_weight_column=problem.settings.sample_weight_column
        )
        stream = open_features(reading, options.features, expected.columns or ())
    else:
        written = read_matrix("--weights", options.weights or "", reading)
        owner, names = written.source, [*(written.rows or ()), *(written.columns or ())]
        reading = reading._replace(feature_counts=without_bias(written).values.shape)
        stream = open_features(reading, options.features, names)
        model, classes = align_weights(
            written, options.bias, options.weights_layout, stream.dataset
        )
        problem = Problem([], binary=classes is None, model=model, weights=model.weights)
        expected = Expected.by(model, owner)

    dataset = stream.dataset
    matcher = dataset.class_matcher(classes) if classes else dataset.binary_matcher()
    classes = classes or dataset.binary_classes()
    features = read_features(stream, expected, matcher)
    return problem, ordered_map(model.apply, features), classes, stream


def _refuse_typed_words(features: Sequence[str]) -> None:
    for text in (text for text in features if "," in text and not os.path.exists(text)):
        raise UserError("categories cannot be typed. Give the examples in a file or a pipe.", text)
