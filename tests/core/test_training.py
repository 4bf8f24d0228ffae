"""Training ends at the true minimum, by either method."""

from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest
from helpers import ROOT, cifar_batch, svmloss, typed, write
from pytest import approx

from svmloss_cli.core.settings import Settings
from svmloss_cli.core.training import features, optimisers
from svmloss_cli.core.training.objective import SmoothDataLoss

TABLE = ROOT / "tests/fixtures/uneven_scales.csv"

# Solved as cone programs by CVXPY with Clarabel, to a relative gap of 1e-9.
MINIMA = [
    ("", 0.9343724),
    ("--no-standardize", 1.296317),
    ("--no-standardize --no-bias", 1.300032),
    ("--reg 0", 0.9094612),
    ("--reg 10", 1.945707),
    ("--squared", 1.134346),
    ("--penalty l1 --no-standardize", 1.303174),
    ("--formulation one-vs-all", 1.484272),
    ("--formulation worst-rival --class-costs 1,5,2", 1.416762),
    ("--formulation worst-rival --squared", 0.7894459),
    ("--class-weights 4,1,1 --reduction sum --margin 3", 180.4853),
]


def train(options):
    return svmloss(["train", TABLE, *options.split(), "-f", "json"]).json


@pytest.mark.parametrize(("options", "minimum"), MINIMA)
def test_newton_finds_the_minimum(options, minimum):
    found = train(options)
    assert found["converged"]
    assert found["loss"] == approx(minimum, rel=1e-5)
    assert all(before >= after for before, after in pairwise(found["history"]))
    assert found["history"][-1] == approx(found["loss"])


@pytest.mark.parametrize(("options", "minimum"), MINIMA)
def test_lbfgs_finds_the_minimum(options, minimum):
    with patch.object(optimisers, "MOST_PARAMETERS", 0):
        assert train(options)["loss"] == approx(minimum, rel=1e-3)


@pytest.mark.parametrize("memory", [0, 10**9])
@pytest.mark.parametrize(("options", "minimum"), MINIMA[:3])
def test_large_data_comes_within_a_percent(options, minimum, memory):
    with patch.multiple(features, LARGE_CELLS=0, PART_CELLS=1, MEMORY_BYTES=memory):
        assert train(options)["loss"] == approx(minimum, rel=1e-2)


@pytest.mark.parametrize("in_the_span", [True, False])
@pytest.mark.parametrize(("options", "minimum"), MINIMA[:3])
def test_many_features_give_the_minimum_of_the_few_that_they_repeat(options, minimum, in_the_span):
    """Spread evenly over 100 copies of a feature, a weight costs a hundredth of its L2 penalty."""
    table = np.loadtxt(TABLE, delimiter=",", skiprows=1)
    labels = ",".join(f"{label:g}" for label in table[:, -1])
    copies = typed(np.tile(table[:, :-1], 100))
    command = ["train", "-s", copies, "-y", labels, *options.split(), "--reg", "1", "-f", "value"]
    with patch.object(features, "is_wide", return_value=in_the_span):
        assert svmloss(command).json == approx(minimum, rel=1e-3)


def test_a_few_images_take_few_steps():
    write("few.bin", cifar_batch(20))
    assert svmloss("train few.bin --max-iter 400 -f json").json["converged"]


@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize("formulation", ["all-rivals", "worst-rival", "one-vs-all"])
def test_curvatures_are_the_slopes_of_the_slopes(formulation, squared):
    random = np.random.default_rng(0)
    scores, labels = random.normal(size=(20, 4)), random.integers(4, size=20)
    settings = Settings(squared=squared, formulation=formulation, class_costs=np.arange(1.0, 5))
    smooth = SmoothDataLoss(labels, random.random(20), 4, settings)
    for nudge, curvature in zip(1e-7 * np.eye(4), smooth.curvatures(scores), strict=True):
        change = smooth.at(scores + nudge).slopes - smooth.at(scores - nudge).slopes
        assert curvature.any()
        assert curvature == approx(change / 2e-7, abs=1e-5)


def test_an_l1_penalty_on_more_features_than_examples_converges():
    """Copies of a feature share its weight at no cost under L1, so the minimum stays the same."""
    table = np.loadtxt(TABLE, delimiter=",", skiprows=1)[:30]
    labels = ",".join(f"{label:g}" for label in table[:, -1])
    few, many = (
        svmloss(
            [
                "train",
                "-s",
                typed(np.tile(table[:, :-1], copies)),
                "-y",
                labels,
                "--penalty",
                "l1",
                "--max-iter",
                "500",
                "-f",
                "json",
            ]
        ).json
        for copies in (1, 120)
    )
    assert many["converged"]
    assert many["loss"] == approx(few["loss"], rel=1e-5)
