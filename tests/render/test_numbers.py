import json
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest
from helpers import svmloss

from svmloss_cli.render.numbers import for_people, for_programs, percent


@pytest.mark.parametrize(
    ("number", "precision", "text"),
    [
        (15.8 / 3, None, "5.2667"),
        (15.8 / 3, 2, "5.27"),
        (5.1 - 3.2 + 1, 14, "2.9"),
        (5.1 - 3.2 + 1, 17, "2.8999999999999995"),
        (3.0, 17, "3"),
        (100.0, None, "100"),
        (100.0, 0, "100"),
        (-0.0, None, "0"),
        (0.00125, None, "0.0013"),
        (2.675, 2, "2.68"),
        (1.5e-9, None, "1.5e-09"),
        (-4e-5, None, "-4e-05"),
        (0.4, 0, "4e-01"),
        (1e-10, 0, "1e-10"),
        (864225.5237, None, "864225.5237"),
        (1e17, None, "1e+17"),
    ],
)
def test_for_people(number, precision, text):
    assert for_people(number, precision) == text


def test_for_programs():
    assert [for_programs(n) for n in (15.8 / 3, 5.1 - 3.2 + 1, -0.0)] == ["5.266666667", "2.9", "0"]


def test_a_percentage_is_extreme_only_if_it_is_exact():
    assert list(map(percent, (0, 1e-9, 1 - 1e-9, 1))) == ["0%", "0.01%", "99.99%", "100%"]


def test_decimals_are_rounded_as_by_hand():
    random = np.random.default_rng(0)
    for units, places in zip(random.integers(-(10**7), 10**7, 5000), range(5000), strict=True):
        number, decimals = Decimal(int(units)).scaleb(-(places % 7)), places % 5
        rounded = number.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP).normalize()
        assert for_people(float(number), decimals) == f"{rounded:f}" or not rounded


@pytest.mark.parametrize("form", ["json", "jsonl", "csv"])
def test_with_every_digit_a_float_reads_back_the_same(form):
    random = np.random.default_rng(0)
    scores = random.normal(size=(60, 2)) * 10.0 ** random.integers(-300, 300, (60, 2))
    np.savez("a.npz", scores=scores, labels=np.zeros(60, int))
    out = svmloss(f"a.npz --show scores --precision 17 -f {form}").out
    if form == "csv":
        found = [list(map(float, line.split(",")[-2:])) for line in out.splitlines()[1:]]
    else:
        rows = json.loads(out)["examples"] if form == "json" else map(json.loads, out.splitlines())
        found = [row["scores"] for row in rows]
    assert found == scores.tolist()
