"""The compiled pass gives the bits of the definition, or declines."""

import numpy as np
import pytest
from helpers import needs_scanner, svmloss, without_scanner

from svmloss_cli.core import loss
from svmloss_cli.core.batch import fused_pass
from svmloss_cli.core.settings import Settings

pytestmark = needs_scanner


def problem(seed):
    """With few digits, many terms are at the kink or near it, and many scores are equal."""
    random = np.random.default_rng(seed)
    width, size = random.choice([2, 3, 10, 33, 1500]), 10.0 ** random.integers(-11, 17)
    scale = random.choice([1, size])
    scores = random.normal(random.choice([0, 9, 1000]), 1, (3000 // width, width))
    scores = (scores.round(random.choice([0, 1, 4, 17])) * scale).astype(
        random.choice(["f4", "f8"])
    )
    settings = Settings(
        delta=float(random.choice([1, 0, 0.1, -0.3, scale])),
        squared=random.random() < 0.3,
        class_weights=random.random(width) if random.random() < 0.2 else None,
        divisor=random.choice([1, 1, width]),
    )
    order = random.choice(["C", "F"])
    return np.array(scores, order=order), random.integers(width, size=len(scores)), settings


def test_it_gives_the_same_bits():
    for seed in range(1500):
        scores, labels, settings = problem(seed)
        losses, predicted = fused_pass(scores, labels, settings)
        defined = loss.example_losses(scores.astype(float), labels, settings)
        assert losses.tobytes() == defined.tobytes(), seed
        assert predicted.tolist() == loss.predictions(scores).tolist(), seed


@pytest.mark.parametrize("score", [np.nan, np.inf, -np.inf, 1.7e308])
@pytest.mark.parametrize("column", [0, 1])
def test_it_declines_what_is_not_finite(score, column):
    scores, labels = np.zeros((500, 3)), np.zeros(500, int)
    scores[499, column] = -score if (score, column) == (1.7e308, 0) else score
    assert fused_pass(scores, labels, Settings()) is None


@pytest.mark.parametrize(
    "unusual",
    [
        {"formulation": "worst-rival"},
        {"formulation": "one-vs-all"},
        {"class_costs": np.ones(3)},
        {"cost_matrix": np.ones((3, 3))},
        {"floor_rivals": True},
    ],
)
def test_it_declines_other_losses(unusual):
    scores, labels = np.zeros((500, 3)), np.zeros(500, int)
    assert fused_pass(scores, labels, Settings()) is not None
    assert fused_pass(scores, labels, Settings(**unusual)) is None


@pytest.mark.parametrize("label", [-1, 3])
def test_it_never_reads_outside_a_row(label):
    assert fused_pass(np.zeros((500, 3)), np.full(500, label), Settings()) is None


@pytest.mark.parametrize("kind", ["<f2", "<f4", ">f4", "<f8", "<i4"])
@pytest.mark.parametrize(
    "flags", ["-f value", "-f json --squared", "-f value --formulation worst-rival"]
)
def test_the_output_does_not_depend_on_it(kind, flags):
    random = np.random.default_rng(0)
    scores, labels = random.normal(0, 3, (400, 10)).round(2), random.integers(10, size=400)
    np.savez("run.npz", scores=scores.astype(kind), labels=labels)
    np.savez("wide.npz", scores=scores.astype(kind).astype(float), labels=labels)
    found = svmloss(f"run.npz {flags} --precision 17")
    with without_scanner():
        assert svmloss(f"run.npz {flags} --precision 17") == found
        assert svmloss(f"wide.npz {flags} --precision 17").json == found.json
