from unittest.mock import patch

import numpy as np
import pytest
from helpers import LECTURE, LINEAR, svmloss, tiny_batches, typed, write

from svmloss_cli.cli.commands import grad as grad_command
from svmloss_cli.core import loss
from svmloss_cli.core.judging.conventions import CONVENTIONS

MODEL = f"{LINEAR} --reg 0.1"
D_DATA = np.array([[1.3, 0], [-1, -0.4], [-0.3, 0.4]]) / 9
D_PENALTY = 0.2 * np.array([[-1, 1], [2, 1], [0, -2]])
RIGHT = D_DATA + D_PENALTY


def test_scores():
    assert svmloss("grad -s 3.2,5.1,-1.7 -y 0 --squared -f csv").out == "-5.8,5.8,0\n"


def test_a_linear_model():
    found = svmloss(f"grad {MODEL} -f json").json
    assert np.allclose(found["d_weights"], RIGHT)
    assert np.allclose(found["d_bias"], [0, -1 / 9, 1 / 9])


def test_the_gradient_has_the_layout_and_order_of_w():
    write("w.csv", ",frog,cat,car\nx2,-2,1,1\nintercept,0.5,0,-0.5\nx1,0,-1,2\n")
    arguments = "--features samples/points.csv --weights w.csv --reg 0.1 --classes cat,car,frog"
    found = svmloss(f"grad {arguments} -f json").json
    assert np.allclose(found["d_weights"], RIGHT[[2, 0, 1], ::-1].T)
    assert np.allclose(found["d_bias"], [1 / 9, 0, -1 / 9])


def test_the_derivation():
    assert "+1 to car, -1 to frog" in svmloss(f"grad {LECTURE}").out
    out = svmloss(f"grad {MODEL}").words
    assert "+x to frog, -x to cat" in out
    assert "∂L/∂W_car = ([-0.1, 0.5] - [0.3, 0.8] - [0.6, 0.1]) / 9 + 2 × 0.1 × [2, 1]" in out


def test_a_kink_is_no_failure():
    run = svmloss("grad -s 2.3,1.3,-4 -y 0 --numeric")
    assert run.status == 0
    assert "2 at a kink" in run.words


def test_a_large_w_is_sampled():
    random = np.random.default_rng(0)
    np.save("x.npy", random.integers(256, size=(30, 500), dtype=np.uint8))
    np.save("w.npy", random.normal(0, 0.01, (4, 500)))
    np.save("y.npy", random.integers(4, size=30))
    run = svmloss("grad --features x.npy --weights w.npy --labels-file y.npy --reg 1 --numeric")
    assert run.status == 0
    assert "204 coordinates sampled from 2,004" in run.words


@pytest.mark.parametrize(
    ("theirs", "ok", "slips"),
    [
        (RIGHT.round(4), True, []),
        (9 * D_DATA + D_PENALTY, False, ["not-divided-by-n"]),
        (D_DATA + D_PENALTY / 2, False, ["half-penalty"]),
        (D_DATA, False, ["penalty-missing"]),
        (-RIGHT, False, ["sign"]),
        (RIGHT.T, False, ["transposed"]),
        (9 * D_DATA, False, ["not-divided-by-n", "penalty-missing"]),
        (RIGHT + 0.001, False, []),
    ],
)
def test_against(theirs, ok, slips):
    arguments = f"grad {MODEL} --against '{typed(theirs)}'"
    run = svmloss(f"{arguments} -f json")
    assert (run.status, run.json["ok"], run.json["slips"]) == (not ok, ok, slips)
    assert all(slip in svmloss(arguments).out for slip in slips)


def test_its_own_csv_passes_though_it_starts_like_a_header():
    example = "grad -s '0;0' -y 1,-1 --reduction sum"
    for command in (example, "grad -s '0,0,5; 0,5,0' -y 2,1 --formulation one-vs-all --margin 0"):
        svmloss(f"{command} -o g.csv")
        assert svmloss(f"{command} --against g.csv").status == 0
    write("g.csv", "0,1\n")
    assert svmloss("grad -s 2,0 -y 0 --formulation one-vs-all --against g.csv").status == 0


def test_a_rounded_gradient_is_told_from_a_wrong_one():
    command = "grad -s '1,2; 1,2; 1,2' -y 0,0,0 --against"
    assert "more digits" in svmloss(f"{command} '-.33 .33; -.33 .33; -.33 .33'").out
    assert "No known slip" in svmloss(f"{command} '-.31 .33; -.33 .33; -.33 .33'").out


def test_a_gradient_of_another_size_is_bad_input():
    assert svmloss(f"grad {MODEL} --against 1,2").refused("1 × 2", "3 × 2")


def test_the_numeric_check_fails_if_the_gradient_is_wrong():
    with patch.object(loss, "hinge_slope", lambda violation, settings: 2.0 * (violation > 0)):
        run = svmloss(f"grad {LECTURE} --numeric")
        assert (run.status, "disagree at 5 of 9" in run.out) == (1, True)
        assert svmloss(f"grad {LECTURE} --numeric -f json").json["ok"] is False


def test_beside_csv_the_verdict_goes_to_standard_error():
    run = svmloss("grad -s 1,2 -y 0 --against 1,-1 -f csv")
    assert (run.status, run.out) == (1, "-1,1\n")
    assert "differs in 2 of 2 cells." in run.err and "sign were reversed" in run.err


@pytest.mark.parametrize("count", [3, 30_000])
def test_the_allowance_shrinks_with_the_entries(count):
    labels = np.arange(count) % 2
    right = (1 - 2 * np.eye(2)[labels]) / count
    np.savez("s.npz", scores=0 * right, labels=labels)
    for theirs, ok in ((right.astype("f4"), True), (0 * right, False), (right / 2, False)):
        np.save("g.npy", theirs)
        assert svmloss("grad s.npz --against g.npy -f csv").status == (not ok)


@pytest.mark.parametrize(("true", "slip"), [(-1, "true-class-once"), (0, "true-class-missing")])
def test_slips_in_the_true_class(true, slip):
    assert svmloss(f"grad -s 1,2,3 -y 0 --against {true},1,1 -f json").json["slips"] == [slip]
    linear = f"--features 2 --weights '1;2;3' -y 0 --against {2 * true},2,2"
    assert svmloss(f"grad {linear} -f json").json["slips"] == [slip]


@pytest.mark.parametrize("name", [c.name for c in CONVENTIONS if c.can_be_applied])
def test_the_gradient_of_each_library_agrees_with_its_differences(name):
    assert svmloss(f"grad -s '-1,-2,-.5; 1,2,-3' -y 0,2 --as {name} --numeric").status == 0


def test_the_gradient_for_b_is_shown_only_if_there_is_a_b():
    asked = "grad --features 1,2 --weights '1,0; 0,1; 1,1' -y 0"
    assert "∂L/∂b" not in svmloss(asked).out
    assert "∂L/∂b" in svmloss(f"{asked} --bias 0,0,0").out


@pytest.mark.parametrize("form", ["latex", "markdown"])
def test_a_feature_has_a_subscript_in_math_but_a_class_of_that_name_does_not(form):
    assert "$x_{2}$" in svmloss(f"grad --features 1,2 --weights '1,0; 0,1; 1,1' -y 0 -f {form}").out
    assert "x_{" not in svmloss(f"grad -s 1,2 --classes x1,x2 -y x1 -f {form}").out


@pytest.mark.parametrize("flags", ["", "--reduction sum --squared", "--sample-weight-column v"])
def test_a_gradient_that_is_written_in_parts_is_that_of_the_whole(flags):
    random = np.random.default_rng(0)
    scores, labels = random.normal(size=(50, 3)), random.integers(3, size=50)
    np.savez("a.npz", scores=scores, labels=labels, v=random.integers(4, size=50))
    with tiny_batches(), patch.object(grad_command, "HELD_IN_MEMORY", 500):
        lines = svmloss(f"grad a.npz {flags} -f csv").out.splitlines()
    whole = svmloss(f"grad a.npz {flags} -f json").json["d_scores"]
    assert [list(map(float, line.split(","))) for line in lines] == whole


def test_steps_that_diverge_name_the_rate():
    asked = "grad --features 1,2 --weights '1,0; 0,1; 1,-1' -y 0 --reg 1 --step 100 --steps 1000"
    assert svmloss(asked).refused("at step 6", "--step")


LINE = "--features '1,2; 3,1; 1,1' -y 1,-1,1 --weights 0.1,0.1"


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("--bias 0 --against 1,-2", 0),
        ("--bias 0 --against 1,-2,-1", 0),
        ("--bias 0 --against '1; -2; -1'", 0),
        ("--bias 0 --against 1,-2,1", 1),
        ("--bias 0 --against 1,-2,-1,0", 2),
        ("--against 1,-2,-1", 2),
    ],
)
def test_a_gradient_may_have_its_b(flags, status):
    assert svmloss(f"grad {LINE} --reduction sum {flags}").status == status


@pytest.mark.parametrize(
    ("weights", "theirs"),
    [
        ("1,0; 0,1; 1,1", "-2,-4,-2\n1,2,1\n1,2,{}\n"),
        ("1,0,1; 0,1,1", "-2,1,1\n-4,2,2\n-2,1,{}\n"),
        ("1,0; 0,1; 1,1", "bias,x2,x1\n-2,-4,-2\n1,2,1\n{},2,1\n"),
        ("1,0,1; 0,1,1", ",0,1,2\nintercept,-2,1,{}\nx1,-2,1,1\nx2,-4,2,2\n"),
    ],
)
def test_b_is_checked_in_every_layout(weights, theirs):
    asked = f"grad --features 1,2 -y 0 --weights '{weights}' --bias 0,0,0 --against"
    assert svmloss(f"{asked} {write('g.csv', theirs.format(1))}").status == 0
    wrong = svmloss(f"{asked} {write('g.csv', theirs.format(7))}")
    assert (wrong.status, "1 of 9 cells" in wrong.words) == (1, True)


TEXTBOOK = "--features '1,1; 2,3; 2,2' -y -1,1,-1 --weights 0.4,0.8 --bias -2.2 -C 2"


def test_the_objective_with_c():
    found = svmloss(f"loss {TEXTBOOK} -f json").json
    assert (found["loss"], found["reg_loss"], found["settings"]["C"]) == (2.8, 0.4, 2)
    assert "L = 2 × (0 + 0 + 1.2) + 0.5 × 0.8" in svmloss(f"explain {TEXTBOOK}").out
    found = svmloss(f"grad {TEXTBOOK} --numeric -f json").json
    assert (found["d_weights"], found["d_bias"], found["ok"]) == ([[4.4, 4.8]], [2], True)
    assert svmloss(f"grad {TEXTBOOK} --against 2.4,2.8,1 -f json").json["slips"] == ["c-missing"]


def test_the_answer_of_solve_has_its_objective_and_the_subgradient_0():
    points = "'0,0; 2,0; 3,1; 1,0; 4,3' -y -1,-1,1,1,1 -C 3"
    objective = svmloss(f"solve -s {points} --save m.json -f value").json
    assert svmloss(f"loss --model m.json --features {points} -f value").json == objective
    assert svmloss(f"grad --model m.json --features {points} --against 0,0,0").status == 0


@pytest.mark.parametrize("flag", ["--reg 1", "--reduction mean", "--penalty l1", "--as pytorch"])
def test_c_sets_the_whole_objective(flag):
    assert svmloss(f"grad {TEXTBOOK} {flag}").refused("-C", flag.split()[0])
    assert svmloss(f"grad {LECTURE} -C 1").refused("-C", "--weights")
    assert svmloss(f"grad {LINE} -C 0").refused("-C", "above 0")


def test_points_as_columns_get_a_hint():
    asked = "grad --features '1,2,0; 1,3,0' --weights 1,1"
    assert svmloss(f"{asked} -y -1,1,-1").refused("--transpose")
    assert svmloss(f"{asked} -y -1,1,-1 --transpose").status == 0
    assert svmloss(f"{asked},1,1 -y -1,1").refused("--bias")
