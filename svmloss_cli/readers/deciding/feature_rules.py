"""The rules for a table of features, in which any column may look like a label."""

import math
import re

from svmloss_cli.messages import Offer, Question, quote
from svmloss_cli.readers.cells import begins_like_number, is_bit, is_number, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.categorical import is_first_a_category, named_categories
from svmloss_cli.readers.columns.lookup import as_label, called
from svmloss_cli.readers.deciding.evidence import ENOUGH, Evidence, Header
from svmloss_cli.readers.deciding.header_rules import WHICH_LABELS
from svmloss_cli.readers.labels.matching import sorted_classes

MOSTLY_DISTINCT = 0.95  # of the examples; two people may share a name
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b")


def label_by_an_ordinary_word(seen: Header) -> Question | None:
    """In `x,y,kind`, `y` is a coordinate. In `silver,gold,bronze,land`, `gold` counts medals."""
    table, label = seen.table, seen.roles.label
    if label is None or seen.options.label_column or table.marked("class"):
        return None
    if not seen.task.needs_labels or not (others := _other_labels(seen, label)):
        return None
    offers = [as_label(table, column) for column in (*others, label)]
    return seen.ask(WHICH_LABELS, *(offers if table.has_names else offers[::-1]))


def _other_labels(seen: Header, label: int) -> list[int]:
    table, key = seen.table, names.role_key(seen.name(label))
    columns = [c for c in table.columns if not names.has_another_role(seen.name(c) or "x")]
    columns = sorted(set(columns) - {seen.roles.id, seen.roles.sample_weight})
    keys = list(map(names.role_key, map(seen.name, table.columns)))
    may_count = key in ("gold", "gt") or (key == "y" and "x" in keys)

    def may_be_classes(column: int) -> bool:
        return table.is_text(column) or (may_count and table.is_whole(column))

    if key == "y" and may_count:
        return list(filter(may_be_classes, (c for c in columns if keys[c] not in ("x", "y"))))[-1:]
    ends = [c for c in (*columns[-1:], *columns[:1]) if c != label]
    ends = [c for c in ends if 2 * len(set(table.sample(c))) <= len(table.head)]
    if label in columns[1:-1] and key in names.ALSO_CLASSES + names.ALSO_DATA:
        return list(filter(may_be_classes, ends))
    return _beside_a_label_without_its_name(seen, label, ends)


def _beside_a_label_without_its_name(seen: Header, label: int, ends: list[int]) -> list[int]:
    table = seen.table
    if names.says_label(seen.name(label)) or table.marked("nominal") or seen.task.feature_counts:
        return []
    if not table.has_names:  # the labels are taken from the last column, but may be in the first
        are_words = is_first_a_category(table, seen.task) and table.is_text(label)
        return [0] if label and are_words and not seen.options.classes else []
    bits = [c for c in ends if c in seen.values and all(map(is_bit, table.sample(c)))]
    return bits if len(table.head) >= ENOUGH else []


def numbers_as_categories(seen: Header) -> Question | None:
    """`--categorical auto` takes a column of numbers too, if some of them are damaged."""
    table = seen.table
    found = set() if seen.task.feature_counts else {*seen.roles.categories} & {*seen.values}
    for column in sorted(found - {*named_categories(table, seen.task), *table.nominal}):
        cells = set(table.sample(column))
        numbers = [cell for cell in cells if begins_like_number(cell) and not _DATE.match(cell)]
        if len(cells) >= ENOUGH and 2 * len(numbers) > len(cells):
            text = min((cell for cell in cells if cell and not is_number(cell)), default="")
            return seen.ask(
                f"{seen.titles([column])} has numbers, and text such as {quote(text)}. What is it?",
                seen.skipping([column], "Leave it out."),
                Offer("Each value is a category.", categorical=called(table, [column])),
                otherwise="To use its numbers, remove the text from those cells.",
            )
    return None


def row_number(seen: Evidence) -> Question | None:
    """A row's number says nothing of its class, except in a file that is sorted."""
    if seen.options.score_columns or seen.task.feature_counts or seen.width < 2:
        return None
    for column in seen.at(p for p, last in seen.counts.rising.items() if last > -math.inf):
        is_named_so = names.role_key(seen.name(column)) in names.ROW_NUMBER
        if seen.counts.rows >= (3 if is_named_so else ENOUGH):
            words, [name] = "No, it only numbers the rows.", called(seen.table, [column])
            as_id = Offer(words, id_column=name)
            return seen.ask(
                f"{seen.titles([column])} goes up in every row. Is it a feature?",
                seen.skipping([column], words) if seen.options.id_column else as_id,
                seen.taking(seen.values, "Yes, it is a feature."),
            )
    return None


def odd_labels(seen: Evidence) -> Question | None:
    """`?` and `NaN` seldom are classes, and `a` and `A` may be one class or two."""
    if seen.task.feature_counts or seen.reading.given_classes():
        return None
    every = tuple(sorted_classes(sorted(seen.counts.labels)))
    if unknown := tuple(label for label in every if label.casefold() in ("?", "nan")):
        return seen.ask(
            f"is the label {quote(unknown[0])} a class?",
            Offer("No, the class is not known. Leave those examples out.", ignore_label=unknown),
            Offer("Yes, it is a class.", classes=every),
        )
    kept = {spelling_key(label): label for label in seen.labels}
    words = (y for y in every if not is_number(y) and y not in seen.reading.declared_labels)
    twins = [y for y in words if y.lower() == (own := kept[spelling_key(y)]).lower() and y != own]
    if not twins:
        return None
    return seen.ask(
        f"are the labels {quote(twins[0])} and {quote(kept[spelling_key(twins[0])])} one class?",
        *[Offer("Yes, they are one class.", classes=tuple(seen.labels))][: len(kept) > 1],
        Offer("No, they are two.", classes=tuple(sorted_classes([*seen.labels, *twins]))),
    )


def header_that_may_be_an_example(seen: Evidence) -> Question | None:
    """In `3,5,Y`, the name of the label column may be a label, which then turns up far below."""
    name = seen.name(seen.roles.label)
    if seen.options.header is not None or name not in seen.counts.labels:
        return None
    if not all(is_number(seen.name(c)) for c in seen.values if c not in seen.roles.categories):
        return None
    return seen.ask(
        f"{quote(name)} in the first row is also a label. Is that row an example?",
        Offer("Yes, it is an example.", header=False),
        Offer("No, it names the columns.", header=True),
    )


def id_that_repeats(seen: Evidence) -> Question | None:
    """`store_id` may be a category, and `patient_id` a cluster: examples that go together."""
    counts = {column: keys.result() for column, keys in seen.counts.ids.items()}
    varying = {column: count for column, count in counts.items() if count > 1 or len(counts) == 1}
    found = [column for column, count in varying.items() if count < seen.counts.ids[column].seen]
    if not found:
        return None
    column, [name], offers = found[0], called(seen.table, found[:1]), []
    is_new_file = seen.options.old_ids is not None
    if seen.task.needs_clusters and seen.options.cluster is None and not is_new_file:
        offers = [
            Offer(f"Examples with the same {quote(own)} depend on each other.", cluster=own)
            for own in called(seen.table, found[:2])
        ]
    is_given = column == seen.roles.id and seen.options.id_column
    has_few_values = counts[column] < MOSTLY_DISTINCT * seen.counts.rows
    if seen.task.preparation and has_few_values and not is_given:
        offers.append(Offer("It is a category to learn from.", categorical=(name,)))
    neither = Offer("Nothing: the examples are independent.", cluster="none")
    return seen.ask(
        f"some examples have the same value in {seen.titles([column])}. What does that mean?",
        *offers,
        seen.skipping([column], "Leave it out.") if seen.options.cluster else neither,
        otherwise="For --cluster to name this column, OLD must have it too." * is_new_file,
    )
