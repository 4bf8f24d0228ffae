"""A flag that cannot have an effect is an error. This goes through every flag of every command."""

import os
from importlib import import_module

import click
import pytest
from helpers import LINEAR, svmloss, write

from svmloss_cli.cli.group import COMMANDS

LECTURE = "a.csv"
TYPED = "-s '3.2 5.1 -1.7; 1.3 4.9 2' -y 0,1"
POINTS = "-s '0,0; 1,3; 3,1; 4,4' -y 0,1,0,1"
RUNS = {
    "loss": [LECTURE, TYPED, LINEAR, f"{LECTURE} -f value", f"{LECTURE} -f csv"],
    "explain": [LECTURE, f"{TYPED} -f json"],
    "compare": [LECTURE],
    "diff": [f"{LECTURE} early.csv", f"{LECTURE} early.csv -f json"],
    "check": [TYPED, "--num-classes 3", "--num-classes 3 -f value"],
    "grad": [LECTURE, f"{LINEAR} -f csv"],
    "train": ["samples/points.csv", f"{POINTS} --binary"],
    "solve": [POINTS, f"{POINTS} -f json"],
    "predict": [LECTURE, f"{LINEAR} -f csv"],
    "sweep": [f"{LECTURE} --points 3 -f csv"],
    "demo": [""],
    "practice": ["--seed a", "--seed a -f json", "--seed a --roster samples/roster.csv -f csv"],
}
# Each is unlike the default. Other flags get a number, or a word that means nothing.
VALUES = {
    "format": "markdown",
    "encoding": "utf-16",
    "label_base": "1",
    "index_base": "1",
    "reduction": "sum",
    "formulation": "one-vs-all",
    "penalty": "l1",
    "convention": "pytorch",
    "weights_layout": "features-by-classes",
    "missing": "skip",
    "over": "scale",
    "delimiter": "tab",
    "precision": "0",
    "worst": "1",
    "max_iter": "1",
    "ignore_label": "1",
    "output": "out.md",
    "plot": "out.txt",
}
# These do have an effect, but only on input that the runs here lack.
NEED_OTHER_INPUT = {
    "--strict": "a warning",
    "-q": "a note",
    "--quiet": "a note",
    "--raw-scores": "numbers that look like probabilities",
    "--decimal-comma": "a number with a comma",
    "--no-escape": "text that a spreadsheet would act on",
    "--all": "many examples",
    "--missing skip": "a gap",
    "--pause": "a keyboard",
    "--fail-if-worse": "a worse model",
}
# And these change nothing for the numbers and names of one run, though they could.
NOT_IN_THIS_RUN = {
    "loss a.csv -f value": ["--summary"],
    f"loss {LINEAR}": ["--label-base 1", "--ignore-label 1"],
    "check --num-classes 3": ["--label-base 1", "--precision 0"],
    "check --num-classes 3 -f value": [
        "--observed 2",
        "--label-base 1",
        "--squared",
        "--precision 0",
    ],
    f"grad {LINEAR} -f csv": ["--label-base 1", "--ignore-label 1"],
    "train samples/points.csv": ["--seed 2", "--ignore-label 1"],
    f"train {POINTS} --binary": ["--no-bias", "--seed 2"],
    "predict a.csv": ["--label-base 1", "--from-percentages", "--precision 0"],
    f"predict {LINEAR} -f csv": ["--label-base 1", "--precision 0"],
    "sweep a.csv --points 3 -f csv": ["--to 2"],
    "practice --seed a": ["--precision 0"],
}


def flags_of(name):
    command = getattr(import_module(f"svmloss_cli.cli.commands.{name}"), name)
    for option in command.params:
        if isinstance(option, click.Option) and option.expose_value:
            value = "" if option.is_flag else VALUES.get(option.name, "2")
            yield "--no-header" if option.name == "header" else f"{option.opts[0]} {value}".strip()


@pytest.mark.parametrize(("name", "run"), [(name, run) for name in COMMANDS for run in RUNS[name]])
def test_no_flag_is_ignored(name, run):
    write(LECTURE, "cat,car,label\n3.2,5.1,0\n1.3,1.25,1\n2.2,2.5,0\n")
    write("early.csv", "cat,car,label\n3.2,6.35,0\n1.3,0.5,1\n2.2,2.5,0\n")
    plain, files = svmloss(f"{name} {run}"), set(os.listdir())
    assert plain.status in (0, 1), plain.err
    ignored = []
    for flag in flags_of(name):
        is_same = svmloss(f"{name} {run} {flag}") == plain
        for made in (new := set(os.listdir()) - files):
            os.remove(made)
        if is_same and not new and flag not in NEED_OTHER_INPUT:
            ignored.append(flag)
    assert ignored == NOT_IN_THIS_RUN.get(f"{name} {run}", [])


@pytest.mark.parametrize("name", ["train", "solve"])
def test_the_help_of_a_command_for_features_does_not_speak_of_scores(name):
    options = svmloss(f"{name} --help").out.partition("\nInput:")[2]
    assert "features" in options and "probabilit" not in options
    assert "scores" not in options.replace("--scores", "")
