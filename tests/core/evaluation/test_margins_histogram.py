"""`--histogram` against counting in plain Python."""

import math
import random
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from helpers import LECTURE, svmloss
from hypothesis import given
from hypothesis import strategies as st

from svmloss_cli.core.batch import batch_of, score
from svmloss_cli.core.evaluation.margins import MOST_BARS, Margins
from svmloss_cli.core.settings import Settings


def histogram_of(margins, delta=1.0, batches=1):
    found = Margins(delta)
    for part in np.array_split(np.array(margins, float), batches):
        scores = np.column_stack([np.zeros(len(part)), -part])
        found.add(score(batch_of(scores, [0] * len(part)), Settings(delta=delta)))
    return found.histogram()


def counted(margins, edges):
    limits = [*edges[:-1], math.inf]
    return [sum(start <= m < stop for m in margins) for start, stop in pairwise(limits)]


def bell(count=500, middle=2, spread=3):
    dice = random.Random(2)
    return [dice.gauss(middle, spread) for _ in range(count)]


@given(
    st.lists(st.integers(-40, 40) | st.integers(-(10**6), 10**6), min_size=1, max_size=40),
    st.sampled_from([2.0**-20, 0.125, 1, 2.0**20]),
    st.sampled_from([0, 500, -500]),
    st.sampled_from([0.0, 0.3, 1.0, 7.0, 1000.0]),
)
def test_every_margin_is_in_its_bar(numbers, scale, offset, delta):
    margins = [(number + offset) * scale for number in numbers]
    found = histogram_of(margins, delta)
    assert found.edges == sorted(set(found.edges)) and {0, delta} <= set(found.edges[:-1])
    assert found.edges[0] <= min(margins) and max(margins) <= found.edges[-1]
    assert found.counts == counted(margins, found.edges)
    assert list(found[:3]) == counted(margins, [-math.inf, 0, delta, math.inf])
    assert len(found.counts) <= MOST_BARS + 6


@pytest.mark.parametrize("delta", ["1", "0.3", "0"])
def test_decimal_scores_count_as_on_paper(delta):
    dice = random.Random(3)
    rows = [([dice.randint(-20, 20) for _ in range(3)], dice.randrange(3)) for _ in range(400)]
    margins = [Fraction(s[y] - max(s[:y] + s[y + 1 :]), 10) for s, y in rows]
    data = "".join(f"{a / 10},{b / 10},{c / 10},{y}\n" for (a, b, c), y in rows)
    run = svmloss(f"--histogram --margin {delta} --show margin -f json", "a,b,c,label\n" + data)
    found = run.json["margins"]
    kinds = counted(margins, [-math.inf, 0, Fraction(delta), math.inf])
    assert [found["negative"], found["inside"], found["met"]] == kinds
    assert found["met"] == run.losses.count(0)
    assert found["counts"] == counted(margins, [Fraction(str(edge)) for edge in found["edges"]])
    assert [example["margin"] for example in run.json["examples"]] == list(map(float, margins))


def test_a_binary_margin_is_the_score_times_its_sign():
    run = svmloss("--histogram --show margin -f json", "score,label\n2.5,1\n0.5,-1\n-0.5,-1\n")
    assert [example["margin"] for example in run.json["examples"]] == [2.5, -0.5, 0.5]
    assert [run.json["margins"][kind] for kind in ("negative", "inside", "met")] == [1, 1, 1]


def test_batches_and_order_change_nothing():
    assert histogram_of(sorted(bell()), batches=37) == histogram_of(bell())


@pytest.mark.parametrize("outlier", [1e4, -1e9, 1e300, -1e300, math.inf])
def test_an_outlier_squeezes_nothing(outlier):
    found = histogram_of([outlier, *bell()])
    assert sum(found.counts) == 501 and max(found.counts) < 150
    assert all(map(math.isfinite, found.edges))


@pytest.mark.parametrize("margins", [[math.inf], [math.inf] * 50 + [0.5], [math.inf, -2] * 9])
def test_infinite_margins_do_not_set_the_scale(margins):
    found = histogram_of(margins)
    assert found.counts == counted([min(m, 1e9) for m in margins], found.edges)
    assert found.met == margins.count(math.inf) and max(map(abs, found.edges)) < 10


def test_neither_of_two_margins_is_an_outlier():
    assert len(set(np.diff(histogram_of([-0.5, 1.5]).edges))) == 1


def test_the_terminal_marks_zero_and_the_margin():
    lines = svmloss(f"{LECTURE} --histogram --margin 2").out.splitlines()
    marked = [(line.split()[0], line.split("◀ ")[1]) for line in lines if "◀" in line]
    assert marked == [("0", "0"), ("2", "Δ = 2")]


def test_the_figure():
    pytest.importorskip("matplotlib")
    assert svmloss(f"{LECTURE} --histogram --plot margins.svg -f value").status == 0
    assert "below 0: 2" in Path("margins.svg").read_text(encoding="utf-8")


def test_the_figure_has_no_dip_where_the_margin_cuts_a_bar():
    figure = pytest.importorskip("matplotlib.figure").Figure()
    from svmloss_cli.render.figures import draw_margins

    draw_margins(histogram_of(np.arange(-32, 32, 0.5)), figure)
    assert {bar.get_height() for bar in figure.axes[0].patches} == {8}
