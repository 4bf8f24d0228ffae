"""Which column says which example a label belongs to, and finding rows by such ids."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.clusters import Keys, keys_of_spans, keys_of_texts, packed
from svmloss_cli.messages import UserError, quote
from svmloss_cli.readers.cells import numbers_among, spelling_key, whole_number
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import find_column, has_column
from svmloss_cli.readers.columns.roles import id_by_name
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.table import Table, present
from svmloss_cli.readers.text.quick import ScannedCells


class PackedIds(Sequence[str]):
    """Ids as bytes, which take a sixth of the memory of strings."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []

    def __len__(self) -> int:
        return sum(part.count(0) for part in self.parts)

    def __iter__(self) -> Iterator[str]:
        return (name for part in self.parts for name in part.decode().split("\0")[1:])

    def __getitem__(self, row: Any) -> Any:
        return next(islice(self, row, None))


def packed_ids(ids: Sequence[str]) -> bytes:
    return ids.joined() if _are_plain_cells(ids) else packed(ids)


def keys_of_ids(ids: Sequence[str]) -> Keys:
    if isinstance(ids, ScannedCells) and ids.keys is not None:
        return ids.keys
    if _are_plain_cells(ids):
        ids.keys = keys_of_spans(ids.data, *ids.spans.T)
        return ids.keys
    parts = ids.parts if isinstance(ids, PackedIds) else [packed(ids)]
    return np.concatenate(list(map(keys_of_texts, parts)))


def _are_plain_cells(ids: Sequence[str]) -> TypeGuard[ScannedCells]:
    """Whether the ids stand in a text file as they are meant, and so need not become strings."""
    if not isinstance(ids, ScannedCells):
        return False
    text = np.frombuffer(ids.data, np.uint8)
    edges = np.append(text[ids.spans[:, 0]], text[ids.spans[:, 1] - 1])
    return bool(edges.min() > ord('"') and edges.max() < 128)  # no quote, and no kind of space


class RowsById:
    """Hands out each row once. Ids are compared as they are written, until one is not found."""

    def __init__(self, ids: Sequence[str], source: str, first_wanted: Sequence[str]) -> None:
        """If none of the `first_wanted` is among the ids, their file names may match instead."""
        self._ids, self._source, self.matched_by = ids, source, "id"
        self._is_taken = np.zeros(len(ids), bool)
        self._index(None)
        if first_wanted and self._find(first_wanted).max() < 0:
            file_names = set(map(file_name_key, ids))
            if len(file_names) == len(ids) and file_name_key(first_wanted[0]) in file_names:
                self._index(file_name_key)
                self.matched_by = "the file names at the ends of their ids"

    def rows_of(self, ids: Sequence[str]) -> Indexes:
        """The row of each id; -1 where none is left."""
        rows = self._find(ids)
        rows[self._is_taken[rows]] = -1
        self._is_taken[rows[rows >= 0]] = True
        return rows

    def first_left(self) -> int | None:
        """The first row that has not been taken."""
        return None if self._is_taken.all() else int(self._is_taken.argmin())

    def _keys_of(self, ids: Sequence[str]) -> Keys:
        return keys_of_ids(list(map(self._spell, ids)) if self._spell else ids)

    def _index(self, spell: Callable[[str], str] | None) -> None:
        self._spell = spell
        keys = self._keys_of(self._ids)
        self._rows = np.argsort(keys)
        self._keys = keys = np.sort(keys)
        if len(repeats := self._rows[1:][keys[1:] == keys[:-1]]):
            raise UserError(f"the id {quote(self._ids[repeats.min()])} is repeated.", self._source)

    def _find(self, ids: Sequence[str]) -> Indexes:
        keys = self._keys_of(ids)
        order = np.argsort(keys)  # searching in order is several times as fast
        keys = keys[order]
        places = np.searchsorted(self._keys, keys).clip(0, len(self._keys) - 1)
        is_found = self._keys[places] == keys
        if not is_found.all() and not self._spell:
            self._index(id_key)
            return self._find(ids)
        is_found[1:] &= keys[1:] != keys[:-1]
        rows = np.empty(len(keys), np.intp)
        rows[order] = np.where(is_found, self._rows[places], -1)
        return rows


def file_name_key(name: str) -> str:
    """The same for `val/a.png` and `a.png`."""
    return id_key(name.replace("\\", "/").rpartition("/")[2])


def id_key(name: str) -> str:
    """The same for two spellings of one id: "7" and "7.0"."""
    return name if whole_number(name) is None else spelling_key(name)


SMALL = 20  # whole numbers up to this are as likely to be data as ids
MANY_ROWS = 200  # from here on, the first rows of two shuffled files may have no id in common


class Key(NamedTuple):
    of_labels: int | None
    of_examples: int | None = None
    """Only where it may not be the examples' usual id column."""


def find_key(labels: Table, free: Sequence[int], examples: Table, options: InputOptions) -> Key:
    """By the ids that both files name; else by a column that both have, or by its contents."""
    if has_column(labels, options.id_column):
        return Key(find_column(labels, options.id_column, "id"))
    own, given = id_by_name(labels, free), find_column(examples, options.id_column, "id")
    others = [c for c in examples.columns if c not in examples.list_columns]
    theirs = id_by_name(examples, others) if given is None else given
    if own is not None and theirs is not None:
        have_names = given is not None or (_is_named(labels, own) and _is_named(examples, theirs))
        are_alike = labels.is_whole(own) == examples.is_whole(theirs)
        is_long = len(labels.head) >= MANY_ROWS and are_alike
        if have_names and (is_long or _overlap(labels, own, examples, theirs)):
            return Key(own)
    by_name = _shared(labels, free, examples, own) if given is None else ()
    wordy = (c for c in others if _is_wordy(examples, c) and _tells_rows_apart(examples, c))
    found = _alike(labels, free, examples, chain(present(theirs), wordy if given is None else ()))
    by_contents = filter(Key(own, theirs).__ne__, found)
    return next(chain(by_name, by_contents), Key(own))


def _shared(labels: Table, free: Sequence[int], examples: Table, own: int | None) -> Iterator[Key]:
    """The columns of one name in both files that can be the key."""
    common = set(filter(None, labels.names)).intersection(examples.names)
    # Two files that have many columns in common are copies, whose numbers are data.
    has_one_number = sum(not labels.is_text(labels.names.index(name)) for name in common) == 1
    for column in (column for column in free if labels.names[column] in common):
        other = examples.names.index(labels.names[column])
        differ = [_tells_rows_apart(labels, column), _tells_rows_apart(examples, other)]
        is_number_key = has_one_number and column != own and all(differ)
        if is_number_key or (any(differ) and _is_wordy(labels, column)):
            yield Key(column, other)


def _alike(
    labels: Table, free: Sequence[int], examples: Table, ids: Iterable[int]
) -> Iterator[Key]:
    """The columns of different names that hold the same ids."""
    mine = [c for c in free if not labels.names[c] or labels.names[c] not in examples.names]
    mine = [column for column in mine if _tells_rows_apart(labels, column)]
    pairs = ((column, other) for other in (ids if mine else ()) for column in mine)
    return (Key(c, other) for c, other in pairs if _hold_the_same_ids(labels, c, examples, other))


def _is_named(table: Table, column: int) -> bool:
    """An unnamed index may only count the rows."""
    return bool(names.role_key(table.names[column] or ""))


def _is_wordy(table: Table, column: int) -> bool:
    return not any(numbers_among(table.sample(column)))


def _tells_rows_apart(table: Table, column: int) -> bool:
    key, cells = names.role_key(table.names[column] or ""), table.sample(column)
    has_role = key in names.LABEL + names.SKIPPED_IF_WHOLE + names.SAMPLE_WEIGHT
    return not has_role and not table.has_fractions(column) and len(set(cells)) == len(table.head)


def _overlap(labels: Table, column: int, examples: Table, other: int) -> float:
    """The share of the first ids that both have. Long files with ids of one form count as 1."""
    mine, theirs = (
        set(map(file_name_key, t.sample(c))) for t, c in ((labels, column), (examples, other))
    )
    fewest = min(len(mine), len(theirs))
    if fewest >= MANY_ROWS and _is_wordy(labels, column) and _form(mine) == _form(theirs):
        return 1
    return len(mine & theirs) / fewest


def _form(ids: Iterable[str]) -> str:
    """What most of the ids look like, with their runs of digits made alike."""
    return Counter(re.sub(r"[\da-f]*\d[\da-f]*", "0", name) for name in ids).most_common(1)[0][0]


def _hold_the_same_ids(labels: Table, column: int, examples: Table, other: int) -> bool:
    # Small numbers turn up in any column, so those must be the same throughout.
    if len(labels.head) < 3 and not _is_wordy(labels, column):
        return False
    are_small = max(abs(whole_number(cell) or 0) for cell in examples.sample(other)) <= SMALL
    least = 1 if are_small and not _is_wordy(labels, column) else 0.5
    return _overlap(labels, column, examples, other) >= least
