"""What a format is told, and what it gives back."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from svmloss_cli.notes import Notes
from svmloss_cli.readers.arrays import StoredArray
from svmloss_cli.readers.records import Records
from svmloss_cli.readers.table import Table
from svmloss_cli.readers.text.rows import TextRows


class ParseOptions(NamedTuple):
    notes: Notes
    delimiter: str | None = None
    decimal_comma: bool = False
    skip_lines: int | None = None
    sheet: str | None = None
    wants_text: bool = False
    """Whether text is wanted more than numbers, so that a space may be part of a cell."""


class Document(NamedTuple):
    """A whole JSON value."""

    value: Any


class Arrays(NamedTuple):
    """Arrays by name. A file's only array may have the name ""."""

    named: Mapping[str, StoredArray]


Content = Table | TextRows | Records | Document | Arrays
"""A table; or, where the file does not say where its columns are, what it does hold."""
