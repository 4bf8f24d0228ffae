"""svmlight, LIBSVM's output, ARFF and Orange."""

from pathlib import Path

import numpy as np
import pytest
from helpers import svmloss, value, write
from pytest import approx

ARFF = "@relation r\n@attribute x numeric\n@attribute kind {a, b}\n@data\n"
SHIFTED = "1 1:1\n0 2:1\n1 3:1\n"


def test_svmlight_gives_the_numbers_of_a_dense_table():
    dense = "train -s '2,1; 1.5,0; 3,-.5; -1,.5; 0,2; -2,0' -y 1,1,1,-1,-1,-1"
    assert value("train samples/points.svm") == value(dense)
    assert value(
        "train", Path("samples/points.svm").read_text().replace(" 1:", " qid:3 1:")
    ) == value(dense)


@pytest.mark.parametrize(("text", "loss"), [("1 1:.25 3:0 # one\n", 0.75), ("1 0:0 1:.25\n", 0.5)])
def test_svmlight_counts_from_1_unless_it_has_a_0(text, loss):
    assert value("--features - --weights 1,2,3", text) == loss


def test_svmlight_files_are_lined_up_by_index():
    write("a.txt", "1 0:1 1:2\n-1 0:1 1:-2\n")
    write("b.txt", "1 1:3 4:1\n-1 1:-3\n")
    run = svmloss("train a.txt --test b.txt -f json")
    assert (run.json["test_accuracy"], "no weights for: 2, 3, 4" in run.err) == (1, True)
    assert value("train a.txt b.txt") == approx(
        value("train", Path("a.txt").read_text() + Path("b.txt").read_text())
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 1:1\n2 1:x\n", ["line 2", '"1:x"']),
        ("1 1:1 1:2\n", ["repeated"]),
        ("1 1:1\n1 2:1e999\n", ["line 2"]),
        ("1 2000000:1\n", ["1,000,000"]),
    ],
)
def test_bad_svmlight(text, words):
    assert svmloss("train", text).refused(*words)


def test_svmlight_gives_labels_but_no_scores():
    assert value("-s '1;1;1;1;1;1' --labels-file samples/points.svm") == 1
    assert svmloss("samples/points.svm").refused("svmloss train")


def test_the_first_column_of_libsvm_output_is_the_prediction():
    path = "samples/layouts/libsvm_output.txt"
    assert svmloss(path).refused("--labels-file")
    assert svmloss(f"{path} -y 0,1,2 --raw-scores -f json").losses == [2.4, 0.6, 2.7]
    assert value("", "labels 0 1\n0 1.5 2\n") == 1.5


def test_arff_as_openml_writes_predictions():
    kinds = {
        "repeat": "NUMERIC",
        "row_id": "integer",
        "confidence.a": "real",
        "'confidence.b\\'s c'": "real",
    }
    kinds |= {"correct": "{a,'b\\'s c'}", "prediction": "{a,'b\\'s c'}"}
    header = "% made\n@RELATION 'a run'\n" + "".join(
        f"@ATTRIBUTE {n}\t{k}\n" for n, k in kinds.items()
    )
    rows = "@DATA\n0,7,0.9,0.1,a,a % first\n\n0 9 0.6 0.4 'b\\'s c' a\n"
    assert svmloss("--raw-scores --strict -f json", header + rows).losses == [0.2, 1.2]


@pytest.mark.parametrize(
    ("row", "word"),
    [
        ("1,?", "missing"),
        ("?,a", "empty"),
        ("1", "1 value"),
        ("{0 1, a}", "an index before each value"),
        ("{0 1, 2 a}", "too high"),
        ("{0 1, 0 2}", "repeated"),
        ("{0 1", "no closing"),
    ],
)
def test_bad_arff(row, word):
    assert svmloss("train", f"{ARFF}1,a\n2,b\n{row}\n").refused("line 7", word)


def test_orange_roles():
    found = svmloss("train samples/points.tab -f json").json
    assert found["columns"] == {
        "label": "kind",
        "id": None,
        "scores": ["width", "height"],
        "skipped": ["serial"],
    }
    assert found["count"] == 4
    weighted = write("w.tab", "x\tn\ty\nc\tc\tlow high\n\tw\tc\n1\t3\tlow\n2\t1\thigh\n")
    assert svmloss(f"train {weighted} -f json").json["total_weight"] == 4


def test_a_tab_file_without_roles_is_an_ordinary_table():
    assert value(write("in.tab", "label\tc\td\nc\t1.5\t2\nd\t1.5\t2\n")) == 1


def test_a_missing_class_in_orange_is_an_error():
    assert svmloss("train", Path("samples/points.tab").read_text() + "?\t1\t2\t3\n").refused(
        "line 8"
    )


def test_indexes_that_may_count_from_0_are_a_question():
    np.savez("a.npz", features=np.eye(4), labels=[0, 1, 0, 1])
    svmloss("train a.npz --save m.json")
    command = f"{write('new.svm', SHIFTED)} --model m.json -f json"
    assert svmloss(command).offers == [["--index-base", "1"], ["--index-base", "0"]]
    assert svmloss(f"{command} --index-base 0").json["accuracy"] == 1
    assert svmloss(f"{command} --index-base 1").json["accuracy"] == 0
    assert svmloss("train a.npz --test new.svm --index-base 0 -f json").json["test_accuracy"] == 1


def test_an_index_base_that_cannot_apply():
    assert svmloss("train --index-base 1", "0 1:1\n1 0:1\n").refused("line 2", "index 0")
    assert svmloss("train samples/points.csv --index-base 0").refused("--index-base", "svmlight")
    svmloss(f"train {write('new.svm', SHIFTED)} --save m.json")
    assert svmloss("new.svm --model m.json --index-base 0").refused("indexes, from 1")
