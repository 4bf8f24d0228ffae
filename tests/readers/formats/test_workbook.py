from pathlib import Path
from unittest.mock import patch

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
