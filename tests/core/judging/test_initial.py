import math

import pytest
from helpers import svmloss, tiny_blocks, value


def verdict(arguments):
    found = svmloss(f"check {arguments} -f json").json
    return found["ok"], found["hints"]


def test_the_softmax_loss_is_recognised_with_the_penalty_added():
    model = "--features 0 --weights '1; 1; 1; 1; 1' -y 0 --reg 0.2"
    assert verdict(f"{model} --observed {math.log(5) + 1}") == (False, ["cross-entropy"])


def test_the_softmax_loss_is_recognised_when_summed():
    scores = "-s '0,0,0,0,0; 0,0,0,0,0; 0,0,0,0,0' -y 0,1,2 --reduction sum"
    assert verdict(f"{scores} --observed {3 * math.log(5)}") == (False, ["cross-entropy"])


@pytest.mark.parametrize(("observed", "ok"), [(0, True), (0.01, False)])
def test_without_a_margin_only_zero_passes(observed, ok):
    assert verdict(f"--num-classes 3 --margin 0 --observed {observed}")[0] is ok


def test_the_expected_loss_weighs_the_classes_of_every_block():
    table = "a,b,label\n" + "0.5,0.5,a\n" * 30 + "0.5,0.5,b\n" * 10
    with tiny_blocks():
        assert value("check --class-weights 1,5 --raw-scores", table) == (30 + 5 * 10) / 40
