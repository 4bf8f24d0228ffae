"""W and b from `train`, the binary SVM, and `grad --step`."""

import json
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from helpers import LECTURE, LINEAR, svmloss, typed, value
from pytest import approx

from svmloss_cli.cli import watch
from svmloss_cli.core.batch import batch_of
from svmloss_cli.core.pictures import regions
from svmloss_cli.core.problem import LinearModel
from svmloss_cli.core.settings import Settings

BINARY = "train --binary --no-standardize"


@pytest.mark.parametrize("options", ["", "--no-bias", "--no-standardize", "--binary"])
def test_w_and_b_act_on_the_features_as_given(options):
    data = "'10,1,.1; 30,2,.3; 20,5,.2; 50,1,.7; 45,4,.1' -y 0,1,0,0,1"
    found = svmloss(f"train -s {data} --reg 0.2 {options} -f json").json
    model = f"--weights '{typed(found['weights'])}' --bias '{typed([found['bias']])}'"
    assert value(f"--features {data} {model}") == approx(found["data_loss"], rel=1e-6)


def test_the_output_says_where_the_penalty_was():
    assert "penalty was on the standardised W" in svmloss("train samples/points.csv").words
    assert "standardised" not in svmloss("train samples/points.csv --no-standardize").words


@pytest.mark.parametrize(
    ("data", "weights", "bias", "support"),
    [
        ("'1,1; 2,3; 0,0; 4,4' -y -1,1,-1,1", [0.4, 0.8], -2.2, "12"),
        ("'1,1; 2,3; 0,0; 4,4' -y a,b,a,b --classes b,a", [-0.4, -0.8], 2.2, "12"),
        ("'3,1; 3,-1; 6,1; 6,-1; 1,0; 0,1; 0,-1; -1,0' -y 1,1,1,1,0,0,0,0", [1, 0], -2, "125"),
        ("'2; 4; 10; 1' -y 2,10,10,2", [1], -3, "12"),
    ],
)
def test_the_widest_margin_is_the_one_found_by_hand(data, weights, bias, support):
    found = svmloss(f"{BINARY} -s {data} --reg 0.0001 -f json").json
    assert found["weights"] == [approx(weights, abs=2e-5)]
    assert found["bias"] == [approx(bias, abs=5e-5)]
    assert found["margin_width"] == approx(2 / np.linalg.norm(weights), abs=5e-5)
    assert found["support"] == list(support)


def test_a_soft_margin_and_another_delta():
    """2 - w + w² is lowest at w = 1/2."""
    found = svmloss(f"{BINARY} -s '1; -1' -y 1,-1 --no-bias --reg 1 --margin 2 -f json").json
    assert [found["loss"], found["margin_width"]] == approx([1.75, 8], rel=1e-4)


@pytest.mark.parametrize("cost", ["0.05", "1", "30"])
def test_c_gives_the_line_that_solve_finds(cost):
    data = f"-s '0,0; 2,0; 30,1; 1,0; 40,3' -y no,no,yes,yes,yes -C {cost} -f json"
    found, exact = svmloss(f"train --binary {data}").json, svmloss(f"solve {data}").json
    assert found["settings"]["reg"] == approx(1 / (2 * float(cost) * 5))
    assert found["weights"][0] == approx(exact["weights"], abs=1e-4)
    assert found["loss"] * float(cost) * 5 == approx(exact["objective"], rel=1e-6)


@pytest.mark.parametrize(
    ("options", "word"),
    [("-C 1", "--binary"), ("--binary -C 1 --reg 1", "--reg"), ("--binary -C 0", "above 0")],
)
def test_where_c_does_not_apply(options, word):
    assert svmloss(f"train -s '0; 1' -y a,b {options}").refused(word)


def test_a_w_of_zero_has_no_margin_width():
    assert svmloss(f"{BINARY} -s '1; 1' -y a,b -f json").json["margin_width"] is None


def test_binary_is_for_two_classes():
    assert svmloss("train samples/points.csv --binary").refused("two classes", "frog")
    run = svmloss("train -s '1; -1' -y a,b -f json")
    assert (len(run.json["weights"]), "--binary" in run.err) == (2, True)
    assert "--binary" in svmloss("train", "x,label\n1,1\n-2,-1\n").err
    assert "--binary" not in svmloss("train", "x,label\n1,spam\n-2,ham\n").err


@pytest.mark.parametrize("weights", [[[1.0, 0]], [[-0.5, 0], [0.5, 0]]])
def test_the_margin_lines_are_where_the_loss_reaches_zero(weights):
    model = LinearModel(np.array(weights), np.zeros(len(weights)))
    found = regions(model, Settings(delta=2), batch_of(np.array([[-5, 0], [5, 1]]), [0, 1]), 12, 1)
    assert found.shortfall[0] == approx(2 - np.abs(np.arange(12) - 5.5))


@pytest.mark.parametrize("options", ["", "--binary"])
def test_watching_fits_a_small_terminal(monkeypatch, options):
    monkeypatch.setenv("LINES", "24")
    table = f"{'x' * 50},{'z' * 50},label\n1.5,1,{'long ' * 4}\n2.5,3,b\n"
    lines = svmloss(f"train --watch {options}", table).out.splitlines()
    assert (len(lines), max(map(len, lines))) == (23, 80)


def test_watching_in_a_notebook_draws_once(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-color")
    monkeypatch.setenv("JPY_PARENT_PID", "1")
    with patch.object(watch, "FRAME_SECONDS", 0):
        assert svmloss("train samples/points.csv --watch", terminal=["out"]).out.count("┌") == 1


def test_a_step_on_the_scores():
    step = svmloss(f"grad {LECTURE} --step 0.3 -f json").json["step"]
    scores = [[3.3, 5, -1.7], [1.3, 4.9, 2], [2.1, 2.4, -2.9]]
    assert step == {"rate": 0.3, "loss": 5, "losses": [5], "scores": scores}
    assert svmloss(f"grad {LECTURE} --step 0.3 -f csv").out.startswith("3.3,5,-1.7\n")


def test_several_steps_are_single_steps_one_after_another():
    data = "grad --features '1,2; -1,0' -y 0,1 --reg 0.1 --step 0.2 -f json"
    step, losses = {"weights": [[1, 0], [0, 1], [1, -1]], "bias": [0, 0, 1]}, []
    start = f"--weights '{step['weights']}' --bias '{step['bias']}'"
    for _ in range(3):
        step = svmloss(f"{data} --weights '{step['weights']}' --bias '{step['bias']}'").json["step"]
        losses.append(step["loss"])
    assert svmloss(f"{data} {start} --steps 3").json["step"] == step | {"losses": losses}


def test_each_step_has_a_row():
    words = svmloss("grad -s 1,2 -y 0 --step 0.25 --steps 3").words
    assert "1 1.5 [1.25, 1.75] 2 1 [1.5, 1.5] 3 0.5 [1.75, 1.25]" in words
    assert svmloss("grad -s 1,2 -y 0 --steps 3").refused("--step RATE")


def test_a_masked_score_does_not_move():
    step = svmloss("grad -s 1,2,-inf -y 0 --step 0.5 -f json").json["step"]
    assert (step["scores"], step["loss"]) == ([[1.5, 1.5, None]], 1)


@pytest.mark.parametrize("weights", ["1,0; 0,1; 1,-1", "1,0,1; 0,1,-1"])
@pytest.mark.parametrize(("bias", "moved"), [("", [0, 0, 0]), ("--bias 0,0,0", [0.1, -0.1, 0])])
def test_a_step_on_w_moves_b_only_if_it_was_given(weights, bias, moved):
    data = "--features 1,2 -y 0 --reg 0.1"
    found = svmloss(f"grad {data} --weights '{weights}' {bias} --step 0.1 -f json").json
    step, before = found["step"], np.array(json.loads(f"[[{weights.replace(';', '],[')}]]"))
    assert step["weights"] == approx(before - 0.1 * np.array(found["d_weights"]))
    assert step["bias"] == moved
    again = f"{data} --weights '{typed(step['weights'])}' --bias '{typed([moved])}'"
    assert step["loss"] == approx(value(again))


def test_a_step_that_overflows_is_refused():
    assert svmloss(f"grad {LINEAR} --reg 1 --step 1e308").refused("too large")


def test_a_binary_gradient_has_no_class_called_score():
    out = svmloss("grad --features '1,2; 0,1' --weights 1,-1 --bias 0 -y 1,-1 --step 1").out
    assert "∂L/∂w" in out
    assert "score" not in out


@pytest.mark.parametrize(
    ("data", "weights", "bias"),
    [
        ("'0,0; 1,1; 0,1; 1,0; 3,3' -y -1,-1,1,1,1 --reg 0.0001", [0, 0], 1),
        ("'2,1; -1,0; 4,3; -3,-1; 2,2' -y -1,1,-1,-1,1 --reg 1/10", [0, 0], -1),
        ("'-3,-2; 2,0; -2,-3; 5,2; -3,-1; 2,-1' -y 1,-1,1,-1,1,1 --reg 1/12", [0, -1], 0),
        ("'3,1; 3,-1; 6,1; 1,0; 0,1; 0,-1' -y 1,1,1,-1,-1,-1 --reg 0.0001", [1, 0], -2),
    ],
)
def test_a_round_answer_is_exact_also_in_the_saved_model(data, weights, bias):
    found = svmloss(f"{BINARY} -s {data} --save m.json -f json").json
    for model in (found, json.loads(Path("m.json").read_text())):
        assert (model["weights"], model["bias"]) == ([weights], [bias])


def test_a_bias_that_is_not_unique_is_the_middle_of_its_range():
    asked = f"{BINARY} --features '2,0; -2,5; -1,-2; 1,0' -y 1,-1,-1,-1 --reg 1/8"
    assert svmloss(f"{asked} -f json").json["bias"] == [-1.5]
    assert "Every b from -2 to -1 " in svmloss(asked).words


def test_what_would_surprise_in_a_binary_model_is_said():
    assert svmloss(f"{BINARY} -s '1; 2' -y -,+ -f json").json["classes"] == ["-", "+"]
    assert "--classes -,+" in svmloss(f"{BINARY} -s '1; 2' -y -,+ --classes +,-").err
    assert "hard margin" in svmloss(f"{BINARY} -s '1; 2' -y 0,1 --reg 0").err
