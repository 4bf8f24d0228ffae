"""--categorical and --missing give what a table that was prepared by hand gives."""

import json
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from helpers import always_sparse, svmloss, table, tiny_batches, value, write
from pytest import approx

from svmloss_cli.readers.dataset import preparing

RANDOM = np.random.default_rng(0)
COLOUR = RANDOM.choice(["red", "green", "blue"], 40)
DOORS = RANDOM.choice([2, 4, 10], 40)
SIZE = RANDOM.normal(size=40).round(2)
LABEL = np.where(SIZE + (COLOUR == "red") + RANDOM.normal(size=40) > 0.5, "yes", "no")
RAW = {"colour": COLOUR, "size": SIZE, "doors": DOORS, "label": LABEL}
HAS_GAP = np.arange(40) % 7 == 3
PREPARED = "--categorical auto --missing mean"


def one_hot(name, column):
    return {f"{name}={own}": (column == own).astype(int) for own in sorted(set(column) - {""})}


def trained(options, columns):
    return svmloss(f"train {options} -f json", table(columns)).json


def with_gaps(mark=""):
    return RAW | {"size": np.where(HAS_GAP, mark, SIZE.astype(str))}


def is_same_model(found, wanted):
    assert found["features"] == wanted["features"]
    assert found["loss"] == approx(wanted["loss"], rel=1e-5)
    assert np.array(found["weights"]) == approx(np.array(wanted["weights"]), abs=5e-3)
    return True


@pytest.mark.parametrize("way", [tiny_batches, always_sparse])
@pytest.mark.parametrize("chosen", ["auto", "colour", "1", "col*"])
def test_a_category_becomes_features_in_its_place(chosen, way):
    by_hand = one_hot("colour", COLOUR) | {"size": SIZE, "doors": DOORS, "label": LABEL}
    with way():
        found = trained(f"--categorical '{chosen}'", RAW)
    assert is_same_model(found, trained("", by_hand))


def test_numbers_are_categories_only_if_named_and_are_sorted_as_numbers():
    found = trained("--categorical auto,doors", RAW)["features"]
    assert found[3:] == ["size", "doors=2", "doors=4", "doors=10"]


def test_an_empty_category_is_all_zeros():
    colour = np.where(HAS_GAP, "", COLOUR)
    by_hand = one_hot("colour", colour) | {"size": SIZE, "doors": DOORS, "label": LABEL}
    assert is_same_model(
        trained("--categorical auto", RAW | {"colour": colour}), trained("", by_hand)
    )


def test_a_table_of_words_needs_no_header():
    rows = table({"colour": COLOUR, "doors": [f"d{n}" for n in DOORS], "label": LABEL})
    named = value("train --categorical auto", rows)
    assert value("train --categorical auto --label-column 3", rows.partition("\n")[2]) == named


def test_auto_takes_what_arff_declares_nominal():
    header = "@attribute doors {2,4,10}\n@attribute size real\n@attribute class {no,yes}\n"
    rows = table({"doors": DOORS, "size": SIZE, "label": LABEL})
    write("a.arff", "@relation r\n" + header + "@data\n" + rows.partition("\n")[2])
    assert value("train a.arff --categorical auto") == value("train --categorical doors", rows)


def test_without_the_options_the_messages_name_them():
    assert "--categorical auto" in svmloss("train", table(RAW)).err
    assert svmloss("train", table(with_gaps())).refused("line 5", "--missing mean", "skip")


@pytest.mark.parametrize("mark", ["", "NA", "NaN", "?", "null"])
def test_a_gap_becomes_the_mean_of_its_column(mark):
    filled = RAW | {"size": np.where(HAS_GAP, SIZE[~HAS_GAP].mean(), SIZE)}
    with tiny_batches():
        found = trained(PREPARED, with_gaps(mark))
    assert is_same_model(found, trained("--categorical auto", filled))


def test_an_example_with_a_gap_is_left_out_and_counted():
    found = trained("--categorical auto --missing skip", with_gaps())
    complete = {name: column[~HAS_GAP] for name, column in RAW.items()}
    assert is_same_model(found, trained("--categorical auto", complete))
    assert (found["count"], found["ignored"]) == (34, 6)


def test_balanced_weights_follow_the_sizes_of_the_classes():
    found = svmloss("train -s '1;2;3;4;5;6' -y a,a,a,b,b,c --class-weights balanced -f json").json
    assert found["settings"]["class_weights"] == approx([2 / 3, 1, 2])


@pytest.mark.parametrize("command", ["loss", "explain --features", "grad --features"])
def test_a_saved_model_repeats_the_encoding_in_any_order_of_columns(command):
    loss = trained(f"{PREPARED} --save m.json", with_gaps())["loss"]
    write("a.csv", table(dict(reversed(with_gaps("NA").items()))))
    assert svmloss(f"{command} a.csv --model m.json -f json").json["loss"] == approx(loss)


def test_new_examples_get_the_training_mean_and_zeros_for_a_new_value():
    found = trained(f"{PREPARED} --save m.json", with_gaps())
    run = svmloss("predict - --model m.json --show scores -f csv", "colour,size,doors\npink,,4\n")
    wanted = found["weights"] @ np.array([0, 0, 0, SIZE[~HAS_GAP].mean(), 4]) + found["bias"]
    assert list(map(float, run.out.split()[1].split(",")[-2:])) == approx(wanted)
    assert '"pink"' in run.err


def test_test_examples_have_no_say_in_the_encoding():
    write("test.csv", "colour,size,doors,label\npink,,4,no\nred,1000,2,yes\n")
    found = trained(f"{PREPARED} --test test.csv --save m.json", with_gaps())
    assert is_same_model(found, trained(PREPARED, with_gaps()))
    assert found["test_loss"] == approx(
        svmloss("test.csv --model m.json -f json").json["data_loss"]
    )


@pytest.mark.parametrize(
    ("options", "version"),
    [("", 1), ("--missing skip --class-weights balanced --folds 2", 1), ("--missing mean", 3)],
)
def test_only_a_model_with_an_encoding_needs_version_3(options, version):
    trained(f"{options} --save m.json", RAW)
    assert json.loads(Path("m.json").read_text())["format_version"] == version


@pytest.mark.parametrize(
    ("options", "change", "words"),
    [
        (PREPARED, {"size": ["NA"] * 40}, ['"size"', "--skip-columns"]),
        ("--missing skip", {"size": ["NA"] * 40}, ["every example"]),
        ("--categorical code", {"code": [f"k{n}" for n in range(40)]}, ['"code"', "id"]),
        ("--categorical shape", {}, ['"shape"']),
        ("--categorical colour", {"colour=red": SIZE}, ["two features"]),
        ("--folds 30", {}, ["--folds 30", "only"]),
    ],
)
def test_bad_input_leaves_the_model_file_as_it_was(options, change, words):
    write("m.json", "old")
    assert svmloss(f"train {options} --save m.json", table(RAW | change)).refused(*words)
    assert Path("m.json").read_text() == "old"


def test_too_many_values_are_refused():
    with patch.object(preparing, "VALUE_LIMIT", 2):
        assert svmloss("train --categorical auto", table(RAW)).refused('"colour"', "more than 2")


@pytest.mark.parametrize("first", [",,a", "?,?,a", "NA,3,a", ",3,a"])
def test_a_first_row_with_gaps_is_no_header(first):
    rows = f"{first}\n1.5,2,a\n2.5,1,b\n0.5,4,b\n"
    assert svmloss("train --missing mean -f json", rows).json["count"] == 4


def test_a_first_row_whose_label_recurs_is_doubted():
    rows = "mauve,tiny,keep\nred,big,keep\nblue,big,drop\n"
    asked = svmloss("train --categorical auto --label-column 3", rows)
    assert asked.offers == [["--no-header"], ["--header"]]


@pytest.mark.parametrize(
    ("options", "change", "said"),
    [
        ("", {"colour": np.where(HAS_GAP, "NA", COLOUR)}, 'took "NA" as a category'),
        ("", {"colour": np.where(HAS_GAP, "R", "r")}, '"R" and "r" as two categories'),
        ("", {"colour": np.where(HAS_GAP, "Red.", "red")}, 'took "Red." as "red"'),
        ("", with_gaps("n.d."), '"size" has numbers, and text'),
        ("", {"code": [f"k{n % 30}" for n in range(40)]}, "by heart"),
        ("", {"label": np.where(HAS_GAP, "?", LABEL)}, '--ignore-label "?"'),
        ("--missing skip", with_gaps() | {"label": np.where(HAS_GAP, "z", LABEL)}, "no such class"),
    ],
)
def test_what_may_not_be_meant_is_said(options, change, said):
    assert said in svmloss(f"train --categorical auto {options}", table(RAW | change)).err
    assert svmloss(f"train --categorical auto {options}", table(RAW)).err == ""


def test_true_and_false_are_the_same_categories_in_any_spelling():
    flags = np.where(HAS_GAP, "", np.where(SIZE > 0, "True", "False"))
    loss = trained("--categorical auto --save m.json", RAW | {"flag": flags})["loss"]
    assert value("- --model m.json", table(RAW | {"flag": np.char.lower(flags)})) == approx(loss)


def test_typed_categories_are_refused_by_name():
    trained("--categorical auto --save m.json", RAW)
    assert svmloss("predict -s red,1,2 --model m.json").refused("cannot be typed")


def test_a_skipped_column_cannot_be_a_category_unless_a_pattern_has_others():
    command = "train --skip-columns colour -f json --categorical"
    assert svmloss(f"{command} colour,doors", table(RAW)).refused("--categorical", '"colour"')
    assert "doors=2" in svmloss(f"{command} '*o*r*'", table(RAW)).json["features"]
