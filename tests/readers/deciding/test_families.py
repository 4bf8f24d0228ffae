"""Where the file proves the usual reading wrong, it is read rightly."""

import re
from pathlib import Path

import pytest
from helpers import svmloss, tiny_blocks, value, write


def read(text, options=""):
    return svmloss(f"{options} --strict -f json", text.replace(" / ", "\n"))


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("logit_a,logit_b,ms,label / 1.5,2,31.5,a", ["logit_a", "logit_b"]),
        ("age,P(a),P(b),label / 40.5,1.5,2,A", ["P(a)", "P(b)"]),
        ("a score,b score,ms,label / 1.5,2,31.5,a", ["a score", "b score"]),
        ("entropy,p0,p1,label / 0.3,1.5,2,0", ["p0", "p1"]),
        ("p1,p2,entropy,label / 1.5,2,0.3,1", ["p1", "p2"]),
        ("p1,p0,label / 2,1.5,0", ["p1", "p0"]),
        ("row_ids,truth,response,prob.a,prob.b / 1,a,b,1.5,2", ["prob.a", "prob.b"]),
        ("truth,response,prob.0,prob.1 / 0,1,1.5,2", ["prob.0", "prob.1"]),
        (".pred_class,.pred_0,.pred_1,.row,truth / 1,1.5,2,7,0", [".pred_0", ".pred_1"]),
        ("predict,a,b,label / 1,1.5,2,0", ["a", "b"]),
        (
            "width,target,prediction_label,prediction_score_a,prediction_score_b / 3.1,a,b,1.5,2",
            ["prediction_score_a", "prediction_score_b"],
        ),
        ("a,b,gt / 1.5,2,0", ["a", "b"]),
        ("a,b,label_id / 1.5,2,0", ["a", "b"]),
    ],
)
def test_only_the_scores_count(text, scores):
    run = read(text)
    assert (run.json["columns"]["scores"], run.losses) == (scores, [1.5])


def test_probabilities_beside_other_numbers():
    assert read("a,b,C,label / 0.9,0.1,0.25,a / 0.6,0.4,0.25,b", "--raw-scores").losses == [
        0.2,
        1.2,
    ]
    only_one_class = "C,a,b,label" + " / 0.25,0.9,0.1,a / 0.25,0.7,0.3,a" * 10
    assert read(only_one_class, "--raw-scores").json["columns"]["skipped"] == ["C"]


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c,label / .5,.3,.2,a / .1,.6,.3,b",
        "a,b,c,label / 1,0,5,a / 0,1,3,b",
        "a_x,a_y,b,label / 1,2,3,a_x",
    ],
)
def test_a_class_without_an_example_stays(text):
    assert len(read(text, "--raw-scores").json["classes"]) == 3


def test_the_flags_win():
    assert read("p1,p0,label / 2,1.5,0", "--label-base 0").losses == [0.5]
    assert read("p0,p1,other,label / 1.5,2,3,0", "--score-columns p0,p1,other").losses == [4]
    record = '{"scores": [[1]], "a": 1.5, "b": 2, "label": 0}'
    assert read(f"{record} / {record}", "--score-columns a,b").losses == [1.5, 1.5]


def test_a_later_label_outside_the_family_is_asked_about():
    rows = "p0,p1,bird,label\n" + "1.5,2,0.5,0\n" * 30 + "1.5,2,0.5,2\n"
    with tiny_blocks():
        assert svmloss("", rows).offers == [["--score-columns", "p0,p1,bird"]]


def test_features_are_never_dropped():
    found = read("x0,x1,age,ok,label / 1.5,2,31.5,True,0 / 2,3,48.5,false,1", "train").json
    assert found["columns"]["scores"] == ["x0", "x1", "age", "ok"]


def test_true_and_false_are_1_and_0():
    features = write("x.csv", "a,ok,b,label\n1,True,0,1\n1,False,0,1\n")
    assert svmloss(f"--features {features} --weights 0,.25,0 -f json").losses == [0.75, 1]
    assert svmloss(f"--features {features} --weights .5,0 -f json").losses == [0.5, 0.5]
    with tiny_blocks():
        damaged = "ok,label\n" + "True,1\nFalse,0\n" * 9 + "2,1\n"
        assert svmloss("--features - --weights 1", damaged).refused("line 20")


def test_a_model_takes_its_features_by_name():
    trained = value("train samples/points.csv --save m.json")
    lines = Path("samples/points.csv").read_text().split()
    wider = "\n".join(["ok,z," + lines[0], *("True,0.5," + line for line in lines[1:])])
    assert value("--model m.json --features -", wider) == trained


@pytest.mark.parametrize(
    ("key", "ids", "labels"),
    [
        ("id", "x.png y.png z.png", "filename,label\nz.png,b\nx.png,a\ny.png,a\n"),
        ("path", "x.png y.png z.png", "id,label\nz.png,b\nx.png,a\ny.png,a\n"),
        ("uid", "907 112 530", "uid,label\n530,b\n907,a\n112,a\n"),
        ("id", "907 112 530", "number,label\n530,b\n907,a\n112,a\n"),
        ("id", "x y z", "id,file,label\n1,z,b\n2,x,a\n3,y,a\n"),
        ("id", "x y z", '{"z": "b", "x": "a", "y": "a"}'),
    ],
)
def test_a_labels_file_is_matched_by_its_key(key, ids, labels):
    scores = f"{key},a,b" + "".join(f" / {name},1.5,2.5" for name in ids.split())
    assert read(scores, f"--labels-file {write('y.txt', labels)}").losses == [2, 2, 0]


def test_long_shuffled_files_are_matched_though_their_first_rows_differ():
    scores = "id,a,b" + "".join(f" / img{n}.png,1.5,2.5" for n in range(2100))
    write(
        "y.csv",
        "filename,label\n" + "".join(f"img{n}.png,{'ab'[n > 0]}\n" for n in range(2099, -1, -1)),
    )
    assert read(scores, "--labels-file y.csv --worst 1").json["examples"][0]["id"] == "img0.png"


@pytest.mark.parametrize(
    ("name", "flag"), [("sample_weight", ""), ("w", "--sample-weight-column w")]
)
def test_sample_weights_in_a_labels_file(name, flag):
    write("y.csv", f"id,label,{name}\ny,b,3\nx,a,1\n")
    assert read("id,a,b / x,1.5,2.5 / y,1.5,2.5", f"--labels-file y.csv {flag}").json["loss"] == 0.5


@pytest.mark.parametrize("head", ["a,b,label", "\ufeffa,b,label", "0,1,label", "# run\na,b,label"])
@pytest.mark.parametrize("block", [30, 1 << 20])
def test_files_joined_with_cat(head, block):
    with tiny_blocks(block):
        assert (
            read(f"{head}\n1.5,2,0\n1.5,2,1\n" * 20, "--score-columns '*'").losses
            == [1.5, 0.5] * 20
        )


def test_a_first_row_is_neither_lost_as_a_title_nor_as_a_header():
    assert read("1.5 2 0 / 1.5,2,0 / 1.5,2,0").refused("line 1", "separator")
    assert read("3,5,1,Y / 1,4,2,N / 2,2,3,Y", "train").json["count"] == 3
    labels = write("y.txt", "target\nother\ntarget\n")
    assert read("target,other / 1,2 / 1,2 / 1,2", f"--labels-file {labels}").losses == [2, 0, 2]


@pytest.mark.parametrize("block", [30, 1 << 20])
@pytest.mark.parametrize("missing", ["null", "NaN"])
def test_a_missing_label_is_no_class(missing, block):
    records = [f'{{"x": 1.5, "label": {label}}}' for label in (1, 2, missing, 1)]
    with tiny_blocks(block):
        assert read(" / ".join(records), "train").refused("line 3", "missing")
    assert read("x,label / 1,0 / 2,nan / 3,1", "train").refused("line 3", "missing")
    assert read("x,label / 1,EU / 2,NA", "train").json["classes"] == ["EU", "NA"]


@pytest.mark.parametrize("block", range(20, 60, 3))
def test_only_the_last_row_can_be_a_total(block):
    rows = "id,a,b,label" + " / x,1.5,2,a / total,1.5,2,a" * 6
    with tiny_blocks(block):
        assert read(rows).refused("line 13", "total")
        assert read(rows + " / y,1.5,2,a").json["count"] == 13


def test_people_see_the_labels_that_they_typed():
    assert re.search(r"1 +2 +3 ✗", svmloss("-s 1,2,3 -y 2 --label-base 1").out)
    assert svmloss("-s 1,2,3 -y 2 --label-base 1 -f csv").out.endswith("1,1,2,2\n")
    assert svmloss("-s 1,2,3 -y 99999999999999999999").refused("99999999999999999999")
    assert svmloss("-s 1,2,3 -y samples/layouts/labels.txt").refused("--labels-file")


@pytest.mark.parametrize(
    "text",
    [
        'logits,label / "[1.5, 2]",0 / [ 0.5  2. ],1',
        'id,out,label / x,"tensor([1.5, 2.0], grad_fn=<A>)",0 / y,"array([0.5, 2.])",1',
        "a,b,label / tensor(1.5),np.float32(2),tensor(0) / \"tensor(.5, device='cpu')\",2,1",
        "text,a,b,label / great,1.5,2,a / 10/10 again,0.5,2,b",
        'text|a|b|label / "x|y"|1.5|2|a / z|0.5|2|b',
        "# run\n" * 20_000 + "a,b,label / 1.5,2,a / # more / 0.5,2,b",
    ],
    ids=lambda text: text[:30],
)
def test_more_ways_to_write_a_table(text):
    assert read(text).losses == [1.5, 0]


def test_a_list_in_a_cell_must_be_whole():
    assert read('logits,label / "[1, 2]",0 / "[1, 2, 3]",0').refused("line 3", '"logits"')
    assert read("logits,label / [1 2 ... 3],0").refused("line 2")


@pytest.mark.parametrize(
    ("text", "losses"),
    [
        ("predict,p1,p2,p3,label / 1,.8,.1,.1,1 / 2,.1,.7,.2,2", [0.6, 0.9]),
        ("Class 1,Class 2,label / 2,5,1", [4]),
        ("s1,s2,label / 2,5,0", [4]),
        ("logit_0,logit_1,logit_scale,label / 2,5,9,0", [4]),
        ("p10,p20,label / 1.5,2.5,10", [2]),
        ("p3,p1,p2,label / 0,5,0,1 / 5,0,4.5,3", [0, 0.5]),
        ("prob_a,prob_b,prob_max,label / .9,.1,.9,a / .2,.8,.8,b", [0.2, 0.4]),
        ("repeat,confidence.a,confidence.b,label / 0,.9,.1,0 / 0,.2,.8,1", [0.2, 0.4]),
        ("a,b,label / \"tensor(2.532, device='cuda:0')\",2.032,a", [0.5]),
    ],
)
def test_numbered_families_and_their_neighbours(text, losses):
    assert read(text, "--raw-scores").losses == losses


def test_a_class_whose_first_example_comes_late_stays():
    rows = "c0,c1,bird,label" + " / 5,0,0,0" * 1500 + " / 0,5,0,1 / 0,4.5,5,2"
    assert read(rows, "--reduction sum").json["loss"] == 0.5


@pytest.mark.parametrize(
    ("scores", "labels", "word"),
    [
        ("id,a,b / 101,5,0 / 102,0,5 / 103,5,0", "photo,label\n102,b\n101,a\n999,a\n", '"103"'),
        ("uid,a,b / u,5,0 / v,0,5 / w,5,0", "uid,label\nv,b\nu,a\nu,a\n", "repeated"),
    ],
)
def test_a_key_with_one_fault_is_still_the_key(scores, labels, word):
    assert read(scores, f"--labels-file {write('y.csv', labels)}").refused(word)


def test_doubts_that_need_the_whole_file_or_both_files():
    assert read("3,5,Y" + " / 1,2,N" * 1500 + " / 4,5,Y", "train").refused("--no-header")
    assert read(
        "p1,p0 / 0,5 / 5,0", f"--labels-file {write('y.txt', '1 0' + chr(10) + '0 1')}"
    ).refused("one-hot")
    assert read("logit_a,logit_b,logit_max,label / 1.5,2,2,a").refused("logit_max")
    assert read("logit_a,logit_b,prob_a,prob_b,label / 1,2,.3,.7,a").refused('"logit_*"')


@pytest.mark.parametrize(
    "text",
    ["u,v,species / 1,1,a / 2,3,b / 0,0,a / 4,4,b", "id,species,u / p,a,1 / q,b,5 / r,a,2 / s,b,7"],
)
def test_in_train_the_only_text_column_is_the_label(text):
    run = read(text, "train")
    assert run.json["columns"]["label"] == "species" and '"species" as the label' in run.err


@pytest.mark.parametrize(
    "text",
    [
        "u,species,v / 1,a,1 / 2,b,3 / 0,a,0",
        "town,u,species / p,1,a / q,2,b / p,0,a",
        "person,u / p,1 / q,2 / r,0 / s,7",
    ],
)
def test_other_text_columns_are_not_guessed(text):
    assert read(text, "train").refused("--label-column")
