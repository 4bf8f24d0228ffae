"""Where the first rows prove that only some of the columns are the scores."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.readers.cells import as_text, is_number, number_in, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.roles import Roles
from svmloss_cli.readers.columns.spellings import merely_numbers, spellings_of
from svmloss_cli.readers.deciding.kinds import add_up_to
from svmloss_cli.readers.deciding.statistics import ENOUGH, PLENTY
from svmloss_cli.readers.table import Table

MOST_COLUMNS_SEARCHED = 300
_NUMBERED = re.compile(r"(\D+)(\d{1,7})(\D*)")
_SCORE_WORD = r"score|prob|logit|conf|pred|^p$"


def proven_roles(table: Table, roles: Roles, labels: Collection[str], is_chosen: bool) -> Roles:
    """`labels` are the first labels. Scores that the user or the format has chosen all stay."""
    if not table.has_names or len(roles.values) < 2:
        return roles
    if labels and not is_chosen and not table.list_columns:
        for proof in (_one_family, _probabilities):
            roles = proof(table, roles, labels) or roles
    return roles._replace(spelling=roles.spelling or _numbers_in_names(table, roles, labels))


def _one_family(table: Table, roles: Roles, labels: Collection[str]) -> Roles | None:
    """In `logit_cat,logit_dog,latency`, the labels cat and dog name the family `logit_`."""
    fitting = families_of(table, roles.values, set(map(spelling_key, labels)))
    of_scores = [found for found in fitting if re.search(_SCORE_WORD, found.start + found.end)]
    if len(of_scores or fitting) != 1:
        return None
    family = (of_scores or fitting)[0].members
    others = (table.names[column] or "" for column in roles.values if column not in family)
    if not of_scores and all(map(is_number, labels)) and any(map(names.says_score, others)):
        return None  # `f0` and `f1` beside `score` are features
    # `a0` and `a26` among 40 names are no family, merely because the first label is 0.
    is_scattered = len(labels) == 1 and not merely_numbers(list(family.values()))
    if is_scattered and all(map(is_number, labels)) and 2 * len(family) < len(roles.values):
        return None
    if len(family) == len(roles.values) or _may_be_classes_too(table, roles, family):
        return None
    return roles._replace(values=list(family), spelling=list(family.values()))


def _may_be_classes_too(table: Table, roles: Roles, family: Mapping[int, str]) -> bool:
    """In `c0,c1,other`, the labels 0 and 1 may as well be positions, with a 2 still to come."""
    if any(
        family.get(column, str(place)) != str(place) for place, column in enumerate(roles.values)
    ):
        return False
    outside = [column for column in roles.values if column not in family]
    if any(names.role_key(table.names[c] or "") in names.CATCH_ALL_CLASSES for c in outside):
        return True
    members, others = table.numbers_in(list(family)), table.numbers_in(outside)
    if add_up_to(1, members) or add_up_to(1, np.hstack([members, others])):
        return not add_up_to(1, members)
    middle, spread = np.median(others, axis=0), members.std(axis=0).min()
    is_alike = (
        (members.min() <= middle) & (middle <= members.max()) & (3 * others.std(axis=0) >= spread)
    )
    return len(table.head) >= PLENTY and bool(is_alike.all())


def _probabilities(table: Table, roles: Roles, labels: Collection[str]) -> Roles | None:
    """The columns that the labels name add up to 1, and all columns together do not."""
    if len(roles.values) > MOST_COLUMNS_SEARCHED:
        return None
    keys = set(map(spelling_key, labels))
    spelled = spellings_of([table.names[column] or "" for column in roles.values])
    named = [
        at
        for at, own in enumerate(zip(*spelled, strict=True))
        if keys & set(map(spelling_key, own))
    ]
    has_logits = any(re.search(r"(?i)logit|score", name) for name in spelled[-1])
    if not named and not has_logits and all(map(str.isdecimal, keys)):  # positions among these
        named = [
            at for at, name in enumerate(spelled[-1]) if re.match(r"(?i)(prob|conf)\w*[._]", name)
        ]
    first_row = (number_in(as_text(table.head[0][roles.values[place]])) for place in named)
    if len(named) < len(keys) or not all(0 <= (number or 0) <= 1 for number in first_row):
        return None
    places = _adding_up_to_one(table.numbers_in(roles.values), named)
    if not places:
        return None
    spelling = roles.spelling and [roles.spelling[place] for place in places]
    return roles._replace(values=[roles.values[place] for place in places], spelling=spelling)


def _adding_up_to_one(matrix: Matrix, needed: Sequence[int]) -> Sequence[int] | None:
    """Some of the columns, with the needed ones, that add up to 1 in each row while all do not."""
    if add_up_to(1, matrix):
        return None
    choices: list[Sequence[int]] = [needed]
    if len(matrix) >= ENOUGH:  # a class may have no example yet, so try each run
        sums = np.append(0, np.nan_to_num(matrix[0]).cumsum())
        runs = (
            range(a, b) for a, b in np.argwhere(np.abs(sums - sums[:, None] - 1) < 0.05).tolist()
        )
        choices[:0] = sorted(
            (run for run in runs if set(needed) <= set(run)), key=len, reverse=True
        )
    fitting = (
        c for c in choices if len(c) > 1 and (matrix[:, c] % 1).any() and add_up_to(1, matrix[:, c])
    )
    return next(fitting, None)


def _numbers_in_names(table: Table, roles: Roles, labels: Collection[str]) -> Sequence[str] | None:
    """The numbers of `p2,p0,p1`, where they say more than the positions do."""
    parts = [_NUMBERED.fullmatch(table.names[column] or "") for column in roles.values]
    if not all(parts) or len({(part[1], part[3]) for part in parts if part}) > 1:
        return None
    numbers = [int(part[2]) for part in parts if part]
    found, keys = list(map(str, numbers)), set(map(spelling_key, labels))
    if sorted(numbers) == list(range(len(numbers))):
        return found if numbers != sorted(numbers) else None
    # H2O, which writes a column `predict`, names each score after its label.
    is_no_position = any(key.isdecimal() and int(key) >= len(numbers) for key in keys)
    is_shown = is_no_position or numbers != sorted(numbers) or "predict" in table.names
    return found if keys and keys <= set(found) and is_shown else None


class Family(NamedTuple):
    """Columns whose names differ only in the class: `logit_cat`, `logit_dog`."""

    start: str
    end: str
    members: Mapping[int, str]
    """Each column, with the class in its name."""

    @property
    def pattern(self) -> str:
        return f"{self.start}*{self.end}"


def families_of(table: Table, columns: Iterable[int], labels: Collection[str]) -> list[Family]:
    """The families that have a column for each label. `labels` are spelling keys."""
    named = {column: (table.names[column] or "").casefold() for column in columns}
    if not labels or not set(labels).isdisjoint(map(spelling_key, named.values())):
        return []
    arounds = sorted(_surroundings(min(labels), named.values()))
    found = (Family(*around, _members(named, *around)) for around in arounds)
    fitting = [f for f in found if len(f.members) > 1 and set(labels) <= set(f.members.values())]
    return sorted(fitting, key=lambda family: min(family.members))


def _surroundings(label: str, column_names: Iterable[str]) -> set[tuple[str, str]]:
    """What stands before and after the label in the names that hold it, as a word of its own."""
    edge = r"(?<![\d-])(?<!\d\.)0*|(?<=\w-)" if is_number(label) else r"(?<![^\W_])"
    pattern = re.compile(rf"(?:{edge}){re.escape(label)}(?![^\W_])")
    matches = (match for name in column_names for match in pattern.finditer(name))
    return {(match.string[: match.start()], match.string[match.end() :]) for match in matches}


def _members(named: Mapping[int, str], start: str, end: str) -> dict[int, str]:
    """The middle of each name that starts and ends so. After a letter, only a number counts."""
    middle = r"\d+" if start[-1:].isalpha() else ".+"
    pattern = re.compile(f"{re.escape(start)}({middle}){re.escape(end)}")
    return {
        c: spelling_key(match[1]) for c, name in named.items() if (match := pattern.fullmatch(name))
    }
