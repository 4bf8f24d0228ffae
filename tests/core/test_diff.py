from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from svmloss_cli.core.batch import batch_of, score
from svmloss_cli.core.diff import Changes, Outcomes, Pairs
from svmloss_cli.core.settings import Settings

TRIALS = 2000
WEIGHTINGS = {
    "none": lambda random, size: np.ones(size),
    "uniform": lambda random, size: random.uniform(0.1, 3, size),
    "skewed": lambda random, size: random.lognormal(0, 1, size),
    "mask": lambda random, size: 1.0 * (random.random(size) < 0.3),
}


def pairs_of(old, new, weights):
    zeros = np.zeros(len(old), np.intp)
    return Pairs(*(Outcomes(None, zeros, zeros, zeros, own, weights, zeros) for own in (old, new)))


def change_of(old, new, weights, cuts=()):
    changes, pairs = Changes(), pairs_of(old, new, weights)
    for start, end in pairwise([0, *cuts, len(pairs)]):
        changes.add(pairs[start:end])
    [change] = changes.each(Settings())
    return change


def verdicts(size, weighting, gain=0.0):
    """Of many test sets. Both models find the same examples hard, and each has its own noise."""
    random, count = np.random.default_rng(0), TRIALS * size
    labels = random.integers(3, size=count)
    truth = np.eye(3)[labels]
    shared = 2 * truth + random.standard_normal((count, 3))
    old, new = (
        score(
            batch_of(shared + lead * truth + random.normal(0, 0.5, (count, 3)), labels), Settings()
        )
        for lead in (0, gain)
    )
    changes, weights = Changes(), WEIGHTINGS[weighting](random, count)
    changes.add(pairs_of(old.losses, new.losses, weights), np.arange(count) // size)
    each = changes.each(Settings())
    assert np.mean([change.trusted_interval is not None for change in each]) > 0.99
    return {name: n / TRIALS for name, n in Counter(c.verdict for c in each).items()}


@pytest.mark.parametrize(("size", "weighting"), [(50, "none"), *((300, w) for w in WEIGHTINGS)])
def test_equally_good_models_are_unclear_95_times_in_100(size, weighting):
    shares = verdicts(size, weighting)
    assert shares["unclear"] == pytest.approx(0.95, abs=0.015)  # chance alone gives ± 0.005
    assert shares["worse"] == pytest.approx(0.025, abs=0.012)


@pytest.mark.parametrize("weighting", ["none", "uniform"])
def test_a_better_model_is_found(weighting):
    shares = verdicts(300, weighting, gain=0.4)
    assert shares["better"] > 0.9 and "worse" not in shares


def test_the_standard_error_is_the_textbook_one():
    old, new = np.random.default_rng(0).exponential(size=(2, 50))
    change = change_of(old, new, np.ones(50), cuts=(1, 20))
    assert change.mean == pytest.approx((new - old).mean())
    assert change.standard_error == pytest.approx((new - old).std(ddof=1) / 50**0.5)


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_the_unit_of_the_weights_does_not_matter(unit):
    old, new, weights = np.random.default_rng(0).exponential(size=(3, 50))
    weights[:5] = 0
    mean = np.average(new - old, weights=weights)
    error = np.sqrt(45 / 44 * ((weights * (new - old - mean)) ** 2).sum()) / weights.sum()
    change = change_of(old, new, unit * weights, cuts=(3, 20))
    assert (change.mean, change.standard_error) == pytest.approx((mean, error))


def test_a_small_spread_survives_beside_a_large_change():
    spread = np.random.default_rng(0).standard_normal(100)
    change = change_of(np.zeros(100), 1e9 + spread, np.ones(100), cuts=(10, 60))
    assert change.standard_error == pytest.approx(spread.std(ddof=1) / 10, rel=1e-5)


@pytest.mark.parametrize(
    ("weights", "verdict"),
    [([1] * 29, "unclear"), ([0.1] * 30, "worse"), ([1000] + [1] * 99, "unclear")],
)
def test_a_verdict_needs_30_examples_that_count(weights, verdict):
    losses = np.linspace(1, 2, len(weights))
    assert change_of(0 * losses, losses, np.array(weights, float)).verdict == verdict
