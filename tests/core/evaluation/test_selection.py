import pytest
from helpers import svmloss, tiny_blocks

LOSSES = [7 * row % 11 + 1 for row in range(40)]
TABLE = "id,a,b,label\n" + "".join(
    f"r{row},1.5,{loss + 0.5},a\n" for row, loss in enumerate(LOSSES)
)


def ids(options):
    with tiny_blocks():
        return [example["id"] for example in svmloss(f"{options} -f json", TABLE).json["examples"]]


def test_as_many_examples_are_shown_from_many_blocks_as_from_one():
    whole = svmloss("", TABLE).out
    with tiny_blocks():
        assert svmloss("", TABLE).out == whole
    assert "r19 " in whole and "r20 " not in whole


@pytest.mark.parametrize("most", [1, 3, 6])
def test_the_worst_of_many_blocks_come_highest_first_and_earliest_among_equals(most):
    ranking = sorted(range(40), key=lambda row: -LOSSES[row])
    assert ids(f"--worst {most}") == [f"r{row}" for row in ranking[:most]]


def test_examples_are_found_by_id_or_position_in_any_block():
    assert ids("--example r37 --example 2 --example 40") == ["r37", "r1", "r39"]


def test_an_unknown_id_is_refused_with_the_count_of_all_blocks():
    with tiny_blocks():
        assert svmloss("--example nobody", TABLE).refused("nobody", "40")


def test_a_late_example_displaces_the_last_of_the_worst():
    losses = [90, 80, 70, 60, *[1] * 30, 65]
    table = "a,b,label\n" + "".join(f"1.5,{loss}.5,a\n" for loss in losses)
    with tiny_blocks():
        assert svmloss("--worst 4 -f json", table).losses == [90, 80, 70, 65]
