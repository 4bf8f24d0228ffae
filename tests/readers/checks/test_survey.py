import numpy as np
import pytest

from svmloss_cli.core.batch import batch_of
from svmloss_cli.readers.checks.survey import Survey

COUNT, CLASSES = 450_000, 3


def survey_of(batch_size):
    random = np.random.default_rng(0)
    scores, labels = random.normal(size=(COUNT, CLASSES)), random.integers(CLASSES, size=COUNT)
    survey = Survey(CLASSES, has_scores=True)
    for at in range(0, COUNT, batch_size):
        survey.add(batch_of(scores[at : at + batch_size], labels[at : at + batch_size]))
    return survey


@pytest.mark.parametrize("batch_size", [333, 5000, 70_001])
def test_the_sample_of_a_long_input_does_not_depend_on_its_batches(batch_size):
    whole, cut = survey_of(COUNT), survey_of(batch_size)
    assert cut.outcomes.tolist() == whole.outcomes.tolist()
    assert np.array_equal(np.vstack([scores for scores, _ in cut.kept]), whole.kept[0][0])


def test_few_examples_of_a_long_input_are_predicted():
    labelled, predicted, _ = survey_of(COUNT).outcomes.sum(axis=1)
    assert 5000 < labelled == predicted < COUNT / 40
