"""Sparse data gives the numbers of the same table with its zeros filled in."""

from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from helpers import always_sparse, svmloss, tiny_blocks, value, without_extras, write
from pytest import approx
from scipy import sparse as scipy_sparse

from svmloss_cli.core import arrays
from svmloss_cli.load.examples import open_examples
from svmloss_cli.load.options import Request
from svmloss_cli.readers import limits
from svmloss_cli.readers import sparse as sparse_reading
from svmloss_cli.readers.dataset.features import read_training_set
from svmloss_cli.readers.options import FEATURES, InputOptions

RANDOM = np.random.default_rng(0)
LABELS = np.arange(60) % 3
COUNTS = RANDOM.integers(1, 5, (60, 30)) * (RANDOM.random((60, 30)) < 0.1)
COUNTS[np.arange(60), LABELS] += RANDOM.integers(2, size=60)
COUNTS[:, -1] = 2000 + RANDOM.integers(20, size=60)  # like a year: far from 0, and never 0


def pairs(row, first, between):
    return [f"{column + first}{between}{row[column]}" for column in np.flatnonzero(row)]


def as_svmlight(counts=COUNTS):
    lines = (" ".join([str(y), *pairs(x, 1, ":")]) for x, y in zip(counts, LABELS, strict=True))
    return write("a.svm", "\n".join(lines))


def as_arff():
    header = [f"@attribute w{column} numeric" for column in range(30)]
    rows = (
        "{" + ", ".join(pairs([*x, y], 0, " ")) + "}" for x, y in zip(COUNTS, LABELS, strict=True)
    )
    lines = ["@relation r", *header, "@attribute class {0,1,2}", "@data", *rows]
    return write("a.arff", "\n".join(lines))


def as_npz():
    scipy_sparse.save_npz("a.npz", scipy_sparse.coo_matrix(COUNTS))
    return "a.npz --labels-file " + write("labels.txt", "\n".join(map(str, LABELS)))


def as_dense():
    np.savez("dense.npz", features=COUNTS, labels=LABELS)
    return "dense.npz"


@pytest.mark.parametrize("options", ["", "--no-standardize", "--no-bias --squared", "--penalty l1"])
@pytest.mark.parametrize("saved", [as_svmlight, as_arff, as_npz, as_dense])
def test_the_minimum_and_the_saved_model_are_those_of_the_dense_table(saved, options):
    wanted = value(f"train {as_dense()} {options}")
    with always_sparse(), tiny_blocks(300):
        found = value(f"train {saved()} {options} --save m.json")
        assert value(f"{saved()} --model m.json") == approx(found)
    assert found == approx(wanted, rel=1e-4)
    assert value(f"{saved()} --model m.json") == approx(found)


@pytest.mark.parametrize("saved", [as_svmlight, as_arff, as_npz])
def test_the_zeros_are_not_filled_in(saved):
    with always_sparse():
        file, _, labels = saved().partition(" --labels-file ")
        request = Request(InputOptions((file,), labels_file=labels or None))
        _, _, batches = read_training_set(open_examples(request.task(FEATURES)).stream())
    assert sum(batch.values.nnz for batch in batches) == np.count_nonzero(COUNTS)


def test_a_file_may_lack_features_of_the_model_and_have_others():
    found = svmloss(f"train {as_svmlight()} --save m.json -f json").json
    with always_sparse():
        run = svmloss("predict - --model m.json --show scores -f csv", "0 2:3 45:1\n")
    wanted = 3 * np.array(found["weights"])[:, 1] + found["bias"]
    assert list(map(float, run.out.split()[1].split(",")[-3:])) == approx(wanted)
    assert "no weights for" in run.err


def test_the_note_on_word_counts_stops_once_both_flags_are_given():
    assert "--no-standardize" in svmloss(f"train {as_svmlight()}").err
    assert svmloss(f"train {as_svmlight()} --no-standardize --reg 0.01").err == ""


def test_without_scipy_the_zeros_are_filled_in_up_to_a_limit():
    wanted = value(f"train {as_svmlight()}")
    with without_extras(), patch.object(arrays, "SMALL_CELLS", 100):
        run = svmloss("train a.svm -f value")
        assert run.json == approx(wanted) and "scipy" in run.err
        with patch.object(sparse_reading, "CELL_LIMIT", 1000):
            assert svmloss("train a.svm").refused("million cells", "scipy")
    with always_sparse(), patch.object(sparse_reading, "CELL_LIMIT", 1000):
        assert value("train a.svm") == approx(wanted, rel=1e-4)


def test_a_w_that_would_be_too_large_is_refused():
    write("a.svm", "".join(f"{label} {label + 1}:1 20:1\n" for label in range(5)))
    with patch.object(limits, "WEIGHT_LIMIT", 99):
        assert svmloss("train a.svm").refused("5 classes and 20 features", "over the limit")
    with patch.object(limits, "WEIGHT_LIMIT", 100):
        assert svmloss("train a.svm -f json").json["accuracy"] == 1


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("1 3000000000:1", "limit of 1,000,000"),
        ("1 2:1 2:3", "repeated"),
        ("1 2.5:1", "index:number"),
        ("1 2:1e", "index:number"),
        ("1 -2:1", "index:number"),
    ],
)
@pytest.mark.parametrize("size", [100, 10**6])
def test_a_bad_line_of_svmlight_is_named(line, word, size):
    write("a.svm", Path(as_svmlight()).read_text() + f"\n{line}\n")
    with tiny_blocks(size):
        assert svmloss("train a.svm").refused("line 61", word)


def test_a_sparse_matrix_with_an_index_outside_it_is_damaged():
    parts = {"data": [1.0], "indices": [7], "indptr": [0, 1], "shape": [1, 2], "format": b"csr"}
    np.savez("a.npz", **parts)
    assert svmloss("train a.npz -y 0").refused("damaged")


def test_a_word_of_sparse_arff_has_no_role():
    words = "".join(f"@attribute {word} numeric\n" for word in ("target", "id", "predicted"))
    text = f"@relation r\n{words}@attribute kind {{a,b}}\n@data\n{{0 1,1 2}}\n{{2 1,3 b}}\n"
    found = svmloss("train -f json", text).json
    assert (found["features"], found["classes"]) == (["target", "id", "predicted"], ["a", "b"])


def test_the_advice_on_indexes_that_may_count_from_0_works():
    found = svmloss(f"train {as_dense()} --save m.json -f json").json
    asked = "predict - --model m.json --show scores -f csv"
    assert ["--index-base", "0"] in svmloss(asked, "0 2:3\n").offers
    run = svmloss(f"{asked} --index-base 0", "0 2:3\n")
    wanted = 3 * np.array(found["weights"])[:, 2] + found["bias"]
    assert list(map(float, run.out.split()[1].split(",")[-3:])) == approx(wanted)
    assert run.err == ""
