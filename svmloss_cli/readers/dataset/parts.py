"""One file of a data set, with a role for each column."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.errors import UserError, counted, listing
from svmloss_cli.readers.cells import is_fraction, is_gap, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.proofs import corrected
from svmloss_cli.readers.columns.report import note_choices
from svmloss_cli.readers.columns.roles import Roles, assign_roles
from svmloss_cli.readers.labels.feed import LabelsApart, LabelsFile
from svmloss_cli.readers.labels.matching import Matcher
from svmloss_cli.readers.options import InputOptions, Reading
from svmloss_cli.readers.table import Table, check_classes
from svmloss_cli.scanner import HOW_TO_BUILD, has_scanner


class Part(NamedTuple):
    """One file of the data set."""

    table: Table
    roles: Roles

    @property
    def width(self) -> int:
        return len(self.roles.values)

    @property
    def names(self) -> list[str] | None:
        """The names of the score or feature columns, if they have any."""
        found = [self.table.names[column] or "" for column in self.roles.values]
        return found if any(found) else None

    @property
    def has_moving_keys(self) -> bool:
        """Whether the records read so far have had their scores in more than one order."""
        own = set(self.names or ()) if self.table.key_orders else set()
        return len({tuple(filter(own.__contains__, keys)) for keys in self.table.key_orders}) > 1

    def require_width(self, wanted: int, noun: str, owner: str) -> None:
        """Refuses another number of scores or features than the `owner` has."""
        if self.width != wanted:
            problem = f"an example has {counted(self.width, noun)}, but {owner} has {wanted:,}."
            raise UserError(problem, self.table.source)


class Alignment(NamedTuple):
    """How a file's columns and labels map to those of the data set."""

    order: Indexes | None
    """Where each of the data set's columns is in the file; -1 for one that is all zeros."""
    matcher: Matcher
    categories: Mapping[str, int] = {}
    """Which of the data set's columns hold categories, by name."""


def part_of(
    table: Table,
    reading: Reading,
    apart: LabelsApart | None,
    known: Collection[str],
    first: Part | None = None,
) -> Part:
    """A file with a role for each column. Columns with a `known` name are data."""
    options, has_scores = reading.options, reading.purpose.columns_are_classes
    if table.is_large_text and not has_scanner():
        reading.notes.note(f"large files are read much faster with the scanner. {HOW_TO_BUILD}")
    own = _beside_labels_file(reading, apart.file) if apart and apart.file else reading
    if has_scores:
        known = options.classes or table.classes or known
    roles = assign_roles(table, own, apart.sample if apart else None, known)
    check_classes(len(roles.values), table.source)
    if roles.label is None and not apart and reading.needs_labels:
        raise _no_labels(table)
    if has_scores:
        roles = _proven_roles(Part(table, roles), options, apart, first)
    if reading.purpose.booleans_are_numbers:
        table = _with_booleans(table, roles)
    if not options.score_columns:
        note_choices(table, roles, own)
    return Part(table, roles)


def first_labels(part: Part, apart: LabelsApart | None, options: InputOptions) -> list[str]:
    """Without those that are empty, or will be left out."""
    ignored = {"", *options.ignored_labels()}
    labels = apart.sample if apart else part.table.sample(part.roles.label)
    return [label for label in labels if spelling_key(label) not in ignored]


def _beside_labels_file(reading: Reading, file: LabelsFile) -> Reading:
    """What the labels file supplies is not looked for among the examples."""
    if file.key:
        reading = reading.with_options(id_column=file.key)
    if file.roles.sample_weight is not None:
        reading = reading._replace(sample_weight_column=None)
    own = (name for name in reading.options.carried_columns if name not in file.roles.carried)
    return reading.with_options(carried_columns=tuple(own))


def _proven_roles(
    part: Part, options: InputOptions, apart: LabelsApart | None, first: Part | None
) -> Roles:
    """The first file decides which columns are scores, so that all files agree."""
    table, roles = part
    if first is not None:
        if table.names == first.table.names and set(first.roles.values) <= set(roles.values):
            return roles._replace(values=first.roles.values, spelling=first.roles.spelling)
        if first.width == part.width:
            return corrected(table, roles, first.roles.spelling or (), is_chosen=True)
    is_chosen = bool(options.score_columns) or len(options.classes or ()) == part.width
    return corrected(table, roles, set(first_labels(part, apart, options)), is_chosen)


def _with_booleans(table: Table, roles: Roles) -> Table:
    def has_booleans(column: int) -> bool:
        filled = (cell.casefold() for cell in table.sample(column) if not is_gap(cell))
        return next(filled, "") in ("true", "false") and {"true", "false"}.issuperset(filled)

    if not (booleans := set(filter(has_booleans, set(roles.values) - set(table.list_columns)))):
        return table
    from svmloss_cli.readers.layouts.cells import with_booleans

    return with_booleans(table, booleans)


def _no_labels(table: Table) -> UserError:
    cause = "no column is known to hold the labels."
    for column, name in enumerate(table.names):
        fraction = next(filter(is_fraction, table.sample(column)), None) if name else None
        if fraction and name and names.is_label_name(name) and names.role_key(name) != "y":
            cause = (
                f"{table.title(column)} holds the fraction {fraction}, so it cannot be the labels."
            )
    texts = [name for c, name in enumerate(table.names[:100]) if name and table.is_text(c)]
    choice = f" The columns of text are {listing(texts)}." if texts else ""
    return UserError(
        f"{cause} Name the column with --label-column, or give the labels with --labels (-y) or "
        f"--labels-file.{choice}",
        table.source,
    )
