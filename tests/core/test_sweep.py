from unittest.mock import patch

import pytest
from helpers import LECTURE, LINEAR, svmloss


def xs(arguments):
    return [point["x"] for point in svmloss(f"sweep {arguments} -f json").json["points"]]


def test_a_range_through_zero_holds_an_exact_zero():
    found = xs(f"{LECTURE} --from -0.1 --to 0.2 --points 4")
    assert found == [-0.1, 0, 0.1, 0.2]


@pytest.mark.parametrize("end", [-50, 0, 2, 50])
def test_a_range_with_one_end_given_runs_upwards(end):
    onward, up_to = (
        xs(f"{LECTURE} --over scale {option} {end} --points 2") for option in ("--from", "--to")
    )
    assert onward[0] == end < onward[1]
    assert up_to[0] < end == up_to[1]


@pytest.mark.parametrize(
    ("arguments", "inside"),
    [
        ("-s 300,0 -y 0", [1, 300]),
        ("-s 0,5 -y 0 --margin 30", [1, 30]),
        ("-s 0,5 -y 0 --margin -30", [-30, 0]),
        (f"{LECTURE} --over scale", [0.1, 1]),
        (f"{LINEAR} --over reg --reg 30", [0.1, 30]),
        ("-s 500,0 -y 0 --margin 100 --cell 1,1", [0, 400]),
        ("-s 500,900 -y 0 --margin 100 --cell 1,1", [400, 900]),
        ("-s 0,500,-700 -y 0 --margin 100 --cell 1,0", [-600, 600]),
        ("-s .05,0 -y 0 --margin .01 --cell 1,1", [0, 0.04]),
        ("-s '30; 1' -y -1,1 --margin 20 --cell 1", [-20, 30]),
    ],
)
def test_the_default_range_has_the_current_value_and_the_kinks_inside_it(arguments, inside):
    start, stop = xs(f"{arguments} --points 2")
    assert start < min(inside) and max(inside) < stop
    assert stop - start < 10 * (max(inside) - min(inside))


def test_the_current_loss_is_that_of_the_scores_as_given():
    run = svmloss(f"sweep {LECTURE} --over scale --from 10 --to 20 --precision 3")
    assert "5.267" in run.out


@pytest.mark.parametrize("over", ["--over margin", "--over scale", "--cell 2,car"])
def test_a_sweep_in_parts_is_that_of_the_whole(over):
    whole = svmloss(f"sweep {LECTURE} {over} --class-weights 1,2,3 -f csv")
    with patch("svmloss_cli.core.sweep.SCORES_AT_ONCE", 3):
        assert svmloss(f"sweep {LECTURE} {over} --class-weights 1,2,3 -f csv") == whole
    assert whole.out.count("\n") == 102
