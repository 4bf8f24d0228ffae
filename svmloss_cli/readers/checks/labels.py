"""Checks that the labels are the labels, and belong to their examples."""

import math
import re

from svmloss_cli.core import loss
from svmloss_cli.core.categories import encode
from svmloss_cli.errors import UserError, comma_list, counted, listing, quote
from svmloss_cli.readers.cells import is_number
from svmloss_cli.readers.checks.evidence import Doubt, Evidence
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.proofs import FEWEST_FOR_SPREAD
from svmloss_cli.readers.columns.report import skipped_columns
from svmloss_cli.readers.columns.spellings import merely_numbers
from svmloss_cli.readers.dataset.advice import is_ranked_list
from svmloss_cli.readers.labels.matching import ClassCollector, ClassMatcher, Matcher
from svmloss_cli.readers.table import Table

FEWEST_FOR_CHANCE = 100
BEYOND_CHANCE = 3  # standard deviations
_LABEL_WORD = r"label|class|tru(e|th)|target|actual|gold|^gt$|^y(_|$)|^obs"


def second_label_column(evidence: Evidence) -> Doubt | None:
    """Beside `true_label`, the column `label` may hold predictions."""
    file = evidence.dataset.labels_file
    table, roles = (file or evidence.part)[:2]
    if roles.label is None or not len(evidence.labelled) or is_ranked_list(table):
        return None
    others = (
        c
        for c in skipped_columns(table, roles)
        if table.names[c] and c not in table.list_columns and c not in table.marked("ignore")
    )
    if not (candidates := [c for c in others if not _has_another_role(table.names[c] or "")]):
        return None
    matcher = ClassMatcher(evidence.classes, evidence.options.label_base, evidence.class_order)
    labels = _classes_in(table, roles.label, matcher)
    for column in candidates if labels else ():
        found = _classes_in(table, column, matcher)
        if not found or found == labels or (not file and _are_predictions(evidence, found)):
            continue
        # Small numbers are classes only by their name, or if they cover the same three or more.
        is_named = re.search(_LABEL_WORD, names.role_key(table.names[column] or ""))
        are_many = len(found) >= FEWEST_FOR_SPREAD and len(set(found)) > 2
        covers = are_many and set(found) == set(labels)
        if is_named or covers or (table.is_text(column) and not table.is_boolean(column)):
            seen = (
                f"took the labels from {table.title(roles.label)}, but {table.title(column)} holds "
                "classes too, and differs."
            )
            return Doubt(seen, [_as_label(table, column)], _as_label(table, roles.label))
    return None


def _as_label(table: Table, column: int) -> list[str]:
    return ["--label-column", table.name_or_number(column)]


def _has_another_role(name: str) -> bool:
    known = names.ID + names.SKIPPED_IF_WHOLE + names.ALWAYS_SKIPPED + ("repeat",)
    return names.is_prediction_name(name) or names.role_key(name) in known


def _classes_in(table: Table, column: int, matcher: Matcher) -> list[int]:
    try:
        return list(matcher.encode(encode(list(table.sample(column))), str).tolist())
    except UserError:
        return []


def _are_predictions(evidence: Evidence, classes: list[int]) -> bool:
    if not evidence.dataset.reading.purpose.columns_are_classes:
        return False
    order = evidence.class_order
    places = classes if order is None else order[classes]
    return bool(
        (loss.predictions(evidence.table.numbers_in(evidence.roles.values)) == places).all()
    )


def coordinate_as_label(evidence: Evidence) -> Doubt | None:
    """In `x,y,kind` with whole numbers, `y` has the name of a label but is hardly one."""
    table, roles = evidence.part
    keys = [(name or "").casefold() for name in table.names]
    if roles.label is None or keys[roles.label] != "y" or "x" not in keys:
        return None
    others = set(table.columns) - {keys.index("x"), roles.label, roles.id, roles.sample_weight}
    if not (found := [c for c in sorted(others) if table.is_text(c) or table.is_whole(c)]):
        return None
    seen = f"took {table.title(roles.label)} as the label, but it may be a coordinate."
    return Doubt(seen, [_as_label(table, found[-1])], _as_label(table, roles.label))


def ordinary_word_as_label(evidence: Evidence) -> Doubt | None:
    """In `silver,gold,bronze,continent`, the column `gold` counts medals."""
    table, roles = evidence.part
    columns = [c for c in table.columns if c not in (roles.id, roles.sample_weight)]
    if roles.label is None or roles.label not in columns[1:-1] or table.marked("class"):
        return None
    key = names.role_key(table.names[roles.label] or "")
    ends = [c for c in (columns[-1], columns[0]) if not _has_another_role(table.names[c] or "")]
    texts = [column for column in ends if table.is_text(column) and _repeats(table, column)]
    if key not in ("gold", "gt") and not (key in names.ALSO_CLASSES and texts):
        return None
    others = texts or [c for c in ends if table.is_whole(c) and _repeats(table, c)]
    seen = f"took {table.title(roles.label)} as the label, by its name alone."
    return Doubt(seen, [_as_label(table, c) for c in others], _as_label(table, roles.label))


def _repeats(table: Table, column: int) -> bool:
    return 1 < len(set(table.sample(column))) <= len(table.head) / 2


def counter_as_feature(evidence: Evidence) -> Doubt | None:
    """A row's number says nothing of its class, except in a file that is sorted."""
    counters = evidence.survey.counters
    if counters is None or not len(counters) or evidence.part.width < 2:
        return None
    order = evidence.alignment.order
    place = int(counters[0] if order is None else order[counters[0]])
    column = evidence.roles.values[place]
    is_named_so = names.role_key(evidence.table.names[column] or "") in names.ROW_NUMBER
    if not (evidence.has_spread or (is_named_so and evidence.survey.count > 2)):
        return None
    seen = f"took {evidence.titles([place])} as a feature, but it goes up by one in every row."
    as_id = ["--id-column", evidence.table.name_or_number(column)]
    return Doubt(seen, [as_id], evidence.naming_all())


def unused_attention_mask(evidence: Evidence) -> Doubt | None:
    """Padding has no loss, but only its label or its weight can say so."""
    if not evidence.tally.masked or evidence.dataset.sample_weight_column:
        return None
    mask = names.ATTENTION_MASK
    seen = f"counted {counted(evidence.tally.masked, 'example')} whose {mask} is 0."
    use, skip = ["--sample-weight-column", mask], ["--skip-columns", mask]
    if evidence.roles.mask not in evidence.roles.values:
        return Doubt(seen, [use], skip)
    return (
        None if evidence.options.score_columns else Doubt(seen, [use, skip], evidence.naming_all())
    )


def none_is_zero(evidence: Evidence) -> Doubt | None:
    """Labels that are positions, and never 0, may count from 1."""
    if not (positions := evidence.tally.positions_used) or 0 in positions:
        return None
    label = min(positions)
    what = "score" if evidence.dataset.reading.purpose.columns_are_classes else "class"
    ordinals = {1: "second", 2: "third", 3: "fourth", 4: "fifth"}
    where = f"the {ordinals[label]} {what}" if label in ordinals else f"{what} number {label + 1}"
    advice = "If yours count from 1, pass --label-base 1."
    return Doubt(f"labels count from 0, so label {label} is {where}. {advice}")


def fresh_index(evidence: Evidence) -> Doubt | None:
    """pandas numbers a new table's rows from 0, whatever the labels' own index is."""
    file = evidence.dataset.labels_file
    if not file or not evidence.tally.is_matched_by_id:
        return None
    for table, roles in (evidence.part, file[:2]):
        ids = list(table.sample(roles.id))
        is_unnamed = roles.id is not None and not names.role_key(table.names[roles.id] or "")
        if is_unnamed and ids[0] in ("0", "1") and merely_numbers(ids):
            seen = f"matched the labels by an index that, in {table.source}, only counts the rows."
            own = evidence.table.name_or_number(evidence.roles.id or 0)
            return Doubt(seen, [["--labels-in-order"]], ["--id-column", own])
    return None


def moving_keys(evidence: Evidence) -> Doubt | None:
    """An index means nothing where the scores have no fixed order."""
    if not evidence.has_positions or not evidence.part.has_moving_keys:
        return None
    return Doubt(
        "the labels are indexes, but the records list their classes in different orders. Took the "
        f"first order: {listing(evidence.classes.names)}. Give the right one with --classes."
    )


def merged_labels(evidence: Evidence) -> Doubt | None:
    """`a` and `A` may be two classes."""
    matcher = evidence.alignment.matcher
    if not isinstance(matcher, ClassCollector) or not matcher.merged:
        return None
    first, second = map(quote, matcher.merged[0])
    return Doubt(
        f"took the labels {first} and {second} for one class. List the classes with --classes."
    )


def missing_label_as_class(evidence: Evidence) -> Doubt | None:
    """`NA` may be a class, but these are not."""
    for name in (name for name in evidence.classes.names if name.casefold() in ("?", "nan")):
        seen = f"took the label {quote(name)} for a class, but it may mean that none is known."
        return Doubt(
            seen, [["--ignore-label", name]], ["--classes", comma_list(evidence.classes.names)]
        )
    return None


def no_better_than_chance(evidence: Evidence) -> Doubt | None:
    """Compares the accuracy with that of the same predictions in shuffled order."""
    survey = evidence.survey
    can_tell = survey.count >= FEWEST_FOR_CHANCE and (survey.label_counts > 0).sum() > 1
    if not evidence.expects_skill or not can_tell:
        return None
    size = survey.outcomes[0].sum()
    labels, predicted, right = survey.outcomes / size
    chance = labels @ predicted
    variance = (chance + chance**2 - labels * predicted @ (labels + predicted)) / max(size - 1, 1)
    if right.sum() - chance > BEYOND_CHANCE * math.sqrt(max(variance, 0)) + 1e-9:
        return None
    return Doubt(
        "the accuracy is not clearly better than chance. Either the model is untrained, or the "
        "labels are misaligned: they do not belong to these rows or these columns."
    )


def header_may_be_an_example(evidence: Evidence) -> Doubt | None:
    """In `3,5,Y`, the name of the label column may be a label, which then turns up far below."""
    table, roles = evidence.part
    name = None if roles.label is None else table.names[roles.label]
    if name not in evidence.classes.names:
        return None
    titles = (
        table.names[column] or "" for column in roles.values if column not in roles.categories
    )
    if not all(map(is_number, titles)):
        return None
    seen = f"took the first row for a header, but {quote(name or '')} is also a label."
    return Doubt(seen, [["--no-header"]], ["--header"])


def one_hot_beside_numbered_columns(evidence: Evidence) -> Doubt | None:
    """Beside `p2,p0,p1`, the first entry of a one-hot row could mean `p2` or `p0`."""
    spelling = evidence.part.roles.spelling
    if not evidence.dataset.one_hot_width or not spelling or merely_numbers(spelling):
        return None
    return Doubt(
        "took the one-hot rows to be in the order of the score columns, which are numbered in "
        "another order. If that is right, pass --label-base 0. If not, save the labels as numbers."
    )
