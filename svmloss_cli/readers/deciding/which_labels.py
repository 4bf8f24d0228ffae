"""Proposers for the first question: where are the labels, and which examples do they belong to?"""

from collections.abc import Sequence

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.errors import UserError, counted, listing, quote
from svmloss_cli.readers.cells import is_bit, is_number, spelling_key, whole_number
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import called
from svmloss_cli.readers.columns.roles import SEVERAL_LABELS, skipped_columns
from svmloss_cli.readers.columns.spellings import merely_numbers
from svmloss_cli.readers.deciding import statistics
from svmloss_cli.readers.deciding.by_name import MOST_SEARCHED, could_be_classes, one_hot_groups
from svmloss_cli.readers.deciding.trial import Choice, Doubt, Trial
from svmloss_cli.readers.labels.matching import marks_no_label, sorted_classes
from svmloss_cli.readers.table import Table


def as_label(table: Table, column: int) -> Choice:
    return Choice(
        f"The labels are in {table.title(column)}.", {"label_column": called(table, [column])[0]}
    )


def has_another_role(name: str) -> bool:
    known = names.ID + names.SKIPPED_IF_WHOLE + names.ALWAYS_SKIPPED + ("repeat",)
    return names.is_prediction_name(name) or names.role_key(name) in known


def no_labels(trial: Trial) -> Doubt | None:
    """No name says where the labels are, but some columns hold what labels hold."""
    table, roles = trial.table, trial.roles
    if trial.reading.has_labels or not trial.task.needs_labels:
        return None
    free = {*roles.values, *skipped_columns(table, roles)} - {*table.list_columns}
    columns = [c for c in sorted(free)[:MOST_SEARCHED] if not has_another_role(trial.name(c))]
    choices = [
        Choice(
            f"The labels are one-hot, in {trial.titles(group)}.",
            {"one_hot_columns": called(table, group)},
        )
        for group in one_hot_groups(table, columns if table.has_names else [])
    ]
    if trial.task.purpose.columns_are_classes and not choices:
        _refuse_several_labels(table, columns)
        if len(table.head) > 1 and any(map(table.has_fractions, roles.values)):
            found = [column for column in columns if could_be_classes(table, column)]
            choices = [as_label(table, c) for c in sorted(found, key=table.is_whole)]
    seen = "no column is named as the label (-y or --labels-file can also give the labels)"
    return Doubt(seen, choices) if choices else None


def _refuse_several_labels(table: Table, columns: Sequence[int]) -> None:
    """A column of 0 and 1 beside each score, where the rows are not one-hot."""
    bits = [column for column in columns if all(map(is_bit, table.sample(column)))]
    if len(bits) > 2 and len(bits) == sum(map(table.has_fractions, columns)):
        raise UserError(SEVERAL_LABELS, table.source)


def second_label_column(trial: Trial) -> Doubt | None:
    """Beside `true_label`, the column `label` may hold predictions."""
    file = trial.reading.labels_file
    table, roles = (file or trial.reading.first)[:2]
    if roles.label is None or trial.options.label_column or not trial.task.needs_labels:
        return None
    rivals = [
        column
        for column in skipped_columns(table, roles)
        if table.names[column] and not has_another_role(table.names[column] or "")
        if column not in table.list_columns and column not in table.marked("ignore")
        if _is_a_rival(trial, table, roles.label, column)
    ]
    if not rivals:
        return None
    columns = sorted(
        [roles.label, *rivals], key=lambda c: not names.says_truth(table.names[c] or "")
    )
    seen = f"{listing([quote(table.names[c] or '') for c in columns])} hold different classes"
    return Doubt(seen, [as_label(table, column) for column in columns])


def _is_a_rival(trial: Trial, table: Table, label: int, column: int) -> bool:
    labels, cells = (list(map(spelling_key, table.sample(c))) for c in (label, column))
    is_named = names.says_label(table.names[column] or "")
    are_the_same = len(set(zip(labels, cells, strict=True))) == len(set(labels)) == len(set(cells))
    holds_classes = set(cells) <= set(labels)
    if trial.task.purpose.columns_are_classes and trial.width:
        if not trial.fits:
            return is_named and could_be_classes(table, column)
        if (places := trial.places_of([cell for cell in cells if cell])) is not None:
            holds_classes = True
            if table is trial.table and len(places) == len(trial):
                is_prediction = (places == loss.predictions(trial.scores)).all()
                if (places == trial.places_of(trial.labels)).all() or (
                    is_prediction and not names.says_truth(table.names[column] or "")
                ):
                    return False
                are_the_same = False
    if not holds_classes or labels == cells or (are_the_same and set(cells) != set(labels)):
        return False
    # Small numbers are classes only by their name, or if they cover the same three or more.
    covers = len(cells) >= statistics.ENOUGH and len(set(cells)) > 2 and set(cells) == set(labels)
    return is_named or covers or (table.is_text(column) and not table.is_boolean(column))


def labels_that_fit_no_class(trial: Trial) -> Doubt | None:
    """They may count from 1, be the classes' names, or mark examples that have no label."""
    if trial.fits:
        return None
    options, count, names_now = trial.options, trial.classes.count, trial.classes.names
    labels = sorted_classes(list({spelling_key(y): y for y in trial.all_labels}.values()))
    odd = [label for label in labels[:100] if trial.places_of([label]) is None] or labels[-1:]
    numbers = [number for number in map(whole_number, labels) if number is not None]
    choices = []
    if len(numbers) == len(labels) and options.label_base is None and trial.width > 1:
        choices += [
            Choice(f"The labels count the columns from {base}.", {"label_base": base})
            for base in (0, 1)
            if base <= min(numbers) and max(numbers) < base + count
        ]
    markers = tuple(label for label in labels if marks_no_label(label, count))
    if markers == ("-1",) and len(labels) == (3 if trial.width == 1 else count):
        markers = ()  # it looks like a class
    if len(labels) == count and not choices and not markers and options.classes is None:
        some_are_names = len(odd) < count and (trial.roles.spelling or not numbers)
        choices += [] if some_are_names and trial.width > 1 else _as_class_names(trial, labels)
    if markers:
        words = f"The label {listing(list(map(quote, markers)))} marks examples to leave out."
        choices += [Choice(words, {"ignore_label": markers})]
    skipped = [
        column
        for column in skipped_columns(trial.table, trial.roles)
        if trial.table.has_fractions(column)
        or (trial.roles.spelling and trial.table.is_whole(column))
        if trial.name(column) != "confidence"
    ]
    if skipped and not options.score_columns and not options.skip_columns and trial.width > 1:
        words = f"The scores include {trial.titles(skipped)}."
        choices += [trial.taking(sorted([*trial.roles.values, *skipped]), words)]
    if trial.width == 1:
        return Doubt(f"nothing says which of the labels {listing(labels)} is positive", choices)
    seen = f"the label {quote(odd[0])} is not one of the classes ({listing(names_now)})"
    if is_number(odd[0]) and trial.places_of(["0"]) is not None:
        seen = f"label {odd[0]} is out of range for {counted(count, 'class')} (0 to {count - 1})"
    return Doubt(seen, choices)


def _as_class_names(trial: Trial, labels: Sequence[str]) -> list[Choice]:
    """The labels in sorted order, and in the order in which the scores rise with them."""
    orders = [tuple(labels), tuple(labels[::-1])][: 1 + (len(labels) == 2)]
    index = {spelling_key(label): at for at, label in enumerate(labels)}
    if trial.has_enough and len(set(map(spelling_key, trial.labels))) == len(labels):
        found = np.array([index[spelling_key(label)] for label in trial.labels])
        sample = trial.sample._replace(labels=found)
        if trial.width > 1:
            places = statistics.best_matching(sample).columns.argsort()
            orders = list(dict.fromkeys([tuple(labels[at] for at in places), *orders]))
        elif statistics.separation(sample.scores[:, 0], found == 1) < 0:
            orders.reverse()
    return [
        Choice(
            f"{quote(order[1])} is the positive class."
            if trial.width == 1
            else f"The columns are for the classes {listing(order)}, in that order.",
            {"classes": order},
            is_likely=order == orders[0] or not trial.has_enough,
        )
        for order in orders
    ]


def unused_attention_mask(trial: Trial) -> Doubt | None:
    """Padding has no loss, but only its label or its weight can say so."""
    column, mask = trial.roles.mask, names.ATTENTION_MASK
    if column is None or not trial.survey.masked or trial.reading.sample_weight_column:
        return None
    if column in trial.roles.values and trial.options.score_columns:
        return None
    return Doubt(
        f"{mask} is 0 for some of the examples",
        [
            Choice("Those examples do not count.", {"sample_weight_column": mask}),
            Choice("Every example counts.", {"skip_columns": (mask,)}),
        ],
    )


def fresh_index(trial: Trial) -> Doubt | None:
    """pandas numbers a new table's rows from 0, whatever the labels' own index is."""
    file, options = trial.reading.labels_file, trial.options
    if (
        not file
        or not trial.survey.is_matched_by_id
        or options.id_column
        or options.labels_in_order
    ):
        return None
    for table, roles in (trial.reading.first, file[:2]):
        ids = list(table.sample(roles.id))
        is_unnamed = roles.id is not None and not names.role_key(table.names[roles.id] or "")
        if is_unnamed and ids[0] in ("0", "1") and merely_numbers(ids):
            [own] = called(trial.table, [trial.roles.id or 0])
            return Doubt(
                f"the labels have an index in another order, but that of {table.source} only "
                "counts the rows",
                [
                    Choice("The labels are in the order of the rows.", {"labels_in_order": True}),
                    Choice("The index says which row a label is for.", {"id_column": own}),
                ],
            )
    return None


def moving_keys(trial: Trial) -> Doubt | None:
    """An index means nothing where the scores have no fixed order."""
    part = trial.reading.first
    if trial.options.classes or not part.has_moving_keys or not trial.has_positions:
        return None
    own = tuple(trial.classes.names)
    return Doubt(
        "the labels are indexes, but the records list their classes in different orders",
        [
            Choice(f"The labels count {listing(order)}.", {"classes": order})
            for order in dict.fromkeys([tuple(sorted_classes(own)), own])
        ],
    )


def one_hot_beside_numbered_columns(trial: Trial) -> Doubt | None:
    """Beside `p2,p0,p1`, the first entry of a one-hot row could mean `p2` or `p0`."""
    spelling, options = trial.roles.spelling, trial.options
    is_open = trial.reading.one_hot_width and options.label_base is None and not trial.roles.one_hot
    if not is_open or not spelling or merely_numbers(spelling):
        return None
    by_number = trial.at(map(list(spelling).index, sorted_classes(spelling)))
    choices = [
        trial.taking(by_number, "The one-hot rows are in the order of the numbers."),
        Choice("The one-hot rows are in the order of the columns.", {"label_base": 0}),
    ]
    seen = "the labels are one-hot, and the score columns are numbered out of order"
    return Doubt(seen, choices[bool(options.score_columns) :])
