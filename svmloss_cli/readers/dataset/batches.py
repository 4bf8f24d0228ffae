"""The chunks of every file, with their labels, as batches of examples."""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Indexes
from svmloss_cli.core.batch import Batch
from svmloss_cli.errors import UserError, counted, quote
from svmloss_cli.readers.cells import TextForNumberError
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.roles import values_and_weights
from svmloss_cli.readers.dataset.advice import advice_on_counts, note_if_none_is_zero
from svmloss_cli.readers.dataset.parts import Alignment, Dataset, Part
from svmloss_cli.readers.labels.feed import Labels
from svmloss_cli.readers.table import Chunk


def read_batches(dataset: Dataset, align: Callable[[Part], Alignment]) -> Iterator[Batch]:
    """The first file is aligned at once, so that its classes are known before any batch."""
    later = ((part, align(part)) for part in dataset.later_parts())
    return _batches(dataset, chain([(dataset.first, align(dataset.first))], later))


def _batches(dataset: Dataset, parts: Iterator[tuple[Part, Alignment]]) -> Iterator[Batch]:
    count, feed, matchers = 0, dataset.feed, set()
    chunks = ((p, aligned, c) for p, aligned in parts for c in _chunks(p, aligned, dataset))
    for (table, roles), (order, matcher), chunk in chunks:
        size, ids = len(chunk.numbers), None if roles.id is None else chunk.texts[0]
        labels = (
            feed.take(size, ids)
            if feed
            else Labels(chunk.categories[0], chunk.locator(roles.label))
        )
        if len(labels.coded.codes) < size:
            count += size + sum(len(later.numbers) for _, _, later in chunks)
            break
        values, weights = values_and_weights(chunk, roles)
        matchers.add(matcher)
        carried = zip(roles.carried, chunk.texts[ids is not None :], strict=True)
        yield Batch(
            values if order is None else _in_order(values, order),
            matcher.encode(labels.coded, labels.locate),
            np.arange(count + 1, count + size + 1),
            ids,
            labels.weights if weights is None else weights,
            carried={table.name_or_number(column): cells for column, cells in carried},
        )
        count += size
    if feed and (labelled := feed.count()) != count:
        counts = f"{counted(labelled, 'label')} for {counted(count, 'example')}."
        raise UserError(counts + advice_on_counts(dataset, labelled, count), feed.source)
    note_if_none_is_zero({p for m in matchers for p in m.positions_used}, dataset.reading)


def _chunks(part: Part, aligned: Alignment, dataset: Dataset) -> Iterator[Chunk]:
    (table, roles), reading = part, dataset.reading
    dataset.layouts.setdefault(tuple(table.names), (part, aligned))
    may_have_totals = roles.id is not None and not reading.options.id_column
    chunks: Iterator[Chunk] = (chunk for chunk in table.chunks(roles.wanted) if len(chunk.numbers))
    try:
        while chunk := next(chunks, None):
            last = len(chunk.numbers) - 1
            if may_have_totals and names.is_total(name := chunk.texts[0][last]):
                if (following := next(chunks, None)) is None:
                    advice = "Remove it, or pass --id-column if it is an example."
                    problem = f"the last row, {quote(name)}, looks like a total. {advice}"
                    raise UserError(problem, chunk.locate(last, None))
                chunks = chain([following], chunks)
            yield chunk
    except TextForNumberError as error:
        advice = f"If the column holds no {reading.purpose}, leave it out with --score-columns."
        raise error if table.list_columns else error.with_advice(advice) from None


def _in_order(values: AnyArray, order: Indexes) -> AnyArray:
    return np.where(order < 0, 0, values[:, order]) if order.min() < 0 else values[:, order]
