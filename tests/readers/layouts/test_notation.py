import pytest
from helpers import LECTURE, svmloss, value
from pytest import approx


@pytest.mark.parametrize(
    "scores",
    [
        "16/5,51/10,-17/10; 1.3 49 / 10 4/2",
        "[[32/10, 5.1, −17/10], [1.3, 4.9, 1/5e-1]]",
        r"\begin{bmatrix} 3.2 & 5.1 & -1.7 \\ 1.3 & 4.9 & 2 \end{bmatrix}",
        r"\begin{bmatrix} 3.2 & 5.1 & -1.7 \ 1.3 & 4.9 & 2 \end{bmatrix}",
        "$$S = \\begin{pmatrix}\n3{,}2&5.1&- "
        "1.7\\\\[2pt]\n1.3&4.9&\\phantom{-}2\\\\\n\\end{pmatrix}$$",
        r"\left[\begin{array}{rr|r} 3.2&5.1&-\frac{17}{10} \\ 1.3&4.9&\tfrac42 \end{array}\right]",
        "cat=3.2,car=5.1,frog=-1.7; frog=2,cat=1.3,car=4.9",
        "cat = 16/5  car = 5.1 frog = -1.7\nCar=4.9, frog=2, cat=1.3",
        "cat=3,2 car=5,1 frog=-1,7; cat=1,3 car=4,9 frog=2",
    ],
)
def test_scores_as_on_paper(scores):
    assert svmloss(["-s", scores, "-y", "0,1", "-f", "json"]).losses == [2.9, 0]


def test_a_column_in_latex_is_one_example():
    column = r"\begin{bmatrix} 1 \\ 2 \end{bmatrix}"
    weights = r"\begin{bmatrix} 1 & 0 \\ 0 & 1 \\ 1 & -1 \end{bmatrix}"
    assert svmloss(["--features", column, "--weights", weights, "-y", "0", "-f", "value"]).json == 2
    assert svmloss(["-s", column, "-y", "0", "-f", "value"]).json == 2


def test_classes_given_in_another_order_keep_their_scores():
    assert value("-s cat=3.2,car=5.1,frog=-1.7 --classes frog,car,cat -y cat") == 2.9


def test_fractions_among_decimal_commas():
    assert value("-s '1,5 5/2' --decimal-comma -y 0") == 2


def test_fractions_in_options():
    assert value("-s 0,0 -y 0 --margin 1/3 --class-costs 1=3/2") == approx(0.5)
    assert value("--features 1 --weights '1/2; 1/2' -y 0 --lambda 1/5") == approx(1.1)
    assert value("train -s '1; -1' -y a,b --lambda 1/2") == value(
        "train -s '1; -1' -y a,b --reg .5"
    )


def test_an_expected_fraction_is_exact():
    assert svmloss(f"{LECTURE} --expect 79/15").status == 0
    assert svmloss(f"{LECTURE} --expect 53/10").status == 1  # though 5.3 is right, as rounded


@pytest.mark.parametrize(
    ("scores", "words"),
    [
        ("1/0,2", "zero"),
        ("1/2/3,2", "1/2/3"),
        (r"\frac12\begin{bmatrix} 1 & 2 \end{bmatrix}", "beside the matrix"),
        (r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}^T", "^T"),
        (r"\begin{bmatrix} 1 & 2", "write a LaTeX matrix"),
        (r"\begin{bmatrix} 1 & \sqrt2 \end{bmatrix}", "not a number"),
        ("a=1,b=2; a=1,c=2", "row 2"),
        ("a=1,b=2; 1,2", "every score a class"),
        ("a=1 5 b=2", "every score a class"),
        ("a=1,A=2", "twice"),
    ],
)
def test_what_is_refused(scores, words):
    assert svmloss(["-s", scores, "-y", "0"]).refused("-s", words)


def test_a_file_holds_no_fractions():
    assert svmloss("", "a,b,label\n1.5,2,a\n1/3,2,b\n").refused("1/3")
