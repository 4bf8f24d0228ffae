"""Which columns the names, and exact sums, show to be the scores.

A family is the columns whose names differ only in a number or a class: `logit_0` and `logit_1`.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from svmloss_cli.readers.cells import is_bit, is_number, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.deciding.kinds import rounding_of
from svmloss_cli.readers.labels.feed import is_one_hot
from svmloss_cli.readers.table import Table

MOST_SEARCHED = 2000  # columns
_EDGE_OF_A_WORD = re.compile(r"(?<![^\W_])|(?![^\W_])|(?<=[a-z])(?=[A-Z])")
_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,7}(?![0-9])")
_WORD = re.compile(r"([\W_]*)([^\W\d_]+)(?=([\W_]*))")

Members = dict[tuple[str, str], dict[int, str]]
"""By the start and the end that some names share: each column, with the rest of its name."""


class Family(NamedTuple):
    pattern: str
    members: Mapping[int, str]
    """Each column, with the number or the class in its name."""
    is_named: bool
    """Whether the labels name it, or its own name says that it holds scores."""


def the_scores(
    table: Table, columns: Sequence[int], labels: Collection[str], beside: Collection[int]
) -> Mapping[int, str]:
    """The score columns, each with the class in its name. Only a family may have `beside`."""
    found = families_in(table, columns, labels) if table.has_names else []
    if found[1:] and any(family.is_named for family in found):
        return dict.fromkeys(columns, "")  # which is a question
    members: Mapping[int, str] = {c: "" for c in columns if c not in beside}
    if len(found) == 1 and found[0].pattern == "*":
        members = {c: "" for c in found[0].members if c not in beside}
    elif len(found) == 1 and _is_all_the_scores(found[0], table, columns):
        members = found[0].members
    is_numbered = "".join(members.values()).isdecimal()
    if not table.has_names or is_numbered or not 2 < len(members) < MOST_SEARCHED // 4:
        return members
    return {column: members[column] for column in _adding_up_to_one(table, list(members), labels)}


def _is_all_the_scores(family: Family, table: Table, columns: Sequence[int]) -> bool:
    pattern, own, is_named = family
    others = [names.role_key(table.name(column)) for column in columns if column not in own]
    are_no_classes = set(others).isdisjoint(names.CATCH_ALL_CLASSES)
    # Beside `x0,x1,x2`, so many other columns may remain that those can be the scores.
    is_alone = is_named or len(others) < len(own) - (len(own) == 2)
    return is_alone and (are_no_classes or names.has_word(pattern, names.RAW_WORDS))


def families_in(table: Table, columns: Sequence[int], labels: Collection[str]) -> list[Family]:
    """The families that may be the scores. If the labels name some, only those."""
    own = {column: table.name(column) for column in columns}
    by_label = _named_by_labels(own, {spelling_key(y) for y in labels if not is_number(y)})
    candidates = [_most_exact_first(by_label)] if by_label else [_numbered(own), _with_word(own)]
    found, free = [], set(columns)
    for (start, end), members in (pair for group in candidates for pair in group.items()):
        if len(members := {c: part for c, part in members.items() if c in free}) > 1:
            free -= members.keys()
            is_named = bool(by_label) or names.has_word(f"{start} {end}", names.SCORE_WORDS)
            found.append(Family(f"{start}*{end}", members, is_named))
    found = [f for f in found if not all(map(is_bit, chain(*map(table.sample, f.members))))]
    # Another family is a rival only if it is as large as one that is named as the scores.
    sizes = {len(family.members) for family in found if family.is_named}
    return [family for family in found if len(family.members) in sizes or not sizes]


def _named_by_labels(own: Mapping[int, str], labels: Collection[str]) -> Members:
    """Plain names are a family too, with no start and no end."""
    if len(own) > MOST_SEARCHED and any(spelling_key(name) in labels for name in own.values()):
        return {("", ""): dict(own)}
    around = {
        (name[:a], name[b:])
        for name in (own.values() if labels else ())
        for a, b in combinations([edge.start() for edge in _EDGE_OF_A_WORD.finditer(name)][:30], 2)
        if spelling_key(name[a:b]) in labels
    }
    return {
        (start, end): {
            column: name[len(start) : len(name) - len(end)]
            for column, name in own.items()
            if name.startswith(start) and name.endswith(end)
            if not (start or end) or spelling_key(name) not in labels
        }
        for start, end in sorted(around, key=lambda pair: (len("".join(pair)), pair))[:20]
    }


def _numbered(own: Mapping[int, str]) -> Members:
    found: Members = defaultdict(dict)
    for column, name in own.items():
        for number in _NUMBER.finditer(name):
            found[name[: number.start()], name[number.end() :]][column] = str(int(number[0]))
    return dict(sorted(found.items(), key=lambda pair: (-len(pair[1]), -len(pair[0][0]))))


def _with_word(own: Mapping[int, str]) -> Members:
    """The names that start or end with a word such as `logit`."""
    found: Members = defaultdict(dict)
    for column, name in own.items():
        for word in (w for w in _WORD.finditer(name) if w[2].casefold() in names.SCORE_WORDS):
            if word[3] and word.end(3) < len(name):
                found[name[: word.end(3)], ""][column] = name[word.end(3) :]
            if word[1] and word.start():
                found["", name[word.start() :]][column] = name[: word.start()]
    return _most_exact_first(found)


def _most_exact_first(found: Members) -> Members:
    return dict(sorted(found.items(), key=lambda pair: -len("".join(pair[0]))))


def numbers_in(column_names: Sequence[str]) -> list[str] | None:
    """The number in each name, if the names differ in nothing else."""
    largest = next(iter(_numbered(dict(enumerate(column_names))).values()), {})
    return list(largest.values()) if len(set(largest.values())) == len(column_names) > 1 else None


def _adding_up_to_one(table: Table, columns: list[int], labels: Collection[str]) -> list[int]:
    """Some neighbours among these columns that add up to 1, if all together do not; else all."""
    numbers, keys = np.nan_to_num(table.numbers_in(columns), nan=-1), set(map(spelling_key, labels))
    own, sums = list(map(table.name, columns)), np.append(0, numbers[0].cumsum())
    named = [n for n, name in enumerate(own) if keys & {spelling_key(name), *names.words_of(name)}]
    errors = {}
    for start, end in np.argwhere(np.abs(sums - sums[:, None] - 1) < 0.35).tolist():
        run, places = numbers[:, start:end], range(start, end)
        # One or two rows may add up by chance, so there the labels must name the very columns.
        fits = set(named) <= set(places) if len(numbers) > 2 else named == list(places)
        if fits and len(places) > 1 and run.min() >= 0 and (run % 1).any():
            errors[places] = float(np.abs(run.sum(axis=1) - 1).max())
    runs = [run for run, error in errors.items() if error <= rounding_of(len(run))]
    if not runs or np.abs(numbers.sum(axis=1) - 1).max() <= rounding_of(len(own)):
        return columns
    best = min(runs, key=lambda run: (round(errors[run], 4), -len(run)))
    return [columns[place] for place in best]


def one_hot_groups(table: Table, columns: Iterable[int]) -> list[list[int]]:
    """The sets of these columns in which every row has a single 1 among 0s."""
    bits = [column for column in columns if all(map(is_bit, table.sample(column)))]
    alike = defaultdict(list)
    for column in bits:
        alike["start", names.start_of(table.name(column))].append(column)
        alike["end", names.start_of(table.name(column)[::-1])].append(column)
    groups = [list(own) for own in dict.fromkeys(map(tuple, [*alike.values(), bits])) if own[1:]]
    return [g for g in groups if all(map(is_one_hot, zip(*map(table.sample, g), strict=True)))]
