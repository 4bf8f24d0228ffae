import pytest
from helpers import LECTURE, svmloss


@pytest.mark.parametrize(
    ("number", "is_right"),
    [("5.266669", True), ("5.266663", True), ("5.266680", False), ("5.266650", False)],
)
def test_a_long_number_has_to_match_to_six_digits(number, is_right):
    """The loss is 15.8 / 3."""
    matches = svmloss(f"compare {LECTURE} --match {number} -f json").json["matches"]
    assert (["classroom"] in matches) is is_right


@pytest.mark.parametrize("number", ["1.12", "1.13"])
def test_a_half_may_be_rounded_either_way(number):
    matches = svmloss(f"compare -s 2,2.125 -y 0 --match {number} -f json").json["matches"]
    assert ["classroom"] in matches


def test_a_square_w_used_the_wrong_way_round_is_recognised():
    """W gives the scores 21 and 37; its transpose gives 71 and 32."""
    model = "--features 1,10 --weights '1,2; 7,3' --weights-layout classes-by-features -y 1"
    found = svmloss(f"compare {model} --match 40.000 -f json").json
    assert ["transposed"] in found["matches"]


def test_labels_of_zero_and_one_are_no_explanation_for_several_scores():
    found = svmloss("compare -s 1,5,9 -y 0 --match 2.0000 -f json").json
    assert not any("labels-0-1" in names for names in found["matches"])
