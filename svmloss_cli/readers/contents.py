"""What a format is told, and what it gives back."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from svmloss_cli.readers.arrays import StoredArray
from svmloss_cli.readers.records import Records
from svmloss_cli.readers.table import Table
from svmloss_cli.readers.text.rows import TextRows


class ParseOptions(NamedTuple):
    delimiter: str | None = None
    decimal_comma: bool = False
    skip_lines: int | None = None
    has_phrases: bool = False
    """Whether the cells may be text with spaces in it, so that spaces are no separator."""


class Document(NamedTuple):
    """A whole JSON value."""

    value: Any


class Arrays(NamedTuple):
    """Arrays by name. A file's only array may have the name ""."""

    named: Mapping[str, StoredArray]


Content = Table | TextRows | Records | Document | Arrays
"""A table; or, where the file does not say where its columns are, what it does hold."""
