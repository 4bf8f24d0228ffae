from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from exact import cases, decimals
from helpers import AVERAGE, SCORES
from hypothesis import assume, given
from hypothesis import strategies as st

from svmloss_cli.core import loss
from svmloss_cli.core.batch import batch_of, gather_scored, score
from svmloss_cli.core.evaluation.report import First, Highest, Scorer
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.totals import total_loss


def exactly(wanted):
    """Zero has to be zero."""
    return pytest.approx(wanted, rel=1e-11, abs=0)


def loss_of(scores, **settings):
    return loss.example_losses(np.array([scores], float), np.array([0]), Settings(**settings))[0]


def test_the_worked_example():
    batch = batch_of(np.array(SCORES), [0, 1, 2])
    assert score(batch, Settings()).losses.tolist() == exactly([2.9, 0, 12.9])
    assert total_loss(Problem("abc"), batch) == exactly(AVERAGE)


@given(cases())
def test_agrees_with_exact_fractions(case):
    problem, batch = case.in_floats()
    losses = score(batch, problem.settings).losses
    assert losses.tolist() == exactly(list(map(float, case.losses())))
    assert total_loss(problem, batch) == exactly(float(case.loss()))


@given(cases(linear=False), decimals(-1000, 1000, 2))
def test_shifting_a_row_changes_nothing(case, shift):
    assume(len(case.values[0]) > 1 and case.options["formulation"] != "one-vs-all")
    first, *rest = case.values
    shifted = case._replace(values=[[s + shift for s in first], *rest])
    assert total_loss(*shifted.in_floats()) == exactly(total_loss(*case.in_floats()))


@given(cases(linear=False), st.randoms(use_true_random=False))
def test_permuting_the_classes_changes_nothing(case, random):
    problem, batch = case.in_floats()
    assume(not problem.binary)
    order = np.array(random.sample(range(case.classes), case.classes))
    by_class = {
        name: array[np.ix_(*[order] * array.ndim)]
        for name, array in problem.settings._asdict().items()
        if isinstance(array, np.ndarray)
    }
    moved = replace(batch, values=batch.values[:, order], labels=np.argsort(order)[batch.labels])
    permuted = problem.under(problem.settings._replace(**by_class))
    assert total_loss(permuted, moved) == exactly(total_loss(problem, batch))


@given(cases(), st.integers(1, 5), st.integers(1, 3))
def test_splitting_into_batches_changes_nothing(case, parts, worst):
    problem, batch = case.in_floats()
    split = [batch.take(rows) for rows in np.array_split(range(len(batch)), min(parts, len(batch)))]
    whole = Scorer(problem, [batch]).report(First(5))
    pieces = Scorer(problem, split).report(Highest(worst, lambda own: own.losses, gather_scored))
    assert pieces.totals.loss == exactly(whole.totals.loss)
    assert pieces.totals.correct == whole.totals.correct
    ranking = np.argsort(-whole.examples.losses, kind="stable")[:worst]
    assert pieces.examples.batch.positions.tolist() == (ranking + 1).tolist()


@given(decimals(-(10**7), 10**7, 3), decimals(0, 10, 2), st.sampled_from(["0", "0.001", "1e-6"]))
def test_a_margin_met_or_narrowly_missed_is_as_on_paper(true, margin, miss):
    rival = true - margin + Decimal(miss)
    found = loss_of([float(true), float(rival)], delta=float(margin))
    assert found == exactly(float(miss))


@pytest.mark.parametrize("size", [0, 1, 1e9, 1e14, 1e15, 1e17, 1e300])
@pytest.mark.parametrize("margin", [1, 0.1234567890123, 1e-20])
def test_equal_scores_violate_by_the_margin(size, margin):
    assert loss_of([size, size], delta=margin) == margin


def test_noise_of_a_few_last_places_is_forgiven_but_no_more():
    assert loss_of([2.3, np.nextafter(1.3, 2)]) == 0
    assert loss_of([2.3, 1.3000000000001]) == exactly(1e-13)
    assert loss_of([1e17, 1e17 + 16]) == 17


def test_the_first_highest_score_is_predicted():
    assert loss.predictions(np.array([[1.0, 2, 2], [0, 0, 0]])).tolist() == [1, 0]
    assert loss.predictions(np.array([[-1.0], [0], [1e-9]])).tolist() == [0, 0, 1]


def test_with_every_rival_masked_the_rival_is_still_another_class():
    scores = np.where(np.eye(3), 1.0, -np.inf)
    assert loss.rivals(scores, np.arange(3)).tolist() == [1, 0, 0]
