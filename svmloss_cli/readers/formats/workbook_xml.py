"""What the library that reads workbooks gets wrong, put right in their XML beforehand."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

# An error cell, and the same cell as text. The library would give it as an empty one.
_ERROR_CELLS = (
    (rb"""(<(?:\w+:)?c\s[^>]*?\bt=["'])e(["'])""", rb"\1str\2"),
    (rb'(?:office:string-value=""\s*)?calcext:value-type="error"', rb""),
)
_FILLED_CELL = rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*>(?<!/>)(?!</)"""
_ODS_TAG = rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^>]*)?>"


class Extent(NamedTuple):
    """How far a sheet's cells with a value reach, and how many there are."""

    columns: int = 0
    rows: int = 0
    filled: int = 0

    @property
    def corner(self) -> str:
        letters, rest = "", self.columns
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.rows}"


def with_errors_as_text(archive: zipfile.ZipFile) -> io.BytesIO:
    """A copy of the workbook, in which `#N/A` is a cell of text."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as written:
        for name in archive.namelist():
            content = archive.read(name)
            if "worksheets/" in name or name == "content.xml":
                for pattern, as_text in _ERROR_CELLS:
                    content = re.sub(pattern, as_text, content)
            written.writestr(name, content)
    copy.seek(0)
    return copy


def xlsx_extent(archive: zipfile.ZipFile, sheet: str) -> Extent:
    """That of the sheet with this name."""
    last_column, last_row, filled = b"", 0, 0
    for cell in re.finditer(_FILLED_CELL, archive.read(_path_of(archive, sheet))):
        letters = cell[1].rjust(3, b"@")  # which stands before A
        last_column, last_row, filled = (
            max(last_column, letters),
            max(last_row, int(cell[2])),
            filled + 1,
        )
    columns = sum(26**place * (letter - ord("@")) for place, letter in enumerate(last_column[::-1]))
    return Extent(columns, last_row, filled)


def _path_of(archive: zipfile.ZipFile, sheet: str) -> str:
    def element(path: str, tag: str, key: str, value: str) -> dict[str, str]:
        found = ElementTree.fromstring(archive.read(path)).iterfind(f".//{{*}}{tag}")
        return {item.get(key): item.attrib for item in found}[value]

    about = element("xl/workbook.xml", "sheet", "name", sheet)
    link = next(value for key, value in about.items() if key.endswith("}id"))
    target = element("xl/_rels/workbook.xml.rels", "Relationship", "Id", link)["Target"]
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def ods_extents(archive: zipfile.ZipFile) -> Iterator[Extent]:
    """Those of all sheets. One tag may stand for many rows or cells that are alike."""
    extent, row, column = Extent(), 0, 0
    for tag, attributes in (
        m.groups(b"") for m in re.finditer(_ODS_TAG, archive.read("content.xml"))
    ):
        repeated = re.search(rb'-repeated="(\d+)"', attributes)
        times = int(repeated[1]) if repeated else 1
        if tag == b"table":
            yield extent
            extent, row = Extent(), 0
        elif tag == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value-type" in attributes:
                extent = Extent(max(extent.columns, column), row, extent.filled + 1)
    yield extent
