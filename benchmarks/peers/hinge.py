"""The loss as the peer scripts share it: in place, with no needless copy."""

import numpy as np


def summed_loss(scores, labels):
    margins = scores - (scores[np.arange(len(labels)), labels] - 1)[:, None]
    return np.maximum(margins, 0, out=margins).sum() - len(labels)
