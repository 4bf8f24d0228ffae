import numpy as np
import pytest
from helpers import svmloss, tiny_blocks, write

SCORES = "id,cat,car,frog\na,3.2,5.1,-1.7\nb,1.3,4.9,2.0\n"
LABELS_WITH_IDS = "id,label\nb,1\na,0\n"


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("cat\n\nCAR", ""),
        ("0.0e+00\n1.0e+00\n", ""),
        ("# labels\n0\n1\n", ""),
        ("label\ncat\ncar\n", ""),
        ("cat,car\n", ""),
        ("1\n2\n", "--label-base 1"),
        ("Kind\ncat\ncar\n", "--label-column kind"),
        ("id,note,label\nb,x,car\na,y,cat\n", ""),
        ("b,car\na,cat\n", "--label-column 2"),
        ("1 0 0\n0 1 0\n", ""),
        ("frog,car,cat\n0,0,1\n0,1,0\n", ""),
        ('["cat", "car"]', ""),
        ('{"labels": [0, 1]}', ""),
        ("[[1, 0, 0], [0, 1, 0]]", ""),
        ('{"id": "b", "label": 1}\n{"id": "a", "label": 0}\n', ""),
    ],
)
def test_label_files(text, options):
    run = svmloss(f"--labels-file {write('y.txt', text)} {options} --strict -f json", SCORES)
    assert run.losses == [2.9, 0]


@pytest.mark.parametrize("labels", [[0, 1], [0.0, 1.0], ["cat", "car"], [[0], [1]], np.eye(3)[:2]])
def test_label_arrays(labels):
    np.save("y.npy", labels)
    assert svmloss("--labels-file y.npy -f json", SCORES).losses == [2.9, 0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cat\n", ["1 label for 2 examples"]),
        ("0\n0\n1\n", ["3 labels for 2 examples"]),
        ("cat\n\ncra\n", ["line 3", '"cra"']),
        ("1,0,0\n0,1,1\n", ["line 2", "one-hot"]),
        ("1,0\n0,1\n", ["2 entries", "3 classes"]),
        ("0\n0\n1\n", ["header"]),
        ("id,label\nb,car\nc,cat\n", ['"a"']),
        ("id,label\nb,car\nb,cat\n", ['"b"', "repeated"]),
        ("id,label\nb,car\na,cat\nc,cat\n", ["3 labels"]),
        ("id,label\nb,cra\na,cat\n", ["line 2", '"cra"']),
    ],
)
def test_refusals(text, words):
    assert svmloss(f"--labels-file {write('y.txt', text)}", SCORES).refused("y.txt", *words)


@pytest.mark.parametrize("text", [",0\n0,0\n1,1\n", ",cat,car,frog\n1,0,1,0\n0,1,0,0\n"])
def test_labels_with_a_pandas_index(text):
    scores = ",cat,car,frog\n0,3.2,5.1,-1.7\n1,1.3,4.9,2\n"
    assert svmloss(
        f"--labels-file {write('y.csv', text)} --id-column 1 -f json", scores
    ).losses == [2.9, 0]


@pytest.mark.parametrize("paths", [("a.png", "b.png"), ("01.png", "02.png")])
def test_a_text_column_in_both_files_is_the_key(paths):
    write("y.csv", "path,split,label\n{1},x,car\n{0},y,cat\n".format(*paths))
    scores = "split,path,cat,car,frog\nx,{},3.2,5.1,-1.7\ny,{},1.3,4.9,2\n".format(*paths)
    assert svmloss("--labels-file y.csv -f json", scores).losses == [2.9, 0]


def test_ids_come_before_a_shared_text_column():
    write("y.csv", "id,by,label\n1,z,cat\n2,x,car\n")
    scores = "id,by,cat,car,frog\n1,x,3.2,5.1,-1.7\n2,z,1.3,4.9,2\n"
    assert svmloss("--labels-file y.csv -f json", scores).losses == [2.9, 0]


def test_ids_on_the_labels_alone_get_a_note():
    run = svmloss(f"-s '1,2; 1,2' --labels-file {write('y.csv', LABELS_WITH_IDS)} -f json")
    assert run.losses == [0, 2] and "in order" in run.err


def test_ids_that_fall_out_of_step_late():
    order = [*range(60), *range(99, 59, -1)]
    write("y.csv", "id,label\n" + "".join(f"e{n},{n % 2}\n" for n in order))
    scores = "id,s0,s1\n" + "".join(f"e{n},1.5,2.5\n" for n in range(100))
    with tiny_blocks():
        assert svmloss("--labels-file y.csv -f json", scores).losses == [2, 0] * 50


def test_a_bad_label_far_down_has_its_own_line():
    write("y.txt", "a\n" * 90 + "\nc\n" + "a\n" * 9)
    with tiny_blocks():
        assert svmloss("--labels-file y.txt", "a,b\n" + "1.5,2\n" * 100).refused("y.txt, line 92")


BY_IMAGE = (
    "image,logit_cat,logit_car,logit_frog\n"
    "a.png,3.2,5.1,-1.7\nb.png,1.3,4.9,2\nc.png,2.2,2.5,-3.1\n"
)


@pytest.mark.parametrize(
    "labels",
    [
        "image,source,frog,cat,car / c.png,web,1,0,0 / a.png,web,0,1,0 / b.png,zoo,0,0,1",
        "image,blurred,is_frog,is_cat,is_car / c.png,1,True,False,False / "
        "a.png,0,False,True,False / b.png,1,False,False,True",
        "image,animal,source / c.png,frog,web / a.png,cat,zoo / b.png,car,web",
        "image,class,kind / c.png,wild,frog / a.png,tame,cat / b.png,tame,car",
        r"image,animal / val/frog/c.png,frog / val/cat/a.png,cat / val\car\b.png,car",
        "c.png,frog / a.png,cat / b.png,car",
        "path,label / val/c.png,frog / val/a.png,cat / val/b.png,car",
    ],
)
def test_labels_that_the_file_proves(labels):
    write("y.csv", labels.replace(" / ", "\n"))
    assert svmloss("--labels-file y.csv --strict -f json", BY_IMAGE).losses == [2.9, 0, 12.9]


def test_two_columns_that_name_classes_need_a_choice():
    write("y.csv", "image,first,second\na.png,cat,car\nb.png,car,car\nc.png,frog,cat\n")
    assert svmloss("--labels-file y.csv", BY_IMAGE).refused("--label-column")


def test_file_names_must_match_one_to_one():
    write("y.csv", "image,label\ncat/a.png,cat\ncar/a.png,car\nfrog/c.png,frog\n")
    assert svmloss("--labels-file y.csv", BY_IMAGE).refused('"a.png"')


@pytest.mark.parametrize(
    ("ids", "is_offered"), [("x y z", True), ("a.png y c.png", True), ("c.png y a.png", False)]
)
def test_taking_the_labels_in_order_is_offered_only_if_the_ids_allow_it(ids, is_offered):
    write("y.csv", "image,label\n" + "".join(f"{name},cat\n" for name in ids.split()))
    run = svmloss("--labels-file y.csv", BY_IMAGE)
    assert run.refused("no label is left") and ("--labels-in-order" in run.err) == is_offered
