"""What each column of a table is for: label, id, sample weight, score, or nothing."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Vector
from svmloss_cli.core.categories import Coded
from svmloss_cli.core.features.sparse import as_dense
from svmloss_cli.errors import UserError
from svmloss_cli.readers.cells import is_bit, spelling_key, whole_number
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.categorical import (
    advice_on_text,
    automatic_categories,
    columns_of_the_model,
    is_first_a_category,
    named_categories,
    warn_of_text_at_both_ends,
    with_categories,
)
from svmloss_cli.readers.columns.lookup import (
    chosen_columns,
    column_called,
    columns_named,
    find_column,
    has_column,
)
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.purpose import Purpose
from svmloss_cli.readers.table import Chunk, Table, Wanted, present


class Roles(NamedTuple):
    values: Sequence[int]
    """The scores, or the features."""
    label: int | None = None
    id: int | None = None
    sample_weight: int | None = None
    carried: Mapping[str, int] = {}
    """The columns that go along as text, by the names that the user gave."""
    spelling: Sequence[str] | None = None
    """What the labels call each score, where the data shows that: `2` for `p2`."""
    mask: int | None = None
    """A column that may be meant to leave examples out. It is read only for the checks."""
    categories: Collection[int] = ()
    """Those of the features that hold categories."""

    @property
    def wanted(self) -> Wanted:
        numbers = self.values if self.sample_weight is None else [*self.values, self.sample_weight]
        categories = [*present(self.label), *self.carried.values(), *present(self.mask)]
        return Wanted(numbers, categories, present(self.id))

    def carried_in(self, chunk: Chunk) -> dict[str, Coded]:
        """The carried columns of a chunk that was read for these roles."""
        after_labels = chunk.categories if self.label is None else chunk.categories[1:]
        return dict(zip(self.carried, after_labels, strict=False))


def assign_roles(
    table: Table, reading: Reading, labels: Sequence[str] | None, known: Collection[str]
) -> Roles:
    """`labels` are the first of those given elsewhere; `known` are names of scores or features."""
    options = reading.options
    label = None if labels is not None else find_column(table, options.label_column, "label")
    id_ = find_column(table, options.id_column, "id")
    sample_weight = find_column(table, reading.sample_weight_column, "sample-weight")
    chosen = chosen_columns(table, options.score_columns, "--score-columns")
    skipped = set(chosen_columns(table, options.skip_columns, "--skip-columns"))
    taken = present(label, id_, sample_weight)
    if len(set(taken)) < len(taken):
        raise UserError("one column cannot have two roles.", table.source)

    chosen = chosen or columns_of_the_model(table, reading, taken)
    categories = named_categories(table, reading)
    is_every_column = list(options.score_columns or ()) == ["*"]  # which has no other role
    unavailable = {*taken, *categories, *(() if is_every_column else chosen)}
    unavailable -= set(columns_named(table, categories, names.LABEL))
    free = [c for c in table.columns if c not in table.list_columns and c not in unavailable]
    free = _not_named(table, free, known)
    if table.declared.omits_zeros and table.nominal:  # a word may be called `id` or `target`
        free = [column for column in free if table.names[column] in table.declared.marks]
    if label is None and labels is None:
        label = (
            _label_by_name(table, free)
            if table.has_names
            else _label_at_an_end(table, reading, unavailable | skipped)
        )
    if label is None and labels is None and not reading.purpose.columns_are_classes:
        label = _only_text_column(table, [c for c in free if c not in skipped], reading)
    free = [column for column in free if column != label]
    labels = list(table.sample(label)) if labels is None else labels
    if reading.purpose.columns_are_classes:
        free = _not_named(table, free, labels)
    if id_ is None and not is_first_a_category(table, reading):
        id_ = id_by_name(table, free)
    sample_weight = (
        next(iter(table.marked("weight")), None) if sample_weight is None else sample_weight
    )
    if sample_weight is None:
        usual = [
            c
            for c in free
            if (table.names[c] or None) == (reading.usual_sample_weight_column or "")
        ]
        sample_weight = next(iter(usual + columns_named(table, free, names.SAMPLE_WEIGHT)), None)

    spare = skipped | {column for column in free if _is_spare(table, column, reading.purpose)}
    carried = {
        name: column_called(table, name, "--by or --show")
        for name in options.carried_columns
        if not options.may_lack_carried or has_column(table, name)
    }
    numeric = [c for c in free if c not in spare and c not in (id_, sample_weight)]
    spare |= _only_carried(table, numeric, carried.values(), labels, reading)
    chosen = chosen or _features_of_the_model(table, reading)
    numbers = chosen or table.list_columns or [c for c in table.columns if c not in spare]
    categories += automatic_categories(table, reading, chosen or free)
    candidates = with_categories(numbers, categories, is_in_order=not chosen)
    unwanted = {label, id_, sample_weight, *skipped}
    if not (values := [c for c in candidates if c not in unwanted]):
        raise UserError(
            f"no column is left for the {reading.purpose.noun}: each is a label, an id, a "
            "prediction or text. Name them with --score-columns, or see --delimiter."
            + advice_on_text(table, reading, free),
            table.source,
        )
    fitting = reading.feature_counts
    if fitting and not chosen and len(values) not in fitting:  # a W may be meant for fewer
        numbers = [column for column in values if not table.is_boolean(column)]
        values = numbers if len(numbers) in fitting else values
        lacks_one = len(values) not in fitting and len(values) + 1 in fitting
        if lacks_one and label is not None and _may_be_a_feature(table, label, reading):
            values, label = sorted([*values, label]), None
    mask = _attention_mask(table, reading) if sample_weight is None else None
    mask = None if mask in skipped else mask
    return Roles(values, label, id_, sample_weight, carried, mask=mask, categories=categories)


def _attention_mask(table: Table, reading: Reading) -> int | None:
    if names.ATTENTION_MASK not in table.names or not reading.needs_labels:
        return None
    column = table.names.index(names.ATTENTION_MASK)
    return column if all(map(is_bit, table.sample(column))) else None


def _may_be_a_feature(table: Table, label: int, reading: Reading) -> bool:
    """Where no labels are needed, the last column of `x,y` may be a coordinate."""
    is_called_y = (table.names[label] or "y").casefold() == "y"
    return not reading.needs_labels and is_called_y and not table.is_text(label)


def _only_carried(
    table: Table,
    numeric: Sequence[int],
    carried: Iterable[int],
    labels: Sequence[str],
    reading: Reading,
) -> set[int]:
    """A carried column is no score or feature, unless the labels or the model need it."""
    if not (spare := set(carried).intersection(numeric)):
        return spare
    if not reading.purpose.columns_are_classes:
        return set() if len(numeric) in reading.feature_counts else spare
    spare -= _family_of_scores(table, numeric, spare, labels)
    return spare if _fit_in(len(numeric) - len(spare), table, labels, reading) else set()


def _family_of_scores(
    table: Table, numeric: Sequence[int], carried: set[int], labels: Sequence[str]
) -> set[int]:
    """The columns whose names start as the scores' do: `p2`, beside `p0` and `p1`."""
    keys, titles = set(map(spelling_key, labels)), [name or "" for name in table.names]
    starts = list(map(names.start_of, titles))
    named = [c for c in table.columns if spelling_key(titles[c]) in keys]
    named += [c for c in numeric if spelling_key(titles[c].removeprefix(starts[c])) in keys]
    scores = named or [c for c in numeric if c not in carried] or numeric
    ((start, _),) = Counter(starts[c] for c in scores).most_common(1)
    family = {c for c in {*named, *numeric} if starts[c] == start}
    return family if start and len(family) > 1 else set()


def _fit_in(width: int, table: Table, labels: Sequence[str], reading: Reading) -> bool:
    """Whether this many scores are enough for the labels, where those are positions."""
    indexes = [index for label in labels if (index := whole_number(label)) is not None]
    if not indexes or len(indexes) < len(labels):
        return True
    if spelling_key(str(max(indexes))) in {spelling_key(name or "") for name in table.names}:
        return True  # these numbers are the names of columns
    highest = max(indexes) - (reading.options.label_base or 0)
    is_binary = width == highest == 1
    return width > highest or is_binary


def _features_of_the_model(table: Table, reading: Reading) -> list[int]:
    column_of = (
        {name: column for column, name in enumerate(table.names)} if reading.model_features else {}
    )
    found = [column_of.get(name) for name in reading.model_features or ()]
    is_whole = None not in found and len(column_of) == len(table.names)
    return sorted(present(*found)) if is_whole else []


def _not_named(table: Table, columns: Sequence[int], class_names: Iterable[str]) -> list[int]:
    keys = set(map(spelling_key, set(class_names))) - {""}
    return [c for c in columns if not keys or spelling_key(table.names[c] or "") not in keys]


def _label_by_name(table: Table, free: Sequence[int]) -> int | None:
    candidates = [c for c in columns_named(table, free, names.LABEL) if not table.has_fractions(c)]
    # In `target,other,class`, the labels may well say that "target" is a class.
    said = (cell for column in candidates for cell in table.sample(column))
    nominal = [
        c
        for c in table.marked("nominal")
        if c in free and not names.is_prediction_name(table.names[c] or "")
    ]
    return next(
        chain(table.marked("class"), _not_named(table, candidates, said), candidates, nominal[-1:]),
        None,
    )


def _only_text_column(table: Table, free: Sequence[int], reading: Reading) -> int | None:
    """Under a header with no label name: the one column of words, if it is the first or last."""
    ids = {*columns_named(table, free, names.ID), *table.marked("index", "meta", "ignore")}
    columns = [column for column in table.columns if column not in ids]
    texts = [c for c in free if c not in ids and table.is_text(c)]
    texts = [c for c in texts if not table.is_boolean(c)] or texts
    if not reading.needs_labels or not table.has_names or len(texts) != 1:
        return None
    [column], cells = texts, list(table.sample(texts[0]))
    are_ids = len(set(cells)) == len(cells) > 3
    is_prediction = names.is_prediction_name(table.names[column] or "")
    if column not in (columns[0], columns[-1]) or are_ids or is_prediction:
        return None
    reading.notes.note(
        f"{table.source}: took {table.title(column)} as the label, since no other holds words. "
        "--label-column chooses another."
    )
    return column


def _label_at_an_end(table: Table, reading: Reading, unavailable: set[int]) -> int | None:
    """Without a header: the first or last column, if only that one could be the labels."""
    options, has_scores = reading.options, reading.purpose.columns_are_classes
    columns = [column for column in table.columns if column not in unavailable]
    while columns and table.is_blank(columns[0]):
        del columns[0]
    ends = list(dict.fromkeys(columns[:1] + columns[-1:]))
    if not reading.needs_labels and table.list_columns:
        return None
    if len(columns) < (1 if options.score_columns else 2):
        return None
    classes = {spelling_key(name) for name in options.classes or ()} | {"true", "false"}
    ignored = options.ignored_labels()
    texts = list(filter(table.is_text, ends))

    def could_be_indexes(column: int) -> bool:
        most = len(table.names) - 1 if has_scores else math.inf
        in_range = (
            -1 <= (whole_number(c) or 0) <= most or spelling_key(c) in classes | ignored
            for c in table.sample(column)
        )
        return table.is_whole(column) and all(in_range)

    named = [c for c in texts if not classes.isdisjoint(map(spelling_key, table.sample(c)))]
    indexes = list(filter(could_be_indexes, ends))
    if has_scores:  # words that name no class are labels only as a last resort
        candidates = named or indexes or texts[-1:]
    else:  # whole numbers are ordinary features, and a first column of words may be ids
        candidates = named or [c for c in texts if c == ends[-1]] or indexes + texts
    if len(candidates) != 1:
        return None
    warn_of_text_at_both_ends(table, reading, texts if not named else ())
    has_decimals = any(map(table.has_fractions, table.columns))
    return candidates[0] if candidates[0] in texts or has_decimals else None


def id_by_name(table: Table, free: Sequence[int]) -> int | None:
    """Which of these columns names the rows."""
    if not table.has_names:
        return next((c for c in free[:1] if c == 0 and table.is_text(c)), None)
    index = [c for c in table.marked("index") if c in free and names.role_key(table.names[c] or "")]
    if index:
        return index[0]
    named = columns_named(table, free, names.ID)
    return next((c for c in named if not table.has_fractions(c) and not table.is_blank(c)), None)


def _is_spare(table: Table, column: int, purpose: Purpose) -> bool:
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


def values_and_sample_weights(chunk: Chunk, roles: Roles) -> tuple[AnyArray, Vector | None]:
    """The numbers of a chunk that was read for these roles."""
    if roles.sample_weight is None:
        return chunk.numbers, None
    sample_weights = as_dense(chunk.numbers[:, -1:])[:, 0].astype(np.float64)
    for row in np.flatnonzero(sample_weights < 0)[:1]:
        problem = f"the sample weight {sample_weights[row]:g} is negative."
        raise UserError(problem, chunk.locate(int(row), roles.sample_weight))
    return chunk.numbers[:, :-1], sample_weights
