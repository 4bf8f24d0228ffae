import pytest
from helpers import svmloss, value, write


@pytest.mark.parametrize(
    "scores",
    [
        "3.2,5.1,-1.7;1.3,4.9,2",
        "3.2 5.1 −1.7\r\n1.3, 4.9, 2,\n",
        "[[3.2, 5.1, -1.7], [1.3, 4.9, 2.0]]",
        "[\n  [3.2, 5.1, -1.7],\n  [1.3, 4.9, 2.0],\n]",
        "[[ 3.2  5.1\n  -1.7]\n [ 1.3  4.9\n   2. ]]",
        "[3.2 5.1 -1.7; 1.3 4.9 2]",
        "(3.2, 5.1, -1.7), (1.3, 4.9, 2)",
        "[3.2, 5.1, -1.7]; [1.3, 4.9, 2]",
        "array([[ 3.2,  5.1, -1.7],\n       [ 1.3,  4.9,  2. ]], dtype=float32)",
        "tensor([[3.2, 5.1, -1.7],\n  [1.3, 4.9, 2.]], device='cuda:0', grad_fn=<AddmmBackward0>)",
        "[[np.float64(3.2), np.float64(5.1), -1.7], [1.3, 4.9, 2]]",
    ],
)
def test_scores(scores):
    assert svmloss(["-s", scores, "-y", "0,1", "-f", "json"]).losses == [2.9, 0]


@pytest.mark.parametrize(
    "labels",
    ["0 1", "[0 1]", "0;1", "tensor([0, 1])", "[[0], [1]]", "a b,c", "['a b' 'c']", '["a b", "c"]'],
)
def test_labels(labels):
    run = svmloss(["-s", "1,2; 1,2", "-y", labels, "--classes", "a b,c", "-f", "json"])
    assert run.losses == [2, 0]


def test_decimal_commas():
    assert value("-s '3,2 5,1 -1,7; 1,3, 4,9, 2' -y 0,1 --decimal-comma") == 1.45
    assert (
        value("--features '0,5 2' --weights '1 0; 0 0,5; 0 0' --bias 0,0,1 -y 0 --decimal-comma")
        == 3
    )


def test_a_comma_that_could_be_decimal_but_separates_numbers():
    assert value("-s [[3,2],[5,1]] -y 0,1 --decimal-comma") == 2.5
    assert "separates two numbers" in svmloss("-s '3,2 5 -1' -y 0").err
    assert (
        "separates two numbers" in svmloss("--features 1,5 --weights 0,5 -y 1 --decimal-comma").err
    )
    assert svmloss("-s '3,2; 5,1' -y 0,1").err == ""


def test_typed_costs_beside_a_file_with_decimal_commas():
    assert value("--decimal-comma --class-costs 1,2", "a;b;label\n1,5;2;a\n") == 3


def test_negative_numbers_without_quotes():
    assert svmloss("-s 3.2 5.1 -1.7 -y 0").refused("quotes")


def test_binary_labels_that_may_be_one_hot():
    one, three = svmloss("-s 3.2,5.1,-1.7 -y 1,0,0").offers
    assert svmloss(f"-s 3.2,5.1,-1.7 -y 1,0,0 {one[0]} -f json").losses == [2.9]
    assert svmloss(f"-s 3.2,5.1,-1.7 -y 1,0,0 {three[0]} -f json").losses == [0, 6.1, 0]
    assert svmloss("-s 3.2,5.1,-1.7 -y 0,1,1").err == ""


def test_one_label_with_a_space_in_it():
    assert value("-y 'sports car'", "sports car,cat\n1.5,2\n") == 1.5


@pytest.mark.parametrize(
    ("scores", "labels", "words"),
    [
        ("1,,2", "0", ["column 2", "empty"]),
        ("1,2; 3", "0,0", ["row 2", "1 value"]),
        ("1,x", "0", ['"x"']),
        ("3,2 5,1 -1,7", "0", ["--decimal-comma"]),
        ("1,nan", "0", ['"nan"']),
        ("[[1, ..., 2]]", "0", ["..."]),
        ("[[[1, 2]], [[3, 4]]]", "0,0", ["three levels"]),
        ("", "0", ["no numbers"]),
        ("1,2; 3,4", "0,,1", ["empty"]),
        ("1,2,3", "0,1", ["2 labels for 1 example"]),
    ],
)
def test_refusals(scores, labels, words):
    assert svmloss(["-s", scores, "-y", labels]).refused(*words)


def test_a_file_may_begin_with_a_digit():
    assert value(f"--features 1 --weights {write('3rd.csv', '1,2,4')} -y 0") == 6
    assert svmloss("--features 1 --weights 4th.csv -y 0").refused("no such file")
