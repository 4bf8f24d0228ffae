import numpy as np
import pytest
from helpers import svmloss, table, typed

RANDOM = np.random.default_rng(0)


def test_chance_gets_a_note_except_where_it_is_expected():
    labels = RANDOM.integers(3, size=300)
    good = {f"s{n}": RANDOM.normal(size=300) + 2 * (labels == n) for n in range(3)}
    assert svmloss("--summary", table(good | {"label": labels})).err == ""
    shuffled = table(good | {"label": labels[::-1]})
    assert "untrained" in svmloss("--summary --strict", shuffled).err
    assert svmloss("check", shuffled).err == svmloss("train", shuffled).err == ""


def test_a_perfect_model_on_a_rare_class_is_not_at_chance():
    assert svmloss("--summary", "a,b,label\n" + "2.5,0.5,a\n" * 119 + "0.5,2.5,b\n").err == ""


def test_examples_far_down_a_file_count_against_chance():
    """The first rows alone are no better than chance."""
    labels = RANDOM.integers(2, size=25_000)
    is_right = np.concatenate([np.arange(5000) % 2 == 0, np.ones(20_000, bool)])
    np.savez("s.npz", scores=2 * np.eye(2)[np.where(is_right, labels, 1 - labels)], labels=labels)
    assert svmloss("s.npz --summary").err == ""


def test_a_few_scores_for_each_pair_of_classes_get_a_hint():
    scores = typed(RANDOM.normal(size=(4, 6)))
    assert "one-vs-one" in svmloss(["-s", scores, "-y", "0,1,2,3"]).err
    assert svmloss(["-s", scores, "-y", "a,b,c,d", "--classes", "a,b,c,d"]).refused("one-vs-one")


@pytest.mark.parametrize(("total", "is_noted"), [(1, True), (1.015, True), (1.03, False)])
def test_probabilities_add_up_to_one(total, is_noted):
    assert ("probabilities" in svmloss(f"-s 0.5,0.25,{total - 0.75} -y 0").err) == is_noted


@pytest.mark.parametrize(("pairs", "is_noted"), [(9, False), (10, True)])
def test_a_class_without_examples_gets_a_note_where_examples_are_plentiful(pairs, is_noted):
    labels = np.arange(2 * pairs) % 2
    scores = np.random.default_rng(0).normal(size=(2 * pairs, 3)) + 2 * np.eye(3)[labels]
    run = svmloss(
        "--summary", table(dict(zip(("s0", "s1", "s2"), scores.T, strict=True)) | {"label": labels})
    )
    assert (run.status, 'no label points to the column "s2"' in run.err) == (0, is_noted)
