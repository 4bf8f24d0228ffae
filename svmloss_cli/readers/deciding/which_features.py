"""Proposers for a table of features, in which any column may look like a label."""

import re

from svmloss_cli.errors import listing, quote
from svmloss_cli.readers.cells import (
    begins_like_number,
    is_bit,
    is_number,
    spelling_key,
    whole_number,
)
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.categorical import is_first_a_category, named_categories
from svmloss_cli.readers.columns.lookup import called, chosen_columns
from svmloss_cli.readers.deciding.statistics import ENOUGH
from svmloss_cli.readers.deciding.trial import Choice, Doubt, Trial
from svmloss_cli.readers.deciding.which_labels import as_label, has_another_role
from svmloss_cli.readers.labels.ids import repeating_ids
from svmloss_cli.readers.labels.matching import sorted_classes
from svmloss_cli.readers.options import AUTO
from svmloss_cli.readers.table import Table

MANY_VALUES = 20
MOSTLY_DISTINCT = 0.95  # of the examples; two people may share a name
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b")


def label_by_an_ordinary_word(trial: Trial) -> Doubt | None:
    """In `x,y,kind`, `y` is a coordinate. In `silver,gold,bronze,land`, `gold` counts medals."""
    table, roles = trial.table, trial.roles
    if roles.label is None or trial.options.label_column or table.marked("class"):
        return None
    if not trial.task.needs_labels or trial.name(roles.label) in ("", "label"):
        return None
    keys = [names.role_key(name or "") for name in table.names]
    columns = [c for c in table.columns if c not in (roles.id, roles.sample_weight)]
    others, key = [], keys[roles.label]
    if key == "y" and "x" in keys:
        found = (c for c in columns if keys[c] not in ("x", "y"))
        others = [column for column in found if table.is_text(column) or table.is_whole(column)][
            -1:
        ]
    elif roles.label in columns[1:-1] and key in names.ALSO_CLASSES + names.ALSO_DATA:
        ends = (c for c in (columns[-1], columns[0]) if not has_another_role(trial.name(c)))
        repeating = [column for column in ends if _repeats(table, column)]
        others = list(filter(table.is_text, repeating))
        if key in ("gold", "gt"):
            others = others or list(filter(table.is_whole, repeating))
    elif (
        not names.says_label(trial.name(roles.label))
        and not table.marked("nominal")
        and not trial.task.feature_counts
    ):
        ends = (c for c in (columns[0], columns[-1]) if c in roles.values and _repeats(table, c))
        others = [
            c for c in ends if len(table.head) >= ENOUGH and all(map(is_bit, table.sample(c)))
        ]
    seen = f"{table.title(roles.label)} may be the label or a feature"
    return Doubt(seen, [as_label(table, c) for c in (*others, roles.label)]) if others else None


def _repeats(table: Table, column: int) -> bool:
    return 1 < len(set(table.sample(column))) <= len(table.head) / 2


def words_at_both_ends(trial: Trial) -> Doubt | None:
    """Without a header, the labels are taken from the last column, but they may be in the first."""
    table, label, options = trial.table, trial.roles.label, trial.options
    if not label or options.label_column or options.classes or trial.task.feature_counts:
        return None
    if not is_first_a_category(table, trial.task) or not table.is_text(label):
        return None
    seen = "it has no header, and both its first and its last column hold words"
    return Doubt(seen, [as_label(table, label), as_label(table, 0)])


def row_number(trial: Trial) -> Doubt | None:
    """A row's number says nothing of its class, except in a file that is sorted."""
    table, options = trial.table, trial.options
    if options.id_column or options.score_columns or trial.task.feature_counts:
        return None
    if trial.width < 2 or len(table.head) < 3 or table.declared.omits_zeros:
        return None
    is_cut_short = len(table.head) < trial.survey.count
    for column in trial.roles.values:
        cells = map(whole_number, table.sample(column))
        if (first := next(cells)) is None or any(n != first + at for at, n in enumerate(cells, 1)):
            continue
        is_named_so = names.role_key(trial.name(column)) in names.ROW_NUMBER
        if len(table.head) >= ENOUGH or is_named_so or (is_cut_short and column == 0):
            as_id = Choice("It only numbers the rows.", {"id_column": called(table, [column])[0]})
            as_feature = trial.taking(trial.roles.values, "It is a feature.", is_likely=False)
            return Doubt(f"{table.title(column)} goes up by one in every row", [as_id, as_feature])
    return None


def numbers_as_categories(trial: Trial) -> Doubt | None:
    """`--categorical auto` takes a column of numbers too, if some of them are damaged."""
    table, task = trial.table, trial.task
    if not trial.roles.categories or task.feature_counts:
        return None
    chosen = {*named_categories(table, task), *table.nominal}
    for column in sorted(set(trial.roles.categories).intersection(trial.roles.values) - chosen):
        values = set(table.sample(column))
        numbers = [
            value for value in values if begins_like_number(value) and not _DATE.match(value)
        ]
        if len(values) >= MANY_VALUES and 2 * len(numbers) > len(values):
            text = min((value for value in values if value and not is_number(value)), default="")
            keep = Choice("Each value is a category.", {"categorical": called(table, [column])})
            seen = f"{table.title(column)} looks like numbers, but holds text such as {quote(text)}"
            return Doubt(
                f"{seen} (you can also correct such cells)", [trial.skipping([column]), keep]
            )
    return None


def id_that_repeats(trial: Trial) -> Doubt | None:
    """`store_id` may be a category, and `patient_id` a cluster to keep in one fold."""
    table, roles, options = trial.table, trial.roles, trial.options
    if not (preparation := trial.task.preparation) or trial.task.feature_counts:
        return None
    wants_cluster = preparation.has_folds and options.cluster is None
    if options.cluster == "none" or not (wants_cluster or AUTO in preparation.categorical):
        return None
    given_id = roles.id if options.id_column else None
    settled = {*roles.values, roles.label, roles.sample_weight, None if wants_cluster else given_id}
    settled.update(chosen_columns(table, options.skip_columns, "--skip-columns"))
    for column in repeating_ids(table, sorted(set(table.columns) - settled)):
        [name], values = called(table, [column]), len(set(table.sample(column)))
        if values < 2 or name.casefold() == (options.cluster or "").casefold():
            continue
        choices = [Choice("Examples with the same value go together.", {"cluster": name})]
        choices = choices if options.cluster is None else []
        if values < MOSTLY_DISTINCT * len(table.head) and column != given_id:
            category = Choice("It is a category to learn from.", {"categorical": (name,)})
            choices.insert(wants_cluster, category)
        neither = Choice("It is neither.", {"cluster": "none"}, is_likely=False)
        return Doubt(
            f"{table.title(column)} is named like an id, but its values repeat",
            [*choices, trial.skipping([column]) if options.cluster else neither],
        )
    return None


def _finds_its_classes(trial: Trial) -> bool:
    return not trial.task.feature_counts and trial.reading.given_classes() is None


def unknown_label(trial: Trial) -> Doubt | None:
    """`NA` may be a class, but `?` and `NaN` seldom are."""
    unknown = tuple(label for label in trial.all_labels if label.casefold() in ("?", "nan"))
    if not unknown or not _finds_its_classes(trial):
        return None
    return Doubt(
        f"the label {quote(unknown[0])} may mean that the class is not known",
        [
            Choice("Leave those examples out.", {"ignore_label": unknown}),
            Choice("It is a class.", {"classes": tuple(sorted_classes(trial.all_labels))}, False),
        ],
    )


def labels_in_two_cases(trial: Trial) -> Doubt | None:
    """`a` and `A` may be one class or two."""
    words = [
        y for y in trial.all_labels if not is_number(y) and y not in trial.reading.declared_labels
    ]
    first = {spelling_key(label): label for label in reversed(trial.all_labels)}
    pairs = [
        (own, y)
        for y in words
        if (own := first[spelling_key(y)]) != y and own.casefold() == y.casefold()
    ]
    if not pairs or not _finds_its_classes(trial):
        return None
    one, two = [*first.values()], [*first.values(), *(label for _, label in pairs)]
    return Doubt(
        f"the labels {listing(list(map(quote, pairs[0])))} differ only in upper and lower case",
        [
            Choice(f"They are {count}.", {"classes": tuple(sorted_classes(classes))})
            for count, classes in (("one class", one), ("two classes", two))
            if len(classes) > 1
        ],
    )


def header_that_may_be_an_example(trial: Trial) -> Doubt | None:
    """In `3,5,Y`, the name of the label column may be a label, which then turns up far below."""
    roles = trial.roles
    name = "" if roles.label is None else trial.name(roles.label)
    if trial.options.header is not None or name not in trial.all_labels:
        return None
    if not all(is_number(trial.name(c)) for c in roles.values if c not in roles.categories):
        return None
    return Doubt(
        f"{quote(name)} in the first row is also a label",
        [
            Choice("The first row is an example.", {"header": False}),
            Choice("The first row is a header.", {"header": True}),
        ],
    )
