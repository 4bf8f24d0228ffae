import zipfile
from pathlib import Path
from unittest.mock import patch

import pytest
from helpers import LECTURE, svmloss, value, without_extras, write
from openpyxl import Workbook

from svmloss_cli.readers.formats import workbook


def saved(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("in.xlsx")
    return "in.xlsx"


TABLE = [
    ["Week 3"],
    [],
    [None, "id", "a", "b", "label"],
    [None, 7, 1.5, 2, 0],
    [],
    [None, 8, "0.5", 2, 1],
]


def test_the_first_sheet_with_data_is_read_like_a_text_table():
    run = svmloss(f"{saved(About=[['Read me']], First=TABLE, Second=TABLE[:4])} -f json")
    assert (run.losses, run.json["examples"][0]["id"]) == ([1.5, 0], "7")
    assert '"Second"' in run.err
    assert value("in.xlsx --sheet second") == value("in.xlsx --sheet 3") == 1.5
    assert value("", Path("in.xlsx").read_bytes()) == 0.75


def test_a_bad_cell_has_its_sheet_and_row():
    assert svmloss(saved(Scores=[*TABLE, [None, 9, "1.o", 2, 0]])).refused(
        '"Scores", line 7', "1.o"
    )


def test_refusals():
    assert svmloss(f"{saved(Only=TABLE)} --sheet Other").refused("Only")
    assert svmloss(f"{LECTURE} --sheet 1").refused("--sheet")
    assert svmloss(write("cut.xlsx", Path("in.xlsx").read_bytes()[:900])).refused("damaged")
    with without_extras():
        assert svmloss("in.xlsx").refused(".[excel]")
    with patch.object(workbook, "UNPACKED_LIMIT", 10_000):
        assert svmloss("in.xlsx").refused("unpacked")
    assert svmloss(saved(Far=[*TABLE, *[[]] * 9000, {"XFD": 1}])).refused("XFD9007")


def rewritten(name, old, new):
    with zipfile.ZipFile(name) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    with zipfile.ZipFile(name, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content.replace(old, new))
    return name


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!"])
def test_a_row_of_error_cells_is_not_an_empty_row(error):
    name = saved(Scores=[*TABLE, [None, *[error] * 4], TABLE[3]])
    assert b't="e"' in zipfile.ZipFile(name).read("xl/worksheets/sheet1.xml")
    assert svmloss(name).refused("line 7", error)


def test_a_far_cell_is_found_whatever_the_sheet_says_of_its_size():
    far = b'<row r="1000000"><c r="CU1000000"><v>1</v></c></row></sheetData>'
    run = svmloss(rewritten(saved(Only=TABLE), b"</sheetData>", far))
    assert run.refused("CU1000000") and "damaged" not in run.err


def test_a_far_cell_does_no_harm_if_it_is_empty_or_on_another_sheet():
    assert value(saved(First=TABLE, Far=[*[[]] * 9000, {"XFD": 1}])) == 0.75
    far = b'<row r="1000000"><c r="CU1000000" s="0"/></row></sheetData>'
    assert value(rewritten(saved(Only=TABLE), b"</sheetData>", far)) == 0.75


def ods(*rows):
    names = "office", "table", "text"
    spaces = "".join(f' xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in names)
    with zipfile.ZipFile("in.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content{spaces}><office:body><office:spreadsheet><table:table "
            f'table:name="S">{"".join(rows)}</table:table></office:spreadsheet></office:body>'
            "</office:document-content>",
        )
    return "in.ods"


def ods_row(*cells, about='office:value-type="string"'):
    tags = (f"<table:table-cell {about}><text:p>{c}</text:p></table:table-cell>" for c in cells)
    return f"<table:table-row>{''.join(tags)}</table:table-row>"


def test_the_same_in_libreoffice_files():
    table = ods_row("a", "b", "label"), ods_row(1.5, 2, "a")
    error = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
    empty = (
        '<table:table-row table:number-rows-repeated="999997"><table:table-cell/></table:table-row>'
    )
    assert value(ods(*table, empty)) == 1.5
    assert svmloss(ods(*table, ods_row(*["#N/A"] * 3, about=error))).refused("line 3", "#N/A")
    assert svmloss(ods(*table, empty, ods_row(1))).refused("C1000000")


def test_a_formula_in_manual_mode_is_uncomputed_unless_excel_has_computed_it():
    name = saved(Only=[["a", "b", "label"], [1.5, "=1+1", "a"]])
    rewritten(name, b'fullCalcOnLoad="1"', b'calcMode="manual" calcOnSave="0"')
    for empty in (b"<v></v>", b"<v/>", b"<v />"):
        rewritten(name, empty, b"<v>2</v>")
    assert svmloss(name).refused("B2", "never computed")
    with zipfile.ZipFile(name, "a") as archive:
        archive.writestr("xl/calcChain.xml", "<calcChain/>")
    assert value(name) == 1.5


def test_a_warning_of_the_library_is_no_damage():
    with (
        patch.object(workbook._Workbook, "rows_of", side_effect=DeprecationWarning("soon")),
        pytest.raises(DeprecationWarning),
    ):
        svmloss(saved(Only=TABLE))
