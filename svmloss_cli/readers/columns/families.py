"""Families of columns, whose names differ only in the class: `logit_cat`, `logit_dog`."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from svmloss_cli.errors import comma_list
from svmloss_cli.readers.cells import is_number, spelling_key
from svmloss_cli.readers.table import Table


class Family(NamedTuple):
    start: str
    end: str
    members: Mapping[int, str]
    """Each column, with the class in its name."""

    @property
    def pattern(self) -> str:
        """As --score-columns takes it."""
        return comma_list([f"{self.start}*{self.end}"])


def families_of(table: Table, columns: Iterable[int], labels: Collection[str]) -> list[Family]:
    """Those that have a column for each label, from left to right. `labels` are spelling keys."""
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
    """The part that differs, of each name that starts and ends so. After a letter, a number."""
    middle = r"\d+" if start[-1:].isalpha() else ".+"
    pattern = re.compile(f"{re.escape(start)}({middle}){re.escape(end)}")
    return {
        c: spelling_key(match[1]) for c, name in named.items() if (match := pattern.fullmatch(name))
    }
