"""The examples to train on, and those held out to test with."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.encoding import Encoding, gap_counts
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.training.preparation import Recipe
from svmloss_cli.load.examples import open_examples
from svmloss_cli.load.options import LossOptions, is_balanced, settings_from
from svmloss_cli.load.solving import note_reversed_signs
from svmloss_cli.messages import UserError, counted, listing, quote, to_paste
from svmloss_cli.readers.cells import is_gap, spelling_key
from svmloss_cli.readers.columns.categorical import named_categories
from svmloss_cli.readers.columns.lookup import as_argument
from svmloss_cli.readers.dataset.features import ExpectedFeatures, read_features, read_training_set
from svmloss_cli.readers.dataset.preparing import NO_CATEGORIES, category_places, column_names
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.deciding.evidence import ENOUGH
from svmloss_cli.readers.deciding.feature_rules import MOSTLY_DISTINCT
from svmloss_cli.readers.deciding.reading import Part, Reading
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.limits import check_weights
from svmloss_cli.readers.sparse import check_cells

MANY_VALUES = 20


def fit_encoding(
    stream: Stream, names: Sequence[str] | None, batches: Sequence[Batch]
) -> Encoding | None:
    """None if the columns are the features as they are. One that cannot be used is refused."""
    first, task = stream.reading.first, stream.reading.task
    categories, numbers = category_places(first), batches[0].values.shape[1]
    fills_gaps = task.preparation is not None and task.preparation.missing == "mean"
    has_means = fills_gaps and numbers > 0
    if not categories and not has_means:
        return None
    columns = column_names(names, numbers + len(categories))
    means = np.zeros(numbers) if has_means else None
    encoding = Encoding(columns, dict.fromkeys(categories, ()), means, columns is names)
    encoding = encoding.fitted(batches)

    count = sum(map(len, batches))
    _refuse_empty_columns(encoding, first, gap_counts([batch.values for batch in batches]) == count)
    encoding = _without_ids(encoding, stream, count)
    _tell_of_odd_categories(encoding, stream, count)
    for name, times in Counter(encoding.feature_names).most_common(1):
        if times > 1:
            problem = f"two features would be called {quote(name)}. Rename a column."
            raise UserError(problem, first.table.source)
    if encoding.categories:
        check_cells(count * encoding.width, first.table.source, task.notes)
    return encoding


def _refuse_empty_columns(encoding: Encoding, first: Part, lacks_numbers: AnyArray) -> None:
    empty = {*compress(encoding.number_columns, lacks_numbers)}
    empty |= {column for column, values in encoding.categories.items() if all(map(is_gap, values))}
    table, roles = first
    if columns := list(compress(roles.values, (name in empty for name in encoding.columns))):
        titles = listing(list(map(table.title, columns)), 5)
        flags = to_paste(["--skip-columns", as_argument(table, columns)])
        raise UserError(f"no example has a value in {titles}. Pass {flags}.", table.source)


def _without_ids(encoding: Encoding, stream: Stream, count: int) -> Encoding:
    """A value that only one example has lets the model learn that example by heart."""
    first, task = stream.reading.first, stream.reading.task
    (table, roles), places = first, category_places(first)
    named = named_categories(table, task)
    for column, values in list(encoding.categories.items()):
        if count < ENOUGH or len(values) < MOSTLY_DISTINCT * count:
            continue
        own = first.roles.values[places[column]]
        finding = (
            f"{table.title(own)} has {len(values):,} different values in "
            f"{counted(count, 'example')}, so it looks like an id and not like a category."
        )
        if own in named or not encoding.has_header or len(encoding.columns) == 1:
            raise UserError(f"{finding} {NO_CATEGORIES}", table.source)
        task.notes.note(f"{table.source}: {finding} It was skipped.")
        encoding = encoding.without(column)
        roles = roles._replace(values=[other for other in roles.values if other != own])
    stream.reading = stream.reading._replace(first=Part(table, roles))  # for the JSON's `columns`
    return encoding


def _tell_of_odd_categories(encoding: Encoding, stream: Stream, count: int) -> None:
    (table, roles), task = stream.reading.first, stream.reading.task
    chosen = {*named_categories(table, task), *table.nominal}
    for column, place in category_places(stream.reading.first).items():
        own, values = roles.values[place], encoding.categories[column]
        start, name = f"{table.source}: {table.title(own)}", as_argument(table, [own])
        if gaps := listing([quote(value) for value in values if is_gap(value)]):
            task.notes.note(f"{start}: took {gaps} as a category. Only an empty cell is none.")
        if own not in table.nominal and (alike := _spelled_alike(values)):
            task.notes.note(
                f"{start}: took {quote(alike[0])} and {quote(alike[1])} as two categories. If they "
                "are one, spell them in the same way."
            )
        if own not in chosen and len(values) >= MANY_VALUES and 2 * len(values) > count:
            task.notes.note(
                f"{start} has a different value for most examples, so the model can learn them "
                f"by heart. Each of its {len(values):,} values became a feature. "
                f"{to_paste(['--skip-columns', name])} leaves it out."
            )


def _spelled_alike(values: Sequence[str]) -> tuple[str, str] | None:
    """Two values that may be one, such as `b` and `B`, or `07` and `7`."""
    first: dict[str, str] = {}
    for value in values:
        if (earlier := first.setdefault(spelling_key(value), value)) != value:
            return earlier, value
    return None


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
    reading = stream.reading
    if not test:
        reading.options.refuse_index_base(reading.first.table)
    classes, names, batches = read_training_set(stream)
    _warn_of_lost_classes(stream, classes)
    if binary and classes.count != 2:
        found = f"{classes.count:,}: {listing(classes.names)}"
        raise UserError(f"--binary needs exactly two classes, but there are {found}.")
    if binary:
        note_reversed_signs(classes.names, reading.task.notes)
    is_textbook = reading.options.typed_rows or set(classes.names) in ({"-1", "1"}, {"-1", "+1"})
    if not binary and classes.count == 2 and is_textbook:
        reading.task.notes.note(
            "W has a row for each of the two classes. For the textbook SVM, with one w and one b, "
            "add --binary."
        )
    encoding = fit_encoding(stream, names, batches)
    width = encoding.width if encoding else batches[0].values.shape[1]
    check_weights(classes.count, width, reading.first.table.source)
    if encoding:
        names = encoding.feature_names if encoding.has_header or encoding.categories else None
        encoding = encoding if encoding.categories or encoding.means is not None else None
    expected = ExpectedFeatures(
        names, batches[0].values.shape[1], reading.first.table.source, encoding
    )
    held_out = _held_out(reading, test, test_labels_file, expected, classes) if test else None

    given = dict(options.given)
    if balances := is_balanced(given.get("class_weights")):
        del given["class_weights"]
    settings = settings_from(options._replace(given=given), DEFAULTS, classes, reading.task)
    settings = settings._replace(sample_weight_column=reading.sample_weight_column)
    recipe = Recipe(Problem(classes.names, settings, binary), names, encoding, balances)
    return TrainingData(recipe, batches, held_out)


def _warn_of_lost_classes(stream: Stream, classes: Classes) -> None:
    kept = {"", *map(spelling_key, classes.names)}
    lost = sorted(own for own in stream.tally.incomplete_labels if spelling_key(own) not in kept)
    if lost and not stream.reading.given_classes():
        stream.reading.task.notes.warn(
            f"--missing skip left out every example of {listing(list(map(quote, lost)))}, so the "
            "model has no such class. --missing mean keeps them."
        )


def _held_out(
    reading: Reading,
    files: tuple[str, ...],
    labels_file: str | None,
    expected: ExpectedFeatures,
    classes: Classes,
) -> list[Batch]:
    task = reading.task.with_options(files=files, typed_rows=(), labels=(), labels_file=labels_file)
    task = task.with_options(sample_weight_column=None, cluster="none")
    task = task._replace(usual_sample_weight_column=reading.sample_weight_column)
    if reading.first.table.has_names:  # the column of --cluster is not needed here
        task = task.with_options(may_lack_carried=True)
    tested = open_examples(expected.applied_to(task), expected.columns or ()).stream()
    reading.options.refuse_index_base(reading.first.table, tested.reading.first.table)
    return list(read_features(tested, expected, tested.reading.class_matcher(classes)))
