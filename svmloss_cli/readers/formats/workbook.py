"""Workbooks: .xlsx, .xls and .ods. A sheet is read as the text table that it would be saved as."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Sequence

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from svmloss_cli.errors import UserError, listing, quote
from svmloss_cli.readers.cells import is_number
from svmloss_cli.readers.contents import ParseOptions
from svmloss_cli.readers.formats import delimited
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Row
from svmloss_cli.readers.text.rows import TextRows

UNPACKED_LIMIT = 256 << 20
CELL_LIMIT = 100_000_000  # the empty cells count too, since the library keeps each in memory
_EXTENT = rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"'


def parse(source: Source, options: ParseOptions) -> TextRows:
    """The sheet that was asked for, or else the first with data."""
    data = source.read(UNPACKED_LIMIT + 1)
    try:
        _check_size(data, source.name)
        name, rows = _sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), source.name, options)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        problem = f"the workbook is damaged, or has a password ({error}). Save it again, or as CSV."
        raise UserError(problem, source.name) from None
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_shown, row) for row in rows)
    sheet = Source(f"{source.name}, sheet {quote(name)}", text.getvalue().encode())
    return delimited.parse(sheet, options._replace(delimiter=","))._replace(is_large=False)


def _check_size(data: bytes, source: str) -> None:
    size = len(data)
    if data.startswith(b"PK") and size <= UNPACKED_LIMIT:
        archive = zipfile.ZipFile(io.BytesIO(data))
        size = sum(member.file_size for member in archive.infolist())
        for member in (name for name in archive.namelist() if "/worksheets/" in name):
            if extent := re.search(_EXTENT, archive.open(member).read(4096)):
                width = sum(
                    26**place * (letter - 64) for place, letter in enumerate(extent[1][::-1])
                )
                if width * int(extent[2]) > CELL_LIMIT:
                    corner = (extent[1] + extent[2]).decode()
                    problem = (
                        f"a sheet is too large: it extends to the cell {corner}. Save it as CSV."
                    )
                    raise UserError(problem, source)
    if size > UNPACKED_LIMIT:
        problem = f"a workbook is limited to {UNPACKED_LIMIT >> 20} MB unpacked. Save it as CSV."
        raise UserError(problem, source)


def _sheet(
    workbook: CalamineWorkbook, source: str, options: ParseOptions
) -> tuple[str, Sequence[Row]]:
    def rows_of(name: str) -> Sequence[Row]:
        return workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)

    names = workbook.sheet_names
    if (wanted := options.sheet) is not None:
        known = {str(number): name for number, name in enumerate(names, 1)}
        known |= {name.casefold(): name for name in names}
        if (name := known.get(wanted.casefold())) is None:
            raise UserError(f"there is no sheet {quote(wanted)}; it has {listing(names)}.", source)
        return name, rows_of(name)
    shown = [
        sheet.name
        for sheet in workbook.sheets_metadata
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
    return any(is_number(str(cell)) or str(cell).startswith("[") for row in rows for cell in row)


def _as_shown(cell: object) -> str:
    """A workbook holds every number as a float. A row stays on one line, to keep its number."""
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15
    return f"{cell:.0f}" if is_whole else " ".join(str(cell).splitlines())
