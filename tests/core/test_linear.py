import json

import numpy as np
import pytest
from helpers import svmloss, write

# The features 7 and 8 are standardised to 3 and -0.5, which gives the scores 2 and 3.
MODEL = {
    "format_version": 1,
    "classes": ["a", "b"],
    "features": ["x1", "x2"],
    "settings": {
        "margin": 1.0,
        "squared": False,
        "formulation": "all-rivals",
        "reduction": "mean",
        "reg": 0.0,
        "penalty": "l2",
        "class_costs": None,
        "cost_matrix": None,
        "class_weights": None,
        "sample_weight_column": None,
    },
    "scaling": {"mean": [1, 10], "scale": [2, 4]},
    "bias": [0, 0.5],
    "weights": [[1, 2], [1, 1]],
}


def test_the_gradient_of_a_standardised_model_is_for_the_standardised_features():
    write("model.json", json.dumps(MODEL))
    write("x.csv", "x1,x2,label\n7,8,a\n")
    found = svmloss("grad --model model.json --features x.csv --numeric -f json").json
    assert (found["loss"], found["ok"]) == (2, True)
    assert np.allclose(found["d_weights"], [[-3, 0.5], [3, -0.5]])


@pytest.mark.parametrize(
    ("features", "weights", "bias", "score"),
    [
        ("3,1", ".1,-.3", 0, 0),
        ("-3,-1", ".1,-.3", 0, 0),
        ("3,0", ".1,0", -0.3, 0),
        ("1,1", "1000000.1,-1000000", 0, 0.1),
    ],
)
def test_a_score_that_cancels_is_as_on_paper(features, weights, bias, score):
    model = f"--features {features} --weights '0,0; {weights}; 0,0' --bias 0,{bias},0"
    [example] = svmloss(f"explain {model} -y 0 -f json").json["examples"]
    assert example["terms"][0]["score"] == score
