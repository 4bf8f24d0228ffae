"""Each rule for a column that is no class has a case here that only it catches."""

import numpy as np
import pytest

from svmloss_cli.readers.deciding.statistics import Sample, strangers

RANDOM = np.random.default_rng(0)
LABELS = np.arange(300) % 3
NOISE, EXTRA = RANDOM.normal(size=(300, 3)), RANDOM.normal(size=300)
SCORES = NOISE + 3 * np.eye(3)[LABELS] - 1
ONE_CLASS = np.zeros(300, int)
CASES = {
    "outside a constant sum": (SCORES - SCORES.mean(axis=1, keepdims=True), LABELS, EXTRA - 1, [3]),
    "far larger": (NOISE, ONE_CLASS, 400 + 50 * EXTRA, [3]),
    "never negative": (SCORES, LABELS, np.abs(EXTRA) / 3, [3]),
    "often preferred": (SCORES, LABELS, 2 * EXTRA + 2, [3]),
    "harmless": (SCORES - SCORES.mean(axis=1, keepdims=True), LABELS, EXTRA - 9, []),
    "a class without examples": (SCORES, LABELS, EXTRA - 1, []),
}


@pytest.mark.parametrize(("scores", "labels", "column", "found"), CASES.values(), ids=CASES)
def test_which_columns_are_no_classes(scores, labels, column, found):
    sample = Sample(np.column_stack([scores, column]), labels)
    assert strangers(sample, np.unique(labels)).sure == found
