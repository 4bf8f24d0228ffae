"""Warnings about columns that got a role by the rules, but look out of place in it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from svmloss_cli.errors import listing
from svmloss_cli.notes import warn
from svmloss_cli.readers.cells import spelling_key
from svmloss_cli.readers.class_names import spellings_of
from svmloss_cli.readers.names import role_key
from svmloss_cli.readers.table import Layout, Table

_RARE_CLASSES = ("weight", "weights", "losses")


def warn_of_strangers(table: Table, layout: Layout, class_names: Sequence[str]) -> None:
    """Warn of score columns that may be something else."""
    named = {column: table.names[column] or "" for column in layout.values}
    keys = set(map(spelling_key, set(class_names)))
    suspects = [c for c, name in named.items() if name and role_key(name) in _RARE_CLASSES]
    if not table.block:
        suspects += _counts_beside_decimals(table, layout) + _outside_the_family(named, keys)
    if suspects and table.has_names:
        classes = {
            column
            for spelling in spellings_of(list(named.values()))
            for column, name in zip(named, spelling, strict=True)
            if spelling_key(name) in keys
        }
        suspects = [column for column in suspects if column not in classes]
    if suspects:
        warn(
            f"{table.source}: counted {listing([table.title(c) for c in dict.fromkeys(suspects)])} "
            "as a class, though it looks out of place. If it is none, pass --score-columns."
        )


def _counts_beside_decimals(table: Table, layout: Layout) -> list[int]:
    def looks_like_counts(column: int) -> bool:
        if not table.is_whole(column):
            return False
        return len(table.head) > 2 or not any("." in cell for cell in table.sample(column))

    has_decimals = any(map(table.has_fractions, layout.values))
    return list(filter(looks_like_counts, layout.values)) if has_decimals else []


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


def warn_of_coordinate(table: Table, layout: Layout) -> None:
    """In `x,y,kind` with whole numbers, `y` has the name of a label but is hardly one."""
    keys = [(name or "").casefold() for name in table.names]
    if layout.label is None or keys[layout.label] != "y" or "x" not in keys:
        return
    others = set(range(len(keys))) - {keys.index("x"), layout.label, layout.id, layout.weight}
    if any(table.is_text(column) or table.is_whole(column) for column in others):
        warn(
            f"{table.source}: took {table.title(layout.label)} as the label. If it is a "
            "coordinate, name the labels with --label-column."
        )
