"""`train --folds`."""

import numpy as np
import pytest
from helpers import svmloss, table, write
from pytest import approx

from svmloss_cli.core.training.outcome import fold_numbers

RANDOM = np.random.default_rng(0)
LABELS = RANDOM.permutation([0] * 20 + [1] * 9 + [2] * 7)
SIZE = (LABELS + RANDOM.normal(size=36)).round(2).astype(str)
SIZE[[0, 5, 9]] = "", "", "90"  # the mean in the gaps depends much on whether 90 is held out
COLOUR = np.array(["rare", *RANDOM.choice(["red", "blue"], 35)])
COLUMNS = {"colour": COLOUR, "size": SIZE, "label": LABELS}
TRAIN = "train --categorical auto --missing mean --class-weights balanced -f json"


def rows(is_wanted):
    return table({name: column[is_wanted] for name, column in COLUMNS.items()})


@pytest.mark.parametrize("seed", [0, 7])
def test_each_fold_is_a_run_that_never_saw_it(seed):
    numbers, loss, right = fold_numbers(LABELS, "abc", 3, seed), 0, 0
    for fold in range(3):
        write("held_out.csv", rows(numbers == fold))
        alone = svmloss(f"{TRAIN} --test held_out.csv", rows(numbers != fold)).json
        loss += alone["test_loss"] * (numbers == fold).sum()
        right += alone["test_accuracy"] * (numbers == fold).sum()
    found = svmloss(f"{TRAIN} --folds 3 --seed {seed}", table(COLUMNS)).json
    assert (found["cv_loss"], found["cv_accuracy"]) == approx((loss / 36, right / 36), rel=1e-6)


@pytest.mark.parametrize("folds", [2, 5, 7])
def test_every_fold_has_its_share_of_every_class(folds):
    numbers = fold_numbers(LABELS, "abc", folds, 0)
    for own in (numbers, *(numbers[label == LABELS] for label in range(3))):
        assert np.ptp(np.bincount(own, minlength=folds)) <= 1
    assert (numbers != fold_numbers(LABELS, "abc", folds, 1)).any()


def test_the_folds_choose_and_the_model_is_trained_on_all():
    examples, favourites = rows(SIZE != "90"), set()
    for test in ("red,-1,0\nblue,3,2\n", "red,3,0\nblue,-1,2\n"):
        write("test.csv", "colour,size,label\n" + test)
        found = svmloss(f"{TRAIN} --reg 100,0.01,1 --folds 3 --test test.csv", examples).json
        best = max(found["candidates"], key=lambda own: (own["cv_accuracy"], -own["cv_loss"]))
        assert found["weights"] == svmloss(f"{TRAIN} --reg {best['reg']}", examples).json["weights"]
        favourites.add(min(found["candidates"], key=lambda own: own["test_loss"])["reg"])
    assert len(favourites) == 2


def test_the_advice_on_a_small_class_works():
    assert svmloss(f"{TRAIN} --folds 8", table(COLUMNS)).refused("--folds 7", "--ignore-label 2")
    for remedy in ("--folds 7", "--folds 8 --ignore-label 2"):
        assert svmloss(f"{TRAIN} {remedy}", table(COLUMNS)).json["cv_loss"] > 0
