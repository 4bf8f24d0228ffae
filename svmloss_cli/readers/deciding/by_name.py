"""The roles that the flags and the names of the columns give. A column may be left without one."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from svmloss_cli.errors import UserError
from svmloss_cli.readers.cells import as_text, is_bit, spelling_key, whole_number
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.categorical import (
    automatic_categories,
    is_first_a_category,
    named_categories,
)
from svmloss_cli.readers.columns.lookup import (
    chosen_columns,
    column_called,
    columns_named,
    find_column,
    has_column,
)
from svmloss_cli.readers.columns.roles import Roles, id_by_name
from svmloss_cli.readers.columns.spellings import merely_numbers
from svmloss_cli.readers.labels.feed import is_one_hot
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.table import Table, present

MOST_SEARCHED = 2000  # columns


class Draft:
    """The roles that the flags give, and the columns that are still free."""

    def __init__(
        self, table: Table, task: Task, labels: Sequence[str] | None, known: Collection[str]
    ) -> None:
        """`labels` are the first of those given apart. A column with a `known` name is data."""
        self.table, self.task, self._labels_apart = table, task, labels
        self.options = options = task.options
        self.label = find_column(table, options.label_column if labels is None else None, "label")
        self.id = find_column(table, options.id_column, "id")
        self.sample_weight = find_column(table, options.sample_weight_column, "sample-weight")
        self.one_hot = chosen_columns(table, options.one_hot_columns, "--one-hot-columns")
        self.prediction = None
        if options.confidence_of is not None:
            self.prediction = column_called(table, options.confidence_of, "--confidence-of")
        if len(set(self.taken)) < len(self.taken):
            raise UserError("one column cannot have two roles.", table.source)
        self.skipped = set(chosen_columns(table, options.skip_columns, "--skip-columns"))
        self.carried = {
            name: column_called(table, name, "--by, --show or --cluster")
            for name in options.carried_columns
            if not options.may_lack_carried or has_column(table, name)
        }
        self.chosen = chosen_columns(table, options.score_columns, "--score-columns")
        self.chosen = self.chosen or _nameless_columns_of_the_model(self)
        self.categories = named_categories(table, task)
        is_every_column = options.score_columns == ("*",)  # which has no other role
        self.reserved = {*self.taken, *self.categories, *(() if is_every_column else self.chosen)}
        self.reserved -= set(columns_named(table, self.categories, names.LABEL))
        free = [c for c in table.columns if c not in table.list_columns and c not in self.reserved]
        self.free = _not_named(table, free, known)
        if table.declared.omits_zeros and table.nominal:  # a word may be called `id` or `target`
            self.free = [c for c in self.free if table.names[c] in table.declared.marks]

    @property
    def taken(self) -> list[int]:
        return present(self.label, self.id, self.sample_weight, self.prediction, *self.one_hot)

    @property
    def labels(self) -> Sequence[str]:
        apart = self._labels_apart
        return list(self.table.sample(self.label)) if apart is None else apart

    def name(self, column: int) -> str:
        return self.table.names[column] or ""

    def find_label(self, *rules: Callable[["Draft"], int | None]) -> None:
        if self.label is None and self._labels_apart is None and not self.one_hot:
            self.label = next((c for rule in rules if (c := rule(self)) is not None), None)
            self.free = [column for column in self.free if column != self.label]

    def find_id_and_sample_weight(self) -> None:
        table, free = self.table, self.free
        if self.id is None and not is_first_a_category(table, self.task):
            self.id = id_by_name(table, free)
        if self.sample_weight is None:
            usual = self.task.usual_sample_weight_column
            found = table.marked("weight") + [c for c in free if usual and self.name(c) == usual]
            found += columns_named(table, free, names.SAMPLE_WEIGHT)
            self.sample_weight = next(iter(found), None)

    def unused(self) -> set[int]:
        """The columns that hold no scores or features, by their name or because they are text."""
        return self.skipped | {column for column in self.free if _is_unused(self, column)}

    def numeric(self, unused: Collection[int]) -> list[int]:
        taken = set(self.taken)
        return [column for column in self.free if column not in unused and column not in taken]

    def roles(self, candidates: Iterable[int]) -> Roles:
        table, unwanted = self.table, {*self.taken, *self.skipped}
        masks = [c for c, name in enumerate(table.names) if name == names.ATTENTION_MASK]
        masks = [c for c in masks if c not in unwanted and all(map(is_bit, table.sample(c)))]
        is_masked = masks and self.sample_weight is None and self.task.needs_labels
        return Roles(
            [column for column in candidates if column not in unwanted],
            self.label,
            self.id,
            self.sample_weight,
            self.carried,
            self.one_hot,
            mask=masks[0] if is_masked else None,
            prediction=self.prediction,
            categories=self.categories,
        )


def score_roles(draft: Draft) -> Roles:
    table = draft.table
    draft.find_label(_listed_label, _worded_label, _class_at_an_end)
    draft.free = _not_named(table, draft.free, draft.labels)  # a name that is a label is a class
    draft.find_id_and_sample_weight()
    unused = draft.unused()
    if draft.prediction is not None:
        unused -= set(columns_named(table, draft.free, ["confidence"])) - draft.skipped
    unused |= _other_classes(draft, draft.numeric(unused))
    unused |= _carried_beside_scores(draft, draft.numeric(unused))
    others = (column for column in table.columns if column not in unused)
    return draft.roles(draft.chosen or table.list_columns or others)


def feature_roles(draft: Draft) -> Roles:
    table, task = draft.table, draft.task
    draft.find_label(_listed_label, _label_at_an_end, _only_text_column, _worded_label)
    draft.find_id_and_sample_weight()
    unused = draft.unused()
    if len(numeric := draft.numeric(unused)) not in task.feature_counts:
        unused |= set(draft.carried.values()).intersection(numeric)
    chosen = draft.chosen or _named_columns_of_the_model(draft)
    numbers = chosen or table.list_columns or [c for c in table.columns if c not in unused]
    free = [c for c in draft.free if c != draft.carried.get(draft.options.cluster or "")]
    draft.categories += automatic_categories(table, task, chosen or free)
    both = dict.fromkeys([*numbers, *draft.categories])
    roles = draft.roles(both if chosen or not draft.categories else sorted(both))
    return roles if chosen else _fitted_to_weights(draft, roles)


# The label


def _listed_label(draft: Draft) -> int | None:
    """The column that the file marks as the label, or that has one of the usual names."""
    table = draft.table
    listed = [
        column
        for column in columns_named(table, draft.free, names.LABEL)
        if not table.has_fractions(column)
    ]
    if len(listed) > 1:  # R's textbooks number their rows in a column "Obs"
        obs = columns_named(table, listed, ["obs"])
        listed = [c for c in listed if c not in obs or not merely_numbers(list(table.sample(c)))]
    # In `target,other,class`, the labels may well say that "target" is a class.
    said = (cell for column in listed for cell in table.sample(column))
    nominal = [c for c in table.marked("nominal") if c in draft.free]
    nominal = [column for column in nominal if not names.is_prediction_name(draft.name(column))]
    found = [*table.marked("class"), *_not_named(table, listed, said), *listed, *nominal[-1:]]
    return next(iter(found), None)


def _worded_label(draft: Draft) -> int | None:
    """A column such as `actual_label` or `True Species`, whose values can be classes."""
    table, has_scores = draft.table, draft.task.purpose.columns_are_classes
    if not has_scores and not draft.task.needs_labels:
        return None
    free = [column for column in draft.free if column not in draft.skipped]
    worded = _of_classes(draft, free, names.says_label)
    if worded:
        worded = sorted(set(worded).difference(*one_hot_groups(table, free)))
    if not has_scores:  # `ticket_class` is an ordinary feature
        worded = [c for c in worded if c == free[-1] or names.says_truth(draft.name(c))]
    worded.sort(key=lambda c: (not names.says_truth(draft.name(c)), table.is_text(c)))
    if worded and not has_scores:
        _note_label(draft, worded[0], "because of its name")
    return next(iter(worded), None)


def _of_classes(draft: Draft, columns: Sequence[int], says: Callable[[str], bool]) -> list[int]:
    """The columns with such a name that hold classes. `class_1` beside `class_2` is a score."""
    table = draft.table
    starts = Counter(names.start_of(draft.name(column)) for column in columns)

    def is_one_of_many(name: str) -> bool:
        start = names.start_of(name)
        is_said_by_start = says(start) and not says(name.removeprefix(start))
        return is_said_by_start and starts[start] > 1 and names.role_key(start) != "y"

    named = (c for c in columns if (name := table.names[c]) and not name.isdigit() and says(name))
    return [
        column
        for column in named
        if table.is_text(column) or not is_one_of_many(draft.name(column))
        if could_be_classes(table, column)
    ]


def could_be_classes(table: Table, column: int) -> bool:
    """Whether the first cells are a few words or whole numbers, as classes are."""
    if table.has_fractions(column) or table.is_blank(column):
        return False
    keys = set(map(spelling_key, table.sample(column))) - {names.PADDING_LABEL}
    are_small = all(-1 <= (whole_number(key) or 0) <= len(table.names) for key in keys)
    return 2 * len(keys) <= len(table.head) or (are_small and len(keys) <= len(table.names))


def one_hot_groups(table: Table, columns: Iterable[int]) -> list[list[int]]:
    """The sets of these columns in which every row has a single 1 among 0s."""
    bits = [column for column in columns if all(map(is_bit, table.sample(column)))]
    alike = defaultdict(list)
    for column in bits:
        name = table.names[column] or ""
        alike["start", names.start_of(name)].append(column)
        alike["end", names.start_of(name[::-1])].append(column)
    groups = dict.fromkeys(map(tuple, [*alike.values(), bits]))
    return [
        list(group)
        for group in groups
        if group[1:] and all(is_one_hot([as_text(row[c]) for c in group]) for row in table.head)
    ]


def _only_text_column(draft: Draft) -> int | None:
    """The one column of words, if it is the first or the last."""
    table, free = draft.table, [column for column in draft.free if column not in draft.skipped]
    if not draft.task.needs_labels or not table.has_names:
        return None
    ids = {*columns_named(table, free, names.ID), *table.marked("index", "meta", "ignore")}
    columns = [column for column in table.columns if column not in ids]
    texts = [c for c in free if c not in ids and table.is_text(c)]
    texts = [c for c in texts if not table.is_boolean(c)] or texts
    if len(texts) != 1:
        return None
    [column], cells = texts, list(table.sample(texts[0]))
    are_ids = len(set(cells)) == len(cells) > 3
    is_prediction = names.is_prediction_name(draft.name(column))
    if column not in (columns[0], columns[-1]) or are_ids or is_prediction:
        return None
    _note_label(draft, column, "since no other holds words")
    return column


def _note_label(draft: Draft, column: int, why: str) -> None:
    took = f"took {draft.table.title(column)} as the label, {why}."
    draft.task.notes.note(f"{draft.table.source}: {took} --label-column chooses another.")


def _class_at_an_end(draft: Draft) -> int | None:
    """Words that name no class are labels only as a last resort."""
    naming, indexes, texts = _ends(draft, len(draft.table.names) - 1)
    return _only(draft.table, naming or indexes or texts[-1:])


def _label_at_an_end(draft: Draft) -> int | None:
    """Whole numbers are ordinary features, and a first column of words may be ids."""
    naming, indexes, texts = _ends(draft, math.inf)
    return _only(
        draft.table, naming or [c for c in texts if c == _open(draft)[-1]] or indexes + texts
    )


def _open(draft: Draft) -> list[int]:
    table, closed = draft.table, draft.reserved | draft.skipped
    columns = [column for column in table.columns if column not in closed]
    while columns and table.is_blank(columns[0]):
        del columns[0]
    return columns


def _ends(draft: Draft, highest: float) -> tuple[list[int], list[int], list[int]]:
    """The first and last columns without a header that hold class names, indexes, and words."""
    table, options = draft.table, draft.options
    if table.has_names or (table.list_columns and not draft.task.needs_labels):
        return [], [], []
    columns = _open(draft)
    ends = sorted({*columns[:1], *columns[-1:]}) if columns[1:] or options.score_columns else []
    classes = {spelling_key(name) for name in options.classes or ()} | {"true", "false"}
    allowed = classes | options.ignored_labels()

    def is_index(cell: str) -> bool:
        return -1 <= (whole_number(cell) or 0) <= highest or spelling_key(cell) in allowed

    texts = list(filter(table.is_text, ends))
    naming = [c for c in texts if not classes.isdisjoint(map(spelling_key, table.sample(c)))]
    indexes = [c for c in ends if table.is_whole(c) and all(map(is_index, table.sample(c)))]
    return naming, indexes, texts


def _only(table: Table, candidates: Sequence[int]) -> int | None:
    """Whole numbers stand out as labels only beside decimals."""
    if len(candidates) != 1:
        return None
    stands_out = table.is_text(candidates[0]) or any(map(table.has_fractions, table.columns))
    return candidates[0] if stands_out else None


# The scores or features


def _is_unused(draft: Draft, column: int) -> bool:
    table, purpose = draft.table, draft.task.purpose
    name = table.names[column]
    if table.declared.marks.get(name) in purpose.unused_marks:
        return True
    if table.is_text(column) and not (purpose.booleans_are_numbers and table.is_boolean(column)):
        return True
    if name is None:  # only empty columns on the left; elsewhere an empty cell is a missing score
        return all(map(table.is_blank, range(column + 1)))
    key = names.role_key(name)
    is_role = key in names.HAVE_A_ROLE or key in purpose.unused_if_whole
    return key in names.ALWAYS_SKIPPED or (is_role and not table.has_fractions(column))


def _other_classes(draft: Draft, numeric: Sequence[int]) -> set[int]:
    """Predictions and other labels, such as `net_pred`, beside scores that have decimals."""
    has_fractions = draft.table.has_fractions
    if len(numeric) > MOST_SEARCHED or len(set(map(has_fractions, numeric))) < 2:
        return set()
    labels = _of_classes(draft, numeric, names.says_label)
    labels = [column for column in labels if names.role_key(draft.name(column)) not in names.LABEL]
    return {*labels, *_of_classes(draft, numeric, names.is_prediction_name)}


def _carried_beside_scores(draft: Draft, numeric: Sequence[int]) -> set[int]:
    """A column of --by or --show is no score, unless its name or the labels show that it is."""
    if not (carried := set(draft.carried.values()).intersection(numeric)):
        return carried
    labels, titles = (
        set(map(spelling_key, draft.labels)),
        list(map(draft.name, draft.table.columns)),
    )
    starts = list(map(names.start_of, titles))
    named = [c for c, title in enumerate(titles) if spelling_key(title) in labels]
    named += [c for c in numeric if spelling_key(titles[c].removeprefix(starts[c])) in labels]
    scores = named or [c for c in numeric if c not in carried] or numeric
    [(start, _)] = Counter(starts[c] for c in scores).most_common(1)
    if start and len(family := {c for c in {*named, *numeric} if starts[c] == start}) > 1:
        carried -= family
    indexes = present(*map(whole_number, labels))
    if not indexes or len(indexes) < len(labels) or str(max(indexes)) in map(spelling_key, titles):
        return carried
    width, highest = len(numeric) - len(carried), max(indexes) - (draft.options.label_base or 0)
    return carried if width > highest or width == highest == 1 else set()


def _nameless_columns_of_the_model(draft: Draft) -> list[int]:
    """All the columns, if they have no names, and a model with categories has as many."""
    encoding = draft.task.preparation and draft.task.preparation.encoding
    if not encoding or not encoding.categories or draft.table.has_names:
        return []
    columns = sorted(set(draft.table.columns) - set(draft.taken))
    return columns if len(columns) == len(encoding.columns) else []


def _named_columns_of_the_model(draft: Draft) -> list[int]:
    if not (features := draft.task.model_features):
        return []
    column_of = {name: column for column, name in enumerate(draft.table.names)}
    found = [column_of.get(name) for name in features]
    is_whole = None not in found and len(column_of) == len(draft.table.names)
    return sorted(present(*found)) if is_whole else []


def _fitted_to_weights(draft: Draft, roles: Roles) -> Roles:
    """A given W may leave out the columns of true and false, or take `y` as a coordinate."""
    table, fitting, label = draft.table, draft.task.feature_counts, roles.label
    if not fitting or len(roles.values) in fitting:
        return roles
    if len(numbers := [c for c in roles.values if not table.is_boolean(c)]) in fitting:
        return roles._replace(values=numbers)
    if label is None or draft.task.needs_labels or len(roles.values) + 1 not in fitting:
        return roles
    is_coordinate = (table.names[label] or "y").casefold() == "y" and not table.is_text(label)
    with_y = roles._replace(values=sorted([*roles.values, label]), label=None)
    return with_y if is_coordinate else roles


def _not_named(table: Table, columns: Sequence[int], class_names: Iterable[str]) -> list[int]:
    keys = set(map(spelling_key, set(class_names))) - {""}
    return [c for c in columns if not keys or spelling_key(table.names[c] or "") not in keys]
