"""Finding columns by what the user, or the file, calls them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from svmloss_cli.messages import Offer, UserError, comma_list, counted, listing, quote, suggestion
from svmloss_cli.readers.columns.names import role_key
from svmloss_cli.readers.table import Table


def find_column(table: Table, wanted: str | None, role: str, flag: str = "") -> int | None:
    """The column that `--ROLE-column` names, or numbers from 1."""
    return None if wanted is None else column_called(table, wanted, flag or f"--{role}-column")


def column_called(table: Table, wanted: str, flag: str) -> int:
    """The column with this name, or this number from 1."""
    if found := _columns_called(table, wanted):
        return found[0]
    raise _no_such_column(table, wanted, flag)


def chosen_columns(table: Table, patterns: Sequence[str] | None, flag: str) -> list[int]:
    """The columns that these names, numbers or patterns with `*` and `?` stand for."""
    chosen: list[int] = []
    for pattern in patterns or ():
        matches = pattern_of(pattern)
        found = _columns_called(table, pattern) or [
            column for column, name in enumerate(table.names) if matches(name or "")
        ]
        if table.list_name and matches(table.list_name):
            found = list(table.list_columns)
        if not found:
            raise _no_such_column(table, pattern, flag)
        chosen += found
    return list(dict.fromkeys(chosen))


def as_argument(table: Table, columns: Iterable[int]) -> str:
    """What `chosen_columns` reads as these columns, in this order."""
    return comma_list(called(table, columns))


def as_label(table: Table, column: int) -> Offer:
    [name] = called(table, [column])
    return Offer(f"The labels are in {table.title(column)}.", label_column=name)


def called(table: Table, columns: Iterable[int]) -> tuple[str, ...]:
    """How a flag names these columns: by number, where the name is shared or cannot be typed."""
    times = Counter(table.names)
    return tuple(
        name if (name := table.names[c]) and name.isprintable() and times[name] == 1 else str(c + 1)
        for c in columns
    )


def pattern_of(given: str) -> Callable[[str], object]:
    """A test of whether a name fits, where `*` stands for any text and `?` for one character."""
    glob = re.escape(given).replace(r"\*", ".*").replace(r"\?", ".")
    return re.compile(glob, re.IGNORECASE).fullmatch


def has_column(table: Table, name: str | None) -> bool:
    """Whether a column has this name, in any letter case."""
    return bool(name) and str(name).casefold() in map(str.casefold, filter(None, table.names))


def columns_named(table: Table, columns: Iterable[int], role_names: Sequence[str]) -> list[int]:
    """The columns that have one of these names, in the order of the names."""
    wanted, own = set(role_names), table.names
    keys = {c: key for c in columns if (n := own[c]) is not None if (key := role_key(n)) in wanted}
    return sorted(keys, key=lambda column: role_names.index(keys[column]))


def _columns_called(table: Table, wanted: str) -> list[int]:
    for spell in (str, str.casefold):
        found = [c for c, name in enumerate(table.names) if name and spell(name) == spell(wanted)]
        if found:
            return found
    is_position = wanted.isdecimal() and len(wanted) < 9 and 0 < int(wanted) <= len(table.names)
    return [int(wanted) - 1] if is_position else []


def _no_such_column(table: Table, wanted: str, flag: str) -> UserError:
    known = [name for name in table.names if name]
    has = listing(known) or f"{counted(len(table.names), 'column')}, which count from 1"
    problem = f"{flag} asks for {quote(wanted)}, but there is no such column; it has {has}."
    return UserError(problem + suggestion(wanted, known), table.source)
