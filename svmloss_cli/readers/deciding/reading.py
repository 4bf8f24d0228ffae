"""A reading: one complete way to take a table. It follows from the flags and the first rows."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.messages import UserError, counted, listing
from svmloss_cli.readers.cells import is_gap, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.categorical import advice_on_text
from svmloss_cli.readers.columns.roles import Roles, skipped_columns
from svmloss_cli.readers.columns.spellings import numbering, spellings_of
from svmloss_cli.readers.deciding.by_name import Draft, feature_roles, score_roles, with_watched
from svmloss_cli.readers.labels import matching
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.labels.feed import LabelsApart, LabelsFile
from svmloss_cli.readers.labels.matching import BinaryMatcher, ClassMatcher, Matcher
from svmloss_cli.readers.limits import check_classes
from svmloss_cli.readers.options import InputOptions, Task
from svmloss_cli.readers.table import Table

_REGROUPED = (
    "partitions change the order of the rows, so labels cannot be matched by position. Give both "
    "files a column of ids. If the labels are in the order of the folders, pass --labels-in-order."
)


class Part(NamedTuple):
    """One file, with a role for each column."""

    table: Table
    roles: Roles

    @property
    def width(self) -> int:
        return len(self.roles.values)

    @property
    def names(self) -> list[str] | None:
        """The names of the score or feature columns, if they have any. No two are the same."""
        found = list(map(self.table.name, self.roles.values))
        times = Counter(found)
        if not any(times) or (len(times) == len(found) and "" not in times):
            return found if any(times) else None
        both = zip(self.roles.values, found, strict=True)
        return [name if name and times[name] == 1 else f"column {c + 1}" for c, name in both]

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
        table, roles = (self.labels_file or self.first)[:2]
        return table.declared.value_names.get(table.name(roles.label))

    @property
    def declared_labels(self) -> Sequence[str]:
        table, roles = (self.labels_file or self.first)[:2]
        return table.declared.nominal.get(table.name(roles.label), ())

    @property
    def sample_weight_column(self) -> str | None:
        for table, roles in (self.first, (self.labels_file or self.first)[:2]):
            if roles.sample_weight is not None:
                return table.name_or_number(roles.sample_weight)
        return None

    def require_labels_and_values(self) -> None:
        (table, roles), task, file = self.first, self.task, self.labels_file
        if not roles.values:
            raise UserError(_why_no_values(table, roles, task), table.source)
        check_classes(len(roles.values), table.source)
        if roles.prediction is not None and self.first.width > 1:
            problem = f"--confidence-of needs one column of numbers, not {len(roles.values)}."
            raise UserError(f"{problem} Choose it with --score-columns.", table.source)
        have_ids = file and None not in (roles.id, file.roles.id)
        is_by_position = self.labels_apart and not have_ids and not self.options.labels_in_order
        if is_by_position and table.marked("partition"):
            raise UserError(_REGROUPED, table.source)

    def given_classes(self) -> Classes | None:
        """The classes of --classes, or those that the first file lists."""
        table = self.first.table
        if self.options.classes is not None:
            return Classes.named(self.options.classes)
        if table.classes is None and self.label_names:
            return Classes.named(self.label_names, table.source, may_rename=True)
        return None if table.classes is None else Classes.named(table.classes, table.source)

    def binary_classes(self) -> Classes:
        """The negative and the positive class, for one score an example."""
        if (given := self.given_classes()) is None:
            table, roles = self.first
            labels = self.label_sample or list(table.sample(roles.prediction))
            return Classes.named(matching.binary_names(labels, self._label_base))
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
        also = None if part.roles.spelling == numbering(part.width) else part.roles.spelling
        order = classes.line_up(own, part.width, part.table.source, also)
        # An index then counts the classes as they are listed, since the file has no own order.
        is_listed = self.label_names or (self.options.classes and part.has_moving_keys)
        counted_in, first = None if is_listed else order, self.label_sample
        return Alignment(order, ClassMatcher(classes, self._label_base, counted_in, first))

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
    table: Table, task: Task, apart: LabelsApart | None, known: Collection[str], first: Part | None
) -> Reading:
    """The reading that the flags, the names and exact sums give. A like file follows `first`."""
    own = _beside_labels_file(task, apart.file) if apart and apart.file else task
    if first and first.table.has_names and first.table.names == table.names:
        roles = first.roles
    elif task.purpose.columns_are_classes:
        draft = Draft(table, own, bool(apart), task.options.classes or table.classes or known)
        roles = score_roles(draft, apart.sample if apart else None)
        roles = with_watched(table, _one_hot_by_name(table, roles, task), task)
    else:
        roles = with_watched(table, feature_roles(Draft(table, own, bool(apart), known)), task)
    numbers = [*roles.one_hot, *(roles.values if task.purpose.booleans_are_numbers else ())]
    return Reading(task, Part(_with_booleans(table, numbers), roles), apart, known)


def _beside_labels_file(task: Task, file: LabelsFile) -> Task:
    """What the labels file supplies is not looked for among the examples."""
    if file.key:
        task = task.with_options(id_column=file.key)
    if file.roles.sample_weight is not None:
        task = task.with_options(sample_weight_column=None)
    own = (name for name in task.options.carried_columns if name not in file.roles.carried)
    return task.with_options(carried_columns=tuple(own))


def _one_hot_by_name(table: Table, roles: Roles, task: Task) -> Roles:
    """`is_cat` belongs to the score `cat`, wherever it stands. Other columns are then no scores."""
    classes = spellings_of(list(map(table.name, roles.one_hot)))[0]
    one_hot = dict(zip(map(spelling_key, classes), roles.one_hot, strict=True))
    own = {column: table.name(column) for column in roles.values if one_hot}
    keys = {c: spelling_key(name.removeprefix(names.start_of(name))) for c, name in own.items()}
    keys |= {c: spelling_key(name) for c, name in own.items() if spelling_key(name) in one_hot}
    found = {column: one_hot[key] for column, key in keys.items() if key in one_hot}
    keeps_the_chosen = not task.options.score_columns or len(found) == len(own)
    if found and sorted(found.values()) == sorted(roles.one_hot) and keeps_the_chosen:
        return roles._replace(values=list(found), one_hot=list(found.values()), spelling=None)
    return roles


def _with_booleans(table: Table, columns: Sequence[int]) -> Table:
    def has_booleans(column: int) -> bool:
        filled = (cell.casefold() for cell in table.sample(column) if not is_gap(cell))
        return next(filled, "") in ("true", "false") and {"true", "false"}.issuperset(filled)

    if not (booleans := set(filter(has_booleans, set(columns) - set(table.list_columns)))):
        return table
    from svmloss_cli.readers.layouts.cells import with_booleans

    return with_booleans(table, booleans)


def _why_no_values(table: Table, roles: Roles, task: Task) -> str:
    skipped = skipped_columns(table, roles)
    for column in skipped if task.purpose.columns_are_classes else ():
        if names.is_prediction_name(table.name(column)):
            problem = f"{table.title(column)} holds only the predicted class."
            return f"{problem} {matching.NEEDS_EACH_CLASS}"
    problem = f"no column is left for the {task.purpose.noun}: each is a label, an id, a prediction"
    advice = "or text. Name them with --score-columns, or see --delimiter."
    return f"{problem} {advice}{advice_on_text(table, task, skipped)}"
