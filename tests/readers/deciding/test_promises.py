"""The three promises of docs/input.md, on seeded random tables."""

import os
import re

import numpy as np
import pytest
from helpers import softmax, svmloss, table, write

SEEDS = range(int(os.environ.get("FUZZ", 40)))
NAMES = np.array(["ash", "birch", "cedar", "elm", "fir", "hazel"])


def hinge(scores, labels):
    true = scores[np.arange(len(labels)), labels][:, None]
    return (np.maximum(0, scores - true + 1).sum(axis=1) - 1).mean()


def named(pattern, scores, parts=NAMES):
    return dict(zip(map(pattern.format, parts), scores.T, strict=False))


def outcome(columns, rows=slice(None)):
    """The loss, or else the question."""
    run = svmloss("-f value", table({name: cells[rows] for name, cells in columns.items()}))
    return (
        pytest.approx(run.json) if run.status == 0 else " ".join(run.err.split("\n\n")[0].split())
    )


def good_model(random, count, width):
    labels = random.permutation(np.arange(count) % width)
    return (random.normal(size=(count, width)) + 3 * np.eye(width)[labels]).round(3), labels


@pytest.mark.parametrize("seed", SEEDS)
def test_where_names_say_what_the_columns_are_the_model_does_not_matter(seed):
    random = np.random.default_rng(seed)
    count, width = random.choice([3, 19, 20, 150, 600]), random.choice([3, 4, 6])
    good, labels = good_model(random, count, width)
    noise = random.normal(size=good.shape).round(3)
    word, is_numbered = (
        random.choice(["logit_{}", "{} score", "decision.{}"]),
        random.random() < 0.5,
    )
    for scores in (good, noise, -good, np.roll(good, 1, axis=1), noise / 9 + 4 * np.eye(width)[0]):
        columns = {"id": np.arange(count), "label": labels if is_numbered else NAMES[labels]}
        columns |= named(word, scores, range(width) if is_numbered else NAMES)
        assert outcome(columns | {"seconds": noise[:, 0]}) == hinge(scores, labels)


def doubtful_tables(random, count):
    scores, labels = good_model(random, count, 4)
    words, extra = {"label": NAMES[labels]}, random.uniform(0, 5, count).round(2)
    late = np.where(np.arange(count) == labels.argmax(), 0, labels)
    return {
        "plain": named("{}", scores) | words,
        "an extra column": named("{}", scores) | {"seconds": extra} | words,
        "an extra column first": {"seconds": extra} | named("{}", scores) | {"label": labels},
        "a class called loss": named("{}", scores, ["a", "b", "c", "loss"])
        | {"label": np.array(["a", "b", "c", "loss"])[labels]},
        "distances": named("{}", -scores) | words,
        "another order": named("{}", np.roll(scores, 1, axis=1)) | {"label": labels},
        "labels from 1": named("{}", scores) | {"label": labels + 1},
        "labels from 0 beside s1": named("s{}", scores, range(1, 5)) | {"label": labels},
        "one label differs": named("{}", scores) | {"label": labels, "true_label": late},
        "a label outside the family": named("c{}", scores[:, :3], range(3))
        | {"bird": scores[:, 3], "label": labels},
        "probabilities": named("{}", softmax(scores)) | words,
        "one score": {"s": scores[:, 0] - 1, "label": 1 * (labels == 0)},
    }, labels


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", doubtful_tables(np.random.default_rng(0), 8)[0])
def test_the_order_of_the_rows_does_not_matter(kind, seed):
    tables, labels = doubtful_tables(np.random.default_rng(seed), [12, 200, 4800][seed])
    by_label = np.argsort(labels, kind="stable")

    def from_a_file(rows):
        text = table({name: cells[rows] for name, cells in tables[kind].items()})
        run = svmloss(f"{write('in.csv', text)} -f value")
        return pytest.approx(run.json) if run.status == 0 else run.err.split("\n\n")[0]

    shuffled = from_a_file(slice(None))
    assert [from_a_file(by_label), from_a_file(by_label[::-1])] == [shuffled] * 2


DOUBTS = {
    "probabilities": lambda s: named("{}", softmax(s)),
    "percentages": lambda s: named("{}", 100 * softmax(s)),
    "sigmoids": lambda s: named("prob_{}", 1 / (1 + np.exp(-s))),
    "distances": lambda s: named("dist_{}", s),
    "two families": lambda s: named("logit_{}", s) | named("prob_{}", softmax(s)),
    "a constant": lambda s: named("{}", s) | {"rate": np.full(len(s), 0.5)},
    "a margin": lambda s: named("score_{}", s) | {"score_margin": s[:, 0] - s[:, 1]},
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", DOUBTS)
def test_a_doubt_from_names_or_sums_is_raised_at_any_size(kind, seed):
    scores, labels = good_model(np.random.default_rng(seed), 3000, 3)
    columns = DOUBTS[kind](scores) | {"label": NAMES[labels]}
    [question] = {outcome(columns, slice(count)) for count in (3, 19, 20, 3000)}
    assert re.fullmatch(r"Error: .*\?", question)
