"""What every input becomes: named columns, a look at the first rows, then all rows in chunks."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import Literal, NamedTuple

import numpy as np

from svmloss_cli.core import arrays
from svmloss_cli.messages import UserError, counted, quote
from svmloss_cli.readers.cells import (
    MissingNumberError,
    as_category,
    as_text,
    is_fraction,
    is_number,
    is_word,
    number_in,
    to_number,
    whole_number,
)
from svmloss_cli.readers.limits import HEAD_ROWS, rows_per_chunk

Row = Sequence[object]
Locate = Callable[[int, int | None], str]
"""Where a chunk's row and a table's column are, in words."""


class Wanted(NamedTuple):
    """Which columns to read, and as what. A column may be wanted in several ways."""

    numbers: Sequence[int] = ()
    categories: Sequence[int] = ()
    """Text with few distinct values."""
    texts: Sequence[int] = ()
    may_be_sparse: bool = False
    """Whether the numbers may come without their zeros."""

    @property
    def columns(self) -> list[int]:
        return [*self.numbers, *self.categories, *self.texts]


class Chunk(NamedTuple):
    """Some rows of the wanted columns."""

    numbers: arrays.AnyArray
    categories: Sequence[arrays.Coded]
    texts: Sequence[Sequence[str]]
    locate: Locate
    faults: Mapping[int, tuple[int, UserError]] = {}
    """For each row with a cell that is no number, and so is NaN: its column, and what is wrong.

    It is a `MissingNumberError` only if nothing else is wrong in the row.
    """
    is_finite: bool = False
    """Whether the parser has already seen that every number is."""

    @property
    def size(self) -> int:
        return int(self.numbers.shape[0])

    def check(
        self,
        columns: Sequence[int],
        masks: int = 0,
        rows: arrays.Indexes | None = None,
        gaps: int = 0,
    ) -> bool:
        """Refuses a number that is not finite, in all rows or in these.

        `columns` are the wanted numbers, of which the first `masks` may be -inf, and the first
        `gaps` missing. Returns whether any is -inf.
        """
        if self.is_finite or self.numbers.dtype.kind != "f":
            return False
        numbers = self.numbers if rows is None else self.numbers[rows]
        if np.isfinite(arrays.held_values(numbers)).all():
            return False
        found, places = arrays.cells_where(numbers, lambda values: ~np.isfinite(values))
        values = np.asarray(numbers[found, places])
        found = found if rows is None else rows[found]
        is_fine = (values == -np.inf) & (places < masks)
        is_fine |= np.isnan(values) & (places < gaps) & ~np.isin(found, self.rows_with_text())
        for at in np.flatnonzero(~is_fine)[:1].tolist():
            row, column = int(found[at]), columns[places[at]]
            kind = MissingNumberError if np.isnan(values[at]) else UserError
            problem = kind(f"{quote(str(values[at]))} is not a number.")
            fault = self.faults.get(row, (column, problem))
            is_another_gap = fault[0] != column and isinstance(fault[1], MissingNumberError)
            column, error = (column, problem) if is_another_gap else fault
            raise error.at(self.locate(row, column))
        return bool(masks)

    def rows_with_text(self) -> list[int]:
        """The rows with a fault that is not just a missing number."""
        faults = self.faults.items()
        return [row for row, (_, error) in faults if not isinstance(error, MissingNumberError)]

    def locator(self, column: int | None) -> Callable[[int], str]:
        """A function that says where a row's cell in this column is."""
        return lambda row: self.locate(row, column)


Mark = Literal["class", "nominal", "index", "weight", "meta", "ignore", "partition"]


class Declared(NamedTuple):
    """What a file itself says about its columns, by their names."""

    marks: Mapping[str | None, Mark] = {}
    value_names: Mapping[str | None, Sequence[str]] = {}
    """What the values 0, 1, 2… of a column stand for."""
    omits_zeros: bool = False
    """Whether a row lists only its values that are not 0."""
    is_sparse: bool = False
    """Whether a column that is not there is all zeros."""
    nominal: Mapping[str | None, Sequence[str]] = {}
    """The columns that hold categories, each with the values that the file lists for it."""


class Table(NamedTuple):
    source: str
    names: Sequence[str | None]
    """None where the format gives a column no name; "" for an empty cell in a header."""
    head: Sequence[Row]
    """The first rows, which decide what each column is for."""
    read: Callable[["Table", Wanted], Iterator[Chunk]]
    list_columns: range = range(0)
    """The columns that the file holds as one list of numbers, such as a JSON list."""
    list_name: str | None = None
    classes: Sequence[str] | None = None
    """Names for the numbers, where the file has them apart from the columns."""
    is_vector: bool = False
    """One list of numbers, held as a column, that may as well be a row."""
    is_typed: bool = False
    is_large_text: bool = False
    declared: Declared = Declared()
    key_orders: Collection[tuple[str, ...]] = ()
    """Some of the orders in which the records read so far have had their keys."""
    position_shape: tuple[int, ...] | None = None
    """The axes that the rows run over, where an array had more than one."""
    bias: arrays.Vector | None = None
    """A vector that is stored beside a matrix, under the name of a bias."""

    @property
    def columns(self) -> range:
        return range(len(self.names))

    @property
    def has_names(self) -> bool:
        return any(name is not None for name in self.names)

    @property
    def nominal(self) -> list[int]:
        """The columns that the file declares to hold categories."""
        return [column for column in self.columns if self.names[column] in self.declared.nominal]

    def chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        """All rows, checked to have finite numbers. They can be read only once."""
        for chunk in self.unchecked_chunks(wanted):
            chunk.check(wanted.numbers)
            yield chunk

    def unchecked_chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        """All rows, for a caller that itself passes the right numbers to `Chunk.check`."""
        return self.read(self, wanted)

    def in_order_of(self, names: Sequence[str | None]) -> "Table":
        """The table with its columns in this order, if they have these names."""
        if list(self.names) == list(names) or Counter(self.names) != Counter(names):
            return self
        place_of = {name: place for place, name in enumerate(self.names)}
        order = [place if name is None else place_of[name] for place, name in enumerate(names)]

        def read(_: Table, wanted: Wanted) -> Iterator[Chunk]:
            numbers, categories, texts = ([order[c] for c in columns] for columns in wanted[:3])
            for chunk in self.unchecked_chunks(Wanted(numbers, categories, texts)):
                faults = {row: (order.index(c), error) for row, (c, error) in chunk.faults.items()}
                yield chunk._replace(locate=moved(chunk.locate, order), faults=faults)

        head = [[row[column] for column in order] for row in self.head]
        return self._replace(names=names, head=head, read=read)

    def sample(self, column: int | None) -> Iterator[str]:
        """A column's first cells; none for no column."""
        return (as_text(row[column]) for row in self.head if column is not None)

    def is_text(self, column: int) -> bool:
        """Whether the first cells hold words, and few numbers if any."""
        first = [is_number(as_text(row[column])) for row in self.head[:8]]
        if sum(first) >= min(7, len(first)):  # most columns end here
            return False
        cells = list(self.sample(column))
        words = sum(map(is_word, cells))
        return words > 0 and 4 * sum(map(is_number, cells)) <= words

    def is_boolean(self, column: int) -> bool:
        """Whether the first cells are all true or false."""
        return all(cell.casefold() in ("true", "false") for cell in self.sample(column))

    def numbers_in(self, columns: Sequence[int]) -> arrays.Matrix:
        """The first rows of these columns, with NaN for what is no number."""
        cells = [[row[column] for column in columns] for row in self.head]
        try:
            return np.array(cells, float)  # ten times as fast
        except (ValueError, TypeError, OverflowError):
            return np.array([[number_in(as_text(cell)) for cell in row] for row in cells], float)

    def marked(self, *marks: Mark) -> list[int]:
        """The columns that the file itself marks in one of these ways."""
        declared = self.declared.marks
        return [c for c in self.columns if declared.get(self.names[c]) in marks] if declared else []

    def is_blank(self, column: int) -> bool:
        """Whether the first cells are all empty."""
        return not any(self.sample(column))

    def has_fractions(self, column: int) -> bool:
        """Whether one of the first cells is a number that is not whole."""
        return any(map(is_fraction, self.sample(column)))

    def is_whole(self, column: int) -> bool:
        """Whether the first cells are all whole numbers."""
        return all(whole_number(cell) is not None for cell in self.sample(column))

    def name(self, column: int | None) -> str:
        return "" if column is None else self.names[column] or ""

    def name_or_number(self, column: int) -> str:
        """How an option would name a column."""
        return self.names[column] or str(column + 1)

    def title(self, column: int) -> str:
        """What to call a column in a message."""
        name = self.names[column]
        return f"column {quote(name)}" if name else f"column {column + 1}"

    def place(self, row: str, column: int | None) -> str:
        """The file, the row and the column, as a message starts with them."""
        parts = (self.source, row, "" if column is None else self.title(column))
        return ", ".join(filter(None, parts))

    def at_lines(self, lines: Sequence[int]) -> Locate:
        """The `Locate` of a chunk whose rows stand on these lines of the file."""
        return lambda row, column: self.place(f"line {lines[row]}", column)

    def counting_from(self, first: int, unit: str = "row") -> Locate:
        """The `Locate` of a chunk that starts at this row of the file."""
        return lambda row, column: self.place(f"{unit} {first + row}", column)


def moved(locate: Locate, columns: Sequence[int]) -> Locate:
    """The `Locate` of a table whose columns stand at these places in the file."""
    return lambda row, column: locate(row, None if column is None else columns[column])


def present(*columns: int | None) -> list[int]:
    """The columns that are not None."""
    return [column for column in columns if column is not None]


def parse_rows(
    rows: Sequence[Row], wanted: Wanted, locate: Locate, decimal_comma: bool = False
) -> Chunk:
    """The careful reader. It is slow, but takes every spelling and says why a cell is no number."""
    numbers = _plain_numbers(rows, wanted.numbers)
    faults: dict[int, tuple[int, UserError]] = {}
    if numbers is None:
        numbers = np.full((len(rows), len(wanted.numbers)), np.nan)
        for index, row in enumerate(rows):
            for place, column in enumerate(wanted.numbers):
                try:
                    numbers[index, place] = to_number(row[column], decimal_comma, may_be_mask=True)
                except MissingNumberError as error:  # it may be allowed, so the row is read on
                    faults.setdefault(index, (column, error.with_traceback(None)))
                except UserError as error:
                    faults[index] = (column, error.with_traceback(None))
                    break
    categories = [
        arrays.encode([as_category(row[column]) for row in rows]) for column in wanted.categories
    ]
    texts = [[as_text(row[column]) for row in rows] for column in wanted.texts]
    return Chunk(numbers, categories, texts, locate, faults)


def _plain_numbers(rows: Sequence[Row], columns: Sequence[int]) -> arrays.Matrix | None:
    """The cells as a matrix if each is a finite number already, as in most JSON."""
    if len(columns) < 2:
        return None
    cells = list(chain.from_iterable(map(itemgetter(*columns), rows)))
    if not set(map(type, cells)) <= {int, float}:
        return None
    try:
        numbers = np.array(cells, dtype=np.float64).reshape(len(rows), len(columns))
    except OverflowError:
        return None
    return numbers if np.isfinite(numbers).all() else None


def grid(
    source: str,
    names: Sequence[str | None],
    rows: Sequence[Row],
    locate: Locate | None = None,
    decimal_comma: bool = False,
) -> Table:
    """A table of these rows, which have a cell for each name."""
    for number, row in enumerate(rows, 1):
        if len(row) != len(names):
            problem = f"this row has {counted(len(row), 'value')}, not {len(names):,}."
            place = locate(number - 1, None) if locate else f"{source}, row {number}"
            raise UserError(problem, place)

    def read(table: Table, wanted: Wanted) -> Iterator[Chunk]:
        step, in_table = rows_per_chunk(len(names)), locate or table.counting_from(1)
        for start in range(0, len(rows), step):
            in_chunk = partial(_moved_down, in_table, start)
            yield parse_rows(rows[start : start + step], wanted, in_chunk, decimal_comma)

    return Table(source, names, rows[:HEAD_ROWS], read)


def _moved_down(locate: Locate, rows: int, row: int, column: int | None) -> str:
    return locate(rows + row, column)


def check_rectangle(source: str, rows: Sequence[Row]) -> None:
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise UserError(
                f"this row has {counted(len(row), 'value')}, but the first has {len(rows[0])}.",
                f"{source}, row {number}",
            )


def matrix_grid(source: str, rows: Sequence[Row], transpose: bool | None = None) -> Table:
    """A table of rows that hold nothing but the numbers."""
    check_rectangle(source, rows)

    def locate(row: int, column: int | None) -> str:
        if column is None:
            return f"{source}, {'column' if transpose else 'row'} {row + 1}"
        row, column = (column, row) if transpose else (row, column)
        return f"{source}, row {row + 1}, column {column + 1}"

    cells = list(zip(*rows, strict=True)) if transpose else rows
    width = len(cells[0]) if cells else 0
    return grid(source, [None] * width, cells, locate)._replace(list_columns=range(width))
