import json

import numpy as np
import pytest
from helpers import LECTURE, LINEAR, ROOT, svmloss, tiny_blocks, value
from pytest import approx

from svmloss_cli.core.judging.conventions import CONVENTIONS

# Written by `conformance/run.py --record`, from the real libraries.
RECORDED = json.loads((ROOT / "tests/fixtures/libraries.json").read_text())


def conventions(arguments, stdin=""):
    return svmloss(f"compare {arguments} -f json", stdin).json["conventions"]


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["name"])
def test_agrees_with_the_real_libraries(case):
    found = conventions(" ".join(case["options"]), json.dumps(case["input"]))
    assert {name: found[name] for name in case["losses"]} == approx(case["losses"], rel=1e-5)


@pytest.mark.parametrize("name", [c.name for c in CONVENTIONS if c.can_be_applied])
def test_as_gives_the_row_of_compare(name):
    assert value(f"{LECTURE} --as {name}") == conventions(LECTURE)[name]


def test_one_late_score_decides_the_softmax_for_all():
    table = "a,b,label\n" + "0.25,0.75,a\n" * 50 + "0.25,1.5,a\n"
    with tiny_blocks():
        in_blocks = conventions("", table)
    assert in_blocks == approx(conventions("", table))
    assert in_blocks["torchmetrics"] == approx((50 * 1.24491866 + 1.55459972) / 51)


def test_a_row_that_lacks_an_option_is_left_out_with_a_note():
    run = svmloss(f"compare {LECTURE} --squared -f json")
    kept = ["classroom", "pytorch", "keras-squared-hinge", "torchmetrics", "cross-entropy"]
    assert list(run.json["conventions"]) == kept
    assert "--squared: sklearn, keras-hinge, keras-categorical-hinge" in run.err


def test_the_binary_rows():
    rows = ["classroom", "sklearn", "keras-hinge", "keras-squared-hinge", "torchmetrics"]
    assert list(conventions("samples/binary.csv")) == rows


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (f"{LECTURE} --as sklearn --margin 2", "--margin"),
        (f"{LECTURE} --as sklearn --formulation all-rivals", "--formulation"),
        (f"{LECTURE} --as pytorch --class-costs 1,2,3", "--class-costs"),
        (f"{LECTURE} --as keras-hinge --squared", "--squared"),
        (f"{LECTURE} --as torchmetrics", "--as"),
        ("samples/binary.csv --as pytorch", "each class"),
    ],
)
def test_as_refuses_what_the_library_lacks(arguments, word):
    assert svmloss(arguments).refused(word)


@pytest.mark.parametrize(
    ("arguments", "number", "matches"),
    [
        (LECTURE, "5.27", [["classroom"]]),
        (LECTURE, "1.7555555105", [["pytorch"]]),
        (LECTURE, "3.167", [["sklearn"], ["keras-categorical-hinge"]]),
        (LECTURE, "6.2667", [["true-class-included"]]),
        (LECTURE, "15.8", [["sum-not-mean"]]),
        (LECTURE, "2.6333", [["divided-by-rivals"]]),
        (LECTURE, "4.2667", [["no-margin"]]),
        (LECTURE, "30.553", [["squared"]]),
        (LECTURE, "4.8000", [["flipped-sign"]]),
        (LECTURE, "2.3333", []),
        (LECTURE, "18.80", [["true-class-included", "sum-not-mean"]]),
        ("-s 3.2,1.1,-1.7 -y 0", "-5.00", [["no-clamp"]]),
        ("-s '1,2; 7,3' -y 0,1", "3.50", [["classroom"], ["sklearn"], ["keras-categorical-hinge"]]),
        ("-s '1,2,0; 7,3,0; 0,5,1' -y 0,1,2", "3.3333", [["no-clamp"], ["transposed"]]),
        ("-s .6,.4,.3,.7 -y 0,1,0,1", ".7250", [["labels-0-1"]]),
        (f"{LINEAR} --reg 0.1", "0.71667", [["half-lambda"]]),
        (f"{LINEAR} --reg 0.1", "0.16667", [["no-penalty"]]),
        (LECTURE, "5.270", []),
    ],
)
def test_match(arguments, number, matches):
    run = svmloss(f"compare {arguments} --match {number} -f json")
    assert run.json["matches"] == matches
    assert run.status == (0 if matches else 1)


def test_without_a_match_the_nearest_is_shown():
    assert "nearest is true-class-included" in svmloss(f"compare {LECTURE} --match 6.260").words
    assert "Check your rounding" in svmloss(f"compare {LECTURE} --match 5.26").words


def test_a_note_never_denies_an_option_that_the_library_has():
    assert "keras" not in svmloss(f"compare {LECTURE} --reduction sum").err
    [note] = (
        n
        for n in svmloss(f"compare {LECTURE} --formulation one-vs-all").err.splitlines()
        if "torchmetrics" in n
    )
    assert "for each class" in note and "no option" not in note


@pytest.mark.parametrize(
    "case", [c for c in RECORDED if c["gradients"]], ids=lambda case: case["name"]
)
def test_gradients_agree_with_the_real_libraries(case):
    for name, gradient in case["gradients"].items():
        run = svmloss(
            ["grad", "--as", name, *case["options"], "-f", "json"], json.dumps(case["input"])
        )
        assert np.allclose(run.json["d_scores"], gradient, atol=1e-5)
