import pytest
from exact import cases
from helpers import AVERAGE, LECTURE, LINEAR, svmloss, value, write
from hypothesis import given
from pytest import approx


def test_the_worked_example():
    found = svmloss(f"{LECTURE} -f json --by-class").json
    assert found.pop("settings").items() >= {"margin": 1, "formulation": "all-rivals"}.items()
    assert found == {
        "classes": ["cat", "car", "frog"],
        "examples": [
            {"id": "1", "label": "cat", "predicted": "car", "loss": 2.9},
            {"id": "2", "label": "car", "predicted": "car", "loss": 0},
            {"id": "3", "label": "frog", "predicted": "car", "loss": 12.9},
        ],
        "loss": 5.266666667,
        "data_loss": 5.266666667,
        "reg_loss": 0,
        "sum": 15.8,
        "total_weight": 3,
        "count": 3,
        "ignored": 0,
        "columns": {"label": "label", "id": None, "scores": ["cat", "car", "frog"], "skipped": []},
        "warnings": [],
        "suggestions": [],
        "accuracy": 0.3333333333,
        "by_class": [
            {"class": "cat", "count": 1, "loss": 2.9, "accuracy": 0},
            {"class": "car", "count": 1, "loss": 0, "accuracy": 1},
            {"class": "frog", "count": 1, "loss": 12.9, "accuracy": 0},
        ],
    }


@given(cases())
def test_every_option_reaches_the_formula(case):
    run = svmloss([*case.arguments(), "-f", "json"])
    assert run.losses == approx(list(map(float, case.losses())), rel=1e-9, abs=0)
    assert run.json["loss"] == approx(float(case.loss()), rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("options", "losses"),
    [
        ("--class-costs car=2 --squared", [16.82, 0, 126.81]),
        ("--class-costs CAR=2 --class-costs cat=3", [5.8, 0, 32.1]),
        ("--class-costs 'car=2 cat=3'", [5.8, 0, 32.1]),
        ("--class-weights 2=10", [2.9, 0, 129]),
        ("--cost-matrix samples/costs.csv", [5.8, 0, 69.6]),
        ("--delta -1", [0.9, 0, 8.9]),
    ],
)
def test_ways_to_give_an_option(options, losses):
    assert svmloss(f"{LECTURE} {options} -f json").losses == losses


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        ("-s 438.89,437.9 -y 0", "0.01"),
        ("-s 4388800.89,4388799.9 -y 0", "0.01"),
        ("-s 2,1.0000000015 -y 0", "1.5e-09"),
        ("--features 3,1 --weights '.1,-.3; 0,-1; 0,-2' -y 0", "0"),
        (f"{LECTURE} --precision 2", "5.27"),
    ],
)
def test_float_noise_does_not_show(arguments, printed):
    assert svmloss(f"{arguments} -f value").out == f"{printed}\n"


def test_rows_for_programs():
    assert svmloss(f"{LECTURE} -f csv").out == (
        "id,label,predicted,loss\n1,cat,car,2.9\n2,car,car,0\n3,frog,car,12.9\n"
    )
    worst = {"id": "3", "label": "frog", "predicted": "car", "loss": 12.9}
    assert svmloss(f"{LECTURE} -f jsonl --worst 1").json == worst


@pytest.mark.parametrize(
    ("selection", "ids"),
    [("--worst 2", ["3", "1"]), ("--example 2 --example 1", ["2", "1"]), ("--summary", [])],
)
def test_selecting_leaves_the_totals(selection, ids):
    found = svmloss(f"{LECTURE} {selection} -f json").json
    assert [example["id"] for example in found.get("examples", [])] == ids
    assert found["loss"] == approx(AVERAGE)


def test_an_id_comes_before_a_position():
    table = "id,a,b,label\n2,1.5,2,a\n7,1.5,3,a\n9,1.5,4,a\n"
    assert svmloss("--example 2 --example 3 -f json", table).losses == [1.5, 3.5]


def test_a_long_table_is_cut_short_with_a_note():
    table = "a,b,label\n" + "1.5,2,a\n" * 25
    run = svmloss("", table)
    assert run.out.count("b ✗") == 20
    assert "5 other examples" in run.out
    assert "--all" in run.err
    assert svmloss("--all", table).out.count("b ✗") == 25


def test_a_class_without_examples_has_no_loss():
    by_class = svmloss("-s 1,2 -y 0 --by-class -f json").json["by_class"]
    assert by_class[1] == {"class": "1", "count": 0, "loss": None, "accuracy": None}


def test_weights_beside_scores_serve_the_penalty_without_their_bias():
    assert value(f"{LECTURE} --weights samples/weights.csv --reg 0.5") == approx(AVERAGE + 5.5)


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (f"{LECTURE} --margin 0", "all-zero"),
        ("-s '.2,.8; .6,.4' -y 0,1", "probabilities"),
        ("-s 1,2,3 -y 2", "label 2 is the third score"),
        (f"{LECTURE} --cost-matrix '1,1,1; 1,1,1; 1,1,1'", "diagonal"),
    ],
)
def test_notes(arguments, word):
    run = svmloss(arguments)
    assert run.status == 0
    assert word in run.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("-s -1e308,1e308 -y 0", ["too large"]),
        ("-s '0,1e308; 0,1e308' -y 0,0 -f value", ["too large"]),
        ("-s 0,1e200 -y 0 --squared -f csv", ["too large"]),
        ("--features 1e200 --weights '1e200; 1' -y 0", ["too large"]),
        (f"{LECTURE} --margin nan", ["--margin", "nan"]),
        (f"{LECTURE} --margin 1 --margin 2", ["--margin", "twice"]),
        (f"{LECTURE} --class-costs 1,2", ["--class-costs", "3 classes"]),
        (f"{LECTURE} --class-costs 1,-2,3", ["negative"]),
        (f"{LECTURE} --class-costs forg=2", ["--class-costs", '"frog"']),
        (f"{LECTURE} --class-costs cat=2,cat=3", ["twice"]),
        (f"{LECTURE} --class-costs 1,2,3 --cost-matrix samples/costs.csv", ["together"]),
        (f"{LECTURE} --cost-matrix '0,1; 1,0'", ["2 × 2", "3 × 3"]),
        (f"{LECTURE} --reg 0.1", ["--weights"]),
        (f"{LECTURE} --weights 1,2,3", ["--class-costs", "--class-weights"]),
        (f"{LECTURE} --bias 1,2,3", ["--bias"]),
        (f"{LINEAR} --penalty l1", ["--reg"]),
        (f"{LINEAR} --reg -1", ["--reg", "negative"]),
        (f"{LINEAR} {LECTURE}", ["--features"]),
        ("--features 1,2 -y 0", ["--weights"]),
        (f"{LECTURE} -s 1,2", ["-s"]),
        (f"{LECTURE} --worst 1 --summary", ["--worst", "--summary"]),
        (f"{LECTURE} --by-class -f csv", ["--by-class"]),
        (f"{LECTURE} --worst 1 -f value", ["--worst"]),
        (f"{LECTURE} --example 4", ['"4"', "3 examples"]),
        ("-s 1,2 -y 0 --delimiter ,", ["--delimiter"]),
    ],
)
def test_refusals(arguments, words):
    run = svmloss(arguments)
    assert run.refused(*words)
    assert run.out == ""


@pytest.mark.parametrize(("weights", "words"), [("0", ["every"]), ("-1", ["line 2", "negative"])])
def test_bad_sample_weights(weights, words):
    write("in.csv", f"a,b,label,w\n1.5,2,a,{weights}\n")
    assert svmloss("in.csv --sample-weight-column w").refused(*words)
