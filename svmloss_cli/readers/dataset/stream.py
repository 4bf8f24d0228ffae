"""The opened input: how it is read, what is still to be read, and what has been counted so far."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import accumulate

import numpy as np

from svmloss_cli.messages import Offer, Question, UserError
from svmloss_cli.readers.arrays import InMemory, array_table
from svmloss_cli.readers.dataset.files import Files
from svmloss_cli.readers.deciding.evidence import Counts, Evidence
from svmloss_cli.readers.deciding.notes import note_columns, note_scores
from svmloss_cli.readers.deciding.reading import Alignment, Part, Reading, decide
from svmloss_cli.readers.deciding.rules import check_counts, check_header, odd_file
from svmloss_cli.readers.labels.feed import LabelFeed
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.source import size_of
from svmloss_cli.readers.table import Table, Wanted
from svmloss_cli.scanner import HOW_TO_BUILD, has_scanner

MOST_FILES_CHECKED = 100  # one by one, since that takes some milliseconds for each


class ReadingTally:
    """What the examples have shown. It is complete once all of them have been read."""

    def __init__(self) -> None:
        self.rows = 0
        self.ignored: Counter[str] = Counter()
        """How many examples have been left out, by their label."""
        self.incomplete = 0
        """How many more have been left out, for a missing number."""
        self.gaps: Counter[str] = Counter()
        """How many of those lack each column, by its title."""
        self.incomplete_labels: set[str] = set()
        self.positions_used: set[int] = set()
        """The labels that were taken as positions from 0, without the user having said so."""

    @property
    def left_out(self) -> int:
        return self.ignored.total() + self.incomplete

    @property
    def kept(self) -> int:
        return self.rows - self.left_out


class Input:
    """The first table, with its labels if they are apart, and the files that are still to come."""

    def __init__(self, task: Task, typed: Table | None = None, known: Collection[str] = ()) -> None:
        """Opens `typed`, or else the options' files. Columns with a `known` name are data."""
        self.files, self.task, self._known = Files(task), task, known
        self.tables = self.files.tables()
        with self.files.damage_first():
            self._first = typed or next(self.tables)
            self.feed = _labels_apart(task, self._first)

    def decide(self) -> Reading:
        """The reading that the flags and the header give, or a question."""
        table, task = self._first, self.task
        if not (task.preparation and task.preparation.is_training):
            task.options.refuse_index_base(table)  # `train` must see --test first
        with self.files.damage_first():
            if self.feed and not self.files.has_more:
                table = _oriented(table, self.feed, task)
            apart = self.feed.apart if self.feed else None
            try:
                return _checked(decide(table, task, apart, self._known, None))
            except Question as question:
                question.has_all_rows = not (
                    self.files.has_more or task.options.has_other_inputs
                ) and _ends_with_its_head(table)
                raise

    def stream(self) -> "Stream":
        return Stream(self, self.decide())


def _checked(reading: Reading) -> Reading:
    check_header(reading)
    reading.require_labels_and_values()
    if reading.first.table.is_large_text and not has_scanner():
        reading.task.notes.note(f"the scanner reads large files much faster. {HOW_TO_BUILD}")
    note_columns(reading)
    return reading


def _ends_with_its_head(table: Table) -> bool:
    with suppress(UserError):
        sizes = (chunk.size for chunk in table.unchecked_chunks(Wanted(categories=[0])))
        return all(rows <= len(table.head) for rows in accumulate(sizes))
    return False


class Stream:
    """An input whose reading is known, and what its rows have shown so far."""

    def __init__(self, opened: Input, reading: Reading) -> None:
        self.reading, self.files, self.feed = reading, opened.files, opened.feed
        self.tally, self._tables = ReadingTally(), opened.tables
        self._by_header: dict[tuple[str | None, ...], Evidence] = {}
        self._of_this_file: Evidence | None = None
        self._odd_file: UserError | None = None
        self._file_count = 0

    def start_file(self, part: Part, aligned: Alignment) -> list[Counts]:
        """The counts that this file's rows add to."""
        self._end_file()
        self._file_count += 1
        reading, header = self.reading._replace(first=part), tuple(part.table.names)
        if header not in self._by_header:
            self._by_header[header] = Evidence(reading, aligned)
        if (self.files.has_more or self._file_count > 1) and self._file_count <= MOST_FILES_CHECKED:
            self._of_this_file = Evidence(reading, aligned)
        return [seen.counts for seen in (self._by_header[header], self._of_this_file) if seen]

    def _end_file(self) -> None:
        seen, self._of_this_file = self._of_this_file, None
        self._odd_file = self._odd_file or (odd_file(seen) if seen else None)

    def check(self, *others: "Stream") -> None:
        """After the last row: raises a question if the counts leave a doubt, or else adds notes."""
        streams = [self, *others]
        tables = [seen for stream in streams for seen in stream._by_header.values()]
        try:
            check_counts(tables)
        except Question as question:
            is_alone = self._file_count == 1 and not others and not self.files.has_more
            question.has_all_rows = is_alone and self.tally.rows <= len(tables[0].table.head)
            raise
        for stream in streams:
            stream._end_file()
            if stream._odd_file:
                raise stream._odd_file
        for seen in tables if self.reading.task.purpose.columns_are_classes else ():
            note_scores(seen)

    def later_parts(self) -> Iterator[Part]:
        """The files after the first."""
        task, first, apart, known = self.reading
        for table in self._tables:
            part = _checked(decide(table, task, apart, known, first)).first
            if (part.roles.sample_weight is None) != (first.roles.sample_weight is None):
                problem = f"only one of this and {first.table.source} has sample weights."
                raise UserError(problem, table.source)
            yield part

    def restart_labels(self, part: Part) -> None:
        """Hands out the same labels again, for the examples of this file."""
        path = self.reading.options.labels_file
        if path == "-" or (path and size_of(path) is None):
            raise UserError(
                "the labels ended with the first FILE, and a pipe cannot be read again. Save "
                "them in a file, so that every FILE can use them.",
                "--labels-file",
            )
        self.feed = _labels_apart(self.reading.task, part.table)


def _labels_apart(task: Task, examples: Table) -> LabelFeed | None:
    if not task.options.labels and task.options.labels_file is None:
        return None
    from svmloss_cli.readers.labels.sources import open_labels

    return open_labels(task, examples)


def _oriented(table: Table, feed: LabelFeed, task: Task) -> Table:
    """A lone row with a label for each score is a column, and the other way round."""
    if table.is_vector:
        turns = len(table.head) > 1 and feed.has_exactly(1)
    else:
        is_lone_row = len(table.head) == 1 and not table.has_names
        is_binary = task.purpose.columns_are_classes and len(table.names) > 1
        turns = is_lone_row and is_binary and feed.has_exactly(len(table.names))
        if turns and feed.looks_one_hot() and task.options.transpose is None:
            yes = Offer("Yes, and the 1 marks its true class.", transpose=False)
            no = Offer("No, each number is an example with one score.", transpose=True)
            question = "there is a 0 or 1 for each score. Is this one example?"
            raise Question(table.source, question, [yes, no])
        if turns and feed.looks_one_hot() and task.options.transpose is False:
            feed.take_as_one_hot()
            turns = False
    if not turns:
        return table
    chunks = list(table.unchecked_chunks(Wanted(table.columns)))
    for chunk in chunks:
        chunk.check(table.columns, masks=len(table.names))
    matrix = np.concatenate([chunk.numbers for chunk in chunks])
    return array_table(table.source, InMemory(matrix.T), {})._replace(classes=table.classes)
