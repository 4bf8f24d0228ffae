from pathlib import Path

import pytest
from helpers import LECTURE, LINEAR, svmloss, value, without_extras
from pytest import approx


def points(arguments):
    found = svmloss(f"sweep {arguments} -f json").json["points"]
    return {point["x"]: point["loss"] for point in found}


def test_each_point_is_the_loss_with_that_value():
    for option, data in (("margin", f"{LECTURE} --squared"), ("reg", f"{LINEAR} --penalty l1")):
        found = points(f"{data} --over {option} --from 0 --to 0.3 --points 4")
        assert found == {x: value(f"{data} --{option} {x}") for x in (0, 0.1, 0.2, 0.3)}


def test_scale_multiplies_w_and_b():
    model = "--features 1 -y 0 --reg 0.1 --weights '{}; {}' --bias 0,{}"
    found = points(model.format(1, 2, 3) + " --over scale --from 2 --to -1 --points 2")
    assert found == {2: value(model.format(2, 4, 6)), -1: value(model.format(-1, -2, -3))}


def test_one_score_moves():
    found = points(f"{LECTURE} --over score --cell 2,car --from 2 --to 5 --points 4")
    assert list(found.values()) == approx([5.7, 15.8 / 3, 15.8 / 3, 15.8 / 3])


def test_the_default_range_holds_the_kinks_and_the_current_value():
    xs = points(f"{LECTURE} --cell 3,frog")
    assert min(xs) < -3.1 and max(xs) > 3.5


def test_one_end_past_the_default_range():
    assert min(points(f"{LECTURE} --over scale --from 10")) == 10


@pytest.mark.parametrize(
    "arguments", [LECTURE, "-s 9,0 -y 0 --cell 1,1 --to 5", "samples/binary.csv --cell 2"]
)
def test_the_picture_has_axes_and_a_marker(arguments):
    picture = svmloss(f"sweep {arguments}").out.partition("\n\n")[0]
    assert picture.count("●") == 1
    assert picture.splitlines()[0].endswith("loss")
    assert any(word in picture.splitlines()[-1] for word in ("margin", "score"))


@pytest.mark.parametrize(("name", "mark"), [("a.png", b"\x89PNG"), ("a.svg", b"<svg")])
def test_figures(name, mark):
    assert svmloss(f"sweep {LECTURE} --plot {name}").status == 0
    assert mark in Path(name).read_bytes()[:400]


@pytest.mark.parametrize("command", ["sweep", "train"])
def test_a_missing_extra_shows_before_the_input_is_read(command):
    with without_extras():
        assert svmloss(f"{command} missing.csv --plot a.png").refused(".[plot]")


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("--over score", "--cell"),
        ("--over margin --cell 1,cat", "--cell"),
        ("--cell 9,cat", '"9"'),
        ("--cell 1,cta", '"cat"'),
        ("--over reg", "--weights"),
        ("--over reg --weights 1,2 --from -1", "negative"),
        ("--from 1 --to 1", "same"),
        ("--plot a.bmp", ".png"),
    ],
)
def test_refusals(arguments, word):
    assert svmloss(f"sweep {LECTURE} {arguments}").refused(word)


def test_the_lowest_loss_may_lie_between_the_points():
    arguments = f"sweep {LECTURE} --cell 2,car --from 2 --to 4 --points 2"
    assert svmloss(f"{arguments} -f json").json["minimum"] == {
        "from": 3,
        "to": 4,
        "loss": 5.266666667,
    }
    assert "from 3 to 4" in svmloss(arguments).out


def test_a_huge_range_is_drawn_in_handy_units():
    out = svmloss(f"sweep {LECTURE} --to 1e200 --plot a.svg").out
    assert "margin Δ / 1e+200" in out and max(map(len, out.splitlines())) <= 80
