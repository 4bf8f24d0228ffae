import numpy as np
import pytest
from helpers import LECTURE, svmloss, tiny_blocks, write


def wrong(arguments, stdin=""):
    run = svmloss(f"{arguments} -f json", stdin)
    assert run.json["ok"] is (run.status == 0) is (not run.json["wrong"])
    return run.json["wrong"]


@pytest.mark.parametrize("command", ["loss", "explain"])
@pytest.mark.parametrize(
    ("numbers", "ids"),
    [
        ("2.9,0,12.9", []),
        ("'29/10; 0; 13'", []),
        ("'tensor([ 2.9000,  0.0000, 12.9000], grad_fn=<Sum>)'", []),
        ("3,0,12.90001", ["1"]),
        ("2.9,0.1,6.7", ["2", "3"]),
    ],
)
def test_each_number_is_judged_to_its_digits(command, numbers, ids):
    assert wrong(f"{command} {LECTURE} --expect-each {numbers}") == ids


@pytest.mark.parametrize(
    "content",
    [
        "2.9\n0\n6.7\n",
        "2.9 0 6.7\n",
        "[2.9, 0, 6.7]",
        "mine\n2.9\n0\n6.7\n",
        "id;x;Loss\n3;1;6,7\n1;1;2,9\n2;1;0\n",
        ",0\n0,2.9\n1,0.0\n2,6.7\n",
    ],
)
def test_a_file_of_losses(content):
    assert wrong(f"{LECTURE} --expect-each {write('mine.txt', content)}") == ["3"]


def test_float32_passes_and_a_programs_zero_is_no_rounded_number():
    random = np.random.default_rng(0)
    scores, labels = random.normal(0, 8, (3000, 3)), random.integers(3, size=3000)
    scores[0], labels[0] = [1, 0.03, -5], 0
    np.savez("s.npz", scores=scores, labels=labels)
    single = scores.astype("f4")
    losses = np.maximum(0, single - single[np.arange(3000), labels, None] + 1).sum(axis=1) - 1
    losses[0] = 0
    np.save("mine.npy", losses)
    assert wrong("s.npz --expect-each mine.npy") == ["1"]


def test_the_programs_own_rows_pass_in_small_batches():
    svmloss("samples/digits.csv -o mine.csv")
    with tiny_blocks(2000):
        assert wrong("samples/digits.csv --expect-each mine.csv") == []


def test_typed_decimal_commas():
    assert wrong("-s '1 2,5; 0 0,5' -y 0,0 --expect-each '2,5 1,5' --decimal-comma") == []


def test_the_list_may_include_examples_that_are_left_out():
    for numbers in ("2,0", "2,7,0"):
        assert wrong(f"-s '1,2; 0,0; 5,1' -y 0,-100,0 --expect-each {numbers}") == []


def test_the_first_wrong_example_is_worked_in_every_format():
    asked = f"{LECTURE} --expect-each 2.9,1,6.7"
    for text in (svmloss(asked).words, svmloss(f"{asked} -f value").err):
        assert "max(0, 1.3 - 4.9 + 1)" in text and "L_3" not in text
        assert "if the sum included the true class" in text


def test_a_list_that_does_not_fit_is_an_error():
    assert svmloss(f"{LECTURE} --expect-each 2.9,0").refused("2 numbers", "3 examples")
    assert svmloss(f"{LECTURE} --expect-each 2.9,x,1").refused("--expect-each", '"x"')
    assert svmloss(f"{LECTURE} --expect-each {LECTURE}").refused('"loss"')


def test_both_checks_must_pass():
    assert svmloss(f"{LECTURE} --expect 5.27 --expect-each 2.9,0,1 -f json").json["ok"] is False
    assert svmloss(f"{LECTURE} --expect 9 --expect-each 2.9,0,12.9 -f json").json["ok"] is False


@pytest.mark.parametrize("command", ["loss", "explain"])
@pytest.mark.parametrize(
    ("number", "ok", "of"),
    [
        ("2.9", True, "example"),
        ("5.27", True, "total"),
        ("3.9", False, "example"),
        ("15.8", False, "total"),
    ],
)
def test_with_one_example_either_loss_passes(command, number, ok, of):
    found = svmloss(f"{command} {LECTURE} --example 1 --expect {number} -f json").json
    assert (found["ok"], found["likely"], found["loss_of"]) == (ok, not ok, of)


def test_it_says_which_loss_it_was_and_two_examples_mean_the_total():
    assert "it is the loss of example 1" in svmloss(f"{LECTURE} --example 1 --expect 2.9").words
    assert svmloss(f"{LECTURE} --example 1 --example 2 --expect 2.9").status == 1
