"""Checks that the labels are the labels, and belong to their examples."""

import math
import re
from collections.abc import Sequence

from svmloss_cli.core import loss
from svmloss_cli.core.categories import encode
from svmloss_cli.errors import UserError, listing, quote
from svmloss_cli.readers.cells import is_number
from svmloss_cli.readers.checks.evidence import Evidence
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.proofs import FEWEST_FOR_SPREAD
from svmloss_cli.readers.columns.report import skipped_columns
from svmloss_cli.readers.columns.spellings import merely_numbers
from svmloss_cli.readers.dataset.advice import is_ranked_list
from svmloss_cli.readers.labels.matching import ClassCollector, ClassMatcher, Matcher
from svmloss_cli.readers.table import Table

FEWEST_FOR_CHANCE = 100
CLEARLY = 3  # standard deviations
_LABEL_WORD = r"label|class|tru(e|th)|target|actual|gold|^gt$|^y(_|$)|^obs"


def second_label_column(evidence: Evidence) -> str | None:
    """Beside `true_label`, the column `label` may hold predictions."""
    file = evidence.dataset.labels_file
    table, roles = (file or evidence.part)[:2]
    if roles.label is None or not evidence.label_counts.any() or is_ranked_list(table):
        return None
    matcher = ClassMatcher(
        evidence.classes, evidence.dataset.options.label_base, evidence.alignment.order
    )
    others = (
        c
        for c in skipped_columns(table, roles)
        if table.names[c] and c not in table.list_columns and c not in table.marked("ignore")
    )
    for column in (c for c in others if not _has_another_role(table.names[c] or "")):
        labels, found = (_classes_in(table, c, matcher) for c in (roles.label, column))
        if (
            not labels
            or not found
            or found == labels
            or (not file and _are_predictions(evidence, found))
        ):
            continue
        # Small numbers are classes only by their name, or if they cover the same three or more.
        is_named = re.search(_LABEL_WORD, names.role_key(table.names[column] or ""))
        covers = (
            len(found) >= FEWEST_FOR_SPREAD and set(found) == set(labels) and len(set(found)) > 2
        )
        if is_named or covers or (table.is_text(column) and not table.is_boolean(column)):
            return (
                f"took the labels from {table.title(roles.label)}, but {table.title(column)} holds "
                "classes too, and differs. Name the true labels with --label-column."
            )
    return None


def _has_another_role(name: str) -> bool:
    known = names.ID + names.SKIPPED_IF_WHOLE + names.ALWAYS_SKIPPED + ("repeat",)
    return names.is_prediction_name(name) or names.role_key(name) in known


def _classes_in(table: Table, column: int, matcher: Matcher) -> list[int] | None:
    try:
        return list(matcher.encode(encode(list(table.sample(column))), str).tolist())
    except UserError:
        return None


def _are_predictions(evidence: Evidence, classes: Sequence[int]) -> bool:
    if not evidence.dataset.reading.purpose.columns_are_classes:
        return False
    return bool(
        (loss.predictions(evidence.part.table.numbers_in(evidence.columns)) == classes).all()
    )


def coordinate_as_label(evidence: Evidence) -> str | None:
    """In `x,y,kind` with whole numbers, `y` has the name of a label but is hardly one."""
    table, roles = evidence.part
    keys = [(name or "").casefold() for name in table.names]
    if roles.label is None or keys[roles.label] != "y" or "x" not in keys:
        return None
    others = set(table.columns) - {keys.index("x"), roles.label, roles.id, roles.sample_weight}
    if not any(table.is_text(column) or table.is_whole(column) for column in others):
        return None
    advice = "If it is a coordinate, name the labels with --label-column."
    return f"took {table.title(roles.label)} as the label. {advice}"


def fresh_index(evidence: Evidence) -> str | None:
    """pandas numbers a new table's rows from 0, whatever the labels' own index is."""
    file = evidence.dataset.labels_file
    if not file or not evidence.is_matched_by_id:
        return None
    for table, roles in (evidence.part, file[:2]):
        ids = list(table.sample(roles.id))
        is_unnamed = roles.id is not None and not names.role_key(table.names[roles.id] or "")
        if is_unnamed and ids[0] in ("0", "1") and merely_numbers(ids):
            return (
                f"matched the labels by an index that, in {table.source}, only counts the rows. If "
                "both files are in the same order, pass --labels-in-order. If the index is right, "
                "pass --id-column 1."
            )
    return None


def moving_keys(evidence: Evidence) -> str | None:
    """An index means nothing where the scores have no fixed order."""
    if not evidence.has_positions or not evidence.part.has_moving_keys:
        return None
    return (
        "the labels are indexes, but the records list their classes in different orders. Took the "
        f"first order: {listing(evidence.classes.names)}. Give the right one with --classes."
    )


def merged_labels(evidence: Evidence) -> str | None:
    """`a` and `A` may be two classes."""
    matcher = evidence.alignment.matcher
    if not isinstance(matcher, ClassCollector) or not matcher.merged:
        return None
    first, second = map(quote, matcher.merged[0])
    return f"took the labels {first} and {second} for one class. List the classes with --classes."


def no_better_than_chance(evidence: Evidence) -> str | None:
    """Compares the accuracy with that of the same predictions in shuffled order."""
    survey = evidence.survey
    if (
        not evidence.expects_skill
        or survey.count < FEWEST_FOR_CHANCE
        or (survey.label_counts > 0).sum() < 2
    ):
        return None
    size = survey.outcomes[0].sum()
    labels, predicted, right = survey.outcomes / size
    chance = labels @ predicted
    variance = (chance + chance**2 - labels * predicted @ (labels + predicted)) / max(size - 1, 1)
    is_one_probability = survey.scores.shape[1] == 1 and survey.scores.min() >= 0  # it has a note
    if right.sum() - chance > CLEARLY * math.sqrt(max(variance, 0)) + 1e-9 or is_one_probability:
        return None
    return (
        "the accuracy is not clearly better than chance. Either the model is untrained, or the "
        "labels are misaligned: they do not belong to these rows or these columns."
    )


def header_may_be_an_example(evidence: Evidence) -> str | None:
    """In `3,5,Y`, the name of the label column may be a label, which then turns up far below."""
    table, roles = evidence.part
    name = None if roles.label is None else table.names[roles.label]
    if name not in evidence.classes.names or not all(map(is_number, evidence.part.names or [""])):
        return None
    return (
        f"took the first row for a header, but {quote(name or '')} is also a label. Pass "
        "--no-header if that row is an example, and --header if it is not."
    )


def one_hot_beside_numbered_columns(evidence: Evidence) -> str | None:
    """Beside `p2,p0,p1`, the first entry of a one-hot row could mean `p2` or `p0`."""
    spelling = evidence.part.roles.spelling
    if not evidence.dataset.one_hot_width or not spelling or merely_numbers(spelling):
        return None
    return (
        "took the one-hot rows to be in the order of the score columns, which are numbered in "
        "another order. If that is right, pass --label-base 0. If not, save the labels as numbers."
    )
