"""The check of subgradients, against a linear program over the slopes of the loss nearby."""

import itertools
import os

import numpy as np
import pytest
from helpers import svmloss

from svmloss_cli.core.batch import batch_of
from svmloss_cli.core.gradient import example_slopes, gradient
from svmloss_cli.core.judging.gradients import judge
from svmloss_cli.core.problem import LinearModel, Problem
from svmloss_cli.core.settings import Settings

PROBLEMS = int(os.environ.get("FUZZ", 0)) or 40


def random_problem(random):
    """Whole numbers, so that kinks and ties are common."""
    count, scores, width = random.integers(1, 6), random.choice([1, 2, 3, 4]), random.integers(1, 4)
    classes = max(scores, 2)
    settings = Settings(
        delta=float(random.integers(3)),
        squared=random.random() < 0.15,
        formulation=random.choice(["all-rivals", "worst-rival", "one-vs-all"]),
        reduction=random.choice(["mean", "sum"]),
        class_costs=random.integers(3, size=classes) * 1.0 if random.random() < 0.3 else None,
        class_weights=random.integers(1, 4, classes) * 1.0 if random.random() < 0.3 else None,
    )
    if scores > 1 and random.random() < 0.15:
        settings = Settings(formulation="worst-rival", floor_rivals=True)
    labels, names = random.integers(classes, size=count), list("abcd"[:classes])
    if random.random() < 0.3:
        batch = batch_of(random.integers(-1, 2, (count, scores)) * 1.0, labels)
        return Problem(names, settings, scores == 1), batch
    sizes = random.choice([1, 1, 1, 64, 1 / 64], width)
    weights = random.integers(-1, 2, (scores, width)) / sizes
    model = LinearModel(weights, random.integers(-1, 2, scores) * 1.0)
    settings = settings._replace(reg=random.choice([0, 0.5]), penalty=random.choice(["l1", "l2"]))
    batch = model.apply(batch_of(random.integers(-2, 3, (count, width)) * sizes, labels))
    return Problem(names, settings, scores == 1, model, weights), batch


def corners(problem, batch, found, with_bias):
    """For each example and each weight, the slopes that are found a tiny step away."""
    settings, model, sets = problem.settings, problem.model, []
    steps = np.array(list(itertools.product([-9, -2, 2, 9], repeat=batch.values.shape[1])))
    steps = 1e-8 * (steps + np.random.default_rng(0).uniform(-1, 1, steps.shape))
    for row, label in enumerate(batch.labels):
        nearby = example_slopes(batch_of(batch.values[row] + steps, [label] * len(steps)), settings)
        slopes = np.unique(nearby.round(4), axis=0) / found.denominator
        if model:
            x = [*batch.features[row], *[1] * with_bias]
            sets.append([np.outer(slope, x) for slope in slopes])
        else:
            sets.append([np.outer(np.arange(len(batch)) == row, slope) for slope in slopes])
    for cell in np.ndindex(*model.weights.shape) if model else ():
        weight, unit = model.weights[cell], np.zeros_like(sets[0][0])
        unit[cell] = settings.reg
        slopes = (
            [2 * weight] if settings.penalty == "l2" else np.sign([weight - 1e-8, weight + 1e-8])
        )
        sets.append([slope * unit for slope in slopes])
    return [np.array(each) for each in sets]


def least_excess(sets, theirs, allowed):
    """The worst cell's error at the best mix, as a multiple of what is allowed."""
    optimize, linalg = pytest.importorskip("scipy.optimize"), pytest.importorskip("scipy.linalg")
    cells = np.concatenate(sets).reshape(-1, theirs.size).T / allowed.reshape(-1, 1)
    sums = np.pad(linalg.block_diag(*(np.ones(len(each)) for each in sets)), [(0, 0), (0, 1)])
    limits = np.pad(np.vstack([cells, -cells]), [(0, 0), (0, 1)], constant_values=-1)
    wanted = (theirs / allowed).ravel()
    costs = np.arange(limits.shape[1]) == cells.shape[1]
    return optimize.linprog(costs, limits, [*wanted, *-wanted], sums, np.ones(len(sets))).fun


@pytest.mark.parametrize("seed", range(PROBLEMS))
def test_the_verdict_is_that_of_brute_force(seed):
    random = np.random.default_rng(seed)
    problem, batch = random_problem(random)
    found = gradient(problem, batch)
    sets = corners(problem, batch, found, int(random.integers(2)))

    def mix(spread):
        return sum(np.tensordot(random.dirichlet([spread] * len(s)), s, 1) for s in sets)

    def a_corner():
        return sum(each[random.integers(len(each))] for each in sets)

    corner, inside, other = a_corner(), mix(1), a_corner()
    one_cell = np.arange(corner.size).reshape(corner.shape) == random.integers(corner.size)
    valid = [corner, inside, mix(0.1), corner.round(4)]
    near = [corner + share * (corner - inside) for share in (0.001, 0.01, 0.1)]
    near += [base + size * one_cell for base in (corner, inside) for size in (3e-4, -0.003, 0.05)]
    near += [np.where(one_cell, other, corner), np.maximum(corner, other)]  # each cell is in range
    for index, theirs in enumerate([*valid, *near]):
        verdict = judge(theirs, problem, batch, found, np.asarray)
        excess = least_excess(sets, theirs, verdict.allowance + 1e-3 * abs(theirs))
        assert verdict.ok or index >= len(valid)
        assert verdict.ok == (excess <= 1) or 0.99 < excess < 1.02


@pytest.mark.parametrize(
    ("theirs", "status"),
    [("-1,0,1", 0), ("-2,1,1", 0), ("-1.5,0.5,1", 0), ("-1,1,1", 1), ("-2.01,1.01,1", 1)],
)
def test_a_kink_gets_a_remark(theirs, status):
    run = svmloss(f"grad -s 2,1,5 -y 0 --against {theirs}")
    assert (run.status, "subgradient" in run.out) == (status, True)
    assert "kink" not in svmloss(f"grad -s 2,1.5,5 -y 0 --against {theirs}").out


def test_a_zero_gradient_of_many_examples_allows_no_other():
    labels = np.arange(20_000) % 2
    batch, problem = batch_of(5 * np.eye(2)[labels], labels), Problem(["a", "b"])
    theirs = (1 - 2 * np.eye(2)[labels]) / len(labels)
    assert not judge(theirs, problem, batch, gradient(problem, batch), np.asarray).ok
