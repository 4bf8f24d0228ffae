from itertools import product

import numpy as np
import pytest

from svmloss_cli.core.evaluation.halves import intervals

TRIALS = 1500


def interval(changes, weights, level):
    return intervals(changes[None], weights[None], level)[0]


@pytest.mark.parametrize(("level", "fewest"), [(0.95, 6), (0.99, 8)])
def test_the_fewest_clusters_give_their_range(level, fewest):
    changes, ones = np.arange(1.0, fewest + 1), np.ones(fewest)
    assert interval(changes, ones, level) == (1, fewest)
    assert interval(changes[1:], ones[1:], level) is None


@pytest.mark.parametrize("size", [6, 7, 10])
def test_over_all_signs_the_false_alarms_are_exactly_as_few_as_promised(size):
    sizes, weights = np.random.default_rng(0).lognormal(0, 2, (2, size))
    lows = [interval(sizes * signs, weights, 0.95)[0] for signs in product((-1, 1), repeat=size)]
    assert sum(low > 0 for low in lows) == int(0.025 * 2**size)


@pytest.mark.parametrize("size", [12, 300])
@pytest.mark.parametrize("tails", [1, 30])
def test_it_holds_the_true_change_95_times_in_100(size, tails):
    random = np.random.default_rng(0)
    weights = random.lognormal(0, 1, (TRIALS, size))
    changes = weights * (3 + random.standard_t(tails, (TRIALS, size)))
    low, high = np.transpose([interval(*own, 0.95) for own in zip(changes, weights, strict=True)])
    assert [np.mean(low > 3), np.mean(high < 3)] == pytest.approx([0.025, 0.025], abs=0.013)


def test_an_outlier_moves_only_its_own_end():
    changes = np.random.default_rng(0).normal(1, 1, 100)
    low, high = interval(np.append(changes, 1e30), np.ones(101), 0.95)
    assert 0.7 < low < 1 and high > 1e20
