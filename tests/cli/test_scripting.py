"""`--fail-above`, the note of `--by-file`, and `--no-escape`."""

import csv
import io
import json

import pytest
from helpers import LECTURE, LINEAR, svmloss, tiny_blocks, write


@pytest.mark.parametrize(
    "options",
    [*(f"-f {f}" for f in ("table", "value", "csv", "jsonl", "markdown")), "--by label -f csv"],
)
def test_a_limit_keeps_the_usual_output(options):
    usual = svmloss(f"{LECTURE} {options}").out
    for limit, status, verdict in ((6, 0, "is not above"), (5, 1, "is above")):
        run = svmloss(f"{LECTURE} {options} --fail-above {limit} -q")
        assert run.status == status and run.out.startswith(usual)
        assert f"The loss, 5.2667, {verdict} the limit of {limit}." in run.out + run.err


def test_every_check_must_pass():
    for checks, ok in (
        ("6", True),
        ("5", False),
        ("6 --expect 1", False),
        ("5 --expect 5.27", False),
    ):
        run = svmloss(f"{LECTURE} -f json --fail-above {checks}")
        assert (run.json["ok"], run.status) == (ok, int(not ok))


def test_a_loss_at_the_limit_passes():
    assert svmloss("-s 0,0.1,0.2 -y 0 --margin 0 --fail-above 0.3").status == 0
    assert svmloss(f"{LECTURE} --fail-above {15.8 / 3}").status == 0
    assert "5.266666667, is not above" in svmloss(f"{LECTURE} --fail-above 5.26667").out


def test_the_limit_covers_the_penalty():
    found = svmloss(f"{LINEAR} --reg 1 -f json").json
    assert svmloss(f"{LINEAR} --reg 1 --fail-above {found['data_loss']}").status == 1


def test_a_limit_is_a_number():
    assert svmloss(f"{LECTURE} --fail-above nan").refused("--fail-above")


@pytest.mark.parametrize(
    ("ids", "note"), [("xyz", ""), ("zxy", ""), ("xy", "numbers of examples"), ("xyw", "ids")]
)
def test_by_file_says_if_the_examples_differ(ids, note):
    for name, own in (("a.csv", "xyz"), ("b.csv", ids)):
        write(name, "id,cat,car,label\n" + "".join(f"{id_},2.5,1,cat\n" for id_ in own))
    with tiny_blocks():
        err = svmloss("a.csv b.csv --by-file").err
    assert (f"different {note}," in err and "svmloss diff" in err) if note else err == ""


def with_name(name):
    document = {"classes": [name, "b"], "scores": [[1, 2.5]], "labels": [0], "ids": [name]}
    return write("in.json", json.dumps(document))


@pytest.mark.parametrize("name", ["-Ab1x.png", "=1+1", 'a,"b"\nc', "a\tb\rc", "猫\u202e猫"])
@pytest.mark.parametrize(
    "command",
    [
        "{0} --show scores",
        "{0} --by label",
        "predict {0}",
        "diff {0} {0}",
        "diff {0} {0} --by label",
    ],
)
def test_text_as_it_was_read(command, name):
    with tiny_blocks():
        out = svmloss(command.format(with_name(name)) + " -f csv --no-escape").out
    header, row = csv.reader(io.StringIO(out, newline=""))
    assert row[0] == name and (name in header) == ("scores" in command)


def test_a_student_as_written():
    write("class.csv", "name\n-Al\n")
    command = "practice linear --seed a --roster class.csv -f csv"
    assert "\n'-Al," in svmloss(command).out and "\n-Al," in svmloss(f"{command} --no-escape").out


def test_what_cannot_be_written_is_still_spelled_out():
    command = f"{with_name('-a' + chr(27) + chr(0) + chr(0xD800))} -f csv --no-escape"
    assert "\n-a\x1b\\x00\\ud800," in svmloss(command).out
    assert "\n-a\\x1b\\x00\\ud800," in svmloss(command, terminal=["out"]).out


def test_no_escape_goes_with_csv():
    for command in ("grad", "sweep"):
        assert svmloss(f"{command} {LECTURE} -f csv --no-escape").refused("--no-escape")
    assert svmloss(f"{LECTURE} --no-escape").refused("-f csv")
