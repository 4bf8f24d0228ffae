"""Orange's tables, with three header rows: the columns' names, their types and their roles."""

import re
from collections.abc import Iterator
from itertools import chain

from svmloss_cli.core.categories import Coded
from svmloss_cli.readers.contents import ParseOptions
from svmloss_cli.readers.formats import delimited
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Chunk, Declared, Mark, Table, Wanted
from svmloss_cli.readers.text.rows import TextBody, TextRows

_TYPE = r"|[cdnst]|continuous|numeric|discrete|categorical|string|text|time|.+ .+"  # or the values
_ROLES: dict[str, Mark] = {"class": "class", "meta": "meta", "ignore": "ignore", "weight": "weight"}
_ROLES |= {role[0]: mark for role, mark in _ROLES.items()}


def parse(source: Source, options: ParseOptions) -> Table | TextRows:
    """A file without the rows of types and roles is ordinary text."""
    text = delimited.parse(source, options)
    by_number = {line.number: line.cells for line in text.head[:3]}
    types, roles = by_number.get(2, []), [cell.split() for cell in by_number.get(3, [])]
    has_types = all(re.fullmatch(_TYPE, cell) for cell in types)
    has_roles = all(word in _ROLES or "=" in word for word in chain(*roles))
    if (
        1 not in by_number
        or not (types or roles)
        or not has_types
        or not has_roles
        or text.separator != "\t"
    ):
        return text
    header = text.head[0]
    marks: dict[str | None, Mark] = {
        name: _ROLES[word]
        for name, words in zip(header.cells, roles, strict=False)
        for word in words
        if word in _ROLES
    }
    table = TextBody(text, header, [line for line in text.head if line.number > 3]).table

    def read(_: Table, wanted: Wanted) -> Iterator[Chunk]:
        for chunk in table.unchecked_chunks(wanted):
            yield chunk._replace(categories=list(map(_without_unknowns, chunk.categories)))

    return table._replace(read=read, declared=Declared(marks))


def _without_unknowns(column: Coded) -> Coded:
    """Orange writes a missing value as `?`."""
    return column._replace(texts=["" if text == "?" else text for text in column.texts])
