"""Orange's tables, whose header gives each column a name, a type and a role."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from svmloss_cli.core.arrays import Coded
from svmloss_cli.readers.formats import delimited
from svmloss_cli.readers.formats.catalog import ParseOptions
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Chunk, Declared, Mark, Table, Wanted
from svmloss_cli.readers.text.blocks import TextBlock
from svmloss_cli.readers.text.dialect import Line
from svmloss_cli.readers.text.rows import TextBody, TextRows

_NOMINAL, _TEXT = ("d", "discrete", "categorical"), ("s", "string", "text")
_OTHER_TYPES = ("", "c", "n", "continuous", "numeric", "t", "time")
_ROLES: dict[str, Mark] = {"class": "class", "meta": "meta", "ignore": "ignore", "weight": "weight"}
_ROLES |= {role[0]: mark for role, mark in _ROLES.items()}
_MISSING = ("?", "~", "NA", "nan")
_PREFIXED_NAME = r"([cimw]?)([CDST]?)([cimw]?)#(.+)"  # as in `cD#kind`


class Variable(NamedTuple):
    name: str
    types: Sequence[str]
    """One type, or the values of a nominal column."""
    roles: Sequence[str]

    @property
    def is_valid(self) -> bool:
        has_type = len(self.types) > 1 or "".join(self.types) in _NOMINAL + _TEXT + _OTHER_TYPES
        return has_type and all(word in _ROLES or "=" in word for word in self.roles)

    @property
    def mark(self) -> Mark | None:
        roles = (_ROLES[word] for word in self.roles if word in _ROLES)
        return next(roles, "ignore" if "".join(self.types) in _TEXT else None)

    @property
    def values(self) -> Sequence[str] | None:
        """The categories that a nominal column lists; None for any other column."""
        is_nominal = "".join(self.types) in _NOMINAL
        return self.types if len(self.types) > 1 else () if is_nominal else None


def parse(source: Source, options: ParseOptions) -> Table | TextRows:
    """A file that gives no types and no roles is ordinary text."""
    text = delimited.parse(source, options)
    if text.separator != "\t" or not text.head or text.head[0].number != 1:
        return text
    for variables, last_line in ((_in_three_rows(text.head), 3), (_in_one_row(text.head[0]), 1)):
        if any(v.types or v.roles for v in variables) and all(v.is_valid for v in variables):
            return _table(text, variables, last_line)
    return text


def _in_three_rows(lines: Sequence[Line]) -> list[Variable]:
    by_number = {line.number: line.cells for line in lines[:3]}
    columns = zip_longest(*(by_number.get(number, []) for number in (1, 2, 3)), fillvalue="")
    return [Variable(name, _words(types), _words(roles)) for name, types, roles in columns]


def _words(cell: str) -> list[str]:
    """The words of a cell. A space after a backslash is part of a word."""
    return [word.replace("\\ ", " ") for word in re.findall(r"(?:\\ |\S)+", cell)]


def _in_one_row(header: Line) -> list[Variable]:
    return [
        Variable(match[4], match[2].lower(), match[1] + match[3])
        if (match := re.fullmatch(_PREFIXED_NAME, name))
        else Variable(name, (), ())
        for name in header.cells
    ]


def _table(text: TextRows, variables: Sequence[Variable], last_line: int) -> Table:
    header = text.head[0]._replace(cells=[variable.name for variable in variables])
    text = text._replace(opening=_with_gaps(text.opening), rest=map(_with_gaps, text.rest))
    below = (line for line in text.head if line.number > last_line)
    rows = [row._replace(cells=["?" if c == "." else c for c in row.cells]) for row in below]
    table = TextBody(text, header, rows).table

    def read(_: Table, wanted: Wanted) -> Iterator[Chunk]:
        for chunk in table.unchecked_chunks(wanted):
            yield chunk._replace(categories=list(map(_without_missing, chunk.categories)))

    declared = Declared(
        {variable.name: variable.mark for variable in variables if variable.mark},
        nominal={v.name: v.values for v in variables if v.values is not None},
    )
    return table._replace(read=read, declared=declared)


def _with_gaps(block: TextBlock) -> TextBlock:
    """Orange takes a lone full stop for a missing value, in a column of numbers too."""
    return block.with_data(re.sub(rb"\.(?<![^\t\n]\.)(?=[\t\n])", b"?", block.data))


def _without_missing(column: Coded) -> Coded:
    return column._replace(texts=["" if text in _MISSING else text for text in column.texts])
