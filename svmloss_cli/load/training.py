"""The examples to train on, and those held out to test with."""

from typing import NamedTuple

from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.training.trainer import TrainingSet
from svmloss_cli.errors import UserError, listing
from svmloss_cli.load.examples import open_examples
from svmloss_cli.load.options import LossOptions
from svmloss_cli.load.settings import settings_from
from svmloss_cli.load.solving import warn_of_reversed_signs
from svmloss_cli.readers.checks import checked
from svmloss_cli.readers.dataset.classes import class_matcher
from svmloss_cli.readers.dataset.features import read_features, read_training_set
from svmloss_cli.readers.dataset.stream import Stream

DEFAULTS = Settings(reg=0.01)


class TrainingData(NamedTuple):
    problem: Problem
    examples: TrainingSet
    held_out: list[Batch] | None


def load_training(
    stream: Stream,
    options: LossOptions,
    test: tuple[str, ...],
    test_labels_file: str | None,
    binary: bool,
) -> TrainingData:
    """Reads the opened features whole, and the files of --test."""
    dataset = stream.dataset
    classes, names, batches = read_training_set(stream)
    if binary and classes.count != 2:
        found = f"{classes.count:,}: {listing(classes.names)}"
        raise UserError(f"--binary needs exactly two classes, but there are {found}.")
    if binary:
        warn_of_reversed_signs(classes.names, dataset.reading.notes)
    is_textbook = dataset.options.typed_rows or set(classes.names) in ({"-1", "1"}, {"-1", "+1"})
    if not binary and classes.count == 2 and is_textbook:
        dataset.reading.notes.note(
            "W has a row for each of the two classes. For the textbook SVM, with one w and one b, "
            "add --binary."
        )
    batches = list(checked(batches, stream, classes, expects_skill=False))
    held_out, width = None, batches[0].values.shape[1]
    if test:
        reading = dataset.reading.with_options(
            files=test, typed_rows=(), labels=(), labels_file=test_labels_file
        )._replace(
            sample_weight_column=None,
            usual_sample_weight_column=dataset.sample_weight_column,
            model_features=names,
            feature_counts=[width],
        )
        tested, owner = open_examples(reading, names or ()), dataset.first.table.source
        matcher = class_matcher(tested.dataset, classes)
        held_out = list(read_features(tested, names, width, owner, matcher))
    settings = settings_from(options, DEFAULTS, classes, dataset.reading)
    settings = settings._replace(sample_weight_column=dataset.sample_weight_column)
    problem = Problem(classes.names, settings, binary)
    return TrainingData(problem, TrainingSet(batches, names), held_out)
