"""Answer, or ask: every reading that a question offers is followed, as a user would."""

import itertools
import os
import re
import shlex

import numpy as np
import pytest
from helpers import ROOT, softmax, svmloss, table, tiny_blocks, typed, value, write

RANDOM = np.random.default_rng(1)
COUNT = 150
LABELS = np.arange(COUNT) % 3
LOGITS = (RANDOM.normal(0, 1, (COUNT, 3)) + 2.5 * np.eye(3)[LABELS] - 1).round(3)
CHANCES = softmax(LOGITS)
NAMES = np.array(["cat", "car", "frog"])
NAMED, COUNTED = {"label": NAMES[LABELS]}, {"label": LABELS}
SIZES = RANDOM.uniform(4, 8, (2, COUNT)).round(2)
BITS = LABELS % 2
MARGINS = (RANDOM.normal(0, 1, COUNT) + 3 * BITS - 1.5).round(3)
CHANCE = 1 / (1 + np.exp(-MARGINS))
CONFIDENCE = {"y_pred": 1 * (MARGINS > 0), "confidence": np.maximum(CHANCE, 1 - CHANCE)}
WIDE = (RANDOM.normal(0, 1, (COUNT, 40)) + 4 * np.eye(40)[LABELS]).round(3)
CERTAIN = np.vstack([[0, 0.5, 0.5], CHANCES[1:]])
FEATURES = {"u": SIZES[0], "v": SIZES[1]}


def hinge(scores=LOGITS, labels=LABELS):
    if scores.ndim == 1:
        return np.maximum(0, 1 - (2 * labels - 1) * scores).mean()
    true = scores[np.arange(len(labels)), labels][:, None]
    return (np.maximum(0, scores - true + 1).sum(axis=1) - 1).mean()


def family(start, scores):
    return dict(zip([start + name for name in NAMES], scores.T, strict=True))


def only(columns, rows):
    return {name: cells[rows] for name, cells in columns.items()}


SCORES = family("", LOGITS)
ONE_HOT = family("is_", np.eye(3, dtype=int)[LABELS])
LOSS, BINARY_LOSS = hinge(), hinge(MARGINS, BITS)
TRAPS = {
    "features after": (SCORES | FEATURES | NAMED, LOSS),
    "features before": (FEATURES | SCORES | COUNTED, LOSS),
    "an awkward name": (SCORES | {"it's $HOME (cm)": SIZES[0]} | NAMED, LOSS),
    "a constant": (SCORES | {"rate": np.full(COUNT, 0.01)} | NAMED, LOSS),
    "beyond the labels": (SCORES | NAMED | {"age": LOGITS[::-1, 0]}, LOSS),
    "a feature among many classes": (
        {f"{chr(97 + n % 26)}{n}": WIDE[:, n] for n in range(40)} | {"ms": 99 * SIZES[0]} | COUNTED,
        hinge(WIDE),
    ),
    "labels from 1": (SCORES | {"label": LABELS + 1}, LOSS),
    "labels from 1, and the last class absent": (
        only(SCORES | {"label": LABELS + 1}, LABELS < 2),
        hinge(LOGITS[LABELS < 2], LABELS[LABELS < 2]),
    ),
    "labels that are names": (SCORES | {"label": 10 * LABELS + 10}, LOSS),
    "names for numbered columns": (
        dict(zip(("c0", "c1", "c2"), LOGITS.T, strict=True)) | NAMED,
        LOSS,
    ),
    "a label to leave out": (
        SCORES | {"label": np.where(BITS, 255, LABELS)},
        hinge(LOGITS[BITS == 0], LABELS[BITS == 0]),
    ),
    "a label with any name": (SCORES | {"animal": NAMES[LABELS]}, LOSS),
    "one-hot labels": (SCORES | dict(reversed(ONE_HOT.items())), LOSS),
    "one-hot labels and a feature": (ONE_HOT | SCORES | FEATURES, LOSS),
    "another order": ({name: SCORES[name] for name in NAMES[[2, 0, 1]]} | COUNTED, LOSS),
    "two label columns": (
        SCORES | {"label": NAMES[LOGITS.argmax(1)], "true_label": NAMES[LABELS]},
        LOSS,
    ),
    "two labels by their words": (
        SCORES | {"old_label": LABELS[::-1], "actual_class": LABELS},
        LOSS,
    ),
    "an attention mask": (
        SCORES | NAMED | {"attention_mask": BITS},
        hinge(LOGITS[BITS == 1], LABELS[BITS == 1]),
    ),
    "two models": (family("a_", LOGITS) | family("b_", LOGITS / 2) | NAMED, LOSS),
    "two models, and positions": (family("a_", LOGITS) | family("b_", LOGITS / 2) | COUNTED, LOSS),
    "raw scores and probabilities": (
        family("raw_", LOGITS) | family("prob_", CHANCES) | NAMED,
        LOSS,
    ),
    "probabilities": (family("p_", CHANCES) | NAMED, LOSS),
    "a true class of probability 0": (
        family("p_", CERTAIN) | NAMED,
        hinge(np.log(np.maximum(CERTAIN, 1e-6))),
    ),
    "percentages beside a timing": (
        family("", 100 * CHANCES) | {"ms": SIZES[0] / 9, "Actual Class": LABELS},
        LOSS,
    ),
    "percentages beside a small timing": (
        family("", 100 * CHANCES) | {"s": SIZES[0] / 9} | NAMED,
        LOSS,
    ),
    "distances": (family("", -LOGITS) | COUNTED, LOSS),
    "one score and a feature": (
        {"radius": SIZES[0], "output": MARGINS, "y_true": BITS},
        BINARY_LOSS,
    ),
    "one score and two features": (FEATURES | {"output": MARGINS, "y_true": BITS}, BINARY_LOSS),
    "two scores and a feature": (
        {
            "u": SIZES[0],
            "low": -MARGINS / 2,
            "high": MARGINS / 2,
            "label": np.array(["no", "yes"])[BITS],
        },
        BINARY_LOSS,
    ),
    "one score of two models": (
        {"old": MARGINS / 2 + SIZES[0] - 6, "new": MARGINS, "y_true": BITS},
        BINARY_LOSS,
    ),
    "two models that are named alike": (
        {"net_a": MARGINS / 2 + SIZES[0] - 6, "net_b": MARGINS, "y_true": BITS},
        BINARY_LOSS,
    ),
    "one score, and a feature that falls with it": (
        {"area": 100 * SIZES[0] - 150 * BITS, "output": MARGINS, "y_true": BITS},
        BINARY_LOSS,
    ),
    "a confidence beside numbered features": (
        {"f0": SIZES[0], "f1": SIZES[1], "target": BITS, "prediction_label": CONFIDENCE["y_pred"]}
        | {"prediction_score": CONFIDENCE["confidence"]},
        BINARY_LOSS,
    ),
    "one probability": ({"p": CHANCE, "y_true": BITS}, BINARY_LOSS),
    "the probability of class 0": ({"p": 1 - CHANCE, "y_true": BITS}, BINARY_LOSS),
    "one percentage": ({"risk": 100 * CHANCE, "y_true": BITS}, BINARY_LOSS),
    "one score for class 0": ({"s": -MARGINS, "y_true": BITS}, BINARY_LOSS),
    "one score, with other labels": (
        {"s": MARGINS, "label": np.array(["spam", "ham"])[BITS]},
        BINARY_LOSS,
    ),
    "two scores, with -1 and 1": (
        {"a": -MARGINS / 2, "b": MARGINS / 2, "y": 2 * BITS - 1},
        BINARY_LOSS,
    ),
    "a confidence": (CONFIDENCE | {"y_true": BITS}, BINARY_LOSS),
    "a confidence beside a timing": (
        CONFIDENCE | {"time_s": SIZES[0], "y_true": BITS},
        BINARY_LOSS,
    ),
    "a text classifier's label and score": (
        {
            "label": np.array(["NEGATIVE", "POSITIVE"])[CONFIDENCE["y_pred"]],
            "score": CONFIDENCE["confidence"],
            "true_label": BITS,
        },
        BINARY_LOSS,
    ),
}


def outcomes(arguments, text, questions=2):
    """The result of each answer, through one more question at most."""
    run = svmloss([*arguments, "-f", "json"], text)
    if not run.offers or not questions:
        return [run.json]
    return [end for flags in run.offers for end in outcomes(arguments + flags, text, questions - 1)]


def followed(command, text, questions=2):
    """The question, and where its answers lead."""
    asked = svmloss(f"{command} -f json", text)
    assert asked.refused() and 1 <= len(asked.offers) <= 4
    assert max(map(len, asked.err.splitlines())) <= 80
    return asked, outcomes(shlex.split(command), text, questions)


@pytest.mark.parametrize(("columns", "right"), TRAPS.values(), ids=TRAPS)
def test_an_early_answer_is_right_and_each_gives_the_loss_that_it_showed(columns, right):
    asked, results = followed("--summary --margin 1", table(columns))
    assert asked.out == "" and pytest.approx(right) in [result["loss"] for result in results[:2]]
    choices = re.split(r"(?m)^\d\. ", asked.err)[1:]
    for choice, flags in zip(choices, asked.offers, strict=True):
        if shown := re.search(r"Accuracy (\d+)%, loss ([\d.,e-]+)\. ", " ".join(choice.split())):
            result = svmloss(["--summary", "-f", "json", *flags], table(columns)).json
            assert int(shown[1]) == pytest.approx(100 * result["accuracy"], abs=0.51)
            assert float(shown[2].replace(",", "")) == pytest.approx(result["loss"], rel=0.01)


@pytest.mark.parametrize(
    ("options", "loss"),
    [
        ("--class-weights cat=3", "4.35"),
        ("--reduction sum --squared", "8.41"),
        ("--as pytorch", "0.725"),
    ],
)
def test_a_choice_shows_the_loss_under_all_the_options(options, loss):
    text = "age,cat,car,label\n41,3.2,5.1,cat\n35,1.3,4.9,car\n"
    assert svmloss(options, text).refused(f"loss {loss}.")


@pytest.mark.parametrize("name", TRAPS)
def test_a_long_sorted_file_leads_to_the_right_loss_too(name):
    columns, right = TRAPS[name]
    header, *rows = table(columns).splitlines(keepends=True)
    step = 3 if len(rows) == COUNT else 2
    text = header + "".join("".join(rows[start::step]) * 25 for start in range(step))
    with tiny_blocks(20_000):
        asked, results = followed("--summary", text, 3)  # its first rows rule out no wrong answer
    assert pytest.approx(right) in [result["loss"] for result in results]
    assert "Accuracy" not in asked.err or "for the first" in " ".join(asked.err.split())


@pytest.mark.parametrize("command", ["explain", "check", "grad", "sweep", "diff a.csv"])
@pytest.mark.parametrize("name", ["percentages beside a timing", "a confidence", "one-hot labels"])
def test_every_command_asks(command, name):
    followed(f"{command} {write('a.csv', table(TRAPS[name][0]))}", "")


OTHER_DOUBTS = {
    "a row number": ("train", {"n": range(5, 5 + COUNT), "x": SIZES[0]} | COUNTED, "--id-column n"),
    "a yes-or-no column first": (
        "train",
        {"survived": BITS} | FEATURES | {"port": NAMES[LABELS]},
        "--label-column survived",
    ),
    "a numbered row of homework": (
        "",
        {"No.": [1, 2, 3], "a": [3, 1, 2], "b": [5, 4, 2], "label": "aba"},
        "--skip-columns No.",
    ),
    "a few distances": (
        "",
        only(family("distance_", 5 - LOGITS) | NAMED, slice(6)),
        "--lower-is-better",
    ),
    "a few scores for the class no": (
        "",
        {"logit_no": [2.5, -1], "label": ["no", "yes"]},
        "--lower-is-better",
    ),
    "a classifier's own output": (
        "predict",
        {"label": ["neg", "pos"], "score": [0.9, 0.8]},
        "--confidence-of label",
    ),
    "a coordinate": ("train", {"x": [1, 2], "y": [0, 1], "kind": "ab"}, "--label-column kind"),
    "a count of medals": (
        "train",
        {"silver": SIZES[0], "gold": BITS, "bronze": SIZES[1], "region": NAMES[LABELS]},
        "--label-column region",
    ),
    "letter case": ("train", {"x": [1.5, 2.5, 9], "label": "aAb"}, "--classes a,b"),
    "an unknown label": ("train", {"x": [1.5, 2.5, 9], "label": "a?b"}, "--ignore-label ?"),
    "one-hot labels": ("train", FEATURES | ONE_HOT, "--one-hot-columns is_cat,is_car,is_frog"),
    "damaged numbers": (
        "train --categorical auto",
        {"u": SIZES[0], "mass": [f"{size} kg" for size in SIZES[1]]} | NAMED,
        "--skip-columns mass",
    ),
    "sideways": ("-y cat,car,frog", {"": NAMES} | family("", LOGITS[:3]), "--transpose"),
    "sideways, with other names": (
        "-y cat,car,frog",
        {"": NAMES} | family("pic", LOGITS[:3]),
        "--transpose",
    ),
    "a fresh index": (
        "--labels-file y.csv",
        {"": range(3)} | family("", LOGITS[:3]),
        "--labels-in-order",
    ),
    "one probability, without labels": ("predict", {"p": CHANCE}, "--from-probabilities"),
}


@pytest.mark.parametrize(("command", "columns", "flags"), OTHER_DOUBTS.values(), ids=OTHER_DOUBTS)
def test_other_doubts(command, columns, flags):
    write("y.csv", ",label\n2,cat\n0,car\n1,frog\n")
    assert followed(command, table(columns))[0].offers[0] == flags.split()


@pytest.mark.parametrize("order", [[1, 0, 2], [0, 2, 1]])
def test_another_order_shows_also_where_one_class_is_nearly_all(order):
    random = np.random.default_rng(0)
    labels = random.choice(3, 1000, p=[0.94, 0.03, 0.03])
    scores = random.normal(size=(1000, 3)) + 6 * np.eye(3)[labels]
    _, results = followed("--summary", table(family("", scores[:, order]) | {"label": labels}))
    assert results[0]["loss"] == pytest.approx(hinge(scores, labels))


@pytest.mark.parametrize("name", ["probabilities", "distances"])
@pytest.mark.parametrize(
    "command", ["usual.csv odd.csv", "odd.csv usual.csv", "diff usual.csv odd.csv"]
)
def test_one_file_that_is_unlike_the_others_is_an_error(name, command):
    write("usual.csv", table(SCORES | COUNTED))
    write("odd.csv", table(family("", CHANCES if name == "probabilities" else -LOGITS) | COUNTED))
    run = svmloss(command)
    assert run.refused("odd.csv", "same way") and not run.offers


def test_features_and_sorted_lists_are_no_scores():
    amounts = {"length": SIZES[0], "mass": 100 * SIZES[1], "age": SIZES[0][::-1]}
    assert svmloss("", table(amounts | COUNTED)).refused("features", "train")
    record = '{"labels": ["b", "a"], "scores": [0.75, 0.25]}\n'
    assert svmloss("predict", record * 3).refused("ranked list")


def test_index_labels_beside_keys_that_move():
    text = '{"scores": {"b": 5, "a": 3}, "label": 0}\n{"scores": {"a": 1, "b": 4}, "label": 1}\n'
    assert [result["loss"] for result in followed("", text)[1]] == [1.5, 2]


def test_one_hot_labels_beside_one_row_of_scores():
    assert [result["count"] for result in followed("-s 1,2,3 -y 0,1,0", "")[1]] == [1, 3]


def test_one_hot_rows_beside_columns_that_are_numbered_out_of_order():
    write("y.txt", "1 0\n0 1\n")
    assert [r["loss"] for r in followed("--labels-file y.txt", "p1,p0\n0,5\n5,0\n")[1]] == [0, 6]


def ranked():
    order = np.argsort(-LOGITS, axis=1)
    best = np.take_along_axis(LOGITS, order, axis=1)
    pairs = ({f"class{n}": order[:, n], f"score{n}": best[:, n]} for n in range(3))
    return COUNTED | {name: cells for pair in pairs for name, cells in pair.items()}


def pairwise():
    scores = WIDE[:, 4:8] + 3 * np.eye(4)[np.arange(COUNT) % 4]
    pairs = enumerate(itertools.combinations(scores.T, 2))
    return {f"d{n}": a - b for n, (a, b) in pairs} | {"label": np.arange(COUNT) % 4}


PREDICTED = {"pred": LOGITS.argmax(axis=1)}
HOPELESS = {
    "predictions": (COUNTED | PREDICTED, "only the predicted class"),
    "predictions by another name": (
        {"label": BITS, "out": 1 * (MARGINS > 0)},
        "only the predicted",
    ),
    "predictions and features": (
        COUNTED | PREDICTED | FEATURES | {"w": MARGINS[::-1]},
        "no scores",
    ),
    "the top probability": (COUNTED | PREDICTED | {"prob": CHANCES.max(axis=1)}, "each class"),
    "the top confidence": (COUNTED | PREDICTED | {"confidence": CHANCES.max(axis=1)}, "each class"),
    "several labels": (SCORES | family("is_", 1 * (LOGITS > 0)), "several labels"),
    "several models' predictions": (
        COUNTED | {"svm": LOGITS.argmax(1), "tree": LABELS},
        "only classes",
    ),
    "two labels in a cell": (
        only(SCORES, slice(2)) | {"label": ["cat", "cat;frog"]},
        "several labels",
    ),
    "a ranked list": (ranked(), "ranked list"),
    "pairs of classes": (pairwise(), "pair of classes"),
    "a class too many": (family("", LOGITS) | {"label": np.arange(COUNT) % 4}, "each class"),
    "a shortened list": ({"label": [0], "logits": ["[1. 2. ... 3.]"]}, "shortened"),
}


@pytest.mark.parametrize(("columns", "said"), HOPELESS.values(), ids=HOPELESS)
def test_where_no_reading_fits_no_flag_is_offered(columns, said):
    run = svmloss("", table(columns))
    assert run.refused(said) and "--" not in run.err


@pytest.mark.parametrize(
    "title", ["true", "actual_label", "class_label", "targets", "True Species", "y_test"]
)
@pytest.mark.parametrize("labels", [LABELS, NAMES[LABELS]], ids=["positions", "names"])
def test_a_label_by_any_name_that_says_so(title, labels):
    guesses = {"net_pred": labels[::-1]}
    assert value("", table({title: labels} | guesses | SCORES)) == pytest.approx(LOSS)
    write("y.csv", table({"source": ["web"] * COUNT, title: labels}))
    assert value("--labels-file y.csv", table(SCORES)) == pytest.approx(LOSS)


def test_a_label_as_a_number_and_as_a_word_is_one_label():
    both = {"actual_label": LABELS, "actual_class": NAMES[LABELS]}
    assert value("", table(both | SCORES)) == pytest.approx(LOSS)


def test_whole_scores_that_are_called_class_are_no_labels():
    assert svmloss("predict -f csv", "class_0,class_1\n0,1\n1,0\n").out.endswith("1,1\n2,0\n")


@pytest.mark.parametrize("labels", ["no,Yes", "NEG,pos", "negative,Positive", "-,+"])
def test_the_second_word_of_a_pair_is_positive(labels):
    assert value(f"-s '-2; 0.5' -y {labels}") == 0.25
    assert svmloss(f"solve -s '0; 1' -y {labels} -f json").json["weights"] == [2]


@pytest.mark.parametrize(
    "how", ["compare", "--as keras-categorical-hinge", "--expect 1", "predict"]
)
def test_no_question_about_the_kind_where_it_is_not_wanted(how):
    run = svmloss(how, table(TRAPS["probabilities"][0]))
    assert run.status in (0, 1) and "probabilit" not in run.err


def test_a_few_rows_of_probabilities_get_a_note_and_a_suggestion():
    run = svmloss("-s '0.7 0.2 0.1; 0.1 0.3 0.6' -y 0,1 -f json")
    assert (run.json["loss"], run.json["suggestions"]) == (1.5, [["--from-probabilities"]])
    assert "look like probabilities" in run.err


@pytest.mark.parametrize(
    ("command", "is_noted"),
    [("-s 1,2,3 -y 2", True), (f"-s {typed([range(50)]).replace(' ', ',')} -y 2", False)],
)
def test_a_note_says_that_labels_count_from_0_only_among_few_classes(command, is_noted):
    assert ("count from 0" in svmloss(command).err) == is_noted


def test_a_question_leaves_no_file_and_no_total():
    header, *rows = table(TRAPS["features after"][0]).splitlines(keepends=True)
    text = header + "".join(row * 30 for row in sorted(rows, key=lambda row: row.split(",")[-1]))
    assert svmloss("--quiet -o out.json", text).refused('"u"')
    assert os.listdir() == ["samples"]
    with tiny_blocks(9000):
        late = svmloss("-f json", text)
    assert late.refused() and '"predicted"' in late.out and '"count"' not in late.out


@pytest.mark.parametrize(
    "name", ["features after", "beyond the labels", "distances", "another order"]
)
def test_a_question_does_not_depend_on_blocks(name):
    text = table(TRAPS[name][0])
    with tiny_blocks(60):
        in_blocks = svmloss("", text)
    assert in_blocks.offers[0] == svmloss("", text).offers[0]


def test_in_a_terminal_the_user_picks_a_reading():
    write("a.csv", table(TRAPS["probabilities"][0]))
    run = svmloss("-f value -- a.csv", "7\n1\n", terminal=("in", "err"))
    assert run.json == pytest.approx(LOSS)
    assert "Next time, add: --from-probabilities" in run.err and "Error" not in run.err
    assert svmloss("a.csv", "\n", terminal=("in", "err"))[:2] == (2, "")
    assert svmloss("a.csv", "1\n", terminal=("in",)).refused()


def test_a_file_of_a_models_mistakes_is_answered():
    random = np.random.default_rng(0)
    labels = random.integers(6, size=300)
    scores = random.normal(size=(300, 6)) + 5 * np.eye(6)[labels]
    rivals = np.where(
        random.random(300) < 0.5, labels ^ 1, (labels + random.integers(1, 6, 300)) % 6
    )
    scores[np.arange(300), rivals] = scores[np.arange(300), labels] + 0.5
    np.savez("s.npz", scores=scores, labels=labels)
    assert value("s.npz") == pytest.approx(hinge(scores, labels))


@pytest.mark.parametrize("path", sorted((ROOT / "samples").glob("points.*")), ids=lambda p: p.name)
def test_the_samples_of_features_are_answered(path):
    assert svmloss(["train", path, "--strict"]).status == 0


def test_one_row_repeated_is_answered():
    assert value("", "cat,car,frog,label\n" + "3.2,5.1,-1.7,cat\n" * 1500) == 2.9


def test_a_column_of_zeros_does_not_make_whole_scores_odd():
    assert value("", "a,b,c,label\n" + "0,-3,-1,a\n0,4,2,b\n" * 5) == 0


ERRORS = {
    "text far down a column": (
        "",
        table(SCORES | {"code": [*range(7, 7 * COUNT, 7), "n/k"]} | NAMED),
        LOSS,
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
    "ids that never match": (
        "--labels-file ids.csv",
        table({"id": [f"img{n}" for n in range(COUNT)]} | SCORES),
        LOSS,
    ),
    "typed decimal commas": ("-s '3,5 1,5' -y 1", "", 3),
}


@pytest.mark.parametrize(("command", "text", "right"), ERRORS.values(), ids=ERRORS)
def test_the_flags_that_an_error_names_give_the_right_loss(command, text, right):
    write("labels.txt", "\n".join(map(str, LABELS)))
    write("ids.csv", table({"id": [f"row {n}" for n in range(COUNT)]} | NAMED))
    refusal = svmloss(command, text)
    assert refusal.refused()
    flags = re.search(r"(?:[Pp]ass|with) (--[a-z-]+(?: (?:code|1e-6))?)", refusal.err)[1]
    assert value(f"{command} {flags}", text) == pytest.approx(right), refusal.err


@pytest.mark.parametrize(
    ("header", "rows", "loss"),
    [
        ("label,cat,dog,frog", "1,3.5,1.5,0.5 2,0.5,3.5,1.5 1,4.5,0.5,1.5 2,0.5,1.5,2.5", 0.5),
        ("label,dog,cat", "0,0.5,2.5 1,2.5,0.5 0,0.2,1.5 1,1.9,0.3", 0),
        ("label,cat,dog,cat,dog", "cat,2.5,2,1.5,0.2 dog,0.5,2.5,1.5,0.2", 0.25),
    ],
    ids=["from 1, without the last class", "two in another order", "two models"],
)
def test_the_true_reading_is_among_the_answers(header, rows, loss):
    text = "\n".join([header, *rows.split() * 5])
    assert pytest.approx(loss) in [result["loss"] for result in followed("--summary", text)[1]]


def test_two_columns_that_stop_adding_up_far_down_are_a_question():
    columns = {"u": -MARGINS, "v": MARGINS, "label": BITS}
    with tiny_blocks(200):
        assert svmloss("-f value", table(columns)).status == 0
        assert svmloss("-f value", table(columns) + "1.5,1.25,1\n").offers


def test_a_one_hot_row_has_nothing_but_0s_beside_its_1():
    text = "s,t,is_a,is_b\n1.5,2,1,0\n1.5,2,1,0.5\n"
    assert svmloss("--one-hot-columns is_a,is_b", text).refused("line 3", "one-hot")
