from collections import Counter
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest

from svmloss_cli.core.batch import Batch, Scored
from svmloss_cli.core.clusters import keys_of_numbers
from svmloss_cli.core.diff import Change, Comparer, Pairs
from svmloss_cli.core.evaluation import halves
from svmloss_cli.core.problem import Problem


def compared(changes, weights=None, clusters=None, cuts=()):
    size = len(changes)
    zeros, positions = np.zeros(size, np.intp), np.arange(size)
    batch = Batch(np.empty((size, 0)), zeros, positions, None, weights)
    pairs = Pairs(Scored(batch, np.zeros(size), zeros), Scored(batch, changes, zeros))
    keys = keys_of_numbers(positions if clusters is None else clusters)
    comparer = Comparer(Problem(["a", "b"]), [], 1)
    for start, end in pairwise([0, *cuts, size]):
        comparer.add(pairs.take(positions[start:end]), keys[start:end])
    return comparer.result()


def test_the_standard_error_is_the_textbook_one():
    changes = np.random.default_rng(0).normal(size=50)
    found = compared(changes, cuts=(1, 20))
    assert found.overall.mean == pytest.approx(changes.mean())
    assert found.standard_error == pytest.approx(changes.std(ddof=1) / 50**0.5)


def test_copies_in_a_cluster_tell_nothing_new():
    changes = np.random.default_rng(0).normal(size=50)
    once, copied = compared(changes), compared(np.tile(changes, 7), None, np.arange(350) % 50, [99])
    assert copied.clusters == 50
    assert copied.standard_error == pytest.approx(once.standard_error)
    assert copied.overall.interval == pytest.approx(once.overall.interval)


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_the_unit_of_the_weights_does_not_matter(unit):
    changes, weights = np.random.default_rng(0).exponential(size=(2, 50))
    weights[:5] = 0
    mean = np.average(changes, weights=weights)
    error = np.sqrt(45 / 44 * ((weights * (changes - mean)) ** 2).sum()) / weights.sum()
    found = compared(changes, unit * weights, cuts=(3, 20))
    assert (found.overall.mean, found.standard_error) == pytest.approx((mean, error))
    assert found.clusters == 45


def test_a_small_spread_survives_beside_a_large_change():
    spread = np.random.default_rng(0).standard_normal(100)
    found = compared(1e9 + spread, cuts=(10, 60))
    assert found.standard_error == pytest.approx(spread.std(ddof=1) / 10, rel=1e-5)


@pytest.mark.parametrize("copies", [1, 3])
def test_more_clusters_than_can_be_held_even_if_they_are_sorted(copies):
    changes = np.sort(np.random.default_rng(0).normal(size=30_000))
    error, clusters = changes.std(ddof=1) / 30_000**0.5, np.arange(30_000 * copies) % 30_000
    with patch.object(halves, "MOST_HELD", 20_000):
        found, in_parts = (
            compared(changes[clusters], None, clusters, cuts) for cuts in ((), (5, 9000, 29_000))
        )
    assert found.clusters == 30_000
    assert found.standard_error == pytest.approx(error, rel=1e-9 if copies == 1 else 0.02)
    assert np.ptp(found.overall.interval) == pytest.approx(2 * 1.96 * error, rel=0.12)
    assert in_parts.overall.interval == pytest.approx(found.overall.interval)


def test_every_pair_of_findings_has_its_verdict():
    down, neither, up = (-2, -1), (-1, 1), (1, 2)
    verdicts = [
        Change(0, loss, 0, accuracy).verdict
        for loss in (down, neither, up)
        for accuracy in (down, neither, up)
    ]
    assert verdicts[:3] == ["mixed", "better", "better"]
    assert verdicts[3:6] == ["worse", "unclear", "unclear"]
    assert Counter(verdicts[6:]) == {"worse": 2, "mixed": 1} and verdicts[8] == "mixed"
