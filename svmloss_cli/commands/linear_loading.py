"""Scores computed from `--features`, with `--weights` or `--model`."""

from svmloss_cli.commands.loading import Loaded, open_features
from svmloss_cli.commands.options import ModelOptions
from svmloss_cli.core.problem import Problem
from svmloss_cli.errors import UserError, listing
from svmloss_cli.model_file import read_model
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers.class_names import Classes, order_of
from svmloss_cli.readers.examples import binary_classes, feature_matcher, read_features
from svmloss_cli.readers.matrices import read_matrix
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.shards import Shards
from svmloss_cli.readers.weights import fit_weights


def load_linear(inputs: InputOptions, options: ModelOptions) -> tuple[Shards, Loaded]:
    classes: Classes | None
    if options.model_file is not None:
        owner = options.model_file
        problem, model = read_model(owner)
        classes = Classes(0, problem.classes, owner)
        if inputs.classes is not None and list(inputs.classes) != problem.classes:
            same = order_of(inputs.classes, problem.classes) is not None
            raise UserError(
                f"its classes are {listing(problem.classes)}, and --classes cannot "
                f"{'reorder' if same else 'change'} them.",
                owner,
            )
        inputs = inputs._replace(usual_weight_column=problem.sample_weight_column)
        shards = open_features(inputs, options.features, model.feature_names or ())
    else:
        written = read_matrix("--weights", options.weights or "", inputs)
        owner = written.source
        names = [*(written.rows or ()), *(written.columns or ())]
        shards = open_features(inputs, options.features, names)
        model, classes = fit_weights(written, options.bias, options.weights_layout, shards)
        problem = Problem([], binary=classes is None, model=model, weights=model.weights)

    if classes is None:
        classes, matcher = binary_classes(shards)
    else:
        matcher = feature_matcher(shards, classes)
    features = read_features(shards, model.feature_names, model.weights.shape[1], owner, matcher)
    return shards, Loaded(problem, ordered_map(model.apply, features), classes)
