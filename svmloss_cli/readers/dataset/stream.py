"""The opened input: how it is read, what is still to be read, and what has been counted so far."""

from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np

from svmloss_cli.errors import Offer, Question, UserError
from svmloss_cli.readers.arrays import InMemory, array_table
from svmloss_cli.readers.dataset.files import Files
from svmloss_cli.readers.deciding.notes import note_columns, note_scores
from svmloss_cli.readers.deciding.reading import Part, Reading, decide
from svmloss_cli.readers.deciding.samples import Survey
from svmloss_cli.readers.deciding.trial import Trial
from svmloss_cli.readers.deciding.weighing import doubt_about_one_file, unlike_the_others, weigh
from svmloss_cli.readers.labels.feed import LabelFeed
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.source import size_of
from svmloss_cli.readers.table import Table, Wanted
from svmloss_cli.scanner import HOW_TO_BUILD, has_scanner

MOST_FILES_SURVEYED = 100  # one by one, since that takes some milliseconds for each


class ReadingTally:
    """What the examples have shown. It is complete once all of them have been read."""

    def __init__(self) -> None:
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


class Stream:
    reading: Reading
    """How the input is read. `decide` sets it."""

    def __init__(self, task: Task, typed: Table | None = None, known: Collection[str] = ()) -> None:
        """Opens `typed`, or else the options' files. Columns with a `known` name are data."""
        self.files, self.tally = Files(task), ReadingTally()
        self.surveys: dict[tuple[str | None, ...], Survey] = {}
        """One for each set of columns."""
        self.of_this_file: Survey | None = None
        """One more, where there are several files."""
        self._odd_file: UserError | None = None
        self._files_surveyed = 0
        self._tables, self._task, self._known = self.files.tables(), task, known
        with self.files.damage_first():
            self._first = typed or next(self._tables)
            self.feed = _labels_apart(task, self._first)

    def decide(self) -> "Stream":
        """Takes the reading that the flags and the names give. It is weighed as the rows come."""
        table, apart = self._first, self.feed.apart if self.feed else None
        if not (self._task.preparation and self._task.preparation.is_training):
            self._task.options.refuse_index_base(table)  # `train` must see --test first
        with self.files.damage_first():
            if self.feed and not self.files.has_more:
                table = _oriented(table, self.feed, self._task)
            self.reading = self._accepted(decide(table, self._task, apart, self._known))
        return self

    def _accepted(self, reading: Reading) -> Reading:
        table = reading.first.table
        survey = self.surveys.setdefault(tuple(table.names), Survey(reading))
        if not reading.has_labels_and_values:
            weigh(survey, is_stuck=True)
        reading.require_labels_and_values()
        reading.require_known_order()
        if table.is_large_text and not has_scanner():
            reading.task.notes.note(
                f"large files are read much faster with the scanner. {HOW_TO_BUILD}"
            )
        note_columns(reading)
        self._end_file()
        self._files_surveyed += 1
        if (
            self.files.has_more or self._files_surveyed > 1
        ) and self._files_surveyed <= MOST_FILES_SURVEYED:
            self.of_this_file = Survey(reading)
        return reading

    def _end_file(self) -> None:
        survey, self.of_this_file = self.of_this_file, None
        if survey and survey.has_kept and not self._odd_file:
            survey.is_complete = True
            if seen := doubt_about_one_file(Trial(survey, survey.kept)):
                self._odd_file = unlike_the_others(survey.reading.first.table.source, seen)

    def weigh_all(self) -> None:
        """At the end. A doubt about all the files goes before one about a single file."""
        for survey in self.surveys.values():
            survey.is_complete = True
            weigh(survey)
            note_scores(survey)
        self._end_file()
        if self._odd_file:
            raise self._odd_file

    def survey_of(self, part: Part) -> Survey:
        return self.surveys[tuple(part.table.names)]

    def later_parts(self) -> Iterator[Part]:
        """The files after the first."""
        task, first, apart, known = self.reading
        for table in self._tables:
            part = self._accepted(decide(table, task, apart, known, first)).first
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
            raise Question(
                table.source,
                "there is a label for each score, but the labels look one-hot (if they are, give "
                "only the position of the 1, counting from 0)",
                [Offer("Each number is an example with one score.", ["--transpose"])],
            )
    if not turns:
        return table
    chunks = list(table.unchecked_chunks(Wanted(table.columns)))
    for chunk in chunks:
        chunk.check(table.columns, masks=len(table.names))
    matrix = np.concatenate([chunk.numbers for chunk in chunks])
    return array_table(table.source, InMemory(matrix.T), {})._replace(classes=table.classes)
