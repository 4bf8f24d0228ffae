import numpy as np
from helpers import svmloss, tiny_blocks


def test_sample_weights_stay_with_their_examples_when_blocks_are_joined():
    table = "a,b,label,w\n" + "".join(f"1.5,2.5,a,{weight}\n" for weight in range(1, 21))
    with tiny_blocks():
        found = svmloss("grad --sample-weight-column w -f json", table).json
    assert np.allclose(found["d_scores"], np.outer(range(1, 21), [-1, 1]) / 210)


def test_a_gradient_for_w_takes_the_features_of_every_block():
    table = "x,label\n" + "".join(f"{x}.5,0\n" for x in range(20))
    with tiny_blocks():
        found = svmloss("grad --features - --weights '0; 0' -f json", table).json
    assert found["d_weights"] == [[-10], [10]]


def test_ids_stay_with_their_examples_when_blocks_are_joined():
    table = "id,a,b,label\n" + "".join(f"r{row},1.5,{row}.5,a\n" for row in range(20))
    with tiny_blocks():
        found = svmloss("explain --all -f json", table).json["examples"]
    assert {e["id"]: e["loss"] for e in found} == {f"r{row}": row for row in range(20)}
