import csv
import io
import json

import pytest
from helpers import LECTURE, LINEAR, svmloss, tiny_blocks, write

from svmloss_cli.lessons.topics import TOPICS
from svmloss_cli.practice.kinds import KINDS

HOSTILE = "\x1b[2J\x9b1m\u202e[red]x[/b]\ud800"


def with_name(name):
    document = {"classes": [name, "b"], "scores": [[1, 2.5]], "labels": [0], "ids": [name]}
    return write("in.json", json.dumps(document))


@pytest.mark.parametrize(
    "command",
    [
        *(f"loss -f {form}" for form in ("table", "csv", "json", "jsonl", "markdown", "latex")),
        *(f"explain -f {form}" for form in ("table", "json", "markdown", "latex")),
        "loss --by-class",
        "loss --class-costs 1,2,3",
        "diff in.json --by label",
        "diff in.json -f csv",
        "grad",
        "sweep --cell 1,0",
        "train --watch",
    ],
)
def test_no_control_character_gets_out(command):
    run = svmloss(f"{command} {with_name(HOSTILE)}")
    assert "red" in run.out + run.err
    assert not set("\x1b\x9b\u202e") & set(run.out + run.err)


def test_markup_is_shown_as_it_is():
    assert "[red]a[/b] :smile:" in svmloss(["explain", with_name("[red]a[/b] :smile:")]).out


def test_json_gives_the_text_back():
    assert svmloss([with_name(HOSTILE), "-f", "json"]).json["examples"][0]["id"] == HOSTILE


def test_markdown():
    out = svmloss([with_name("a|b <i>*c*</i> [d](e) $f$"), "-f", "markdown"]).out
    assert r"| a\|b \<i\>\*c\*\</i\> \[d\](e) \$f\$ |" in out


def test_latex():
    out = svmloss([with_name(r"[R&D] 5%_\input{x}"), "-f", "latex"]).out
    assert r"{[}R\&D{]} 5\%\_\textbackslash{}input\{x\} &" in out


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("+cmd", "'+cmd"),
        ("-1", "-1"),
        ("Kröte 猫", "Kröte 猫"),
        ("猫\u202e猫", "猫\\u202e猫"),
        ('a,"b"\nc', 'a,"b"\nc'),
    ],
)
@pytest.mark.parametrize("block", [30, 1 << 20])
def test_a_spreadsheet_runs_no_formula(name, cell, block):
    table = io.StringIO()
    csv.writer(table).writerows([["id", "a", "b", "label"], *[[name, 1.5, 2, "a"]] * 9])
    with tiny_blocks(block):
        out = svmloss("-f csv", table.getvalue()).out
    assert [row["id"] for row in csv.DictReader(io.StringIO(out))] == [cell] * 9


def test_markdown_makes_no_superscript_link_or_emoji():
    out = svmloss([with_name("a^b^ me@example.org :cat: a--b"), "-f", "markdown"]).out
    assert r"a\^b\^ me<!-- -->\@example.org \:cat: a-\-b" in out


def test_latex_names_the_engine_that_a_script_needs():
    assert "XeLaTeX" in svmloss([with_name("кошка"), "-f", "latex"]).out
    assert "XeLaTeX" not in svmloss(["explain", with_name("Kröte"), "-f", "latex"]).out


@pytest.mark.parametrize("name", ["a$$b", r"a}\href{x}", "a_b_", "a<b>", "a*b*"])
def test_a_name_that_is_special_in_math_stays_out_of_it(name):
    arguments = ["explain", "--features", "1", "--weights", "1;2", "-y", "b", "-f", "markdown"]
    out = svmloss([*arguments, "--classes", f"{name},b"]).out
    assert f"```text\ns_{name} = 1 × 1" in out
    assert (
        r"s_{\text{Kröte 2}} &= 1 \times 1" in svmloss([*arguments, "--classes", "Kröte 2,b"]).out
    )


@pytest.mark.parametrize(
    "command",
    [
        *(f"demo {topic}" for topic in TOPICS),
        *(f"practice {kind} --solution" for kind in KINDS),
        f"grad {LINEAR} --reg 0.1 --numeric --step 1 --against '0,0; 0,0; 0,0'",
        f"compare {LECTURE} --match 15.8",
        f"sweep {LECTURE}",
        f"{LECTURE} --histogram --by label --by-class",
        "check --num-classes 10 --observed 10",
        "train -s '1; 2' -y a,b --binary",
    ],
)
def test_our_own_signs_need_no_other_latex_engine(command):
    assert svmloss(f"{command} -f latex").out.isascii()
