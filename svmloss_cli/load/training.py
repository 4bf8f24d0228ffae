"""The examples to train on, and those held out to test with."""

from collections.abc import Sequence
from typing import NamedTuple

from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.training.preparation import Recipe
from svmloss_cli.errors import UserError, listing, quote
from svmloss_cli.load.encoding import fit_encoding
from svmloss_cli.load.examples import open_examples
from svmloss_cli.load.options import LossOptions
from svmloss_cli.load.settings import is_balanced, settings_from
from svmloss_cli.load.solving import note_reversed_signs
from svmloss_cli.readers.cells import spelling_key
from svmloss_cli.readers.dataset.features import Expected, read_features, read_training_set
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.deciding.reading import Dataset
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.table import check_weights

DEFAULTS = Settings(reg=0.01)


class TrainingData(NamedTuple):
    recipe: Recipe
    batches: Sequence[Batch]
    """As they were read, so that each fold can work out an encoding of its own."""
    held_out: Sequence[Batch] | None
    """As features."""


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
    _warn_of_lost_classes(stream, classes)
    if binary and classes.count != 2:
        found = f"{classes.count:,}: {listing(classes.names)}"
        raise UserError(f"--binary needs exactly two classes, but there are {found}.")
    if binary:
        note_reversed_signs(classes.names, dataset.reading.notes)
    is_textbook = dataset.options.typed_rows or set(classes.names) in ({"-1", "1"}, {"-1", "+1"})
    if not binary and classes.count == 2 and is_textbook:
        dataset.reading.notes.note(
            "W has a row for each of the two classes. For the textbook SVM, with one w and one b, "
            "add --binary."
        )
    encoding = fit_encoding(stream, names, batches)
    width = encoding.width if encoding else batches[0].values.shape[1]
    check_weights(classes.count, width, dataset.first.table.source)
    if encoding:
        names = encoding.feature_names if encoding.has_header or encoding.categories else None
        encoding = encoding if encoding.categories or encoding.means is not None else None
    expected = Expected(names, batches[0].values.shape[1], dataset.first.table.source, encoding)
    held_out = _held_out(dataset, test, test_labels_file, expected, classes) if test else None

    given = dict(options.given)
    if balances := is_balanced(given.get("class_weights")):
        del given["class_weights"]
    settings = settings_from(options._replace(given=given), DEFAULTS, classes, dataset.reading)
    settings = settings._replace(sample_weight_column=dataset.sample_weight_column)
    recipe = Recipe(Problem(classes.names, settings, binary), names, encoding, balances)
    return TrainingData(recipe, batches, held_out)


def _warn_of_lost_classes(stream: Stream, classes: Classes) -> None:
    kept = {"", *map(spelling_key, classes.names)}
    lost = sorted(own for own in stream.tally.incomplete_labels if spelling_key(own) not in kept)
    if lost and not stream.dataset.given_classes():
        stream.dataset.reading.notes.warn(
            f"--missing skip left out every example of {listing(list(map(quote, lost)))}, so the "
            "model has no such class. --missing mean keeps them."
        )


def _held_out(
    dataset: Dataset,
    files: tuple[str, ...],
    labels_file: str | None,
    expected: Expected,
    classes: Classes,
) -> list[Batch]:
    reading = dataset.reading.with_options(
        files=files, typed_rows=(), labels=(), labels_file=labels_file, sample_weight_column=None
    )._replace(usual_sample_weight_column=dataset.sample_weight_column)
    tested = open_examples(expected.applied_to(reading), expected.columns or ())
    return list(read_features(tested, expected, tested.dataset.class_matcher(classes)))
