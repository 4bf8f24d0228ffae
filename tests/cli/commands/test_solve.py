import json
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import svmloss, tiny_blocks, value, without_extras, write

FOUR = "solve -s '1,1; 2,3; 0,0; 4,4' -y -1,1,-1,1"
SOFT = "solve -s '0,0; 2,0; 3,1; 1,0; 4,3' -y -1,-1,1,1,1 -C 1"
RANGE = "solve -s '0; 1' -y -1,1 -C 1/2"
XOR = "solve -s '0,0; 1,1; 0,1; 1,0' -y -1,-1,1,1"
SQUARE = "solve -s '0,0; 0,1; 2,0; 2,1' -y -1,-1,1,1"
THREE = "solve -s '0,0; 1,1; 3,-2' -y -1,1,1"  # all are support vectors
THIRDS = "solve -s '0,0; 3,0' -y -1,1"  # w = (2/3, 0) and b = -1
NO_BIAS = "solve -s '1,2; 2,1; -1,-1; -2,0' -y 1,1,-1,-1 --no-bias"


def exact(command):
    return svmloss(f"{command} -f json").json["exact"]


def test_the_json():
    found = svmloss(f"{FOUR} -f json").json
    assert found["exact"] == {
        "weights": ["2/5", "4/5"],
        "bias": "-11/5",
        "bias_range": ["-11/5", "-11/5"],
        "objective": "2/5",
        "alphas": ["2/5", "2/5", "0", "0"],
        "slacks": ["0", "0", "0", "0"],
    }
    assert (found["weights"], found["bias"], found["support"]) == ([0.4, 0.8], -2.2, ["1", "2"])
    assert found["margin_width"] == pytest.approx(5**0.5)
    assert found["unique"] == {"bias": True, "alphas": True}
    assert found["examples"][2]["distance"] == pytest.approx(2.2 / 0.8**0.5)


def test_the_soft_margin():
    found = svmloss(f"{SOFT} -f json").json
    assert found["exact"]["slacks"] == ["0", "1", "0", "3/2", "0"]
    positions = [example["position"] for example in found["examples"]]
    assert positions == ["on", "inside", "on", "misclassified", "outside"]
    assert value(SOFT) == 2.75


def test_the_answer_and_its_working():
    words = svmloss(FOUR).words
    for line in (
        "w = (2/5, 4/5) = (0.4, 0.8)",
        "2/5·x1 + 4/5·x2 - 11/5 = 0 Simplified 2x1 + 4x2 = 11",
        "2/‖w‖ = √5 ≈ 2.2361",
        "s_2 = 2w_1 + 3w_2 + b = 1",
        "s_2 = -5α_1 + 13α_2 + b = 1",
        "D = Σ α_i - ½‖w‖² = 2/5 + 2/5 - ½ × 4/5 = 2/5 = 0.4",
    ):
        assert line in words
    assert "not unique" not in words


def test_enough_support_vectors_give_w_and_b_before_the_alphas():
    words = svmloss(THREE).words
    lines = ["s_3 = 3w_1 - 2w_2 + b = 1", "Step 2", "w = (6/5, 4/5)", "w_2 = α_2 - 2α_3 = 4/5"]
    assert re.search(".*".join(map(re.escape, [*lines, "α_3 = 2/25"])), words)


@pytest.mark.parametrize(
    ("command", "remark"),
    [
        (RANGE, "every b from -1 to 1/2"),
        (RANGE, "s_2 = 1/2 + b ≤ 1 → b ≤ 1/2"),
        (SQUARE, "The α are not unique: examples 1, 2, 3, 4"),
        ("solve -s '0; 0; 1' -y a,a,b", "The α are not unique"),
        (f"{XOR} -C 1", "Margin width none, since w = 0"),
        ("solve -s '1; 1' -y a,b -C 1", "no boundary does better than w = 0"),
    ],
)
def test_what_is_degenerate_is_said(command, remark):
    assert remark in svmloss(command).words


def test_long_fractions_are_decimals_in_the_table_and_exact_in_json():
    command = "solve -s '0.1234567,1; 2,3.7654321' -y a,b"
    assert "w ≈ (0.336, 0.4952)" in svmloss(command).out
    assert len(exact(command)["weights"][0]) > 25


@pytest.mark.parametrize(
    ("features", "weight"),
    [
        ("0.1; 0.3", "10"),
        ("1/3; 2/3", "6"),
        ("-1/3; 1 / 7", "21/5"),
        (r"\frac{1}{3}; \frac23", "6"),
        ("0; 0.3333333333333333", "20000000000000000/3333333333333333"),
        ("0; 0.30000000000000000001", "200000000000000000000/30000000000000000001"),
        ("1e-3; 2e-3", "2000"),
    ],
)
def test_a_typed_number_is_the_number_as_written(features, weight):
    assert exact(f"solve -s '{features}' -y a,b")["weights"] == [weight]


@pytest.mark.parametrize(
    ("features", "weight"),
    [
        (np.array([0.1, 0.3], np.float32), "10"),
        (np.array([0.1, 0.3], np.float32).astype(float), "10"),
        (np.array([0, 0.123046875]), "1024/63"),
        (np.array([-128, 127], np.int8), "2/255"),
        (np.array([False, True]), "2"),
    ],
)
def test_a_stored_number_is_its_shortest_decimal(features, weight):
    np.save("x.npy", features[:, None])
    assert exact("solve x.npy -y a,b")["weights"] == [weight]


def test_a_table_with_names():
    write("in.csv", "id;age;label\nann;0,1;no\nbo;0,3;yes\ncy;0,9;yes\n")
    assert svmloss("solve in.csv -f json").json["support"] == ["ann", "bo"]
    assert "10·age - 2 = 0 Simplified age = 1/5 = 0.2" in svmloss("solve in.csv").words
    assert exact("solve in.csv --classes yes,no")["weights"] == ["-10"]
    assert svmloss("solve -s '1; 2' -y +,- -f json").json["weights"] == [-2]


@pytest.mark.parametrize(
    ("command", "line", "words"),
    [
        (FOUR, "0.4,0.8,-2.2", "w and b are right"),
        (FOUR, "w = (2/5, 4/5), b = -11/5", "w and b are right"),
        (FOUR, "[0.39999999 0.80000001] -2.2", "w and b are right"),
        (f"{FOUR} --decimal-comma", "0,4 0,8 -2,2", "w and b are right"),
        (FOUR, "0,4; 0,8; -2,2", "w and b are right"),
        (FOUR, "b = -2.2, w = (0.4, 0.8)", "w and b are right"),
        (FOUR, "w0 = -2.2, w1 = 0.4, w2 = 0.8", "w and b are right"),
        (FOUR, "w_1: 0.8; w_0: 0.4; b: - 2.2", "w and b are right"),
        (FOUR, "(b, w1, w2) = (-2.2, 0.4, 0.8)", "w and b are right"),
        (FOUR, "w = (2/5, 4/5) = (0.4, 0.8) and b = -11/5 = −2.2.", "w and b are right"),
        (FOUR, r"$w = [\frac{2}{5}, \frac45]^T, b = -\frac{11}{5}$", "w and b are right"),
        (FOUR, "1,2,-5.5", "2.5 times"),
        (FOUR, "0.45,0.89,-2.46", "line is right"),
        (THIRDS, "0.67,0,-1", "w and b are right"),
        (THIRDS, "1.33,0,-2", "2 times"),
        (RANGE, "0.5,-1", "w and b are right"),
        (f"{XOR} -C 1", "0,0,0.3", "w and b are right"),
        (NO_BIAS, "0.5,0.5", "w and b are right"),
        (NO_BIAS, "1,1,0", "2 times"),
    ],
)
def test_a_right_line(command, line, words):
    run = svmloss(f"{command} --against '{line}'")
    assert run.status == 0 and words in run.words


@pytest.mark.parametrize(
    ("command", "line", "words"),
    [
        (FOUR, "0,1,-2", "separates the classes, with a margin of width 2 "),
        (FOUR, "1,1,-1", "does not separate the classes: example 1 is"),
        (FOUR, "0.4,0.8,-2.1", "It separates"),
        (FOUR, "0.4,0.8,-2.21", "give more digits"),
        (FOUR, "1,2,-5.4", "It separates"),
        (FOUR, "1.2,2.4,-6.5", "It separates"),
        (FOUR, "-0.4,-0.8,2.2", "right place. Its signs are reversed"),
        (FOUR, "0,-1,2", "must be positive for the class 1. It separates"),
        (FOUR, "1,2,5.5", "You would get this answer if b had the wrong sign."),
        (THREE, "1,1,-1", "were the only support vectors"),
        (FOUR, "0,0,1", "no boundary"),
        (THIRDS, "1,0,-1", "It separates"),
        (THIRDS, "0.66,0,-1", "give more digits"),
        ("solve -s '-100; 100' -y a,b", "0.0,0", "no boundary"),
        (SOFT, "1,1,-2", "the scale matters"),
        (SOFT, "0,1,-1", "Its objective is 3.5, and the lowest is 2.75."),
        (RANGE, "0.5,0.6", "does not separate"),
        (NO_BIAS, "0.5,0.5,-0.2", "b must be 0"),
    ],
)
def test_a_wrong_line(command, line, words):
    run = svmloss(f"{command} --against '{line}'")
    assert run.status == 1 and words in run.words


def test_the_verdict_in_formats_for_programs():
    found = svmloss(f"{FOUR} --against 0,1,-2 -f json").json
    assert found["ok"] is False and found["against"]["margin_width"] == 2
    run = svmloss(f"{FOUR} --against 0,1,-2 -f value")
    assert (run.status, run.out) == (1, "0.4\n") and "separates" in run.err


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (XOR, ["no line separates", "-C"]),
        ("solve -s '1; 5; 1' -y a,a,b", ["examples 1, 3 are the same point", "-C"]),
        ("solve -s '1; 2; 3; 2.5' -y a,b,a,b", ["examples 1, 2, 3 alone"]),
        ("solve -s '1; 2' -y a,b --no-bias", ["b = 0", "-C"]),
        ("solve samples/points.csv", ["two classes", "train"]),
        ("solve -s '1; 2' -y a,a", ["same label"]),
        ("solve -s '1; 2' -y a,a --classes a,b", ["same label"]),
        (f"solve -s '{'1 ' * 11}; {'2 ' * 11}' -y a,b", ["10 features", "train"]),
        ("solve -s '1e-45; 1' -y a,b", ["40 digits", "train"]),
        ("solve -s '1; 1.00000000000000000001' -y a,b", ["15th digit"]),
        (f"{FOUR} -C 0", ["above 0"]),
        (f"{FOUR} -C nan", ["-C", "not a number"]),
        (f"{FOUR} -C 1e-999999999", ["-C", "digits"]),
        (f"{FOUR} --against 1,2", ["--against", "w1,w2,b"]),
        (f"{FOUR} --against '2x1 + 4x2 > 11'", ["--against", "equation", "w1,w2,b"]),
        (f"{FOUR} --against 'b = -2.2, 0.4, 0.8'", ["--against", "name"]),
        (f"{FOUR} --against ''", ["--against", "w1,w2,b"]),
        ("solve -s '1 2 3; 4 5 6' -y a,b --plot a.png", ["two features"]),
    ],
)
def test_what_is_refused(command, words):
    assert svmloss(command).refused(*words)


def test_a_w_beyond_any_float_is_refused():
    steps = 1e-30 * np.eye(6) - np.eye(6, k=-1)  # each weight is 1e30 times the one before
    np.save("x.npy", np.vstack([steps, -steps[0]]))
    assert svmloss("solve x.npy -y b,b,b,b,b,b,a --no-bias").refused("too large", "-C")


def test_reading_stops_at_the_limit():
    rows = [f"{n % 7}.5,{'ab'[n % 2]}\n" for n in range(1900)]
    assert svmloss("solve -C 1", "".join(["x,label\n", *rows[:200]])).status == 0
    assert svmloss("solve -C 1", "".join(["x,label\n", *rows[:201]])).refused("200", "train")
    with tiny_blocks():
        assert svmloss("solve -C 1", "".join(["x,label\n", *rows, "bad,a\n"])).refused("200")


def test_ten_features():
    table = np.random.default_rng(0).integers(-9, 9, (30, 10)).tolist()
    document = json.dumps({"features": table, "labels": [0, 1] * 15})
    assert "Find the α" in svmloss("solve -C 10", document).out
    assert "s_i = Σ α_j t_j (x_j·x_i) + b = t_i" in svmloss("solve -C 0.05", document).out


def test_a_saved_model():
    svmloss(f"{SOFT} --save m.json")
    found = svmloss("predict --model m.json -s '3,3; 1,0' -f json").json
    assert [example["predicted"] for example in found["examples"]] == ["1", "-1"]
    loss = value("--model m.json --features '0,0; 2,0; 3,1; 1,0; 4,3' -y -1,-1,1,1,1")
    assert loss == pytest.approx(2.75 / 5)


@pytest.mark.parametrize("command", [f"{FOUR} --against 1,2,-5.5", SOFT, RANGE, f"{XOR} -C 1"])
def test_handouts(command):
    latex, markdown = (svmloss(f"{command} -f {form}").out for form in ("latex", "markdown"))
    assert latex.isascii() and r"\sum \alpha_i t_i x_i" in latex
    formulas = re.findall(r"\$\$(.*?)\$\$", markdown, re.DOTALL)
    assert len(formulas) > 2 and "".join(formulas).isascii()


def test_the_boundary_is_math_unless_it_holds_a_users_names():
    latex = svmloss(f"{FOUR} -f latex").out
    assert "$2x_{1} + 4x_{2} = 11$" in latex and r"\sqrt{5}" in latex
    assert "Simplified & x\\_a = 2" in svmloss("solve -f latex", "x_a,label\n1,a\n3,b\n").out


def test_the_sketch():
    out = svmloss("solve -s '1; 2; 4; 7' -y a,a,b,b --against 1,-3.5").out
    rows = [line.split("│")[1] for line in out.splitlines() if line.startswith("│")]
    assert rows[3].split() == ["o", "(o)", "|", "*", "(+)", "+"]
    assert rows[0].split() == ["·", "|", "*", "·"]
    assert "both classes" in svmloss("solve -s '1; 1; 2' -y a,b,b -C 1").out
    assert "(#)" in svmloss("solve -s '2e30 1e30; 2e30 1e30' -y a,b -C 1").out


def test_a_plot():
    with without_extras():
        assert svmloss("solve missing.csv --plot a.png").refused(".[plot]")
    for command in (f"{FOUR} --against 0,1,-2", RANGE, f"{XOR} -C 1", "solve -s '1;1' -y a,b -C 1"):
        assert svmloss(f"{command} --plot a.svg").err == ""
        assert "support vector" in Path("a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "json"])
def test_users_text_stays_text(form):
    name = "\x1b[2J$x_1$ 1/2"
    write("in.csv", f"id,{name},label\n{name},1,{name}\nb,2,b\n")
    out = svmloss(f"solve in.csv --against -1,1 -f {form}").out
    assert "2J" in out and "\x1b" not in out
    assert form in ("table", "json") or "$x_1$" not in out


@pytest.mark.parametrize(("first", "asks"), [("i", True), ("Point", True), ("x0", False)])
def test_a_column_that_numbers_the_points_is_doubted(first, asks):
    write("a.csv", f"{first},x1,x2,y\n1,1,1,-1\n2,2,3,1\n3,0,0,-1\n4,4,4,1\n")
    assert svmloss("solve a.csv").offers[:1] == [["--id-column", first]] * asks


def test_a_line_that_is_rounded_too_far_is_said_not_to_separate():
    run = svmloss("solve -s '50,50; 53,52' -y a,b --against 0.5,0.3,-39.5")
    assert run.status == 0 and "does not separate" in run.words


@pytest.mark.parametrize(
    ("equation", "status"),
    [
        ("2x1 + 4x2 = 11", 0),
        ("11 = 2*x_1 + 4*x_2", 0),
        ("2/5·x1 + 4/5·x2 - 11/5 = 0", 0),
        ("x2 = 2.75 - 0.5x1", 0),
        ("y = (11 − 2x)/4", 0),
        ("0,4 x₁ + 0,8 x₂ = 2,2", 0),
        (r"$\frac{2}{5}X_{1} + \frac{4}{5}X_{2} = \frac{11}{5}$", 0),
        ("-x1 - 2x2 + 5.5", 0),
        ("2x1 + 4x2 = 10", 1),
        ("2x1 + 4x2 = -11", 1),
        ("4x1 + 2x2 = 11", 1),
        ("x2 = 2.75 + 0.5x1", 1),
        ("x2 = 2.8 - 0.5x1", 1),
        ("2x1 + 4x3 = 11", 2),
        ("2x1 + 4x2 ≥ 11", 2),
        ("2x1x2 = 11", 2),
        ("2x1 + 4x2 = 11 = x1", 2),
        ("x1/0 = 1", 2),
        ("x1 = x1", 2),
        ("1e50*" * 7 + "x1 = 1", 2),
        ("x", 2),
    ],
)
def test_a_line_as_an_equation(equation, status):
    assert svmloss(f"{FOUR} --against '{equation}'").status == status


@pytest.mark.parametrize(
    "table",
    [
        "x0,x1,label\n1,1,a\n2,3,b\n",
        "x2,x1,label\n1,1,a\n2,3,b\n",
        "petal width,b,label\n1,1,b\n2,3,a\n",
        "age,label\n0,b\n0.7,a\n",
        "u,v,label\n1.2345,1.0101,a\n2.7182,3.1415,b\n",
    ],
)
def test_each_equation_that_is_printed_is_read_back(table):
    shown = svmloss("solve --summary", table).out
    equations = re.findall(r"(?m)^(?:Boundary|Simplified).*?  +(.*)", shown)
    assert {svmloss(["solve", "--against", text], table).status for text in equations} == {0}


def test_with_a_soft_margin_an_equation_has_a_side_but_no_scale():
    texts = ("0.4x1 + 0.8x2 = 2.2", "2.2 = 0.4x1 + 0.8x2", "2x1 + 4x2 = 11")
    runs = [svmloss(f"{FOUR} -C 9 --against '{text}'") for text in texts]
    assert [run.status for run in runs] == [0, 1, 0]


def test_the_working_ends_with_the_summary():
    summary = svmloss(f"{FOUR} --summary").out
    assert "Step" not in summary and len(summary.splitlines()) < 24
    assert svmloss(FOUR).out.endswith(summary[summary.index("w = (2/5") :])
    assert svmloss(f"{FOUR} --pause").out == svmloss(FOUR).out
    assert svmloss("solve --pause", "x,label\n0,a\n1,b\n").refused("pipe")


def test_an_example_on_the_margin_is_named_and_ringed_though_its_alpha_is_0():
    run = svmloss("solve -s '0,0; 2,0; 2,2; 4,1' -y -1,1,1,1")
    assert "Support vectors examples 1, 2 Also on the margin example 3, with α = 0" in run.words
    assert (run.out.count("(+)"), run.out.count("(o)")) == (2, 1)
