"""What each lesson says, checked against its own tables and against a loss written out here."""

import numpy as np
import pytest
from pytest import approx

from svmloss_cli.lessons import max_margin, training
from svmloss_cli.lessons.cases import GOOD_WEIGHTS, LECTURE, POINTS, POOR_WEIGHTS
from svmloss_cli.lessons.scores import MUSHROOMS, TWO_CATS
from svmloss_cli.lessons.topics import lesson_steps
from svmloss_cli.lessons.weights import CHOICES, STRONG, TWINS, WEAK
from svmloss_cli.render.document import TableBlock

SHOWN = {"abs": 6e-5}  # four decimals


def terms(scores, labels, margin=1):
    rows = np.arange(len(labels))
    found = np.maximum(0, scores - scores[rows, labels, None] + margin)
    found[rows, labels] = 0
    return found


def mean_loss(weights, case=POINTS, bias=0, margin=1):
    return terms(case.values @ weights.T + bias, case.labels, margin).sum(axis=1).mean()


def tables(topic, title):
    """The lesson's tables that have this column, each as its columns by title."""

    def column(cells, is_numeric):
        return np.array(cells, float) if is_numeric else list(cells)

    every = (
        block for step in lesson_steps(topic) for block in step if isinstance(block, TableBlock)
    )
    found = (
        {c.title: column(cells, c.numeric) for c, *cells in zip(t.columns, *t.rows, strict=True)}
        for t in every
    )
    return [columns for columns in found if title in columns]


def test_basics():
    found = terms(LECTURE.values, LECTURE.labels)
    assert found == approx(np.array([[0, 2.9, 0], [0, 0, 0], [6.3, 6.6, 0]]))
    assert (LECTURE.values[1, 1] - LECTURE.values[1, [0, 2]] > 1).all()


def test_margin_only_sets_the_scale():
    [shown] = tables("margin", "data loss / c")
    by_hand = [mean_loss(c * POOR_WEIGHTS, bias=[0, c / 2, 0], margin=c) for c in shown["c"]]
    assert shown["data loss"] == approx(by_hand, **SHOWN)
    assert len(set(shown["data loss / c"])) == len(set(shown["predictions"])) == 1


def test_scaling():
    [shown] = tables("scaling", "loss of cW")
    assert shown["loss of cW"] == approx([mean_loss(c * GOOD_WEIGHTS) for c in shown["c"]], **SHOWN)
    assert shown["loss of cV"] == approx([mean_loss(c * POOR_WEIGHTS) for c in shown["c"]], **SHOWN)
    assert all((mean_loss(c * GOOD_WEIGHTS) == 0) == (c >= 0.5) for c in np.arange(400) / 40)
    assert len(set(shown["loss of cV"])) == len(shown["c"])
    [moved] = tables("scaling", "new V")
    assert mean_loss(np.column_stack([moved["x1"], moved["x2"]])) == approx(mean_loss(POOR_WEIGHTS))


@pytest.mark.parametrize(("place", "reg", "best"), [(0, WEAK, 1 / 2), (1, 2, 1 / 3)])
def test_the_multiple_marked_as_lowest_is_the_lowest_of_all(place, reg, best):
    shown, factors = tables("regularization", "λR(cW)")[place], np.arange(1200) / 600
    losses = [mean_loss(c * GOOD_WEIGHTS) + reg * ((c * GOOD_WEIGHTS) ** 2).sum() for c in factors]
    marked = shown[""].index("◀ lowest")
    assert factors[np.argmin(losses)] == approx(best)
    assert (shown["c"][marked], shown["loss"][marked]) == approx((best, min(losses)), **SHOWN)
    assert (shown["data loss"][marked] > 0) == (reg == STRONG)


def test_l2_spreads_the_weight_and_l1_takes_the_larger_feature():
    scores = TWINS.values @ np.array(list(CHOICES.values())).T
    assert np.ptp(scores, axis=1) == approx(0)
    [shown] = tables("regularization", "λΣW² (L2)")
    assert shown["weight"][shown["λΣW² (L2)"].argmin()] == "spread"
    assert shown["weight"][shown["λΣ|W| (L1)"].argmin()] == "on the first"


def test_initial_loss():
    [sizes], [bugs] = (tables("initial-loss", t) for t in ("size of the weights", "first loss"))
    assert sizes["loss"][sizes["size of the weights"] <= 0.01] == approx(9, rel=0.01)
    assert bugs["first loss"][:4] == approx([9, 10, 0.9, 1], rel=0.02)
    causes = ["pass", "true-class-included", "pytorch", "worst-rival", "too-large"]
    assert [said[2:] for said in bugs["check says"]] == causes


def test_squaring_changes_which_example_is_worse():
    [shown], case = tables("squared", "squared hinge"), TWO_CATS
    found = terms(case.values, case.labels)
    assert shown["hinge"] == approx(found.sum(axis=1))
    assert shown["squared hinge"] == approx((found**2).sum(axis=1))
    assert (shown["hinge"].argmax(), shown["squared hinge"].argmax()) == (1, 0)
    assert case.values.argmax(axis=1).tolist() == [1, 0]
    assert ((found[1, 1:] > 0) & (found[1, 1:] < 1)).all()


def test_only_a_cost_matrix_picks_out_the_first_mistake():
    [shown], case = tables("weighted", "matrix"), MUSHROOMS
    assert (case.values.max(axis=1) - case.values[range(4), case.labels]).tolist() == [1] * 4
    factors = {
        t: (shown[t] / shown["plain"]).tolist() for t in ("class cost", "class weight", "matrix")
    }
    assert factors["class cost"] == [10 if c == "edible" else 1 for c in shown["predicted"]]
    assert factors["class weight"] == [10 if c == "deadly" else 1 for c in shown["true class"]]
    assert factors["matrix"] == [10, 1, 1, 1]


def test_the_hinge_reaches_zero_and_cross_entropy_does_not():
    [shown] = tables("softmax", "cross-entropy")
    cat = shown["cat's score"]
    p = np.exp(cat) / (np.exp(cat) + np.exp(1) + np.exp(-1))
    assert (shown["p"], shown["cross-entropy"]) == (approx(p, **SHOWN), approx(-np.log(p), **SHOWN))
    assert ((shown["hinge"] == 0) == (cat >= 2)).all()


def test_training_shows_the_gradient_descent_that_it_describes():
    case, reg, rate = training.CLUSTERS, training.REG, training.RATE
    weights, bias, losses = np.zeros((3, 2)), np.zeros(3), []
    for _ in range(training.STEPS + 1):
        losses.append(mean_loss(weights, case, bias) + reg * (weights**2).sum())
        slopes = (terms(case.values @ weights.T + bias, case.labels) > 1e-12).astype(float)
        slopes[range(9), case.labels] = -slopes.sum(axis=1)
        weights = weights - rate * (slopes.T @ case.values / 9 + 2 * reg * weights)
        bias = bias - rate * slopes.mean(axis=0)
    [shown] = tables("training", "penalty")
    assert shown["loss"] == approx([losses[int(step)] for step in shown["step"]], **SHOWN)
    all_right = shown["right"].index("9 of 9")
    assert losses[0] == 2
    assert shown["data loss"][all_right] > 0
    assert len(later := np.diff(shown["loss"][all_right:])) > 1 and (later < 0).all()


def test_the_widest_margin_has_the_smallest_w():
    [shown], case = tables("max-margin", "‖w‖"), max_margin.CASE
    signs = 2 * np.array(case.labels) - 1
    weights = np.column_stack([shown["w1"], shown["w2"]])
    scores = signs * (weights @ case.values.T + shown["b"][:, None])
    assert scores.min(axis=1) == approx(1)
    assert shown["margin width"] == approx(2 / np.hypot(*weights.T), **SHOWN)
    assert shown["margin width"].argmax() == shown["‖w‖"].argmin() == 2
    # No margin is wider than the gap between examples 1 and 2, which both remain without 3 and 4.
    assert shown["margin width"][2] == approx(np.hypot(*(case.values[1] - case.values[0])), **SHOWN)


def test_a_larger_c_gives_a_narrower_margin_and_less_slack():
    [shown], points = tables("max-margin", "Σξ"), max_margin.WITH_STRAY.values
    assert (np.diff(shown["C"]) > 0).all()
    assert (np.diff(shown["margin width"]) < 0).all() and (np.diff(shown["Σξ"]) < 0).all()
    gap = np.hypot(*(points[4] - points[0]))
    assert (shown["margin width"][-1], shown["Σξ"][-1]) == (gap, 0)
