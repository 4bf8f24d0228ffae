import numpy as np
import pytest

from svmloss_cli.core.arrays import as_dense, as_sparse
from svmloss_cli.core.batch import batch_of
from svmloss_cli.core.encoding import Encoding

GAP = np.nan


@pytest.mark.parametrize("held_as", [as_dense, as_sparse])
def test_a_gap_is_filled_with_the_mean_of_the_other_numbers_zeros_included(held_as):
    parts = [[[6, GAP, 0], [0, 1, 0]], [[0, 2, GAP], [GAP, 6, 0]]]
    batches = [batch_of(held_as(np.array(part)), [0, 1]) for part in parts]
    encoding = Encoding(["a", "b", "c"], {}, means=np.zeros(3)).fitted(batches)
    assert encoding.means.tolist() == [2, 3, 0]
    filled = [as_dense(encoding.apply(batch).values).tolist() for batch in batches]
    assert filled == [[[6, 3, 0], [0, 1, 0]], [[0, 2, 0], [2, 6, 0]]]
