"""The examples to train on, and those held out to test with."""

from typing import NamedTuple

from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.load.examples import open_dataset
from svmloss_cli.load.options import LossOptions
from svmloss_cli.load.settings import settings_from
from svmloss_cli.readers.dataset.classes import class_matcher
from svmloss_cli.readers.dataset.features import read_features, read_training_set
from svmloss_cli.readers.dataset.parts import Dataset

DEFAULTS = Settings(reg=0.01)


class TrainingData(NamedTuple):
    problem: Problem
    batches: list[Batch]
    held_out: list[Batch] | None


def load_training(
    dataset: Dataset, options: LossOptions, test: tuple[str, ...], test_labels_file: str | None
) -> TrainingData:
    """Reads the opened features whole, and the files of --test."""
    classes, batches = read_training_set(dataset)
    held_out, first, weights = None, dataset.first, dataset.sample_weight_column
    if test:
        reading = dataset.reading._replace(
            weight_column=None, usual_weight_column=weights
        ).with_options(
            files=test,
            typed_rows=(),
            labels=(),
            labels_file=test_labels_file,
        )
        tested = open_dataset(reading, first.names or ())
        matcher = class_matcher(tested, classes)
        held_out = list(
            read_features(tested, first.names, first.width, first.table.source, matcher)
        )
    settings = settings_from(options, DEFAULTS, classes, dataset.reading)
    return TrainingData(
        Problem(classes.names, settings, sample_weight_column=weights), batches, held_out
    )
