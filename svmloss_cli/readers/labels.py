"""Labels that come from `-y` or a file of their own, handed out as the examples arrive."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.errors import UserError, quote
from svmloss_cli.notes import note
from svmloss_cli.readers import names
from svmloss_cli.readers.cells import as_text, is_number, spelling_key, whole_number
from svmloss_cli.readers.class_names import numbering
from svmloss_cli.readers.columns import find_column, id_by_name
from svmloss_cli.readers.formats import open_table
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Coded, Layout, Table, encode
from svmloss_cli.readers.typed import typed_words


class Labels(NamedTuple):
    coded: Coded
    locate: Callable[[int], str]
    ids: Sequence[str] | None = None


class LabelFeed:
    def __init__(
        self,
        source: str,
        pieces: Iterator[Labels],
        one_hot: int | None = None,
        key: str | None = None,
    ) -> None:
        self.source, self._pieces = source, pieces
        self.key = key
        """The column that tells the examples apart in both files, if they share one."""
        self.one_hot_positions = one_hot
        """The width of one-hot rows that have no header."""
        self._texts: dict[str, int] = {}
        self._codes: Indexes = np.empty(0, np.intp)  # from the label at `_used` on
        self._ids: list[str] = []
        self._used = 0
        self._places: list[tuple[int, Callable[[int], str]]] = []
        self._rows_by_id: dict[str, int] | None = None
        self._fill(2)
        self.sample = list(self._texts)

    def has_exactly(self, count: int) -> bool:
        self._fill(count + 1)
        return len(self._codes) == count

    def looks_one_hot(self) -> bool:
        texts = list(self._texts)
        return _is_one_hot([texts[code] for code in self._codes])

    def take(self, count: int, ids: Sequence[str] | None) -> Labels:
        """The labels of the next examples; fewer if they run out."""
        self._fill(count)
        first, places = self._used, self._places
        if self._ids and ids is None and first == 0:
            note(
                f"{self.source}: took the labels in order, since the examples have no ids. "
                "--id-column names the column to match them by."
            )
        has_ids = ids is not None and (self._ids or self._rows_by_id is not None)
        if ids and has_ids and (self._rows_by_id is not None or list(ids) != self._ids[:count]):
            rows = self._look_up(ids)
            codes = self._codes[rows]
        else:
            codes, self._codes = self._codes[:count], self._codes[count:]
            rows = np.arange(len(codes))
            del self._ids[:count]
            self._used += len(codes)
            self._places = places[bisect_right(places, self._used, key=lambda p: p[0]) - 1 :]

        def locate(row: int) -> str:
            number = first + int(rows[row])
            start, locate_in_piece = places[bisect_right(places, number, key=lambda p: p[0]) - 1]
            return locate_in_piece(number - start)

        present, codes = np.unique(codes, return_inverse=True)
        texts = list(self._texts)
        return Labels(Coded(codes, [texts[code] for code in present]), locate)

    def count(self) -> int:
        """How many labels there are in all. It reads those that are left."""
        return self._used + len(self._codes) + sum(len(p.coded.codes) for p in self._pieces)

    def _fill(self, count: float) -> None:
        parts, held = [self._codes], len(self._codes)
        while held < count and (piece := next(self._pieces, None)):
            codes = [self._texts.setdefault(text, len(self._texts)) for text in piece.coded.texts]
            parts.append(np.array(codes, dtype=np.intp)[piece.coded.codes])
            self._places.append((self._used + held, piece.locate))
            self._ids += piece.ids or ()
            held += len(parts[-1])
        self._codes = np.concatenate(parts) if len(parts) > 1 else self._codes

    def _look_up(self, ids: Sequence[str]) -> Indexes:
        """Out of step with the examples, all remaining labels have to be held."""
        if self._rows_by_id is None:
            self._fill(np.inf)
            self._rows_by_id = {}
            for row, name in enumerate(self._ids):
                if self._rows_by_id.setdefault(_id_key(name), row) != row:
                    raise UserError(f"the id {quote(name)} is repeated.", self.source)
            note(f"{self.source}: matched the labels to the examples by id.")
        rows = []
        for name in ids:
            if _id_key(name) not in self._rows_by_id:
                raise UserError(f"no label is left for the id {quote(name)}.", self.source)
            rows.append(self._rows_by_id.pop(_id_key(name)))
        return np.array(rows, dtype=np.intp)


def _id_key(name: str) -> str:
    return name if whole_number(name) is None else spelling_key(name)


def open_labels(options: InputOptions, examples: Table) -> LabelFeed | None:
    if options.labels:
        known = [*filter(None, examples.names), *(options.classes or examples.classes or ())]
        return _listed("-y", [w for text in options.labels for w in typed_words("-y", text, known)])
    if options.labels_file is None:
        return None
    side = options.for_side_file("labels")
    source = Source(options.labels_file)
    table = open_table(source, side)
    columns = range(len(table.names))
    label = find_column(table, side.label_column, "label")
    if label is None:
        named = (c for key in names.LABEL for c in columns if _key(table, c) == key)
        label = next(named, 0 if len(columns) == 1 else None)
    others = [column for column in columns if column != label and column not in table.block]
    has_id_column = side.id_column is not None and side.id_column in table.names
    id_ = find_column(table, side.id_column, "id") if has_id_column else id_by_name(table, others)
    key = None
    have_ids = side.id_column is not None or (_has_named_id(table) and _has_named_id(examples))
    if not have_ids and (shared := _shared_key(table, others, examples)) is not None:
        id_, key = shared, table.names[shared]
    bits = table.block or [column for column in columns if column != id_]
    if label is None and len(bits) == 1 and table.names[0] == "":  # a pandas Series
        [label] = bits
    if label is not None:
        pieces = _column(table, Layout([], label, id_))
        return LabelFeed(table.source, _closing(source, pieces), key=key)

    first_row = [as_text(table.head[0][column]) for column in bits]
    if len(table.head) == 1 and not table.has_names and not _is_one_hot(first_row):
        source.close()
        return _listed(table.source, [as_text(cell) for cell in table.head[0]])
    if len(bits) < 2 or any(whole_number(cell) is None for cell in first_row):
        raise UserError(
            "say which column holds the labels with --label-column, or write one-hot rows in 0s "
            "and 1s.",
            table.source,
        )
    classes = [table.names[column] or "" for column in bits]
    positions = None if all(classes) else len(bits)
    pieces = _one_hot(table, Layout(bits, id=id_), numbering(len(bits)) if positions else classes)
    return LabelFeed(table.source, _closing(source, pieces), positions, key)


def _has_named_id(table: Table) -> bool:
    """An unnamed index may only count the rows."""
    named = [column for column, name in enumerate(table.names) if name and names.role_key(name)]
    return id_by_name(table, named) is not None


def _shared_key(table: Table, columns: Sequence[int], examples: Table) -> int | None:
    """A column that the examples have too, with another text in each row, such as `path`."""
    for column in columns:
        name, cells = table.names[column], list(table.sample(column))
        is_shared = bool(name) and name in examples.names
        has_role = _key(table, column) in names.LABEL + names.WHOLE_EXTRAS
        is_key = len(set(cells)) == len(cells) and not any(map(is_number, cells))
        if is_shared and is_key and not has_role:
            return column
    return None


def _is_one_hot(cells: Sequence[str]) -> bool:
    return sorted(map(spelling_key, cells)) == ["0"] * (len(cells) - 1) + ["1"]


def _key(table: Table, column: int) -> str:
    return names.role_key(table.names[column] or "")


def _listed(source: str, labels: Sequence[str]) -> LabelFeed:
    piece = Labels(encode(labels), lambda row: f"{source}, label {row + 1}")
    return LabelFeed(source, iter([piece]))


def _closing(source: Source, pieces: Iterator[Labels]) -> Iterator[Labels]:
    yield from pieces
    source.close()


def _column(table: Table, layout: Layout) -> Iterator[Labels]:
    for chunk in table.chunks(layout):
        if chunk.labels is not None:
            yield Labels(chunk.labels, chunk.locator(layout.label), chunk.ids)


def _one_hot(table: Table, layout: Layout, classes: Sequence[str]) -> Iterator[Labels]:
    for chunk in table.chunks(layout):
        bits = chunk.numbers
        is_one_hot = ((bits == 1).sum(axis=1) == 1) & ((bits != 0).sum(axis=1) == 1)
        if not is_one_hot.all():
            raise UserError(
                "a one-hot row has a single 1 among 0s, and this one does not. If one column "
                "holds the labels, name it with --label-column.",
                chunk.locate(int(is_one_hot.argmin()), None),
            )
        yield Labels(Coded(bits.argmax(axis=1), classes), chunk.locator(None), chunk.ids)
