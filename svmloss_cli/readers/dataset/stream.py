"""The second stage of reading: what is still to be read, and what has been counted so far."""

from collections import Counter
from collections.abc import Collection, Iterator

from svmloss_cli.errors import UserError
from svmloss_cli.readers.dataset.files import Files
from svmloss_cli.readers.dataset.head import decide
from svmloss_cli.readers.dataset.parts import Alignment, Part, part_of
from svmloss_cli.readers.labels.feed import LabelFeed
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.source import size_of
from svmloss_cli.readers.table import Table


class ReadingTally:
    """What the examples have shown. It is complete once all of them have been read."""

    def __init__(self) -> None:
        self.layouts: dict[tuple[str | None, ...], tuple[Part, Alignment]] = {}
        """The first file with each set of columns."""
        self.ignored: Counter[str] = Counter()
        """How many examples have been left out, by their label."""
        self.incomplete = 0
        """How many more have been left out, for a missing number."""
        self.gaps: Counter[str] = Counter()
        """How many of those lack each column, by its title."""
        self.incomplete_labels: set[str] = set()
        """The labels of those."""
        self.positions_used: set[int] = set()
        """The labels that were taken as positions from 0, without the user having said so."""
        self.masked = 0
        """How many examples count, though their attention mask is 0."""
        self.is_matched_by_id = False
        """Whether the labels stood in another order than the examples."""

    @property
    def left_out(self) -> int:
        return self.ignored.total() + self.incomplete


class Stream:
    def __init__(
        self, reading: Reading, typed: Table | None = None, known: Collection[str] = ()
    ) -> None:
        """Opens `typed`, or else the options' files. Columns with a `known` name are data."""
        self.files = Files(reading)
        self._tables = self.files.tables()
        with self.files.damage_first():
            table = typed or next(self._tables)
            self.feed = _labels_apart(reading, table)
            self.dataset = decide(table, self.feed, reading, known, not self.files.has_more)
        self.tally = ReadingTally()

    def later_parts(self) -> Iterator[Part]:
        """The files after the first."""
        reading, first, apart, known = self.dataset
        for table in self._tables:
            part = part_of(table, reading, apart, known, first)
            if (part.roles.sample_weight is None) != (first.roles.sample_weight is None):
                problem = f"only one of this and {first.table.source} has sample weights."
                raise UserError(problem, table.source)
            yield part

    def restart_labels(self, part: Part) -> None:
        """Hands out the same labels again, for the examples of this file."""
        path = self.dataset.options.labels_file
        if path == "-" or (path and size_of(path) is None):
            raise UserError(
                "the labels ended with the first FILE, and a pipe cannot be read again. Save "
                "them in a file, so that every FILE can use them.",
                "--labels-file",
            )
        self.feed = _labels_apart(self.dataset.reading, part.table)


def _labels_apart(reading: Reading, examples: Table) -> LabelFeed | None:
    if not reading.options.labels and reading.options.labels_file is None:
        return None
    from svmloss_cli.readers.labels.sources import open_labels

    return open_labels(reading, examples)
