from helpers import svmloss, tiny_blocks
from pytest import approx

from svmloss_cli.core.settings import Settings
from svmloss_cli.core.totals import Sum

# Losses of 2, 0.5 and 4, with weights of 3, 1 and 2. Only the second is predicted rightly.
TABLE = "a,b,label,w\n" + "1.5,2.5,a,3\n2.5,2.0,a,1\n4.5,1.5,b,2\n" * 10


def test_weighted_totals_by_class_add_up_over_many_blocks():
    with tiny_blocks():
        found = svmloss("--sample-weight-column w --by-class -f json", TABLE).json
    assert (found["count"], found["sum"], found["total_weight"]) == (30, 145, 60)
    assert (found["loss"], found["accuracy"]) == approx((145 / 60, 1 / 3))
    assert found["by_class"] == [
        {"class": "a", "count": 20, "loss": 6.5 / 4, "accuracy": 0.5},
        {"class": "b", "count": 10, "loss": 4, "accuracy": 0},
    ]


def test_sample_weights_whose_sum_overflows_do_not_give_a_loss_of_zero():
    table = "a,b,label,w\n" + "2.5,1.75,a,1e308\n" * 2
    assert svmloss("--sample-weight-column w -f value", table).refused()


def test_a_loss_and_a_penalty_that_overflow_together_are_refused():
    assert svmloss("-s 0,1e308 -y 0 --weights '1e154; 0' --reg 1 -f value").refused()


def test_some_libraries_divide_a_weighted_sum_by_the_count():
    sums = Sum(loss=12.0, sample_weight=6.0, examples=2)
    assert [sums.data_loss(Settings(divides_by_count=own)) for own in (False, True)] == [2, 6]
