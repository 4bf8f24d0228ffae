"""`train --reg a,b,c --test FILE`."""

import numpy as np
import pytest
from helpers import svmloss, value, write

TRAIN = "train train.csv --test test.csv"


@pytest.fixture(autouse=True)
def overlapping_classes(workspace):
    random = np.random.default_rng(0)
    for name in ("train.csv", "test.csv"):
        labels = np.arange(45) % 3
        points = random.normal(size=(45, 3)) + 1.5 * np.eye(3)[labels]
        rows = (f"{a},{b},{c},{'pqr'[k]}\n" for (a, b, c), k in zip(points, labels, strict=True))
        write(name, "a,b,c,label\n" + "".join(rows))


def test_each_candidate_is_a_run_of_its_own_and_the_best_is_kept():
    found = svmloss(f"{TRAIN} --reg 30,0.01,1 -f json").json
    alone = {reg: svmloss(f"{TRAIN} --reg {reg} -f json").json for reg in (30, 0.01, 1)}
    keys = ("loss", "accuracy", "test_accuracy", "test_loss", "cv_accuracy", "cv_loss")
    assert found.pop("candidates") == [
        {"reg": reg} | {key: run[key] for key in keys} for reg, run in alone.items()
    ]
    best = max(alone.values(), key=lambda run: (run["test_accuracy"], -run["test_loss"]))
    assert found == {key: best[key] for key in found}


@pytest.mark.parametrize("values", ["0.01,10", "10,0.01"])
def test_a_tie_goes_to_the_lower_held_out_loss(values):
    write("easy.csv", "a,b,label\n2.5,0,p\n3,1,p\n0,2.5,q\n1,3,q\n")
    found = svmloss(f"train easy.csv --test easy.csv --reg {values} -f json").json
    assert [run["test_accuracy"] for run in found["candidates"]] == [1, 1]
    assert found["settings"]["reg"] == 0.01


def test_the_saved_model_is_the_one_kept():
    found = svmloss(f"{TRAIN} --reg 30,0.01,100 --save model.json -f json").json
    applied = svmloss("--features test.csv --model model.json -f json").json
    assert applied["settings"]["reg"] == found["settings"]["reg"]
    assert applied["data_loss"] == pytest.approx(found["test_loss"])
    assert value(f"{TRAIN} --reg 30,0.01,100") == found["loss"]


def test_only_a_choice_is_called_optimistic():
    assert "optimistic" in svmloss(f"{TRAIN} --reg 0.1,1").out
    assert "optimistic" not in svmloss(f"{TRAIN} --reg 0.1").out


def test_refusals():
    assert svmloss("train train.csv --reg 0.1,1").refused("--test")
    assert svmloss(f"{TRAIN} --reg 0.1,-1").refused("--reg")
