"""No command's output depends on how its input is cut into batches."""

import json

import numpy as np
import pytest
from helpers import svmloss, tiny_batches, write

from svmloss_cli.cli.group import COMMANDS
from svmloss_cli.load.options import Request
from svmloss_cli.load.scores import load
from svmloss_cli.readers.options import InputOptions

COUNT = 40
RANDOM = np.random.default_rng(0)
LABELS = RANDOM.integers(3, size=COUNT)
# Quarters add up exactly, in any order.
SCORES = RANDOM.integers(-12, 12, (COUNT, 3)) / 4 + 2 * np.eye(3)[LABELS]
WEIGHTS = "--weights '1 0 2; 0 1 -1; 2 1 0' --weights-layout classes-by-features"
WITHOUT_EXAMPLES = {"demo", "practice"}
RUNS = [
    "loss {}",
    "loss {} --all",
    "loss {} -f json",
    "loss {} -f csv --show margin,rival",
    "loss {} -f value --squared",
    "loss {} --worst 5 --by-class",
    "loss {} --by label --by predicted --histogram",
    "loss {} --ignore-label 1 -f json",
    "loss {} --expect 1",
    f"loss --features {{}} {WEIGHTS} --reg 0.5 -f json",
    "explain {} --example 17",
    "compare {} -f json",
    "diff {} new.npz",
    "diff {} new.npz --by label --worst 3 -f json",
    "diff new.npz {} -f csv",
    "check {} -f json",
    "grad {} -f json",
    "grad {} -f csv",
    f"grad --features {{}} {WEIGHTS} -f json",
    "sweep {} -f json",
    "predict {}",
    "predict {} -f json",
    f"predict {{}} {WEIGHTS} -f csv",
    "train {} -f json",
    "train {} --folds 3 --class-weights balanced --missing mean -f json",
    "solve {} --ignore-label 2 -C 1 -f json",
]


def saved(extension):
    name, rows = f"data.{extension}", list(zip(SCORES.tolist(), LABELS.tolist(), strict=True))
    if extension == "npz":
        np.savez(name, scores=SCORES, labels=LABELS)
        return name
    if extension == "jsonl":
        return write(name, "".join(json.dumps({"scores": s, "label": y}) + "\n" for s, y in rows))
    return write(name, "a,b,c,label\n" + "".join(f"{a},{b},{c},{y}\n" for (a, b, c), y in rows))


def rounded(run):
    """Training adds up in another order, which shows in the last digits."""
    if not run.out.startswith("{"):
        return run
    return run._replace(out=json.loads(run.out, parse_float=lambda text: round(float(text), 6)))


@pytest.mark.parametrize("extension", ["csv", "jsonl", "npz"])
def test_tiny_batches_are_tiny(extension):
    with tiny_batches():
        batches = list(load(Request(InputOptions((saved(extension),)))).batches)
    assert len(batches) > 5


@pytest.mark.parametrize("extension", ["csv", "jsonl", "npz"])
@pytest.mark.parametrize("command", RUNS)
def test_the_output_is_the_same_with_tiny_batches(command, extension):
    np.savez("new.npz", scores=SCORES + np.eye(3)[LABELS[::-1]] / 2, labels=LABELS)
    command = command.format(saved(extension))
    whole = svmloss(command)
    assert whole.status in (0, 1), whole.err
    with tiny_batches():
        assert rounded(svmloss(command)) == rounded(whole)


def test_every_command_that_reads_examples_is_tried():
    assert {run.split()[0] for run in RUNS} == set(COMMANDS) - WITHOUT_EXAMPLES
