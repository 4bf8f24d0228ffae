import re

import pytest
from helpers import LECTURE, LINEAR, svmloss

NUMBERS = re.compile(r"-?\d+\.\d+")
WIDE = "-s -123456.7891,0,1.25,2,3,4,5,6 -y 0"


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


def test_a_long_table_looks_like_a_short_one():
    def table(count):
        return svmloss("--all", "id,a,b,label\n" + "x,1.25,2,a\ny,10,2.5,a\n" * count).out

    assert table(200).splitlines()[:6] == table(2).splitlines()[:6]


def test_colour_only_on_a_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[" in svmloss(LECTURE, terminal=["out"]).out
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
