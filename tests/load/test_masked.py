"""Ignored labels, masked classes, and arrays of three or more dimensions."""

import json
import re
from contextlib import nullcontext

import numpy as np
import pytest
from helpers import svmloss, tiny_blocks, value, without_scanner, write

PADDED = "a,b,c,label\n3.2,5.1,-1.7,0\nnan,inf,0,-100\n2.2,2.5,-3.1,2\n"
MASKED = "a,b,c,label\n3.2,5.1,-inf,a\n-inf,4.9,-inf,b\n-inf,2.5,-3.1,c\n"
FAR_BELOW = MASKED.replace("-inf", "-1000")
SETTINGS = [
    "",
    "--squared",
    "--class-costs 0,1,0",
    "--formulation worst-rival",
    "--formulation one-vs-all",
    "--margin 0",
]
either_scanner = pytest.mark.parametrize("scanner", [nullcontext, without_scanner])


def strict_json(run):
    assert run.status == 0, run.err
    return json.loads(run.out, parse_constant=pytest.fail)


def test_padding_is_left_out_and_the_others_keep_their_numbers():
    run = svmloss("-f json", PADDED)
    assert [(e["id"], e["loss"]) for e in run.json["examples"]] == [("1", 2.9), ("3", 12.9)]
    assert (run.json["count"], run.json["ignored"], run.json["loss"]) == (2, 1, 7.9)
    assert "-100" in run.err and run.json["warnings"] == []
    assert svmloss("--example 3 -f json", PADDED).losses == [12.9]


@pytest.mark.parametrize("label", ["255", "unknown"])
def test_another_ignored_label(label):
    data = PADDED + f"1,2,3,{label}\n"
    assert svmloss("", data).status == 2
    found = svmloss(f"--ignore-label {label} -f json", data).json
    assert (found["ignored"], found["loss"]) == (2, 7.9)


def test_a_class_may_be_called_minus_100():
    found = svmloss("--classes=-100,100 -f json", "a,b,label\n1.5,2,-100\n").json
    assert (found["ignored"], found["loss"]) == (0, 1.5)


@pytest.mark.parametrize("command", ["loss", "loss -f json", "explain", "grad", "compare", "check"])
def test_nothing_left(command):
    assert svmloss(command, "a,b,label\n1.5,2,-100\n").refused("-100")


@either_scanner
def test_whole_blocks_of_padding(scanner):
    padding = "nan,0,0,-100,pad\n" * 40
    data = f"a,b,c,label,site\n{padding}3.2,5.1,-1.7,0,x\n{padding}2.2,2.5,-3.1,2,y\n{padding}"
    with scanner(), tiny_blocks():
        found = svmloss("--by site --histogram -f json", data).json
    assert [e["id"] for e in found["examples"]] == ["41", "82"] and found["ignored"] == 120
    assert [group["by"]["site"] for group in found["groups"]] == ["x", "y"]
    assert sum(found["margins"]["counts"]) == 2


@pytest.mark.parametrize("command", ["grad -f csv", "compare", "sweep --over margin", "check"])
def test_other_commands_leave_padding_out(command):
    without = PADDED.replace("nan,inf,0,-100\n", "")
    assert svmloss(command, PADDED).out == svmloss(command, without).out != ""


def test_training_leaves_padding_out():
    data = "a,b,label\n2.5,0,0\n3,1,0\n0,2.5,1\n1,3,1\n"
    assert value("train --reg 1", data + "9,nan,-100\n") == value("train --reg 1", data)


@either_scanner
@pytest.mark.parametrize("flags", SETTINGS)
@pytest.mark.parametrize("command", ["loss -f csv", "grad -f csv", "grad --numeric -f csv"])
def test_a_masked_rival_costs_as_little_as_a_very_low_one(scanner, flags, command):
    with scanner(), tiny_blocks(20):
        run = svmloss(f"{command} {flags}", MASKED)
    assert (run.status, run.out) == (0, svmloss(f"{command} {flags}", FAR_BELOW).out)


@either_scanner
def test_a_mask_is_null_in_json(scanner):
    with scanner(), tiny_blocks(20):
        found = strict_json(svmloss("--show scores,margin,rival --histogram -f json", MASKED))
    assert [(e["loss"], e["scores"], e["margin"], e["rival"]) for e in found["examples"]] == [
        (2.9, [3.2, 5.1, None], -1.9, "b"),
        (0, [None, 4.9, None], None, "a"),
        (6.6, [None, 2.5, -3.1], -5.6, "b"),
    ]
    assert (found["margins"]["negative"], found["margins"]["met"]) == (2, 1)


@pytest.mark.parametrize("flags", SETTINGS)
@pytest.mark.parametrize(
    "command", ["loss", "explain", "grad", "sweep --cell 1,b", "sweep --over margin", "check"]
)
def test_a_mask_never_turns_into_nan(command, flags):
    for form in ("table", "latex", "json"):
        run = svmloss(f"{command} {flags} -f {form}", MASKED)
        assert run.status in (0, 1), run.err
        assert not re.search(r"\bnan\b|Infinity", run.out + run.err, re.IGNORECASE)


def test_sweep_finds_the_same_curve():
    masked, low = (svmloss("sweep --from 0 --to 9 -f csv", data) for data in (MASKED, FAR_BELOW))
    assert masked.out == low.out != ""


def test_compare_leaves_out_what_would_be_undefined():
    run = svmloss("compare -f json", MASKED)
    assert strict_json(run) and "3.166666667" in run.out
    assert "keras-categorical-hinge" in run.err and "keras-categorical-hinge" not in run.out


@either_scanner
@pytest.mark.parametrize("row", ["-inf,1,2,a", "1,inf,2,a", "1,nan,2,a"])
def test_other_scores_that_are_not_finite_are_errors(scanner, row):
    with scanner(), tiny_blocks(20):
        assert svmloss("-f value", f"{MASKED}{row}\n").refused("line 5")


def test_a_binary_score_cannot_be_masked():
    assert svmloss("", "score,label\n1.5,1\n-inf,0\n").refused("line 3")


def positions(shape):
    """Scores with the classes last, labels with some padding, and the loss of each position."""
    random = np.random.default_rng(0)
    scores, labels = random.normal(size=shape), random.integers(shape[-1], size=shape[:-1])
    labels.flat[1::4] = -100
    rows = zip(scores.reshape(-1, shape[-1]).tolist(), labels.ravel().tolist(), strict=True)
    losses = [sum(max(0, s - row[y] + 1) for s in row) - 1 for row, y in rows if y >= 0]
    return scores, labels, pytest.approx(losses, abs=1e-8)


@pytest.mark.parametrize("shape", [(2, 5, 3), (2, 4, 5, 3), (1, 5, 3), (2, 2, 4, 5, 3)])
@pytest.mark.parametrize("axis", [-1, 1])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("files", ["s.npy --labels-file y.npy", "both.npz"])
def test_every_position_is_an_example(shape, axis, order, files):
    scores, labels, losses = positions(shape)
    scores, labels = (np.array(a, order=order) for a in (np.moveaxis(scores, -1, axis), labels))
    np.save("s.npy", scores)
    np.save("y.npy", labels)
    np.savez_compressed("both.npz", logits=scores, labels=labels)
    run = svmloss(f"{files} -f json")
    assert run.losses == losses and run.json["warnings"] == []


def test_two_axes_that_fit():
    scores, labels, losses = positions((2, 3, 3))
    np.savez("last.npz", scores=scores, labels=labels)
    np.savez("second.npz", scores=scores.swapaxes(1, 2), labels=labels)
    assert svmloss("last.npz").offers == [["--no-transpose"], ["--transpose"]]
    for command in ("last.npz --no-transpose", "second.npz --transpose"):
        assert svmloss(f"{command} --strict -f json").losses == losses


def test_labels_of_another_shape():
    scores, labels, _ = positions((2, 5, 3))
    np.savez("turned.npz", scores=scores, labels=labels.T)
    assert svmloss("turned.npz").refused("(2, 5, 3)", "(5, 2)")


def test_an_array_of_features_has_one_example_for_each_row():
    scores, _, _ = positions((2, 5, 3))
    np.save("x.npy", scores)
    write("y.txt", "0\n1\n")
    assert svmloss("train x.npy --labels-file y.txt -f json").json["count"] == 2
