"""What each column of a table is for: label, id, sample weight, score, or nothing."""

import math
import re
from collections.abc import Collection, Iterable, Sequence

from svmloss_cli.errors import UserError, counted, listing, quote, suggestion
from svmloss_cli.notes import note
from svmloss_cli.readers import names
from svmloss_cli.readers.cells import is_word, spelling_key, whole_number
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.strangers import warn_of_coordinate, warn_of_strangers
from svmloss_cli.readers.table import Layout, Table


def assign_roles(
    table: Table, options: InputOptions, labels: Sequence[str] | None, known: Collection[str]
) -> Layout:
    """`labels` are the first of those given elsewhere; `known` are names of scores or features."""
    label = None if labels is not None else find_column(table, options.label_column, "label")
    id_ = find_column(table, options.id_column, "id")
    weight = find_column(table, options.sample_weight_column, "sample-weight")
    chosen = _chosen_columns(table, options.score_columns)
    taken = [column for column in (label, id_, weight) if column is not None]
    if len(set(taken)) < len(taken):
        raise UserError("one column cannot have two roles.", table.source)

    unavailable = {*taken, *(chosen or ())}
    free = [c for c in range(len(table.names)) if c not in table.block and c not in unavailable]
    free = _not_named(table, free, known)
    if label is None and labels is None:
        label = _label_by_name(table, free) if table.has_names else None
        label = _label_at_an_end(table, options, unavailable) if label is None else label
    if labels is None:
        labels = [] if label is None else list(table.sample(label))
    free = [column for column in free if column != label]
    if options.holds == "scores":
        free = _not_named(table, free, labels)
    id_ = id_by_name(table, free) if id_ is None else id_
    if weight is None:
        usual = [
            c for c in free if table.names[c] and table.names[c] == options.usual_weight_column
        ]
        weight = next(iter(usual + _named(table, free, names.SAMPLE_WEIGHT)), None)

    roles = {label, id_, weight}
    spare = {column for column in free if _is_spare(table, column)}
    candidates = chosen or table.block or (c for c in range(len(table.names)) if c not in spare)
    layout = Layout([c for c in candidates if c not in roles], label, id_, weight)
    if not layout.values:
        raise UserError(
            f"no column is left for the {options.holds}: each is a label, an id, a prediction or "
            "text. Name them with --score-columns, or see --delimiter.",
            table.source,
        )
    if chosen is None:
        _note_choices(table, layout, options)
        if options.holds == "scores":
            warn_of_strangers(table, layout, [*labels, *known])
    if options.holds == "features" and options.label_column is None:
        warn_of_coordinate(table, layout)
    return layout


def find_column(table: Table, wanted: str | None, role: str) -> int | None:
    """The column that `--ROLE-column` names, or numbers from 1."""
    if wanted is None:
        return None
    if found := _columns_called(table, wanted):
        return found[0]
    raise _no_such_column(table, wanted, f"--{role}-column")


def _columns_called(table: Table, wanted: str) -> list[int]:
    for spell in (str, str.casefold):
        found = [c for c, name in enumerate(table.names) if name and spell(name) == spell(wanted)]
        if found:
            return found
    is_position = wanted.isdecimal() and len(wanted) < 9 and 0 < int(wanted) <= len(table.names)
    return [int(wanted) - 1] if is_position else []


def _no_such_column(table: Table, wanted: str, flag: str) -> UserError:
    present = [name for name in table.names if name]
    has = listing(present) or f"{counted(len(table.names), 'column')}, which count from 1"
    return UserError(
        f"{flag} asks for {quote(wanted)}, but there is no such column; it has {has}."
        + suggestion(wanted, present),
        table.source,
    )


def _chosen_columns(table: Table, patterns: Sequence[str] | None) -> list[int] | None:
    if patterns is None:
        return None
    chosen: list[int] = []
    for pattern in patterns:
        glob = re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
        matches = re.compile(glob, re.IGNORECASE).fullmatch
        found = _columns_called(table, pattern) or [
            column for column, name in enumerate(table.names) if name and matches(name)
        ]
        if table.block_name and matches(table.block_name):
            found = list(table.block)
        if not found:
            raise _no_such_column(table, pattern, "--score-columns")
        chosen += found
    return list(dict.fromkeys(chosen))


def _named(table: Table, columns: Sequence[int], role_names: Sequence[str]) -> list[int]:
    """The columns that have one of these names, in the order of the names."""
    keys = {c: names.role_key(name) for c in columns if (name := table.names[c]) is not None}
    return sorted(
        (column for column, key in keys.items() if key in role_names),
        key=lambda column: role_names.index(keys[column]),
    )


def _not_named(table: Table, columns: Sequence[int], class_names: Iterable[str]) -> list[int]:
    keys = set(map(spelling_key, set(class_names))) - {""}
    return [c for c in columns if not keys or spelling_key(table.names[c] or "") not in keys]


def _is_blank(table: Table, column: int) -> bool:
    return not any(table.sample(column))


def _label_by_name(table: Table, free: Sequence[int]) -> int | None:
    candidates = [c for c in _named(table, free, names.LABEL) if not table.has_fractions(c)]
    # In `target,other,class`, the labels may well say that "target" is a class.
    said = (cell for column in candidates for cell in table.sample(column))
    return next(iter(_not_named(table, candidates, said) or candidates), None)


def _label_at_an_end(table: Table, options: InputOptions, unavailable: set[int]) -> int | None:
    """Without a header: the first or last column, if only that one could be the labels."""
    if table.has_names:
        return None
    columns = [c for c in range(len(table.names)) if c not in unavailable]
    while columns and _is_blank(table, columns[0]):
        del columns[0]
    ends = list(dict.fromkeys(columns[:1] + columns[-1:]))
    if len(columns) < (1 if options.score_columns else 2):
        return None
    classes = {spelling_key(name) for name in options.classes or ()} | {"true", "false"}
    texts = list(filter(table.is_text, ends))

    def could_be_indexes(column: int) -> bool:
        most = len(table.names) - 1 if options.holds == "scores" else math.inf
        cells = table.sample(column)
        in_range = (-1 <= (whole_number(c) or 0) <= most or c in classes for c in cells)
        return table.is_whole(column) and all(in_range)

    named = [c for c in texts if not classes.isdisjoint(map(spelling_key, table.sample(c)))]
    indexes = list(filter(could_be_indexes, ends))
    if options.holds == "scores":  # words that name no class are labels only as a last resort
        candidates = named or indexes or texts[-1:]
    else:  # whole numbers are ordinary features, and a first column of words may be ids
        candidates = named or [c for c in texts if c == ends[-1]] or indexes + texts
    if len(candidates) != 1:
        return None
    has_decimals = any(table.has_fractions(column) for column in range(len(table.names)))
    return candidates[0] if candidates[0] in texts or has_decimals else None


def id_by_name(table: Table, free: Sequence[int]) -> int | None:
    if not table.has_names:
        return next((c for c in free[:1] if c == 0 and table.is_text(c)), None)
    named = _named(table, free, names.ID)
    return next((c for c in named if not table.has_fractions(c) and not _is_blank(table, c)), None)


def _is_spare(table: Table, column: int) -> bool:
    name = table.names[column]
    if table.is_text(column):
        return True
    if name is None:  # only a margin on the left; elsewhere an empty cell is a missing score
        return all(_is_blank(table, left) for left in range(column + 1))
    key = names.role_key(name)
    is_role = key != "y" and key in names.LABEL + names.ID + names.WHOLE_EXTRAS
    return key in names.ANY_EXTRAS or (is_role and not table.has_fractions(column))


def _note_choices(table: Table, layout: Layout, options: InputOptions) -> None:
    used = {*layout.values, layout.label, layout.id, layout.weight}
    skipped = [
        quote(name) if name else f"column {column + 1}"
        for column, name in enumerate(table.names)
        if column not in used and (name or name is None or not _is_blank(table, column))
    ]
    if skipped:
        note(f"{table.source}: skipped {listing(skipped)}. --score-columns chooses the columns.")
    if layout.id is None or options.id_column or table.block:
        return
    cells = list(table.sample(layout.id))
    all_whole = not any(table.has_fractions(column) for column in layout.values)
    if not any(map(is_word, cells)) and (all_whole or any("." in cell for cell in cells)):
        note(
            f"{table.source}: took {table.title(layout.id)} as the id. If it holds "
            f"{options.holds}, name it in --score-columns."
        )
