"""A mistake in arithmetic is seldom blamed on a slip, and a real slip is nearly always named."""

import random
from decimal import Decimal

import numpy as np
import pytest
from helpers import LECTURE, svmloss
from pytest import approx

from svmloss_cli.core.judging.chance import common_unit, share_that_match
from svmloss_cli.core.judging.conventions import CONVENTIONS, evaluate
from svmloss_cli.core.judging.diagnosis import cause_of, diagnose
from svmloss_cli.core.judging.guess import Guess
from svmloss_cli.practice.kinds import assign


def wrong_totals(exercise, dice):
    """Two with a mistake in one term, and one for each of four slips."""
    problem, batch = exercise.problem, exercise.batch
    rows = zip(batch.values.tolist(), batch.labels, strict=True)
    gaps = [s - row[y] for row, y in rows for j, s in enumerate(row) if j != y]
    terms, power = [gap + 1 for gap in gaps], 1 + problem.settings.squared

    def total(terms, count=None):
        return (
            sum(max(0, term) ** power for term in terms) / (count or len(batch)) + problem.reg_loss
        )

    for _ in range(2):
        place = dice.choice([n for n, term in enumerate(terms) if term > 0])
        error = dice.choice([-2, -1, -0.5, -0.2, 0.2, 0.5, 1, 2])
        yield None, total([term + error * (n == place) for n, term in enumerate(terms)])
    yield "true-class-included", total(terms + [1] * len(batch))
    yield "sum-not-mean", total(terms, 1)
    yield "no-margin", total(gaps)
    yield "flipped-sign", total([1 - gap for gap in gaps])


def test_the_rates_of_blame_and_of_finding():
    blamed, found, dice = [], [], random.Random(0)
    for kind in ("loss", "squared", "linear"):
        for seed in range(60):
            exercise = assign(kind, str(seed)).exercise
            problem, batch, right = exercise.problem, exercise.batch, exercise.answer()
            values = evaluate(CONVENTIONS, problem, [batch])
            for slip, total in wrong_totals(exercise, dice):
                if not (guess := Guess(Decimal(f"{round(total, 3):g}"))).fits(right):
                    cause = cause_of(diagnose(guess, values, problem, batch), right)
                    if slip:
                        found.append(cause.is_likely and [slip] in cause.names)
                    else:
                        blamed.append(cause.is_likely)
    print(f"{sum(blamed)} of {len(blamed)} blamed, {sum(found)} of {len(found)} found")
    assert np.mean(blamed) <= 0.1
    assert np.mean(found) >= 0.9


@pytest.mark.parametrize(
    ("numbers", "unit"), [([3, -2], 1), ([1.5, -2], 0.5), ([2.9, -np.inf], 0.1), ([1 / 3], 0)]
)
def test_the_common_unit(numbers, unit):
    assert common_unit(np.array(numbers, float)) == unit


def test_the_share_counts_the_numbers_with_the_same_digits():
    """From 4.0 to 8.0 there are 41 numbers. 6.0 and 7.0 match, and 30 is far away."""
    assert share_that_match(Guess(Decimal("6.0")), 4, [], [6, 7.02, 30]) == approx(2 / 41)


def test_a_near_miss_needs_no_slip_to_explain_it():
    """40.2 is one of three numbers from 40.0 on."""
    assert share_that_match(Guess(Decimal("40.2")), 40, [], [40.2]) == approx(1 / 3)


def test_more_digits_prove_nothing_if_arithmetic_gives_only_a_few_numbers():
    """From 4 to 8 there are 9 halves."""
    assert share_that_match(Guess(Decimal("6.0000")), 4, [0.5], [6, 7, 7.02]) == approx(2 / 9)
    assert share_that_match(Guess(Decimal("6.1234")), 4, [0.5], [6.1234, 7]) < 1e-3


@pytest.mark.parametrize("command", ["loss --expect", "compare --match"])
@pytest.mark.parametrize(("number", "likely"), [("6.27", True), ("1.7556", True), ("5.1", False)])
def test_only_a_likely_match_is_given_as_a_cause(command, number, likely):
    asked = f"{command} {number} {LECTURE}"
    found, words = svmloss(f"{asked} -f json").json, svmloss(asked).words
    assert found["matches"] and found["likely"] is likely
    assert ("You would get this number if" in words) is likely
    assert ("possible coincidence" in words) is ("--expect-each" in words) is (not likely)


def test_two_slips_are_likely_only_with_enough_digits():
    scores = "-s '3.21 5.13 -1.77; 1.39 4.92 2.05; 2.26 2.58 -3.14' -y 0,1,2 -f json"
    assert svmloss(f"{scores} --expect 19.0400").json["likely"]
    assert not svmloss(f"{scores} --expect 19").json["likely"]


@pytest.mark.parametrize(
    ("arguments", "likely"),
    [
        (f"{LECTURE} --against '-1 1 0; 0 0 0; 1 1 -2'", True),
        (f"{LECTURE} --against '-1/3 1/3 0; 0 0 0; 1/3 1/3 -1/3'", True),
        ("-s 0.5 -y 1 --against 1", False),  # one cell, which has few values to choose from
        ("--features 1.37 --weights 0.5 -y 1 --against 1.37", True),
    ],
)
def test_a_slip_in_a_gradient(arguments, likely):
    found = svmloss(f"grad {arguments} -f json").json
    assert found["slips"] and found["likely"] is likely
    assert ("coincidence" in svmloss(f"grad {arguments}").out) is not likely


@pytest.mark.parametrize(
    ("arguments", "likely"),
    [
        ("10 --observed 2.3", True),
        ("10 --observed 0.9", True),
        ("3 --observed 1.05", False),  # between 1 and ln 3
        ("10 --observed 3.3 --tolerance 0.5", False),
        ("10 --observed 500", False),
    ],
)
def test_a_cause_of_the_first_loss(arguments, likely):
    found = svmloss(f"check --num-classes {arguments} -f json").json
    assert found["hints"] and found["likely"] is likely
    assert ("You would get" in svmloss(f"check --num-classes {arguments}").words) is likely
