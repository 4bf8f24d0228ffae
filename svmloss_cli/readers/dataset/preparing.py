"""Categories and gaps among the features, on their way from a file to an encoding."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from svmloss_cli.core.arrays import Indexes, cells_where
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.encoding import Encoding
from svmloss_cli.messages import Notes, UserError, counted, listing, quote
from svmloss_cli.readers.columns.category_keys import Categories, category_key
from svmloss_cli.readers.dataset.stream import ReadingTally
from svmloss_cli.readers.deciding.reading import Alignment, Part
from svmloss_cli.readers.labels.feed import Labels
from svmloss_cli.readers.options import Preparation, Task
from svmloss_cli.readers.table import Chunk

VALUE_LIMIT = 10_000
MOST_NAMED = 5  # of the values that a model does not know
NO_CATEGORIES = "Pass it to --id-column if it names the examples, or else to --skip-columns."


def column_names(names: Sequence[str] | None, width: int) -> Sequence[str]:
    """What an encoding calls the columns."""
    return names if names and all(names) else [f"x{place + 1}" for place in range(width)]


def how_to_encode(preparation: Preparation) -> str:
    """The remedy for a column of categories that was read as numbers."""
    return "name it in --categorical" if preparation.categorical else "pass --categorical auto"


def category_places(part: Part) -> dict[str, int]:
    """Which of the features are categories, by name."""
    names, categories = column_names(part.names, part.width), set(part.roles.categories)
    return {names[at]: at for at, column in enumerate(part.roles.values) if column in categories}


def set_apart(part: Part, aligned: Alignment) -> tuple[Part, Alignment]:
    """With the columns of categories carried as text, and only the others read as numbers."""
    if not aligned.categories:
        return part, aligned
    table, roles = part
    order = np.arange(part.width) if aligned.order is None else aligned.order
    for name in (name for name, place in aligned.categories.items() if order[place] < 0):
        raise UserError(f"no example has the feature {name}, which holds categories.", table.source)
    carried = {name: roles.values[order[place]] for name, place in aligned.categories.items()}
    order = np.delete(order, list(aligned.categories.values()))
    is_there = order >= 0
    numbers = [roles.values[place] for place in order[is_there].tolist()]
    return (
        Part(table, roles._replace(values=numbers, carried={**roles.carried, **carried})),
        aligned._replace(
            order=None if is_there.all() else np.where(is_there, is_there.cumsum() - 1, -1)
        ),
    )


def with_one_spelling(batches: Iterator[Batch], first: Part, notes: Notes) -> Iterator[Batch]:
    """Training examples. A column with too many categories is refused as soon as that shows."""
    table, places = first.table, category_places(first)
    declared = (table.names[first.roles.values[place]] for place in places.values())
    categories = {
        column: Categories(_declared_twice(table.declared.nominal.get(name, ())))
        for column, name in zip(places, declared, strict=True)
    }
    respelled: dict[str, dict[str, str]] = {column: {} for column in places}
    for batch in batches:
        for column, own in categories.items():
            texts = batch.carried[column].texts
            names = list(map(own.add, texts))
            both = zip(texts, names, strict=True)
            respelled[column] |= {
                y: name for y, name in both if name not in (y, y.removesuffix(".0"))
            }
            batch = _with_texts(batch, column, names)
            if len(own.names) - 1 > VALUE_LIMIT:
                raise UserError(
                    f"column {quote(column)} has more than {VALUE_LIMIT:,} different values, the "
                    f"limit for --categorical. {NO_CATEGORIES}",
                    table.source,
                )
        yield batch
    for column, found in respelled.items():
        if pairs := [f"{quote(text)} as {quote(name)}" for text, name in found.items()]:
            more = f" and {len(pairs) - MOST_NAMED:,} more" if pairs[MOST_NAMED:] else ""
            notes.note(f"column {quote(column)}: took {', '.join(pairs[:MOST_NAMED])}{more}.")


def _declared_twice(values: Sequence[str]) -> list[str]:
    """The values that a file declares in more than one spelling, and so means to keep apart."""
    times = Counter(map(category_key, values))
    return [value for value in values if times[category_key(value)] > 1]


def noting_new_values(
    batches: Iterator[Batch], encoding: Encoding, notes: Notes
) -> Iterator[Batch]:
    """Examples for a trained model. After the last, a note names what it has never seen."""
    known = {column: Categories(values) for column, values in encoding.categories.items()}
    new: Mapping[str, list[str]] = {column: [] for column in known}
    for batch in batches:
        for column, found in new.items():
            names = [known[column].find(text) or text for text in batch.carried[column].texts]
            others = (name for name in names if name not in known[column].names)
            found[:] = list(dict.fromkeys([*found, *others]))[: MOST_NAMED + 1]
            batch = _with_texts(batch, column, names)
        yield batch
    for column, found in new.items():
        if found:
            shown = listing(list(map(quote, found[:MOST_NAMED])))
            more = " and more" if len(found) > MOST_NAMED else ""
            notes.note(
                f"column {quote(column)} has values that no training example had: {shown}{more}. "
                "For those, all of the column's features are 0."
            )


def _with_texts(batch: Batch, column: str, texts: Sequence[str]) -> Batch:
    return replace(
        batch, carried={**batch.carried, column: batch.carried[column]._replace(texts=texts)}
    )


def advice_on_gap(task: Task) -> str | None:
    """What would let a missing feature pass."""
    if task.preparation is None or task.preparation.missing:
        return None
    if task.preparation.is_training:
        return "--missing mean fills in the column's mean, and --missing skip leaves the row out."
    return "A model that is trained with --missing mean fills in the column's mean."


def complete_rows(
    chunk: Chunk, rows: Indexes | None, labels: Labels | None, part: Part, tally: ReadingTally
) -> Indexes | None:
    """Those of these rows, or of all, that lack no number. The others are counted."""
    found, places = cells_where(chunk.numbers if rows is None else chunk.numbers[rows], np.isnan)
    if not len(found):
        return rows
    tally.incomplete += len(np.unique(found))
    for place, count in zip(*np.unique(places, return_counts=True), strict=True):
        tally.gaps[part.table.title(part.roles.values[place])] += int(count)
    rows = np.arange(chunk.size) if rows is None else rows
    if labels:
        tally.incomplete_labels.update(labels.coded.take(rows[found]).cells())
    return np.delete(rows, found)


def tell_of_incomplete(tally: ReadingTally, rows: int, task: Task, source: str) -> None:
    """Once all `rows` have been read."""
    if not tally.incomplete:
        return
    where = listing([f"{count:,} in {title}" for title, count in tally.gaps.most_common()], 5)
    if tally.left_out == rows:
        raise UserError(
            f"every example has a missing number ({where}), so --missing skip leaves none. "
            "--skip-columns leaves a column out.",
            source,
        )
    examples = counted(tally.incomplete, "example")
    task.notes.note(f"{source}: left out {examples} with a missing number ({where}).")
