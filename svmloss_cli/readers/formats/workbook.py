"""Workbooks: .xlsx, .xls and .ods. A sheet is read as the text table that it would be saved as."""

import csv
import inspect
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from svmloss_cli.messages import UserError, listing, quote, unreadable
from svmloss_cli.readers.cells import UNCOMPUTED, is_number
from svmloss_cli.readers.formats import delimited
from svmloss_cli.readers.formats.catalog import ParseOptions
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Row
from svmloss_cli.readers.text.rows import TextRows

UNPACKED_LIMIT = 256 << 20
# The library keeps every cell up to the furthest in memory, empty or not.
CELL_LIMIT, CELLS_FOR_EACH_FILLED = 2_000_000, 10

# An error cell, and the same cell as text. The library would give it as an empty one.
_ERROR_CELLS = (
    (rb"""(<(?:\w+:)?c\s[^>]*?\bt=["'])e(["'])""", rb"\1str\2"),
    (rb'(?:office:string-value=""\s*)?calcext:value-type="error"', rb""),
)
_XLSX_FORMULA = (
    rb"<(?P<prefix>\w+:|)c(?P<cell>(?:\s[^>]*)?)(?<!/)>\s*"
    rb"<\1f(?P<formula>(?:\s[^>]*)?)(?:/>|>[^<]*</\1f>)\s*"
    rb"(?P<stored><\1v(?:\s[^>]*)?(?:/>|>(?P<value>[^<]*)</\1v>))?\s*</\1c>"
)
_ODS_FORMULA_ALONE = (
    rb"(<table:table-cell(?![^>]*value-type=)\s[^>]*table:formula=[^>]*?)"
    rb"(?:/>|></table:table-cell>)"
)
_FILLED_CELL = rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*>(?<!/>)(?!</)"""
_ODS_TAG = rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^>]*)?>"


class _Extent(NamedTuple):
    """How far a sheet's cells with a value reach, and how many there are."""

    columns: int = 0
    rows: int = 0
    filled: int = 0


class _Workbook:
    def __init__(self, data: bytes, source: str) -> None:
        self._source = source
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        size = sum(member.file_size for member in archive.infolist()) if archive else len(data)
        if size > UNPACKED_LIMIT:
            raise _too_large(source)
        is_ods = archive is not None and "content.xml" in archive.namelist()
        file = _with_faults_as_text(archive) if archive else io.BytesIO(data)
        archive = archive and zipfile.ZipFile(file)
        for extent in _ods_extents(archive) if archive and is_ods else ():  # it loads every sheet
            self._check(extent, "a sheet")
        self._xlsx = None if is_ods else archive
        self.shows_errors = archive is not None
        self.book = CalamineWorkbook.from_filelike(io.BytesIO(file.getvalue()))

    def rows_of(self, name: str) -> Sequence[Row]:
        if self._xlsx:
            self._check(_xlsx_extent(self._xlsx, name), f"the sheet {quote(name)}")
        # The newest releases warn unless they are told this. Those for Python 3.10 do not know it.
        get, unmerged = self.book.get_sheet_by_name, {"load_merged_cells": False}
        is_known = unmerged.keys() <= inspect.signature(get).parameters.keys()
        return get(name, **(unmerged if is_known else {})).to_python(skip_empty_area=False)

    def _check(self, extent: _Extent, sheet: str) -> None:
        if extent.columns * extent.rows > max(CELL_LIMIT, CELLS_FOR_EACH_FILLED * extent.filled):
            corner = _cell_name(extent.columns, extent.rows)
            raise UserError(
                f"{sheet} is nearly all empty, but reaches to the cell {corner}. Delete the "
                "cells that are far from the table, or save the table as CSV.",
                self._source,
            )


def parse(source: Source, options: ParseOptions) -> TextRows:
    """The sheet that was asked for, or else the first with data."""
    if len(data := source.read(UNPACKED_LIMIT + 1)) > UNPACKED_LIMIT:
        raise _too_large(source.name)
    try:
        workbook = _Workbook(data, source.name)
        name, rows = _sheet(workbook, source.name, options)
    except (UserError, Warning, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise UserError("the workbook has a password. Save it without one.", source.name) from None
    except BaseException as error:  # the library's panic is no `Exception`
        raise unreadable("a workbook", error, source.name) from None
    place = f"{source.name}, sheet {quote(name)}"
    if not workbook.shows_errors:
        refuse_empty_rows(rows, place)
    text, cells = io.StringIO(), [list(map(_as_shown, row)) for row in rows]
    _name_uncomputed_cells(cells)
    csv.writer(text, lineterminator="\n").writerows(cells)
    sheet = Source(place, text.getvalue().encode())
    parsed = delimited.parse(sheet, options._replace(delimiter=","))
    return parsed._replace(is_large=False, has_formulas=UNCOMPUTED in text.getvalue())


def _too_large(source: str) -> UserError:
    problem = f"a workbook is limited to {UNPACKED_LIMIT >> 20} MB unpacked. Save it as CSV."
    return UserError(problem, source)


def refuse_empty_rows(rows: Sequence[Row], place: str) -> None:
    below_a_number = dropwhile(lambda pair: not _has_number([pair[1]]), enumerate(rows, 1))
    if empty := [str(number) for number, row in below_a_number if all(c == "" for c in row)]:
        raise UserError(
            f"row {listing(empty)} looks empty, but in an .xls file so do cells such as #N/A, "
            "and formulas that were never computed. Delete such rows, or save the file as .xlsx.",
            place,
        )


def _sheet(workbook: _Workbook, source: str, options: ParseOptions) -> tuple[str, Sequence[Row]]:
    names, rows_of = workbook.book.sheet_names, workbook.rows_of
    if (wanted := options.sheet) is not None:
        known = {str(number): name for number, name in enumerate(names, 1)}
        known |= {name.casefold(): name for name in names}
        if (name := known.get(wanted.casefold())) is None:
            raise UserError(f"there is no sheet {quote(wanted)}; it has {listing(names)}.", source)
        return name, rows_of(name)
    shown = [
        sheet.name
        for sheet in workbook.book.sheets_metadata
        if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    ]
    for name in shown:
        rows = rows_of(name)
        if (options.wants_text and rows) or _has_number(rows):
            if others := [quote(other) for other in shown if other != name]:
                advice = f"--sheet chooses another: {listing(others)}."
                options.notes.note(f"{source}: read the sheet {quote(name)}. {advice}")
            return name, rows
    raise UserError("no sheet has data in it.", source)


def _has_number(rows: Sequence[Row]) -> bool:
    cells = (str(cell) for row in rows for cell in row)
    return any(is_number(cell) or cell.startswith(("[", UNCOMPUTED)) for cell in cells)


def _as_shown(cell: object) -> str:
    """A cell as text on one line, so that rows keep their numbers. 3.0 is written as 3."""
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15
    return f"{cell:.0f}" if is_whole else " ".join(str(cell).splitlines())


def _with_faults_as_text(archive: zipfile.ZipFile) -> io.BytesIO:
    """A copy of the workbook, in which `#N/A` and a formula that was never computed are text."""
    copy, names, is_stale = io.BytesIO(), archive.namelist(), _is_stale(archive)
    with zipfile.ZipFile(copy, "w") as written:
        for name in names:
            content = archive.read(name)
            if "worksheets/" in name or name == "content.xml":
                content = _with_uncomputed_marked(content, is_stale)
                for pattern, as_text in _ERROR_CELLS:
                    content = re.sub(pattern, as_text, content)
            written.writestr(name, content)
    return copy


def _is_stale(archive: zipfile.ZipFile) -> bool:
    """Whether the values that are stored with the formulas may be only placeholders."""
    names = archive.namelist()
    settings = archive.read("xl/workbook.xml") if "xl/workbook.xml" in names else b""
    is_due = re.search(rb"""fullCalcOnLoad=["'](1|true)|calcCompleted=["'](0|false)""", settings)
    # In manual mode nothing asks for a calculation. Excel leaves a calcChain once it has made one.
    is_manual = re.search(rb"""calcOnSave=["'](0|false)""", settings)
    return bool(is_due or (is_manual and "xl/calcChain.xml" not in names))


def _with_uncomputed_marked(content: bytes, is_stale: bool) -> bytes:
    mark = UNCOMPUTED.encode()

    def marked(found: re.Match[bytes]) -> bytes:
        is_text = found["stored"] and re.search(rb"""\st=["']str""", found["cell"])  # may be empty
        if not is_stale and (found["value"] or is_text):
            return found[0]
        is_array = b"array" in found["formula"]
        corner = is_array and re.search(rb"""\sref=["']\w+:(\w+)""", found["formula"])
        return b'<%(prefix)bc%(cell)b t="str"><%(prefix)bv>%(text)b</%(prefix)bv></%(prefix)bc>' % {
            b"prefix": found["prefix"],
            b"cell": re.sub(rb"""\st=["']\w*["']""", b"", found["cell"]),
            b"text": mark + (corner[1] if corner else b""),
        }

    if b"table:formula=" in content:
        text = rb'\1 office:value-type="string"><text:p>%b</text:p></table:table-cell>' % mark
        return re.sub(_ODS_FORMULA_ALONE, text, content)
    return (
        re.sub(_XLSX_FORMULA, marked, content) if re.search(rb"[<:]f[\s>/]", content) else content
    )


def _name_uncomputed_cells(rows: list[list[str]]) -> None:
    """Adds its name to each mark. That of an array formula ends in the last cell that it fills."""
    marks = [
        (top, left, cell.removeprefix(UNCOMPUTED))
        for top, row in enumerate(rows)
        for left, cell in enumerate(row)
        if cell.startswith(UNCOMPUTED)
    ]
    for top, left, corner in marks:
        last = re.fullmatch(r"([A-Z]+)(\d+)", corner)
        right, bottom = (_column_number(last[1]), int(last[2])) if last else (left + 1, top + 1)
        for number, row in enumerate(rows[top:bottom], top + 1):
            for column in range(left, min(right, len(row))):
                row[column] = f"{UNCOMPUTED}{_cell_name(column + 1, number)}!"


def _cell_name(column: int, row: int) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"


def _column_number(letters: str) -> int:
    return sum(26**place * (ord(letter) - ord("@")) for place, letter in enumerate(letters[::-1]))


def _xlsx_extent(archive: zipfile.ZipFile, sheet: str) -> _Extent:
    last_column, last_row, filled = b"", 0, 0
    for cell in re.finditer(_FILLED_CELL, archive.read(_path_of(archive, sheet))):
        letters = cell[1].rjust(3, b"@")  # which stands before A
        last_column, last_row = max(last_column, letters), max(last_row, int(cell[2]))
        filled += 1
    return _Extent(_column_number(last_column.decode()), last_row, filled)


def _path_of(archive: zipfile.ZipFile, sheet: str) -> str:
    def element(path: str, tag: str, key: str, value: str) -> dict[str, str]:
        found = ElementTree.fromstring(archive.read(path)).iterfind(f".//{{*}}{tag}")
        return {item.get(key): item.attrib for item in found}[value]

    about = element("xl/workbook.xml", "sheet", "name", sheet)
    link = next(value for key, value in about.items() if key.endswith("}id"))
    target = element("xl/_rels/workbook.xml.rels", "Relationship", "Id", link)["Target"]
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def _ods_extents(archive: zipfile.ZipFile) -> Iterator[_Extent]:
    """The extent of each sheet. One tag may stand for many rows or cells that are alike."""
    extent, row, column = _Extent(), 0, 0
    for tag, attributes in (
        m.groups(b"") for m in re.finditer(_ODS_TAG, archive.read("content.xml"))
    ):
        repeated = re.search(rb'-repeated="(\d+)"', attributes)
        times = int(repeated[1]) if repeated else 1
        if tag == b"table":
            yield extent
            extent, row = _Extent(), 0
        elif tag == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value-type" in attributes:
                extent = _Extent(max(extent.columns, column), row, extent.filled + 1)
    yield extent
