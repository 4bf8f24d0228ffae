import csv
import io
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import svmloss, write
from pytest import approx

from svmloss_cli.practice.kinds import KINDS


def problem(arguments):
    return svmloss(f"practice {arguments} -f json").json


@pytest.mark.parametrize("kind", KINDS)
def test_its_arguments_give_the_answer_and_the_answer_passes(kind):
    found = problem(f"{kind} --seed a")
    again = svmloss([*found["args"], "-f", "json"]).json
    line = [*again["weights"], again["bias"]] if kind == "max-margin" else None
    assert np.array(line or again.get("d_scores", again["loss"])) == approx(
        np.array(found["answer"])
    )
    run = svmloss(["practice", kind, "--seed", "a", "--answer", found["answer"]])
    assert (run.status, "✓" in run.out) == (0, True)


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "json"])
def test_a_wrong_answer_names_the_slip_and_hides_the_right_one(form):
    answer = problem("--seed week3")["answer"]
    run = svmloss(f"practice --seed week3 --answer {4 * answer:.3f} -f {form}")
    assert (run.status, "sum-not-mean" in run.out, str(answer) in run.out) == (1, True, False)
    assert str(answer) in svmloss(f"practice --seed week3 --answer 1 --solution -f {form}").out


def test_a_wrong_gradient_does_not_show_the_right_cells():
    run = svmloss("practice gradient --seed a --answer '1 1 1; 1 1 1; 1 1 1; 1 1 1'")
    assert (run.status, "12 of 12" in run.out, "0.25" in run.out) == (1, True, False)


def test_forgetting_the_square_is_named():
    plain = [word for word in problem("squared --seed a")["args"] if word != "--squared"]
    theirs = svmloss([*plain, "-f", "value"]).json
    assert problem(f"squared --seed a --answer {theirs:.3f}")["matches"] == [["not-squared"]]


EXACT = "squared --seed tjhvcphw"  # its answer is 38.25


@pytest.mark.parametrize(
    "answer",
    [
        "38.25", "38.3", "38.2", "38,25", "38,250", "153/4", "153 / 4", "38 1/4", "38¼", "38.25.",
        "L = 38.25", "L≈38.3", "loss: 38.25", "The loss is 38.25", "L = (1 + 152)/4 = 38.25",
        r"$L = \frac{153}{4}$", "tensor(38.2500, grad_fn=<Mean>)",
    ],
)  # fmt: skip
def test_the_right_answer_as_students_type_it(answer):
    assert svmloss(["practice", *EXACT.split(), "--answer", answer]).status == 0


@pytest.mark.parametrize(
    ("answer", "decimals", "ok"),
    [
        ("38", None, False),
        ("38", 0, True),
        ("38", 1, False),
        ("38.3", 1, True),
        ("38.25", 1, True),
        ("38.3", 2, False),
        ("38.254", 2, True),
        ("38.26", 2, False),
    ],
)
def test_how_exact_an_answer_must_be(answer, decimals, ok):
    asked = "" if decimals is None else f"--decimals {decimals}"
    found = problem(f"{EXACT} --answer {answer} {asked}")
    assert (found["ok"], found["likely"]) == (ok, False)
    assert ("Round your answer" in found["question"]) is (decimals is not None)


def test_an_exact_whole_number_passes():
    assert problem("linear --seed pzwwrvvv --answer 6")["ok"]


def test_decimals_apply_to_a_gradient():
    rounded = (np.array(problem("gradient --seed a")["answer"]) + 1e-9).round(1).tolist()
    asked = f"gradient --seed a --answer 'dL/ds = {rounded}'"
    assert (problem(asked)["ok"], problem(f"{asked} --decimals 1")["ok"]) == (False, True)


def test_only_slips_that_can_happen_on_paper_are_tried():
    assert problem("linear --seed hpmhwcdn --answer 3.85")["matches"] != [["labels-off-by-one"]]
    run = svmloss("practice linear --seed pzwwrvvv --answer 6.1")
    assert "sorted-classes" not in run.out
    assert "No known slip is a likely cause" in run.words and "--solution" in run.out


def test_a_solution_ends_with_its_answer():
    assert svmloss(f"practice {EXACT} --solution").words.endswith("L = 38.25")
    last_row = svmloss("practice gradient --seed a --solution").out.splitlines()[-1].split()
    assert list(map(float, last_row[1:])) == problem("gradient --seed a")["answer"][-1]


def test_a_chosen_seed_is_shown_and_gives_the_problem_again():
    out = svmloss("practice").out
    assert svmloss(["practice", "--seed", re.search(r"seed (\w+)", out)[1]]).out == out


@pytest.mark.parametrize(
    "roster",
    [
        "Student, A\n\n  =Student B \n",
        "\ufeffid;Name\r\n1;Student, A\r\n2;=Student B\r\n",
        'name,email\n"Student, A",a@example.org\n  \n=Student B,\n',
        "Name\nStudent, A\n=Student B",
        'Course 1\nFirst name,Last name,Email\n"Student,",A,\n=Student,B,\n',
        "Surname;Name\nA;Student,\nB;=Student\n",
    ],
)
def test_each_row_of_the_key_gives_its_problem_alone(roster):
    asked = f"practice --roster {write('class.csv', roster)} --seed hw1"
    rows = list(csv.DictReader(io.StringIO(svmloss(f"{asked} -f csv").out)))
    assert [row["name"] for row in rows] == ["Student, A", "'=Student B"]
    for row, listed in zip(rows, svmloss(f"{asked} -f json").json["problems"], strict=True):
        assert listed == {"name": row["name"].lstrip("'")} | problem(f"--seed {row['seed']}")
        assert float(row["answer"]) == listed["answer"]


def test_a_name_that_comes_twice_gets_a_warning():
    assert "same name" in svmloss("practice --roster - --seed 1", "A\nA").err


@pytest.mark.parametrize(
    ("arguments", "roster", "word"),
    [
        ("--answer 3", "", "--seed"),
        ("--seed 1 --answer three", "", "--answer"),
        ("gradient --seed 1 --answer 3", "", "4 × 3"),
        ("--seed 1 --answer 3 --roster r.csv", "A", "--roster"),
        ("--roster r.csv", "\n", "names"),
        ("--roster r.csv", "Nachname;Vorname\nA;B\n", '"name"'),
        ("--roster r.csv", "A,a@example.org\n", '"name"'),
        ("--seed 1 --answer 'L = 3, R = 4'", "", "several"),
        ("--seed 1 --answer 'not 3'", "", "one number"),
        ("--roster r.csv", "A\n" * 5001, "5,000"),
    ],
    ids=range(10),
)
def test_what_is_refused(arguments, roster, word):
    write("r.csv", roster)
    assert svmloss(f"practice {arguments}").refused(word)


def test_each_person_has_a_page_and_a_name_that_needs_a_font_gets_a_note():
    run = svmloss("practice --roster - --seed 1 -o class.tex", "Student A\n学生")
    assert Path("class.tex").read_text(encoding="utf-8").count(r"\clearpage") == 2
    assert "pdfLaTeX" in run.err
