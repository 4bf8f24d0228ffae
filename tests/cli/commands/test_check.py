import pytest
from helpers import LECTURE, svmloss


@pytest.mark.parametrize(
    ("classes", "observed", "ok", "hints"),
    [
        (10, 8.97, True, []),
        (10, 9.0, True, []),
        (10, 8.1, True, []),
        (10, 8.09, False, []),
        (10, 10.01, False, ["true-class-included"]),
        (100, 100, True, ["true-class-included"]),
        (10, 0.9, False, ["pytorch"]),
        (10, 1.01, False, ["worst-rival"]),
        (10, 2.303, False, ["cross-entropy"]),
        (10, 576, False, ["too-large"]),
        (2, 1, True, []),
    ],
)
def test_verdicts(classes, observed, ok, hints):
    run = svmloss(f"check --num-classes {classes} --observed {observed} -f json")
    assert (
        run.json.items()
        >= {"expected": classes - 1, "observed": observed, "ok": ok, "hints": hints}.items()
    )
    assert run.status == (not ok)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--num-classes 1000000", 999_999),
        ("--num-classes 3 --margin 2 --squared --class-costs 1,2,3", 16),
        ("--num-classes 4 --formulation one-vs-all", 4),
        ("--num-classes 3 --formulation worst-rival --class-costs 1,3,3", 3),
        ("--classes cat,car,frog --class-weights frog=4", 4),
        ("--classes cat,car,frog --cost-matrix samples/costs.csv", 5.333333333),
        ("-s '0,0,0; 0,0,0' -y 0,0 --class-weights 5,1,1 --reduction sum", 20),
        ("-s '0; 0' -y 1,-1", 1),
    ],
)
def test_the_expected_loss_follows_the_options(arguments, expected):
    assert svmloss(f"check {arguments} -f value", terminal=["in"]).json == expected


def test_scores_give_the_observed_loss():
    found = svmloss("check -f json", "a,b,c,label\n.001,-.002,.003,a\n").json
    assert found.items() >= {"expected": 2, "observed": 1.999, "ok": True, "hints": []}.items()
    assert "too-large" in svmloss(f"check {LECTURE}").out


def test_tolerance():
    assert svmloss("check --num-classes 10 --observed 8.97 --tolerance 0.001").status == 1


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("--observed 9", "--num-classes"),
        ("--num-classes 10 --observed nan", "--observed"),
        ("--num-classes 10 --reduction sum", "sum"),
        ("--num-classes 3 -y 0", "--labels"),
        (f"--num-classes 4 {LECTURE}", "3 classes"),
    ],
)
def test_refusals(arguments, word):
    assert svmloss(f"check {arguments}").refused(word)


def test_where_two_causes_fit_it_says_that_it_cannot_tell():
    run = svmloss("check --num-classes 100 --observed 100")
    assert (run.status, "Cannot tell" in run.out, "Pass" in run.out) == (0, True, False)
    assert svmloss("check --num-classes 100 --observed 100 --tolerance 0.0001").status == 1
