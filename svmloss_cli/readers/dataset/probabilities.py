"""From probabilities to scores."""

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix


def as_scores(probabilities: AnyArray, floor: float | None) -> Matrix:
    """log p; or log(p / (1 - p)), for one column. A probability of 0 masks its class."""
    own, least = np.asarray(probabilities, np.float64), floor or 0
    with np.errstate(divide="ignore"):
        scores = np.log(np.maximum(own, least))
        return scores - np.log(np.maximum(1 - own, least)) if own.shape[1] == 1 else scores


def impossible_rows(scores: Matrix, labels: Indexes) -> Indexes:
    """Those whose true class is masked, so that their loss is infinite."""
    if loss.is_binary(scores):
        return np.flatnonzero(loss.targets(scores, labels) * scores == -np.inf)
    return np.flatnonzero(scores[loss.true_cells(labels)] == -np.inf)
