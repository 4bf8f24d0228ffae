"""Columns of categories, on their way from a file to an encoding."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from svmloss_cli.core.batch import Batch
from svmloss_cli.core.encoding import Encoding
from svmloss_cli.errors import UserError, listing, quote
from svmloss_cli.notes import Notes
from svmloss_cli.readers.deciding.reading import Alignment, Part
from svmloss_cli.readers.options import Preparation

VALUE_LIMIT = 10_000
MOST_NAMED = 5  # of the values that a model does not know
NO_CATEGORIES = "Pass it to --id-column if it names the examples, or else to --skip-columns."
_WHOLE = re.compile(r"^(-?\d+)\.0$")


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


def within_limit(batches: Iterator[Batch], columns: Sequence[str], source: str) -> Iterator[Batch]:
    """Training examples. A column with too many values is refused as soon as that shows."""
    seen: dict[str, set[str]] = {column: {""} for column in columns}
    for batch in batches:
        batch = _tidied(batch, seen)
        for column, values in seen.items():
            values.update(batch.carried[column].texts)
            if len(values) - 1 > VALUE_LIMIT:
                raise UserError(
                    f"column {quote(column)} has more than {VALUE_LIMIT:,} different values, the "
                    f"limit for --categorical. {NO_CATEGORIES}",
                    source,
                )
        yield batch


def noting_new_values(
    batches: Iterator[Batch], encoding: Encoding, notes: Notes
) -> Iterator[Batch]:
    """Examples for a trained model. After the last, a note names what it has never seen."""
    known = {column: {"", *values} for column, values in encoding.categories.items()}
    new: Mapping[str, list[str]] = {column: [] for column in known}
    for batch in batches:
        batch = _tidied(batch, known)
        for column, found in new.items():
            others = (text for text in batch.carried[column].texts if text not in known[column])
            found[:] = list(dict.fromkeys([*found, *others]))[: MOST_NAMED + 1]
        yield batch
    for column, found in new.items():
        if found:
            shown = listing(list(map(quote, found[:MOST_NAMED])))
            more = " and more" if len(found) > MOST_NAMED else ""
            notes.note(
                f"column {quote(column)} has values that no training example had: {shown}{more}. "
                "For those, all of the column's features are 0."
            )


def _tidied(batch: Batch, known: Mapping[str, Collection[str]]) -> Batch:
    """One value has several spellings, which depend on the program that saved the file."""

    def tidy(text: str, values: Collection[str]) -> str:
        if text.casefold() in ("true", "false"):
            return next((own for own in values if own.casefold() == text.casefold()), text)
        return _WHOLE.sub(r"\1", text)  # pandas writes 2.0 wherever the column has a gap

    carried = dict(batch.carried)
    for column, values in known.items():
        texts = [tidy(text, values) for text in carried[column].texts]
        carried[column] = carried[column]._replace(texts=texts)
    return replace(batch, carried=carried)
