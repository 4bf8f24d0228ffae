from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from helpers import cifar_batch, svmloss, value, without_extras, write
from pytest import approx

from svmloss_cli.cli import watch

TRAIN = "train samples/points.csv"


def test_two_points_have_a_minimum_known_by_hand():
    """W = (-w, w) meets the margin from w = 1/2, where the penalty is 0.01 × 2w²."""
    found = svmloss("train -s '-1; 1' -y a,b -f json").json
    assert (found["initial_loss"], found["data_loss"], found["accuracy"]) == (1, 0, 1)
    assert found["loss"] == found["reg_loss"] == approx(0.005, rel=1e-4)


@pytest.mark.parametrize(
    "options", ["", "--squared", "--formulation worst-rival", "--classes cat,car,frog,ship"]
)
def test_separable_data_without_a_penalty_ends_at_zero(options):
    assert value(f"{TRAIN} --reg 0 {options}") == 0


def test_constant_features_leave_only_the_bias():
    assert value("train -s '7; 7; 7; 7' -y a,a,a,b") == approx(0.5, rel=1e-5)
    assert value("train -s '7; 7; 7; 7' -y a,a,a,b --no-bias") == 1


def test_a_sample_weight_counts_like_copies():
    weighted = "x,label,sample_weight\n1,a,3\n2,b,1\n0,b,1\n"
    copies = "x,label\n1,a\n1,a\n1,a\n2,b\n0,b\n"
    command = "train --no-standardize"
    assert value(command, weighted) == approx(value(command, copies), rel=1e-5)


def test_classes_are_sorted_unless_given():
    assert svmloss(f"{TRAIN} -f json").json["classes"] == ["car", "cat", "frog"]
    assert svmloss("train -s '1; 2; 3' -y 10,9,2 -f json").json["classes"] == ["2", "9", "10"]
    given = svmloss(f"{TRAIN} --classes frog,cat,car -f json").json
    assert given["classes"] == ["frog", "cat", "car"]


def test_it_says_when_it_stops_early():
    run = svmloss(f"{TRAIN} --max-iter 2 -f json")
    assert (run.status, run.json["converged"], len(run.json["history"])) == (0, False, 3)
    assert "--max-iter" in run.err
    assert svmloss(TRAIN).err == ""


def test_held_out_features_are_matched_by_name():
    write("test.csv", "label,x2,x1\ncat,0.2,-0.8\nfrog,0.6,0.9\n")
    assert svmloss(f"{TRAIN} --test test.csv -f json").json["test_accuracy"] == 0.5
    assert "--test is 0.5" in svmloss(f"{TRAIN} --test test.csv -f value").err


def test_numpy_features_train_like_a_table():
    np.save("x.npy", np.loadtxt("samples/points.csv", delimiter=",", skiprows=1, usecols=(0, 1)))
    assert value("train x.npy -y 0,0,0,1,1,1,2,2,2") == approx(value(TRAIN), rel=1e-4)


def test_cifar_batches_train_and_explain():
    write("one.bin", cifar_batch(30))
    write("test.bin", cifar_batch(10, seed=1))
    command = "train one.bin --reg 1 --test test.bin --save m.json --plot m.svg -f json"
    found = svmloss(command).json
    assert (found["initial_loss"], found["test_accuracy"]) == (9, 1)
    assert svmloss(command).json == found
    assert "automobile" in Path("m.svg").read_text()
    assert (
        "true class ship" in svmloss("explain --model m.json --features test.bin --example 9").out
    )


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("train -s '1; 2' -y a,a", "two classes"),
        ("train -s '1,2,3; 2,1,0' -y a,b --watch", "two features"),
        (f"{TRAIN} --watch -f json", "--watch"),
        (f"{TRAIN} --test samples/lecture.csv", "features"),
        (f"{TRAIN} --plot out.gif", ".png"),
        ("train -s '1e200; -1e200' -y a,b", "too large"),
    ],
)
def test_what_is_refused(arguments, word):
    assert svmloss(arguments).refused(word)


def test_watching_shows_frames_on_a_terminal_and_the_last_in_a_pipe(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    with patch.object(watch, "FRAME_SECONDS", 0):
        assert svmloss(f"{TRAIN} --watch", terminal=["out"]).out.count("┌") > 3
    piped = svmloss(f"{TRAIN} --watch").out
    assert piped.count("┌") == 1
    assert "loss 0.0536" in piped
    assert [piped.count(f" {letter} ") for letter in "ABC"] == [4, 4, 4]  # 3 points and a key


def test_a_plot_needs_its_extra_before_any_work():
    with without_extras():
        assert svmloss("train missing.csv --plot out.png").refused(".[plot]")
    assert svmloss(f"{TRAIN} --plot out.png").status == 0
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_a_model_that_predicts_one_class_gets_advice_that_works():
    rows = "x,label\n" + "".join(f"{n % 7},{'ab'[n % 21 == 6]}\n" for n in range(105))
    assert 'predicts "a" for every example' in svmloss("train", rows).err
    assert "--class-weights balanced" in svmloss("train", rows).err
    assert "every example" not in svmloss("train --class-weights balanced", rows).err


def test_the_advice_on_word_counts_has_both_flags():
    write("in.svm", "".join(f"{n % 2} {n + 1}:1\n" for n in range(40)))
    flags = "--no-standardize --reg 0.0125"
    assert flags in svmloss("train in.svm").err
    assert flags in svmloss("train in.svm --no-standardize").err
    assert "word counts" not in svmloss(f"train in.svm {flags}").err


@pytest.mark.parametrize("flag", ["--margin 1e160", "--margin -1e160", "--reg 5e-324"])
def test_a_size_that_would_overflow_is_refused(flag):
    assert svmloss(f"train samples/points.csv {flag}").refused("1e-50 to 1e+50")


def test_a_penalty_too_small_to_minimise_is_no_silent_answer():
    typed = 'train -s "1,1; 2,3; 0,0" -y -1,1,-1 --binary -f json'
    assert svmloss(f"{typed} -C 1e30 --strict").refused("too small")
    assert svmloss(f"{typed} -C 1e8 --strict").json["weights"] == [pytest.approx([0.4, 0.8], 1e-3)]
