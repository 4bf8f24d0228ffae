"""With the seed b, the answer is w = (-0.2, -0.4) and b = 2.2, and there are 3 support vectors."""

from itertools import product

import numpy as np
import pytest
from helpers import svmloss, write
from pytest import approx

from svmloss_cli.load.options import Request
from svmloss_cli.practice.kinds import assign
from svmloss_cli.readers.answers.typed import TypedAnswer
from svmloss_cli.readers.options import InputOptions

ASKED = "practice max-margin --seed b"
EXERCISES = [assign("max-margin", str(seed)).exercise for seed in range(200)]


def verdict(answer, options=""):
    return svmloss(f"{ASKED} --answer '{answer}' {options} -f json").json


def test_every_problem_is_tidy_and_has_one_solution():
    counts = set()
    for exercise in EXERCISES:
        answer, points = np.array(exercise.answer()), exercise.case.values
        signs = 2 * np.array(exercise.case.labels) - 1
        scores = signs * (points @ answer[:2] + answer[2])
        on = np.isclose(scores, 1)
        effects = (signs[on, None] * np.column_stack([points[on], np.ones(on.sum())])).T
        alphas, _, rank, _ = np.linalg.lstsq(effects, [*answer[:2], 0], rcond=None)
        assert 10 * answer == approx((10 * answer).round())
        assert (len(np.unique(points, axis=0)), signs.sum(), rank) == (6, 0, on.sum())
        assert scores.min() == approx(1) and alphas.min() > 0.01
        assert effects @ alphas == approx([*answer[:2], 0])
        counts.add(on.sum())
    assert counts == {2, 3}
    assert len({tuple(exercise.answer()) for exercise in EXERCISES}) > 100


def test_a_mistake_in_one_number_never_passes_and_is_seldom_blamed_on_a_slip():
    task, marks = Request(InputOptions()).task(), []
    for exercise, place, error in product(EXERCISES[:40], range(3), (-2, -1, -0.1, 0.1, 0.5, 1)):
        numbers = np.array(exercise.answer()) + error * np.eye(3)[place]
        text = ",".join(f"{number:.1f}" for number in numbers)
        marks.append(exercise.mark(TypedAnswer(text, task), None))
    assert not any(mark.finding.ok for mark in marks)
    assert sum(mark.is_likely for mark in marks) < len(marks) / 50


@pytest.mark.parametrize(
    "answer", ["-0.2,-0.4,2.2", "b = 11/5, w = (-1/5, -2/5)", "-0,2; -0,4; 2,2", "-1,-2,11"]
)
def test_the_answer_or_a_multiple_of_it_passes(answer):
    assert verdict(answer)["ok"]


@pytest.mark.parametrize(
    ("answer", "matches"),
    [
        ("0.2,0.4,-2.2", [["sign"]]),
        ("-1,-2,-11", [["bias-sign"]]),
        ("-0.24,-0.32,2.12", [["nearest-pair"]]),
        ("-0.2,-0.4,2", []),
    ],
)
def test_a_slip_is_named(answer, matches):
    found = verdict(answer)
    assert (found["ok"], found["matches"], found["likely"]) == (False, matches, bool(matches))


def test_a_wrong_answer_does_not_show_the_right_one():
    words = svmloss(f"{ASKED} --answer -1,-1,8").words
    assert "Another line has a wider margin" in words and "--solution" in words
    assert "2.2" not in words and "4.47" not in words


def test_decimals():
    assert not verdict("-0.2,-0.4,2.23")["ok"]
    assert verdict("-0.2,-0.4,2.23", "--decimals 1")["ok"]
    assert svmloss(f"{ASKED} --decimals 0").refused("--decimals")


@pytest.mark.parametrize("form", ["table", "markdown", "latex"])
def test_the_solution_ends_with_its_answer(form):
    ending = svmloss(f"{ASKED} --solution -f {form}").out.replace("$", "")[-70:]
    assert "w = (-0.2, -0.4), b = 2.2" in ending


@pytest.mark.parametrize(
    "table",
    ["name,answer\nA,{},{},{}\nB,1,2\n", "Name;b;w1;w2\nA;{2};{0};{1}\nB;1;;2\n"],
    ids=["in one column, without quotes", "in three columns"],
)
def test_a_class_is_marked(table):
    [problem] = svmloss(f"{ASKED} --roster - -f json", "A").json["problems"]
    found = svmloss(
        f"{ASKED} --answers {write('in.csv', table.format(*problem['answer']))} -f json"
    )
    assert [mark["result"] for mark in found.json["marks"]] == ["right", "unreadable"]


@pytest.mark.parametrize("flags", ["", "--decimals 2"])
def test_an_equation_is_an_answer_with_either_side_positive(flags):
    texts = ("x1 + 2x2 = 11", "11 = x1 + 2x2", "y = 5.5 - 0.5x", "x1 + 2x2 = 10")
    assert [svmloss(f"{ASKED} {flags} --answer '{text}'").status for text in texts] == [0, 0, 0, 1]
