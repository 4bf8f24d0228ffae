"""Each doubt gets its warning, its flag settles it, and clean files get none."""

import os

import numpy as np
import pytest
from helpers import ROOT, softmax, svmloss, table, tiny_blocks, typed, write

from svmloss_cli.readers.checks import CHECKS
from svmloss_cli.readers.options import InputOptions

RANDOM = np.random.default_rng(0)
LABELS = np.arange(60) % 3
LOGITS = (RANDOM.normal(0, 2, (60, 3)) + 3 * np.eye(3)[LABELS]).round(3)
NAMES = np.array(["cat", "car", "frog"])
SCORES_BY_NAME = dict(zip(NAMES.tolist(), LOGITS.T, strict=True))
LATENCY = RANDOM.uniform(200, 600, 60).round(1)


def ranked():
    order = np.argsort(-LOGITS, axis=1)
    best = np.take_along_axis(LOGITS, order, axis=1)
    pairs = ({f"class{n}": order[:, n], f"score{n}": best[:, n]} for n in range(3))
    return {"label": LABELS} | {name: cells for pair in pairs for name, cells in pair.items()}


CHOOSE = "--score-columns cat,car,frog"
DOUBTS = {
    "beyond": ("", SCORES_BY_NAME | {"label": NAMES[LABELS], "age": LOGITS[::-1, 0]}, CHOOSE),
    "larger": ("", SCORES_BY_NAME | {"latency": LATENCY, "label": NAMES[LABELS]}, CHOOSE),
    "larger, and first": ("", {"latency": LATENCY} | SCORES_BY_NAME | {"label": LABELS}, CHOOSE),
    "constant": ("", SCORES_BY_NAME | {"rate": [0.01] * 60, "label": NAMES[LABELS]}, CHOOSE),
    "beside probabilities": (
        "",
        dict(zip(NAMES, softmax(LOGITS).T, strict=True)) | {"gap": LATENCY / 600, "label": LABELS},
        CHOOSE,
    ),
    "probability": (
        "",
        {"score": LOGITS[:, 0], "proba": softmax(LOGITS)[:, 0], "y_true": LABELS % 2},
        "--score-columns score",
    ),
    "ranked": ("", ranked(), "--score-columns 'score*'"),
    "two labels": (
        "",
        SCORES_BY_NAME | {"label": NAMES[LOGITS.argmax(axis=1)], "true_label": NAMES[LABELS]},
        "--label-column true_label",
    ),
    "two index labels": (
        "",
        SCORES_BY_NAME | {"label": LOGITS.argmax(axis=1), "gold": LABELS},
        CHOOSE,
    ),
    "counter": ("train", {"n": range(5, 65), "x": LATENCY, "label": LABELS}, "--id-column n"),
    "letter case": ("train", {"x": [1.5, 2.5, 9], "label": list("aAb")}, "--classes a,A,b"),
    "sideways": (
        "-y cat,car,frog",
        {"": NAMES} | dict(zip(NAMES, LOGITS[:3], strict=True)),
        "--no-transpose",
    ),
}


@pytest.mark.parametrize(("command", "columns", "flag"), DOUBTS.values(), ids=DOUBTS)
def test_a_doubt_gets_a_warning_that_names_the_flag_which_settles_it(command, columns, flag):
    text = table(columns)
    [warning] = svmloss(f"{command} -f json", text).json["warnings"]
    assert flag.split()[0] in warning
    assert svmloss(f"{command} --strict", text).refused(warning)
    assert svmloss(f"{command} --quiet -f value", text).err == f"Warning: {warning}\n"
    assert flag.split()[0] not in "".join(
        svmloss(f"{command} {flag} -f json", text).json["warnings"]
    )


def test_a_flag_settles_its_own_warning_and_no_other():
    text = table(DOUBTS["two labels"][1] | {"latency": LATENCY})
    flags = ("--score-columns", "--label-column")
    for given, left in ((CHOOSE, flags[1]), ("--label-column true_label", flags[0])):
        [warning] = svmloss(f"{given} -f json", text).json["warnings"]
        assert left in warning


def test_each_check_is_settled_by_real_options():
    assert {name for check in CHECKS for name in check.settled_by} <= set(InputOptions._fields)


def test_strict_leaves_no_file_and_no_total():
    text = table(DOUBTS["larger"][1])
    assert svmloss("--strict -o out.json", text).refused("latency")
    assert os.listdir() == ["samples"]
    assert '"count"' not in svmloss("--strict -f json", text).out


def test_a_fresh_index_beside_a_shuffled_one():
    scores = ",a,b\n0,1.5,2.5\n1,3.5,1.5\n2,0.5,2.5\n"
    write("y.csv", ",label\n2,a\n0,a\n1,b\n")
    command = "--labels-file y.csv -f json"
    doubtful, in_order, by_id = (
        svmloss(f"{command} {flag}", scores) for flag in ("", "--labels-in-order", "--id-column 1")
    )
    assert "--labels-in-order" in doubtful.json["warnings"][0]
    assert (doubtful.losses, by_id.losses, in_order.losses) == ([2, 3, 3], [2, 3, 3], [2, 0, 0])
    assert in_order.json["warnings"] == by_id.json["warnings"] == []


def test_index_labels_beside_keys_that_move():
    text = '{"scores": {"b": 5, "a": 3}, "label": 0}\n{"scores": {"a": 1, "b": 4}, "label": 1}\n'
    assert svmloss("--strict", text).refused("--classes")
    assert svmloss("--strict --classes a,b -f json", text).losses == [3, 0]


@pytest.mark.parametrize("name", ["larger", "beyond", "constant", "counter"])
def test_warnings_do_not_depend_on_blocks_or_files(name):
    command, columns, _ = DOUBTS[name]
    header, *rows = table(columns).splitlines(keepends=True)
    write("a.csv", header + "".join(rows))
    whole = svmloss(f"{command} a.csv -f json").json["warnings"]
    with tiny_blocks(60):
        assert svmloss(f"{command} a.csv -f json").json["warnings"] == whole
    files = [
        write(f"{n}.csv", header + "".join(rows[at : at + 6]))
        for n, at in zip("abcdefghij", range(0, 60, 6), strict=True)
    ]
    assert svmloss(f"{command} {' '.join(files)} -f json").json["warnings"] == whole != []


def clean_file(random):
    """Scores of a good, a bad or an untrained model, written in one of many ordinary ways."""
    count, width = random.choice([1, 3, 19, 20, 60, 400]), random.choice([2, 3, 4, 6, 10, 30])
    labels = random.choice(width, count, p=random.dirichlet([random.choice([0.3, 5])] * width))
    labels = np.sort(labels)[:: random.choice([1, -1])] if random.random() < 0.5 else labels
    is_right = random.random(count) < random.choice([0.3, 1])
    favoured = np.where(is_right, labels, random.permutation(labels))
    scores = random.normal(size=(count, width)) + random.normal(0, random.choice([0, 1]), width)
    scores += random.choice([0, 1, 4, 10]) * np.eye(width)[favoured]
    scores = random.choice([
        lambda s: (s + random.choice([0, 0, -20, 50])) * 10.0 ** random.integers(-3, 4),
        lambda s: softmax(s * random.choice([0.1, 1, 5])),
        lambda s: np.log(softmax(s)),
        lambda s: 1 / (1 + np.exp(-s)),
    ])(scores)  # fmt: skip
    digits = random.choice(["{:.4g}", "{!r}", "{:.6e}"])
    classes = np.array([f"{chr(97 + n % 26)}{chr(107 + n // 26)}o" for n in range(width)])
    style = random.choice(["{0}", "logit_{0}", "p{1}", "{1}"])
    columns = {
        style.format(name, n): list(map(digits.format, scores[:, n].tolist()))
        for n, name in enumerate(classes)
    }
    label = {"label": classes[labels] if "0" in style and random.random() < 0.6 else labels}
    extras = {"id": range(count), "fold": np.arange(count) % width, "pred": scores.argmax(axis=1)}
    extras = {name: cells for name, cells in extras.items() if random.random() < 0.3}
    return table(extras | (label | columns if random.random() < 0.3 else columns | label))


def test_clean_files_never_get_a_warning():
    for seed in range(int(os.environ.get("FUZZ", 500))):
        text = clean_file(np.random.default_rng(seed))
        found = svmloss("--header --summary -f json", text).json
        assert (seed, found["warnings"]) == (seed, [])
        assert set(found["columns"]["skipped"]) <= {"fold", "pred"}, seed


@pytest.mark.parametrize("path", sorted((ROOT / "samples").glob("points.*")), ids=lambda p: p.name)
def test_the_samples_of_features_get_no_warning(path):
    assert svmloss(["train", path, "--strict"]).status == 0


def test_chance_gets_a_note_except_where_it_is_expected():
    labels = RANDOM.integers(3, size=300)
    good = {f"s{n}": RANDOM.normal(size=300) + 2 * (labels == n) for n in range(3)}
    assert svmloss("--summary", table(good | {"label": labels})).err == ""
    shuffled = table(good | {"label": labels[::-1]})
    assert "untrained" in svmloss("--summary --strict", shuffled).err
    assert svmloss("check", shuffled).err == svmloss("train", shuffled).err == ""


def test_a_perfect_model_on_a_rare_class_is_not_at_chance():
    assert svmloss("--summary", "a,b,label\n" + "2.5,0.5,a\n" * 119 + "0.5,2.5,b\n").err == ""


def test_a_column_of_zeros_does_not_make_whole_scores_odd():
    text = "a,b,c,label\n" + "0,-3,-1,a\n0,4,2,b\n" * 5
    assert svmloss("--strict -f value", text).out == "0\n"


def test_one_column_of_probabilities_gets_advice():
    assert "not above 0.5" in svmloss("-s '.9; .1' -y 1,0").err


def test_a_score_for_each_pair_of_classes_gets_a_hint():
    scores = typed(RANDOM.normal(size=(4, 6)))
    assert "one-vs-one" in svmloss(["-s", scores, "-y", "0,1,2,3"]).err
    assert svmloss(["-s", scores, "-y", "a,b,c,d", "--classes", "a,b,c,d"]).refused("one-vs-one")


def test_examples_far_down_a_file_count_against_chance():
    """The first rows alone are no better than chance."""
    labels = RANDOM.integers(2, size=25_000)
    is_right = np.concatenate([np.arange(5000) % 2 == 0, np.ones(20_000, bool)])
    np.savez("s.npz", scores=2 * np.eye(2)[np.where(is_right, labels, 1 - labels)], labels=labels)
    assert svmloss("s.npz --summary").err == ""


@pytest.mark.parametrize(("total", "is_noted"), [(1, True), (1.015, True), (1.025, False)])
def test_probabilities_add_up_to_one(total, is_noted):
    assert ("probabilities" in svmloss(f"-s 0.5,0.25,{total - 0.75} -y 0").err) == is_noted
