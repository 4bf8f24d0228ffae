"""A reading: one complete way to take a table. It follows from the flags and the first rows."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.errors import UserError, counted, listing
from svmloss_cli.readers.cells import is_fraction, is_gap, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.categorical import advice_on_text
from svmloss_cli.readers.columns.roles import Roles, skipped_columns
from svmloss_cli.readers.columns.spellings import spellings_of
from svmloss_cli.readers.deciding.by_name import Draft, feature_roles, score_roles
from svmloss_cli.readers.deciding.proofs import proven_roles
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.labels.feed import LabelsApart, LabelsFile
from svmloss_cli.readers.labels.matching import (
    NEEDS_EACH_CLASS,
    BinaryMatcher,
    ClassMatcher,
    Matcher,
    binary_names,
)
from svmloss_cli.readers.options import InputOptions, Task
from svmloss_cli.readers.table import Declared, Table, check_classes


class Part(NamedTuple):
    """One file, with a role for each column."""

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


class Reading(NamedTuple):
    """Where the labels are, which columns are the values, and the flags that say the rest."""

    task: Task
    first: Part
    labels_apart: LabelsApart | None
    known: Collection[str]
    """The names of columns that are data, whatever else those names suggest."""

    @property
    def options(self) -> InputOptions:
        return self.task.options

    @property
    def labels_file(self) -> LabelsFile | None:
        return self.labels_apart.file if self.labels_apart else None

    @property
    def has_labels(self) -> bool:
        roles = self.first.roles
        return bool(self.labels_apart or roles.one_hot) or roles.label is not None

    @property
    def has_labels_and_values(self) -> bool:
        return bool(self.first.width) and (self.has_labels or not self.task.needs_labels)

    @property
    def one_hot_width(self) -> int | None:
        """The number of classes, if the labels are one-hot rows that do not name them."""
        apart = self.labels_apart
        return apart.one_hot_width if apart else len(self.first.roles.one_hot) or None

    @property
    def label_sample(self) -> list[str]:
        """The first labels, without those that are empty or will be left out."""
        (table, roles), ignored = self.first, {"", *self.options.ignored_labels()}
        labels = self.labels_apart.sample if self.labels_apart else table.sample(roles.label)
        return [label for label in dict.fromkeys(labels) if spelling_key(label) not in ignored]

    @property
    def label_names(self) -> Sequence[str] | None:
        """What the labels 0, 1, 2… stand for, if their file says so."""
        return self._of_label_column(lambda declared: declared.value_names)

    @property
    def declared_labels(self) -> Sequence[str]:
        return self._of_label_column(lambda declared: declared.nominal) or ()

    def _of_label_column(
        self, by_column: Callable[[Declared], Mapping[str | None, Sequence[str]]]
    ) -> Sequence[str] | None:
        table, roles = (self.labels_file or self.first)[:2]
        if roles.label is None:
            return None
        return by_column(table.declared).get(table.names[roles.label])

    @property
    def sample_weight_column(self) -> str | None:
        for table, roles in (self.first, (self.labels_file or self.first)[:2]):
            if roles.sample_weight is not None:
                return table.name_or_number(roles.sample_weight)
        return None

    def require_labels_and_values(self) -> None:
        (table, roles), task = self.first, self.task
        if not roles.values:
            raise UserError(_why_no_values(self), table.source)
        check_classes(len(roles.values), table.source)
        if task.needs_labels and not self.has_labels:
            raise UserError(_why_no_labels(table), table.source)
        if roles.prediction is not None and self.first.width > 1:
            problem = (
                f"--confidence-of needs one column of numbers, but there are {len(roles.values)}."
            )
            raise UserError(f"{problem} Choose it with --score-columns.", table.source)

    def require_known_order(self) -> None:
        """Refuses to match labels by position with rows that partitions have regrouped."""
        (table, roles), file = self.first, self.labels_file
        have_ids = file and None not in (roles.id, file.roles.id)
        is_by_position = self.labels_apart and not have_ids and not self.options.labels_in_order
        if is_by_position and table.marked("partition"):
            raise UserError(
                "partitions change the order of the rows, so labels cannot be matched by position. "
                "Give both files a column of ids. If the labels are in the order of the folders, "
                "pass --labels-in-order.",
                table.source,
            )

    def given_classes(self) -> Classes | None:
        """The classes of --classes, or those that the first file lists."""
        table = self.first.table
        if self.options.classes is not None:
            return Classes.named(self.options.classes)
        if table.classes is None and self.label_names:
            return Classes.named(self.label_names, table.source, may_rename=True)
        return None if table.classes is None else Classes.named(table.classes, table.source)

    def score_classes(self) -> Classes:
        """The classes that the columns are scores for. `align_scores` adds each file's names."""
        given, source = self.given_classes(), self.first.table.source
        return (
            self.binary_classes()
            if self.first.width == 1
            else given or Classes(self.first.width, source)
        )

    def binary_classes(self) -> Classes:
        """The negative and the positive class, for one score an example."""
        if (given := self.given_classes()) is None:
            table, roles = self.first
            labels = self.label_sample or list(table.sample(roles.prediction))
            return Classes.named(binary_names(labels, self._label_base))
        if given.count != 2:
            raise UserError(
                f"one score per example is the binary case, but {counted(given.count, 'class')} "
                f"are named ({listing(given.names)}). If each row is a class, pass --transpose.",
                self.first.table.source,
            )
        return given

    def binary_matcher(self) -> Matcher:
        given = self.given_classes()
        return BinaryMatcher(given.names if given else None, self._label_base, self.label_sample)

    def class_matcher(self, classes: Classes) -> Matcher:
        """For the labels beside features."""
        self.require_one_hot_width(classes)
        return ClassMatcher(classes, self._label_base, None, self.label_sample)

    def align_scores(self, classes: Classes, part: Part) -> Alignment:
        if self.first.width == 1:
            part.require_width(1, "score", self.first.table.source)
            return Alignment(None, self.binary_matcher())
        if (own := part.names or part.table.classes) is not None:
            part.require_width(len(own), "score", 'its "classes"')
        order = classes.line_up(own, part.width, part.table.source, part.roles.spelling)
        # An index then counts the classes as they are listed, since the file has no own order.
        is_listed = self.label_names or (self.options.classes and part.has_moving_keys)
        counted_in = None if is_listed else order
        return Alignment(
            order, ClassMatcher(classes, self._label_base, counted_in, self.label_sample)
        )

    def lined_up(self) -> tuple[Classes, Alignment]:
        classes = self.score_classes()
        return classes, self.align_scores(classes, self.first)

    @property
    def _label_base(self) -> int | None:
        if self.one_hot_width or (self.label_names and self.options.label_base is None):
            return 0
        return self.options.label_base

    def require_one_hot_width(self, classes: Classes) -> None:
        if (width := self.one_hot_width) not in (None, classes.count):
            raise UserError(
                f"its one-hot rows have {width:,} entries, for {classes.count:,} classes.",
                (self.labels_apart or self.first.table).source,
            )


def decide(
    table: Table,
    task: Task,
    apart: LabelsApart | None,
    known: Collection[str],
    first: Part | None = None,
) -> Reading:
    """The reading that the flags, the names and exact sums give. A later file follows `first`."""
    own = _beside_labels_file(task, apart.file) if apart and apart.file else task
    labels = apart.sample if apart else None
    if not task.purpose.columns_are_classes:
        roles = feature_roles(Draft(table, own, labels, known))
        table = _with_booleans(table, [*roles.values, *roles.one_hot])
        return Reading(task, Part(table, roles), apart, known)
    roles = score_roles(Draft(table, own, labels, task.options.classes or table.classes or known))
    by_name = Reading(task, Part(table, roles), apart, known)
    roles = _one_hot_by_name(table, _proven(by_name, first), bool(task.options.score_columns))
    return by_name._replace(first=Part(_with_booleans(table, roles.one_hot), roles))


def _beside_labels_file(task: Task, file: LabelsFile) -> Task:
    """What the labels file supplies is not looked for among the examples."""
    if file.key:
        task = task.with_options(id_column=file.key)
    if file.roles.sample_weight is not None:
        task = task.with_options(sample_weight_column=None)
    own = (name for name in task.options.carried_columns if name not in file.roles.carried)
    return task.with_options(carried_columns=tuple(own))


def _proven(by_name: Reading, first: Part | None) -> Roles:
    """The first file decides which columns are scores, so that all files agree."""
    (table, roles), options = by_name.first, by_name.options
    if first is not None:
        if table.names == first.table.names and set(first.roles.values) <= set(roles.values):
            return roles._replace(values=first.roles.values, spelling=first.roles.spelling)
        if first.width == len(roles.values):
            return proven_roles(table, roles, first.roles.spelling or (), is_chosen=True)
    is_chosen = bool(options.score_columns) or len(options.classes or ()) == len(roles.values)
    return proven_roles(table, roles, by_name.label_sample, is_chosen)


def _one_hot_by_name(table: Table, roles: Roles, is_chosen: bool) -> Roles:
    """`is_cat` belongs to the score `cat`, wherever it stands. Other columns are then no scores."""
    if not roles.one_hot or not table.has_names:
        return roles
    classes = spellings_of([table.names[column] or "" for column in roles.one_hot])[0]
    one_hot = dict(zip(map(spelling_key, classes), roles.one_hot, strict=True))
    found = {}
    for column in roles.values:
        name = table.names[column] or ""
        for key in {
            spelling_key(name),
            spelling_key(name.removeprefix(names.start_of(name))),
        } & one_hot.keys():
            found[column] = one_hot[key]
    if sorted(found.values()) != sorted(roles.one_hot) or (
        is_chosen and len(found) < len(roles.values)
    ):
        return roles
    return roles._replace(values=list(found), one_hot=list(found.values()))


def _with_booleans(table: Table, columns: Sequence[int]) -> Table:
    def has_booleans(column: int) -> bool:
        filled = (cell.casefold() for cell in table.sample(column) if not is_gap(cell))
        return next(filled, "") in ("true", "false") and {"true", "false"}.issuperset(filled)

    if not (booleans := set(filter(has_booleans, set(columns) - set(table.list_columns)))):
        return table
    from svmloss_cli.readers.layouts.cells import with_booleans

    return with_booleans(table, booleans)


def _why_no_values(reading: Reading) -> str:
    (table, roles), task = reading.first, reading.task
    skipped = skipped_columns(table, roles)
    predictions = [c for c in skipped if names.is_prediction_name(table.names[c] or "")]
    if predictions and task.purpose.columns_are_classes:
        return f"{table.title(predictions[0])} holds only the predicted class. {NEEDS_EACH_CLASS}"
    return (
        f"no column is left for the {task.purpose.noun}: each is a label, an id, a prediction "
        "or text. Name them with --score-columns, or see --delimiter."
        + advice_on_text(table, task, skipped)
    )


def _why_no_labels(table: Table) -> str:
    cause = "no column is known to hold the labels."
    for column, name in enumerate(table.names):
        is_named_so = name and names.is_label_name(name) and names.role_key(name) != "y"
        if is_named_so and (fraction := next(filter(is_fraction, table.sample(column)), None)):
            cause = (
                f"{table.title(column)} holds the fraction {fraction}, so it cannot be the labels."
            )
    texts = [name for c, name in enumerate(table.names[:100]) if name and table.is_text(c)]
    choice = f" The columns of text are {listing(texts)}." if texts else ""
    return (
        f"{cause} Name the column with --label-column, or give the labels with --labels (-y) or "
        f"--labels-file.{choice}"
    )
