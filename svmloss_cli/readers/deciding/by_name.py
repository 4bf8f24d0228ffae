"""The roles that the flags and the names of the columns give. A column may be left without one."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from svmloss_cli.messages import UserError
from svmloss_cli.readers.cells import is_gap, spelling_key, whole_number
from svmloss_cli.readers.columns import categorical, lookup, names
from svmloss_cli.readers.columns.roles import Roles, id_by_name, other_labels, unasked_columns
from svmloss_cli.readers.columns.spellings import merely_numbers, numbering
from svmloss_cli.readers.deciding import families
from svmloss_cli.readers.options import AUTO, Task
from svmloss_cli.readers.table import Table, present


class Draft:
    """The roles that the flags give, and the columns that are still free."""

    def __init__(self, table: Table, task: Task, has_labels: bool, known: Collection[str]) -> None:
        """`has_labels` says that they are given apart. A column with a `known` name is data."""
        self.table, self.task, options = table, task, task.options
        given = None if has_labels else options.label_column
        self.label = lookup.find_column(table, given, "label")
        self.id = lookup.find_column(table, options.id_column, "id")
        self.weight = lookup.find_column(table, options.sample_weight_column, "sample-weight")
        self.one_hot = lookup.chosen_columns(table, options.one_hot_columns, "--one-hot-columns")
        self.prediction = lookup.find_column(table, options.confidence_of, "", "--confidence-of")
        if len(set(self.taken)) < len(self.taken):
            raise UserError("one column cannot have two roles.", table.source)
        self.skipped = set(lookup.chosen_columns(table, options.skip_columns, "--skip-columns"))
        self.carried = {
            name: lookup.column_called(table, name, "--by, --show or --cluster")
            for name in options.carried_columns
            if not options.may_lack_carried or lookup.has_column(table, name)
        }
        self.chosen = lookup.chosen_columns(table, options.score_columns, "--score-columns")
        self.chosen = self.chosen or _nameless_columns_of_the_model(self)
        self.categories = categorical.named_categories(table, task)
        is_every_column = options.score_columns == ("*",)  # which has no other role
        self.reserved = {*self.taken, *self.categories, *(() if is_every_column else self.chosen)}
        self.reserved -= set(lookup.columns_named(table, self.categories, names.LABEL))
        free = sorted(set(table.columns).difference(table.list_columns, self.reserved))
        self.free = _not_named(table, free, known)
        if table.declared.omits_zeros and table.nominal:  # a word may be called `id` or `target`
            self.free = [c for c in self.free if table.names[c] in table.declared.marks]
        if self.label is None and not has_labels and not self.one_hot:
            self.label = next(iter(_listed_labels(self) or _other_labels(self)), None)
            self.free = [column for column in self.free if column != self.label]

    @property
    def taken(self) -> list[int]:
        return present(self.label, self.id, self.weight, self.prediction, *self.one_hot)

    def find_the_rest(self) -> list[int]:
        """Finds the id and the sample weights. Returns the columns that may hold the values."""
        table, free, usual = self.table, self.free, self.task.usual_sample_weight_column
        if self.id is None and not categorical.is_first_a_category(table, self.task):
            self.id = id_by_name(table, free, self.task)
        found = table.marked("weight") + [c for c in free if usual and table.name(c) == usual]
        found += lookup.columns_named(table, free, names.SAMPLE_WEIGHT)
        self.weight = next(iter(present(self.weight, *found)), None)
        unused = {*self.skipped, *self.taken, *(c for c in free if _is_unused(self, c))}
        return [column for column in table.columns if column not in unused]

    def roles(self, candidates: Iterable[int]) -> Roles:
        unwanted = {*self.taken, *self.skipped}
        values = [column for column in candidates if column not in unwanted]
        roles = Roles(values, self.label, self.id, self.weight, self.carried, self.one_hot)
        return roles._replace(unwanted=self.skipped, prediction=self.prediction)


# The label


def _listed_labels(draft: Draft) -> list[int]:
    """The columns that the file marks as the label, or that have one of the usual names."""
    table = draft.table
    listed = lookup.columns_named(table, draft.free, names.LABEL)
    listed = [column for column in listed if not table.has_fractions(column)]
    obs = lookup.columns_named(table, listed, ["obs"])  # with which R's textbooks number their rows
    listed.sort(key=lambda c: c in obs and len(set(table.sample(c))) == len(table.head))
    # In `target,other,class`, the labels may well say that "target" is a class.
    said = (cell for column in listed for cell in table.sample(column))
    nominal = [c for c in table.marked("nominal") if c in draft.free]
    nominal = [column for column in nominal if not names.is_prediction_name(table.name(column))]
    return [*table.marked("class"), *_not_named(table, listed, said), *listed, *nominal[-1:]]


def _other_labels(draft: Draft) -> list[int]:
    """A column at one end, or one such as `True Species`. In `train`, a note says which it took."""
    table, task = draft.table, draft.task
    free = [column for column in draft.free if column not in draft.skipped]
    if not table.has_names:
        return _at_an_end(draft) if task.needs_labels or not table.list_columns else []
    worded = [c for c in _of_classes(table, free) if names.says_label(table.name(c))]
    worded = sorted(set(worded).difference(*families.one_hot_groups(table, free if worded else [])))
    worded.sort(key=lambda c: (not names.says_truth(table.name(c)), table.is_text(c)))
    if task.purpose.columns_are_classes or not task.needs_labels:
        return worded if task.purpose.columns_are_classes else []
    # `ticket_class` is an ordinary feature.
    worded = [c for c in worded if c == free[-1] or names.says_truth(table.name(c))]
    for column in (found := _only_text_column(table, free) or worded)[:1]:
        took = f"took {table.title(column)} as the label. --label-column chooses another."
        task.notes.note(f"{table.source}: {took}")
    return found


def _of_classes(table: Table, columns: Sequence[int]) -> list[int]:
    """The columns that are named as labels or predictions. `class_1` beside `class_2` is not."""
    own = {column: table.name(column) for column in columns[: families.MOST_SEARCHED]}
    starts = Counter(map(names.start_of, own.values()))

    def is_named_so(column: int, name: str) -> bool:
        start = names.start_of(name)
        is_one_of_many = starts[start] > 1 and not table.is_text(column)
        own = name.removeprefix(start) if is_one_of_many and names.role_key(start) != "y" else name
        return names.says_label(own) or names.is_prediction_name(own)

    return [c for c, name in own.items() if is_named_so(c, name) and could_be_classes(table, c)]


def could_be_classes(table: Table, column: int) -> bool:
    """Whether the first cells are a few words or whole numbers, as classes are."""
    if table.has_fractions(column) or table.is_blank(column):
        return False
    keys = set(map(spelling_key, table.sample(column))) - {names.PADDING_LABEL}
    are_small = all(-1 <= (whole_number(key) or 0) <= len(table.names) for key in keys)
    return 2 * len(keys) <= len(table.head) or (are_small and len(keys) <= len(table.names))


def _only_text_column(table: Table, free: Sequence[int]) -> list[int]:
    """The one column of words, if it is the first or the last, and holds no ids or predictions."""
    ids = {*lookup.columns_named(table, free, names.ID), *table.marked("index", "meta", "ignore")}
    columns = [column for column in table.columns if column not in ids]
    texts = [c for c in free if c not in ids and table.is_text(c)]
    texts = [c for c in texts if not table.is_boolean(c)] or texts
    if len(texts) != 1 or texts[0] not in (columns[0], columns[-1]):
        return []
    are_ids = len(set(table.sample(texts[0]))) == len(table.head) > 3
    return [] if are_ids or names.is_prediction_name(table.name(texts[0])) else texts


def _at_an_end(draft: Draft) -> list[int]:
    """Without a header: the first or the last column, if only that one can be the labels."""
    table, options = draft.table, draft.task.options
    has_scores = draft.task.purpose.columns_are_classes
    columns = sorted(set(table.columns) - draft.reserved - draft.skipped)
    columns = columns[next((n for n, c in enumerate(columns) if not table.is_blank(c)), 0) :]
    ends = sorted({*columns[:1], *columns[-1:]}) if columns[1:] or options.score_columns else []
    classes = {*map(spelling_key, options.classes or ()), "true", "false"}
    texts, allowed = list(filter(table.is_text, ends)), classes | options.ignored_labels()
    naming = [c for c in texts if not classes.isdisjoint(map(spelling_key, table.sample(c)))]
    highest = len(table.names) if has_scores else math.inf
    indexes = [column for column in ends if _holds_indexes(table, column, highest, allowed)]
    # Among features, whole numbers are ordinary, and a first column of words may be ids.
    last = sorted(set(texts) & set(columns[-1:]))
    if not has_scores:
        found = last or indexes + texts
    elif last and merely_numbers(list(table.sample(columns[0]))):  # which may only count the rows
        found = indexes + last
    else:
        found = indexes or texts[-1:]
    found, has_fractions = naming or found, map(table.has_fractions, table.columns)
    return found if len(found) == 1 and (found[0] in texts or any(has_fractions)) else []


def _holds_indexes(table: Table, column: int, highest: float, allowed: Collection[str]) -> bool:
    cells = (cell for cell in table.sample(column) if spelling_key(cell) not in allowed)
    return table.is_whole(column) and all(-1 <= (whole_number(y) or 0) < highest for y in cells)


# The scores or features


def score_roles(draft: Draft, labels_apart: Sequence[str] | None) -> Roles:
    table, options = draft.table, draft.task.options
    labels = {*(labels_apart or table.sample(draft.label)), *(options.classes or ())}
    draft.free = _not_named(table, draft.free, labels)  # a name that is a label is a class
    values = draft.find_the_rest()
    classes = set(_of_classes(table, values)).intersection(draft.free)
    classes -= set(lookup.columns_named(table, classes, names.ALSO_DATA))
    if classes and any(map(table.has_fractions, values)):
        values = [column for column in values if column not in classes]
    roles = draft.roles(draft.chosen or table.list_columns or values)
    if not (draft.chosen or table.list_columns or len(options.classes or ()) == len(values)):
        beside = _beside_the_scores(draft, values, max(whole_number(y) or 0 for y in {*labels, ""}))
        members = families.the_scores(table, values, labels, beside)
        spelling = list(members.values()) if all(members.values()) else None
        roles = roles._replace(values=list(members), spelling=spelling)
    return _with_numbers_of_classes(roles, labels, draft)


def _with_numbers_of_classes(roles: Roles, labels: Collection[str], draft: Draft) -> Roles:
    """Label 1 is the column `s1`, unless there is a label 0 and no `s0`."""
    table, options = draft.table, draft.task.options
    own = (table.is_typed and table.classes) or list(map(table.name, roles.values))
    if (numbers := families.numbers_in(own)) is None:
        return roles
    if len(options.score_columns or ()) == 1 and not table.list_columns:  # which is a pattern
        pairs = sorted(zip(map(int, numbers), roles.values, strict=True))
        numbers, roles = [str(n) for n, _ in pairs], roles._replace(values=[c for _, c in pairs])
    are_from_0 = "0" in map(spelling_key, labels) and "0" not in numbers
    return roles._replace(spelling=numbering(len(own)) if are_from_0 else numbers)


def _beside_the_scores(draft: Draft, values: Sequence[int], highest_label: int) -> set[int]:
    """The columns of --by and --show; and `loss` or `confidence`, unless it may be a score."""
    free = set(draft.free).intersection(values)
    remarks = set(lookup.columns_named(draft.table, free, names.REMARK_COLUMNS))
    if len(others := set(values) - remarks) < 2:
        remarks -= set(lookup.columns_named(draft.table, free, ["confidence"]))
    apart = {c for c in remarks if others and others.isdisjoint((c - 1, c + 1))}
    carried = free.intersection(draft.carried.values())
    left = len(values) - len(carried)
    return apart | (carried if left and max(left, 2) > highest_label else set())


def feature_roles(draft: Draft) -> Roles:
    table, task, values = draft.table, draft.task, draft.find_the_rest()
    if len(values) not in task.feature_counts:
        carried = set(draft.carried.values()).intersection(draft.free)
        values = [column for column in values if column not in carried]
    chosen = draft.chosen or _named_columns_of_the_model(table, task.model_features or ())
    free = [c for c in draft.free if c != draft.carried.get(task.options.cluster or "")]
    categories = draft.categories + categorical.automatic_categories(table, task, chosen or free)
    both = dict.fromkeys([*(chosen or table.list_columns or values), *categories])
    roles = draft.roles(both if chosen or not categories else sorted(both))
    return (roles if chosen else _fitted_to_weights(draft, roles))._replace(categories=categories)


def _is_unused(draft: Draft, column: int) -> bool:
    table, purpose, name = draft.table, draft.task.purpose, draft.table.names[column]
    if table.declared.marks.get(name) in purpose.unused_marks:
        return True
    if table.is_text(column) and not (purpose.booleans_are_numbers and table.is_boolean(column)):
        return True
    if name is None:  # only empty columns on the left; elsewhere an empty cell is a missing score
        return all(map(table.is_blank, range(column + 1)))
    if len(table.head) < 20 and all(map(is_gap, table.sample(column))) and names.is_remark(name):
        return True  # a worksheet leaves the losses open
    key = names.role_key(name)
    is_role = key in names.HAVE_A_ROLE or key in purpose.unused_if_whole
    return key in purpose.unused_names or (is_role and not table.has_fractions(column))


def _nameless_columns_of_the_model(draft: Draft) -> list[int]:
    """All the columns, if they have no names, and a model with categories has as many."""
    encoding = draft.task.preparation and draft.task.preparation.encoding
    if not encoding or not encoding.categories or draft.table.has_names:
        return []
    columns = sorted(set(draft.table.columns) - set(draft.taken))
    return columns if len(columns) == len(encoding.columns) else []


def _named_columns_of_the_model(table: Table, features: Sequence[str]) -> list[int]:
    column_of = {name: column for column, name in enumerate(table.names)} if features else {}
    is_whole = column_of.keys() >= set(features) and len(column_of) == len(table.names)
    return sorted(column_of[name] for name in features) if is_whole else []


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


def with_watched(table: Table, roles: Roles, task: Task) -> Roles:
    """Adds the columns that are read only for the rules: other classes, a mask, and other ids."""
    options, unused = task.options, unasked_columns(table, roles)
    watched = {} if options.label_column else other_labels(table, roles)
    if task.purpose.columns_are_classes and not options.label_column and not roles.spelling:
        classes = {spelling_key(table.name(column)) for column in roles.values} if unused else ()
        for column in filter(table.name, unused[: families.MOST_SEARCHED]):
            name, first = table.name(column), spelling_key(next(table.sample(column)))
            if names.is_prediction_name(name) or first in classes:
                watched[name] = column
    for column in lookup.columns_named(table, {*unused, *roles.values}, [names.ATTENTION_MASK]):
        watched |= {names.ATTENTION_MASK: column} if roles.sample_weight is None else {}
    watched = watched if task.needs_labels else {}
    return roles._replace(watched=watched, other_ids=_ids_to_count(table, roles, task))


def _ids_to_count(table: Table, roles: Roles, task: Task) -> list[int]:
    """The columns that may name clusters or categories, if that matters and is open."""
    options, preparation = task.options, task.preparation
    for_clusters = task.needs_clusters and options.cluster is None and not table.position_shape
    for_categories = preparation and preparation.is_training and AUTO in preparation.categorical
    if options.cluster == "none" or not (for_clusters or for_categories):
        return []
    others = {*unasked_columns(table, roles), *roles.carried.values()} - {*roles.values}
    found = lookup.columns_named(table, others, ("id", "ids", "*_id"))
    found += present(roles.id) if for_clusters or not options.id_column else []
    settled = {name.casefold() for name in (*(options.old_ids or ()), options.cluster) if name}
    stems = {c: table.name(c)[:-3] for c in found if table.name(c).casefold() not in settled}
    are_classes = (names.says_label, names.is_prediction_name)  # as in `class_id`
    return sorted(c for c, stem in stems.items() if not any(says(stem) for says in are_classes))


def _not_named(table: Table, columns: Sequence[int], class_names: Iterable[str]) -> list[int]:
    keys = set(map(spelling_key, set(class_names))) - {""}
    return [c for c in columns if not keys or spelling_key(table.name(c)) not in keys]
