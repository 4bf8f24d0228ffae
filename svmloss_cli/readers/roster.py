"""The names of a class, for `practice --roster`."""

import csv
import io
import re
from collections import Counter
from contextlib import closing

from svmloss_cli.errors import UserError, listing
from svmloss_cli.notes import Notes
from svmloss_cli.readers.source import Source, decode

MOST_NAMES, MOST_BYTES = 5000, 5_000_000
_NAME_TITLES = ("name", "full name", "student name")
_OTHER_TITLE = r"(?i).*\b(e-?mail|id|(first|last|given|family|sur|user)[ _]?name)\b.*"


def read_roster(path: str, encoding: str | None, notes: Notes) -> list[str]:
    """The column called `name` or, if there is none, every line."""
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
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        notes.warn(f"people with the same name get the same problem: {listing(repeated)}.")
    return names


def _name_cells(text: str, source: str) -> list[str]:
    for delimiter in sorted(",;\t", key=lambda mark: mark not in text.partition("\n")[0]):
        header, *rows = [*csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)] or [[]]
        titles = [title.strip().casefold().replace("_", " ") for title in header]
        for column in (titles.index(title) for title in _NAME_TITLES if title in titles):
            if len(header) == 1:  # then the comma in `Family, Given` separates nothing
                return [delimiter.join(row) for row in rows]
            if any(row and len(row) != len(header) for row in rows):
                raise UserError(f"not every row has the {len(header)} cells of the header.", source)
            return [row[column] for row in rows if row]
        if len(header) > 1 and any(re.fullmatch(_OTHER_TITLE, title) for title in titles):
            raise UserError(f'no column is called "name". It has {listing(header)}.', source)
    return [",".join(row) for row in csv.reader(io.StringIO(text, newline=""))]
