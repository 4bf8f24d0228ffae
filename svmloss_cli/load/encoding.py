"""The encoding that `--categorical` and `--missing mean` ask for, once the examples are read."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.encoding import Encoding, gap_counts
from svmloss_cli.errors import UserError, counted, listing, quote, to_paste
from svmloss_cli.readers.cells import is_gap, spelling_key
from svmloss_cli.readers.columns.categorical import named_categories
from svmloss_cli.readers.columns.lookup import as_argument
from svmloss_cli.readers.dataset.categories import NO_CATEGORIES, category_places, column_names
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.deciding.reading import Part
from svmloss_cli.readers.deciding.statistics import ENOUGH
from svmloss_cli.readers.sparse import check_cells

MANY_VALUES = 20
MOSTLY_DISTINCT = 0.95  # of the examples; two people may share a name


def fit_encoding(
    stream: Stream, names: Sequence[str] | None, batches: Sequence[Batch]
) -> Encoding | None:
    """None if the columns are the features as they are. One that cannot be used is refused."""
    first, reading = stream.dataset.first, stream.dataset.reading
    categories, numbers = category_places(first), batches[0].values.shape[1]
    fills_gaps = reading.preparation is not None and reading.preparation.missing == "mean"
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
        check_cells(count * encoding.width, first.table.source, reading.notes)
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
    first, reading = stream.dataset.first, stream.dataset.reading
    (table, roles), places = first, category_places(first)
    named = named_categories(table, reading)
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
        reading.notes.note(f"{table.source}: {finding} It was skipped.")
        encoding = encoding.without(column)
        roles = roles._replace(values=[other for other in roles.values if other != own])
    stream.dataset = stream.dataset._replace(first=Part(table, roles))  # for the JSON's `columns`
    return encoding


def _tell_of_odd_categories(encoding: Encoding, stream: Stream, count: int) -> None:
    (table, roles), reading = stream.dataset.first, stream.dataset.reading
    chosen = {*named_categories(table, reading), *table.nominal}
    for column, place in category_places(stream.dataset.first).items():
        own, values = roles.values[place], encoding.categories[column]
        start, name = f"{table.source}: {table.title(own)}", as_argument(table, [own])
        skip = ["--skip-columns", name]
        if gaps := listing([quote(value) for value in values if is_gap(value)]):
            reading.notes.note(f"{start}: took {gaps} as a category. Only an empty cell is none.")
        if alike := _spelled_alike(values):
            reading.notes.note(
                f"{start}: took {quote(alike[0])} and {quote(alike[1])} as two categories. If they "
                "are one, spell them in the same way."
            )
        if own in chosen or len(values) < MANY_VALUES:
            continue
        made = f"Each of its {len(values):,} values became a feature."
        if 2 * len(values) > count:
            reading.notes.note(
                f"{start} has a different value for most examples, so the model can learn them "
                f"by heart. {made} {to_paste(skip)} leaves it out."
            )


def _spelled_alike(values: Sequence[str]) -> tuple[str, str] | None:
    """Two values that differ only in such things as letter case."""
    first: dict[str, str] = {}
    for value in values:
        if (earlier := first.setdefault(spelling_key(value), value)) != value:
            return earlier, value
    return None
