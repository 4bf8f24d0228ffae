"""A user's gradient compared with the right one, and the slips that explain a wrong one."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Matrix

ADVICE = {
    "not-divided-by-n": "Yours is not divided by N. L is an average, so its gradient is one too.",
    "half-penalty": "Yours has half the penalty's slope: the derivative of λW² is 2λW, not λW.",
    "penalty-missing": "Yours lacks the penalty's gradient. Add it once, after averaging.",
    "sign": "Yours has the opposite sign. The gradient points uphill; the update subtracts it.",
    "transposed": "Yours is transposed. A gradient has the layout of what it is taken for.",
}


class Verdict(NamedTuple):
    theirs: Matrix
    right: Matrix
    wrong_cells: Sequence[tuple[int, int]]
    """The worst first; none if the shapes differ."""
    slips: Sequence[str]

    @property
    def ok(self) -> bool:
        return self.theirs.shape == self.right.shape and not self.wrong_cells

    @property
    def is_rounded(self) -> bool:
        return any(np.array_equal(self.right.round(places), self.theirs) for places in (1, 2, 3))


def _excess(theirs: Matrix, right: Matrix) -> Matrix:
    """Each cell's error as a multiple of what is allowed: 1e-4 plus 0.1%."""
    return np.asarray(np.abs(theirs - right) / (1e-4 + 1e-3 * np.abs(right)))


def judge(theirs: Matrix, d_data: Matrix, d_penalty: Matrix, denominator: float) -> Verdict:
    """The fewest slips that give the user's gradient, if it is wrong."""
    right = d_data + d_penalty
    cells: list[tuple[int, int]] = []
    if theirs.shape == right.shape:
        excess = _excess(theirs, right)
        worst = np.argsort(-excess, axis=None, kind="stable")[: np.count_nonzero(excess > 1)]
        cells = [divmod(cell, right.shape[1]) for cell in worst.tolist()]

    def made_by(slips: Sequence[str]) -> bool:
        data = d_data * (denominator if "not-divided-by-n" in slips else 1)
        share = 0 if "penalty-missing" in slips else 0.5 if "half-penalty" in slips else 1
        signed = [data + share * d_penalty]
        if "sign" in slips:  # of the whole, or of the hinge's part alone
            signed = [-signed[0], share * d_penalty - data]
        turned = [made.T if "transposed" in slips else made for made in signed]
        return any(m.shape == theirs.shape and (_excess(theirs, m) <= 1).all() for m in turned)

    tried = (slips for size in range(3) for slips in combinations(ADVICE, size))
    return Verdict(theirs, right, cells, next(filter(made_by, tried), ()))
