"""The chunks of every file, with their labels, as batches of examples."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.categories import Coded
from svmloss_cli.core.features.sparse import rearranged
from svmloss_cli.errors import UserError, counted, quote, to_paste
from svmloss_cli.readers.cells import MissingNumberError, TextForNumberError, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import as_argument
from svmloss_cli.readers.columns.roles import Roles, values_and_sample_weights
from svmloss_cli.readers.dataset.advice import advice_on_counts
from svmloss_cli.readers.dataset.categories import how_to_encode, set_apart
from svmloss_cli.readers.dataset.gaps import advice_on_gap, complete_rows, tell_of_incomplete
from svmloss_cli.readers.dataset.head import Dataset
from svmloss_cli.readers.dataset.parts import Alignment, Part
from svmloss_cli.readers.dataset.probabilities import as_scores, impossible_rows
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.labels.feed import Labels
from svmloss_cli.readers.labels.matching import Matcher
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.table import Chunk

_TRUE_CLASS_MASKED = "the true class is masked: its score is -inf, so the loss is infinite."
_TRUE_CLASS_IMPOSSIBLE = (
    "the true class has the probability 0, so the loss is infinite. To take a small number in its "
    "place, pass --probability-floor 1e-6."
)


def read_batches(stream: Stream, align: Callable[[Part], Alignment]) -> Iterator[Batch]:
    """The first file is aligned at once, so that its classes are known before any batch."""
    first = set_apart(stream.dataset.first, align(stream.dataset.first))
    later = (set_apart(part, align(part)) for part in stream.later_parts())

    def batches() -> Iterator[Batch]:
        with stream.files.damage_first():
            yield from _batches(stream, chain([first], later))

    return batches()


def _batches(stream: Stream, parts: Iterator[tuple[Part, Alignment]]) -> Iterator[Batch]:
    dataset, tally = stream.dataset, stream.tally
    count = before_labels = 0  # rows in all, and before the labels last began
    current = dataset.first
    chunks = ((part, aligned, chunk) for part, aligned in parts for chunk in _chunks(part, dataset))
    for part, aligned, chunk in chunks:
        is_next_file = part.table is not current.table and dataset.options.by_file
        if is_next_file and stream.feed and stream.feed.is_spent():
            stream.restart_labels(part)
            before_labels = count
        current, size = part, chunk.size
        tally.layouts.setdefault(tuple(part.table.names), (part, aligned))
        labels = _labels(chunk, part.roles, stream)
        if labels and len(labels.coded.codes) < size:
            count += size + sum(later.size for _, _, later in chunks)
            break
        if len(batch := _batch(chunk, labels, count, part, aligned, stream)):
            yield batch
        tally.positions_used |= aligned.matcher.positions_used
        count += size
    if feed := stream.feed:
        tally.is_matched_by_id = feed.is_matched_by_id
        unused = None if current.roles.id is None else feed.unused_id()
        if (labelled := feed.count()) != (examples := count - before_labels):
            counts = f"{counted(labelled, 'label')} for {counted(examples, 'example')}."
            counts += f" No example is left for the id {quote(unused)}." if unused else ""
            raise UserError(counts + advice_on_counts(dataset, labelled, examples), feed.source)
    _tell_of_ignored(dataset, tally.ignored, count)
    tell_of_incomplete(tally, count, dataset.reading, dataset.first.table.source)


def _chunks(part: Part, dataset: Dataset) -> Iterator[Chunk]:
    table, roles = part
    may_have_totals = roles.id is not None and not dataset.options.id_column
    wanted = roles.wanted._replace(may_be_sparse=not dataset.reading.purpose.columns_are_classes)
    chunks: Iterator[Chunk] = (chunk for chunk in table.unchecked_chunks(wanted) if chunk.size)
    while chunk := next(chunks, None):
        last = chunk.size - 1
        if may_have_totals and names.is_total(name := chunk.texts[0][last]):
            if (following := next(chunks, None)) is None:
                advice = "Remove it, or pass --id-column if it is an example."
                problem = f"the last row, {quote(name)}, looks like a total. {advice}"
                raise UserError(problem, chunk.locate(last, None))
            chunks = chain([following], chunks)
        yield chunk


def _labels(chunk: Chunk, roles: Roles, stream: Stream) -> Labels | None:
    if stream.feed:
        return stream.feed.take(chunk.size, None if roles.id is None else chunk.texts[0])
    if stream.dataset.reading.needs_labels:
        return Labels(chunk.categories[0], chunk.locator(roles.label))
    return None


def _batch(
    chunk: Chunk,
    labels: Labels | None,
    before: int,
    part: Part,
    aligned: Alignment,
    stream: Stream,
) -> Batch:
    """The examples that are not left out. Without labels, all count as the first class."""
    (table, roles), size, dataset = part, chunk.size, stream.dataset
    kept = None if labels is None else _kept_rows(labels.coded, aligned.matcher, stream)
    has_masks = _check_numbers(chunk, kept, part, dataset.reading)
    if (preparation := dataset.reading.preparation) and preparation.missing == "skip":
        kept = complete_rows(chunk, kept, labels, part, stream.tally)
    values, sample_weights = values_and_sample_weights(chunk, roles)
    if dataset.options.from_probabilities:
        _check_probabilities(chunk, kept, part)
        values = as_scores(values, dataset.options.probability_floor)
    if roles.mask is not None:
        stream.tally.masked += _count_zeros(chunk.categories[-1], kept)
    carried = roles.carried_in(chunk) | dict(labels.carried if labels else {})
    if dataset.options.by_file:
        carried["file"] = Coded(np.zeros(size, np.intp), [table.source])
    batch = Batch(
        values if aligned.order is None else rearranged(values, aligned.order),
        np.zeros(size, np.intp),
        np.arange(before + 1, before + size + 1),
        None if roles.id is None else chunk.texts[0],
        labels.sample_weights if labels and sample_weights is None else sample_weights,
        carried=carried,
    )
    if labels is None:
        return batch
    coded, rows = (
        (labels.coded, range(size)) if kept is None else (labels.coded.take(kept), kept.tolist())
    )
    classes = aligned.matcher.encode(coded, lambda row: labels.locate(rows[row]))
    batch = replace(batch if kept is None else batch.take(kept), labels=classes)
    if has_masks or dataset.options.from_probabilities:
        for row in impossible_rows(batch.values, classes)[:1].tolist():
            place = classes[row] if aligned.order is None else aligned.order[classes[row]]
            column = roles.values[min(place, part.width - 1)]
            problem = _TRUE_CLASS_MASKED if has_masks else _TRUE_CLASS_IMPOSSIBLE
            raise UserError(problem, chunk.locate(rows[row], column))
    return batch


def _check_probabilities(chunk: Chunk, rows: Indexes | None, part: Part) -> None:
    numbers = chunk.numbers[:, : part.width]
    numbers = numbers if rows is None else numbers[rows]
    for row, place in np.argwhere((numbers < 0) | (numbers > 1))[:1].tolist():
        raise UserError(
            f"{numbers[row, place]:.10g} is not a probability, which lies between 0 and 1. If "
            "the numbers are scores, leave out --from-probabilities.",
            chunk.locate(row if rows is None else int(rows[row]), part.roles.values[place]),
        )


def _count_zeros(column: Coded, rows: Indexes | None) -> int:
    is_zero = np.array([spelling_key(text) in ("0", "false") for text in column.texts])
    return int(is_zero[column.codes if rows is None else column.codes[rows]].sum())


def _kept_rows(labels: Coded, matcher: Matcher, stream: Stream) -> Indexes | None:
    """None if no label is one to leave out."""
    keys = stream.dataset.options.ignored_labels(matcher.has_class(names.PADDING_LABEL))
    is_ignored = np.array([spelling_key(text) in keys for text in labels.texts])
    if not is_ignored.any():
        return None
    for code in np.flatnonzero(is_ignored).tolist():
        count = int((labels.codes == code).sum())
        stream.tally.ignored[spelling_key(labels.texts[code])] += count
    return np.flatnonzero(~is_ignored[labels.codes])


def _check_numbers(chunk: Chunk, rows: Indexes | None, part: Part, reading: Reading) -> bool:
    """Also says whether a class is masked."""
    masks = part.width if part.width > 1 and reading.purpose.columns_are_classes else 0
    preparation = reading.preparation
    gaps = part.width if preparation and preparation.missing else 0
    try:
        return chunk.check(part.roles.wanted.numbers, masks, rows, gaps)
    except MissingNumberError as error:
        advice = advice_on_gap(reading)
        raise error.with_advice(advice) if advice else error from None
    except TextForNumberError as error:
        if part.table.list_columns or reading.model_features:
            raise
        with_text = (r for r in sorted(chunk.rows_with_text()) if rows is None or r in rows)
        column, _ = chunk.faults[next(with_text)]
        flags = to_paste(["--skip-columns", as_argument(part.table, [column])])
        advice = f"If the column holds no {reading.purpose.noun}, pass {flags}."
        if preparation and preparation.is_training:
            advice = f"If the column holds categories, {how_to_encode(preparation)}. {advice}"
        raise error.with_advice(advice) from None


def _tell_of_ignored(dataset: Dataset, ignored: Counter[str], rows: int) -> None:
    labels, count = " or ".join(map(quote, ignored)), ignored.total()
    if count == rows:
        problem = f"every example has the label {labels}, which is ignored, so no examples remain."
        raise UserError(problem, dataset.first.table.source)
    if count:
        dataset.reading.notes.note(f"left out {counted(count, 'example')} with the label {labels}.")
