"""The rules that read the names and the first rows. They ask before any loss is computed."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from svmloss_cli.messages import Offer, Question, UserError, listing, quote
from svmloss_cli.readers.cells import as_text, is_bit, is_fraction, is_number, spelling_key
from svmloss_cli.readers.columns import lookup, names
from svmloss_cli.readers.columns.roles import SEVERAL_LABELS
from svmloss_cli.readers.columns.spellings import merely_numbers
from svmloss_cli.readers.deciding.by_name import could_be_classes
from svmloss_cli.readers.deciding.evidence import Header
from svmloss_cli.readers.deciding.families import MOST_SEARCHED, families_in, one_hot_groups
from svmloss_cli.readers.labels.matching import NEEDS_EACH_CLASS
from svmloss_cli.readers.table import Table

WHICH_LABELS = "which column has the labels (the true classes)?"


def sideways(seen: Header) -> Question | None:
    """On a slide, each row is a class and each column an example."""
    table, corner = seen.table, names.role_key(seen.name(0))
    has_ids = seen.options.id_column or corner in ("id", "ids", "*_id", "file")
    if seen.options.transpose is not None or has_ids or table.list_columns or not table.names[1:]:
        return None
    rows, of_labels = [row.removesuffix(":") for row in table.sample(0)], _rows_of_labels(seen)
    pairs = zip(rows, table.sample(1), strict=True)
    first = [(row, y) for row, y in pairs if not names.is_remark(row) and row not in of_labels]
    classes = list(dict(first))
    if not len(classes) == len(first) > 1 or not (of_labels or _may_be_classes(seen, classes)):
        return None
    down = listing(list(dict(first).values()), 6)
    turned = Offer(f"Each row is a class. The first example is {down}.", transpose=True)
    if of_labels:
        question = f"the row {quote(of_labels[0])} holds the labels. Is each other row a class?"
        return seen.ask(question, turned, otherwise="If it is not, pass --no-transpose.")
    otherwise, across = "", listing(list(map(as_text, table.head[0][1:])), 6)
    if seen.task.needs_labels and not seen.reading.labels_apart:
        if len(classes) != len(table.names) - 1:
            problem = "each row seems to be a class, and there are no labels."
            raise UserError(f"{problem} Pass --transpose, and give them with -y.", table.source)
        words = f"{turned.words} The true classes are {listing(classes, 6)}, from left to right."
        turned = Offer(words, transpose=True, labels=tuple(classes))
        otherwise = "For other true classes, pass --transpose and -y."
    as_it_is = Offer(f"Each row is an example. The first is {across}.", transpose=False)
    return seen.ask("is each row a class, or an example?", turned, as_it_is, otherwise=otherwise)


def _rows_of_labels(seen: Header) -> list[str]:
    """The names of the rows at the top or the end that hold labels, such as `True class`."""
    head, (top, *titles) = seen.table.head, map(seen.name, seen.table.columns)
    rows = [list(map(as_text, row)) for row in (head[0], *head[-2:])]
    are_labels = top.endswith(":") or len(set(titles)) < len(titles)
    if are_labels and set(titles) <= {row.removesuffix(":") for row in seen.table.sample(0)}:
        rows.append([top, *titles])
    named = (row for row in rows if names.says_label(row[0]) and not any(map(is_fraction, row)))
    return [row[0].removesuffix(":") for row in named]


def _may_be_classes(seen: Header, rows: Sequence[str]) -> bool:
    corner, *titles = map(seen.name, seen.table.columns)
    if seen.roles.label not in (None, 0) or not titles:
        return False
    if all(map(names.is_example_name, titles)):
        return corner.casefold() not in ("y", "label") or not titles[0].startswith("x")
    labels = {spelling_key(y) for y in seen.reading.label_sample if not is_number(y)}
    if labels and seen.roles.label != 0 and labels <= set(map(spelling_key, rows)):
        return True
    name_columns = any(labels & {spelling_key(title), *names.words_of(title)} for title in titles)
    are_examples = names.is_example_name(rows[0].partition(" (")[0]) or not seen.table.is_text(0)
    are_examples |= names.role_key(corner) in ("image", "example")
    return len(rows) == len(titles) and not name_columns and not are_examples


def ranked_list(seen: Header) -> None:
    """Refuses scores that never rise, where a list or a column beside each names the classes."""
    table, first = seen.table, list(map(as_text, seen.table.head[0][:MOST_SEARCHED]))
    are_side_by_side = not table.list_columns and any(map(all, pairwise(map(is_fraction, first))))
    if seen.options.score_columns or are_side_by_side or len(table.names) > MOST_SEARCHED:
        return
    scores = seen.values if table.list_columns else list(filter(table.has_fractions, seen.values))
    is_ranked = len(table.head) > 2 and len(scores) > 1 and "a list" in first
    if not table.list_columns:
        is_ranked = set(np.diff(scores)) == {2} and any(_rank(table, scores, n) for n in (-1, 1))
    if is_ranked and (np.diff(table.numbers_in(scores)) <= 0).all():
        problem = "each example is a ranked list: a class and its score, the best first."
        raise UserError(f"{problem} {NEEDS_EACH_CLASS}", table.source)


def _rank(table: Table, scores: Sequence[int], side: int) -> bool:
    """Whether the columns on this side of the scores list the same classes in changing orders."""
    rows = [[as_text(row[(column + side) % len(row)]) for column in scores] for row in table.head]
    is_shared = not {row[0] for row in rows}.isdisjoint(row[1] for row in rows)
    return is_shared and all(len(set(row)) == len(row) for row in rows)


def no_labels(seen: Header) -> Question | None:
    """No name says where the labels are, but some columns may hold what labels hold."""
    table, otherwise = seen.table, "-y (--labels) or --labels-file can also give the labels."
    if seen.reading.has_labels or not seen.task.needs_labels:
        return None
    free = _without_a_role(seen)
    for column in lookup.columns_named(table, free, [name for name in names.LABEL if name != "y"]):
        for cell in filter(is_fraction, table.sample(column)):
            problem = f"{table.title(column)} cannot be the labels: it has the fraction {cell}."
            raise UserError(f"{problem} Name their column with --label-column.", table.source)
    groups = one_hot_groups(table, free if table.has_names else [])
    own = [(seen.titles(group), lookup.called(table, group)) for group in groups]
    offers = [Offer(f"A 1 in {titles} marks the class.", one_hot_columns=c) for titles, c in own]
    bits = sum(all(map(is_bit, table.sample(column))) for column in free)
    if not offers and 2 < bits == sum(map(table.has_fractions, free)):
        raise UserError(SEVERAL_LABELS, table.source)
    found = sorted((c for c in free[::-1] if could_be_classes(table, c)), key=table.is_whole)
    if offers := offers or [lookup.as_label(table, column) for column in found if free[1:]]:
        return seen.ask(WHICH_LABELS, *offers, otherwise=otherwise)
    problem = "no column is known to hold the labels. Name it with --label-column."
    raise UserError(f"{problem} {otherwise}", table.source)


def _without_a_role(seen: Header) -> list[int]:
    """Without a header, only the first and the last column. `Correct` may hold the labels."""
    table = seen.table
    free = sorted({*seen.values, *seen.skipped} - {*table.list_columns})[:MOST_SEARCHED]
    correct = filter(table.is_text, lookup.columns_named(table, free, ["correct"]))
    others = [column for column in free if not names.has_another_role(seen.name(column))]
    others += [column for column in correct if not table.is_boolean(column)]
    return others if table.has_names else sorted({*free[:1], *free[-1:]})


def several_families(seen: Header) -> Question | None:
    """Raw scores and probabilities, or the scores of two models, may be in one file."""
    if seen.are_chosen or seen.table.list_columns or seen.roles.spelling:
        return None
    found = families_in(seen.table, seen.values, seen.reading.label_sample)
    if len(found) < 2 or not any(family.is_named for family in found):
        return None
    found.sort(key=lambda f: (not f.is_named, names.has_word(f.pattern, names.PROBABILITY_WORDS)))
    offers = [
        Offer(f"Use the columns {pattern}.", score_columns=(pattern,))
        if lookup.chosen_columns(seen.table, [pattern], "") == list(members)
        else seen.taking(list(members))
        for pattern, members, _ in found
    ]
    question = f"there are {len(found)} sets of columns. Which set has the scores?"
    return seen.ask(question, *offers, otherwise="--score-columns chooses other columns.")


def unusable_names(seen: Header) -> Question | None:
    """R's `cbind` leaves some names empty, and repeats others."""
    times = Counter(map(seen.name, seen.values))
    odd = [c for c in seen.values if not seen.name(c) or times[seen.name(c)] > 1]
    if seen.options.score_columns or not odd or not any(times):
        return None
    numbers, noun = listing([str(column + 1) for column in odd]), seen.task.purpose.noun
    offers = [seen.taking(seen.values, "Use every column of numbers.")]
    if len(odd) < seen.width:
        offers += [seen.skipping(odd, f"Leave out column {numbers}.")]
    elif len(times) > 1:  # two sets of scores, with the same names
        first, last = ({seen.name(c): c for c in own}.values() for own in (odd[::-1], odd))
        offers += [seen.taking(sorted(first), "Use the first column of each name.")]
        offers += [seen.taking(sorted(last), "Use the last column of each name.")]
    question = f"some columns have no name of their own ({numbers}). Which columns are the {noun}?"
    return seen.ask(question, *offers, otherwise="--score-columns also takes numbers, from 1.")


def one_hot_beside_numbered_columns(seen: Header) -> Question | None:
    """Beside `p2,p0,p1`, the first entry of a one-hot row could mean `p2` or `p0`."""
    numbers, apart = list(seen.roles.spelling or ()), seen.reading.labels_apart
    is_open = seen.is_numbered and seen.options.label_base is None and not seen.are_chosen
    if not (is_open and apart and apart.one_hot_width) or merely_numbers(numbers):
        return None
    by_number = [column for _, column in sorted(zip(map(int, numbers), seen.values, strict=True))]
    offers = [seen.taking(by_number, "In the order of the numbers in the names.")]
    offers += [Offer("In the order of the columns.", label_base=0)]
    return seen.ask("in which order do the one-hot labels have the classes?", *offers)
