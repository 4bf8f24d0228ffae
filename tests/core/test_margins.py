import pytest
from helpers import svmloss, value


@pytest.mark.parametrize(
    ("arguments", "losses"),
    [
        ("-s -4388799.9,-4388800.89 -y 0", [0.01]),
        ("-s '4388800.89,4388799.9; 0,5' -y 0,0", [0.01, 6]),
        ("-s '0.1,0.4; 0,5' -y 0,0 --margin -0.3", [0, 4.7]),
        ("-s 0.3,0.1 -y 0 --margin 0.2", [0]),
    ],
)
def test_a_margin_met_or_narrowly_missed_is_as_on_paper_at_any_sign_and_size(arguments, losses):
    assert svmloss(f"{arguments} -f json").losses == losses


def test_a_margin_is_not_mistaken_for_noise_beside_huge_scores():
    assert value("-s 1000000000000000,1000000000000000.25 -y 0") == 1.25


def test_a_small_loss_just_above_a_short_decimal_keeps_its_digits():
    """Both scores are exact in a float, and 2 ** -45 is far more than rounding explains."""
    found = value(f"-s 2,{1 + 2**-45!r} -y 0")
    assert found == pytest.approx(2**-45, rel=1e-9, abs=0)
