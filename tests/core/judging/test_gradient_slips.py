from helpers import svmloss

# The hinge's part of the gradient is (-2, 2), and the penalty's is (0.5, 1.5).
MODEL = "grad --features 2 --weights '1; 3' -y 0 --reg 0.25"


def test_the_wrong_sign_on_the_hinge_alone_is_recognised():
    found = svmloss(f"{MODEL} --against '2.5; -0.5' -f json").json
    assert (found["ok"], found["slips"]) == (False, ["sign"])


def test_the_wrong_cell_is_the_one_shown():
    run = svmloss(f"{MODEL} --against '-1.5; 77'")
    assert run.status == 1
    assert "77 3.5" in run.words
