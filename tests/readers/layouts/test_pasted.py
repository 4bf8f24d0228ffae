"""Homework as it is copied from a slide, a worksheet or a Python prompt."""

import pytest
from helpers import AVERAGE, svmloss, write

SLIDE = "cat   3.2  1.3  2.2\ncar   5.1  4.9  2.5\nfrog -1.7  2.0 -3.1\n"
ROWS = "[[ 3.2  5.1 -1.7]\n [ 1.3  4.9  2. ]\n [ 2.2  2.5 -3.1]]"
LISTS = "[[3.2, 5.1, -1.7],\n [1.3, 4.9, 2.0],\n [2.2, 2.5, -3.1]]"


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        f"array({LISTS})",
        f">>> scores\ntensor({LISTS}, grad_fn=<AddmmBackward0>)\n>>> ",
        f"Out[3]: Array({LISTS}, dtype=float32)",
        f"tf.Tensor(\n{ROWS}, shape=(3, 3), dtype=float32)",
        f"<tf.Tensor: shape=(3, 3), dtype=float32, numpy=\narray({LISTS}, dtype=float32)>",
        r"S = \begin{bmatrix} 3.2 & 5.1 & -1.7 \\ 1.3 & 4.9 & 2 \\ 2.2 & 2.5 & -3.1 \end{bmatrix}",
        "[3.2 5.1 -1.7; 1.3 4.9 2; 2.2 2.5 -3.1]",
        "3.2 5.1 -1.7; 1.3 4.9 2; 2.2 2.5 -3.1",
        "3.2,5.1,-1.7;1.3,4.9,2;2.2,2.5,-3.1",
        "16/5 5.1 -1.7\n1.3 4.9 2\n2.2 5/2 -3.1",
        "(3.2, 5.1, -1.7)\n(1.3, 4.9, 2)\n(2.2, 2.5, -3.1)",
        "a: 3.2, b: 5.1, c: -1.7\na: 1.3, b: 4.9, c: 2\nc: -3.1, a: 2.2, b: 2.5",
        "a b c\n3.2 5.1 -1.7\n1.3 4.9 2\n2.2 2.5 -3.1",
    ],
)
def test_a_flag_a_file_and_a_pipe_read_the_same(text):
    labels = ["-y", "0,1,2", "-f", "value"]
    runs = [["-s", text], [write("in.txt", text + "\n")], []]
    assert [svmloss([*run, *labels], text).json for run in runs] == [pytest.approx(AVERAGE)] * 3


@pytest.mark.parametrize(
    "text", ["cat: 3.2\ncar: 5.1\nfrog: -1.7\n", "{'cat': 3.2, 'car': 5.1, 'frog': -1.7}"]
)
def test_one_example_with_named_scores(text):
    assert (
        svmloss("-y cat -f value", text).json
        == svmloss(["-s", text, "-y", "cat", "-f", "value"]).json
        == 2.9
    )


@pytest.mark.parametrize("labels", ["[0 1 2]", "tensor([0, 1, 2])"])
def test_printed_labels(labels):
    run = svmloss(f"--labels-file {write('y.txt', labels)} -f value", ROWS)
    assert run.json == pytest.approx(AVERAGE)


@pytest.mark.parametrize("text", [f"scores = np.array({LISTS})", f"s = {LISTS}"])
def test_code_is_refused_with_a_form_that_works(text):
    for run in (svmloss(["-s", text, "-y", "0,1,2"]), svmloss("-y 0,1,2", text)):
        assert run.refused("leave out", "3.2 5.1; 1.3 4.9")


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (SLIDE, ""),
        (SLIDE, "--classes cat,car,frog"),
        (SLIDE, "-y 0,1,2"),
        (SLIDE.replace("t ", "t:").replace("r ", "r:").replace("g ", "g: "), ""),
        (f"     Image 1 Image 2 Image 3\n{SLIDE}", ""),
        (f"{SLIDE}True class cat car frog\n", ""),
        (f"{SLIDE}Losses: 2.9 0 12.9\n", ""),
        (f"{SLIDE}Losses: 2.9 0 12.9\n", "--transpose -y cat,car,frog"),
        ("Class 1 3.2 1.3 2.2\nClass 2 5.1 4.9 2.5\nClass 3 -1.7 2.0 -3.1\n", "-y 1,2,3"),
    ],
)
def test_the_first_answers_lead_from_the_slide_to_its_loss(text, flags):
    arguments = [*flags.split(), "-f", "value"]
    run = svmloss(arguments, text)
    assert run.offers
    for _ in range(2):
        arguments += run.offers[0] if run.offers else []
        run = svmloss(arguments, text)
    assert run.json == pytest.approx(AVERAGE)


def test_the_question_shows_the_first_example_both_ways():
    assert svmloss("", SLIDE).refused("3.2, 5.1, -1.7", "3.2, 1.3, 2.2")


def test_what_is_pasted_into_a_terminal_is_kept_for_the_answer(monkeypatch):
    monkeypatch.setattr("svmloss_cli.readers.source.pasted", lambda terminal: SLIDE.encode())
    assert svmloss("- -f value", "1\n", terminal=("in", "err")).json == pytest.approx(AVERAGE)


@pytest.mark.parametrize(
    "command", ["solve -s '1,1; 2,3' -y 0,1", "demo max-margin", "demo training"]
)
def test_a_picture_that_would_wrap_is_left_out(command, monkeypatch):
    assert "┌" in svmloss(command).out
    monkeypatch.setenv("COLUMNS", "40")
    lines = svmloss(command).out.splitlines()
    assert max(len(line) for line in lines if not line.lstrip().startswith("svmloss")) <= 40


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("cat: 3.2, 1.3, 2.2\ncar: 5.1, 4.9, 2.5\nfrog: -1.7, 2.0, -3.1\n", ""),
        (f"Ground truth: cat car frog\n{SLIDE}", ""),
        (f"Class  x1 (y = cat)  x2 (y = car)  x3 (y = frog)\n{SLIDE}", ""),
        ("{'cat': [3.2, 1.3, 2.2], 'car': [5.1, 4.9, 2.5], 'frog': [-1.7, 2, -3.1]}", ""),
        ("(a) (3.2, 5.1, -1.7)\n(b) (1.3, 4.9, 2)\n(c) (2.2, 2.5, −3.1)\n", "-y 0,1,2"),
        ("[3.2, 5.1, -1.7]ᵀ\n[1.3, 4.9, 2]ᵀ\n[2.2, 2.5, -3.1]ᵀ\n", "-y 0,1,2"),
        (f"Table 1: The scores\n{SLIDE}", ""),
        (
            "Photo,cat,car,frog,Correct\nA,3.2,5.1,-1.7,cat\nB,1.3,4.9,2,car\nC,2.2,2.5,-3.1,frog",
            "",
        ),
        (f"    0 1 2\n{SLIDE}", "-y cat,car,frog"),
        (f"{SLIDE}Losses: ? ? ?\n", ""),
        (
            "No Score cat Score car Score frog True class\n"
            "Day 1 3.2 5.1 -1.7 cat\nDay 2 1.3 4.9 2 car\nDay 3 2.2 2.5 -3.1 frog\n",
            "",
        ),
        (
            "## Exercise 3\n\n| label | cat | car | frog |\n|:--|--:|--:|--:|\n|cat|3.2|5.1|-1.7|\n"
            "|car|1.3|4.9|2|\n|frog|2.2|2.5|-3.1|\n\nCompute the mean loss.\n",
            "",
        ),
        (
            r"\begin{tabular}{l|rrr} \toprule & $x_1$ & $x_2$ & $x_3$ \\ \hline"
            "\n" + SLIDE.replace("  ", " ").replace("  ", " ").replace(" ", " & ")
            .replace("\n", " \\\\\n").replace("3.2", r"\textbf{3.2}") + r"\end{tabular}",
            "",
        ),
    ],
)  # fmt: skip
def test_worksheets_need_one_answer_at_most(text, flags):
    run = svmloss(f"{flags} -f value", text)
    if run.offers:
        run = svmloss([*flags.split(), "-f", "value", *run.offers[0]], text)
    assert run.json == pytest.approx(AVERAGE)


def test_a_column_that_counts_the_rows_is_not_taken_for_the_labels():
    assert svmloss("", "1 2.5 1.8 0.4 c\n2 0.7 1.2 2.0 b\n3 1.5 0.6 3.1 a\n").refused("labels")


def test_code_among_the_rows_is_refused_with_a_form_that_works():
    assert svmloss("-y 0", "import numpy\ns = [[1.5, 2],\n[3, 4]]\n").refused("3.2 5.1; 1.3 4.9")
    assert svmloss("", "> s\n  [,1] [,2]\n[1,] 1.5 2\n[2,] 3 4\n> y\n").refused("cat,car,label")


@pytest.mark.parametrize(
    "text",
    [
        "cat 3.2 car 5.1 frog -1.7",
        "3.2 cat score\n5.1 car score\n-1.7 frog score\n",
        "• cat: 3.2\n• car: 5.1\n• frog: –1.7\n",
    ],
)
def test_one_example_with_the_names_of_its_classes(text):
    assert svmloss("-y cat -f value", text).json == pytest.approx(2.9)
    assert svmloss(["-s", text, "-y", "cat", "-f", "value"]).json == pytest.approx(2.9)


def test_two_numbered_rows_are_enough_for_a_question():
    assert svmloss("", "Bild,a,b,label\n1,2.4,1.8,a\n2,0.5,1.1,b\n").refused('"Bild"')


def test_a_cell_with_the_signs_of_latex_stays_as_it_is():
    run = svmloss("-f json", "id,a,b,label\nR&D \\\\ x,1.5,2,a\n")
    assert run.json["examples"][0]["id"] == "R&D \\\\ x"


@pytest.mark.parametrize("labels", ["0,1,1", "1,2,1"])
def test_a_first_column_that_counts_the_rows_is_a_question(labels):
    assert ["--skip-columns", "1"] in svmloss(f"-y {labels}", "1 1.5 2\n2 3 4.5\n3 1 2.2\n").offers
