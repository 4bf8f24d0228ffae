"""ARFF's sparse rows, such as `{0 1.5, 7 yes}`. An absent value is 0, or a list's first."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from svmloss_cli.core.arrays import Indexes, Vector
from svmloss_cli.errors import UserError, counted, quote
from svmloss_cli.readers.cells import is_gap, to_number
from svmloss_cli.readers.sparse import Entries, places_of, sparse_chunks
from svmloss_cli.readers.table import Chunk, Locate, Wanted

Cells = Mapping[int, str]


def sparse_cells(words: Sequence[str], width: int, place: str) -> dict[int, str]:
    """From a row's words, where each value follows its index."""
    indexes = words[::2]
    if len(words) % 2 or not "".join(["0", *indexes]).isdecimal():
        problem = "a sparse row has an index before each value, as in {0 1.5, 7 yes}."
        raise UserError(f"{problem} Put quotes around a value with a space in it.", place)
    if len(longest := max(indexes, key=len, default="")) > 18:
        raise UserError(f"{quote(longest)} is too large for an index.", place)
    cells = dict(zip(map(int, indexes), words[1::2], strict=True))
    if len(cells) < len(indexes):
        raise UserError("an index is repeated.", place)
    if (highest := max(cells, default=0)) >= width:
        raise UserError(
            f"the index {highest} is too high for {counted(width, 'attribute')}, which count "
            "from 0.",
            place,
        )
    return cells


def filled(cells: Cells, absent: Sequence[str]) -> list[str]:
    """The row with a cell for every column."""
    return [cells.get(column, otherwise) for column, otherwise in enumerate(absent)]


def chunks_of(
    rows: Sequence[Cells], absent: Sequence[str], wanted: Wanted, locate: Locate
) -> Iterator[Chunk]:
    """`absent` has what each column holds where a row does not list it."""
    if not_zero := {column: absent[column] for column in wanted.numbers if absent[column] != "0"}:
        rows = [{**not_zero, **row} for row in rows]
    texts = np.array(list(chain.from_iterable(row.values() for row in rows)), object)
    columns = np.fromiter(chain.from_iterable(rows), np.int32, len(texts))
    every = Entries(texts, columns, np.cumsum([0, *map(len, rows)]))
    own = every.moved(places_of(wanted.numbers, len(absent)))
    numbers = own._replace(values=_numbers(own, np.asarray(wanted.numbers), locate))

    def texts_in(column: int) -> list[str]:
        return [row.get(column, absent[column]) for row in rows]

    return sparse_chunks(numbers, texts_in, wanted, locate)


def _numbers(texts: Entries, columns: Indexes, locate: Locate) -> Vector:
    cells: list[str] = texts.values.tolist()
    if not "".join(cells).strip("0123456789.+-eE"):  # then Python takes only what is a number
        try:
            return np.fromiter(map(float, cells), np.float64, len(cells))
        except ValueError:
            pass
    known = {}
    for cell in dict.fromkeys(cells):
        try:
            known[cell] = np.nan if is_gap(cell) else to_number(cell)
        except UserError as error:
            at = cells.index(cell)
            raise error.at(locate(texts.row_of(at), int(columns[texts.columns[at]]))) from None
    return np.fromiter(map(known.__getitem__, cells), np.float64, len(cells))
