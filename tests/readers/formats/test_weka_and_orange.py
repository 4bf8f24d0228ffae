"""ARFF and Orange's tables, as their own programs read them, and Weka's predictions."""

import pytest
from helpers import AVERAGE, svmloss, tiny_blocks, value, write

SCORES = (
    "@relation r\n@attribute cat real % its score {raw}\n@attribute car NUMERIC%x\n"
    "@attribute frog real\n@attribute class{cat,car,'frog'} % 100%\n@data % rows\n"
)


@pytest.mark.parametrize(
    "rows",
    [
        "3.2,5.1,-1.7,cat\n1.3,4.9,2,car\n2.2,2.5,-3.1,'frog'\n",
        "3.2 5.1 -1.7 cat % see {1}\n1.3,4.9 2 car%it's {\n2.2\t2.5 , -3.1,,frog\n",
        '3.2, 5.1, -1.7, "cat"\n\n% a comment\n1.3,4.9,2,car,\n2.2,2.5,-3.1,frog',
    ],
)
def test_arff_rows_on_the_careful_and_the_quick_path(rows):
    write("in.arff", SCORES + rows)
    assert value("in.arff") == pytest.approx(AVERAGE)
    with tiny_blocks():
        assert value("in.arff") == pytest.approx(AVERAGE)


def test_a_bad_arff_row_has_its_line_on_the_quick_path():
    write("in.arff", SCORES + "3.2,5.1,-1.7,cat\n" * 9 + "3.2,5.1,-1.7,cow\n")
    with tiny_blocks(60):
        assert svmloss("in.arff").refused("line 16", "cow")


def test_quotes_keep_an_arff_value_whole():
    header = (
        "@relation r\n@attribute f real\n@attribute class {'50%, or so',o'neil,big dog}\n@data\n"
    )
    write("in.arff", header + "1,'50%, or so'\n2,o'neil % it's\n3,big dog\n")
    assert svmloss("train in.arff -f json").json["classes"] == ["50%, or so", "big dog", "o'neil"]


def test_arff_row_weights_are_sample_weights():
    write("in.arff", SCORES + "3.2,5.1,-1.7,cat, {3}\n1.3,4.9,2,car\n")
    assert value("in.arff") == pytest.approx(2.9 * 3 / 4)
    write("in.arff", SCORES + "3.2,5.1,-1.7,cat\n" * 1001 + "1.3,4.9,2,car,{2}\n")
    assert svmloss("in.arff").refused("line 1008", "weight")


def test_declared_values_that_differ_in_letter_case_are_different_classes():
    header = "@relation r\n@attribute f numeric\n@attribute class {ab,aB,c}\n@data\n"
    write("in.arff", header + "1,ab\n2,ab\n5,aB\n6,aB\n")
    found = svmloss("train in.arff --strict -f json").json
    assert (found["classes"], found["accuracy"]) == (["aB", "ab"], 1)


def test_wekas_classification_is_a_prediction_only_beside_the_class():
    write(
        "in.arff",
        "@relation r\n@attribute animal {a,b}\n@attribute classification {a,b}\n"
        "@attribute distribution_a real\n@attribute distribution_b real\n"
        "@attribute error {no,yes}\n@data\na,b,0.25,0.75,yes\n",
    )
    assert value("in.arff --raw-scores --strict") == 1.5
    write(
        "in.arff",
        "@relation r\n@attribute f real\n@attribute classification {a,b}\n@data\n1,a\n2,b",
    )
    assert svmloss("train in.arff -f json").json["columns"]["label"] == "classification"


WEKA = "inst#,actual,predicted,error,distribution,,\n"
WEKA += "1,1:b,1:b,,*0.9,0.1,0\n2,2:1,3:'a c',+,0,0.4,*0.6\n"


@pytest.mark.parametrize(
    "text", [WEKA, f"\n=== Predictions on test data ===\n\n{WEKA}", WEKA.replace(",", "\t")]
)
def test_wekas_predictions(text):
    run = svmloss("--raw-scores --strict -f json", text)
    assert (run.json["classes"], run.losses) == (["b", "1", "a c"], [0.3, 1.8])
    with tiny_blocks():
        assert svmloss("--raw-scores -f json", text).losses == [0.3, 1.8]


def test_wekas_predictions_with_attributes_or_without_the_distribution():
    text = "inst#,actual,predicted,error,distribution,,size\n1,2:b,2:b,,0.25,*0.75,7.5\n"
    run = svmloss("--raw-scores -f json", text)
    assert (run.json["classes"], run.losses) == (["class 1", "b"], [0.5])
    assert svmloss("", "inst#,actual,predicted,error,prediction\n1,1:a,1:a,,0.9\n").refused(
        "-distribution"
    )


ORANGE_ROWS = "1\t1\t17\tp\n2\t3\t4\tq\n0\t0\t9\tp\n4\t4\t30\tq\n"


@pytest.mark.parametrize(
    "header",
    [
        "area\tside\tcode\tkind\nc\tc\tstring\td\nunit=sq\\ cm\t\t\tclass\n",
        "area\tside\tcode\tkind\ncontinuous\t\ts\tp q r\\ s\n\t\t\tc\n",
        "C#area\tside\tmS#code\tcD#kind\n",
    ],
)
def test_orange_headers(header):
    columns = svmloss(f"train {write('in.tab', header + ORANGE_ROWS)} -f json").json["columns"]
    assert (columns["scores"], columns["label"]) == (["area", "side"], "kind")


@pytest.mark.parametrize("missing", ["?", "~", "."])
def test_a_missing_orange_label_is_no_class(missing):
    write("in.tab", f"C#area\tside\tmS#code\tcD#kind\n{ORANGE_ROWS}1\t1\t1\t{missing}\n")
    assert svmloss("train in.tab").refused("line 6", "missing")
