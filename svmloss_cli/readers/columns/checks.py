"""The roles that columns got by their names, checked against the data.

A check is a function that returns what there is to say, if anything, and a line in `CHECKS`.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from svmloss_cli.errors import listing, quote
from svmloss_cli.notes import Notes
from svmloss_cli.readers.cells import is_word, spelling_key
from svmloss_cli.readers.columns.names import role_key
from svmloss_cli.readers.columns.roles import Roles
from svmloss_cli.readers.columns.spellings import spellings_of
from svmloss_cli.readers.options import InputOptions, Purpose, Reading
from svmloss_cli.readers.table import Table

_UNLIKELY_CLASS_NAMES = ("weight", "weights", "losses")


class Evidence(NamedTuple):
    table: Table
    roles: Roles
    reading: Reading
    class_names: Sequence[str]
    """The first labels, and any classes that were given."""


def _skipped_columns(evidence: Evidence) -> str | None:
    table, roles = evidence.table, evidence.roles
    used = {*roles.values, roles.label, roles.id, roles.weight}
    skipped = [
        quote(name) if name else f"column {column + 1}"
        for column, name in enumerate(table.names)
        if column not in used and (name != "" or not table.is_blank(column))
    ]
    return f"skipped {listing(skipped)}. --score-columns chooses the columns." if skipped else None


def _numbers_as_ids(evidence: Evidence) -> str | None:
    table, roles, reading, _ = evidence
    if roles.id is None or reading.options.id_column or table.list_columns:
        return None
    cells = list(table.sample(roles.id))
    all_whole = not any(map(table.has_fractions, roles.values))
    if any(map(is_word, cells)) or not (all_whole or any("." in cell for cell in cells)):
        return None
    advice = f"If it holds {reading.purpose}, name it in --score-columns."
    return f"took {table.title(roles.id)} as the id. {advice}"


def _scores_out_of_place(evidence: Evidence) -> str | None:
    table, roles, _, class_names = evidence
    named = {column: table.names[column] or "" for column in roles.values}
    keys = set(map(spelling_key, set(class_names)))
    suspects = [c for c, name in named.items() if name and role_key(name) in _UNLIKELY_CLASS_NAMES]
    if not table.list_columns:
        suspects += _counts_beside_decimals(table, roles) + _outside_the_family(named, keys)
    if suspects and table.has_names:
        classes = {
            column
            for spelling in spellings_of(list(named.values()))
            for column, name in zip(named, spelling, strict=True)
            if spelling_key(name) in keys
        }
        suspects = [column for column in suspects if column not in classes]
    titles = listing([table.title(column) for column in dict.fromkeys(suspects)])
    advice = "If it is none, pass --score-columns."
    return titles and f"counted {titles} as a class, though it looks out of place. {advice}"


def _counts_beside_decimals(table: Table, roles: Roles) -> list[int]:
    def looks_like_counts(column: int) -> bool:
        if not table.is_whole(column):
            return False
        return len(table.head) > 2 or not any("." in cell for cell in table.sample(column))

    has_decimals = any(map(table.has_fractions, roles.values))
    return list(filter(looks_like_counts, roles.values)) if has_decimals else []


def _outside_the_family(named: dict[int, str], class_keys: Collection[str]) -> list[int]:
    """The others, where half or more of the names start alike, as `logit_cat` or `s1` do."""
    start = re.compile(r"[^\W\d_]*(?:[\W_]|(?=\d))|")
    starts = {column: start.findall(name)[0] for column, name in named.items()}
    [(family, size)] = Counter(starts.values()).most_common(1)
    is_every_column_needed = str(len(named) - 1) in class_keys  # by a label that is an index
    if not family or size < max(2, len(named) / 2) or is_every_column_needed:
        return []
    # Where the labels spell such a name in full, as `sports_car`, the start is part of it.
    if any(spelling_key(named[c]) in class_keys for c in named if starts[c] == family):
        return []
    return [column for column in named if starts[column] != family]


def _coordinate_as_label(evidence: Evidence) -> str | None:
    """In `x,y,kind` with whole numbers, `y` has the name of a label but is hardly one."""
    table, roles = evidence.table, evidence.roles
    keys = [(name or "").casefold() for name in table.names]
    if roles.label is None or keys[roles.label] != "y" or "x" not in keys:
        return None
    others = set(table.columns) - {keys.index("x"), roles.label, roles.id, roles.weight}
    if not any(table.is_text(column) or table.is_whole(column) for column in others):
        return None
    advice = "If it is a coordinate, name the labels with --label-column."
    return f"took {table.title(roles.label)} as the label. {advice}"


class Check(NamedTuple):
    find: Callable[[Evidence], str | None]
    say: Callable[[Notes, str], None]
    settled_by: Callable[[InputOptions], object]
    """The option that, once given, leaves nothing to say."""
    purposes: Collection[Purpose] = ("scores", "features")


CHECKS = (
    Check(_skipped_columns, Notes.note, lambda given: given.score_columns),
    Check(_numbers_as_ids, Notes.note, lambda given: given.score_columns),
    Check(_scores_out_of_place, Notes.warn, lambda given: given.score_columns, ["scores"]),
    Check(_coordinate_as_label, Notes.warn, lambda given: given.label_column, ["features"]),
)


def run_checks(evidence: Evidence) -> None:
    """Adds what each check finds to the reading's notes."""
    reading = evidence.reading
    for find, say, settled_by, purposes in CHECKS:
        is_open = reading.purpose in purposes and not settled_by(reading.options)
        if is_open and (found := find(evidence)):
            say(reading.notes, f"{evidence.table.source}: {found}")
