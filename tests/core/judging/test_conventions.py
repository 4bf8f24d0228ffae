import math

import pytest
from helpers import svmloss
from pytest import approx


def row(name, scores):
    return svmloss(f"compare -s {scores} -y 0 -f json").json["conventions"][name]


@pytest.mark.parametrize(
    ("scores", "loss"),
    [
        ("0,1", 2),
        ("0.5,1.5", 1 + math.tanh(0.5)),
        ("-0.5,0.5", 1 + math.tanh(0.5)),
        ("1000,2000", 2),
    ],
)
def test_torchmetrics_takes_a_softmax_only_outside_zero_to_one(scores, loss):
    """The softmax of two scores that are d apart gives two that are tanh(d / 2) apart."""
    assert row("torchmetrics", scores) == approx(loss)


@pytest.mark.parametrize(("scores", "loss"), [("1000,2000", 1000), ("50,0", math.exp(-50))])
def test_cross_entropy_keeps_its_digits_at_the_extremes(scores, loss):
    assert row("cross-entropy", scores) == approx(loss, rel=1e-9, abs=0)


def test_with_one_score_the_formulation_rules_no_library_out():
    found = svmloss("compare -s '0.25; 2' -y 1,-1 --formulation one-vs-all -f json").json
    assert found["conventions"]["sklearn"] == (0.75 + 3) / 2


def test_with_several_scores_a_library_of_another_formulation_is_left_out():
    found = svmloss("compare -s 1,2,3 -y 0 --formulation one-vs-all -f json").json["conventions"]
    assert found["classroom"] == 0 + 3 + 4
    assert "sklearn" not in found
