"""The chunks of every file, with their labels, as batches of examples."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Coded, Indexes, rearranged
from svmloss_cli.core.batch import Batch
from svmloss_cli.messages import UserError, counted, quote, to_paste
from svmloss_cli.readers.cells import MissingNumberError, TextForNumberError, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import as_argument
from svmloss_cli.readers.columns.roles import Roles
from svmloss_cli.readers.dataset.preparing import (
    advice_on_gap,
    complete_rows,
    how_to_encode,
    set_apart,
    tell_of_incomplete,
)
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.deciding.evidence import Counts
from svmloss_cli.readers.deciding.kinds import SLACK, as_scores, certainty, impossible_rows
from svmloss_cli.readers.deciding.notes import note_positions
from svmloss_cli.readers.deciding.reading import Alignment, Part, Reading
from svmloss_cli.readers.labels.feed import LabelFeed, Labels
from svmloss_cli.readers.labels.ids import keys_of_ids
from svmloss_cli.readers.labels.matching import LabelError, Matcher
from svmloss_cli.readers.limits import HEAD_ROWS
from svmloss_cli.readers.options import InputOptions, Task
from svmloss_cli.readers.table import Chunk

MOST_CELLS_HELD, MOST_CHUNKS_READ_ON = 1 << 20, 50
_TRUE_CLASS_MASKED = "the true class is masked: its score is -inf, so the loss is infinite."
_TRUE_CLASS_IMPOSSIBLE = (
    "the true class has the probability 0, so the loss is infinite. To take a small number in its "
    "place, pass --probability-floor 1e-6."
)


class _File(NamedTuple):
    part: Part
    aligned: Alignment
    counts: Sequence[Counts]
    """What its rows add to."""


def read_batches(stream: Stream, align: Callable[[Part], Alignment]) -> Iterator[Batch]:
    """The first file is aligned at once, so that its classes are known before any batch."""
    first = set_apart(stream.reading.first, align(stream.reading.first))
    later = (set_apart(part, align(part)) for part in stream.later_parts())

    def batches() -> Iterator[Batch]:
        with stream.files.damage_first():
            yield from _held_back(_batches(stream, chain([first], later)), stream)

    return batches()


def _held_back(batches: Iterator[Batch], stream: Stream) -> Iterator[Batch]:
    """A small input gives no batch until it is known to raise no question."""
    task, held = stream.reading.task, []
    rows = min(HEAD_ROWS, MOST_CELLS_HELD // stream.reading.first.width + 1)
    rows *= not (task.options.say_everything or task.is_preview)
    is_pipe = stream.files.total_bytes is None
    for batch in batches:
        held.append(batch)
        if sum(map(len, held)) >= rows and (is_pipe or len(held) > 1 or not rows):
            while held:
                yield held.pop(0)
            yield from batches
    if not task.options.has_other_inputs:
        stream.check()
    yield from held


def _batches(stream: Stream, parts: Iterator[tuple[Part, Alignment]]) -> Iterator[Batch]:
    reading, tally, before_labels = stream.reading, stream.tally, 0
    files = (_File(part, aligned, stream.start_file(part, aligned)) for part, aligned in parts)
    chunks = ((file, chunk) for file in files for chunk in _chunks(file.part, reading))
    current = reading.first
    for file, chunk in chunks:
        is_next_file = file.part.table is not current.table and reading.options.by_file
        if is_next_file and stream.feed and stream.feed.is_spent():
            stream.restart_labels(file.part)
            before_labels = tally.rows
        current, labels = file.part, _labels(chunk, file.part.roles, stream)
        if labels and len(labels.coded.codes) < chunk.size:
            tally.rows += chunk.size + sum(later.size for _, later in chunks)
            break
        try:
            batch = _batch(chunk, labels, file, stream)
        except LabelError:
            if reading.task.purpose.columns_are_classes and labels and all(labels.coded.texts):
                _ask_about_labels(stream, chunks)
            raise
        if len(batch):
            yield batch
        tally.positions_used |= file.aligned.matcher.positions_used
    if stream.feed:
        _refuse_other_count(stream.feed, tally.rows - before_labels, current, reading)
    note_positions(tally.positions_used, tally.rows, reading)
    _tell_of_ignored(reading, tally.ignored, tally.rows)
    tell_of_incomplete(tally, tally.rows, reading.task, reading.first.table.source)


def _ask_about_labels(stream: Stream, rest: Iterator[tuple[_File, Chunk]]) -> None:
    """It reads on first, since the answers depend on which other labels there are."""
    for file, chunk in islice(rest, MOST_CHUNKS_READ_ON):
        with suppress(LabelError):
            _batch(chunk, _labels(chunk, file.part.roles, stream), file, stream)
    stream.check()


def _chunks(part: Part, reading: Reading) -> Iterator[Chunk]:
    table, roles = part
    may_have_totals = roles.id is not None and not reading.options.id_column
    wanted = roles.wanted._replace(may_be_sparse=not reading.task.purpose.columns_are_classes)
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
    if stream.reading.task.needs_labels:
        return Labels(roles.labels_in(chunk), chunk.locator(roles.label))
    return None


def _batch(chunk: Chunk, labels: Labels | None, file: _File, stream: Stream) -> Batch:
    """The examples that are not left out. Without labels, all count as the first class."""
    (part, aligned, _), tally, task = file, stream.tally, stream.reading.task
    (table, roles), size = part, chunk.size
    kept = None if labels is None else _kept_rows(labels.coded, aligned.matcher, stream)
    has_masks = _check_numbers(chunk, kept, part, task)
    if task.preparation and task.preparation.missing == "skip":
        kept = complete_rows(chunk, kept, labels, part, tally)
    carried = roles.carried_in(chunk) | dict(labels.carried if labels else {})
    if task.options.by_file:
        carried["file"] = Coded(np.zeros(size, np.intp), [table.source])
    weights = roles.sample_weights_in(chunk)
    batch = Batch(
        _values(chunk, kept, part, stream.reading),
        np.zeros(size, np.intp),
        np.arange(tally.rows + 1, tally.rows + size + 1),
        None if roles.id is None else chunk.texts[0],
        labels.sample_weights if labels and weights is None else weights,
        carried=carried,
    )
    tally.rows += size
    coded = labels.coded if labels else Coded(batch.labels, [""])
    if kept is not None:
        batch, coded = batch.take(kept), coded.take(kept)
    if len(batch):
        _count(chunk, kept, batch, coded, file, stream)
    if aligned.order is not None:
        batch = batch.with_values(rearranged(batch.values, aligned.order))
    if labels is None:
        return batch

    def row_in_chunk(row: int) -> int:
        return row if kept is None else int(kept[row])

    classes = aligned.matcher.encode(coded, lambda row: labels.locate(row_in_chunk(row)))
    if has_masks or task.options.are_probabilities:
        for row in impossible_rows(batch.values, classes)[:1].tolist():
            place = classes[row] if aligned.order is None else aligned.order[classes[row]]
            cell = chunk.locate(row_in_chunk(row), roles.values[min(place, part.width - 1)])
            raise UserError(_TRUE_CLASS_MASKED if has_masks else _TRUE_CLASS_IMPOSSIBLE, cell)
    return replace(batch, labels=classes)


def _count(
    chunk: Chunk, rows: Indexes | None, batch: Batch, labels: Coded, file: _File, stream: Stream
) -> None:
    """Adds the examples that are kept to the running counts."""
    (table, roles), reading = file.part, stream.reading
    numbers = roles.values_in(chunk) if rows is None else roles.values_in(chunk)[rows]
    watched = [*roles.watched, *(reading.labels_file.roles.watched if reading.labels_file else ())]
    for counts in file.counts:
        if reading.task.purpose.columns_are_classes:
            counts.add_scores(numbers, batch.values, labels)
        elif counts.rising and not (table.list_columns or table.declared.omits_zeros):
            counts.add_features(numbers)
        counts.add_labels(labels, {name: batch.carried[name] for name in watched})
        counts.were_looked_up = bool(stream.feed and stream.feed.is_matched_by_id)
    for column, ids in zip(roles.other_ids, chunk.texts[roles.id is not None :], strict=True):
        keys = keys_of_ids(ids)
        file.counts[0].ids[column].add(keys if rows is None else keys[rows])


def _values(chunk: Chunk, rows: Indexes | None, part: Part, reading: Reading) -> AnyArray:
    """The features, or the numbers as scores."""
    roles, options = part.roles, reading.options
    numbers, predicted = roles.values_in(chunk), None
    if options.are_probabilities:
        _check_probabilities(chunk, rows, part, options)
    if roles.prediction is not None:
        column, locate = roles.column_in(chunk, roles.prediction), chunk.locator(roles.prediction)
        predicted = reading.binary_matcher().encode(column, locate)
    return as_scores(numbers, options, predicted)


def _check_probabilities(
    chunk: Chunk, rows: Indexes | None, part: Part, options: InputOptions
) -> None:
    numbers, most = part.roles.values_in(chunk), certainty(options)
    numbers = numbers if rows is None else numbers[rows]
    for row, place in np.argwhere((numbers < 0) | (numbers > most * (1 + SLACK)))[:1].tolist():
        noun = "probability" if most == 1 else "percentage"
        raise UserError(
            f"{numbers[row, place]:.10g} is not a {noun}, which lies between 0 and {most}. If "
            f"the numbers are scores, leave out {options.kinds[0]}.",
            chunk.locate(row if rows is None else int(rows[row]), part.roles.values[place]),
        )


def _kept_rows(labels: Coded, matcher: Matcher, stream: Stream) -> Indexes | None:
    """None if no label is one to leave out."""
    keys = stream.reading.options.ignored_labels(matcher.has_class(names.PADDING_LABEL))
    is_ignored = np.array([spelling_key(text) in keys for text in labels.texts])
    if not is_ignored.any():
        return None
    for code in np.flatnonzero(is_ignored).tolist():
        count = int((labels.codes == code).sum())
        stream.tally.ignored[spelling_key(labels.texts[code])] += count
    return np.flatnonzero(~is_ignored[labels.codes])


def _check_numbers(chunk: Chunk, rows: Indexes | None, part: Part, task: Task) -> bool:
    """Refuses what is no number, and returns whether a class is masked."""
    may_mask = task.purpose.columns_are_classes and not task.options.lower_is_better
    masks = part.width if part.width > 1 and may_mask else 0
    preparation = task.preparation
    gaps = part.width if preparation and preparation.missing else 0
    try:
        return chunk.check(part.roles.wanted.numbers, masks, rows, gaps)
    except MissingNumberError as error:
        advice = advice_on_gap(task)
        raise error.with_advice(advice) if advice else error from None
    except TextForNumberError as error:
        if part.table.list_columns or task.model_features:
            raise
        with_text = (r for r in sorted(chunk.rows_with_text()) if rows is None or r in rows)
        column, _ = chunk.faults[next(with_text)]
        flags = to_paste(["--skip-columns", as_argument(part.table, [column])])
        advice = f"If the column holds no {task.purpose.noun}, pass {flags}."
        if preparation and preparation.is_training:
            advice = f"If the column holds categories, {how_to_encode(preparation)}. {advice}"
        raise error.with_advice(advice) from None


def _tell_of_ignored(reading: Reading, ignored: Counter[str], rows: int) -> None:
    labels, count = " or ".join(map(quote, ignored)), ignored.total()
    if count == rows:
        problem = f"every example has the label {labels}, which is ignored, so no examples remain."
        raise UserError(problem, reading.first.table.source)
    if count:
        reading.task.notes.note(f"left out {counted(count, 'example')} with the label {labels}.")


def _refuse_other_count(feed: LabelFeed, examples: int, last: Part, reading: Reading) -> None:
    """Refuses more or fewer labels than examples, with the likely cause."""
    unused, options = None if last.roles.id is None else feed.unused_id(), reading.options
    if (labels := feed.count()) == examples:
        return
    problem = f"{counted(labels, 'label')} for {counted(examples, 'example')}."
    problem += f" No example is left for the id {quote(unused)}." if unused else ""
    has_scores, fill_a_row = reading.task.purpose.columns_are_classes, labels == reading.first.width
    if fill_a_row and (has_scores or examples > 1) and not options.transpose:
        problem += f" If each row is {'a class' if has_scores else 'a feature'}, pass --transpose."
    elif fill_a_row and examples == 1 and options.typed_rows:
        problem += " If each number is an example, put ; between them."
    if labels == examples + 1 and options.labels_file:
        problem += ' If the first label is a header, change it to "label".'
    if labels == examples - 1 and options.files and not reading.first.table.has_names:
        problem += " If the first example is a header, pass --header."
    raise UserError(problem, feed.source)
