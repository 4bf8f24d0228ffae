"""Labels that come from `-y` or a file of their own, handed out as the examples arrive."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Coded, Indexes, Vector, encode
from svmloss_cli.messages import Notes, UserError, quote
from svmloss_cli.readers.cells import is_bit, spelling_key
from svmloss_cli.readers.columns.roles import Roles
from svmloss_cli.readers.labels.ids import RowsById
from svmloss_cli.readers.table import Table


class Labels(NamedTuple):
    coded: Coded
    locate: Callable[[int], str]
    ids: Sequence[str] | None = None
    sample_weights: Vector | None = None
    carried: Mapping[str, Coded] = {}


class LabelsFile(NamedTuple):
    table: Table
    roles: Roles
    key: str | None
    """The examples' column that its ids refer to, where that is not their usual id."""


class LabelsApart(NamedTuple):
    """What the head of the labels shows."""

    source: str
    sample: Sequence[str]
    file: LabelsFile | None
    one_hot_width: int | None
    """For one-hot rows that have no header."""


class LabelFeed:
    def __init__(
        self,
        source: str,
        pieces: Iterator[Labels],
        notes: Notes,
        file: LabelsFile | None = None,
        one_hot: int | None = None,
    ) -> None:
        self.source, self._pieces, self._notes = source, pieces, notes
        self._texts: dict[str, int] = {}
        self._codes: Indexes = np.empty(0, np.intp)  # from the label at `_used` on
        self._beside: dict[str | None, AnyArray] = {}
        """The carried columns, and under None the sample weights."""
        self._ids: list[str] = []
        self._used = 0
        self._places: list[tuple[int, Callable[[int], str]]] = []
        self._by_id: RowsById | None = None
        self._fill(2)
        self.apart = LabelsApart(source, list(self._texts), file, one_hot)

    @property
    def is_matched_by_id(self) -> bool:
        """Whether the labels stood in another order than the examples."""
        return self._by_id is not None

    def has_exactly(self, count: int) -> bool:
        """Whether this many labels are left."""
        self._fill(count + 1)
        return len(self._codes) == count

    def looks_one_hot(self) -> bool:
        """Whether the labels read so far are a single 1 among 0s."""
        texts = list(self._texts)
        return is_one_hot([texts[code] for code in self._codes])

    def take_as_one_hot(self) -> None:
        """Makes these labels one: the position of their 1."""
        is_one = np.array([spelling_key(text) in ("1", "true") for text in self._texts])
        is_one = is_one[self._codes]
        label, self._codes = str(is_one.argmax()), np.zeros(1, np.intp)
        self._texts, self.apart = {label: 0}, LabelsApart(self.source, [label], None, len(is_one))

    def take(self, count: int, ids: Sequence[str] | None) -> Labels:
        """The labels of the next examples; fewer if they run out."""
        self._fill(count)
        first, places = self._used, self._places
        if self._ids and ids is None and first == 0:
            self._notes.note(
                f"{self.source}: took the labels in order, since the examples have no ids. "
                "--id-column names the column to match them by."
            )
        has_ids = ids is not None and (self._ids or self._by_id is not None)
        if ids and has_ids and (self._by_id is not None or list(ids) != self._ids[:count]):
            rows = self._look_up(ids)
            codes, beside = self._codes[rows], {n: cells[rows] for n, cells in self._beside.items()}
        else:
            codes, self._codes = self._codes[:count], self._codes[count:]
            beside = {name: cells[:count] for name, cells in self._beside.items()}
            self._beside = {name: cells[count:] for name, cells in self._beside.items()}
            rows = np.arange(len(codes))
            del self._ids[:count]
            self._used += len(codes)
            self._places = places[bisect_right(places, self._used, key=lambda p: p[0]) - 1 :]

        def locate(row: int) -> str:
            number = first + int(rows[row])
            start, locate_in_piece = places[bisect_right(places, number, key=lambda p: p[0]) - 1]
            return locate_in_piece(number - start)

        coded = Coded(codes, list(self._texts)).take(np.arange(len(codes)))
        carried = {name: encode(cells.tolist()) for name, cells in beside.items() if name}
        return Labels(coded, locate, None, beside.get(None), carried)

    def is_spent(self) -> bool:
        """Whether every label has been handed out."""
        return self._by_id.first_left() is None if self._by_id else self.has_exactly(0)

    def unused_id(self) -> str | None:
        """That of the first label that has not been handed out, if there is one with an id."""
        self._fill(1)
        row = self._by_id.first_left() if self._by_id else 0
        return self._ids[row] if self._ids and row is not None else None

    def count(self) -> int:
        """How many labels there are in all. It reads those that are left."""
        return self._used + len(self._codes) + sum(len(p.coded.codes) for p in self._pieces)

    def _fill(self, count: float) -> None:
        parts, held = [self._codes], len(self._codes)
        beside = {name: [cells] for name, cells in self._beside.items()}
        while held < count and (piece := next(self._pieces, None)):
            codes = [self._texts.setdefault(text, len(self._texts)) for text in piece.coded.texts]
            parts.append(np.array(codes, dtype=np.intp)[piece.coded.codes])
            self._places.append((self._used + held, piece.locate))
            self._ids += piece.ids or ()
            if piece.sample_weights is not None:
                beside.setdefault(None, []).append(piece.sample_weights)
            for name, column in piece.carried.items():
                beside.setdefault(name, []).append(np.array(column.texts, object)[column.codes])
            held += len(parts[-1])
        if len(parts) > 1:
            self._beside = {name: np.concatenate(cells) for name, cells in beside.items()}
        self._codes = np.concatenate(parts) if len(parts) > 1 else self._codes

    def _look_up(self, ids: Sequence[str]) -> Indexes:
        """Out of step with the examples, all remaining labels have to be held."""
        is_first = self._by_id is None
        if self._by_id is None:
            self._fill(np.inf)
            self._by_id = RowsById(self._ids, self.source, ids)
            self._notes.note(
                f"{self.source}: matched the labels to the examples by {self._by_id.matched_by}."
            )
        if (rows := self._by_id.rows_of(ids)).min() < 0:
            advice = "Each example needs one label, with its own id."
            # In the examples' order, the labels that were found would stand in their own rows.
            is_in_order = ((rows < 0) | (rows == np.arange(len(rows)))).all()
            if is_first and is_in_order and len(self._ids) >= len(ids):
                advice = "If the labels are in the order of the examples, pass --labels-in-order."
            problem = f"no label is left for the id {quote(ids[int(rows.argmin())])}."
            raise UserError(f"{problem} {advice}", self.source)
        return rows


def is_one_hot(cells: Sequence[str]) -> bool:
    """Whether the cells are a single 1 among 0s."""
    return all(map(is_bit, cells)) and sum(spelling_key(c) in ("1", "true") for c in cells) == 1
