import numpy as np
import pytest
from helpers import svmloss


@pytest.mark.parametrize("features", ["0.1; 0.2; -0.3", "-0.1; -0.2; 0.3"])
def test_slopes_for_w_that_cancel_are_exactly_zero(features):
    command = f"grad --features '{features}' --weights '0; 0' -y 0,0,0 --reduction sum -f json"
    assert svmloss(command).json["d_weights"] == [[0], [0]]


def test_a_slope_that_cancels_the_penalty_is_exactly_zero():
    found = svmloss("grad --features 0.3 --weights '1.5; -1.5' -y 0 --reg 0.1 -f json").json
    assert found["d_weights"] == [[0], [0]]


def test_slopes_for_the_bias_that_cancel_are_exactly_zero():
    model = "--features '1; 1; 1; 1' --weights '0; 0' -y 0,0,0,1"
    found = svmloss(f"grad {model} --class-weights .1,.3 --reduction sum -f json").json
    assert (found["d_weights"], found["d_bias"]) == ([[0], [0]], [0, 0])


def test_every_one_of_thousands_of_examples_counts_once():
    np.save("x.npy", np.arange(1.0, 2501)[:, None])
    np.save("y.npy", np.zeros(2500, int))
    found = svmloss("grad --features x.npy --labels-file y.npy --weights '0; 0' -f json").json
    assert found["d_weights"] == [[-1250.5], [1250.5]]


def test_a_gradient_that_overflows_is_refused_though_the_loss_is_small():
    model = "--features 1e308 --weights '0; 0' -y 0 --class-weights 10,1"
    assert svmloss(f"grad {model} -f csv").refused()
