"""Every hint works when it is followed: the flags are taken from the message, as a user would."""

import itertools
import re
import shlex

import numpy as np
import pytest
from helpers import softmax, svmloss, table, write

RANDOM = np.random.default_rng(1)
COUNT = 150
LABELS = np.arange(COUNT) % 3
LOGITS = (RANDOM.normal(0, 1, (COUNT, 3)) + 2.5 * np.eye(3)[LABELS] - 1).round(3)
NAMES = np.array(["cat", "car", "frog"])
SCORES = dict(zip(NAMES.tolist(), LOGITS.T, strict=True))
NAMED, COUNTED = {"label": NAMES[LABELS]}, {"label": LABELS}
SIZES = RANDOM.uniform(4, 8, (2, COUNT)).round(2)
BITS = LABELS % 2
MARGINS = (RANDOM.normal(0, 1, COUNT) + 3 * BITS - 1.5).round(3)
WIDE = (RANDOM.normal(0, 1, (COUNT, 40)) + 4 * np.eye(40)[LABELS]).round(3)


def hinge(scores=LOGITS, labels=LABELS):
    if scores.ndim == 1:
        return np.maximum(0, 1 - (2 * labels - 1) * scores).mean()
    true = scores[np.arange(len(labels)), labels][:, None]
    return (np.maximum(0, scores - true + 1).sum(axis=1) - 1).mean()


def family(start, scores):
    return dict(zip([start + name for name in NAMES], scores.T, strict=True))


def only(columns, rows):
    return {name: cells[rows] for name, cells in columns.items()}


def offers(message):
    """The arguments that follow "pass" or "with", up to the end of the clause."""
    word = r"""(?:'[^']*'|"[^"]*"|[^\s,.]|[,.](?=\S))+"""
    flags = rf"--[a-z-]+(?: (?!(?:or|if|to|for|and)\b){word})*"
    found = re.findall(rf"(?:[Pp]ass|with|or) ({flags})", message)
    return [shlex.split(text) for text in found]


WARNINGS = {
    "features after": (SCORES | {"length": SIZES[0], "width": SIZES[1]} | NAMED, hinge()),
    "features before": ({"length": SIZES[0], "width": SIZES[1]} | SCORES | COUNTED, hinge()),
    "an awkward name": (SCORES | {"it's (cm)": SIZES[0]} | NAMED, hinge()),
    "a feature among many classes": (
        {f"{chr(97 + n % 26)}{n}": WIDE[:, n] for n in range(40)} | {"ms": 99 * SIZES[0]} | COUNTED,
        hinge(WIDE),
    ),
    "labels from 1": (
        only(SCORES | {"label": LABELS + 1}, LABELS < 2),
        hinge(LOGITS[LABELS < 2], LABELS[LABELS < 2]),
    ),
    "another order": ({name: SCORES[name] for name in NAMES[[2, 0, 1]]} | COUNTED, hinge()),
    "raw scores and probabilities": (
        family("raw_", LOGITS) | family("prob_", softmax(LOGITS)) | NAMED,
        hinge(),
    ),
    "one score and a feature": (
        {"radius": SIZES[0], "score": MARGINS, "y_true": BITS},
        hinge(MARGINS, BITS),
    ),
    "one score of two models": (
        {"old": MARGINS / 2 + SIZES[0] - 6, "new": MARGINS, "y_true": BITS},
        hinge(MARGINS, BITS),
    ),
    "one probability": ({"p": 1 / (1 + np.exp(-MARGINS)), "y_true": BITS}, hinge(MARGINS, BITS)),
    "two label columns": (
        SCORES | {"label": NAMES[LOGITS.argmax(axis=1)], "true_label": NAMES[LABELS]},
        hinge(),
    ),
    "an attention mask": (
        SCORES | NAMED | {"attention_mask": BITS},
        hinge(LOGITS[BITS == 1], LABELS[BITS == 1]),
    ),
}


@pytest.mark.parametrize(("columns", "right"), WARNINGS.values(), ids=WARNINGS)
def test_a_warning_offers_the_right_reading_and_a_way_to_keep_this_one(columns, right):
    def run(*arguments):
        return svmloss(["--summary", "-f", "json", *arguments], table(columns)).json

    doubtful = run()
    [warning] = doubtful["warnings"]
    *others, keep = offers(warning)
    assert others == doubtful["suggestions"]
    followed, kept = run(*others[0]), run(*keep)
    assert followed["loss"] == pytest.approx(right) != doubtful["loss"]
    assert kept["loss"] == doubtful["loss"]
    assert followed["warnings"] == followed["suggestions"] == kept["warnings"] == []
    assert all(run(*other)["loss"] != doubtful["loss"] for other in others)


CERTAIN = np.vstack([[0, 0.5, 0.5], softmax(LOGITS)[1:]])
ERRORS = {
    "labels from 1": ("", table(SCORES | {"label": LABELS + 1}), hinge()),
    "labels that are names": ("", table(SCORES | {"label": 10 * LABELS + 10}), hinge()),
    "a label to leave out": (
        "",
        table(SCORES | {"label": np.where(BITS, 255, LABELS)}),
        hinge(LOGITS[BITS == 0], LABELS[BITS == 0]),
    ),
    "two families": (
        "",
        table(family("a_", LOGITS) | family("b_", LOGITS / 2) | NAMED),
        hinge(),
    ),
    "text far down a column": (
        "",
        table(SCORES | {"code": [*range(7, 7 * COUNT, 7), "n/k"]} | NAMED),
        hinge(),
    ),
    "a true class of probability 0": (
        "--from-probabilities",
        table(family("p_", CERTAIN) | NAMED),
        hinge(np.log(np.maximum(CERTAIN, 1e-6))),
    ),
    "classes down the rows": (
        "--classes cat,car,frog -y 0,1",
        table({"first": LOGITS[0], "second": LOGITS[1]}),
        hinge(LOGITS[:2], LABELS[:2]),
    ),
    "a first row of 0, 1, 2": (
        "--labels-file labels.txt",
        table(dict(enumerate(LOGITS.round().astype(int).T))),
        hinge(LOGITS.round()),
    ),
    "ids that never match": (
        "--labels-file ids.csv",
        table({"id": [f"img{n}" for n in range(COUNT)]} | SCORES),
        hinge(),
    ),
    "typed decimal commas": ("-s '3,5 1,5' -y 1", "", 3),
}


@pytest.mark.parametrize(("command", "text", "right"), ERRORS.values(), ids=ERRORS)
def test_an_error_offers_flags_that_give_the_right_loss(command, text, right):
    write("labels.txt", "\n".join(map(str, LABELS)))
    write("ids.csv", table({"id": [f"row {n}" for n in range(COUNT)]} | NAMED))
    arguments = [*shlex.split(command), "--summary", "-f", "json"]
    refusal = svmloss(arguments, text)
    assert refusal.refused()
    followed = svmloss([*arguments, *offers(refusal.err)[0]], text)
    assert followed.json["loss"] == pytest.approx(right), refusal.err


def test_a_column_for_each_pair_of_classes_has_no_other_reading():
    scores = RANDOM.normal(size=(COUNT, 4)) + 3 * np.eye(4)[np.arange(COUNT) % 4]
    pairs = enumerate(itertools.combinations(scores.T, 2))
    columns = {f"d{n}": a - b for n, (a, b) in pairs} | {"label": np.arange(COUNT) % 4}
    found = svmloss("--summary -f json", table(columns)).json
    assert 'decision_function_shape="ovr"' in found["warnings"][0]
    assert found["suggestions"] == []


def test_a_label_with_the_name_of_an_ordinary_word():
    medals = {"silver": SIZES[0], "gold": BITS, "bronze": SIZES[1], "region": NAMES[LABELS]}
    doubtful = svmloss("train -f json", table(medals)).json
    other, keep = offers(doubtful["warnings"][0])
    followed, kept = (
        svmloss(["train", "-f", "json", *f], table(medals)).json for f in (other, keep)
    )
    assert (followed["columns"]["label"], kept["columns"]["label"]) == ("region", "gold")
    assert followed["warnings"] == kept["warnings"] == []


@pytest.mark.parametrize(("count", "is_noted"), [(27, False), (30, True)])
def test_a_class_without_examples_gets_a_note_where_examples_are_plentiful(count, is_noted):
    rows = np.flatnonzero(LABELS[:count] < 2)
    run = svmloss("--summary --strict", table(only(SCORES | NAMED, rows)))
    assert (run.status, 'no label names column "frog"' in run.err) == (0, is_noted)
