"""How often `diff --fail-if-worse` stops a model that is as good as the old one.

Both models predict 3 classes with the same accuracy and the same expected loss. Small scores and
large scores can give the same loss, since the one miss the margin often and the other by far.
"""

import numpy as np

from svmloss_cli.core.batch import Batch, score
from svmloss_cli.core.diff import Comparer, Pairs
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings

TRIALS, LEAD, SMALL = 2000, 2.5, 0.3
RANDOM = np.random.default_rng(0)


def scored(count, scale):
    scores = scale * RANDOM.normal([LEAD, 0, 0], size=(count, 3))
    return score(Batch(scores, np.zeros(count, np.intp), np.arange(1, count + 1)), Settings())


def large_scale():
    """The scale above 1 that has the same loss as `SMALL`."""
    rises = RANDOM.normal(-LEAD, 2**0.5, 5_000_000)
    scales = np.linspace(2, 30, 57)
    losses = [np.maximum(0, scale * rises + 1).mean() for scale in (SMALL, *scales)]
    return np.interp(losses[0], losses[1:], scales)


def fails(count, old, new):
    comparer = Comparer(Problem(["a", "b", "c"], Settings()), [], 1)
    comparer.add(Pairs(scored(count, old), scored(count, new)), None)
    return not comparer.result().passes(0)


if __name__ == "__main__":
    large = large_scale()
    print("Failures in 100, on 30, 100, 1,000 and 10,000 examples")
    for old, new in ((1, 1), (SMALL, large), (large, SMALL)):
        rates = [
            np.mean([fails(n, old, new) for _ in range(TRIALS)]) for n in (30, 100, 1000, 10000)
        ]
        print(f"scale {old:.1f}, then {new:.1f}:", *(f"{100 * rate:.0f}" for rate in rates))
