"""`train --folds`."""

import numpy as np
import pytest
from helpers import svmloss, table, write
from pytest import approx

from svmloss_cli.core.training.folds import fold_numbers, joined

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


def noise(copies=5, jitter=0.0, **more):
    """Forty examples with labels that mean nothing, each repeated further down."""
    random, which = np.random.default_rng(0), np.arange(40 * copies) % 40
    features = random.normal(size=(40, 45))[which] + random.normal(0, jitter, (len(which), 45))
    columns = {f"f{n}": column.round(2) for n, column in enumerate(features.T)}
    return table({name: own(which) for name, own in more.items()} | columns | {"label": which % 2})


def cv_accuracy(run):
    return run.json["cv_accuracy"]


@pytest.mark.parametrize("name", [lambda which: which, lambda which: np.char.mod("p%d", which)])
def test_a_cluster_stays_in_one_fold_and_is_no_feature(name):
    write("in.csv", noise(jitter=0.05, patient=name))
    write("test.csv", noise(1))
    command = "train in.csv --folds 5 --categorical auto -f json"
    run = svmloss(f"{command} --cluster patient --test test.csv")
    assert cv_accuracy(run) < 0.75 and len(run.json["features"]) == 45
    assert cv_accuracy(svmloss(f"{command} --skip-columns patient")) > 0.95


@pytest.mark.parametrize(
    "flags", ["--folds 5", "--categorical auto", "--folds 5 --categorical auto"]
)
def test_an_id_that_repeats_is_a_question_whose_answers_all_work(flags):
    write("in.csv", noise(jitter=0.05, id=lambda which: np.arange(200), ward_id=lambda w: w % 9))
    offers = svmloss(f"train in.csv {flags}").offers
    offers.sort()
    every = [["--categorical", "ward_id"], ["--cluster", "none"], ["--cluster", "ward_id"]]
    assert offers == every[: 2 + ("--folds" in flags)]
    runs = [svmloss(f"train in.csv {flags} {' '.join(offer)} -f json") for offer in offers]
    assert [len(run.json["features"]) for run in runs] == [54, 45, 45][: len(offers)]
    assert svmloss("train in.csv -f json").json["cv_loss"] is None


def test_an_id_that_repeats_only_far_down_is_a_question():
    which = np.arange(2400) % 1200
    x = np.random.default_rng(0).normal(size=2400).round(6)
    run = svmloss("train --folds 2", table({"patient_id": which, "x": x, "label": x > 0}))
    assert run.offers[0] == ["--cluster", "patient_id"]


def test_copies_stay_in_one_fold():
    run = svmloss("train --folds 5 -f json", noise())
    assert cv_accuracy(run) < 0.75 and "160 examples" in run.err
    assert cv_accuracy(svmloss("train --folds 5 --cluster none -f json", noise())) > 0.95
    rows = noise(visit=lambda which: np.arange(200) // 2)
    assert cv_accuracy(svmloss("train --folds 5 --cluster visit -f json", rows)) < 0.75


def test_copies_in_a_sparse_file_and_among_categories():
    words = np.random.default_rng(0).permutation(400).reshape(40, 10) + 1
    lines = [f"{n % 2} " + " ".join(f"{w}:1" for w in sorted(own)) for n, own in enumerate(words)]
    path = write("in.svm", "\n".join(lines * 3))
    assert cv_accuracy(svmloss(f"train {path} --folds 5 -f json")) < 0.75
    columns = {f"c{n}": np.char.mod("w%d", np.tile(own % 7, 3)) for n, own in enumerate(words.T)}
    rows = table(columns | {"label": np.arange(120) % 2})
    assert cv_accuracy(svmloss("train --categorical auto --folds 5 -f json", rows)) < 0.75


def test_copies_that_are_bound_to_occur_are_ordinary():
    bits = np.random.default_rng(0).integers(2, size=(5, 300))
    for columns in (bits, bits[[0, 0, 0, 0, 0]]):
        rows = table({f"b{n}": own for n, own in enumerate(columns)} | {"label": bits[0]})
        run = svmloss("train --folds 3 -f json", rows)
        assert cv_accuracy(run) == 1 and "cop" not in run.err


def test_too_few_clusters_and_a_flag_without_use():
    write("in.csv", noise(jitter=0.1, site=lambda which: which % 2))
    assert svmloss("train in.csv --cluster site --folds 3").refused("too few: 2")
    assert svmloss("train in.csv --cluster site").refused("--folds")
    assert svmloss("train in.csv --cluster sight --folds 2").refused('"site"')
    for binary in ("", "--binary"):  # each fold is trained on the other class alone
        assert cv_accuracy(svmloss(f"train in.csv --cluster site --folds 2 {binary} -f json")) == 0


def test_whole_clusters_are_dealt_evenly():
    clusters = np.arange(600) // 5
    labels = 1 * (clusters < 20)
    numbers = fold_numbers(labels, "ab", 4, 0, clusters)
    assert np.ptp(numbers.reshape(-1, 5), axis=1).max() == 0
    assert np.bincount(2 * numbers + labels).tolist() == [125, 25] * 4
    assert (numbers != fold_numbers(labels, "ab", 4, 1, clusters)).any()


def test_a_chain_of_clusters_is_joined():
    rows = np.arange(100)
    order = np.random.default_rng(0).permutation(50)
    both = joined(order[rows // 2], (rows + 1) // 2 + (rows >= 60))
    assert len(set(both[:60])) == len(set(both[60:])) == 1 and both[0] != both[-1]
