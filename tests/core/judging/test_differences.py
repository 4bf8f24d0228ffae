from unittest.mock import patch

import pytest
from helpers import svmloss

from svmloss_cli.core import loss

INPUTS = [
    "-s 1,2,3 -y 0",
    "-s 1,2,3 -y 0 --squared",
    "-s -1e12,-1e12 -y 0 --margin 1e7",
    "--features '1e6,1; 0,2' --weights '0,0; 0,0; 0,0' -y 0,1",
    "--features '-1e6,1; 0,2' --weights '0,0; 0,0; 0,0' -y 0,1",
    "--features '1e6; 0' --weights '0; 0' -y 0,1",
    "--features '-1e6; 0' --weights '0; 0' -y 0,1",
    "--features 1 --weights '-1e12; -1e12' -y 0 --margin 1e7",
    "--features 1 --weights '-1e12; -1e12; 0' -y 0 --margin 1e7",
]


@pytest.mark.parametrize("arguments", INPUTS)
@pytest.mark.parametrize("factor", [1, 0.99, 1.01])
def test_a_slope_one_percent_off_is_told_from_a_right_one_at_any_scale(arguments, factor):
    right = loss.hinge_slope
    with patch.object(loss, "hinge_slope", lambda *given: factor * right(*given)):
        assert svmloss(f"grad {arguments} --numeric -f json").json["ok"] is (factor == 1)


def test_a_failure_shows_the_numeric_slope_beside_the_analytic_one():
    right = loss.hinge_slope
    with patch.object(loss, "hinge_slope", lambda *given: 3 * right(*given)):
        run = svmloss("grad -s 1,2 -y 0 --class-weights 7,1 --numeric")
    assert "] -21 -7 " in run.words and "] 21 7" in run.words


def test_a_smooth_point_is_not_called_a_kink():
    checked = svmloss("grad -s 1,2,3 -y 0 --numeric -f csv")
    assert checked.status == 0
    assert "kink" not in checked.err


def test_the_numeric_check_follows_the_sample_weights():
    table = "a,b,label,w\n1.5,2.5,a,3\n4.5,1.5,b,1\n"
    found = svmloss("grad --sample-weight-column w --numeric -f json", table).json
    assert (found["d_scores"], found["ok"]) == ([[-0.75, 0.75], [0.25, -0.25]], True)
