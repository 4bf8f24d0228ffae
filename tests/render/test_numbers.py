import pytest

from svmloss_cli.render.numbers import for_people, for_programs, percent


@pytest.mark.parametrize(
    ("number", "precision", "text"),
    [
        (15.8 / 3, None, "5.2667"),
        (15.8 / 3, 2, "5.27"),
        (5.1 - 3.2 + 1, 17, "2.9"),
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
