"""Columns of text that stand for numbers: a list in one cell, and true or false."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import cast

import numpy as np

from svmloss_cli.core.arrays import Coded, Vector
from svmloss_cli.messages import UserError, quote
from svmloss_cli.readers.cells import as_text, is_fraction, is_gap, is_number
from svmloss_cli.readers.layouts.records import choose_container
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.table import Chunk, Row, Table, Wanted, moved, parse_rows

_LIST = r"\s*(?:(?:np\.|torch\.)?(?:tensor|array)\()?\[+([^\[\]]*)\]+(?:,\s*\w+=.*\)|\))?\s*"


def with_list_spread(table: Table, task: Task) -> Table:
    """If a column's cells are lists of numbers, as in "[1.2, 0.3]", each entry gets a column."""
    first = dict(zip(table.columns, table.head[0], strict=True))
    lists = {
        table.name_or_number(column): column
        for column, cell in first.items()
        if isinstance(cell, str) and cell.endswith(("]", ")")) and _is_list_of_numbers(cell)
    }
    if not lists or table.list_columns:
        return table
    loose = [table.name_or_number(c) for c, cell in first.items() if is_fraction(as_text(cell))]
    if (name := choose_container(list(lists), loose, task, table.source)) is None:
        return table
    source, width = lists[name], len(_entries(as_text(first[lists[name]])))
    kept = [column for column in table.columns if column != source]

    def row_of(cell: object, place: Callable[[], str]) -> list[str]:
        if len(entries := _entries(as_text(cell))) != width or "..." in entries:
            problem = f"{quote(as_text(cell))} is not a whole list of {width:,} numbers."
            if "..." in entries:
                problem = 'the list was shortened with "...". Save all its numbers.'
            raise UserError(problem, place())
        return entries

    def read(_: Table, wanted: Wanted) -> Iterator[Chunk]:
        others = sorted({column for column in wanted.columns if column >= width})
        inner = Wanted((), [source], [kept[column - width] for column in others])
        for chunk in table.chunks(inner):
            (codes, texts), rows = chunk.categories[0], []
            for row, (code, *cells) in enumerate(zip(codes.tolist(), *chunk.texts, strict=True)):
                entries = row_of(texts[code], partial(chunk.locate, row, source))
                rows.append(dict(zip([*range(width), *others], [*entries, *cells], strict=True)))
            locate = moved(chunk.locate, [source] * width + kept)
            yield parse_rows(cast(list[Row], rows), wanted, locate)

    head = [
        [*(_entries(as_text(row[source])) + [""] * width)[:width], *(row[c] for c in kept)]
        for row in table.head
    ]
    names = [*[None] * width, *(table.names[column] for column in kept)]
    return table._replace(
        names=names, head=head, read=read, list_columns=range(width), list_name=name
    )


def _entries(cell: str) -> list[str]:
    inside = re.fullmatch(_LIST, re.sub(r"np\.\w+\(([-+.\w]+)\)", r"\1", cell), re.DOTALL)
    return inside[1].replace(",", " ").split() if inside else []


def _is_list_of_numbers(cell: str) -> bool:
    return sum(map(is_number, _entries(cell))) > 1


def with_booleans(table: Table, booleans: Collection[int]) -> Table:
    """The table in which these columns, when read as numbers, give 1 for true and 0 for false."""

    def read(_: Table, wanted: Wanted) -> Iterator[Chunk]:
        plain = [column for column in wanted.numbers if column not in booleans]
        flags = [column for column in wanted.numbers if column in booleans]
        order, given = np.argsort(np.argsort(wanted.numbers)), len(wanted.categories)
        order = np.argsort([*plain, *flags])[order]
        as_text_too = Wanted(plain, [*wanted.categories, *flags], wanted.texts)
        for chunk in table.unchecked_chunks(as_text_too):
            bits = map(_bits, chunk.categories[given:], map(chunk.locator, flags))
            numbers = np.column_stack([chunk.numbers, *bits])[:, order]
            yield Chunk(numbers, chunk.categories[:given], chunk.texts, chunk.locate, chunk.faults)

    return table._replace(read=read) if booleans else table


def _bits(column: Coded, locate: Callable[[int], str]) -> Vector:
    known = {"true": 1.0, "false": 0.0}
    by_code = [np.nan if is_gap(text) else known.get(text.casefold(), -1) for text in column.texts]
    bits = np.array(by_code)[column.codes]
    for row in np.flatnonzero(bits < 0)[:1].tolist():
        text = quote(column.texts[column.codes[row]])
        raise UserError(f"{text} is neither true nor false, as the cells above are.", locate(row))
    return bits
