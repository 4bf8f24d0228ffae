import json
from pathlib import Path

import numpy as np
import pytest
from helpers import LECTURE, LINEAR, svmloss, tiny_blocks, write

SCORES = "id,cat,dog,site\nx,2.5,1,north\ny,0.5,1,south\nz,1,1,north\n"


def predicted(command, stdin=""):
    return [e["predicted"] for e in svmloss(f"{command} -f json", stdin).json["examples"]]


def test_every_format():
    assert svmloss("predict -f csv", SCORES).out == "id,predicted\nx,cat\ny,dog\nz,cat\n"
    found = svmloss("predict -f json", SCORES).json
    assert (found["classes"], found["count"]) == (["cat", "dog"], 3)
    lines = svmloss("predict -f jsonl", SCORES).out.splitlines()
    assert list(map(json.loads, lines)) == found["examples"]
    assert "x cat y dog z cat" in svmloss("predict", SCORES).words


def test_show():
    out = svmloss("predict --show site,scores -f csv", SCORES).out
    assert out.splitlines()[:2] == ["id,predicted,site,cat,dog", "x,cat,north,2.5,1"]


def test_a_label_column_is_neither_score_nor_feature():
    assert predicted(f"predict {LECTURE}") == predicted(LECTURE)
    weights = "--weights samples/weights.csv"
    assert predicted(f"predict samples/points.csv {weights}") == predicted(LINEAR)


def test_weights_and_bias():
    random = np.random.default_rng(0)
    x, w = random.normal(size=(50, 4)), random.normal(size=(3, 4))
    np.savetxt("x.csv", x, delimiter=",")
    np.save("w.npy", w)
    with tiny_blocks(300):
        found = predicted("predict x.csv --weights w.npy --bias 0,0,1")
    assert found == [str(k) for k in (x @ w.T + [0, 0, 1]).argmax(axis=1)]


def test_a_saved_model_takes_its_features_by_name():
    write("train.csv", "a,b,label\n2.5,0,left\n3,1,left\n0,2.5,right\n1,3,right\n")
    assert svmloss("train train.csv --save model.json").status == 0
    new = "b,age,a\n0,70,4.5\n4.5,30,0\n"
    assert predicted("predict --model model.json", new) == ["left", "right"]


def test_one_score_is_binary():
    assert predicted("predict --classes no,yes", "score\n0.5\n-2\n0\n") == ["yes", "no", "no"]


def test_the_table_stops_unless_all_are_wanted():
    data = "a,b\n" + "1.5,2\n" * 30
    assert "10 other examples" in svmloss("predict", data).out
    assert svmloss("predict --all", data).words.endswith("29 b 30 b")


def test_rows_are_written_before_the_input_ends():
    with tiny_blocks():
        run = svmloss("predict -f csv", "a,b\n" + "1.5,2\n" * 3000 + "1.5,oops\n")
    assert run.status == 2 and run.out.startswith("id,predicted\n1,b\n2,b\n")


def test_masked_classes():
    assert predicted("predict", "a,b,c\n-inf,-2.5,-3\n") == ["b"]
    assert svmloss("predict", "a,b\n1.5,2\n-inf,-inf\n").refused("example 2", "masked")


@pytest.mark.parametrize(("flag", "axis"), [("", -1), ("--transpose", 1)])
def test_every_position_of_an_array(flag, axis):
    scores = np.random.default_rng(0).normal(size=(2, 3, 4))
    np.save("scores.npy", scores)
    assert svmloss(f"predict scores.npy {flag} -f csv -o out.csv").status == 0
    found = [line.split(",")[1] for line in Path("out.csv").read_text().splitlines()[1:]]
    assert found == [str(k) for k in scores.argmax(axis=axis).ravel()]
