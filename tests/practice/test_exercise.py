import numpy as np
import pytest
from helpers import svmloss
from pytest import approx

from svmloss_cli.core.judging.diagnosis import with_one_slip
from svmloss_cli.core.judging.slips import Calculation
from svmloss_cli.practice.draws import PRACTICE_SLIPS
from svmloss_cli.practice.kinds import assign
from svmloss_cli.practice.seeds import seed_for

SEEDS = list(map(str, range(60)))
LOSS_KINDS = ["loss", "squared", "weighted", "linear", "binary"]


def exercise_for(kind, seed):
    return assign(kind, seed).exercise


# Teachers have handed these out. They must never change.
PINNED = {
    ("loss", "week3"): "-1.4,1.9,1; -0.5,0.8,0.9; 2.5,3.6,3.9; 2.3,0.1,-1.7"
    " -y frog,cat,cat,car --classes cat,car,frog",
    ("loss", "七"): "1.4,-0.1,1.2; 2.3,0.9,-1.4; -0.8,2,1; -1.8,-1.8,-1"
    " -y frog,car,cat,cat --classes cat,car,frog",
    ("squared", "week3"): "2,2,-1; 3,-1,1; 0,1,-2; 0,4,1"
    " -y cat,frog,frog,car --classes cat,car,frog --squared",
    ("squared", "七"): "3,-2,3; 1,3,4; 4,4,0; -1,-2,3"
    " -y cat,car,frog,frog --classes cat,car,frog --squared",
    ("weighted", "week3"): "3,1,0.5; 4,3.5,4; 1,-1.5,3.5; 4,2,0"
    " -y car,cat,frog,cat --classes cat,car,frog --class-costs 2,1,2",
    ("weighted", "七"): "2,2,2; -1.5,-1,0.5; 2,3,0.5; -1,2.5,-0.5"
    " -y frog,cat,cat,car --classes cat,car,frog --class-costs 4,3,3",
    ("linear", "week3"): "-2,-2; 3,-2 --weights 0,-2; -1,2; 0,1 --bias -1.5,1,1.5"
    " -y frog,cat --classes cat,car,frog --reg 0.1",
    ("linear", "七"): "-1,3; -2,1 --weights -1,1; -1,-2; -1,2 --bias 0.5,-0.5,-1"
    " -y frog,car --classes cat,car,frog --reg 0.2",
    ("binary", "week3"): "-2.1; 1.1; -0.9; -2.3; -2.4 -y -1,1,1,-1,1 --classes -1,1",
    ("binary", "七"): "-2.1; 2.2; -0.9; 0.2; 2.4 -y -1,1,1,-1,1 --classes -1,1",
    ("gradient", "week3"): "1.5,-1,2; -1,2.5,3; -0.5,3,4; 4,3.5,4"
    " -y cat,frog,cat,car --classes cat,car,frog",
    ("gradient", "七"): "0,-0.5,1.5; 2.5,4,-1.5; -0.5,2.5,-1; -2,1.5,-0.5"
    " -y frog,car,cat,car --classes cat,car,frog",
    ("max-margin", "week3"): "6,-2; 1,0; 0,3; 0,0; 4,-1; 5,0 -y -1,1,1,1,-1,-1 --classes -1,1",
    ("max-margin", "七"): "4,0; -2,2; 0,4; -2,4; 5,-1; 1,-2 -y 1,-1,1,-1,1,-1 --classes -1,1",
}


@pytest.mark.parametrize(("kind", "seed"), PINNED)
def test_a_seed_gives_the_same_problem_in_every_release(kind, seed):
    assert " ".join(exercise_for(kind, seed).arguments()[2:]) == PINNED[kind, seed]


def test_a_name_gives_the_same_seed_in_every_release_however_it_is_encoded():
    assert seed_for("hw1", "Student A") == "bmccxhxc"
    assert seed_for("hw1", "Zo\u00eb") == seed_for("hw1", "Zoe\u0308")


@pytest.mark.parametrize("kind", [*LOSS_KINDS, "gradient"])
def test_every_problem_can_be_done_on_paper(kind):
    seen = set()
    for seed in SEEDS:
        exercise = exercise_for(kind, seed)
        arguments = exercise.arguments()[1:]
        run = svmloss(["explain", *arguments, "-f", "json"])
        terms = [term for example in run.json["examples"] for term in example["terms"]]
        violations = np.array([term["violation"] for term in terms])
        assert (run.err, len(terms) <= 8) == ("", True)
        assert violations.min() < 0 < violations.max() <= 6
        assert 10 * violations == approx((10 * violations).round())
        assert np.array(exercise.answer()) == approx(np.round(exercise.answer(), 3))
        seen.add(tuple(arguments))
    assert len(seen) == len(SEEDS)


@pytest.mark.parametrize("kind", LOSS_KINDS)
def test_each_slip_gives_a_number_of_its_own(kind):
    """A slip that gives the answer for every seed does not apply to the kind."""
    changes = {}
    for seed in SEEDS:
        exercise = exercise_for(kind, seed)
        slipped = list(with_one_slip(Calculation(exercise.problem, exercise.batch), PRACTICE_SLIPS))
        for found in slipped:
            changes.setdefault(found.names[0], []).append(abs(found.value - exercise.answer()))
        wrong = [round(f.value, 2) for f in slipped if f.value != approx(exercise.answer())]
        assert len(set(wrong)) == len(wrong)
    applying = {name for name, gaps in changes.items() if max(gaps) > 1e-9}
    assert applying == {slip.name for slip in exercise.blueprint.slips}
    assert min(min(changes[name]) for name in applying) > 0.1


@pytest.mark.parametrize("kind", LOSS_KINDS)
def test_to_two_decimals_a_slip_on_paper_matches_no_other(kind):
    for seed in ("hpmhwcdn", *map(str, range(300))):
        exercise = exercise_for(kind, seed)
        on_paper = [slip for slip in exercise.blueprint.slips if slip.on_paper]
        slipped = with_one_slip(Calculation(exercise.problem, exercise.batch), on_paper)
        values = sorted([exercise.answer(), *(found.value for found in slipped)])
        assert np.diff(values).min() > 0.01


def test_each_slip_in_a_gradient_is_named():
    for seed in SEEDS[:15]:
        right = np.array(exercise_for("gradient", seed).answer())
        slipped = {
            "sign": -right,
            "not-divided-by-n": 4 * right,
            "true-class-once": right.clip(-0.25),
            "true-class-missing": right.clip(0),
            "transposed": right.T,
        }
        for name, theirs in slipped.items():
            asked = ["practice", "gradient", "--seed", seed, "--answer", theirs.tolist()]
            assert svmloss([*asked, "-f", "json"]).json["slips"] == [name]
