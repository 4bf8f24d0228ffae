"""The names of a class, for `practice --roster`."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing

from svmloss_cli.errors import UserError, counted, listing, quote
from svmloss_cli.notes import Notes
from svmloss_cli.readers.source import Source, decode

MOST_NAMES, MOST_BYTES = 5000, 5_000_000
MOST_TITLE_LINES = 5
_NO_NAME = r"(?i)[@\d]|\b(e-?mail|id)\b"


def read_roster(path: str, encoding: str | None, notes: Notes) -> list[str]:
    """The column called `name`, or first and last names joined. Without a header, every line."""
    with closing(Source(path)) as source:
        source.as_utf8(encoding)
        data = source.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise UserError(f"a roster can have at most {MOST_BYTES:,} bytes.", source.name)
    if data.startswith(b"PK\x03\x04"):
        raise UserError("this is a workbook. Save it as CSV.", source.name)
    try:
        cells = _name_cells(decode(data, source.name).strip("\r\n"), source.name)
    except csv.Error as error:
        raise UserError(f"this is not valid CSV: {error}.", source.name) from None
    names = [name for cell in cells if (name := " ".join(cell.split()))]
    if not 0 < len(names) <= MOST_NAMES:
        problem = f"a roster needs 1 to {MOST_NAMES:,} names, but this has {len(names):,}."
        raise UserError(problem, source.name)
    notes.note(
        f"{source.name}: read {counted(len(names), 'name')}: {listing(list(map(quote, names)))}."
    )
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        notes.warn(f"people with the same name get the same problem: {listing(repeated)}.")
    return names


def _name_cells(text: str, source: str) -> list[str]:
    """A title may stand above the header."""
    delimiter = max(",;\t", key=text.count)
    every = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    rows = [row for row in every if "".join(row).strip()]
    for place, header in enumerate(rows[:MOST_TITLE_LINES]):
        if columns := _name_columns(header):
            below = rows[place + 1 :]
            if len(header) == 1:  # then the comma in `Family, Given` separates nothing
                return [delimiter.join(row) for row in below]
            if any(len(row) != len(header) for row in below):
                raise UserError(f"not every row has the {len(header)} cells of the header.", source)
            return [" ".join(row[column] for column in columns) for row in below]
    for row in rows:
        is_a_name = len(row) == 1 or (len(row) == 2 and delimiter == ",")
        if not is_a_name or (len(row) > 1 and re.search(_NO_NAME, delimiter.join(row))):
            problem = f'there are several columns ({listing(row)}), but none is called "name".'
            raise UserError(f"{problem} Give the column of names that title.", source)
    return [",".join(row) for row in rows]


def _name_columns(header: Sequence[str]) -> list[int]:
    """The whole name, or the given name and the family name."""
    titles = [re.sub(r"[\s_]", "", title.casefold()) for title in header]

    def column(*names: str) -> list[int]:
        return [titles.index(name) for name in names if name in titles][:1]

    given, family = column("firstname", "givenname"), column("lastname", "familyname", "surname")
    if whole := column("fullname", "studentname"):
        return whole
    if given and family:
        return given + family
    name = column("name")  # beside only one of those, it is the other
    return given + name + family if name else []
