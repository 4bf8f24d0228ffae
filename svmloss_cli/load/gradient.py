"""A user's own gradient, laid out like the right one."""

import numpy as np

from svmloss_cli.core.arrays import Matrix, NamedMatrix
from svmloss_cli.core.batch import Batch
from svmloss_cli.load.scores import Loaded
from svmloss_cli.readers.parameters.matrices import read_gradient


def load_gradient(argument: str, right: NamedMatrix, loaded: Loaded, batch: Batch) -> Matrix:
    """`batch` is the whole input. A gradient for scores may have rows for left-out examples too."""
    rows = np.arange(1, len(batch) + loaded.ignored + 1)
    kept = None if loaded.problem.model else np.isin(rows, batch.positions)
    return read_gradient(argument, right, loaded.dataset.reading, kept)
