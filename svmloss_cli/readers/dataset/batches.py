"""The chunks of every file, with their labels, as batches of examples."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Indexes
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.categories import Coded
from svmloss_cli.core.sparse import rearranged
from svmloss_cli.errors import UserError, counted, quote, to_paste
from svmloss_cli.readers.cells import MissingNumberError, TextForNumberError, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import as_argument
from svmloss_cli.readers.columns.roles import Roles
from svmloss_cli.readers.dataset.categories import how_to_encode, set_apart
from svmloss_cli.readers.dataset.gaps import advice_on_gap, complete_rows, tell_of_incomplete
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.deciding.kinds import SLACK, as_scores, certainty, impossible_rows
from svmloss_cli.readers.deciding.notes import note_positions
from svmloss_cli.readers.deciding.reading import Alignment, Part, Reading
from svmloss_cli.readers.deciding.weighing import weigh
from svmloss_cli.readers.labels.feed import Labels
from svmloss_cli.readers.labels.matching import LabelError, Matcher
from svmloss_cli.readers.options import InputOptions, Task
from svmloss_cli.readers.table import HEAD_ROWS, Chunk

MOST_CELLS_HELD, MOST_CHUNKS_READ_ON = 1 << 20, 50
_TRUE_CLASS_MASKED = "the true class is masked: its score is -inf, so the loss is infinite."
_TRUE_CLASS_IMPOSSIBLE = (
    "the true class has the probability 0, so the loss is infinite. To take a small number in its "
    "place, pass --probability-floor 1e-6."
)


def read_batches(stream: Stream, align: Callable[[Part], Alignment]) -> Iterator[Batch]:
    """The first file is aligned at once, so that its classes are known before any batch."""
    first = set_apart(stream.reading.first, align(stream.reading.first))
    later = (set_apart(part, align(part)) for part in stream.later_parts())

    def batches() -> Iterator[Batch]:
        with stream.files.damage_first():
            yield from _weighed(_batches(stream, chain([first], later)), stream)

    return batches()


def _weighed(batches: Iterator[Batch], stream: Stream) -> Iterator[Batch]:
    """Holds the first rows back until the reading is weighed, and weighs it again at the end."""
    held: list[Batch] = []
    rows = min(HEAD_ROWS, MOST_CELLS_HELD // stream.reading.first.width + 1)
    for batch in batches:
        held.append(batch)
        if sum(map(len, held)) >= rows:
            weigh(stream.survey_of(stream.reading.first))
            while held:
                yield held.pop(0)
            yield from batches
    stream.weigh_all()
    yield from held


def _batches(stream: Stream, parts: Iterator[tuple[Part, Alignment]]) -> Iterator[Batch]:
    reading, tally = stream.reading, stream.tally
    count = before_labels = 0  # rows in all, and before the labels last began
    current = reading.first
    chunks = ((part, aligned, chunk) for part, aligned in parts for chunk in _chunks(part, reading))
    for part, aligned, chunk in chunks:
        is_next_file = part.table is not current.table and reading.options.by_file
        if is_next_file and stream.feed and stream.feed.is_spent():
            stream.restart_labels(part)
            before_labels = count
        current, size = part, chunk.size
        labels = _labels(chunk, part.roles, stream)
        if labels and len(labels.coded.codes) < size:
            count += size + sum(later.size for _, _, later in chunks)
            break
        try:
            batch = _batch(chunk, labels, count, part, aligned, stream)
        except LabelError:
            if reading.task.purpose.columns_are_classes:
                _look_for_another_reading(stream, part, chunks)
            raise
        if len(batch):
            yield batch
        tally.positions_used |= aligned.matcher.positions_used
        count += size
    if feed := stream.feed:
        unused = None if current.roles.id is None else feed.unused_id()
        if (labelled := feed.count()) != (examples := count - before_labels):
            counts = f"{counted(labelled, 'label')} for {counted(examples, 'example')}."
            counts += f" No example is left for the id {quote(unused)}." if unused else ""
            raise UserError(counts + _advice_on_counts(reading, labelled, examples), feed.source)
    note_positions(tally.positions_used, count, reading)
    _tell_of_ignored(reading, tally.ignored, count)
    tell_of_incomplete(tally, count, reading.task, reading.first.table.source)


def _look_for_another_reading(
    stream: Stream, part: Part, rest: Iterator[tuple[Part, Alignment, Chunk]]
) -> None:
    """A file that is sorted by class is first read on, since its other labels are needed."""
    survey = stream.survey_of(part)
    for later, aligned, chunk in islice(rest, MOST_CHUNKS_READ_ON * survey.is_sorted):
        with suppress(LabelError):
            _batch(chunk, _labels(chunk, later.roles, stream), 0, later, aligned, stream)
    weigh(survey, is_stuck=True)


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


def _batch(
    chunk: Chunk,
    labels: Labels | None,
    before: int,
    part: Part,
    aligned: Alignment,
    stream: Stream,
) -> Batch:
    """The examples that are not left out. Without labels, all count as the first class."""
    (table, roles), size, options = part, chunk.size, stream.reading.options
    kept = None if labels is None else _kept_rows(labels.coded, aligned.matcher, stream)
    has_masks = _check_numbers(chunk, kept, part, stream.reading.task)
    if (preparation := stream.reading.task.preparation) and preparation.missing == "skip":
        kept = complete_rows(chunk, kept, labels, part, stream.tally)
    coded = labels and (labels.coded if kept is None else labels.coded.take(kept))
    _survey(chunk, kept, labels, coded, part, stream)
    values, sample_weights = (
        _values(chunk, kept, part, stream.reading),
        roles.sample_weights_in(chunk),
    )
    carried = roles.carried_in(chunk) | dict(labels.carried if labels else {})
    if options.by_file:
        carried["file"] = Coded(np.zeros(size, np.intp), [table.source])
    batch = Batch(
        values if aligned.order is None else rearranged(values, aligned.order),
        np.zeros(size, np.intp),
        np.arange(before + 1, before + size + 1),
        None if roles.id is None else chunk.texts[0],
        labels.sample_weights if labels and sample_weights is None else sample_weights,
        carried=carried,
    )
    if labels is None or coded is None:
        return batch
    rows = range(size) if kept is None else kept.tolist()
    classes = aligned.matcher.encode(coded, lambda row: labels.locate(rows[row]))
    batch = replace(batch if kept is None else batch.take(kept), labels=classes)
    if has_masks or options.are_probabilities:
        for row in impossible_rows(batch.values, classes)[:1].tolist():
            place = classes[row] if aligned.order is None else aligned.order[classes[row]]
            column = roles.values[min(place, part.width - 1)]
            problem = _TRUE_CLASS_MASKED if has_masks else _TRUE_CLASS_IMPOSSIBLE
            raise UserError(problem, chunk.locate(rows[row], column))
    return batch


def _survey(
    chunk: Chunk,
    rows: Indexes | None,
    labels: Labels | None,
    coded: Coded | None,
    part: Part,
    stream: Stream,
) -> None:
    survey, (table, roles) = stream.survey_of(part), part
    for own in filter(None, (survey, stream.of_this_file)):
        own.add(chunk.numbers, rows, coded)
    if roles.mask is not None:
        survey.masked += _count_zeros(roles.column_in(chunk, roles.mask), rows)
    if stream.feed and labels:
        survey.is_matched_by_id = stream.feed.is_matched_by_id
        codes, texts = labels.coded
        lacking = max(0, len(table.head) - len(survey.labels_apart))
        survey.labels_apart += [texts[code] for code in codes[:lacking].tolist()]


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


def _count_zeros(column: Coded, rows: Indexes | None) -> int:
    is_zero = np.array([spelling_key(text) in ("0", "false") for text in column.texts])
    return int(is_zero[column.codes if rows is None else column.codes[rows]].sum())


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


def _advice_on_counts(reading: Reading, labels: int, examples: int) -> str:
    options, first, advice = reading.options, reading.first, ""
    has_scores = reading.task.purpose.columns_are_classes
    if labels == first.width and (has_scores or examples > 1) and not options.transpose:
        row = "a class" if has_scores else "a feature"
        advice += f" If each row is {row}, pass --transpose."
    elif labels == first.width and examples == 1 and options.typed_rows:
        advice += " If each number is an example, put ; between them."
    if labels == examples + 1 and options.labels_file:
        advice += ' If the first label is a header, change it to "label".'
    if labels == examples - 1 and options.files and not first.table.has_names:
        advice += " If the first example is a header, pass --header."
    return advice
