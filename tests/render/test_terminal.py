import re
from unittest.mock import patch

import pytest
from helpers import LECTURE, LINEAR, svmloss
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from svmloss_cli.render import terminal

NUMBERS = re.compile(r"-?\d+\.\d+")
WIDE = "-s -123456.7891,0,1.25,2,3,4,5,6 -y 0"
ODD_NAMES = f"""text,[red]a,猫猫,:smile:,label
{"some more words " * 4},1.25,-1234.5,2.5,猫猫
{"猫猫 " * 9}{"x" * 70},10.5,12.125,0.75,[red]a
"""


@pytest.mark.parametrize("command", [f"explain {WIDE}", f"compare {WIDE}", f"grad {LINEAR}"])
@pytest.mark.parametrize("width", [5, 20, 30, 45, 60])
def test_no_number_is_cut_at_any_width(command, width, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    whole = set(NUMBERS.findall(svmloss(command).out))
    monkeypatch.setenv("COLUMNS", str(width))
    assert set(NUMBERS.findall(svmloss(command).out)) == whole


@pytest.mark.parametrize("command", ["loss", "explain", "compare", "check", "grad", "sweep"])
@pytest.mark.parametrize("width", [60, 80, 120])
def test_lines_fit_and_end_without_spaces(command, width, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    lines = svmloss(f"{command} {LINEAR} --reg 0.1").out.splitlines()
    assert lines
    assert [line for line in lines if len(line) > width or line != line.rstrip()] == []


def test_scores_give_way_to_the_loss(monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    assert "-123456.7891" in svmloss(WIDE).out
    monkeypatch.setenv("COLUMNS", "40")
    assert "-123456.7891" not in svmloss(WIDE).out
    assert "864225.7737" in svmloss(WIDE).out


def test_columns_close_up_before_the_table_is_split(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    out = svmloss("explain -s -5.0679,7.7171 -y 0 --classes bird,automobile").out
    assert re.search(r"bird +-5.0679 +◀ true class", out)


def test_text_in_a_later_part_wraps_only_if_it_must(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    assert "\n  cat     ◀ true class\n" in svmloss(f"explain {LECTURE}").out


@pytest.mark.parametrize("command", ["--show text", "explain", "compare", "grad"])
@pytest.mark.parametrize("width", [30, 60, 120])
def test_the_quick_rows_of_a_long_document_look_like_those_of_rich(command, width, monkeypatch):
    def styled_letters():
        out = svmloss(command, ODD_NAMES, terminal=["out"]).out
        text, console = Text.from_ansi(out), Console()
        letters = ((n, letter) for n, letter in enumerate(text.plain) if not letter.isspace())
        return [(n, letter, text.get_style_at_offset(console, n)) for n, letter in letters]

    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setenv("TERM", "xterm")
    by_rich = styled_letters()
    with patch.object(terminal, "MOST_DRAWN_CELLS", 0):
        assert styled_letters() == by_rich
    assert any(style for _, _, style in by_rich)


def test_numbers_line_up_at_the_point_beside_wide_letters_and_markup():
    head, _, *rows = svmloss("", ODD_NAMES).out.splitlines()[:4]
    assert "[red]a" in head and ":smile:" in head
    points = [[cell_len(row[: dot.start()]) for dot in re.finditer(r"\.", row)] for row in rows]
    assert points[0] == points[1] and len(points[0]) == 4


def test_a_word_longer_than_the_line_is_not_cut(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    out = svmloss("-s 1,2 -y 0 --margin 123456.7890123").out
    assert "123456.7890123," in out.split()


def test_colour_only_on_a_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[" in svmloss(LECTURE, terminal=["out"]).out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b" not in svmloss(LECTURE).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in svmloss(LECTURE, terminal=["out"]).out


def test_on_a_wide_terminal_the_arithmetic_stands_beside_the_table(monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setenv("NO_COLOR", "1")
    out = svmloss(f"explain {LECTURE}", terminal=["out"]).out
    assert re.search(r"class +score.*L_3 = max", out)
    assert len(out.splitlines()) == 27


def test_a_long_word_stays_whole():
    name = "validation/n01440764/ILSVRC2012_val_00000293_crop.JPEG"
    assert name in svmloss("", f"id,a,b,label\n{name},1,2,a\n").out
