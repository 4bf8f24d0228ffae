import numpy as np
import pytest
from helpers import LECTURE, svmloss, value, write

# Scores for x1 = 1, x2 = 2: cat 5, dog 11.5.
FEATURES = "x1,x2,label\n1,2,cat\n"


def with_weights(text, options=""):
    return svmloss(f"--features - --weights {write('w.csv', text)} {options} -f json", FEATURES)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("class,x1,x2,bias\ncat,1,2,0\ndog,3,4,0.5\n", ""),
        (",X2,X1\ndog,4,3\ncat,2,1\n", "--bias 0.5,0"),
        (",X2,X1\ndog,4,3\ncat,2,1\n", "--bias 0.5,0 --classes cat,dog"),
        (",cat,dog\n(Intercept),0,0.5\nx2,2,4\nx1,1,3\n", ""),
        ("bias,x2,x1,class\n0,2,1,cat\n0.5,4,3,dog\n", ""),
        ("class,x1,x2,bias,remarks\ncat,1,2,0,fine\ndog,3,4,0.5,\n", ""),
        ("cat,dog\n1,3\n2,4\n", "--bias 0,0.5"),
        ("x1,x2\n1,2\n3,4\n", "--bias 0,0.5 --classes cat,dog"),
        ("w1,w2,bias\n1,2,0\n3,4,0.5\n", "--classes cat,dog"),
        ("1,3\n2,4\n", "--bias 0,0.5 --classes cat,dog --weights-layout features-by-classes"),
        ('{"weights": [[1, 2], [3, 4]], "bias": [0, 0.5]}', "--classes cat,dog"),
        (",x1,x2\ncat,1,2\ndog,3,4\n", "--bias b.csv"),
    ],
)
def test_layouts_and_names(text, options):
    write("b.csv", "class,bias\ndog,0.5\ncat,0\n")
    assert with_weights(text, options).losses == [7.5]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("1,2\n3,4\n", "", ["--weights-layout"]),
        ("1,2,3\n4,5,6\n7,8,9\n", "", ["3 × 3", "2 features"]),
        ("1,2\n3,4\n5,6\n", "--weights-layout features-by-classes", ["3 × 2"]),
        ("x1,x3\n1,2\n3,4\n5,6\n", "", ["x3"]),
        ("1,2\n3,4\n5,6\n", "--bias 1,2", ["2 numbers", "3 scores"]),
        ("1,2\n3,4\n5,6\n", "--classes a,b", ["--classes"]),
        ("x1,x2,bias\n1,2,0\n3,4,0\n", "--bias 1,2", ["--bias"]),
        ("x1,x2\n1,2\n3,x\n", "", ["line 3", '"x"']),
        ('{"weights": [[1, 2], [3, 4]], "b": [0, 0.5]}', "", ['"b"']),
        (",x1,x2\ncat,1,2\ndog,3,4\nTotal,4,6\n", "", ['"Total"']),
        ("0,1\n3,4\n5,6\n", "", ["--no-header"]),
    ],
)
def test_refusals(text, options, words):
    assert with_weights(text, options).refused(*words)


def test_one_row_is_a_binary_model():
    np.save("w.npy", [1, -0.5])
    for weights in ("1,-.5", "w.npy"):
        run = svmloss(f"--features '2 3; 0 1' --weights {weights} --bias .25 -y 1,-1 -f json")
        assert run.losses == [0.25, 0.75]


def test_transpose_turns_typed_features():
    assert value("--features '1; 2' --transpose --weights '1,0; 0,1; 1,1' -y 0") == 5


@pytest.mark.parametrize(
    "text",
    [
        ",frog,cat,car\ncar,2,1,0\nfrog,0,2,1\ncat,2,0,1\n",
        "frog,cat,car\n0,2,1\n2,0,1\n2,1,0\n",
        "0,1,2\n1,0,2\n2,1,0\n",
        "0,1,2\n0,1,2\n1,0,2\n2,1,0\n",
    ],
)
def test_cost_matrices(text):
    run = svmloss(f"{LECTURE} --cost-matrix {write('c.csv', text)} -f json")
    assert run.losses == [2.9, 0, 19.2]


def test_a_cost_matrix_for_other_classes():
    write("c.csv", "cat,car,toad\n0,1,1\n1,0,1\n1,1,0\n")
    assert svmloss(f"{LECTURE} --cost-matrix c.csv").refused("toad")
